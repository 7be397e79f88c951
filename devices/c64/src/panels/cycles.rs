//! Stepping by cycle. The machine itself only stops between instructions, so this runs a copy.

use trap15_cpu::disassembly::NO_SYMBOLS;
use trap15_cpu::mos6510::{self, Read};
use trap15_machine::{Block, Cell, Link, Machine, Probes, Row, Until};

use super::{Canvas, memory_cell, register_name, vic};
use crate::C64;
use crate::board::BusCycle;
use crate::board::trace::VicState;
use crate::vic::screen::{self, WIDTH};

pub const FURTHEST: u32 = 255;
/// The rows shown before and after the chosen cycle.
const CONTEXT: u64 = 7;

pub fn inspect(machine: &mut C64, controls: &[u32]) -> Vec<Block> {
    let now = machine.board.chips.clock;
    let chosen = now + u64::from(controls[0]);
    let first = chosen.saturating_sub(CONTEXT).max(now);
    let shown = first..=first + 2 * CONTEXT;

    let mut copy = machine.clone();
    copy.set_probes(&Probes::default());
    let mut board = copy.board.clone();
    copy.board.log_cycles();
    copy.run(Until::clock(shown.end() + 1 - copy.state.origin));
    let cycles = copy.board.observer.cycles.take().unwrap_or_default();
    let Some(last) = cycles.last() else {
        return vec![Block::Text("The processor is not running.".into())];
    };
    board.replay(&cycles, chosen.min(last.clock));

    let rows = shown.take_while(|&clock| clock <= last.clock).map(|clock| {
        let place = board.standard.position_at(clock);
        let mut cells = vec![
            format!("+{}", clock - now).into(),
            Cell::linked(format!("{}:{}", place.line, place.column), Link::Beam(place)),
        ];
        match cycles.iter().find(|cycle| cycle.clock == clock) {
            Some(cycle) => cells.extend(describe(cycle, &cycles)),
            None => cells.extend(["".into(), "".into(), "held by the VIC-II".into()]),
        }
        Row { cells, current: clock == chosen, ..Row::default() }
    });
    let table = Block::Table {
        columns: &["Ahead", "Beam", "Address", "Data", "Cycle"],
        rows: rows.collect(),
    };
    let height = board.standard.picture_height();
    let mut canvas = Canvas::new(WIDTH, height);
    canvas.paint((0, 0, WIDTH, height), |x, y| screen::colour(board.screen.pixels[y * WIDTH + x]));
    vec![
        table,
        Block::Heading("After that cycle".into()),
        vic::summary(&board, &VicState::of(&board, chosen)),
        Block::Image(canvas.into_image().titled("After that cycle")),
    ]
}

fn describe(cycle: &BusCycle, all: &[BusCycle]) -> [Cell; 3] {
    let access = |verb: &str| format!("{verb} {}", register_name(cycle.address)).trim_end().into();
    let what = match cycle.read {
        Some(Read::Opcode) => {
            let fetches = all.iter().filter(|other| {
                other.clock >= cycle.clock
                    && matches!(other.read, Some(Read::Opcode | Read::Operand))
            });
            let bytes: Vec<u8> = fetches.take(3).map(|fetch| fetch.value).collect();
            let address = cycle.address.into();
            Cell::linked(
                mos6510::disassemble(&bytes, address, NO_SYMBOLS).text,
                Link::Code(address),
            )
        }
        Some(Read::Operand) => "  operand".into(),
        Some(Read::Data) => access("  read"),
        Some(Read::Dummy) => access("  unused read"),
        None => access("  write"),
    };
    [memory_cell(cycle.address), format!("${:02X}", cycle.value).into(), what]
}

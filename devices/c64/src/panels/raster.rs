//! A map of the last frame's time: who had the bus in each cycle, and what for.

use trap15_cpu::mos6510::{OPCODES, Read};
use trap15_machine::{
    Area, Axis, BeamPosition, Block, CHART_BACKGROUND, Cell, Image, Link, Notation, Region, Row,
    dimmed, rgb,
};

use super::{code_cell, meaning, register_name};
use crate::C64;
use crate::board::trace::{Owner, TracedCycle};
use crate::board::{Board, BusCycle, SID, VIC};
use crate::vic::Claim;
use crate::vic::registers::COUNT;
use crate::vic::screen::{self, VISIBLE, WIDTH};

const BAD_LINE: u32 = rgb(0xC8, 0x46, 0x46);
const SPRITE_FETCH: u32 = rgb(0x3C, 0x96, 0xE6);
const WRITE: u32 = rgb(0xFF, 0xDC, 0x3C);
/// In pixels of the chart, which are those of the screen.
pub const CYCLE_WIDTH: u32 = 8;

pub fn position_of(x: u32, y: u32) -> BeamPosition {
    BeamPosition { line: y as u16, column: (x / CYCLE_WIDTH + 1) as u16 }
}

/// The whole frame, blanking and all. `colour` is given each place and what the screen shows there.
pub fn chart(board: &Board, colour: impl Fn(BeamPosition, u32) -> u32) -> Image {
    let standard = board.standard;
    let pixel = |x: u32, y: u32| {
        let row = board.screen.pixels.chunks(WIDTH).nth(standard.row_of(y as u16) as usize);
        let column = ((x + CYCLE_WIDTH) as usize).wrapping_sub(VISIBLE.start);
        let shown = row.and_then(|row| row.get(column)).map(|&number| screen::colour(number));
        colour(position_of(x, y), shown.unwrap_or(CHART_BACKGROUND))
    };
    let cycles =
        Axis { first: 1, pixels: CYCLE_WIDTH as i32, ..Axis::new("cycle", Notation::Decimal) };
    let width = CYCLE_WIDTH * u32::from(standard.cycles_per_line());
    let mut chart = Image::from_fn(width, standard.lines().into(), pixel)
        .into_chart(cycles, Axis::new("line", Notation::Both));
    let beam = standard.position_at(board.chips.clock);
    chart.beam = Some([CYCLE_WIDTH * u32::from(beam.column - 1), beam.line.into()]);
    chart
}

/// The write, with the register's first address, if the cycle has one to the VIC-II.
fn vic_write(cycle: &TracedCycle) -> Option<BusCycle> {
    let Owner::Processor(bus) = cycle.owner else { return None };
    (bus.read.is_none() && cycle.has_chips && (VIC..SID).contains(&bus.address))
        .then_some(BusCycle { address: VIC + bus.address % u16::from(COUNT), ..bus })
}

fn colour_of(cycle: &TracedCycle) -> Option<u32> {
    match cycle.owner {
        Owner::Vic { claim: Claim::BadLine(_), .. } => Some(BAD_LINE),
        Owner::Vic { claim: Claim::Sprite(_), .. } => Some(SPRITE_FETCH),
        Owner::Processor(_) => vic_write(cycle).map(|_| WRITE),
    }
}

pub fn inspect(machine: &mut C64, _controls: &[u32]) -> Vec<Block> {
    let (board, origin) = (&machine.board, machine.state.origin);
    let Some(trace) = board.observer.trace.clone() else { return Vec::new() };
    let standard = board.standard;
    let taken = |colour| trace.cycles().filter(|cycle| colour_of(cycle) == Some(colour)).count();
    let summary = format!(
        "Of the frame's {} cycles, bad lines took {} and sprites {}.",
        standard.cycles_per_frame(),
        taken(BAD_LINE),
        taken(SPRITE_FETCH)
    );
    let writes: Vec<_> = trace.cycles().filter_map(vic_write).collect();
    let latest = writes.iter().map(|write| write.clock).max();
    let rows = writes.iter().map(|&BusCycle { clock, address, value, instruction, .. }| {
        let place = standard.position_at(clock);
        let cells = [
            Cell::linked(place.line.to_string(), Link::Beam(place)),
            place.column.to_string().into(),
            Cell::linked(
                format!("${address:04X} {}", register_name(address)),
                Link::Memory(address.into()),
            ),
            format!("${value:02X}").into(),
            code_cell(instruction),
            meaning(address, value),
        ];
        Row { current: Some(clock) == latest, ..Row::new(cells) }
    });
    let columns = &["Line", "Cycle", "Register", "Value", "By", "Meaning"];
    let table = Block::Table { columns, rows: rows.collect() };

    let map = chart(board, |position, shown| {
        let backdrop = if shown == CHART_BACKGROUND { shown } else { dimmed(shown) };
        trace.at(position).and_then(colour_of).unwrap_or(backdrop)
    });
    let map = map.with_regions(move |x, y| {
        let position = position_of(x, y);
        let cycle = trace.at(position)?;
        let (caption, what, mut links) = describe(cycle.owner);
        links.extend([Link::Beam(position), Link::Moment(cycle.vic.clock.saturating_sub(origin))]);
        let line = (1..=standard.cycles_per_line())
            .filter_map(|column| trace.at(BeamPosition { column, ..position }));
        let own = line.filter(|cycle| matches!(cycle.owner, Owner::Processor(_))).count();
        let help = format!(
            "Line {}, cycle {}\n{what}\nThe processor has {own} cycles of this line",
            Notation::Both.format(y as i32),
            position.column
        );
        Some(Region {
            area: Area::new(x - x % CYCLE_WIDTH, y, CYCLE_WIDTH, 1),
            help,
            caption,
            links,
        })
    });
    vec![
        Block::Image(map),
        Block::Legend(vec![
            (BAD_LINE, "Bad line"),
            (SPRITE_FETCH, "Sprite fetch"),
            (WRITE, "Write to the VIC-II"),
        ]),
        Block::Text(summary),
        table,
    ]
}

/// A caption, a sentence, and where it leads.
fn describe(owner: Owner) -> (String, String, Vec<Link>) {
    let (caption, deed, address, instruction) = match owner {
        Owner::Vic { claim, waiting } => {
            let (caption, deed, address) = match claim {
                Claim::BadLine(Some(at)) => {
                    ("cell".into(), format!("A bad line reads ${at:04X}"), Some(at))
                }
                Claim::BadLine(None) => ("BA".into(), "A bad line waits for the bus".into(), None),
                Claim::Sprite(Some((sprite, at))) => {
                    (format!("SP{sprite}"), format!("Sprite {sprite} reads ${at:04X}"), Some(at))
                }
                Claim::Sprite(None) => ("BA".into(), "A sprite waits for the bus".into(), None),
            };
            (
                caption,
                format!("{deed}, and holds up the instruction at ${waiting:04X}"),
                address,
                waiting,
            )
        }
        Owner::Processor(BusCycle { address, value, read, instruction, .. }) => {
            let place = format!("${address:04X} {}", register_name(address));
            let place = place.trim_end();
            let mnemonic = format!("{:?}", OPCODES[usize::from(value)].mnemonic).to_lowercase();
            let (caption, deed) = match read {
                Some(Read::Opcode) => (mnemonic.clone(), format!("begins: {mnemonic}")),
                Some(Read::Operand) => (String::new(), format!("fetches the operand ${value:02X}")),
                Some(Read::Dummy) => (String::new(), format!("makes an unused read of {place}")),
                Some(Read::Data) => {
                    (format!("r {value:02X}"), format!("reads ${value:02X} from {place}"))
                }
                None => (format!("w {value:02X}"), format!("writes ${value:02X} to {place}")),
            };
            let data = Some(address).filter(|_| matches!(read, None | Some(Read::Data)));
            (caption, format!("The instruction at ${instruction:04X} {deed}"), data, instruction)
        }
    };
    let data = address.map(|address| Link::Memory(address.into()));
    (caption, deed, [Link::Code(instruction.into())].into_iter().chain(data).collect())
}

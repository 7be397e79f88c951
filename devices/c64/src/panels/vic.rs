//! The VIC-II's state and registers, now or anywhere in the last frame.

use trap15_machine::{Area, BeamPosition, Block, Cell, Control, ControlKind, Link, Region, Row};

use super::raster::{self, CYCLE_WIDTH};
use super::{memory_cell, register_table, words};
use crate::C64;
use crate::board::trace::VicState;
use crate::board::{Board, VIC};
use crate::vic::View;
use crate::vic::registers::{
    BMM, CONTROL_1, CONTROL_2, DEN, ECM, LAST, MCM, Registers, SPRITE_X_HIGH,
};

/// The indexes of the controls.
const AT: usize = 0;
const LINE: usize = 1;
const CYCLE: usize = 2;

pub fn controls() -> [Control; 3] {
    [
        Control::new("At", ControlKind::Choice(&["The beam", "A position"]), 0),
        Control::new("Line", ControlKind::Number(0..=311), 51).shown_if(AT, 1),
        Control::new("Cycle", ControlKind::Number(1..=65), 1).shown_if(AT, 1),
    ]
}

pub fn inspect(machine: &mut C64, controls: &[u32]) -> Vec<Block> {
    let (board, standard) = (&machine.board, machine.board.standard);
    let wanted = BeamPosition {
        line: (controls[LINE] as u16).min(standard.lines() - 1),
        column: (controls[CYCLE] as u16).min(standard.cycles_per_line()),
    };
    let state = match controls[AT] {
        0 => Some(VicState::of(board, board.chips.clock)),
        _ => board.observer.trace.as_ref().and_then(|it| it.at(wanted)).map(|it| it.vic.clone()),
    };
    let mut blocks = match state {
        Some(state) => {
            let registers = (SPRITE_X_HIGH..=LAST).chain(0..SPRITE_X_HIGH);
            let values =
                registers.map(|register| (VIC + u16::from(register), state.read(register)));
            vec![summary(board, &state), Block::Heading("Registers".into()), register_table(values)]
        }
        None => vec![Block::Text("The beam has not been there yet.".into())],
    };
    let cycle_area = |BeamPosition { line, column }| {
        Area::new(CYCLE_WIDTH * u32::from(column - 1), line.into(), CYCLE_WIDTH, 1)
    };
    let mut map = raster::chart(board, |_, shown| shown);
    map.chosen = (controls[AT] == 1).then(|| cycle_area(wanted));
    blocks.push(Block::Image(map.with_regions(move |x, y| {
        let position = raster::position_of(x, y);
        let values = [(AT, 1), (LINE, y), (CYCLE, position.column.into())];
        let links = values.map(|(control, value)| Link::Set { control, value });
        let help = format!("Click for the state after line {y}, cycle {}", position.column);
        let links = links.into_iter().chain([Link::Beam(position)]);
        Some(Region::new(cycle_area(position), help, links))
    })));
    blocks
}

pub fn mode_name(registers: &Registers) -> &'static str {
    match (
        registers.has(CONTROL_1, ECM),
        registers.has(CONTROL_1, BMM),
        registers.has(CONTROL_2, MCM),
    ) {
        (false, false, false) => "text",
        (false, false, true) => "multicolour text",
        (false, true, false) => "bitmap",
        (false, true, true) => "multicolour bitmap",
        (true, false, false) => "extended colour text",
        (true, ..) => "invalid (black)",
    }
}

pub fn summary(board: &Board, vic: &VicState) -> Block {
    let (registers, bank) = (&vic.registers, vic.bank);
    let beam = board.standard.position_at(vic.clock);
    let (patterns, _) = registers.pattern_area();
    let mut patterns_cell = memory_cell(bank | patterns);
    if (View { bank, ..board.view() }).is_font(patterns) {
        patterns_cell = format!("{} (character ROM)", patterns_cell.text).into();
    }
    let line = words(&[
        (vic.is_bad_line, "bad line"),
        (vic.is_in_vertical_border, "upper or lower border"),
        (vic.is_idle, "idle"),
        (!vic.is_idle, "displaying"),
    ]);
    let fetched = (0..8).filter(|sprite| vic.sprites_fetched >> sprite & 1 != 0);
    let fetched: Vec<_> = fetched.map(|sprite| sprite.to_string()).collect();
    let mode =
        words(&[(true, mode_name(registers)), (!registers.has(CONTROL_1, DEN), "switched off")]);
    let compare = BeamPosition { line: registers.raster_compare(), column: 1 };
    let facts: [(&str, Cell, &str); 9] = [
        (
            "Beam",
            Cell::linked(format!("line {}, cycle {}", beam.line, beam.column), Link::Beam(beam)),
            "Cycles are counted from 1",
        ),
        (
            "Line",
            line.into(),
            "A bad line takes 40 to 43 cycles from the processor to fetch a row of the screen",
        ),
        ("Sprite DMA", fetched.join(" ").into(), "The sprites whose data is being fetched"),
        (
            "Raster compare",
            Cell::linked(format!("line {}", compare.line), Link::Beam(compare)),
            "Written to $D012 and bit 7 of $D011",
        ),
        ("Mode", mode.into(), "Chosen by ECM and BMM in $D011 and MCM in $D016"),
        ("Bank", memory_cell(bank), "The 16 KB that the chip sees, chosen in $DD00"),
        ("Screen", memory_cell(bank | registers.matrix_address()), "Chosen in $D018"),
        (
            if registers.has(CONTROL_1, BMM) { "Bitmap" } else { "Characters" },
            patterns_cell,
            "Chosen in $D018",
        ),
        (
            "Counters",
            format!("VC {}, VCBASE {}, RC {}", vic.vc, vic.vc_base, vic.rc).into(),
            "The cell being shown, the first cell of its row, and the line within the row",
        ),
    ];
    let rows = facts
        .map(|(name, value, help)| Row { help: help.into(), ..Row::new([name.into(), value]) });
    Block::Table { columns: &["State", ""], rows: rows.into() }
}

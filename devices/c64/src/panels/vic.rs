//! The VIC-II's state and registers.

use trap15_machine::{BeamPosition, Block, Cell, Link, Row};

use super::{memory_cell, register_table, words};
use crate::C64;
use crate::board::{Board, VIC};
use crate::vic::registers::{
    BMM, CONTROL_1, CONTROL_2, DEN, ECM, LAST, MCM, Registers, SPRITE_X_HIGH,
};

pub fn inspect(machine: &mut C64, _controls: &[u32]) -> Vec<Block> {
    let board = &machine.board;
    let (vic, clock) = (&board.chips.vic, board.chips.clock);
    let registers = (SPRITE_X_HIGH..=LAST).chain(0..SPRITE_X_HIGH);
    let values = registers.map(|register| (VIC + u16::from(register), vic.peek(register, clock)));
    vec![summary(board, clock), Block::Heading("Registers".into()), register_table(values)]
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

/// The chip as it stands, with the beam in the cycle `clock`.
pub fn summary(board: &Board, clock: u64) -> Block {
    let (vic, bank) = (&board.chips.vic, board.vic_bank());
    let (registers, sequencer) = (&vic.registers, &vic.sequencer);
    let beam = board.standard.position_at(clock);
    let (patterns, _) = vic.pattern_area();
    let mut patterns_cell = memory_cell(bank | patterns);
    if board.view().is_font(patterns) {
        patterns_cell = format!("{} (character ROM)", patterns_cell.text).into();
    }
    let line = words(&[
        (vic.is_bad_line(), "bad line"),
        (vic.border.vertical, "upper or lower border"),
        (sequencer.is_idle, "idle"),
        (!sequencer.is_idle, "displaying"),
        (vic.dma.fetching != 0, "fetching sprites"),
    ]);
    let mode =
        words(&[(true, mode_name(registers)), (!registers.has(CONTROL_1, DEN), "switched off")]);
    let compare = BeamPosition { line: registers.raster_compare(), column: 1 };
    let facts: [(&str, Cell, &str); 8] = [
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
            format!("VC {}, VCBASE {}, RC {}", sequencer.vc, sequencer.vc_base, sequencer.rc)
                .into(),
            "The cell being shown, the first cell of its row, and the line within the row",
        ),
    ];
    let rows = facts
        .map(|(name, value, help)| Row { help: help.into(), ..Row::new([name.into(), value]) });
    Block::Table { columns: &["State", ""], rows: rows.into() }
}

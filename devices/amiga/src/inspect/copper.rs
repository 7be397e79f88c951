//! The copper list, disassembled.

use std::collections::HashMap;

use trap15_machine::{BeamPosition, Block, Cell, Control, ControlKind, Link, Row};

use super::registers::{meaning, swatch};
use super::{beam_cell, linked, pointer};
use crate::agnus::copper::{Instruction, Operation, Step};
use crate::board::Board;
use crate::custom::{COPJMP1, COPJMP2, dma};
use crate::hooks::Writer;
use crate::manual;

const MOST_ROWS: usize = 4096;

pub fn controls() -> Vec<Control> {
    vec![
        Control::new(
            "From",
            ControlKind::Choice(&["COP1LC", "COP2LC", "Copper's place", "Address"]),
            0,
        ),
        Control::new("Address", ControlKind::Address, 0).shown_if(0, 3),
    ]
}

pub fn content(board: &Board, controls: &[u32]) -> Vec<Block> {
    let copper = &board.chips.copper;
    let [first, second] = copper.locations;
    let start = [first, second, copper.address, controls[1]][controls[0] as usize];
    let state = match copper.step {
        _ if !board.chips.dma_enabled(dma::COPPER) => "has no DMA",
        Step::Stopped => "has stopped",
        Step::Sleep => "waits for the beam",
        Step::AwaitBlitter => "waits for the blitter",
        _ => "is running",
    };
    let place = |address| board.memory.dma_place(address) as u32;
    let current = board.hooks.copper_stop.unwrap_or(place(copper.address));
    let writes = board.hooks.trace.iter().flat_map(|trace| trace.writes(&board.chips));
    let ran_at: HashMap<u32, BeamPosition> = writes
        .filter(|write| matches!(write.writer, Writer::Copper(_)))
        .map(|write| (place(write.writer.address()), write.position))
        .collect();
    let mut rows = Vec::new();
    let mut last_move = None;
    let mut after_skip = false;
    let mut is_past_line_255 = false;
    for address in (place(start)..).step_by(4).take(MOST_ROWS).map(place) {
        let instruction = Instruction::at(address, &board.memory);
        let mut row = instruction_row(address, instruction, is_past_line_255);
        if let Operation::Move { offset, value } = instruction.operation()
            && let Some(whole) = whole_pointer(last_move.replace((offset, value)), offset, value)
        {
            row.cells[3] = pointer(board, whole);
        }
        row.cells.insert(3, ran_at.get(&address).copied().map(beam_cell).unwrap_or_default());
        rows.push(Row { current: address == current, ..row });
        let is_last = match instruction.operation() {
            Operation::Move { offset: COPJMP1 | COPJMP2, .. } => !after_skip,
            Operation::Move { offset, .. } => !copper.may_write(offset),
            Operation::Wait | Operation::Skip => instruction.ends_list(),
        };
        if is_last {
            break;
        }
        after_skip = instruction.operation() == Operation::Skip;
        is_past_line_255 |= instruction.operation() == Operation::Wait && instruction.0 >= 0xFFD8;
    }
    let cut_short = (rows.len() == MOST_ROWS)
        .then(|| Block::Text("The list goes on. Choose a later address to see more.".into()));
    let blocks = [
        Block::Text(format!("The copper {state}, at ${:06X}.", place(copper.address))),
        Block::Table { columns: &["Address", "Words", "Instruction", "Ran at", "Meaning"], rows },
    ];
    blocks.into_iter().chain(cut_short).collect()
}

/// The address, if this move and the one before it write the two halves of a pointer.
fn whole_pointer(before: Option<(u16, u16)>, offset: u16, value: u16) -> Option<u32> {
    let (_, other) = before.filter(|&(earlier, _)| earlier == offset ^ 2)?;
    let (high, low) = if offset & 2 == 0 { (value, other) } else { (other, value) };
    manual::is_pointer(offset & !2).then_some(u32::from(high) << 16 | u32::from(low))
}

fn instruction_row(address: u32, instruction: Instruction, is_past_line_255: bool) -> Row {
    let (text, meaning, help): (String, Cell, &str) = match instruction.operation() {
        Operation::Move { offset, value } => (
            format!("MOVE ${value:04X},{}", manual::name_of(offset)),
            Cell { swatch: swatch(offset, value), ..meaning(offset, value).into() },
            manual::custom_register(offset).map_or("", |register| register.help),
        ),
        _ if instruction.ends_list() => {
            ("END".into(), "".into(), "Waits for a place the beam never reaches.")
        }
        operation => {
            let [line, column] = (instruction.0 & !1).to_be_bytes().map(u16::from);
            let (name, help) = match operation {
                Operation::Wait => {
                    ("WAIT", "Waits until the beam reaches this line and colour clock.")
                }
                _ => (
                    "SKIP",
                    "Skips the next MOVE if the beam has reached this line and colour clock.",
                ),
            };
            let mut text = format!("{name} ${line:02X},${column:02X}");
            if instruction.mask() != 0xFFFE {
                text += &format!(" mask ${:04X}", instruction.mask());
            }
            if instruction.waits_for_blitter() {
                text += " and blitter";
            }
            let line = line + if is_past_line_255 { 256 } else { 0 };
            (text, beam_cell(BeamPosition { line, column }), help)
        }
    };
    let words = format!("${:04X},${:04X}", instruction.0, instruction.1);
    Row {
        help: help.into(),
        ..Row::new([linked(address, Link::Coprocessor), words.into(), text.into(), meaning])
    }
}

//! The custom registers and the CIAs.

use std::ops::RangeInclusive;

use trap15_machine::{Block, Cell, Control, ControlKind, Link, ManualEntry, Row};

use super::{linked, pointer};
use crate::board::Board;
use crate::custom::*;
use crate::denise::palette::pixel_of;
use crate::floppy::DRIVE_NAMES;
use crate::manual::{self, CIA_STARTS};

const COLUMNS: &[&str] = &["Address", "Name", "Value", "Meaning"];

const GROUP_NAMES: &[&str] = &[
    "All",
    "DMA and interrupts",
    "Display",
    "Copper",
    "Blitter",
    "Sprites",
    "Audio",
    "Disk and ports",
];

const GROUPS: [&[RangeInclusive<u16>]; 8] = [
    &[0..=OFFSET_MASK],
    &[DMACONR..=VHPOSR, INTENAR..=INTREQR, DMACON..=DMACON, INTENA..=INTREQ],
    &[DIWSTRT..=DDFSTOP, BPL1PTH..=BPL6DAT, COLOR00..=COLOR31],
    &[COPCON..=COPCON, COP1LCH..=COPJMP2],
    &[BLTCON0..=BLTADAT],
    &[CLXDAT..=CLXDAT, CLXCON..=CLXCON, SPR0PTH..=SPR7DATB],
    &[ADKCONR..=ADKCONR, ADKCON..=AUD3DAT],
    &[JOY0DAT..=JOY1DAT, ADKCONR..=DSKBYTR, DSKPTH..=DSKLEN, SERDAT..=JOYTEST, DSKSYNC..=DSKSYNC],
];

pub fn controls() -> Vec<Control> {
    vec![Control::new("Show", ControlKind::Choice(GROUP_NAMES), 0)]
}

pub fn custom(board: &Board, controls: &[u32]) -> Vec<Block> {
    let offsets = GROUPS[controls[0] as usize].iter().flat_map(|range| range.clone().step_by(2));
    let rows = offsets.filter_map(|offset| custom_row(board, offset)).collect();
    let note = "A pointer shows where its DMA has got to; any other register that cannot be read \
                shows what was last written to it.";
    vec![Block::Table { columns: COLUMNS, rows }, Block::Text(note.into())]
}

fn custom_row(board: &Board, offset: u16) -> Option<Row> {
    let register = manual::custom_register(offset)?;
    if manual::is_pointer(offset.wrapping_sub(2)) {
        return None;
    }
    if manual::is_pointer(offset) {
        let mut row =
            register_row(register, pointer(board, live_pointer(board, offset)), "".into());
        row.cells[1] = manual::pointer_name_of(offset).into();
        return Some(row);
    }
    let value = board.peek_word(register.address);
    let cell = Cell { swatch: swatch(offset, value), ..Cell::from(format!("${value:04X}")) };
    Some(register_row(register, cell, meaning(offset, value)))
}

/// What a value means in a custom register.
pub fn meaning(offset: u16, value: u16) -> String {
    match offset {
        BPL1MOD | BPL2MOD | BLTCMOD..=BLTDMOD => format!("{} bytes", value as i16),
        BLTSIZE => format!("{} words by {} rows", value & 63, value >> 6),
        _ => manual::custom_register(offset)
            .map(|register| register.decode(value))
            .unwrap_or_default(),
    }
}

pub fn swatch(offset: u16, value: u16) -> Option<u32> {
    (COLOR00..=COLOR31).contains(&offset).then(|| pixel_of(value))
}

fn live_pointer(board: &Board, offset: u16) -> u32 {
    let chips = &board.chips;
    let index = |first: u16| usize::from(offset - first) / 4;
    match offset {
        SPR0PTH.. => chips.sprites.0[index(SPR0PTH)].pointer,
        BPL1PTH.. => chips.bitplanes.pointers[index(BPL1PTH)],
        AUD0LCH.. => chips.audio.voices[index(AUD0LCH) / 4].location,
        COP1LCH.. => chips.copper.locations[index(COP1LCH)],
        BLTCPTH.. => chips.blitter.pointers[index(BLTCPTH)],
        _ => chips.disk.pointer,
    }
}

fn register_row(register: &ManualEntry, value: Cell, meaning: String) -> Row {
    let address = linked(register.address, Link::Memory);
    Row {
        help: register.help.into(),
        ..Row::new([address, register.name.as_str().into(), value, meaning.into()])
    }
}

pub fn cias(board: &Board, _: &[u32]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (index, title) in ["CIA-A", "CIA-B"].into_iter().enumerate() {
        let cia = &board.chips.cias[index];
        let addresses = CIA_STARTS[index]..CIA_STARTS[index] + 0x1000;
        let registers = manual::registers().iter().filter(|each| addresses.contains(&each.address));
        let rows = registers.map(|register| {
            let value = cia.peek((register.address >> 8 & 15) as u8, board.cia_inputs(index));
            register_row(register, format!("${value:02X}").into(), register.decode(value.into()))
        });
        let [a, b] = cia.core.timers().map(|timer| timer.latch());
        blocks.extend([
            Block::Heading(title.into()),
            Block::Table { columns: COLUMNS, rows: rows.collect() },
            Block::Text(format!(
                "Timers reload {a} and {b}. Alarm ${:06X}. Interrupt mask ${:02X}.",
                cia.alarm,
                cia.core.interrupt_mask()
            )),
        ]);
    }
    for (name, drive) in DRIVE_NAMES.into_iter().zip(board.chips.drives.iter()) {
        let disk = if drive.disk().is_some() { "a disk" } else { "no disk" };
        let motor = if drive.motor_is_on { "on" } else { "off" };
        blocks.extend([
            Block::Heading(format!("Drive {name}")),
            Block::Text(format!("Track {}, motor {motor}, {disk}.", drive.track())),
        ]);
    }
    blocks
}

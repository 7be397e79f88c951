//! The cartridge's registers, which a program cannot read back, and the memory map they make.

use trap15_asm::format::crt::Mode;
use trap15_machine::{Block, Cell, Link, Row};

use crate::C64;
use crate::board::{Board, marks};

const AREAS: [(u16, u16); 7] = [
    (0x0000, 0x0FFF),
    (0x1000, 0x7FFF),
    (0x8000, 0x9FFF),
    (0xA000, 0xBFFF),
    (0xC000, 0xCFFF),
    (0xD000, 0xDFFF),
    (0xE000, 0xFFFF),
];

/// What the processor reads in the area that ends at `address`.
fn occupant(board: &Board, address: u16) -> String {
    let mapped = board.mapped_at(address);
    let name = match () {
        () if board.is_cartridge(address) => {
            let chip = if address < 0xA000 { "ROML" } else { "ROMH" };
            return format!("{chip} of bank ${:02X}", board.banks().selected);
        }
        () if mapped & marks::BASIC != 0 => "BASIC",
        () if mapped & marks::KERNAL != 0 => "KERNAL",
        () if mapped & marks::CHIPS != 0 => "Chips",
        () if mapped & marks::FONT != 0 => "Character ROM",
        () if mapped & marks::OVERLAID != 0 && board.cartridge_mode() == Mode::Ultimax => "Nothing",
        () => "RAM",
    };
    name.into()
}

pub fn inspect(machine: &mut C64, _controls: &[u32]) -> Vec<Block> {
    let board = &machine.board;
    let mut blocks = Vec::new();
    match &board.chips.cartridge {
        None => blocks.push(Block::Text("No cartridge is plugged in.".into())),
        Some(cartridge) => {
            blocks.push(Block::Text(format!(
                "{} cartridge \"{}\". Bank ${:02X} of {} is selected. Mode: {}.",
                cartridge.hardware.title(),
                cartridge.name,
                cartridge.bank,
                cartridge.banks(),
                cartridge.mode.title(),
            )));
            blocks.extend(cartridge.flash_activity(board.chips.clock).map(|[low, high]| {
                let led = if cartridge.is_led_on { "on" } else { "off" };
                Block::Text(format!("LED {led}. ROML's flash: {low}. ROMH's flash: {high}."))
            }));
        }
    }
    let rows = AREAS.map(|(first, last)| {
        let link = Link::Memory(board.banked(first));
        Row::new([
            Cell::linked(format!("${first:04X}-${last:04X}"), link),
            occupant(board, last).into(),
        ])
    });
    blocks.push(Block::Table { columns: &["Addresses", "The processor reads"], rows: rows.into() });
    blocks
}

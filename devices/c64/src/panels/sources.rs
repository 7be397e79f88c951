//! What decides a pixel of the picture, going by the registers as they are now.

use trap15_machine::{Access, Watch};

use super::viewers::{sprite_data, sprite_pixel};
use crate::board::{Board, COLOUR_RAM, VIC};
use crate::vic::registers::*;

/// The sprite coordinate of the picture's left edge.
const LEFT: i32 = -8;
/// The sprite coordinates, and the raster lines, of the 40 by 25 cells with no scrolling.
const CELLS_LEFT: i32 = 24;
const CELLS_TOP: i32 = 48;

pub fn pixel_sources(board: &Board, x: u32, y: u32) -> Vec<Watch> {
    let (x, line) =
        (x.min(1000) as i32 + LEFT, y.min(1000) as i32 - board.standard.row_of(51) + 51);
    let registers = &board.chips.vic.registers;
    let columns = if registers.has(CONTROL_2, CSEL) { 24..344 } else { 31..335 };
    let lines = if registers.has(CONTROL_1, RSEL) { 51..251 } else { 55..247 };
    let mut addresses: Vec<u16> =
        (0..8).flat_map(|sprite| sprite_sources(board, sprite, x, line)).collect();
    if !columns.contains(&x) || !lines.contains(&line) || !registers.has(CONTROL_1, DEN) {
        addresses.push(VIC + u16::from(BORDER));
    } else {
        addresses.push(VIC + u16::from(BACKGROUND));
        addresses.extend(cell_sources(board, x, line));
    }
    let watch = |address: u16| Watch::Memory {
        addresses: address.into()..=address.into(),
        access: Access::Write,
    };
    addresses.into_iter().map(watch).collect()
}

fn sprite_sources(board: &Board, sprite: u8, x: i32, line: i32) -> Vec<u16> {
    let registers = &board.chips.vic.registers;
    let has = |register| registers.has(register, 1 << sprite);
    let across = (x - i32::from(registers.sprite_x(sprite))) >> u8::from(has(SPRITE_WIDE));
    let down = (line - 1 - i32::from(registers.sprite_y(sprite))) >> u8::from(has(SPRITE_TALL));
    if !has(SPRITE_ENABLE) || !(0..24).contains(&across) || !(0..21).contains(&down) {
        return Vec::new();
    }
    let data = sprite_data(board, sprite);
    let colour =
        match sprite_pixel(board, data, has(SPRITE_MULTICOLOUR), across as usize, down as usize) {
            0 => return Vec::new(),
            1 => SPRITE_SHARED_0,
            2 => SPRITE_COLOUR + sprite,
            _ => SPRITE_SHARED_1,
        };
    let own = [2 * sprite, 2 * sprite + 1, colour].map(|register| VIC + u16::from(register));
    let in_memory = [
        data + (3 * down + across / 8) as u16,
        board.vic_bank() | registers.sprite_pointer_address(sprite),
    ];
    [&in_memory[..], &own].concat()
}

fn cell_sources(board: &Board, x: i32, line: i32) -> Vec<u16> {
    let (registers, view) = (&board.chips.vic.registers, board.view());
    let x = x - CELLS_LEFT - i32::from(registers[CONTROL_2] & SCROLL);
    let y = line - CELLS_TOP - i32::from(registers[CONTROL_1] & SCROLL);
    if !(0..320).contains(&x) || !(0..200).contains(&y) {
        return Vec::new();
    }
    let cell = (y / 8 * 40 + x / 8) as u16;
    let code = registers.matrix_address() | cell;
    let pattern =
        registers.pattern_address(registers[CONTROL_1], cell, view.byte(code), y as u8 % 8);
    let in_ram = [code, pattern].into_iter().filter(|&address| !view.is_font(address));
    in_ram.map(|address| view.bank | address).chain([COLOUR_RAM + cell]).collect()
}

//! Memory drawn as sprites, characters and a screen.

use trap15_machine::{Block, Image, Link, Row};

use super::vic::mode_name;
use super::{Canvas, colour_cell, memory_cell, words};
use crate::C64;
use crate::board::Board;
use crate::vic::registers::*;
use crate::vic::screen::colour;
use crate::vic::{BANK_SIZE, Mode, View};

/// The value of an address control that is left empty: show what the VIC-II is using.
pub const IN_USE: u32 = u32::MAX;
pub const MODES: &[&str] = &[
    "As shown",
    "Text",
    "Multicolour text",
    "Bitmap",
    "Multicolour bitmap",
    "Extended colour text",
];
/// The bits of the two control registers for each of [`MODES`] after the first.
const MODE_BITS: [(u8, u8); 5] = [(0, 0), (0, MCM), (BMM, 0), (BMM, MCM), (ECM, 0)];

const SPRITE_WIDTH: usize = 24;
const SPRITE_HEIGHT: usize = 21;
const SPRITE_SIZE: u16 = 64;
const GAP: usize = 2;

/// The address in a control, or else `in_use` within the VIC-II's bank.
fn chosen(board: &Board, control: u32, in_use: u16) -> u16 {
    u16::try_from(control).unwrap_or(board.vic_bank() | in_use)
}

/// What the VIC-II would see at an address, with its bank there.
fn byte(board: &Board, address: u16) -> u8 {
    View { bank: address & !(BANK_SIZE - 1), ..board.view() }.byte(address % BANK_SIZE)
}

/// Which of a sprite's colours a pixel has; 0 is none and 2 its own.
pub fn sprite_pixel(board: &Board, data: u16, is_multicolour: bool, x: usize, y: usize) -> u8 {
    let bits = byte(board, data.wrapping_add((3 * y + x / 8) as u16));
    if is_multicolour { bits >> (6 - x % 8 / 2 * 2) & 3 } else { (bits >> (7 - x % 8) & 1) * 2 }
}

pub fn sprite_data(board: &Board, sprite: u8) -> u16 {
    let pointer = board.view().byte(board.chips.vic.registers.sprite_pointer_address(sprite));
    board.vic_bank() | (u16::from(pointer) * SPRITE_SIZE)
}

/// A sheet of sprites, eight to a row, each given as its data, whether it is multicolour, its own
/// colour and its name.
fn sprite_sheet(board: &Board, sprites: &[(u16, bool, u8, String)]) -> Image {
    let registers = &board.chips.vic.registers;
    let (across, down) = (SPRITE_WIDTH + GAP, SPRITE_HEIGHT + GAP);
    let mut canvas = Canvas::new(8 * across - GAP, sprites.len().div_ceil(8) * down - GAP);
    for (index, (data, is_multicolour, own, name)) in sprites.iter().enumerate() {
        let inks =
            [registers[BACKGROUND], registers[SPRITE_SHARED_0], *own, registers[SPRITE_SHARED_1]];
        let area = (index % 8 * across, index / 8 * down, SPRITE_WIDTH, SPRITE_HEIGHT);
        canvas.paint(area, |x, y| {
            colour(inks[usize::from(sprite_pixel(board, *data, *is_multicolour, x, y))])
        });
        canvas.describe(area, format!("{name} at ${data:04X}"), Link::Memory((*data).into()));
    }
    canvas.into_image()
}

/// White, unless that is the background.
fn contrasting_ink(registers: &Registers) -> u8 {
    u8::from(registers[BACKGROUND] != 1)
}

pub fn sprites(machine: &mut C64, controls: &[u32]) -> Vec<Block> {
    let board = &machine.board;
    let registers = &board.chips.vic.registers;
    let has = |register, sprite: u8| registers.has(register, 1 << sprite);
    let own = |sprite| registers[SPRITE_COLOUR + sprite];
    let eight: Vec<_> = (0..8)
        .map(|sprite| {
            (
                sprite_data(board, sprite),
                has(SPRITE_MULTICOLOUR, sprite),
                own(sprite),
                format!("Sprite {sprite}"),
            )
        })
        .collect();
    let rows = (0..8).map(|sprite| {
        let flags = [
            (SPRITE_ENABLE, "on"),
            (SPRITE_MULTICOLOUR, "multicolour"),
            (SPRITE_WIDE, "wide"),
            (SPRITE_TALL, "tall"),
            (SPRITE_BEHIND, "behind"),
            (SPRITE_COLLISIONS, "hit a sprite"),
            (DATA_COLLISIONS, "hit the foreground"),
        ];
        Row::new([
            sprite.to_string().into(),
            registers.sprite_x(sprite).to_string().into(),
            registers.sprite_y(sprite).to_string().into(),
            memory_cell(sprite_data(board, sprite)),
            colour_cell(own(sprite)),
            words(&flags.map(|(register, word)| (has(register, sprite), word))).into(),
        ])
    });
    let start = chosen(board, controls[0], sprite_data(board, 0));
    let in_memory: Vec<_> = (0..32)
        .map(|index| start.wrapping_add(index * SPRITE_SIZE))
        .map(|data| {
            (
                data,
                controls[1] != 0,
                contrasting_ink(registers),
                format!("Pointer ${:02X}", data % BANK_SIZE / SPRITE_SIZE),
            )
        })
        .collect();
    vec![
        Block::Table {
            columns: &["Sprite", "X", "Y", "Data", "Colour", "State"],
            rows: rows.collect(),
        },
        Block::Image(sprite_sheet(board, &eight).titled("In use")),
        Block::Image(sprite_sheet(board, &in_memory).titled(format!("Memory from ${start:04X}"))),
    ]
}

/// The registers with another display mode.
fn in_mode(registers: &Registers, (first, second): (u8, u8)) -> Registers {
    let mut registers = registers.clone();
    (registers[CONTROL_1], registers[CONTROL_2]) = (first, second);
    registers
}

fn draw_cell(
    canvas: &mut Canvas,
    board: &Board,
    (x, y): (usize, usize),
    mode: &Mode,
    pattern: u16,
    (code, ink): (u8, u8),
) {
    let rows: [[u8; 8]; 8] = std::array::from_fn(|row| {
        mode.cell_pixels(byte(board, pattern.wrapping_add(row as u16)), code, ink)
    });
    canvas.paint((x, y, 8, 8), |x, y| colour(rows[y][x]));
}

pub fn characters(machine: &mut C64, controls: &[u32]) -> Vec<Block> {
    const PITCH: usize = 9;
    let board = &machine.board;
    let registers = &board.chips.vic.registers;
    let start = chosen(board, controls[0], registers.characters_address());
    let is_multicolour = controls[1] != 0;
    let mode = Mode::of(&in_mode(registers, MODE_BITS[usize::from(is_multicolour)]));
    let ink = contrasting_ink(registers) | if is_multicolour { 8 } else { 0 };
    let mut canvas = Canvas::new(32 * PITCH - 1, 8 * PITCH - 1);
    for code in 0..=u8::MAX {
        let (x, y) = (usize::from(code % 32) * PITCH, usize::from(code / 32) * PITCH);
        let pattern = start.wrapping_add(8 * u16::from(code));
        draw_cell(&mut canvas, board, (x, y), &mode, pattern, (code, ink));
        canvas.describe(
            (x, y, 8, 8),
            format!("Character {code} (${code:02X}) at ${pattern:04X}"),
            Link::Memory(pattern.into()),
        );
    }
    vec![Block::Image(canvas.into_image().titled(format!("Characters at ${start:04X}")))]
}

pub fn screen(machine: &mut C64, controls: &[u32]) -> Vec<Block> {
    let board = &machine.board;
    let actual = &board.chips.vic.registers;
    let bits = (controls[2] as usize).checked_sub(1).and_then(|index| MODE_BITS.get(index));
    let registers = bits.map_or_else(|| actual.clone(), |&bits| in_mode(actual, bits));
    let pattern_of = |cell, code| registers.pattern_address(registers[CONTROL_1], cell, code, 0);
    let matrix = chosen(board, controls[0], registers.matrix_address());
    let patterns = chosen(board, controls[1], pattern_of(0, 0));
    let mut canvas = Canvas::new(320, 200);
    for cell in 0..1000 {
        let (column, row) = (usize::from(cell % 40), usize::from(cell / 40));
        let address = matrix.wrapping_add(cell);
        let (code, ink) = (byte(board, address), board.chips.colours[usize::from(cell)]);
        let pattern = patterns.wrapping_add(pattern_of(cell, code) - pattern_of(0, 0));
        draw_cell(
            &mut canvas,
            board,
            (8 * column, 8 * row),
            &Mode::of(&registers),
            pattern,
            (code, ink),
        );
        let help = format!(
            "Row {row}, column {column}: ${code:02X} at ${address:04X}, colour {ink}, pattern at ${pattern:04X}"
        );
        canvas.describe((8 * column, 8 * row, 8, 8), help, Link::Memory(address.into()));
    }
    let title = format!("Screen at ${matrix:04X}, {} from ${patterns:04X}", mode_name(&registers));
    vec![Block::Image(canvas.into_image().titled(title))]
}

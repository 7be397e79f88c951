//! The debugger's panels, as data.

mod blits;
mod copper;
mod pixel;
mod planes;
mod registers;
mod slots;
mod sprites;
mod voices;

use trap15_machine::{BeamPosition, Block, Cell, Control, Link, Panel};

pub use pixel::Pixel;

use crate::board::Board;
use crate::hooks::{BLITS_PANEL, SLOT_MAP_PANEL};

struct Viewer {
    id: &'static str,
    title: &'static str,
    controls: fn() -> Vec<Control>,
    /// Given a value for each control.
    content: fn(&Board, &[u32]) -> Vec<Block>,
}

const fn viewer(
    id: &'static str,
    title: &'static str,
    controls: fn() -> Vec<Control>,
    content: fn(&Board, &[u32]) -> Vec<Block>,
) -> Viewer {
    Viewer { id, title, controls, content }
}

const VIEWERS: [Viewer; 9] = [
    viewer("amiga-custom", "Custom registers", registers::controls, registers::custom),
    viewer("amiga-copper", "Copper list", copper::controls, copper::content),
    viewer(SLOT_MAP_PANEL, "DMA slots", Vec::new, slots::content),
    viewer("amiga-planes", "Bitplanes", planes::controls, planes::content),
    viewer("amiga-sprites", "Sprites", Vec::new, sprites::content),
    viewer("amiga-palette", "Palette", Vec::new, registers::palette),
    viewer(BLITS_PANEL, "Blits", blits::controls, blits::content),
    viewer("amiga-voices", "Voices", Vec::new, voices::content),
    viewer("amiga-cias", "CIAs", Vec::new, registers::cias),
];

impl Viewer {
    fn panel(&self) -> Panel {
        Panel { id: self.id, title: self.title, controls: (self.controls)() }
    }
}

pub fn panels() -> Vec<Panel> {
    VIEWERS.iter().map(Viewer::panel).collect()
}

pub fn content(board: &Board, panel: &str, values: &[u32]) -> Vec<Block> {
    let Some(viewer) = VIEWERS.iter().find(|viewer| viewer.id == panel) else { return Vec::new() };
    (viewer.content)(board, &viewer.panel().values(values))
}

fn linked(address: u32, link: fn(u32) -> Link) -> Cell {
    Cell::linked(format!("${address:06X}"), link(address))
}

/// A DMA pointer, as the place in chip RAM that it names.
fn pointer(board: &Board, pointer: u32) -> Cell {
    linked(board.memory.dma_place(pointer) as u32, Link::Memory)
}

fn beam_cell(position: BeamPosition) -> Cell {
    let text = format!("{}, ${:02X}", position.line, position.column);
    Cell::linked(text, Link::Beam(position))
}

fn image(width: u32, height: u32, pixel: impl Fn(u32, u32) -> u32) -> Block {
    let pixels = (0..width * height).map(|index| pixel(index % width, index / width)).collect();
    Block::Image { width, height, pixels, regions: Vec::new() }
}

/// The bit for pixel `x` of the row at `address`.
fn bit(board: &Board, address: u32, x: u32) -> bool {
    board.memory.dma_read(address.wrapping_add(x / 16 * 2)) & 0x8000 >> (x % 16) != 0
}

fn black_or_white(is_set: bool) -> u32 {
    let level = if is_set { u8::MAX } else { 0 };
    trap15_machine::rgb(level, level, level)
}

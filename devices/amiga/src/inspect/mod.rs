//! The debugger's panels, as data.

mod blits;
mod copper;
mod planes;
mod registers;
mod slots;
mod sprites;
mod voices;

use trap15_machine::{BeamPosition, Block, Cell, Control, ControlKind, Link, Panel, Row};

pub use planes::pixel_sources;

use crate::board::Board;
use crate::tap::{BLITS_PANEL, SLOT_MAP_PANEL};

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

pub fn panels() -> Vec<Panel> {
    let panel = |viewer: &Viewer| Panel {
        id: viewer.id,
        title: viewer.title,
        controls: (viewer.controls)(),
    };
    VIEWERS.iter().map(panel).collect()
}

pub fn content(board: &Board, panel: &str, values: &[u32]) -> Vec<Block> {
    let Some(viewer) = VIEWERS.iter().find(|viewer| viewer.id == panel) else { return Vec::new() };
    let valid = |(index, control): (usize, Control)| {
        let value = values.get(index).copied().unwrap_or(control.initial);
        match control.kind {
            ControlKind::Number(range) => value.clamp(*range.start(), *range.end()),
            ControlKind::Choice(choices) => value.min(choices.len() as u32 - 1),
            ControlKind::Toggle | ControlKind::Address => value,
        }
    };
    let values: Vec<u32> = (viewer.controls)().into_iter().enumerate().map(valid).collect();
    (viewer.content)(board, &values)
}

fn control(label: &'static str, kind: ControlKind, initial: u32) -> Control {
    Control { label, kind, initial }
}

fn row(cells: impl IntoIterator<Item = Cell>) -> Row {
    Row { cells: cells.into_iter().collect(), ..Row::default() }
}

fn linked(address: u32, link: fn(u32) -> Link) -> Cell {
    Cell { link: Some(link(address)), ..Cell::from(format!("${address:06X}")) }
}

/// A DMA pointer, as the place in chip RAM that it names.
fn pointer(board: &Board, pointer: u32) -> Cell {
    linked(board.memory.dma_place(pointer) as u32, Link::Memory)
}

fn beam_cell(position: BeamPosition) -> Cell {
    let text = format!("{}, ${:02X}", position.line, position.column);
    Cell { link: Some(Link::Beam(position)), ..Cell::from(text) }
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

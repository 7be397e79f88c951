//! The debugger's panels, as data.

mod blits;
mod copper;
mod palette;
mod pixel;
mod planes;
mod registers;
mod slots;
mod sprites;
mod voices;

use trap15_machine::{
    Axis, BeamPosition, Block, Cell, Control, Link, Notation, Oscilloscope, Panel,
};

pub use pixel::{Pixel, coordinates};

use crate::board::Board;
use crate::hooks::Writer;
use crate::trace::BLIT_FRAMES;

const LINE_AXIS: Axis = Axis::new("line", Notation::Both);

struct Viewer {
    id: &'static str,
    title: &'static str,
    frames_back: u32,
    controls: fn() -> Vec<Control>,
    /// Given a value for each control.
    content: fn(&Board, &[u32]) -> Vec<Block>,
}

const fn viewer(
    id: &'static str,
    title: &'static str,
    frames_back: u32,
    controls: fn() -> Vec<Control>,
    content: fn(&Board, &[u32]) -> Vec<Block>,
) -> Viewer {
    Viewer { id, title, frames_back, controls, content }
}

const VIEWERS: [Viewer; 9] = [
    viewer("amiga-custom", "Custom registers", 0, registers::controls, registers::custom),
    viewer("amiga-copper", "Copper list", 1, copper::controls, copper::content),
    viewer("amiga-dma", "DMA slots", 1, Vec::new, slots::content),
    viewer("amiga-planes", "Bitplanes", 1, planes::controls, planes::content),
    viewer("amiga-sprites", "Sprites", 1, Vec::new, sprites::content),
    viewer("amiga-palette", "Palette", 1, palette::controls, palette::content),
    viewer("amiga-blits", "Blits", BLIT_FRAMES, blits::controls, blits::content),
    viewer("amiga-voices", "Voices", Oscilloscope::FRAMES, voices::controls, voices::content),
    viewer("amiga-cias", "CIAs", 0, Vec::new, registers::cias),
];

impl Viewer {
    fn panel(&self) -> Panel {
        let Self { id, title, frames_back, controls, .. } = *self;
        Panel { id, title, controls: controls(), frames_back }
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

fn writer_link(writer: Writer) -> Link {
    match writer {
        Writer::Processor(pc) => Link::Code(pc),
        Writer::Copper(address) => Link::Coprocessor(address),
    }
}

fn writer_cell(writer: Writer) -> Cell {
    Cell::linked(format!("${:06X}", writer.address()), writer_link(writer))
}

/// The bit for pixel `x` of the row at `address`.
fn bit(board: &Board, address: u32, x: u32) -> bool {
    board.memory.dma_read(address.wrapping_add(x / 16 * 2)) & 0x8000 >> (x % 16) != 0
}

fn black_or_white(is_set: bool) -> u32 {
    let level = if is_set { u8::MAX } else { 0 };
    trap15_machine::rgb(level, level, level)
}

/// The bit of each row's pixel `x`, as a number whose lowest bit is from the first row.
fn sample_at(board: &Board, rows: impl DoubleEndedIterator<Item = u32>, x: u32) -> u8 {
    rows.rev().fold(0, |sample, row| sample << 1 | u8::from(bit(board, row, x)))
}

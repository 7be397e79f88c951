//! What the VIC-II has drawn.

use std::ops::Range;

use trap15_machine::rgb;

use crate::standard::Standard;

pub const WIDTH: usize = 384;
/// The pixels of a line, at eight to a cycle, that are in the picture.
pub const VISIBLE: Range<usize> = 14 * 8..14 * 8 + WIDTH;
/// Cycles are counted from 1, and a line has up to 65.
const LINE_PIXELS: usize = 66 * 8;

/// Philip Timmermann's "Colodore" measurements.
pub const PALETTE: [u32; 16] = [
    rgb(0x00, 0x00, 0x00),
    rgb(0xFF, 0xFF, 0xFF),
    rgb(0x81, 0x33, 0x38),
    rgb(0x75, 0xCE, 0xC8),
    rgb(0x8E, 0x3C, 0x97),
    rgb(0x56, 0xAC, 0x4D),
    rgb(0x2E, 0x2C, 0x9B),
    rgb(0xED, 0xF1, 0x71),
    rgb(0x8E, 0x50, 0x29),
    rgb(0x55, 0x38, 0x00),
    rgb(0xC4, 0x6C, 0x71),
    rgb(0x4A, 0x4A, 0x4A),
    rgb(0x7B, 0x7B, 0x7B),
    rgb(0xA9, 0xFF, 0x9F),
    rgb(0x70, 0x6D, 0xEB),
    rgb(0xB2, 0xB2, 0xB2),
];

pub fn colour(number: u8) -> u32 {
    PALETTE[usize::from(number & 0x0F)]
}

/// Some of the things that make the picture.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Layers {
    /// A bit for each.
    pub sprites: u8,
    pub graphics: bool,
    pub border: bool,
}

impl Layers {
    /// From those of [`trap15_machine::Hidden::layers`].
    pub fn from_bits(bits: u32) -> Self {
        Self { sprites: bits as u8, graphics: bits >> 8 & 1 != 0, border: bits >> 9 & 1 != 0 }
    }
}

#[derive(Clone)]
pub struct Screen {
    pub hidden: Layers,
    /// Colour numbers, row after row.
    pub pixels: Vec<u8>,
    /// See [`trap15_machine::Machine::set_unseen`].
    pub is_unseen: bool,
    /// Scratch space: the graphics and sprites of the span being drawn, and where its sprites are.
    pub(super) line: [u8; LINE_PIXELS],
    pub(super) cover: [u8; LINE_PIXELS],
}

impl Screen {
    pub fn new(standard: Standard) -> Self {
        let pixels = vec![0; WIDTH * standard.picture_height()];
        Self {
            hidden: Layers::default(),
            pixels,
            is_unseen: false,
            line: [0; LINE_PIXELS],
            cover: [0; LINE_PIXELS],
        }
    }

    /// Puts `pixels` of the scratch line, which are all [`VISIBLE`], into a row of the picture,
    /// with the border outside `window`.
    #[inline]
    pub(super) fn show(
        &mut self,
        row: usize,
        pixels: Range<usize>,
        window: Range<usize>,
        border: u8,
    ) {
        let target = &mut self.pixels[row * WIDTH + pixels.start - VISIBLE.start..][..pixels.len()];
        target.fill(border);
        let inside = &mut target[window.start - pixels.start..window.end - pixels.start];
        for (pixel, drawn) in inside.iter_mut().zip(&self.line[window]) {
            *pixel = drawn & 0x0F;
        }
    }
}

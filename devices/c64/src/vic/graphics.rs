//! The shifter that turns fetched text and bitmap data into pixels.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::registers::{BACKGROUND, BMM, CONTROL_1, CONTROL_2, ECM, MCM, Registers, SCROLL};
use super::sequencer::{COLUMNS, Cells};

/// Marks a pixel that collides with sprites and can hide them.
pub const FOREGROUND: u8 = 0x80;
/// The cycle in which the first column is drawn, two after it was fetched.
pub const FIRST_COLUMN_CYCLE: usize = 18;
/// In multicolour text mode, the bit of a cell's colour that makes the cell multicolour.
const MULTICOLOUR_CELL: u8 = 0x08;

/// For each byte, its bits from the highest down as bytes of all ones or all zeros.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, pixel) = (index / 8, index % 8);
        if byte & (0x80 >> pixel) != 0 {
            table[byte] |= 0xFF << (8 * pixel);
        }
        index += 1;
    }
    table
};

/// The display mode and its colours.
#[derive(Clone, Copy)]
pub struct Mode {
    extended: bool,
    bitmap: bool,
    multicolour: bool,
    backgrounds: [u8; 4],
}

impl Mode {
    #[inline]
    pub fn of(registers: &Registers) -> Self {
        Self {
            extended: registers.has(CONTROL_1, ECM),
            bitmap: registers.has(CONTROL_1, BMM),
            multicolour: registers.has(CONTROL_2, MCM),
            backgrounds: [0, 1, 2, 3].map(|index| registers[BACKGROUND + index]),
        }
    }

    /// Whether multicolour mode applies to a cell of this colour.
    #[inline]
    fn can_pair(&self, colour: u8) -> bool {
        self.bitmap || colour & MULTICOLOUR_CELL != 0
    }

    /// The pixels that the four values from the shifter stand for. A single set bit counts as 3.
    #[inline(always)]
    fn inks(&self, code: u8, colour: u8) -> [u8; 4] {
        let [background, second, third, _] = self.backgrounds;
        let (high, low) = (code >> 4, code & 0x0F);
        let inks = match (self.extended, self.bitmap, self.multicolour) {
            (false, false, false) => [background, background, colour, colour],
            (false, false, true) => [background, second, third, colour & 7],
            (false, true, false) => [low, low, high, high],
            (false, true, true) => [background, high, low, colour],
            (true, false, false) => {
                let background = self.backgrounds[usize::from(code >> 6)];
                [background, background, colour, colour]
            }
            (true, ..) => [0; 4],
        };
        [inks[0], inks[1], inks[2] | FOREGROUND, inks[3] | FOREGROUND]
    }

    /// One row of a cell, all at once.
    #[inline(always)]
    pub fn cell_pixels(&self, pattern: u8, code: u8, colour: u8) -> [u8; 8] {
        let inks = self.inks(code, colour).map(|ink| u64::from_le_bytes([ink; 8]));
        let pick =
            |bits: u8, clear: u64, set: u64| clear ^ (SPREAD[usize::from(bits)] & (clear ^ set));
        let pixels = if self.multicolour && self.can_pair(colour) {
            let (high, low) = (pattern & 0xAA, pattern & 0x55);
            let (high, low) = (high | high >> 1, low | low << 1);
            pick(high, pick(low, inks[0], inks[1]), pick(low, inks[2], inks[3]))
        } else {
            pick(pattern, inks[0], inks[3])
        };
        pixels.to_le_bytes()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shifter {
    bits: u8,
    code: u8,
    colour: u8,
    /// The two bits being shown.
    value: u8,
    /// The next pixel is the first of a multicolour pair.
    starts_pair: bool,
    /// MCM as the shifter sees it, three pixels after the colours do.
    reads_pairs: bool,
}

impl Shifter {
    pub fn set_multicolour(&mut self, multicolour: bool) {
        self.starts_pair &= self.reads_pairs || !multicolour;
        self.reads_pairs = multicolour;
    }

    /// Draws into `line`, which has eight pixels for each cycle.
    #[inline]
    pub fn draw(
        &mut self,
        pixels: Range<usize>,
        cells: &Cells,
        shown: &Registers,
        line: &mut [u8],
    ) {
        let mode = Mode::of(shown);
        let scroll = usize::from(shown[CONTROL_2] & SCROLL);
        let mut at = pixels.start;
        while at < pixels.end {
            if at % 8 == scroll {
                let column = (at / 8).wrapping_sub(FIRST_COLUMN_CYCLE);
                let drawn = self.draw_from_load(column, cells, &mode, &mut line[at..pixels.end]);
                at += drawn;
            } else {
                let end = pixels.end.min(at + scroll.wrapping_sub(at) % 8);
                self.shift_out(&mode, &mut line[at..end]);
                at = end;
            }
        }
    }

    /// Loads `column`, draws as much of `line` as goes in one piece, and tells how much that was.
    #[inline]
    fn draw_from_load(
        &mut self,
        column: usize,
        cells: &Cells,
        mode: &Mode,
        line: &mut [u8],
    ) -> usize {
        let ahead = if column < COLUMNS {
            cells.shown >> column
        } else if (column as isize) < 0 {
            cells.shown << column.wrapping_neg()
        } else {
            0
        };
        self.starts_pair = true;
        if ahead & 1 == 0 {
            // With no data the shifter runs empty, in the colours of the last cell.
            let blank_cells = if ahead == 0 { line.len() } else { ahead.trailing_zeros() as usize };
            let length = line.len().min(8 * blank_cells);
            line[..length].fill(mode.inks(self.code, self.colour)[0]);
            (self.bits, self.value, self.starts_pair) = (0, 0, length.is_multiple_of(2));
            return length;
        }
        let whole = (ahead.trailing_ones() as usize).min(line.len() / 8).min(COLUMNS - column);
        let last = column + whole.saturating_sub(1);
        (self.bits, self.code, self.colour) =
            (cells.patterns[last], cells.codes[last], cells.colours[last]);
        if whole == 0 || self.reads_pairs != mode.multicolour {
            let length = line.len().min(8);
            self.shift_out(mode, &mut line[..length]);
            return length;
        }
        for (pixels, column) in line.as_chunks_mut().0.iter_mut().zip(column..last + 1) {
            *pixels = mode.cell_pixels(
                cells.patterns[column],
                cells.codes[column],
                cells.colours[column],
            );
        }
        // The last two pixels again, for what they leave in the shifter.
        self.bits <<= 6;
        self.shift_out(mode, &mut line[8 * whole - 2..8 * whole]);
        8 * whole
    }

    /// Pixel by pixel, with no load among them.
    #[inline]
    fn shift_out(&mut self, mode: &Mode, pixels: &mut [u8]) {
        let inks = mode.inks(self.code, self.colour);
        let can_pair = mode.can_pair(self.colour);
        for pixel in pixels {
            if !can_pair {
                self.value = (self.bits >> 7) * 3;
            } else if !self.reads_pairs {
                self.value = (self.bits >> 7) * 2;
            } else if self.starts_pair {
                self.value = self.bits >> 6;
            }
            self.bits <<= 1;
            self.starts_pair = !self.starts_pair;
            *pixel = inks[usize::from(self.value & 3)];
        }
    }
}

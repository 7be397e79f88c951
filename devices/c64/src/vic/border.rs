//! The two flip-flops that make the border.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::registers::{CONTROL_1, CONTROL_2, CSEL, DEN, RSEL, Registers};

/// The last cycle in which the left edge can be reached.
pub const LAST_LEFT_CYCLE: u16 = 18;
const NEVER: u16 = u16::MAX;

#[derive(Clone, Serialize, Deserialize)]
pub struct Border {
    /// The vertical flip-flop, which also blanks the graphics.
    pub vertical: bool,
    /// What it becomes at the left edge and at the start of the next line.
    vertical_next: bool,
    /// The main flip-flop, as the pixels of this line at which it is reset and set.
    opens_at: u16,
    closes_at: u16,
}

impl Default for Border {
    fn default() -> Self {
        Self { vertical: true, vertical_next: true, opens_at: NEVER, closes_at: NEVER }
    }
}

impl Border {
    pub fn start_line(&mut self, line: u16, registers: &Registers) {
        let stays_open = self.opens_at != NEVER && self.closes_at == NEVER;
        self.opens_at = if stays_open { 0 } else { NEVER };
        self.closes_at = NEVER;
        self.check_line(line, registers);
        self.vertical = self.vertical_next;
    }

    pub fn check_line(&mut self, line: u16, registers: &Registers) {
        self.check_bottom(line, registers);
        let top = if registers.has(CONTROL_1, RSEL) { 51 } else { 55 };
        if line == top && registers.has(CONTROL_1, DEN) {
            self.vertical = false;
            self.vertical_next = false;
        }
    }

    fn check_bottom(&mut self, line: u16, registers: &Registers) {
        self.vertical_next |= line == if registers.has(CONTROL_1, RSEL) { 251 } else { 247 };
    }

    pub fn is_about_to_change(&self) -> bool {
        self.vertical != self.vertical_next
    }

    pub fn check_sides(&mut self, cycles: &Range<u16>, line: u16, registers: &Registers) {
        // The cycle of each comparison, and the pixel at which it shows.
        let (left, right) = if registers.has(CONTROL_2, CSEL) {
            ((17, 18 * 8), (57, 58 * 8))
        } else {
            ((LAST_LEFT_CYCLE, 18 * 8 + 7), (56, 56 * 8 + 7))
        };
        if cycles.contains(&left.0) {
            self.check_bottom(line, registers);
            self.vertical = self.vertical_next;
            if !self.vertical {
                self.opens_at = self.opens_at.min(left.1);
            }
        }
        if cycles.contains(&right.0) {
            self.closes_at = self.closes_at.min(right.1);
        }
    }

    /// The part of `pixels` that the border leaves uncovered.
    pub fn window(&self, pixels: &Range<usize>) -> Range<usize> {
        let start = usize::from(self.opens_at).clamp(pixels.start, pixels.end);
        start..usize::from(self.closes_at).clamp(start, pixels.end)
    }
}

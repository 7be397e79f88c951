//! Line mode: Bresenham's algorithm, with the error term in A's pointer.

use super::{A, B, Blitter, C, D, USE_A, USE_C, logic};

const SINGLE_DOT: u16 = 0x02;
const ALWAYS_UP_OR_LEFT: u16 = 0x04;
const SOMETIMES_UP_OR_LEFT: u16 = 0x08;
const SOMETIMES_VERTICAL: u16 = 0x10;
const SIGN: u16 = 0x40;

impl Blitter {
    /// The word from C with the present pixel drawn into it.
    pub(super) fn line_word(&self) -> u16 {
        let dot = (self.data[A] & self.first_word_mask) >> (self.control0 >> 12);
        let texture = 0u16.wrapping_sub(self.data[B] >> (self.control1 >> 12) & 1);
        logic::combine(self.control0 as u8, dot, texture, self.data[C])
    }

    /// Gives the word to write, with its address, and moves to the next pixel.
    pub(super) fn plot(&mut self) -> Option<(u32, u16)> {
        let word = self.line_word();
        let is_held_back = self.control1 & SINGLE_DOT != 0 && self.row_has_dot;
        // It is the C channel that enables the write; D only gives the first address.
        let write =
            (self.control0 & USE_C != 0 && !is_held_back).then_some((self.pointers[D], word));

        self.row_has_dot = true;
        self.control1 = self.control1.wrapping_sub(0x1000);
        let steps_both_ways = self.control1 & SIGN == 0;
        let sometimes_vertical = self.control1 & SOMETIMES_VERTICAL != 0;
        if steps_both_ways {
            self.move_dot(sometimes_vertical, self.control1 & SOMETIMES_UP_OR_LEFT != 0);
        }
        self.move_dot(!sometimes_vertical, self.control1 & ALWAYS_UP_OR_LEFT != 0);
        if self.control0 & USE_A != 0 {
            self.advance(A, self.modulos[if steps_both_ways { A } else { B }].into());
        }
        let is_negative = self.pointers[A] & 0x8000 != 0;
        self.control1 = self.control1 & !SIGN | if is_negative { SIGN } else { 0 };
        self.pointers[D] = self.pointers[C];
        write
    }

    fn move_dot(&mut self, vertically: bool, backwards: bool) {
        let direction = if backwards { -1 } else { 1 };
        if vertically {
            self.advance(C, direction * i32::from(self.modulos[C]));
            self.row_has_dot = false;
        } else {
            let bit = i32::from(self.control0 >> 12) + direction;
            self.control0 = self.control0 & 0x0FFF | (bit as u16) << 12;
            self.advance(C, bit.div_euclid(16) * 2);
        }
    }
}

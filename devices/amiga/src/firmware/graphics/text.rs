//! Text in a RastPort's font, which may be the program's own. There are no styles.

use super::bitmap::{Plane, Rectangle};
use super::rast_port::{RP_FONT, RastPort};

const TF_Y_SIZE: u32 = 20;
const TF_X_SIZE: u32 = 24;
const TF_BASELINE: u32 = 26;
const TF_LO_CHAR: u32 = 32;
const TF_CHAR_DATA: u32 = 34;
const TF_MODULO: u32 = 38;
const TF_CHAR_LOC: u32 = 40;
const TF_CHAR_SPACE: u32 = 44;
const TF_CHAR_KERN: u32 = 48;
const RP_TEXT_SPACING: u32 = 64;

struct Glyph {
    /// Its first pixel in the font's picture, and its width there.
    place: [i32; 2],
    /// From the pen to the glyph, and to the pen's next position.
    kern: i32,
    advance: i32,
}

impl RastPort<'_> {
    fn font(&self) -> u32 {
        self.memory.pointer(self.address + RP_FONT)
    }

    fn glyph(&self, character: u8) -> Glyph {
        let (memory, font) = (&*self.memory, self.font());
        let [first, last] = memory.word(font + TF_LO_CHAR).to_be_bytes();
        // The glyph after the last stands for all that the font lacks.
        let index = match character.checked_sub(first).filter(|_| character <= last) {
            Some(index) => u32::from(index),
            None => u32::from(last.saturating_sub(first)) + 1,
        };
        let listed = |field| {
            let table = memory.pointer(font + field);
            (table != 0).then(|| memory.signed_word(table + 2 * index))
        };
        let kern = listed(TF_CHAR_KERN).unwrap_or(0);
        let space = listed(TF_CHAR_SPACE).unwrap_or(memory.signed_word(font + TF_X_SIZE));
        Glyph {
            place: memory.point(memory.pointer(font + TF_CHAR_LOC) + 4 * index),
            kern,
            advance: kern + space + memory.signed_word(self.address + RP_TEXT_SPACING),
        }
    }

    /// The rows of the line of text that the pen is on, from the pen to the right edge.
    pub fn rest_of_line(&self) -> Rectangle {
        let [x, y] = self.position();
        let top = y - self.memory.signed_word(self.font() + TF_BASELINE);
        let height = self.memory.signed_word(self.font() + TF_Y_SIZE);
        Rectangle { x: x..self.bitmap.bounds.x.end, y: top..top + height }
    }

    pub fn text_length(&mut self, text: &[u8]) -> i32 {
        self.work += text.len() as u32;
        text.iter().fold(0, |length, &it| length.wrapping_add(self.glyph(it).advance))
    }

    pub fn text(&mut self, text: &[u8]) {
        let picture = Plane {
            address: self.memory.pointer(self.font() + TF_CHAR_DATA),
            bytes_per_row: self.memory.signed_word(self.font() + TF_MODULO),
        };
        for &character in text {
            if self.is_spent() {
                return;
            }
            let Glyph { place: [first, width], kern, advance } = self.glyph(character);
            let ([x, y], rows) = (self.position(), self.rest_of_line().y);
            self.template(&Rectangle { x: x + kern..x + kern + width, y: rows }, picture, first);
            self.move_to([x + advance, y]);
            self.work += 1;
        }
    }
}

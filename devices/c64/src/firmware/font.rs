//! The character ROM, read from its drawing in `firmware/font.txt`.

use std::sync::LazyLock;

const DRAWING: &str = include_str!("../../firmware/font.txt");
/// The characters that a glyph and the gap after it take in the drawing.
const PITCH: usize = 10;
const SET_SIZE: usize = 128;

pub static FONT: LazyLock<Font> = LazyLock::new(Font::read);

#[derive(Clone, Copy)]
struct Glyph {
    character: char,
    rows: [u8; 8],
}

pub struct Font {
    /// The upper-case set and then the lower-case set, without their reversed halves.
    glyphs: [Glyph; 2 * SET_SIZE],
}

impl Font {
    fn read() -> Self {
        let mut drawn = [None; 2 * SET_SIZE];
        let mut lines = DRAWING.lines().filter(|line| !line.is_empty() && !line.starts_with(';'));
        while let Some(heading) = lines.next() {
            let rows: Vec<&str> = lines.by_ref().take(8).collect();
            let heading: Vec<char> = heading.chars().collect();
            for (index, label) in heading.chunks(PITCH).enumerate() {
                let number = usize::from_str_radix(&String::from_iter(&label[..2]), 16);
                let rows = std::array::from_fn(|row| {
                    let dots = rows[row][index * PITCH..][..8].bytes();
                    dots.fold(0, |bits, dot| bits << 1 | u8::from(dot == b'#'))
                });
                drawn[number.expect("a glyph's number")] =
                    Some(Glyph { character: label[4], rows });
            }
        }
        let glyphs = std::array::from_fn(|number| {
            let stand_in =
                if (0xC1..=0xDA).contains(&number) { number - 0xC0 } else { number % SET_SIZE };
            drawn[number].or(drawn[stand_in]).expect("the first set is complete")
        });
        Self { glyphs }
    }

    pub fn rom(&self) -> [u8; 0x1000] {
        std::array::from_fn(|address| {
            let (set, code) = (address / 0x800, address / 8 % 0x100);
            let bits = self.glyphs[set * SET_SIZE + code % SET_SIZE].rows[address % 8];
            if code < SET_SIZE { bits } else { !bits }
        })
    }

    /// What a screen code looks like, reversed or not.
    pub fn character(&self, screen_code: u8, lower_case: bool) -> char {
        self.glyphs[usize::from(lower_case) * SET_SIZE + usize::from(screen_code) % SET_SIZE]
            .character
    }
}

//! Koala Painter's files: a multicolour bitmap, its screen, its colour RAM and the background.

use anyhow::{Result, ensure};

use super::{Art, Native};
use crate::Picture;
use crate::colour::c64_palette;

pub const BITMAP_SIZE: usize = 8000;
pub const CELLS: usize = 1000;
const SIZE: usize = BITMAP_SIZE + 2 * CELLS + 1;
/// Some programs write a few bytes more.
const MOST_EXTRA: usize = 64;

/// The bytes after the load address.
#[derive(Clone)]
pub struct Koala(pub Vec<u8>);

pub fn fits(file: &[u8]) -> bool {
    file.len() == SIZE || (SIZE + 2..=SIZE + MOST_EXTRA).contains(&file.len())
}

/// Where the picture begins: after the load address, if there is one.
pub fn start(file: &[u8]) -> usize {
    if file.len() == SIZE { 0 } else { 2 }
}

impl Koala {
    pub fn read(file: &[u8]) -> Result<Self> {
        ensure!(fits(file), "a Koala picture has {} bytes, and this has {}", SIZE + 2, file.len());
        Ok(Self(file[start(file)..][..SIZE].to_vec()))
    }

    /// What each pair of bits shows in a cell.
    pub fn colours(&self, cell: usize) -> [u8; 4] {
        let (screen, colour) = (self.0[BITMAP_SIZE + cell], self.0[BITMAP_SIZE + CELLS + cell]);
        [self.0[SIZE - 1], screen >> 4, screen, colour].map(|number| number & 15)
    }

    pub fn art(self) -> Art {
        let pixel = |at: usize| {
            let (x, y) = (at % 320, at / 320);
            let cell = y / 8 * 40 + x / 8;
            self.colours(cell)[usize::from(self.0[8 * cell + y % 8] >> (6 - (x & 6)) & 3)]
        };
        let picture =
            Picture::indexed(320, 200, (0..320 * 200).map(pixel).collect(), c64_palette());
        Art { native: Some(Native::Koala(self)), ..picture.into() }
    }
}

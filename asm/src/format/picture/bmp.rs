//! Where the parts of a BMP file lie, and the indices of one that has a palette.

use std::ops::Range;

use super::{Error, Picture, damaged, read_direct};

const FILE_HEADER: usize = 14;
/// The size of OS/2's header, which has 16-bit sizes and palette entries of three bytes.
const CORE_HEADER: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub bits_per_pixel: usize,
    /// 0 for none, 1 and 2 for runs, 3 for masks that say where the channels are.
    pub compression: u32,
    pub is_top_down: bool,
    /// Each entry begins with blue, green and red.
    pub palette: Range<usize>,
    pub entry_size: usize,
    pub pixels_start: usize,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let word = |at: usize| Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let long = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let (pixels_start, size) = (long(10)? as usize, long(FILE_HEADER)? as usize);
        let (bits, compression, is_top_down, used, entry_size) = match size {
            CORE_HEADER => (word(24)?, 0, false, 0, 3),
            _ => (word(28)?, long(30)?, long(22)?.cast_signed() < 0, long(46)? as usize, 4),
        };
        let possible = if bits <= 8 { 1 << bits } else { 0 };
        let entries = if used == 0 { possible } else { used.min(possible) };
        let start = FILE_HEADER.checked_add(size)?;
        // Some programs write a short palette without saying so.
        let room = pixels_start.min(bytes.len()).checked_sub(start)? / entry_size;
        let palette = start..start + entries.min(room) * entry_size;
        let bits_per_pixel = bits.into();
        let header =
            Self { bits_per_pixel, compression, is_top_down, palette, entry_size, pixels_start };
        bytes.starts_with(b"BM").then_some(header)
    }

    pub fn is_indexed(&self) -> bool {
        (1..=8).contains(&self.bits_per_pixel)
    }
}

/// The decoder gives only colours, so it gets a copy in which each colour's blue is its index.
pub(super) fn read_indexed(bytes: &[u8], header: &Header) -> Result<Picture, Error> {
    let (mut copy, mut palette) = (bytes.to_vec(), Vec::new());
    for (entry, index) in copy[header.palette.clone()].chunks_mut(header.entry_size).zip(0..=255) {
        palette.push([entry[2], entry[1], entry[0], 255]);
        entry[0] = index;
    }
    if palette.is_empty() {
        return Err(damaged("it lacks its palette"));
    }
    let numbered = read_direct(&copy)?;
    let indices = numbered.colours().iter().map(|colour| colour[2]).collect();
    Ok(Picture::indexed(numbered.width, numbered.height, indices, palette))
}

//! IFF ILBM, the Amiga's picture format: bit planes, interleaved row by row and perhaps packed.
//! Its variant PBM, which GrafX2 and the PC's Deluxe Paint save, has a byte for each pixel instead.

use thiserror::Error;

use super::iff;
use super::picture::{BLACK, Rgba};

/// All that a 68000 can address.
const MOST_BYTES: usize = 16 << 20;
const MOST_PLANES: u8 = 8;
/// The kind of mask that is stored as a further plane.
const MASK_PLANE: u8 = 1;
/// The kind of mask in which one colour is transparent.
const MASK_COLOUR: u8 = 2;
/// Bits of the `CAMG` chunk, as of `BPLCON0`.
const HAM: u32 = 0x800;
const HALF_BRITE: u32 = 0x80;
const UNPACKED: u8 = 0;
const BYTE_RUN: u8 = 1;

/// How an Amiga turns a pixel's bits into a colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Plain,
    /// Colours 32 to 63 are the first 32 at half their brightness.
    HalfBrite,
    /// Hold and modify, with 4 or 6 bits for a channel.
    Ham { bits: u8 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ilbm<'a> {
    pub width: usize,
    pub height: usize,
    pub mode: Mode,
    pub transparent: Option<usize>,
    /// The planes that give a pixel's colour.
    pub depth: u8,
    /// Red, green and blue.
    pub palette: &'a [[u8; 3]],
    /// The `BODY` chunk as the file has it.
    pub body: &'a [u8],
    /// In one row of one plane, which is a whole number of words.
    pub row_bytes: usize,
    /// With the mask's.
    pub planes: usize,
    pub is_packed: bool,
    /// A PBM, whose one plane has a byte for each pixel.
    pub is_chunky: bool,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error("it is not an IFF ILBM picture")]
    NotIlbm,
    #[error("it is a PBM, which has no bit planes; save it as an ILBM")]
    Chunky,
    #[error("it has no whole {0} chunk")]
    Missing(&'static str),
    #[error("it is packed by method {0}, and only ByteRun1 is known")]
    Compression(u8),
    #[error("it has {0} planes, and an Amiga shows at most {MOST_PLANES}")]
    TooDeep(u8),
    #[error("its planes are over the limit of {} MB", MOST_BYTES >> 20)]
    TooLarge,
    #[error("it ends before its last row")]
    Truncated,
}

impl<'a> Ilbm<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let is_chunky = iff::is_form(bytes, b"PBM ");
        if !is_chunky && !iff::is_form(bytes, b"ILBM") {
            return Err(Error::NotIlbm);
        }
        let chunk = |name| iff::chunk(bytes, name);
        let header: &[u8; 20] =
            chunk(b"BMHD").and_then(<[u8]>::first_chunk).ok_or(Error::Missing("BMHD"))?;
        let word = |at: usize| usize::from(u16::from_be_bytes([header[at], header[at + 1]]));
        let (depth, masking, compression) = (header[8], header[9], header[10]);
        if depth > MOST_PLANES {
            return Err(Error::TooDeep(depth));
        }
        if !matches!(compression, UNPACKED | BYTE_RUN) {
            return Err(Error::Compression(compression));
        }
        let palette = chunk(b"CMAP").unwrap_or_default().as_chunks().0;
        let view = chunk(b"CAMG").and_then(<[u8]>::first_chunk).map(|it| u32::from_be_bytes(*it));
        // Early programs wrote no `CAMG`, and the size of the palette tells.
        let mode = match (depth, view) {
            (5..=6, Some(view)) if view & HAM != 0 => Mode::Ham { bits: 4 },
            (7..=8, Some(view)) if view & HAM != 0 => Mode::Ham { bits: 6 },
            (6, Some(view)) if view & HALF_BRITE != 0 => Mode::HalfBrite,
            (6, None) if palette.len() == 16 => Mode::Ham { bits: 4 },
            (6, _) if palette.len() == 32 => Mode::HalfBrite,
            _ => Mode::Plain,
        };
        let (row_bytes, planes) = match is_chunky {
            true => (word(0).next_multiple_of(2), 1),
            false => (2 * word(0).div_ceil(16), depth + u8::from(masking == MASK_PLANE)),
        };
        Ok(Self {
            width: word(0),
            mode,
            transparent: (masking == MASK_COLOUR).then(|| word(12)),
            depth,
            palette,
            // A file may hold only a palette.
            body: chunk(b"BODY").unwrap_or_default(),
            row_bytes,
            height: word(2),
            planes: planes.into(),
            is_packed: compression == BYTE_RUN,
            is_chunky,
        })
    }

    /// The first row of every plane, then the second, and so on.
    pub fn interleaved(&self) -> Result<Vec<u8>, Error> {
        if self.is_chunky { Err(Error::Chunky) } else { self.rows() }
    }

    /// The body, unpacked.
    fn rows(&self) -> Result<Vec<u8>, Error> {
        let len = (self.row_bytes * self.planes).saturating_mul(self.height);
        if len > MOST_BYTES {
            return Err(Error::TooLarge);
        }
        let rows = if self.is_packed {
            unpack(self.body, len)
        } else {
            self.body.get(..len).map(Vec::from)
        };
        rows.ok_or(Error::Truncated)
    }

    /// Each pixel's bits, row by row.
    pub fn indices(&self) -> Result<Vec<u8>, Error> {
        if self.depth == 0 || self.body.is_empty() {
            return Err(Error::Missing("BODY"));
        }
        let highest = u8::MAX >> (MOST_PLANES - self.depth);
        let (rows, mut indices) = (self.rows()?, Vec::new());
        for row in rows.chunks((self.row_bytes * self.planes).max(1)) {
            let bit =
                |plane: usize, x: usize| row[plane * self.row_bytes + x / 8] >> (7 - x % 8) & 1;
            let index =
                |x| (0..self.depth.into()).fold(0, |sum, plane| sum | bit(plane, x) << plane);
            match self.is_chunky {
                true => indices.extend(row[..self.width].iter().map(|byte| byte & highest)),
                false => indices.extend((0..self.width).map(index)),
            }
        }
        Ok(indices)
    }

    /// A colour for each index that the planes can hold; in HAM, for each that is from the palette.
    pub fn colours(&self) -> Vec<Rgba> {
        let count = match self.mode {
            Mode::Plain => 1 << self.depth,
            Mode::HalfBrite => 32,
            Mode::Ham { bits } => 1 << bits,
        };
        let stored = &self.palette[..self.palette.len().min(count)];
        // Early programs stored $F as $F0, and later ones as $FF.
        let has_four_bits = stored.as_flattened().iter().all(|level| level & 0x0F == 0);
        let level = |level: u8| if has_four_bits { level | level >> 4 } else { level };
        let mut colours: Vec<_> =
            stored.iter().map(|&[r, g, b]| [level(r), level(g), level(b), 255]).collect();
        if colours.is_empty() {
            let grey = |index| (255 * index / (count - 1).max(1)) as u8;
            colours.extend((0..count).map(grey).map(|level| [level, level, level, 255]));
        }
        colours.resize(count, BLACK);
        if self.mode == Mode::HalfBrite {
            let half = |level: u8| (level >> 5) * 17;
            colours
                .extend(colours.clone().iter().map(|&[r, g, b, a]| [half(r), half(g), half(b), a]));
        }
        colours
    }

    /// The whole first plane, then the second, and so on.
    pub fn consecutive(&self) -> Result<Vec<u8>, Error> {
        let interleaved = self.interleaved()?;
        let rows_of =
            |plane| interleaved.chunks(self.row_bytes.max(1)).skip(plane).step_by(self.planes);
        Ok((0..self.planes).flat_map(rows_of).flatten().copied().collect())
    }
}

/// ByteRun1: a count from 0 up is followed by that many bytes and one more, and a negative count by
/// one byte to repeat.
fn unpack(mut packed: &[u8], len: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < len {
        let count = *packed.split_off_first()? as i8;
        let run = usize::from(count.unsigned_abs()) + 1;
        match count {
            i8::MIN => {}
            0.. => bytes.extend_from_slice(packed.split_off(..run)?),
            _ => bytes.resize(bytes.len() + run, *packed.split_off_first()?),
        }
    }
    bytes.truncate(len);
    Some(bytes)
}

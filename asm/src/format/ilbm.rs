//! IFF ILBM, the Amiga's picture format: bit planes, interleaved row by row and perhaps packed.

use thiserror::Error;

/// All that a 68000 can address.
const MOST_BYTES: usize = 16 << 20;
const MOST_PLANES: u8 = 8;
/// The kind of mask that is stored as a further plane.
const MASK_PLANE: u8 = 1;
const UNPACKED: u8 = 0;
const BYTE_RUN: u8 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ilbm<'a> {
    /// The planes that give a pixel's colour.
    pub depth: u8,
    /// Red, green and blue.
    pub palette: &'a [[u8; 3]],
    /// The `BODY` chunk as the file has it.
    pub body: &'a [u8],
    /// In one row of one plane, which is a whole number of words.
    row_bytes: usize,
    height: usize,
    /// With the mask's.
    planes: usize,
    is_packed: bool,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error("it is not an IFF ILBM picture")]
    NotIlbm,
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
        if !bytes.starts_with(b"FORM") || bytes.get(8..12) != Some(b"ILBM") {
            return Err(Error::NotIlbm);
        }
        let chunk = |name| find_chunk(&bytes[12..], name);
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
        Ok(Self {
            depth,
            palette: chunk(b"CMAP").unwrap_or_default().as_chunks().0,
            // A file may hold only a palette.
            body: chunk(b"BODY").unwrap_or_default(),
            row_bytes: 2 * word(0).div_ceil(16),
            height: word(2),
            planes: usize::from(depth) + usize::from(masking == MASK_PLANE),
            is_packed: compression == BYTE_RUN,
        })
    }

    /// The first row of every plane, then the second, and so on.
    pub fn interleaved(&self) -> Result<Vec<u8>, Error> {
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

    /// The whole first plane, then the second, and so on.
    pub fn consecutive(&self) -> Result<Vec<u8>, Error> {
        let interleaved = self.interleaved()?;
        let rows_of =
            |plane| interleaved.chunks(self.row_bytes.max(1)).skip(plane).step_by(self.planes);
        Ok((0..self.planes).flat_map(rows_of).flatten().copied().collect())
    }
}

/// The contents of the first chunk with this name, as far as the file has them.
fn find_chunk<'a>(mut chunks: &'a [u8], wanted: &[u8; 4]) -> Option<&'a [u8]> {
    loop {
        let (name, rest) = chunks.split_first_chunk::<4>()?;
        let (len, rest) = rest.split_first_chunk()?;
        let len = rest.len().min(u32::from_be_bytes(*len) as usize);
        if name == wanted {
            return Some(&rest[..len]);
        }
        chunks = rest.get(len.next_multiple_of(2)..)?;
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

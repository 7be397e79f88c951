//! PNG, BMP, IFF ILBM, GIF and JPEG files as pixels. A picture with a palette keeps its indices.

pub mod bmp;
pub mod png;

use std::borrow::Cow;
use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader};
use thiserror::Error;

use super::ilbm::{self, Ilbm, Mode};

/// 4,096 by 4,096.
pub const MOST_PIXELS: usize = 1 << 24;

/// Red, green, blue and opacity.
pub type Rgba = [u8; 4];

pub const BLACK: Rgba = [0, 0, 0, 255];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Pixels,
    /// How an Amiga turns the indices into colours.
    pub mode: Mode,
    /// The file holds levels of grey, and neither colours nor a palette.
    pub is_grey: bool,
}

/// Row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pixels {
    /// Every index is within the palette, unless the mode is HAM.
    Indexed {
        indices: Vec<u8>,
        palette: Vec<Rgba>,
    },
    Direct(Vec<Rgba>),
}

#[derive(Debug, Error)]
pub enum Error {
    #[error("it is not a whole PNG, BMP, IFF, GIF or JPEG picture ({0})")]
    Damaged(String),
    #[error(transparent)]
    Ilbm(#[from] ilbm::Error),
    #[error("it has no pixels")]
    Empty,
    #[error("it has over the limit of {MOST_PIXELS} pixels")]
    TooLarge,
}

fn damaged(why: impl ToString) -> Error {
    Error::Damaged(why.to_string())
}

/// The number of pixels in a picture of this size, if there may be such a picture.
pub fn area(width: usize, height: usize) -> Result<usize, Error> {
    match width.saturating_mul(height) {
        0 => Err(Error::Empty),
        area if area > MOST_PIXELS => Err(Error::TooLarge),
        area => Ok(area),
    }
}

impl Picture {
    pub fn direct(width: usize, height: usize, colours: Vec<Rgba>) -> Self {
        Self { width, height, pixels: Pixels::Direct(colours), mode: Mode::Plain, is_grey: false }
    }

    /// Indices beyond the palette are black.
    pub fn indexed(width: usize, height: usize, indices: Vec<u8>, mut palette: Vec<Rgba>) -> Self {
        let needed = indices.iter().max().map_or(1, |&highest| usize::from(highest) + 1);
        palette.resize(palette.len().clamp(needed, 256), BLACK);
        let pixels = Pixels::Indexed { indices, palette };
        Self { width, height, pixels, mode: Mode::Plain, is_grey: false }
    }

    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.starts_with(png::SIGNATURE) {
            png::read(bytes)
        } else if bytes.starts_with(b"FORM") {
            Self::from_ilbm(&Ilbm::read(bytes)?)
        } else if let Some(header) = bmp::Header::read(bytes).filter(bmp::Header::is_indexed) {
            bmp::read_indexed(bytes, &header)
        } else {
            read_direct(bytes)
        }
    }

    fn from_ilbm(file: &Ilbm) -> Result<Self, Error> {
        area(file.width, file.height)?;
        let (indices, mut palette) = (file.indices()?, file.colours());
        if let Some(entry) = file.transparent.and_then(|index| palette.get_mut(index)) {
            entry[3] = 0;
        }
        let pixels = Pixels::Indexed { indices, palette };
        Ok(Self { width: file.width, height: file.height, pixels, mode: file.mode, is_grey: false })
    }

    /// The colour of each pixel.
    pub fn colours(&self) -> Cow<'_, [Rgba]> {
        let (indices, palette) = match &self.pixels {
            Pixels::Direct(colours) => return Cow::Borrowed(colours),
            Pixels::Indexed { indices, palette } => (indices, palette),
        };
        let Mode::Ham { bits } = self.mode else {
            return indices.iter().map(|&index| palette[usize::from(index)]).collect();
        };
        let rows = indices.chunks(self.width).flat_map(|row| {
            row.iter().scan(palette[0], move |held, &code| {
                *held = hold_and_modify(*held, code, bits, palette);
                Some(*held)
            })
        });
        rows.collect()
    }
}

/// The colour of a HAM pixel. The top two bits of its code choose the palette, or the one channel in
/// which it differs from the pixel on its left; the other `bits` are the value.
pub fn hold_and_modify(mut held: Rgba, code: u8, bits: u8, palette: &[Rgba]) -> Rgba {
    let value = code & ((1 << bits) - 1);
    let channel = match code >> bits {
        0 => return palette.get(usize::from(value)).copied().unwrap_or(BLACK),
        1 => 2,
        2 => 0,
        _ => 1,
    };
    held[channel] = value << (8 - bits) | value >> (2 * bits - 8);
    held
}

fn read_direct(bytes: &[u8]) -> Result<Picture, Error> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(damaged)?;
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let (width, height) = (width as usize, height as usize);
    area(width, height)?;
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let is_grey = !image.color().has_color();
    let colours = image.into_rgba8().as_chunks().0.to_vec();
    Ok(Picture { is_grey, ..Picture::direct(width, height, colours) })
}

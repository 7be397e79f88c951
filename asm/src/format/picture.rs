//! PNG, GIF, BMP and JPEG files as pixels.

use thiserror::Error;

/// 4,096 by 4,096.
const MOST_PIXELS: u64 = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// `0xRRGGBB`, row by row. Transparency is left out.
    pub pixels: Vec<u32>,
    /// The file holds levels of grey, and neither colours nor a palette.
    pub is_grey: bool,
}

#[derive(Debug, Error)]
pub enum Error {
    #[error("it is not a whole PNG, GIF, BMP or JPEG picture ({0})")]
    Damaged(#[from] image::ImageError),
    #[error("it has over the limit of {MOST_PIXELS} pixels")]
    TooLarge,
}

impl Picture {
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let image = image::load_from_memory(bytes)?;
        if u64::from(image.width()) * u64::from(image.height()) > MOST_PIXELS {
            return Err(Error::TooLarge);
        }
        let (width, height) = (image.width() as usize, image.height() as usize);
        let is_grey = !image.color().has_color();
        let channels = image.into_rgb8().into_raw();
        let pixels =
            channels.as_chunks().0.iter().map(|&[r, g, b]| u32::from_be_bytes([0, r, g, b]));
        Ok(Self { width, height, pixels: pixels.collect(), is_grey })
    }
}

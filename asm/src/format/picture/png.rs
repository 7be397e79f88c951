//! PNG files.

use std::io::Cursor;

use png::{ColorType, Decoder};

use super::{Error, Picture, Rgba, area, damaged};

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1A\n";

/// A PNG file's pixels in its own depth and type of colour.
pub struct Samples {
    pub info: png::Info<'static>,
    /// Unfiltered, and not interlaced.
    pub rows: Vec<u8>,
    pub row_bytes: usize,
}

impl Samples {
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        area(width as usize, height as usize)?;
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut rows = vec![0; reader.output_buffer_size().ok_or(Error::TooLarge)?];
        let frame = reader.next_frame(&mut rows).map_err(damaged)?;
        if (frame.width, frame.height) != (width, height) {
            return Err(damaged("its first frame has another size"));
        }
        Ok(Self { info: reader.info().clone(), rows, row_bytes: frame.line_size })
    }

    /// Of a picture that has one sample of at most 8 bits for each pixel.
    fn indices(&self) -> Vec<u8> {
        let (bits, width) = (self.info.bit_depth as usize, self.info.width as usize);
        let rows = self.rows.chunks(self.row_bytes).flat_map(|row| {
            (0..width).map(move |x| row[x * bits / 8] << (x * bits % 8) >> (8 - bits))
        });
        rows.collect()
    }

    fn palette(&self) -> Vec<Rgba> {
        let colours = self.info.palette.as_deref().unwrap_or_default().as_chunks().0;
        let opacities =
            self.info.trns.as_deref().unwrap_or_default().iter().chain(std::iter::repeat(&255));
        colours.iter().zip(opacities).map(|(&[r, g, b], &a)| [r, g, b, a]).collect()
    }

    fn greys(&self) -> Vec<Rgba> {
        let highest = (1 << self.info.bit_depth as u8) - 1;
        let key = self.info.trns.as_deref().and_then(<[u8]>::last);
        let grey = |level: u8| {
            let light = level * (255 / highest);
            [light, light, light, if key == Some(&level) { 0 } else { 255 }]
        };
        (0..=highest).map(grey).collect()
    }

    fn colours(&self) -> Vec<Rgba> {
        let (size, key) = (self.info.bit_depth as usize / 8, self.info.trns.as_deref());
        let colour = |pixel: &[u8]| {
            let level = |channel: usize| match pixel[channel * size..][..size] {
                [high, low] => ((u32::from(u16::from_be_bytes([high, low])) + 128) / 257) as u8,
                _ => pixel[channel],
            };
            let keyed = if key == Some(pixel) { 0 } else { 255 };
            match pixel.len() / size {
                1 => [level(0), level(0), level(0), keyed],
                2 => [level(0), level(0), level(0), level(1)],
                3 => [level(0), level(1), level(2), keyed],
                _ => [level(0), level(1), level(2), level(3)],
            }
        };
        self.rows.chunks(self.info.bytes_per_pixel()).map(colour).collect()
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Picture, Error> {
    let samples = Samples::read(bytes)?;
    let info = &samples.info;
    let (width, height) = (info.width as usize, info.height as usize);
    let picture = match info.color_type {
        ColorType::Indexed if info.palette.is_none() => {
            return Err(damaged("it lacks its palette"));
        }
        ColorType::Indexed => Picture::indexed(width, height, samples.indices(), samples.palette()),
        ColorType::Grayscale if (info.bit_depth as u8) < 8 => {
            Picture::indexed(width, height, samples.indices(), samples.greys())
        }
        _ => Picture::direct(width, height, samples.colours()),
    };
    let is_grey = matches!(info.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha);
    Ok(Picture { is_grey, ..picture })
}

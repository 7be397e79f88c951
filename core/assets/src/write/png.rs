//! PNG files.

use anyhow::Result;
use png::{ColorType, Encoder};

use crate::{Picture, Pixels};

/// A new file, with a palette if the picture has one.
pub fn encode_png(picture: &Picture) -> Result<Vec<u8>> {
    let (mut file, colours) = (Vec::new(), picture.colours());
    let mut encoder = Encoder::new(&mut file, picture.width as u32, picture.height as u32);
    let samples = match &picture.pixels {
        Pixels::Indexed { indices, palette } if picture.mode == Default::default() => {
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette(palette.iter().flat_map(|it| it[..3].to_vec()).collect::<Vec<_>>());
            if palette.iter().any(|colour| colour[3] < 255) {
                encoder.set_trns(palette.iter().map(|colour| colour[3]).collect::<Vec<_>>());
            }
            indices
        }
        _ => {
            encoder.set_color(ColorType::Rgba);
            colours.as_flattened()
        }
    };
    let mut writer = encoder.write_header()?;
    writer.write_image_data(samples)?;
    writer.finish()?;
    Ok(file)
}

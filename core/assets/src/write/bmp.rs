//! BMP files.

use anyhow::{Context, Result};
use image::ExtendedColorType;
use image::codecs::bmp::BmpEncoder;
use trap15_asm::format::picture::bmp::Header;

use super::{changed_pixels, looks_the_same, set_bits};
use crate::{Picture, Pixels};

pub(super) fn write(file: &[u8], old: &Picture, new: &Picture) -> Result<Vec<u8>> {
    let header = Header::read(file).context("its header is damaged")?;
    let has_same_size = (old.width, old.height) == (new.width, new.height);
    let patched = has_same_size.then(|| patch(file, &header, old, new)).flatten();
    let patched = patched.filter(|it| Picture::read(it).is_ok_and(|it| looks_the_same(&it, new)));
    patched.map_or_else(|| encode_bmp(new, new.colours().iter().any(|it| it[3] < 255)), Ok)
}

/// `None` if the pixels are packed, or have no whole byte for each channel.
fn patch(file: &[u8], header: &Header, old: &Picture, new: &Picture) -> Option<Vec<u8>> {
    let (mut file, bits) = (file.to_vec(), header.bits_per_pixel);
    if matches!(header.compression, 1 | 2) || bits == 16 {
        return None;
    }
    if let Pixels::Indexed { palette, .. } = &new.pixels {
        let entries = file[header.palette.clone()].chunks_mut(header.entry_size);
        for (entry, &[red, green, blue, _]) in entries.zip(palette) {
            entry[..3].copy_from_slice(&[blue, green, red]);
        }
    }
    let row_size = 4 * (new.width * bits).div_ceil(32);
    for at in changed_pixels(old, new) {
        let (x, y) = (at % new.width, at / new.width);
        let y = if header.is_top_down { y } else { new.height - 1 - y };
        let row = file.get_mut(header.pixels_start + y * row_size..)?.get_mut(..row_size)?;
        match &new.pixels {
            Pixels::Indexed { indices, .. } => set_bits(row, x, bits, indices[at]),
            Pixels::Direct(colours) => {
                let ([red, green, blue, opacity], size) = (colours[at], bits / 8);
                row[x * size..][..size].copy_from_slice([blue, green, red, opacity].get(..size)?);
            }
        }
    }
    Some(file)
}

/// A new file of 8 bits for each pixel if the picture has a palette, and else of 24 or 32.
pub fn encode_bmp(picture: &Picture, has_opacity: bool) -> Result<Vec<u8>> {
    let rgb = |&[red, green, blue, _]: &crate::Rgba| [red, green, blue];
    let (samples, kind, palette) = match &picture.pixels {
        Pixels::Indexed { indices, palette } => {
            let palette: Vec<_> = palette.iter().map(rgb).collect();
            (indices.clone(), ExtendedColorType::L8, Some(palette))
        }
        Pixels::Direct(colours) if !has_opacity => {
            (colours.iter().flat_map(rgb).collect(), ExtendedColorType::Rgb8, None)
        }
        Pixels::Direct(colours) => (colours.concat(), ExtendedColorType::Rgba8, None),
    };
    let (mut file, width, height) = (Vec::new(), picture.width as u32, picture.height as u32);
    BmpEncoder::new(&mut file).encode_with_palette(
        &samples,
        width,
        height,
        kind,
        palette.as_deref(),
    )?;
    Ok(file)
}

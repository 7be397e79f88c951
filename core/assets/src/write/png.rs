//! PNG files.

use anyhow::{Result, ensure};
use png::{BitDepth, ColorType, Encoder};
use trap15_asm::format::picture::png::{SIGNATURE, Samples};

use super::{changed_pixels, looks_the_same, set_bits};
use crate::{Picture, Pixels};

/// A new file, with a palette if the picture has one.
pub fn encode_png(picture: &Picture) -> Result<Vec<u8>> {
    let (mut file, colours) = (Vec::new(), picture.colours());
    let mut encoder = Encoder::new(&mut file, picture.width as u32, picture.height as u32);
    let samples = match &picture.pixels {
        Pixels::Indexed { indices, palette } if picture.mode == Default::default() => {
            encoder.set_color(ColorType::Indexed);
            set_palette(&mut encoder, palette);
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

/// Each whole chunk, with its name.
fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    const LENGTH_NAME_AND_CHECKSUM: usize = 12;
    let mut rest = file.get(SIGNATURE.len()..).unwrap_or_default();
    std::iter::from_fn(move || {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        let chunk = rest.split_off(..length.checked_add(LENGTH_NAME_AND_CHECKSUM)?)?;
        Some((&chunk[4..8], chunk))
    })
}

pub(super) fn check(file: &[u8]) -> Result<()> {
    ensure!(chunks(file).all(|(name, _)| name != b"acTL"), "it is an animated PNG");
    Ok(())
}

/// The file keeps its depth and type of colour if those can hold the picture.
pub(super) fn write(file: &[u8], old: &Picture, new: &Picture) -> Result<Vec<u8>> {
    const PIXELS: &[&[u8]] = &[b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"];
    const TIED_TO_TYPE: &[&[u8]] = &[b"bKGD", b"sBIT", b"hIST"];
    let has_same_size = (old.width, old.height) == (new.width, new.height);
    let patched = has_same_size.then(|| patch(file, old, new)).transpose()?;
    let patched = patched.filter(|it| Picture::read(it).is_ok_and(|it| looks_the_same(&it, new)));
    let keeps_type = patched.is_some();
    let fresh = patched.map_or_else(|| encode_png(new), Ok)?;

    // Some chunks must come before the palette, and some after it.
    let (mut written, mut fresh) = (SIGNATURE.to_vec(), chunks(&fresh).peekable());
    let rank = |name: &[u8]| PIXELS.iter().position(|own| *own == name);
    for (name, chunk) in chunks(file) {
        if rank(name).is_some() {
            while let Some((_, chunk)) = fresh.next_if(|(own, _)| rank(own) <= rank(name)) {
                written.extend_from_slice(chunk);
            }
        } else if keeps_type || !TIED_TO_TYPE.contains(&name) {
            written.extend_from_slice(chunk);
        }
    }
    fresh.for_each(|(_, chunk)| written.extend_from_slice(chunk));
    Ok(written)
}

/// A file of the old one's samples, but for the pixels that have changed.
fn patch(file: &[u8], old: &Picture, new: &Picture) -> Result<Vec<u8>> {
    let Samples { info, mut rows, row_bytes } = Samples::read(file)?;
    for at in changed_pixels(old, new) {
        let (row, x) = (&mut rows[at / new.width * row_bytes..], at % new.width);
        match &new.pixels {
            Pixels::Indexed { indices, .. } => {
                set_bits(row, x, info.bit_depth as usize, indices[at]);
            }
            Pixels::Direct(colours) => {
                let (size, colour) = (info.bytes_per_pixel(), colours[at]);
                let level_size = 1 + usize::from(info.bit_depth == BitDepth::Sixteen);
                let grey = [colour[0], colour[3]];
                let levels = if new.is_grey { &grey[..] } else { &colour };
                for (sample, &level) in row[x * size..][..size].chunks_mut(level_size).zip(levels) {
                    sample.fill(level);
                }
            }
        }
    }
    let mut patched = Vec::new();
    let mut encoder = Encoder::new(&mut patched, info.width, info.height);
    encoder.set_color(info.color_type);
    encoder.set_depth(info.bit_depth);
    match (&new.pixels, info.color_type) {
        (Pixels::Indexed { palette, .. }, ColorType::Indexed) => set_palette(&mut encoder, palette),
        // The decoder gives the transparent colour in one byte for each channel that has no more.
        _ => {
            let key = chunks(file).find(|(name, _)| name == b"tRNS");
            key.into_iter().for_each(|(_, it)| encoder.set_trns(it[8..it.len() - 4].to_vec()));
        }
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rows)?;
    writer.finish()?;
    Ok(patched)
}

fn set_palette(encoder: &mut Encoder<&mut Vec<u8>>, palette: &[crate::Rgba]) {
    encoder.set_palette(palette.iter().flat_map(|it| it[..3].to_vec()).collect::<Vec<_>>());
    if palette.iter().any(|colour| colour[3] < 255) {
        encoder.set_trns(palette.iter().map(|colour| colour[3]).collect::<Vec<_>>());
    }
}

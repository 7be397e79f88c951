//! Pictures for the simulator, whose programs read BMP files or plot pixels themselves.

use std::collections::BTreeSet;

use anyhow::anyhow;
use trap15_asm::format::ilbm::Mode;

use super::{Converted, Result};
use crate::colour::{is_clear, nearest};
use crate::sheet::Sheet;
use crate::write::encode_bmp;
use crate::{Failure, Options, Picture, Pixels, Rgba, dither};

/// What a BMP without opacity has where the picture is clear, as games expect.
const MAGENTA: Rgba = [255, 0, 255, 255];

/// `$00BBGGRR`, or a negative number where the picture is clear.
pub fn pixels(sheet: &Sheet) -> Converted {
    let long = |&colour: &Rgba| match colour {
        _ if is_clear(colour) => [0xFF; 4],
        [red, green, blue, _] => [0, blue, green, red],
    };
    let bytes = sheet.picture.colours().iter().flat_map(long).collect();
    Converted::of_frames(bytes, sheet, sheet.picture.clone())
}

pub fn bmp(sheet: &Sheet, options: &Options) -> Result<Converted> {
    let Picture { width, height, .. } = sheet.picture;
    let depth = options.depth.unwrap_or(if options.colours.is_some() { 8 } else { 24 });
    let keyed = |&colour: &Rgba| {
        if is_clear(colour) { MAGENTA } else { [colour[0], colour[1], colour[2], 255] }
    };
    let colours = sheet.picture.colours();
    let bytes = match depth {
        8 => {
            let (indices, palette) = indexed(sheet, options)?;
            let palette = palette.iter().map(keyed).collect();
            encode_bmp(&Picture::indexed(width, height, indices, palette), false)?
        }
        24 => {
            encode_bmp(&Picture::direct(width, height, colours.iter().map(keyed).collect()), false)?
        }
        32 => encode_bmp(&Picture::direct(width, height, colours.into_owned()), true)?,
        _ => return Err(anyhow!("a BMP's `depth` is 8, 24 or 32").into()),
    };
    let shown = Picture::read(&bytes).map_err(anyhow::Error::from)?;
    let mut converted = Converted::of_frames(bytes, sheet, shown);
    converted.constants.retain(|(name, _)| name != "FRAME_SIZE");
    Ok(converted)
}

fn indexed(sheet: &Sheet, options: &Options) -> Result<(Vec<u8>, Vec<Rgba>)> {
    let most = options.colours.unwrap_or(256);
    if let (Pixels::Indexed { indices, palette }, Mode::Plain) =
        (&sheet.picture.pixels, sheet.picture.mode)
        && palette.len() <= most
    {
        return Ok((indices.clone(), palette.clone()));
    }
    let colours = sheet.picture.colours();
    let used: BTreeSet<_> = colours.iter().copied().filter(|&colour| !is_clear(colour)).collect();
    let clear = colours.iter().copied().find(|&colour| is_clear(colour));
    let room = (most - usize::from(clear.is_some())).max(1);
    let opaque = match used.len() {
        count if count <= room => used.into_iter().collect(),
        _ if options.may_reduce() => dither::choose_palette(&colours, room, false),
        count => {
            let message = format!("it has {count} colours, and the palette has room for {room}");
            return Err(Failure::new(message).or_reduce());
        }
    };
    let indices = dither::map(&colours, sheet.frame.width, options.dither, |_, colour| {
        let index = if is_clear(colour) { opaque.len() } else { nearest(&opaque, colour) };
        (index as u8, *opaque.get(index).unwrap_or(&colour))
    });
    Ok((indices, opaque.into_iter().chain(clear).collect()))
}

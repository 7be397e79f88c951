//! Which of the C64's sixteen colours each pixel has.

use rustc_hash::FxHashMap;
use trap15_asm::format::ilbm::Mode;

use super::super::Result;
use crate::colour::{
    C64_NAMES, c64_palette, distance, is_clear, likeliest_c64_palette, nearest, to_hex,
};
use crate::sheet::Sheet;
use crate::{Failure, Options, Picture, Pixels, Rgba};

/// In place of a colour's number.
pub const CLEAR: u8 = 16;
/// Two colours at most this far apart look the same.
const ALIKE: u32 = 9 * 10 * 10;
/// A colour at most this far from one of a known palette was meant as that one.
const NEAR: u32 = 9 * 24 * 24;

/// The number of each of a picture's opaque colours, and whether all are near the C64's.
///
/// The known palettes differ so much that one's light grey is another's grey, so all the colours are
/// read by the one palette that suits them best.
fn match_colours(colours: &[Rgba]) -> (Vec<u8>, bool) {
    let palette = likeliest_c64_palette(colours);
    let numbers: Vec<_> = colours.iter().map(|&colour| nearest(&palette, colour) as u8).collect();
    let is_near =
        |(&colour, &number): (&Rgba, &u8)| distance(colour, palette[usize::from(number)]) <= NEAR;
    let are_near = colours.iter().zip(&numbers).all(is_near);
    (numbers, are_near)
}

/// The number for each entry of a palette.
///
/// A palette of sixteen colours that are not the C64's is taken to be in the C64's order.
fn numbers_of_palette(palette: &[Rgba], is_used: &[bool]) -> Option<Vec<u8>> {
    let in_use: Vec<_> =
        (0..palette.len()).filter(|&it| is_used[it] && !is_clear(palette[it])).collect();
    let is_short = palette.len() < 16 || in_use.iter().any(|&index| index >= 16);
    let in_order = || {
        (0..palette.len())
            .map(|index| if is_clear(palette[index]) { CLEAR } else { index as u8 & 15 })
            .collect()
    };
    if is_short {
        return None;
    }
    let (numbers, _) = match_colours(&palette[..16]);
    let agreeing = numbers.iter().zip(0..).filter(|(number, index)| *number == index).count();
    let (_, are_near) =
        match_colours(&in_use.iter().map(|&index| palette[index]).collect::<Vec<_>>());
    (agreeing >= 12 || !are_near).then(in_order)
}

/// Each pixel's number, or [`CLEAR`]. `None` if the picture has colours that the C64 lacks, and may
/// be reduced.
pub fn numbers(sheet: &Sheet, options: &Options) -> Result<Option<Vec<u8>>> {
    let Picture { pixels, mode, .. } = &sheet.picture;
    let pixel_colours = sheet.picture.colours();
    let mut counts = FxHashMap::<Rgba, usize>::default();
    for &colour in pixel_colours.iter().filter(|&&colour| !is_clear(colour)) {
        *counts.entry(colour).or_default() += 1;
    }
    let mut colours: Vec<_> = counts.keys().copied().collect();
    colours.sort_by_key(|colour| (std::cmp::Reverse(counts[colour]), *colour));
    // Far more colours than any of the C64's pictures has are not worth comparing with each palette.
    let (numbers, are_near) = match colours.len() {
        ..=256 => match_colours(&colours),
        _ if options.may_reduce() => return Ok(None),
        _ => {
            let palette = c64_palette();
            (colours.iter().map(|&colour| nearest(&palette, colour) as u8).collect(), false)
        }
    };
    if options.may_reduce() && !are_near {
        return Ok(None);
    }
    if let (Pixels::Indexed { indices, palette }, Mode::Plain) = (pixels, mode) {
        let mut is_used = vec![false; palette.len()];
        indices.iter().for_each(|&index| is_used[usize::from(index)] = true);
        if let Some(numbers) = numbers_of_palette(palette, &is_used) {
            return Ok(Some(indices.iter().map(|&index| numbers[usize::from(index)]).collect()));
        }
    }

    let (mut owners, mut table, mut rivals) =
        ([None; 16], FxHashMap::default(), FxHashMap::default());
    for (&colour, &number) in colours.iter().zip(&numbers) {
        let owner = *owners[usize::from(number)].get_or_insert(colour);
        table.insert(colour, number);
        if distance(owner, colour) > ALIKE && !options.may_reduce() {
            rivals.insert(colour, (owner, C64_NAMES[usize::from(number)]));
        }
    }
    if !rivals.is_empty() {
        let marks = sheet.mark_pixels(|at| {
            let (owner, name) = rivals.get(&pixel_colours[at])?;
            Some(format!("has {}, and {} is its {name}", to_hex(pixel_colours[at]), to_hex(*owner)))
        });
        return Err(Failure::marked("the C64 has 16 fixed colours", marks).or_reduce());
    }
    Ok(Some(pixel_colours.iter().map(|colour| *table.get(colour).unwrap_or(&CLEAR)).collect()))
}

//! Bitmaps, sprites, character sets and tunes.

mod canvas;
mod colours;
mod scheme;

use std::cmp::Reverse;

use anyhow::{anyhow, ensure};
use rustc_hash::FxHashMap;
use trap15_asm::format::sid::Tune;

use super::{Converted, Preview, Result};
use crate::read::Native;
use crate::read::charpad::{CharPad, Mode};
use crate::read::koala::{BITMAP_SIZE, CELLS};
use crate::read::spritepad::{MULTICOLOUR, SPRITE, SpritePad};
use crate::sheet::Sheet;
use crate::{Art, Failure, Options, Size};
use canvas::Canvas;
use scheme::{Cell, Fitted, Scheme};

const SCREEN: Size = Size { width: 320, height: 200 };
const KOALA_ADDRESS: u16 = 0x6000;

/// The file's own bytes, unless the options ask for anything but those.
fn native<'a>(art: &'a Art, options: &Options) -> Option<&'a Native> {
    let Options { address, reduce, dither, frames, .. } = *options;
    let tag = options.tag.clone();
    let harmless = Options { address, reduce, dither, frames, tag, ..Options::default() };
    art.native.as_ref().filter(|_| *options == harmless)
}

fn check_screen(sheet: &Sheet, is_wide: bool) -> Result<()> {
    let size = Size { width: sheet.frame.width << usize::from(is_wide), ..sheet.frame };
    if size != SCREEN || sheet.count() > 1 {
        let message = format!(
            "a screen is one picture of {SCREEN}, and it has {} of {}",
            sheet.count(),
            sheet.frame
        );
        return Err(Failure::new(message)
            .help("use `crop`, `size` or `frames`, or convert it to c64-bitmap"));
    }
    Ok(())
}

/// A bitmap's bytes, its screen and its colour RAM.
fn bitmap_parts(fitted: &Fitted) -> [Vec<u8>; 3] {
    let screen = |cell: &Cell| match cell.colours[..] {
        [_, high, low, _] | [low, high] => high << 4 | low & 15,
        _ => 0,
    };
    let colour = |cell: &Cell| cell.colours.get(3).map_or(0, |colour| colour & 15);
    let cells = fitted.cells.iter();
    [
        cells.clone().flat_map(|cell| cell.bytes.clone()).collect(),
        cells.clone().map(screen).collect(),
        cells.map(colour).collect(),
    ]
}

pub fn koala(art: &Art, options: &Options) -> Result<Converted> {
    let sheet = Sheet::new(art, options, None)?;
    let is_wide = options.wide_pixels.unwrap_or(2 * sheet.frame.width == SCREEN.width);
    check_screen(&sheet, is_wide)?;
    let (content, shown) = match native(art, options) {
        Some(Native::Koala(koala)) => (koala.0.clone(), art.picture.clone()),
        _ => {
            let fitted = Canvas::new(&sheet, options, is_wide)?.fit(&Scheme::MULTICOLOUR_BITMAP)?;
            ([bitmap_parts(&fitted).concat(), vec![fitted.shared[0]]].concat(), fitted.shown(1))
        }
    };
    // Another address is put there afterwards.
    let address = KOALA_ADDRESS.to_le_bytes().into_iter().filter(|_| options.address.is_none());
    let bytes = address.chain(content.iter().copied()).collect();
    Ok(Converted::of_frames(bytes, &sheet, shown)
        .with_part("bitmap", content[..BITMAP_SIZE].into())
        .with_part("screen", content[BITMAP_SIZE..][..CELLS].into())
        .with_part("colours", content[BITMAP_SIZE + CELLS..][..CELLS].into())
        .constant("BACKGROUND", content[BITMAP_SIZE + 2 * CELLS] & 15))
}

pub fn hires(sheet: &Sheet, options: &Options) -> Result<Converted> {
    check_screen(sheet, false)?;
    let mut canvas = Canvas::new(sheet, options, false)?;
    canvas.fill_clear();
    let fitted = canvas.fit(&Scheme::HIRES_BITMAP)?;
    let [bitmap, screen, _] = bitmap_parts(&fitted);
    let converted = Converted::of_frames([&bitmap[..], &screen].concat(), sheet, fitted.shown(1));
    Ok(converted.with_part("bitmap", bitmap).with_part("screen", screen))
}

pub fn bitmap(sheet: &Sheet, options: &Options) -> Result<Converted> {
    let mut canvas = Canvas::new(sheet, options, options.wide_pixels == Some(true))?;
    canvas.fill_clear();
    let fitted = canvas.fit_either(&Scheme::HIRES_BITMAP, &Scheme::MULTICOLOUR_BITMAP)?;
    let [bitmap, screen, colours] = bitmap_parts(&fitted);
    let converted = Converted::of_frames(bitmap, sheet, fitted.shown(sheet.count()));
    Ok(with_cells(
        converted.with_part("screen", screen).with_part("colours", colours),
        fitted.frame,
    )
    .constant("MULTICOLOUR", fitted.is_multicolour)
    .constant("BACKGROUND", fitted.shared[0]))
}

fn with_cells(converted: Converted, pixels: Size) -> Converted {
    converted
        .constant("COLUMNS", pixels.width.div_ceil(8))
        .constant("ROWS", pixels.height.div_ceil(8))
}

fn with_shared(converted: Converted, is_multicolour: bool, [first, second]: [u8; 2]) -> Converted {
    converted
        .constant("MULTICOLOUR", is_multicolour)
        .constant("SHARED1", first)
        .constant("SHARED2", second)
}

/// A frame that is larger than a sprite becomes several, row by row.
pub fn sprites(art: &Art, options: &Options) -> Result<Converted> {
    if let Some(Native::SpritePad(project)) = native(art, options) {
        return spritepad(project, art, options);
    }
    let size =
        options.size.or(options.frame).or(options.crop.map(|crop| crop.size())).or(art.frame);
    let size = size.unwrap_or(Size { width: art.picture.width, height: art.picture.height });
    let is_wide =
        options.wide_pixels.unwrap_or(options.multicolour == Some(true) && size.width % 24 == 12);
    let one = Size { width: SPRITE.width >> usize::from(is_wide), ..SPRITE };
    let is_sheet = art.frame.is_none()
        && size.width.is_multiple_of(one.width)
        && size.height.is_multiple_of(one.height);
    let sheet = Sheet::new(art, options, is_sheet.then_some(one))?;
    let mut canvas = Canvas::new(&sheet, options, is_wide)?;
    canvas.clear_background();
    let fitted = canvas.fit_either(&Scheme::HIRES_SPRITES, &Scheme::MULTICOLOUR_SPRITES)?;
    let bytes =
        fitted.cells.iter().flat_map(|cell| cell.bytes.iter().copied().chain([0])).collect();
    let own = fitted.cells.iter().map(|cell| cell.colours[cell.colours.len() / 2]);
    // A sprite that has none of its own takes the others', so that an animation needs only one.
    let usual = own.clone().find(|&colour| colour < 16).unwrap_or(0);
    let converted = Converted::of_frames(bytes, &sheet, fitted.shown(sheet.count()))
        .with_part("colours", own.map(|colour| if colour < 16 { colour } else { usual }).collect())
        .constant("SPRITES", fitted.cells.len())
        .constant("COLOUR", usual);
    Ok(with_shared(converted, fitted.is_multicolour, [fitted.shared[1], fitted.shared[2]]))
}

/// Each sprite keeps its last byte, which has its colour and mode.
fn spritepad(project: &SpritePad, art: &Art, options: &Options) -> Result<Converted> {
    let sheet = Sheet::new(art, options, None)?;
    let sprites = &project.sprites[sheet.top() / SPRITE.height..][..sheet.count()];
    let converted = Converted::of_frames(sprites.concat(), &sheet, sheet.picture.clone())
        .with_part("colours", sprites.iter().map(|sprite| sprite[63] & 15).collect())
        .constant("SPRITES", sprites.len())
        .constant("COLOUR", sprites[0][63] & 15);
    Ok(with_shared(converted, sprites[0][63] & MULTICOLOUR != 0, project.shared))
}

pub fn charset(art: &Art, options: &Options) -> Result<Converted> {
    if let Some(Native::CharPad(project)) = native(art, options)
        && !matches!(project.mode, Mode::HiresBitmap | Mode::MulticolourBitmap)
    {
        return Ok(charpad(project, art)?);
    }
    let sheet = Sheet::new(art, options, None)?;
    let canvas = Canvas::new(&sheet, options, options.wide_pixels == Some(true))?;
    let mut fitted =
        canvas.fit_either(&Scheme::HIRES_CHARACTERS, &Scheme::MULTICOLOUR_CHARACTERS)?;
    let most = options.characters.unwrap_or(256);
    if options.may_reduce() && !options.keep_duplicates {
        merge_rarest(&mut fitted.cells, most);
    }
    let (mut known, mut characters, mut codes) = (FxHashMap::default(), Vec::new(), Vec::new());
    for cell in &fitted.cells {
        let next = characters.len() / 8;
        codes.push(if options.keep_duplicates {
            next
        } else {
            *known.entry(&cell.bytes).or_insert(next)
        });
        if codes.last() == Some(&next) {
            characters.extend_from_slice(&cell.bytes);
        }
    }
    let count = characters.len() / 8;
    if count > most {
        let extra = canvas.cell_areas().zip(&codes).filter(|(_, code)| **code >= most);
        let marks = extra.map(|(area, code)| canvas.mark(area, format!("needs character {code}")));
        let rule = format!("it has {count} characters, and the set has room for {most}");
        return Err(Failure::marked(rule, marks.collect()).or_reduce());
    }
    let colour = |cell: &Cell| match cell.colours[..] {
        [.., own] if cell.colours.len() == 4 => 8 | own & 7,
        [.., own] => own & 15,
        [] => 0,
    };
    let preview = Preview::Frames(fitted.shown(sheet.count()), fitted.frame);
    let converted = Converted { preview, ..Converted::new(characters) }
        .with_part("screen", codes.into_iter().map(|code| code as u8).collect())
        .with_part("colours", fitted.cells.iter().map(colour).collect())
        .constant("CHARACTERS", count)
        .constant("FRAMES", sheet.count())
        .constant("BACKGROUND", fitted.shared[0]);
    Ok(with_shared(
        with_cells(converted, fitted.frame),
        fitted.is_multicolour,
        [fitted.shared[1], fitted.shared[2]],
    ))
}

/// Keeps the commonest shapes, and gives each other cell the one of those that differs least.
fn merge_rarest(cells: &mut [Cell], most: usize) {
    let shape =
        |cell: &Cell| cell.bytes.iter().fold(0_u64, |bits, &byte| bits << 8 | u64::from(byte));
    let mut counts = FxHashMap::<u64, u32>::default();
    cells.iter().for_each(|cell| *counts.entry(shape(cell)).or_default() += 1);
    let mut kept: Vec<_> = counts.keys().copied().collect();
    // Among shapes that are equally common, a scrambled order keeps a variety.
    kept.sort_by_key(|bits| (Reverse(counts[bits]), bits.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
    kept.truncate(most);
    for cell in cells {
        let own = shape(cell);
        let nearest = kept.iter().min_by_key(|&&bits| (bits ^ own).count_ones());
        cell.bytes = nearest.unwrap_or(&own).to_be_bytes().into();
    }
}

/// Characters and tiles keep their numbers, which the game's code relies on.
fn charpad(project: &CharPad, art: &Art) -> anyhow::Result<Converted> {
    let bytes_of = |numbers: &[u16], what: &str| {
        let byte = |&number: &u16| {
            u8::try_from(number).map_err(|_| anyhow!("it uses more than 256 {what}"))
        };
        numbers.iter().map(byte).collect::<anyhow::Result<Vec<_>>>()
    };
    let Size { width, height } = project.size();
    let cells: Vec<_> =
        (0..width * height).map(|at| project.cell(at % width, at / width)).collect();
    let codes: Vec<_> = cells.iter().map(|&(code, _)| code as u16).collect();
    let pixels = Size { width: 8 * width, height: 8 * height };
    let preview = Preview::Frames(art.picture.clone(), pixels);
    let mut converted = Converted { preview, ..Converted::new(project.characters.concat()) }
        .with_part("screen", bytes_of(&codes, "characters")?)
        .with_part("colours", cells.iter().map(|(_, colours)| colours[0]).collect())
        .with_part("attributes", project.colours.iter().map(|colours| colours[0] & 15).collect())
        .with_part("materials", project.materials.clone())
        .constant("CHARACTERS", project.characters.len())
        .constant("BACKGROUND", project.backgrounds[0] & 15);
    if let Some(tile) = project.tile {
        converted = converted
            .with_part("tiles", bytes_of(&project.tiles, "characters")?)
            .with_part("map", bytes_of(&project.map, "tiles")?)
            .constant("TILE_WIDTH", tile.width)
            .constant("TILE_HEIGHT", tile.height)
            .constant("MAP_WIDTH", width / tile.width)
            .constant("MAP_HEIGHT", height / tile.height);
    }
    let shared = [project.backgrounds[1] & 15, project.backgrounds[2] & 15];
    Ok(with_shared(with_cells(converted, pixels), project.mode == Mode::Multicolour, shared))
}

pub fn tune(tune: &Tune) -> anyhow::Result<Converted> {
    ensure!(usize::from(tune.load_address) + tune.data.len() <= 0x1_0000, "it ends beyond $FFFF");
    Ok(Converted::new(tune.data.clone())
        .constant("ADDRESS", tune.load_address)
        .constant("INIT", if tune.init == 0 { tune.load_address } else { tune.init })
        .constant("PLAY", tune.play)
        .constant("SONGS", tune.songs)
        .constant("SONG", tune.start_song.saturating_sub(1)))
}

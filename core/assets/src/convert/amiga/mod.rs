//! Planes, masks, sprites, palettes, copper lists, tiles and samples.

mod colours;

use anyhow::{anyhow, ensure};
use rustc_hash::FxHashMap;
use trap15_asm::format::ilbm::Mode;

use super::numbers::pack;
use super::{Converted, Preview, Result};
use crate::colour::{from_amiga, is_clear};
use crate::options::Item;
use crate::read::Native;
use crate::sheet::Sheet;
use crate::{Art, Failure, Kind, Options, Picture, Pixels, Recipe, Samples, Size};
use colours::{Indexed, Wanted, colour_word};

const COLOR00: u16 = 0x180;
const COLOUR_REGISTERS: u16 = 32;
const FIRST_SPRITE_COLOUR: u16 = 16;
const MOST_PLANES_SHOWN: u8 = 6;
/// Paula's clock, on a PAL machine.
const SOUND_CLOCK: u32 = 3_546_895;
/// Two samples for each raster line are all that DMA fetches.
const SHORTEST_PERIOD: u32 = 124;
const LONGEST_SAMPLE: usize = 2 << 16;

/// How the rows of a frame are stored.
struct Layout {
    frame: Size,
    row_size: usize,
    is_interleaved: bool,
}

impl Layout {
    /// A width of whole bytes is kept, as fonts need. Any other is for the blitter, which wants words.
    fn new(frame: Size, options: &Options) -> Self {
        let has_words = options.whole_words || options.spare_word || !frame.width.is_multiple_of(8);
        let words = frame.width.div_ceil(16) + usize::from(options.spare_word);
        let row_size = if has_words { 2 * words } else { frame.width / 8 };
        Self { frame, row_size, is_interleaved: options.interleaved }
    }

    /// The low `planes` bits of each frame's pixels.
    fn store(&self, pixels: &[u8], planes: u8) -> Vec<u8> {
        let (Size { width, height }, planes) = (self.frame, usize::from(planes));
        let mut bytes = vec![0; pixels.len() / width * planes * self.row_size];
        for (row, pixels) in pixels.chunks(width).enumerate() {
            let (frame, y) = (row / height, row % height);
            for plane in 0..planes {
                let line =
                    if self.is_interleaved { y * planes + plane } else { plane * height + y };
                let line = &mut bytes[(frame * planes * height + line) * self.row_size..];
                for (byte, eight) in line.iter_mut().zip(pixels.chunks(8)) {
                    for (x, pixel) in eight.iter().enumerate() {
                        *byte |= (pixel >> plane & 1) << (7 - x);
                    }
                }
            }
        }
        bytes
    }

    /// An interleaved mask repeats each row for every plane, so that one blit draws the bob.
    fn mask(&self, is_opaque: &[bool], planes: u8) -> Vec<u8> {
        let pixels: Vec<_> =
            is_opaque.iter().map(|&is_opaque| if is_opaque { 0xFF } else { 0 }).collect();
        self.store(&pixels, if self.is_interleaved { planes } else { 1 })
    }

    fn describe(&self, converted: Converted, indexed: &Indexed) -> Converted {
        let mode = match indexed.mode {
            Mode::Ham { .. } => 0x0800,
            Mode::Plain | Mode::HalfBrite => 0,
        };
        let converted = converted
            .constant("PLANES", indexed.planes)
            .constant("COLOURS", indexed.palette.len())
            .constant("ROW_SIZE", self.row_size)
            .constant("PLANE_SIZE", self.row_size * self.frame.height);
        match indexed.planes {
            ..=MOST_PLANES_SHOWN => {
                converted.constant("BPLCON0", u16::from(indexed.planes) << 12 | mode | 0x0200)
            }
            _ => converted,
        }
    }
}

fn words(words: impl IntoIterator<Item = u16>) -> Vec<u8> {
    words.into_iter().flat_map(u16::to_be_bytes).collect()
}

/// As many colours as there are registers from `first` on.
fn copper(palette: &[u16], first: u16) -> Vec<u8> {
    let moves = (first..COLOUR_REGISTERS).zip(palette);
    words(moves.flat_map(|(register, &colour)| [COLOR00 + 2 * register, colour]))
}

fn with_palette(converted: Converted, indexed: &Indexed, options: &Options) -> Converted {
    let mut converted = converted
        .with_part("palette", words(indexed.palette.iter().copied()))
        .with_part("copper", copper(&indexed.palette, options.first.unwrap_or(0)));
    converted.warnings.extend(indexed.warning());
    converted
}

/// The planes, or one of the things that go with them.
pub fn planes(recipe: &Recipe, sheet: &Sheet, shared: Option<&Picture>) -> Result<Converted> {
    let Recipe { kind, options } = recipe;
    let only_colours = matches!(kind, Kind::AmigaPalette | Kind::AmigaCopper);
    let wanted = Wanted { only_colours, ..Wanted::new(options, shared)? };
    let (indexed, layout) = (Indexed::new(sheet, &wanted)?, Layout::new(sheet.frame, options));
    let (palette, first) = (&indexed.palette, options.first.unwrap_or(0));
    let mask = || layout.mask(&indexed.is_opaque, indexed.planes);
    if only_colours {
        let (count, room) = (palette.len(), usize::from(COLOUR_REGISTERS - first));
        let bytes = match kind {
            Kind::AmigaPalette => words(palette.iter().copied()),
            _ if count <= room => copper(palette, first),
            _ => {
                let message =
                    format!("its palette has {count} colours, and there are {room} registers");
                return Err(
                    Failure::new(message).help(format!("take fewer with `colours = {room}`"))
                );
            }
        };
        let swatches: Vec<_> = palette.iter().map(|&word| from_amiga(word)).collect();
        let preview =
            Preview::Frames(Picture::direct(count, 1, swatches), Size { width: count, height: 1 });
        return Ok(Converted { preview, ..Converted::new(bytes) }.constant("COLOURS", count));
    }
    let converted = if *kind == Kind::AmigaMask {
        let flip = if options.inverted { 0xFF } else { 0 };
        let bytes = mask().iter().map(|byte| byte ^ flip).collect();
        let bits =
            indexed.is_opaque.iter().map(|&is_opaque| u8::from(is_opaque != options.inverted));
        let Picture { width, height, .. } = sheet.picture;
        let shown =
            Picture::indexed(width, height, bits.collect(), [0, 0xFFF].map(from_amiga).into());
        Converted::of_frames(bytes, sheet, shown)
    } else {
        let bytes = layout.store(&indexed.indices, indexed.planes);
        let converted = Converted::of_frames(bytes, sheet, indexed.shown(sheet));
        with_palette(converted.with_part("mask", mask()), &indexed, options)
    };
    Ok(layout.describe(converted, &indexed))
}

pub fn tiles(art: &Art, options: &Options, shared: Option<&Picture>) -> Result<Converted> {
    let usual = match art.native {
        Some(Native::Tiled(tile)) => tile,
        _ => Size { width: 16, height: 16 },
    };
    let sheet = Sheet::new(art, options, Some(usual))?;
    let indexed = Indexed::new(&sheet, &Wanted::new(options, shared)?)?;
    let (mut numbers, mut pixels, mut map) = (FxHashMap::default(), Vec::new(), Vec::new());
    for tile in indexed.indices.chunks(sheet.frame.width * sheet.frame.height) {
        let next = numbers.len() as i64;
        map.push(*numbers.entry(tile).or_insert_with(|| {
            pixels.extend_from_slice(tile);
            next
        }));
    }
    let count = numbers.len();
    if count > 256 && options.item.is_none_or(|item| item == Item::Byte) {
        let extra = sheet.frames().zip(&map).filter(|(_, number)| **number > 255);
        let marks = extra.map(|(tile, number)| sheet.mark(tile, format!("has tile {number}")));
        let failure = Failure::marked("a map of bytes has tiles up to 255", marks.collect());
        return Err(failure.help("ask for `item = \"word\"`"));
    }
    let layout = Layout::new(sheet.frame, options);
    let bytes = layout.store(&pixels, indexed.planes);
    let (tile_size, shown) =
        (bytes.len() / count, Preview::Frames(indexed.shown(&sheet), sheet.frame));
    let converted = Converted { preview: shown, ..Converted::new(bytes) }
        .with_part("map", pack(&map, options)?)
        .constant("WIDTH", sheet.frame.width)
        .constant("HEIGHT", sheet.frame.height)
        .constant("TILES", count)
        .constant("TILE_SIZE", tile_size)
        .constant("COLUMNS", sheet.columns)
        .constant("ROWS", sheet.count().div_ceil(sheet.columns));
    Ok(layout.describe(with_palette(converted, &indexed, options), &indexed))
}

/// A frame that is wider than 16 pixels becomes several sprites, from left to right.
pub fn sprites(mut sheet: Sheet, options: &Options, shared: Option<&Picture>) -> Result<Converted> {
    let planes = if options.attached { 4 } else { 2 };
    let first = options.first.unwrap_or(FIRST_SPRITE_COLOUR);
    if let Pixels::Indexed { indices, palette } = &mut sheet.picture.pixels {
        move_to_first_colours(indices, palette, 1 << planes);
    }
    let mut wanted =
        Wanted { planes: Some(planes), is_sprite: true, ..Wanted::new(options, shared)? };
    if let Some(shared) = wanted.shared.as_mut().filter(|all| all.len() > first.into()) {
        shared.drain(..usize::from(first));
    }
    let indexed = Indexed::new(&sheet, &wanted).map_err(|failure| match options.attached {
        false if !failure.marks.is_empty() => {
            failure.help("ask for `attached`, `reduce` or `dither`")
        }
        _ => failure,
    })?;
    let (mut bytes, control) = (Vec::new(), vec![0; if options.control_words { 4 } else { 0 }]);
    let column = Size { width: 16, height: sheet.frame.height };
    let rows = Options { interleaved: true, whole_words: true, ..Options::default() };
    for area in sheet.frames().flat_map(|frame| frame.cut(column)) {
        for shift in (0..planes).step_by(2) {
            let pixels: Vec<_> =
                area.offsets(sheet.frame.width).map(|at| indexed.indices[at] >> shift).collect();
            bytes.extend(
                [&control[..], &Layout::new(area.size(), &rows).store(&pixels, 2), &control]
                    .concat(),
            );
        }
    }
    let sprite_size = 4 * column.height + 2 * control.len();
    let count = bytes.len() / sprite_size / sheet.count();
    // The register of a sprite's first colour belongs to the playfield.
    Ok(Converted::of_frames(bytes, &sheet, indexed.shown(&sheet))
        .with_part("palette", words(indexed.palette.iter().copied()))
        .with_part("copper", copper(&indexed.palette[1..], first + 1))
        .constant("SPRITES", count)
        .constant("SPRITE_SIZE", sprite_size))
}

/// Sprites are often painted with the screen's palette, in the upper colours that they will have.
/// Colour 0 is clear unless the picture says that another is.
fn move_to_first_colours(indices: &mut [u8], palette: &mut Vec<crate::Rgba>, count: usize) {
    if !palette.iter().any(|&colour| is_clear(colour)) {
        palette[0][3] = 0;
    }
    let is_painted = |index: &usize| palette.get(*index).is_some_and(|&colour| !is_clear(colour));
    let mut painted = indices.iter().map(|&index| usize::from(index)).filter(is_painted);
    let Some(start) = painted.clone().next().map(|index| index / count * count) else { return };
    if start >= FIRST_SPRITE_COLOUR.into()
        && painted.all(|index| (start + 1..start + count).contains(&index))
    {
        for index in indices {
            *index = if is_painted(&(*index).into()) { *index - start as u8 } else { 0 };
        }
        palette.drain(..start);
        palette[0][3] = 0;
    }
}

/// The picture's left column, as a wait and a move wherever its colour changes.
pub fn gradient(sheet: &Sheet, options: &Options) -> anyhow::Result<Converted> {
    const LINES: usize = 313;
    const END_OF_LINE_255: [u16; 2] = [0xFFDF, 0xFFFE];
    let (top, height) = (options.line.unwrap_or(44), sheet.picture.height);
    ensure!(
        top + height <= LINES,
        "its {height} rows from line {top} pass the last of {LINES} lines"
    );
    let colours = sheet.picture.colours();
    let column = colours.iter().step_by(sheet.picture.width);
    let column: Vec<_> = column.map(|&colour| colour_word(colour, options)).collect();
    let (mut list, mut last_line) = (Vec::new(), 0);
    for (y, &colour) in column.iter().enumerate().filter(|&(y, it)| y == 0 || column[y - 1] != *it)
    {
        if last_line < 256 && top + y >= 256 {
            list.extend(END_OF_LINE_255);
        }
        last_line = top + y;
        let register = COLOR00 + 2 * options.first.unwrap_or(0);
        list.extend([(last_line as u16) << 8 | 0x07, 0xFFFE, register, colour]);
    }
    let shown = column.iter().flat_map(|&word| [from_amiga(word); 64]);
    let preview =
        Preview::Frames(Picture::direct(64, height, shown.collect()), Size { width: 64, height });
    let converted = Converted { preview, ..Converted::new(words(list)) };
    Ok(converted.with_part("palette", words(column)).constant("HEIGHT", height))
}

pub fn sample(mut samples: Samples, options: &Options) -> anyhow::Result<Converted> {
    let period = |rate: u32| (SOUND_CLOCK + rate / 2) / rate;
    let playable = (0..32)
        .map(|halvings| samples.rate >> halvings)
        .find(|&rate| rate <= SOUND_CLOCK / (SHORTEST_PERIOD - 1));
    let rate = options.rate.or(playable).ok_or_else(|| anyhow!("its rate is damaged"))?;
    if rate != samples.rate {
        samples = samples.resampled(rate)?;
    }
    let peak = samples.levels.iter().map(|level| i32::from(level.unsigned_abs())).max();
    let (gain, peak) =
        peak.filter(|&peak| options.normalise && peak > 0).map_or((1, 1), |peak| (127 << 8, peak));
    let byte = |&level: &i16| ((i32::from(level) * gain / peak + 128) >> 8).min(127) as u8;
    let mut bytes: Vec<_> = samples.levels.iter().map(byte).collect();
    bytes.resize(bytes.len().next_multiple_of(2), 0);
    samples.levels = bytes.iter().map(|&byte| i16::from(byte.cast_signed()) << 8).collect();

    let (length, repeat) = (bytes.len(), samples.repeat.clone());
    let mut converted = Converted { preview: Preview::Sound(samples), ..Converted::new(bytes) }
        .constant("WORDS", length / 2)
        .constant("RATE", rate)
        .constant("PERIOD", period(rate));
    if let Some(repeat) = repeat {
        converted = converted
            .constant("REPEAT_START", repeat.start & !1)
            .constant("REPEAT_WORDS", repeat.len() / 2);
    }
    if length > LONGEST_SAMPLE {
        converted.warnings.push(format!(
            "it has {length} samples, and a channel plays at most {LONGEST_SAMPLE} in one go"
        ));
    }
    if period(rate) < SHORTEST_PERIOD - 1 {
        converted.warnings.push(format!("DMA cannot fetch {rate} samples a second"));
    }
    Ok(converted)
}

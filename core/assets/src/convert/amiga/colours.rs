//! Gives each pixel a colour register.

use anyhow::ensure;
use rustc_hash::FxHashMap;
use trap15_asm::format::ilbm::Mode;
use trap15_asm::format::picture::{BLACK, hold_and_modify};

use super::{MOST_PLANES_SHOWN, Result};
use crate::colour::{self, CLEAR, brightness, distance, from_amiga, is_clear, nearest, to_amiga};
use crate::options::AmigaMode;
use crate::sheet::Sheet;
use crate::{Failure, Options, Picture, Pixels, Rgba, dither};

const HAM: Mode = Mode::Ham { bits: 4 };

pub fn colour_word(colour: Rgba, options: &Options) -> u16 {
    to_amiga(if options.truncate { colour.map(|level| (level >> 4) * 17) } else { colour })
}

fn half(word: u16) -> u16 {
    word >> 1 & 0x777
}

/// What the options ask of the colours.
pub struct Wanted<'a> {
    pub options: &'a Options,
    pub planes: Option<u8>,
    /// The palette of another picture.
    pub shared: Option<Vec<u16>>,
    /// Colour 0 is not shown.
    pub is_sprite: bool,
    /// The pixels are not stored, so any index will do.
    pub only_colours: bool,
}

impl<'a> Wanted<'a> {
    pub fn new(options: &'a Options, shared: Option<&Picture>) -> anyhow::Result<Self> {
        let word = |&colour: &Rgba| colour_word(colour, options);
        let shared = shared.map(|picture| match &picture.pixels {
            Pixels::Indexed { palette, .. } => palette.iter().map(word).collect(),
            // A strip of swatches.
            Pixels::Direct(colours) => {
                let mut is_seen = vec![false; 1 << 12];
                let is_new =
                    |word: &u16| !std::mem::replace(&mut is_seen[usize::from(*word)], true);
                colours.iter().map(word).filter(is_new).take(256).collect()
            }
        });
        ensure!(
            options.mode.is_none() || options.planes.is_none_or(|planes| planes == 6),
            "that mode has 6 planes"
        );
        Ok(Self { options, planes: options.planes, shared, is_sprite: false, only_colours: false })
    }

    /// The number of colour registers to use, if anything says.
    fn registers(&self, mode: Mode) -> Option<usize> {
        let possible = match mode {
            Mode::Plain => self.planes.map(|planes| 1 << planes),
            Mode::HalfBrite => Some(32),
            Mode::Ham { bits } => Some(1 << bits),
        };
        [possible, self.options.colours].into_iter().flatten().min()
    }

    fn limit(&self, registers: usize, mode: Mode) -> String {
        match mode {
            _ if self.is_sprite => {
                format!("these sprites have {} colours and a clear one", registers - 1)
            }
            Mode::HalfBrite => format!("there are {registers} colours and their halves"),
            _ => format!("the palette has room for {registers} colours"),
        }
    }
}

pub struct Indexed {
    pub indices: Vec<u8>,
    /// What the colour registers hold.
    pub palette: Vec<u16>,
    pub planes: u8,
    pub mode: Mode,
    pub is_opaque: Vec<bool>,
    /// The picture says what is clear. Otherwise that is colour 0, but only in a mask.
    has_clear: bool,
}

impl Indexed {
    pub fn new(sheet: &Sheet, wanted: &Wanted) -> Result<Self> {
        let (picture, options) = (&sheet.picture, wanted.options);
        let mode = match options.mode {
            Some(AmigaMode::Ehb) => Mode::HalfBrite,
            Some(AmigaMode::Ham) => HAM,
            None if wanted.planes.is_some_and(|planes| planes < 6) => Mode::Plain,
            None => picture.mode,
        };
        let colours = picture.colours();
        let has_clear = options.transparent.is_some() || colours.iter().any(|&it| is_clear(it));
        let (indices, mut palette) = match kept(sheet, wanted, mode)? {
            Some(kept) => kept,
            None => matched(sheet, &colours, wanted, mode)?,
        };
        if options.colours.is_some() || wanted.is_sprite {
            palette.resize(wanted.registers(mode).unwrap_or(palette.len()), 0);
        }
        let planes = match mode {
            Mode::Plain => {
                wanted.planes.unwrap_or(palette.len().max(2).next_power_of_two().ilog2() as u8)
            }
            Mode::HalfBrite => 6,
            Mode::Ham { bits } => bits + 2,
        };
        let is_opaque = match has_clear {
            true => colours.iter().map(|&colour| !is_clear(colour)).collect(),
            false => indices.iter().map(|&index| index != 0).collect(),
        };
        Ok(Self { indices, palette, planes, mode, is_opaque, has_clear })
    }

    pub fn shown(&self, sheet: &Sheet) -> Picture {
        let Picture { width, height, .. } = sheet.picture;
        let picture = Picture::indexed(
            width,
            height,
            self.indices.clone(),
            all_colours(&self.palette, self.mode),
        );
        let picture = Picture { mode: self.mode, ..picture };
        if !self.has_clear {
            return picture;
        }
        let colours = picture.colours();
        let shown = colours
            .iter()
            .zip(&self.is_opaque)
            .map(|(&colour, &is)| if is { colour } else { CLEAR });
        Picture::direct(width, height, shown.collect())
    }

    pub fn warning(&self) -> Option<String> {
        let highest = usize::from(*self.indices.iter().max()?);
        let needed = (highest + 1).max(2).next_power_of_two().ilog2();
        let remedy = match needed {
            ..=5 => format!("its pixels need only `planes = {needed}`"),
            _ => "ask for `planes = 5` and `reduce`".into(),
        };
        let has_halves = || {
            self.palette
                .iter()
                .zip(self.palette.iter().skip(32))
                .all(|(&it, &upper)| half(it) == upper)
        };
        match self.planes {
            6 if self.mode == Mode::Plain && highest >= 32 && !has_halves() => Some(format!(
                "with 6 planes, an Amiga 500 shows colours 32 to 63 as halves of the first 32; {remedy}"
            )),
            ..=MOST_PLANES_SHOWN => None,
            planes => Some(format!(
                "it gets {planes} planes, and an Amiga 500 shows at most {MOST_PLANES_SHOWN}; {remedy}"
            )),
        }
    }
}

/// What each index shows.
fn all_colours(palette: &[u16], mode: Mode) -> Vec<Rgba> {
    let mut words = palette.to_vec();
    if mode == Mode::HalfBrite {
        words.resize(32, 0);
        words.extend(words.clone().into_iter().map(half));
    }
    words.into_iter().map(from_amiga).collect()
}

/// The picture's own indices and palette, if it has them and they are to be kept.
fn kept(sheet: &Sheet, wanted: &Wanted, mode: Mode) -> Result<Option<(Vec<u8>, Vec<u16>)>> {
    let Pixels::Indexed { indices, palette } = &sheet.picture.pixels else { return Ok(None) };
    let is_ham = |mode| matches!(mode, Mode::Ham { .. });
    if wanted.shared.is_some()
        || mode != sheet.picture.mode && (is_ham(mode) || is_ham(sheet.picture.mode))
    {
        return Ok(None);
    }
    let words: Vec<_> = palette.iter().map(|&colour| colour_word(colour, wanted.options)).collect();
    let may_reduce = wanted.options.may_reduce();
    let registers = wanted.registers(mode).or(may_reduce.then_some(32)).unwrap_or(words.len());
    let fault = |index: usize| match mode {
        Mode::Ham { .. } => None,
        Mode::HalfBrite if (32..64).contains(&index) => (words[index] != half(words[index - 32]))
            .then(|| format!("uses colour {index}, which is not half of colour {}", index - 32)),
        _ if wanted.is_sprite && is_clear(palette[index]) != (index == 0) => {
            Some(format!("uses colour {index}, and the clear colour must be colour 0"))
        }
        _ => (index >= registers).then(|| format!("uses colour {index}")),
    };
    let mut faults = vec![None; 256];
    (0..words.len()).for_each(|index| faults[index] = fault(index));
    let is_broken = indices.iter().any(|&index| faults[usize::from(index)].is_some());
    if is_broken && may_reduce {
        return Ok(None);
    } else if is_broken && !wanted.only_colours {
        let marks = sheet.mark_pixels(|at| faults[usize::from(indices[at])].clone());
        return Err(Failure::marked(wanted.limit(registers, mode), marks).or_reduce());
    }
    Ok(Some((indices.clone(), words.into_iter().take(registers).collect())))
}

/// Indices by colour, into the shared palette or a new one.
fn matched(
    sheet: &Sheet,
    colours: &[Rgba],
    wanted: &Wanted,
    mode: Mode,
) -> Result<(Vec<u8>, Vec<u16>)> {
    let options = wanted.options;
    let words: Vec<_> =
        colours.iter().map(|&it| (!is_clear(it)).then(|| colour_word(it, options))).collect();
    let registers = wanted.registers(mode).unwrap_or(32);
    let has_clear = words.contains(&None);
    let reserves_first = has_clear && (wanted.shared.is_none() || wanted.is_sprite);
    let room = registers - usize::from(reserves_first);
    let mut palette = match &wanted.shared {
        Some(shared) => {
            shared.iter().copied().take(wanted.registers(mode).unwrap_or(256)).collect()
        }
        None => {
            let mut own = commonest(&words, mode == Mode::HalfBrite);
            if own.len() > room && (options.may_reduce() || mode == HAM) {
                let chosen = dither::choose_palette(colours, room, mode == Mode::HalfBrite);
                own = chosen.into_iter().map(to_amiga).collect();
            }
            own.truncate(room);
            own.sort_by_key(|&word| (brightness(from_amiga(word)), word));
            own.splice(..0, reserves_first.then_some(0));
            own
        }
    };
    let used = palette.len().max(1);
    if wanted.shared.is_none() {
        // A palette of the planes' full size keeps its length while the picture is painted.
        palette.resize(wanted.registers(mode).unwrap_or(used.max(2).next_power_of_two()), 0);
    }
    let shown = all_colours(&palette, mode);
    let is_usable =
        |&index: &usize| index % 32 < used.min(32) || mode == Mode::Plain && index < used;
    let usable: Vec<_> = (usize::from(reserves_first)..shown.len()).filter(is_usable).collect();
    let exact: FxHashMap<_, _> =
        usable.iter().rev().map(|&index| (to_amiga(shown[index]), index as u8)).collect();
    let is_lacking = |word: &u16| !exact.contains_key(word);

    if let Mode::Ham { bits } = mode {
        return Ok((hold_and_modify_all(sheet, colours, &shown, bits, options), palette));
    }
    if !words.iter().flatten().any(is_lacking) {
        let own = match &sheet.picture.pixels {
            Pixels::Indexed { indices, .. } if sheet.picture.mode == Mode::Plain => &indices[..],
            _ => &[],
        };
        // Of two registers with one colour, a pixel keeps the one that it was painted with.
        let index = |(at, word): (usize, &Option<u16>)| match (*word, own.get(at)) {
            (None, _) => 0,
            (Some(word), Some(&own)) if own > 0 && palette.get(usize::from(own)) == Some(&word) => {
                own
            }
            (Some(word), _) => exact[&word],
        };
        return Ok((words.iter().enumerate().map(index).collect(), palette));
    }
    if !options.may_reduce() || usable.is_empty() {
        let rule = match &options.palette {
            Some(name) => format!("it may use only the colours of {name}"),
            None => format!(
                "{} and it has {}",
                wanted.limit(registers, mode),
                commonest(&words, false).len()
            ),
        };
        let lacks = |word: u16| format!("has {}", colour::to_hex(from_amiga(word)));
        let marks = sheet.mark_pixels(|at| words[at].filter(is_lacking).map(lacks));
        return Err(Failure::marked(rule, marks).or_reduce());
    }
    let choices: Vec<_> = usable.iter().map(|&index| shown[index]).collect();
    let map_frame = |pixels: &[Rgba]| {
        dither::map(pixels, sheet.frame.width, options.dither, |_, colour| match is_clear(colour) {
            true => (0, colour),
            false => {
                let index = usable[nearest(&choices, colour)];
                (index as u8, shown[index])
            }
        })
    };
    Ok((
        colours.chunks(sheet.frame.width * sheet.frame.height).flat_map(map_frame).collect(),
        palette,
    ))
}

/// The colours that need a register, the most used first.
fn commonest(words: &[Option<u16>], has_halves: bool) -> Vec<u16> {
    let mut counts = vec![0_u32; 1 << 12];
    words.iter().flatten().for_each(|&word| counts[usize::from(word)] += 1);
    if has_halves {
        // A colour's half is a smaller number, so the brighter ones are settled first.
        for word in (1..1 << 12).rev() {
            if counts[usize::from(word)] > 0 {
                counts[usize::from(word)] += std::mem::take(&mut counts[usize::from(half(word))]);
            }
        }
    }
    let mut used: Vec<u16> = (0..1 << 12).filter(|&word| counts[usize::from(word)] > 0).collect();
    used.sort_by_key(|&word| std::cmp::Reverse(counts[usize::from(word)]));
    used
}

/// Each pixel takes whichever comes nearest: a colour of the palette, or a change to one channel.
fn hold_and_modify_all(
    sheet: &Sheet,
    colours: &[Rgba],
    palette: &[Rgba],
    bits: u8,
    options: &Options,
) -> Vec<u8> {
    let (width, mut held) = (sheet.frame.width, BLACK);
    dither::map(colours, width, options.dither, |at, colour| {
        if at % width == 0 || is_clear(colour) {
            held = palette[0];
        }
        if is_clear(colour) {
            return (0, colour);
        }
        let level =
            |channel: usize| ((u32::from(colour[channel]) * ((1 << bits) - 1) + 127) / 255) as u8;
        let codes = [
            nearest(palette, colour) as u8,
            1 << bits | level(2),
            2 << bits | level(0),
            3 << bits | level(1),
        ];
        let results = codes.map(|code| (code, hold_and_modify(held, code, bits, palette)));
        let best = results
            .into_iter()
            .min_by_key(|&(_, shown)| distance(shown, colour))
            .unwrap_or(results[0]);
        held = best.1;
        best
    })
}

//! The frames that a conversion takes from a picture.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use trap15_asm::format::ilbm::Mode;
use trap15_asm::format::picture::area;

use crate::colour::{CLEAR, is_clear};
use crate::options::Colour;
use crate::{Art, Mark, Options, Picture, Pixels, Rect, Rgba, Size, Tag};

const CELL: Size = Size { width: 8, height: 8 };

pub struct Sheet {
    /// The frames, each under the one before.
    pub picture: Picture,
    pub frame: Size,
    /// How many frames lay side by side.
    pub columns: usize,
    pub tags: Vec<Tag>,
    /// Where each frame lies in the file's picture.
    origins: Vec<Rect>,
}

impl Sheet {
    /// `usual_frame` is for a picture that neither its file nor the options cut up.
    pub fn new(art: &Art, options: &Options, usual_frame: Option<Size>) -> Result<Self> {
        let source = &art.picture;
        let whole = Rect { x: 0, y: 0, width: source.width, height: source.height };
        let mut areas: Vec<_> = whole.cut(art.frame.unwrap_or(whole.size())).collect();
        let mut tags = art.tags.clone();
        if let Some(name) = &options.tag {
            let tag = tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name));
            let tag = tag.with_context(|| {
                let names: Vec<_> = tags.iter().map(|tag| &*tag.name).collect();
                format!("it has no tag `{name}`; its tags are [{}]", names.join(", "))
            })?;
            areas = areas[tag.frames.clone()].to_vec();
            tags.clear();
        }
        if let Some(crop) = options.crop {
            let size = areas[0].size();
            ensure!(
                crop.x + crop.width <= size.width && crop.y + crop.height <= size.height,
                "the area to crop reaches outside its {size} pixels"
            );
            areas
                .iter_mut()
                .for_each(|it| *it = Rect { x: it.x + crop.x, y: it.y + crop.y, ..crop });
        }
        let (size, mut columns) = (areas[0].size(), 1);
        if let Some(frame) = options.frame.or(usual_frame.filter(|_| options.size.is_none())) {
            ensure!(
                size.width.is_multiple_of(frame.width) && size.height.is_multiple_of(frame.height),
                "its {size} pixels are not a whole number of frames of {frame}"
            );
            areas = areas.into_iter().flat_map(|area| area.cut(frame)).collect();
            columns = size.width / frame.width;
            tags.retain(|_| frame == size);
        }
        let count = options.frames.unwrap_or(areas.len());
        ensure!(count <= areas.len(), "it has {} frames, not {count}", areas.len());
        areas.truncate(count);
        tags.retain(|tag| tag.frames.end <= count);

        let frame = options.size.unwrap_or(areas[0].size());
        area(frame.width, frame.height.saturating_mul(count))?;
        let picture = gather(source, &areas, frame, options)?;
        Ok(Self { picture, frame, columns, tags, origins: areas })
    }

    pub fn count(&self) -> usize {
        self.origins.len()
    }

    /// Where the first frame begins in the file's picture.
    pub fn top(&self) -> usize {
        self.origins[0].y
    }

    pub fn frames(&self) -> impl Iterator<Item = Rect> + use<> {
        let Picture { width, height, .. } = self.picture;
        Rect { x: 0, y: 0, width, height }.cut(self.frame)
    }

    /// A mark on the file's picture, for an area of one frame.
    pub fn mark(&self, area: Rect, why: impl Into<String>) -> Mark {
        let origin = self.origins[area.y / self.frame.height];
        let scale = |start: usize, length: usize, from: usize, to: usize| {
            (start * to / from, (length * to).div_ceil(from).min(to - start * to / from))
        };
        let (x, width) = scale(area.x, area.width, self.frame.width, origin.width);
        let (y, height) =
            scale(area.y % self.frame.height, area.height, self.frame.height, origin.height);
        Mark { area: Rect { x: origin.x + x, y: origin.y + y, width, height }, why: why.into() }
    }

    /// Marks each cell of 8 by 8 that has a pixel with a fault. `fault` is given a pixel's offset.
    pub fn mark_pixels(&self, fault: impl Fn(usize) -> Option<String>) -> Vec<Mark> {
        let cells = self.frames().flat_map(|frame| frame.cut(CELL));
        let mark =
            |cell: Rect| Some(self.mark(cell, cell.offsets(self.frame.width).find_map(&fault)?));
        cells.filter_map(mark).collect()
    }
}

/// The art, with each colour of the swatches' top row changed to that of their bottom row.
pub fn recolour(art: &Art, swatches: &Picture) -> Result<Art> {
    ensure!(swatches.height >= 2, "it must have two rows: the old colours, and the new beneath");
    let colours = swatches.colours();
    let bottom_row = &colours[colours.len() - swatches.width..];
    let pairs = colours.iter().zip(bottom_row).filter(|(old, _)| !is_clear(**old));
    // The leftmost swatch of a colour counts.
    let changes: FxHashMap<_, _> = pairs.rev().map(|(old, &new)| (&old[..3], new)).collect();

    let mut art = art.clone();
    let Picture { width, height, mode, .. } = art.picture;
    if mode != Mode::Plain {
        art.picture = Picture::direct(width, height, art.picture.colours().into_owned());
    }
    let (Pixels::Direct(all) | Pixels::Indexed { palette: all, .. }) = &mut art.picture.pixels;
    for colour in all.iter_mut().filter(|colour| !is_clear(**colour)) {
        *colour = changes.get(&colour[..3]).copied().unwrap_or(*colour);
    }
    Ok(art)
}

/// Stacks the areas, each scaled to `frame`, and makes the chosen colour clear.
fn gather(source: &Picture, areas: &[Rect], frame: Size, options: &Options) -> Result<Picture> {
    let (width, height) = (frame.width, frame.height * areas.len());
    let is_scaled = frame != areas[0].size();
    let is_averaged = is_scaled && options.may_reduce();
    let block = move |area: Rect, x: usize, y: usize| {
        let (left, top) = (x * area.width / width, y * area.height / frame.height);
        let (right, bottom) = ((x + 1) * area.width / width, (y + 1) * area.height / frame.height);
        let (width, height) = ((right - left).max(1), (bottom - top).max(1));
        Rect { x: area.x + left, y: area.y + top, width, height }
    };
    let blocks = areas.iter().flat_map(|&area| {
        (0..frame.height).flat_map(move |y| (0..width).map(move |x| block(area, x, y)))
    });
    let places: Vec<_> = match is_scaled {
        true => blocks.clone().map(|block| block.y * source.width + block.x).collect(),
        false => areas.iter().flat_map(|area| area.offsets(source.width)).collect(),
    };

    let mut keyed = source.clone();
    // A HAM pixel depends on all that lies to its left.
    if matches!(source.mode, Mode::Ham { .. }) && (is_scaled || areas.iter().any(|it| it.x > 0)) {
        keyed = Picture::direct(source.width, source.height, source.colours().into_owned());
    }
    match (options.transparent, &mut keyed.pixels) {
        (None, _) => {}
        (Some(Colour::Exact(key)), Pixels::Direct(all) | Pixels::Indexed { palette: all, .. }) => {
            all.iter_mut().filter(|colour| **colour == key).for_each(|colour| colour[3] = 0);
        }
        (Some(Colour::Index(key)), Pixels::Indexed { palette, .. }) => {
            let entry = palette.get_mut(usize::from(key));
            entry.with_context(|| format!("its palette has no colour {key}"))?[3] = 0;
        }
        (Some(Colour::Index(_)), Pixels::Direct(_)) => {
            anyhow::bail!("it has no palette, so give the transparent colour as #RRGGBB")
        }
    }
    if is_averaged {
        let colours = keyed.colours();
        let pixels = blocks.map(|block| average(block.offsets(source.width).map(|at| colours[at])));
        return Ok(Picture::direct(width, height, pixels.collect()));
    }
    let pixels = match keyed.pixels {
        Pixels::Direct(colours) => Pixels::Direct(places.iter().map(|&at| colours[at]).collect()),
        Pixels::Indexed { indices, palette } => {
            Pixels::Indexed { indices: places.iter().map(|&at| indices[at]).collect(), palette }
        }
    };
    Ok(Picture { width, height, pixels, ..keyed })
}

/// Of the opaque ones, unless most are clear.
pub fn average(colours: impl Iterator<Item = Rgba>) -> Rgba {
    let (mut sums, mut opaque, mut all) = ([0_u32; 3], 0, 0);
    for colour in colours {
        all += 1;
        if !is_clear(colour) {
            opaque += 1;
            (0..3).for_each(|channel| sums[channel] += u32::from(colour[channel]));
        }
    }
    let [red, green, blue] = sums.map(|sum| (sum / opaque.max(1)) as u8);
    if 2 * opaque < all { CLEAR } else { [red, green, blue, 255] }
}

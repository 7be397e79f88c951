//! A picture that is being painted on, with its history and the file that it came from.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use trap15_asm::format::ilbm::Mode;
use trap15_asm::format::picture::{BLACK, area};

use crate::colour::{self, CLEAR, brightness, from_amiga, is_clear, to_amiga};
use crate::write::{Writer, encode_bmp, encode_png};
use crate::{Art, Asset, Gamut, Picture, Pixels, Rect, Rgba, Size};

/// Of the pictures that are kept for undoing. The latest always is.
const MOST_HISTORY_PIXELS: usize = 1 << 26;
/// Of a picture without a palette, how many of its own colours are offered to paint with.
const MOST_OFFERED: usize = 64;

/// What a pixel holds: an index if the picture has a palette, and otherwise a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Index(u8),
    Colour(Rgba),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Line,
    Frame,
    Box,
    /// All that is joined to the second point and has its ink.
    Flood,
}

pub type Point = [usize; 2];

#[derive(Clone, Copy, Debug)]
pub struct Brush {
    pub ink: Ink,
    /// Paints pairs of pixels, as a multicolour mode shows them.
    pub is_wide: bool,
    /// Nothing outside it changes.
    pub within: Rect,
}

pub struct Drawing {
    name: String,
    writer: Writer,
    /// The file as it was read, and what it held. Every save starts from it, so undoing loses nothing.
    file: Arc<[u8]>,
    original: Arc<Art>,
    art: Arc<Art>,
    saved: Arc<Art>,
    undone: Vec<Arc<Art>>,
    history: Vec<Arc<Art>>,
    /// What the open stroke began from.
    before_stroke: Option<Arc<Art>>,
}

impl Drawing {
    /// `art` is what `file` holds. The error says why it cannot be painted on.
    pub fn new(name: &str, file: Arc<[u8]>, art: Arc<Art>) -> Result<Self> {
        Ok(Self {
            name: name.into(),
            writer: Writer::of(name, &file, &art)?,
            file,
            original: art.clone(),
            saved: art.clone(),
            art,
            undone: Vec::new(),
            history: Vec::new(),
            before_stroke: None,
        })
    }

    /// Goes on with painting that had changed the art of `file` to `picture`.
    pub fn resume(name: &str, file: Arc<[u8]>, picture: Picture) -> Result<Self> {
        let art = Asset::read(name, None, &|_| Ok(file.clone()))?.into_art()?;
        let mut drawing = Self::new(name, file, Arc::new(art))?;
        let (frame, old) = (drawing.own_frame(), drawing.picture_mut());
        ensure!(
            picture.width >= old.width
                && picture.height >= old.height
                && discriminant(&picture.pixels) == discriminant(&old.pixels),
            "it is another picture"
        );
        let has_grown = picture.height > old.height;
        *old = Picture { mode: old.mode, is_grey: old.is_grey, ..picture };
        if has_grown {
            Arc::make_mut(&mut drawing.art).frame = frame;
        }
        drawing.end_stroke();
        Ok(drawing)
    }

    pub fn original_file(&self) -> &Arc<[u8]> {
        &self.file
    }

    /// The size of a frame, if the file's format has frames of its own.
    pub fn own_frame(&self) -> Option<Size> {
        (self.writer == Writer::Aseprite).then(|| self.art.frame.unwrap_or(self.art.area().size()))
    }

    /// Whether [`Self::blank_file`] can make a file of this name.
    pub fn can_create(name: &str) -> bool {
        [".png", ".bmp"].iter().any(|end| name.to_ascii_lowercase().ends_with(end))
    }

    /// A picture of colour 0, with a palette that suits the machine.
    pub fn blank_file(name: &str, size: Size, gamut: Gamut, is_clear: bool) -> Result<Vec<u8>> {
        const STARTING_COLOURS: [u16; 16] = [
            0x000, 0xFFF, 0xAAB, 0x556, 0x811, 0xE33, 0xF92, 0xFE5, 0x742, 0xEB9, 0x163, 0x5C4,
            0x126, 0x36D, 0x7DF, 0xA4C,
        ];
        let mut palette = match gamut {
            Gamut::Sixteen => colour::c64_palette(),
            _ => STARTING_COLOURS.map(from_amiga).into(),
        };
        // The C64's sprites can be black too, so what is clear gets an index of its own.
        let ground = if is_clear && gamut == Gamut::Sixteen { 16 } else { 0 };
        if is_clear {
            palette.resize(palette.len().max(ground + 1), BLACK);
            palette[ground][3] = 0;
        }
        let indices = vec![ground as u8; area(size.width, size.height)?];
        let picture = Picture::indexed(size.width, size.height, indices, palette);
        match name.to_ascii_lowercase().ends_with(".bmp") {
            true => encode_bmp(&picture, false),
            false => encode_png(&picture),
        }
    }

    /// A new value after each change.
    pub fn art(&self) -> &Arc<Art> {
        &self.art
    }

    pub fn is_modified(&self) -> bool {
        !Arc::ptr_eq(&self.art, &self.saved)
    }

    /// The file, with the picture as it is now.
    pub fn to_file(&self) -> Result<Vec<u8>> {
        self.writer.write(&self.name, &self.file, &self.original, &self.art.picture)
    }

    pub fn mark_saved(&mut self) {
        self.end_stroke();
        self.saved = self.art.clone();
    }

    pub fn ink_at(&self, [x, y]: Point) -> Ink {
        ink_at(&self.art.picture, y * self.art.picture.width + x)
    }

    pub fn colour_of(&self, ink: Ink) -> Rgba {
        match (ink, &self.art.picture.pixels) {
            (Ink::Index(index), Pixels::Indexed { palette, .. }) => {
                palette.get(usize::from(index)).copied().unwrap_or(BLACK)
            }
            (Ink::Colour(colour), _) => colour,
            (Ink::Index(_), Pixels::Direct(_)) => BLACK,
        }
    }

    /// The picture's palette. Without one: what is clear, if any is, and the machine's fixed colours
    /// or else the picture's own.
    pub fn inks(&self, gamut: Gamut) -> Vec<Ink> {
        let colours = match &self.art.picture.pixels {
            Pixels::Indexed { palette, .. } => {
                return (0..=255).take(palette.len()).map(Ink::Index).collect();
            }
            Pixels::Direct(colours) => colours,
        };
        let mut used = BTreeSet::new();
        for run in colours.chunk_by(|a, b| a == b).filter(|run| !is_clear(run[0])) {
            if used.len() < MOST_OFFERED {
                used.insert(run[0]);
            }
        }
        let mut offered = Vec::from_iter(used);
        offered.sort_by_key(|&colour| brightness(colour));
        if gamut == Gamut::Sixteen {
            offered = colour::likeliest_c64_palette(&offered);
        }
        let clear = colours.iter().any(|&colour| is_clear(colour)).then_some(CLEAR);
        clear.into_iter().chain(offered).map(Ink::Colour).collect()
    }

    /// What erases: the clear colour if there is one, and otherwise the first.
    pub fn eraser(&self, gamut: Gamut) -> Ink {
        let inks = self.inks(gamut);
        let clear = inks.iter().find(|&&ink| is_clear(self.colour_of(ink)));
        clear.or(inks.first()).copied().unwrap_or(Ink::Colour(BLACK))
    }

    /// Adds to the open stroke, or begins one. A stroke is undone as a whole.
    pub fn paint(&mut self, shape: Shape, from: Point, to: Point, brush: Brush) {
        let picture = &self.art.picture;
        let [left, right] = [from[0].min(to[0]), from[0].max(to[0])];
        let [top, bottom] = [from[1].min(to[1]), from[1].max(to[1])];
        let inside = (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y]));
        let is_edge = |&[x, y]: &Point| x == left || x == right || y == top || y == bottom;
        let points: Vec<_> = match shape {
            Shape::Line => line(from, to).collect(),
            Shape::Frame => inside.filter(is_edge).collect(),
            Shape::Box => inside.collect(),
            Shape::Flood => flood(picture, to, brush.within),
        };
        let pair = usize::from(brush.is_wide);
        let points = points.into_iter().flat_map(|[x, y]| [[x & !pair, y], [x | pair, y]]);
        let points = points.filter(|&point| brush.within.contains(point));
        let places = points.filter(|&[x, y]| x < picture.width && y < picture.height);
        let places = places.map(|[x, y]| y * picture.width + x);
        let places: Vec<_> = places.filter(|&at| ink_at(picture, at) != brush.ink).collect();
        if places.is_empty() {
            return;
        }
        match (&mut self.picture_mut().pixels, brush.ink) {
            (Pixels::Indexed { indices, palette }, Ink::Index(index))
                if usize::from(index) < palette.len() =>
            {
                places.into_iter().for_each(|at| indices[at] = index);
            }
            (Pixels::Direct(colours), Ink::Colour(colour)) => {
                places.into_iter().for_each(|at| colours[at] = colour);
            }
            _ => {}
        }
    }

    pub fn can_change_colour(&self, ink: Ink) -> bool {
        let is_half = |index| self.art.picture.mode == Mode::HalfBrite && index >= 32;
        matches!(ink, Ink::Index(index) if !self.writer.is_fixed() && !is_half(index))
    }

    /// Changes an entry of the palette, as part of the open stroke. It keeps its opacity.
    pub fn set_colour(&mut self, ink: Ink, colour: Rgba) {
        let (Ink::Index(index), true) = (ink, self.can_change_colour(ink)) else { return };
        let Picture { pixels, mode, .. } = self.picture_mut();
        let Pixels::Indexed { palette, .. } = pixels else { return };
        let half = from_amiga(to_amiga(colour) >> 1 & 0x777);
        let halves = (*mode == Mode::HalfBrite).then_some((usize::from(index) + 32, half));
        for (index, colour) in [(index.into(), colour)].into_iter().chain(halves) {
            if let Some(entry) = palette.get_mut(index) {
                entry[..3].copy_from_slice(&colour[..3]);
            }
        }
    }

    pub fn can_add_frame(&self) -> bool {
        !self.writer.is_fixed()
    }

    /// Repeats the last frame after itself. A sheet of one row grows wider, and any other taller.
    pub fn add_frame(&mut self, frame: Size) -> Result<()> {
        let old = self.art.picture.clone();
        let (is_whole, frame) = (self.own_frame().is_some(), self.own_frame().unwrap_or(frame));
        if !self.can_add_frame() || frame.width > old.width || frame.height > old.height {
            bail!("it cannot have more frames");
        }
        let (width, height) = match old.height == frame.height && !is_whole {
            true => (old.width + frame.width, old.height),
            false => (old.width, old.height + frame.height),
        };
        ensure!(width.max(height) <= 0xFFFF, "it would be over 65,535 pixels wide or high");
        let from = (0..area(width, height)?).map(|at| match (at % width, at / width) {
            (x, y) if x < old.width && y < old.height => y * old.width + x,
            (x, y) => {
                let (left, top) = (old.width - frame.width, old.height - frame.height);
                (top + y % frame.height) * old.width + left + x % frame.width
            }
        });
        let pixels = match &old.pixels {
            Pixels::Direct(colours) => Pixels::Direct(from.map(|at| colours[at]).collect()),
            Pixels::Indexed { indices, palette } => {
                let indices = from.map(|at| indices[at]).collect();
                Pixels::Indexed { indices, palette: palette.clone() }
            }
        };
        self.end_stroke();
        *self.picture_mut() = Picture { width, height, pixels, ..old };
        if is_whole {
            Arc::make_mut(&mut self.art).frame = Some(frame);
        }
        self.end_stroke();
        Ok(())
    }

    fn picture_mut(&mut self) -> &mut Picture {
        self.before_stroke.get_or_insert_with(|| self.art.clone());
        let art = Arc::make_mut(&mut self.art);
        // The file's own bytes no longer say what the picture is.
        art.native = None;
        &mut art.picture
    }

    /// Takes back the open stroke, as a shape that is being dragged does before it is drawn again.
    pub fn cancel_stroke(&mut self) {
        if let Some(before) = self.before_stroke.take() {
            self.art = before;
        }
    }

    pub fn end_stroke(&mut self) {
        let Some(before) = self.before_stroke.take() else { return };
        let most = MOST_HISTORY_PIXELS / (before.picture.width * before.picture.height);
        self.history.push(before);
        self.history.drain(..self.history.len().saturating_sub(most.max(1)));
        self.undone.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.history.is_empty() || self.before_stroke.is_some()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_stroke();
        self.undone.extend(self.history.pop().map(|it| std::mem::replace(&mut self.art, it)));
    }

    pub fn redo(&mut self) {
        self.end_stroke();
        self.history.extend(self.undone.pop().map(|it| std::mem::replace(&mut self.art, it)));
    }
}

fn ink_at(picture: &Picture, at: usize) -> Ink {
    match &picture.pixels {
        Pixels::Indexed { indices, .. } => Ink::Index(indices[at]),
        Pixels::Direct(colours) if colours[at][3] == 0 => Ink::Colour(CLEAR),
        Pixels::Direct(colours) => Ink::Colour(colours[at]),
    }
}

fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let steps = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1])).max(1);
    (0..=steps).map(move |step| {
        [0, 1].map(|axis| (from[axis] * (steps - step) + to[axis] * step + steps / 2) / steps)
    })
}

fn flood(picture: &Picture, start: Point, within: Rect) -> Vec<Point> {
    let place = |[x, y]: Point| y * picture.width + x;
    let is_inside = |point: Point| {
        within.contains(point) && point[0] < picture.width && point[1] < picture.height
    };
    let mut is_seen = vec![false; picture.width * picture.height];
    let (mut found, mut waiting) = (Vec::new(), vec![start]);
    while let Some(point @ [x, y]) = waiting.pop() {
        if is_inside(point)
            && !std::mem::replace(&mut is_seen[place(point)], true)
            && ink_at(picture, place(point)) == ink_at(picture, place(start))
        {
            found.push(point);
            waiting.extend([
                [x + 1, y],
                [x.wrapping_sub(1), y],
                [x, y + 1],
                [x, y.wrapping_sub(1)],
            ]);
        }
    }
    found
}

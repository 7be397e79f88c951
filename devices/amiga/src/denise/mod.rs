//! Denise, who turns bitplane words and sprites into pixels.
//!
//! Writes are logged with the pixel at which they take effect, and a row is drawn from the log,
//! usually in one go. It is cut into spans in which the mode stays the same, and each span passes
//! through short loops: shifters, sprites, border, colours. Drawing can stop at any pixel and go on
//! later with the same result.
//!
//! Positions are values of Denise's counter of low-resolution pixels, as in DIWSTRT. A row outlasts
//! Agnus's line by a few pixels, and its positions run on past the point where the counter wraps.

pub mod palette;
pub mod playfields;
pub mod screen;
pub mod shifters;
pub mod sprites;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::custom::{self, DisplayMode};
use palette::{PLAIN, Palette};
use playfields::Playfields;
use screen::{PixelPair, VISIBLE};
use shifters::{Load, SAMPLES, Shifters, Span};
use sprites::{SpriteLayer, Sprites};

/// The slot of each line at which Denise ends one row and begins the next.
pub const ROW_START_SLOT: u8 = 8;
const ROW_START: u16 = 2 * ROW_START_SLOT as u16;

/// The pixels from a write's slot to its effect.
mod delay {
    pub const COLOUR_AND_MODE: u16 = 0;
    pub const WINDOW: u16 = 2;
    pub const PLANE_DATA: u16 = 3;
    pub const SPRITE: u16 = 3;
    pub const SCROLL: u16 = 3;
    pub const PLANE_COUNT: u16 = 4;
    pub const PRIORITY: u16 = 4;
    pub const RESOLUTION: u16 = 7;
}

/// The pixel at which a plane's word can first be shown, when fetched in the slot at pixel `x`.
pub const fn plane_data_arrival(x: u16) -> u16 {
    x + delay::PLANE_DATA
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Change {
    x: u16,
    offset: u16,
    value: u16,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Denise {
    pub colours: [u16; 32],
    pub playfields: Playfields,
    /// BPLCON1.
    pub delays: u16,
    pub window_start: u16,
    pub window_stop: u16,
    pub sprites: Sprites,
    plane_data: [u16; 6],
    /// CLXDAT.
    pub collisions: u16,
    shifters: Shifters,
    /// BPLCON0 has asked for the other resolution, which comes with the first word from this pixel on.
    resolution_changes_at: Option<u16>,
    /// Until this pixel, words are still taken for the planes of this mode, which BPLCON0 has left.
    lingering_planes: Option<(u16, DisplayMode)>,
    window_is_open: bool,
    /// BPL1DAT has been written in this row. Until then sprites are hidden, which is all that makes
    /// the upper and lower border.
    row_has_planes: bool,
    /// The pixel that hold-and-modify mode builds on.
    held: u32,
    /// The pixels in this row: two for each slot of its line.
    row_length: u16,
    drawn_to: u16,
    loads: Vec<Load>,
    colour_changes: Vec<Change>,
    sprite_changes: Vec<Change>,
    control_changes: Vec<Change>,
}

/// What Denise draws with. All of it follows from her state, or means nothing between calls.
pub struct Tools {
    palette: Palette,
    sprites: SpriteLayer,
    samples: [u8; SAMPLES],
    /// The samples before sprites and border, for hold-and-modify mode.
    uncovered: [u8; SAMPLES],
    pub hidden: Layers,
}

/// A bit for each plane and for each sprite.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Layers {
    planes: u8,
    sprites: u8,
}

impl Layers {
    /// From those of [`trap15_machine::Hidden::layers`].
    pub fn from_bits(bits: u32) -> Self {
        Self { planes: bits as u8 & 0x3F, sprites: (bits >> 6) as u8 }
    }
}

impl Tools {
    pub fn new(denise: &Denise) -> Box<Self> {
        Box::new(Self {
            palette: Palette::new(&denise.colours),
            sprites: SpriteLayer::new(),
            samples: [0; SAMPLES],
            uncovered: [0; SAMPLES],
            hidden: Layers::default(),
        })
    }
}

/// How far each log has been played.
#[derive(Default)]
struct Played {
    loads: usize,
    colours: usize,
}

/// What the samples of a span are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    /// There are none: it is all background.
    Background,
    Registers,
    HoldAndModify,
}

impl Denise {
    pub fn new(row_length: u16) -> Self {
        Self { row_length, drawn_to: ROW_START, window_stop: 0x100, ..Self::default() }
    }

    /// Takes a write in the slot at pixel `x`.
    #[inline]
    pub fn write(&mut self, x: u16, offset: u16, value: u16) {
        let (log, delay) = match offset {
            custom::COLOR00.. => (&mut self.colour_changes, delay::COLOUR_AND_MODE),
            custom::SPR0POS.. => (&mut self.sprite_changes, delay::SPRITE),
            custom::BPL1DAT..=custom::BPL6DAT => {
                return self.write_plane(x, usize::from(offset - custom::BPL1DAT) / 2, value);
            }
            custom::BPLCON0 => (&mut self.control_changes, delay::COLOUR_AND_MODE),
            custom::DIWSTRT | custom::DIWSTOP => (&mut self.control_changes, delay::WINDOW),
            custom::BPLCON1 => (&mut self.control_changes, delay::SCROLL),
            _ => (&mut self.control_changes, delay::PRIORITY),
        };
        // A write never overtakes another, and a debugger's, between two slots, never the beam.
        let earliest = log.last().map_or(self.drawn_to, |last| last.x);
        log.push(Change { x: (x + delay).max(earliest), offset, value });
    }

    #[inline]
    pub fn write_plane(&mut self, x: u16, plane: usize, word: u16) {
        self.plane_data[plane] = word;
        if plane == 0 {
            self.loads.push(Load { x: plane_data_arrival(x), words: self.plane_data });
        }
    }

    /// Whether drawing what is owed might set another bit of CLXDAT.
    #[inline]
    pub fn may_collide(&self) -> bool {
        self.collisions & 1 == 0 || !self.sprite_changes.is_empty() || !self.sprites.are_idle()
    }

    /// Whether a state from a file can be drawn from.
    pub fn is_plausible(&self, x: u16) -> bool {
        let is_just_ahead = |log: &&Vec<Change>| {
            let positions = log.iter().map(|change| change.x);
            [x].into_iter().chain(positions).chain([x + delay::PRIORITY]).is_sorted()
        };
        let logs = [&self.colour_changes, &self.sprite_changes, &self.control_changes];
        (454..=456).contains(&self.row_length)
            && (ROW_START..=self.row_end()).contains(&x)
            && self.drawn_to == x
            && self.loads.iter().all(|load| load.x == plane_data_arrival(x - 2))
            && logs.iter().all(is_just_ahead)
            && self.resolution_changes_at.is_none_or(|at| (x..x + 16).contains(&at))
    }

    pub fn row_slots(&self) -> u64 {
        (self.row_length / 2).into()
    }

    fn row_end(&self) -> u16 {
        ROW_START + self.row_length
    }

    /// Draws the rest of the row, and begins one of `next_length` pixels.
    pub fn finish_row(&mut self, next_length: u16, tools: &mut Tools, row: &mut [PixelPair]) {
        self.draw_to(self.row_end(), tools, row);
        let logs = [&mut self.colour_changes, &mut self.sprite_changes, &mut self.control_changes];
        logs.into_iter().flatten().for_each(|change| change.x -= self.row_length);
        self.loads.iter_mut().for_each(|load| load.x -= self.row_length);
        if let Some(x) = &mut self.resolution_changes_at {
            *x -= self.row_length;
        }
        let lingering = self.lingering_planes;
        self.lingering_planes =
            lingering.and_then(|(x, mode)| Some((x.checked_sub(self.row_length)?, mode)));
        self.row_length = next_length;
        self.drawn_to = ROW_START;
        self.row_has_planes = false;
    }

    /// Draws the pixels before `end`. `row` is the visible part, and empty in vertical blanking.
    pub fn draw_to(&mut self, end: u16, tools: &mut Tools, row: &mut [PixelPair]) {
        let due = |log: &[Change]| log.iter().take_while(|change| change.x < end).count();
        let (sprite_changes, controls) = (due(&self.sprite_changes), due(&self.control_changes));
        let row_length = self.row_length;
        self.sprites.run(
            self.drawn_to..end,
            &self.sprite_changes[..sprite_changes],
            |count| locate(count, ROW_START - 1, row_length),
            &mut tools.sprites,
        );
        let mut played = Played::default();
        for index in 0..controls {
            let change = self.control_changes[index];
            self.draw_words(change.x, &mut played, tools, row);
            self.set_control(change.offset, change.value);
        }
        self.draw_words(end, &mut played, tools, row);
        self.sprite_changes.drain(..sprite_changes);
        self.control_changes.drain(..controls);
        self.colour_changes.drain(..played.colours);
        self.loads.drain(..played.loads);
    }

    fn set_control(&mut self, offset: u16, value: u16) {
        match offset {
            custom::BPLCON0 => {
                let (mode, is_hires) = (DisplayMode(value), self.playfields.mode.is_hires());
                let until = self.drawn_to + delay::PLANE_COUNT;
                self.lingering_planes = Some((until, self.playfields.mode));
                self.playfields.mode = mode.with_hires(is_hires);
                let change = self.resolution_changes_at.or(Some(self.drawn_to + delay::RESOLUTION));
                self.resolution_changes_at = change.filter(|_| mode.is_hires() != is_hires);
            }
            custom::BPLCON1 => self.delays = value,
            custom::BPLCON2 => self.playfields.priorities = value,
            custom::CLXCON => self.playfields.collision_control = value,
            custom::DIWSTRT => self.window_start = value & 0xFF,
            custom::DIWSTOP => self.window_stop = value & 0xFF | 0x100,
            _ => {}
        }
    }

    /// Draws up to `end`, and changes resolution on the way if that is due. A word that has begun
    /// keeps its resolution until it ends, or the next one takes its place.
    #[inline]
    fn draw_words(
        &mut self,
        end: u16,
        played: &mut Played,
        tools: &mut Tools,
        row: &mut [PixelPair],
    ) {
        while let Some(from) = self.resolution_changes_at {
            let (mode, delay) = (self.playfields.mode, self.delays & 15);
            let x = shifters::taken_at(from, delay, mode.with_hires(true));
            if x >= end {
                self.resolution_changes_at = Some(from.max(end));
                break;
            }
            self.draw_span(x, played, tools, row);
            let next_word_is_here = self.shifters.is_waiting()
                || self.loads.get(played.loads).is_some_and(|load| load.x <= x);
            let changes = next_word_is_here || shifters::taken_at(x, delay, mode) == x;
            self.playfields.mode = mode.with_hires(mode.is_hires() != changes);
            self.resolution_changes_at = (!changes).then_some(x + 1);
        }
        self.draw_span(end, played, tools, row);
    }

    fn draw_span(
        &mut self,
        end: u16,
        played: &mut Played,
        tools: &mut Tools,
        row: &mut [PixelPair],
    ) {
        let pixels = std::mem::replace(&mut self.drawn_to, end)..end;
        if pixels.is_empty() {
            return;
        }
        let mode = self.playfields.mode;
        let loads = &self.loads[played.loads..];
        // Sprites come into view a pixel before the planes do.
        let planes_from = match loads.first() {
            _ if self.row_has_planes => pixels.start,
            first => first.map_or(end, |load| load.x - 1),
        };
        let due = loads.iter().take_while(|load| load.x < end).count();
        let loads = &loads[..due];
        played.loads += due;
        self.row_has_planes = planes_from < end;

        let content = match mode.is_hold_and_modify() {
            _ if !self.row_has_planes && self.shifters.is_empty() => Content::Background,
            true => Content::HoldAndModify,
            false => Content::Registers,
        };
        let mut last_sample = 0;
        if content != Content::Background {
            let Self { delays, lingering_planes, .. } = *self;
            let span = Span { pixels: pixels.clone(), loads, mode, delays, lingering_planes };
            self.shifters.run(&span, &mut tools.samples);
            let count = pixels.len() << u8::from(mode.is_hires());
            last_sample = tools.samples[count - 1];
            if content == Content::HoldAndModify {
                tools.uncovered[..count].copy_from_slice(&tools.samples[..count]);
            }
        }
        for (part, is_open) in self.pass_window(pixels.clone()) {
            if content != Content::Background && !part.is_empty() {
                let shown =
                    if is_open { planes_from.clamp(part.start, part.end) } else { part.end };
                if tools.hidden == Layers::default() {
                    self.cover(pixels.start, part.start..shown, shown..part.end, tools);
                } else {
                    self.cover_hiding(pixels.start, part.start..shown, shown..part.end, tools);
                }
            }
        }
        self.paint(pixels, content, played, tools, row);
        if content != Content::HoldAndModify {
            self.held = tools.palette.pair(last_sample)[0];
        }
    }

    /// Cuts `pixels` where the display window opens and closes, and says which parts are open.
    fn pass_window(&mut self, pixels: Range<u16>) -> [(Range<u16>, bool); 3] {
        let edge = |count, opens| (locate(count, ROW_START, self.row_length), opens);
        let (start, stop) = (edge(self.window_start, true), edge(self.window_stop, false));
        let mut from = pixels.start;
        [start.min(stop), start.max(stop), (pixels.end, false)].map(|(x, opens)| {
            let to = x.clamp(from, pixels.end);
            let part = (std::mem::replace(&mut from, to)..to, self.window_is_open);
            if pixels.contains(&x) {
                self.window_is_open = opens;
            }
            part
        })
    }

    /// Lays the border over one part of the samples and the sprites over the next, and finds the
    /// collisions. The samples begin at pixel `first`.
    fn cover(&mut self, first: u16, border: Range<u16>, open: Range<u16>, tools: &mut Tools) {
        let playfields = self.playfields;
        let hires = u8::from(playfields.mode.is_hires());
        let place = |x: u16| usize::from(x - first) << hires;
        let samples = &mut tools.samples;
        samples[place(border.start)..place(border.end)].fill(PLAIN);
        let open_places = place(open.start)..place(open.end);
        if self.collisions & 1 == 0 && playfields.collide(&samples[open_places.clone()]) {
            self.collisions |= 1;
        }
        if !tools.sprites.is_empty() {
            tools.sprites.for_each_in(open, |x, sprites| {
                let (pair, colour) = sprites.front();
                let pairs = sprites.colliding_pairs(playfields.collision_control >> 12);
                for sample in &mut samples[place(x)..place(x + 1)] {
                    self.collisions |= playfields.sprite_collisions(*sample, pairs);
                    if !playfields.hides(*sample, pair) {
                        *sample = PLAIN + colour;
                    }
                }
            });
        }
        if !playfields.is_direct() {
            for sample in &mut samples[open_places] {
                *sample = if *sample < PLAIN { playfields.colour(*sample) } else { *sample };
            }
        }
    }

    /// As [`Self::cover`], without the hidden layers. They still collide, so it covers twice.
    #[cold]
    fn cover_hiding(
        &mut self,
        first: u16,
        border: Range<u16>,
        open: Range<u16>,
        tools: &mut Tools,
    ) {
        let (samples, sprites, hidden) = (tools.samples, tools.sprites.clone(), tools.hidden);
        self.cover(first, border.clone(), open.clone(), tools);
        let collisions = self.collisions;

        tools.samples = samples;
        let place = |x: u16| usize::from(x - first) << u8::from(self.playfields.mode.is_hires());
        for samples in [&mut tools.samples, &mut tools.uncovered] {
            let part = &mut samples[place(border.start)..place(open.end)];
            part.iter_mut().for_each(|sample| *sample &= !hidden.planes);
        }
        tools.sprites = sprites.without(hidden.sprites);
        self.cover(first, border, open, tools);
        (tools.sprites, self.collisions) = (sprites, collisions);
    }

    /// Colours the samples of a span, making the changes to the colour registers among them.
    fn paint(
        &mut self,
        pixels: Range<u16>,
        content: Content,
        played: &mut Played,
        tools: &mut Tools,
        row: &mut [PixelPair],
    ) {
        let mut from = pixels.start;
        loop {
            let change = self.colour_changes.get(played.colours).filter(|next| next.x < pixels.end);
            let change = change.copied();
            let to = change.map_or(pixels.end, |change| change.x);
            self.paint_part(pixels.start, from..to, content, tools, row);
            let Some(Change { offset, value, .. }) = change else { break };
            let number = usize::from(offset / 2 % 32);
            self.colours[number] = value & 0xFFF;
            tools.palette.set(number, value & 0xFFF);
            played.colours += 1;
            from = to;
        }
    }

    #[inline]
    fn paint_part(
        &mut self,
        first: u16,
        part: Range<u16>,
        content: Content,
        tools: &Tools,
        row: &mut [PixelPair],
    ) {
        let hires = self.playfields.mode.is_hires();
        let place = |x: u16| usize::from(x - first) << u8::from(hires);
        let from = VISIBLE.start.clamp(part.start, part.end);
        let to = (VISIBLE.start + row.len() as u16).clamp(from, part.end);
        let visible = if from < to {
            &mut row[usize::from(from - VISIBLE.start)..usize::from(to - VISIBLE.start)]
        } else {
            &mut []
        };
        let palette = &tools.palette;
        match content {
            Content::Background => visible.fill(palette.pair(0)),
            Content::Registers => palette.paint(visible, &tools.samples[place(from)..], hires),
            Content::HoldAndModify => {
                // The colour is carried under the border and the sprites too.
                let mut held = self.held;
                for index in place(part.start)..place(part.end) {
                    held = palette.modify(held, tools.uncovered[index]);
                    let sample = tools.samples[index];
                    let pixel = if sample < PLAIN { held } else { palette.pair(sample)[0] };
                    let offset = index.wrapping_sub(place(from));
                    if !hires && let Some(pair) = visible.get_mut(offset) {
                        *pair = [pixel; 2];
                    } else if hires && let Some(half) = visible.as_flattened_mut().get_mut(offset) {
                        *half = pixel;
                    }
                }
                self.held = held;
            }
        }
    }
}

/// The position from `first` on at which the counter reads `count`. It wraps to 2, and a count that
/// it never reaches lies past every row.
fn locate(count: u16, first: u16, row_length: u16) -> u16 {
    match count {
        _ if count < 2 || count >= row_length + 2 => u16::MAX,
        _ if count < first => count + row_length,
        _ => count,
    }
}

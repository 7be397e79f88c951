//! When the beam showed a pixel, and which writes decided its colour.

use trap15_machine::{Axis, Coordinate, DisplayWrite, Notation, Ticks, Watch};

use super::LINE_AXIS;
use crate::agnus::Clock;
use crate::agnus::beam::SHORT_LINE;
use crate::board::Board;
use crate::custom::COLOR00;
use crate::denise::screen::{Screen, VISIBLE};
use crate::memory::CUSTOM_START;
use crate::sources::{FetchedBit, Line};

/// Pixels within the display window, then the beam as the copper sees it, then the horizontal
/// position of DIWSTRT.
pub fn coordinates(board: &Board) -> Vec<Coordinate> {
    let (denise, planes) = (&board.chips.denise, &board.chips.bitplanes);
    let [left, top, start, stop, first_line, stop_line] = [
        VISIBLE.start,
        Screen::visible_lines(board.config.video).start,
        denise.window_start,
        denise.window_stop,
        planes.first_line,
        planes.stop_line,
    ]
    .map(i32::from);
    let axis =
        |name, notation, origin, pixels| Axis { origin, pixels, ..Axis::new(name, notation) };
    let x_pixels = if planes.mode.is_hires() { 1 } else { 2 };
    let x = axis("x", Notation::Decimal, 2 * (start - left), x_pixels);
    let y = axis("y", Notation::Decimal, 2 * (first_line - top), 2);
    vec![
        Coordinate::across(x, 0..=2 * (stop - start) / x_pixels - 1),
        Coordinate::down(y, 0..=stop_line - first_line - 1),
        Coordinate::down(Axis { first: top, pixels: 2, ..LINE_AXIS }, 0..=i32::MAX),
        Coordinate::across(
            axis("clock", Notation::Hex(2), -2 * left, 4),
            0..=i32::from(SHORT_LINE) - 1,
        ),
        Coordinate::across(axis("hpos", Notation::Hex(2), -2 * left, 2), 0..=i32::MAX),
    ]
}

/// A pixel of the picture, in the chips' terms.
#[derive(Clone, Copy)]
pub struct Pixel {
    line: u16,
    /// In high-resolution pixels of Denise's counter.
    hires_x: u32,
    /// Whether an interlaced display takes it from the short frame.
    is_in_odd_row: bool,
}

impl Pixel {
    /// `None` outside the picture.
    pub fn at(board: &Board, x: u32, y: u32) -> Option<Self> {
        let line = Screen::visible_lines(board.config.video).nth(y as usize / 2)?;
        let hires_x = x.checked_add(2 * u32::from(VISIBLE.start))?;
        (hires_x < 2 * u32::from(VISIBLE.end)).then_some(Self {
            line,
            hires_x,
            is_in_odd_row: y % 2 == 1,
        })
    }

    /// The slots from the start of its line until it has been drawn.
    fn slots_into_line(self) -> Clock {
        Clock::from(self.hires_x / 4 + 1)
    }

    /// The start of the line in which the beam last drew it.
    fn line_start(self, board: &Board) -> Option<Clock> {
        let (mut beam, is_interlaced) = (board.chips.beam.clone(), board.chips.is_interlaced);
        for _ in 0..3 * beam.lines() {
            let is_its_field = !is_interlaced || beam.is_long_frame != self.is_in_odd_row;
            let is_drawn = beam.line_start + self.slots_into_line() <= board.chips.now;
            if beam.line == self.line && is_its_field && is_drawn {
                return Some(beam.line_start);
            }
            beam = beam.on_previous_line(is_interlaced)?;
        }
        None
    }

    /// The slot by which the beam had last drawn it.
    pub fn shown_at(self, board: &Board) -> Option<Clock> {
        Some(self.line_start(board)? + self.slots_into_line())
    }

    /// See [`trap15_machine::Machine::pixel_sources`]. `ticks` turns a slot into the machine's clock.
    pub fn sources(self, board: &Board, ticks: impl Fn(Clock) -> Ticks) -> Vec<Vec<Watch>> {
        let Some(line_start) = self.line_start(board) else { return Vec::new() };
        let (chips, x) = (&board.chips, self.hires_x / 2);
        let watch = |address, changes, slots| {
            Watch::DisplayWrite(DisplayWrite {
                address,
                changes,
                deadline: ticks(line_start + slots),
            })
        };
        let watch_bit =
            |bit: &FetchedBit| watch(place(board, bit), Some(bit.mask), bit.slots_into_line);
        let watch_colour = |number: u8| {
            let register = CUSTOM_START + u32::from(COLOR00) + 2 * u32::from(number % 32);
            watch(register, None, self.slots_into_line())
        };

        let window = u32::from(chips.denise.window_start)..u32::from(chips.denise.window_stop);
        if !window.contains(&x) {
            return vec![vec![watch_colour(0)]];
        }
        let mut line = board.sources.line(self.line);
        if chips.row_line == self.line {
            line.note_row(&chips.denise);
        }
        let planes: Vec<_> = line.plane_bits(self.hires_x).collect();
        let (sample, playfields) = (value_of(board, &planes), chips.denise.playfields);
        let sprite = front_sprite(board, &line, x).filter(|it| !playfields.hides(sample, it.pair));
        let (bits, colour) = match sprite {
            Some(sprite) => (sprite.bits, sprite.colour),
            None => (planes, playfields.colour(sample)),
        };
        let bits: Vec<_> = bits.iter().map(watch_bit).collect();
        if colour == 0 && sample == 0 {
            // Background is made by erasing the planes or by setting its colour, whichever was last.
            vec![[bits, vec![watch_colour(0)]].concat()]
        } else {
            vec![bits, vec![watch_colour(colour)]]
        }
    }
}

fn place(board: &Board, bit: &FetchedBit) -> u32 {
    board.memory.dma_place(bit.address) as u32 | bit.address & 1
}

/// The number that these bits make, the first being the lowest.
fn value_of(board: &Board, bits: &[FetchedBit]) -> u8 {
    let is_set = |bit: &FetchedBit| board.memory.byte(place(board, bit)) & bit.mask != 0;
    bits.iter().rev().fold(0, |value, bit| value << 1 | u8::from(is_set(bit)))
}

struct ShownSprite {
    pair: u16,
    bits: Vec<FetchedBit>,
    /// The number of its colour register.
    colour: u8,
}

/// The first sprite that is not transparent at this low-resolution pixel.
fn front_sprite(board: &Board, line: &Line, x: u32) -> Option<ShownSprite> {
    (0..8).find_map(|sprite| {
        let bits = line.sprite_bits(sprite, x)?.to_vec();
        let (value, pair) = (value_of(board, &bits), sprite / 2);
        let colour = if board.chips.denise.sprites.0[sprite | 1].is_attached() {
            let of = |sprite| line.sprite_bits(sprite, x).map_or(0, |bits| value_of(board, &bits));
            of(sprite & !1) | of(sprite | 1) << 2
        } else {
            4 * pair as u8 + value
        };
        (value != 0).then_some(ShownSprite { pair: pair as u16, bits, colour: 16 + colour })
    })
}

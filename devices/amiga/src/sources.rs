//! Where in memory each line of the picture came from, for the debugger.

use crate::agnus::plan::Plan;
use crate::custom::{self, DisplayMode};
use crate::denise::{self, Denise, shifters};

/// The words of a line's record. It is plain numbers so that a snapshot can hold it as bytes.
mod field {
    /// Six of them, as they were before the line's first fetch.
    pub const PLANE_POINTERS: usize = 0;
    /// The pixel at which the first words reached Denise, and the words of each plane; 0 if none.
    pub const FIRST_PIXEL: usize = 6;
    pub const WORDS: usize = 7;
    pub const MODE: usize = 8;
    pub const DELAYS: usize = 9;
    /// For each sprite, the address of its data plus 1, or 0; then its horizontal start.
    pub const SPRITE_DATA: usize = 10;
    pub const SPRITE_STARTS: usize = 18;
    pub const COUNT: usize = 26;
}

type Record = [u32; field::COUNT];

pub struct LineSources(Vec<Record>);

/// What one line was made from.
pub struct Line<'a>(&'a Record);

impl LineSources {
    pub fn new() -> Self {
        Self(vec![[0; field::COUNT]; 512])
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    fn record(&mut self, line: u16) -> &mut Record {
        &mut self.0[usize::from(line % 512)]
    }

    pub fn line(&self, line: u16) -> Line<'_> {
        Line(&self.0[usize::from(line % 512)])
    }

    /// Notes the pointers before the first fetch of a plan. A line's first plan with fetches stands.
    #[inline]
    pub fn note_planes(&mut self, line: u16, pointers: &[u32; 6], plan: &Plan) {
        let record = self.record(line);
        if plan.basis.from == 0 {
            record[field::WORDS] = 0;
            record[field::SPRITE_DATA..][..8].fill(0);
        }
        let has_begun = record[field::WORDS] != 0
            && record[field::FIRST_PIXEL] < 2 * u32::from(plan.basis.from);
        if !has_begun {
            record[field::PLANE_POINTERS..][..6].copy_from_slice(pointers);
            record[field::FIRST_PIXEL] =
                denise::plane_data_arrival(2 * u16::from(plan.first_load)).into();
            record[field::WORDS] = plan.loads.into();
            record[field::MODE] = plan.basis.inputs.mode.0.into();
        }
    }

    #[inline]
    pub fn note_sprite(&mut self, line: u16, offset: u16, address: u32) {
        if offset & 6 == 4 {
            let sprite = usize::from(offset - custom::SPR0POS) / 8;
            self.record(line)[field::SPRITE_DATA + sprite] = address | 1;
        }
    }

    /// Notes Denise's settings at the end of a row.
    #[inline]
    pub fn note_row(&mut self, line: u16, denise: &Denise) {
        let record = self.record(line);
        record[field::DELAYS] = denise.delays.into();
        for (start, sprite) in record[field::SPRITE_STARTS..].iter_mut().zip(&denise.sprites.0) {
            *start = sprite.start().into();
        }
    }
}

impl Line<'_> {
    fn mode(&self) -> DisplayMode {
        DisplayMode(self.0[field::MODE] as u16)
    }

    /// The words fetched for each plane.
    pub fn words(&self) -> u32 {
        self.0[field::WORDS] & 0xFF
    }

    /// The address of the first word of each plane that was fetched.
    pub fn planes(&self) -> &[u32] {
        let count = if self.words() == 0 { 0 } else { self.mode().planes_fetched() };
        &self.0[field::PLANE_POINTERS..][..count]
    }

    /// The byte of each plane that has a bit at this high-resolution pixel.
    pub fn plane_bytes(&self, hires_x: u32) -> impl Iterator<Item = u32> {
        let mode = self.mode();
        let arrival = self.0[field::FIRST_PIXEL] as u16 & 0x3FF;
        self.planes().iter().enumerate().filter_map(move |(plane, pointer)| {
            let delay = (self.0[field::DELAYS] >> (plane % 2 * 4)) as u16 & 15;
            let first = u32::from(shifters::taken_at(arrival, delay, mode));
            let bit = hires_x.checked_sub(2 * first)? >> u8::from(!mode.is_hires());
            (bit < 16 * self.words()).then(|| pointer.wrapping_add(bit / 8))
        })
    }

    /// The address of the two words that a sprite fetched, and its horizontal start.
    pub fn sprite(&self, sprite: usize) -> Option<(u32, u32)> {
        let address = self.0[field::SPRITE_DATA + sprite].checked_sub(1)?;
        Some((address, self.0[field::SPRITE_STARTS + sprite] & 0x1FF))
    }

    /// The address of the two words of each sprite over this pixel.
    pub fn sprite_words(&self, x: u32) -> impl Iterator<Item = u32> {
        let sprites = (0..8).filter_map(|sprite| self.sprite(sprite));
        sprites
            .filter(move |&(_, start)| (start + 1..=start + 16).contains(&x))
            .map(|(address, _)| address)
    }
}

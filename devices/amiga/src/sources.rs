//! Where in memory each line of the picture came from, for the debugger.

use crate::agnus::plan::Plan;
use crate::custom::{self, DisplayMode};
use crate::denise::playfields::Playfields;
use crate::denise::{self, Denise};

/// The words of a line's record. It is plain numbers so that a snapshot can hold it as bytes.
mod field {
    /// Six of them, as they were before the line's first fetch.
    pub const PLANE_POINTERS: usize = 0;
    /// The pixel at which the first words reached Denise, and the words of each plane; 0 if none.
    pub const FIRST_PIXEL: usize = 6;
    pub const WORDS: usize = 7;
    pub const MODE: usize = 8;
    pub const DELAYS: usize = 9;
    pub const PRIORITIES: usize = 10;
    /// For each sprite, the address of its data plus 1, or 0; then the pixel at which it starts.
    pub const SPRITE_DATA: usize = 11;
    pub const SPRITE_STARTS: usize = 19;
    pub const COUNT: usize = 27;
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
        record[field::MODE] =
            record[field::MODE] & 0xF000 | u32::from(denise.playfields.mode.0 & 0x0FFF);
        record[field::DELAYS] = denise.delays.into();
        record[field::PRIORITIES] = denise.playfields.priorities.into();
        for (start, sprite) in record[field::SPRITE_STARTS..].iter_mut().zip(&denise.sprites.0) {
            *start = u32::from(sprite.start()) + 1;
        }
    }
}

impl Line<'_> {
    pub fn playfields(&self) -> Playfields {
        Playfields {
            mode: DisplayMode(self.0[field::MODE] as u16),
            priorities: self.0[field::PRIORITIES] as u16,
            collision_control: 0,
        }
    }

    /// The words fetched for each plane.
    pub fn words(&self) -> u32 {
        self.0[field::WORDS] & 0xFF
    }

    /// The address of the first word of each plane that was fetched.
    pub fn planes(&self) -> &[u32] {
        let count = if self.words() == 0 { 0 } else { self.playfields().mode.planes_fetched() };
        &self.0[field::PLANE_POINTERS..][..count]
    }

    /// For each plane with a bit at this high-resolution pixel: its number, the byte and the bit.
    pub fn plane_bits(&self, hires_x: u32) -> impl Iterator<Item = (usize, u32, u8)> {
        let hires = u32::from(self.playfields().mode.is_hires());
        let arrival = self.0[field::FIRST_PIXEL] & 0x3FF;
        self.planes().iter().enumerate().filter_map(move |(plane, pointer)| {
            let delay = self.0[field::DELAYS] >> (plane % 2 * 4) & 15;
            let first = arrival + ((delay + 1).wrapping_sub(arrival) & 15 >> hires);
            let bit = hires_x.checked_sub(2 * first)? >> (1 - hires);
            (bit < 16 * self.words())
                .then(|| (plane, pointer.wrapping_add(bit / 8), 0x80 >> (bit % 8)))
        })
    }

    /// For each sprite over this pixel: its number, the address of its two words, and the bit.
    pub fn sprite_bits(&self, x: u32) -> impl Iterator<Item = (usize, u32, u16)> {
        (0..8).filter_map(move |sprite| {
            let address = self.0[field::SPRITE_DATA + sprite].checked_sub(1)?;
            let bit =
                0x8000u16.checked_shr(x.checked_sub(self.0[field::SPRITE_STARTS + sprite])?)?;
            Some((sprite, address, bit))
        })
    }
}

//! Where in memory each line of the picture came from, for the debugger.

use crate::agnus::Clock;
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
pub struct Line(Record);

/// One bit of chip RAM that DMA fetched for a pixel.
#[derive(Clone, Copy)]
pub struct FetchedBit {
    pub address: u32,
    pub mask: u8,
    /// When it was fetched.
    pub slots_into_line: Clock,
}

/// The slots by which each plane's word is fetched before that of the first plane.
const LORES_FETCH_LEADS: [u32; 6] = [0, 4, 2, 6, 1, 5];
const HIRES_FETCH_LEADS: [u32; 6] = [0, 2, 1, 3, 0, 0];
/// The slot of the first sprite's first word. Each further word comes two slots later.
const FIRST_SPRITE_SLOT: Clock = 0x15;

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

    pub fn line(&self, line: u16) -> Line {
        Line(self.0[usize::from(line % 512)])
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
        note_settings(self.record(line), denise);
    }
}

#[inline]
fn note_settings(record: &mut Record, denise: &Denise) {
    record[field::DELAYS] = denise.delays.into();
    for (start, sprite) in record[field::SPRITE_STARTS..].iter_mut().zip(&denise.sprites.0) {
        *start = sprite.start().into();
    }
}

impl Line {
    /// Takes Denise's present settings, for a row that she has not finished.
    pub fn note_row(&mut self, denise: &Denise) {
        note_settings(&mut self.0, denise);
    }

    pub fn mode(&self) -> DisplayMode {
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

    /// The bit of each plane at this high-resolution pixel.
    pub fn plane_bits(&self, hires_x: u32) -> impl Iterator<Item = FetchedBit> {
        let mode = self.mode();
        let arrival = self.0[field::FIRST_PIXEL] as u16 & 0x3FF;
        self.planes().iter().enumerate().filter_map(move |(plane, pointer)| {
            let delay = (self.0[field::DELAYS] >> (plane % 2 * 4)) as u16 & 15;
            let first = u32::from(shifters::taken_at(arrival, delay, mode));
            let bit = hires_x.checked_sub(2 * first)? >> u8::from(!mode.is_hires());
            let (slots_per_word, leads) =
                if mode.is_hires() { (4, HIRES_FETCH_LEADS) } else { (8, LORES_FETCH_LEADS) };
            let first_slot = u32::from(arrival.saturating_sub(denise::plane_data_arrival(0))) / 2;
            (bit < 16 * self.words()).then(|| FetchedBit {
                address: pointer.wrapping_add(bit / 8),
                mask: 0x80 >> (bit % 8),
                slots_into_line: (first_slot + bit / 16 * slots_per_word)
                    .saturating_sub(leads[plane])
                    .into(),
            })
        })
    }

    /// The address of the two words that a sprite fetched, and its horizontal start.
    pub fn sprite(&self, sprite: usize) -> Option<(u32, u32)> {
        let address = self.0[field::SPRITE_DATA + sprite].checked_sub(1)?;
        Some((address, self.0[field::SPRITE_STARTS + sprite] & 0x1FF))
    }

    /// The two bits of a sprite at this low-resolution pixel, the lower first.
    pub fn sprite_bits(&self, sprite: usize, x: u32) -> Option<[FetchedBit; 2]> {
        let (address, start) = self.sprite(sprite)?;
        let bit = x.checked_sub(start + 1).filter(|&bit| bit < 16)?;
        Some([0, 1].map(|word: u32| FetchedBit {
            address: address.wrapping_add(2 * word + bit / 8),
            mask: 0x80 >> (bit % 8),
            slots_into_line: FIRST_SPRITE_SLOT + 4 * sprite as Clock + 2 * Clock::from(word),
        }))
    }
}

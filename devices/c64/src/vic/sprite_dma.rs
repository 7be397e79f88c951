//! When sprites are fetched, and the counters that walk through their data.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::registers::{Registers, SPRITE_ENABLE, SPRITE_TALL};
use super::view::{IDLE_ADDRESS, View};
use crate::standard::Standard;

const BASE_UPDATE_CYCLE: u16 = 16;
pub const EXPANSION_CYCLE: u16 = 56;
const LAST_BYTE: u8 = 63;
const COUNTER_MASK: u8 = 0x3F;

/// The numbers of the sprites in a mask.
pub fn each(mut mask: u8) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let sprite = (mask != 0).then(|| mask.trailing_zeros() as u8);
        mask &= mask.wrapping_sub(1);
        sprite
    })
}

/// The first of the two cycles in which the Y coordinates are compared.
pub fn start_cycle(standard: Standard) -> u16 {
    standard.choose(55, 56)
}

pub fn display_cycle(standard: Standard) -> u16 {
    standard.choose(58, 59)
}

/// The cycle `later` cycles after the one in which a sprite's pointer is read.
pub fn slot(standard: Standard, sprite: u8, later: u16) -> u16 {
    let cycle = start_cycle(standard) + 3 + 2 * u16::from(sprite) + later;
    if cycle > standard.cycles_per_line() { cycle - standard.cycles_per_line() } else { cycle }
}

/// A bit for each cycle of a line in which these sprites hold BA low.
pub fn stolen_cycles(standard: Standard, sprites: u8) -> u128 {
    let from_start = each(sprites).fold(0_u32, |cycles, sprite| cycles | 0b11111 << (2 * sprite));
    let in_this_line = standard.cycles_per_line() + 1 - start_cycle(standard);
    let (late, early) = (from_start & ((1 << in_this_line) - 1), from_start >> in_this_line);
    u128::from(late) << start_cycle(standard) | u128::from(early) << 1
}

/// Masks have a bit for each sprite.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SpriteDma {
    pub fetching: u8,
    pub displayed: u8,
    /// The inverse of the expansion flip-flop: this line is to be shown again.
    repeating: u8,
    /// Sprite 0 began a cycle late, so the processor still has the bus for its first byte.
    is_late: bool,
    pub mc: [u8; 8],
    mc_base: [u8; 8],
    pointers: [u8; 8],
    pub data: [[u8; 3]; 8],
    /// Their data has not reached the shifter yet.
    pub fetched: u8,
}

impl SpriteDma {
    /// The cycles must not reach from before [`EXPANSION_CYCLE`] to after it, unless no sprite is
    /// enabled or fetching.
    #[inline]
    pub fn run(
        &mut self,
        cycles: &Range<u16>,
        line: u16,
        standard: Standard,
        registers: &Registers,
        view: &View,
    ) {
        let enabled = registers[SPRITE_ENABLE];
        if enabled | self.fetching | self.displayed == 0 {
            return;
        }
        let first_slot = slot(standard, 0, 0);
        if cycles.start < BASE_UPDATE_CYCLE {
            self.fetch(
                &(cycles.start..cycles.end.min(BASE_UPDATE_CYCLE)),
                standard,
                registers,
                view,
            );
        }
        if cycles.contains(&BASE_UPDATE_CYCLE) {
            self.finish_row();
        }
        let start = start_cycle(standard);
        if cycles.end <= start {
            return;
        }
        let on_line = each(enabled)
            .filter(|&sprite| registers.sprite_y(sprite) == line as u8)
            .fold(0, |mask, sprite| mask | 1 << sprite);
        for cycle in cycles.start.max(start)..cycles.end.min(start + 2) {
            let starting = on_line & !self.fetching;
            self.is_late = cycle != start && starting & 1 != 0;
            self.fetching |= starting;
            self.repeating &= !starting;
            each(starting).for_each(|sprite| self.mc_base[usize::from(sprite)] = 0);
            if cycle == EXPANSION_CYCLE {
                self.repeating ^= self.fetching & registers[SPRITE_TALL];
            }
        }
        if cycles.contains(&display_cycle(standard)) {
            each(self.fetching)
                .map(usize::from)
                .for_each(|index| self.mc[index] = self.mc_base[index]);
            self.displayed = (self.displayed | on_line) & self.fetching;
        }
        if cycles.end > first_slot {
            self.fetch(&(cycles.start.max(first_slot)..cycles.end), standard, registers, view);
        }
    }

    fn finish_row(&mut self) {
        for sprite in each(self.fetching & !self.repeating) {
            let index = usize::from(sprite);
            self.mc_base[index] = self.mc[index];
            if self.mc[index] == LAST_BYTE {
                self.fetching &= !(1 << sprite);
            }
        }
    }

    /// A sprite that is not being fetched takes whatever is on the bus. That shows if it starts
    /// to the right of its own slot.
    fn fetch(
        &mut self,
        cycles: &Range<u16>,
        standard: Standard,
        registers: &Registers,
        view: &View,
    ) {
        for sprite in each(self.fetching | registers[SPRITE_ENABLE]) {
            let index = usize::from(sprite);
            if cycles.contains(&slot(standard, sprite, 0)) {
                self.pointers[index] = view.byte(registers.sprite_pointer_address(sprite));
                let byte = self.next_byte(sprite, view).filter(|_| sprite != 0 || !self.is_late);
                self.data[index][0] = byte.unwrap_or(0xFF);
            }
            if cycles.contains(&slot(standard, sprite, 1)) {
                let middle = self.next_byte(sprite, view);
                self.data[index][1] = middle.unwrap_or_else(|| view.byte(IDLE_ADDRESS));
                self.data[index][2] = self.next_byte(sprite, view).unwrap_or(0xFF);
                self.fetched |= 1 << sprite;
            }
        }
    }

    fn next_byte(&mut self, sprite: u8, view: &View) -> Option<u8> {
        let index = usize::from(sprite);
        (self.fetching & 1 << sprite != 0).then(|| {
            let offset = self.mc[index] & COUNTER_MASK;
            self.mc[index] = (offset + 1) & COUNTER_MASK;
            view.byte(u16::from(self.pointers[index]) << 6 | u16::from(offset))
        })
    }

    /// The processor accesses the chip in `cycle`, and a sprite without the bus picks that up.
    pub fn overhear(&mut self, cycle: u16, standard: Standard, value: u8) {
        let since_first =
            if cycle < BASE_UPDATE_CYCLE { cycle + standard.cycles_per_line() } else { cycle };
        if let Some(place @ 0..16) = since_first.checked_sub(slot(standard, 0, 0)) {
            self.data[usize::from(place / 2)][usize::from(place % 2 * 2)] = value;
        }
    }

    /// [`SPRITE_TALL`] is written in `cycle`. Clearing a bit just before the counters are updated
    /// mixes them, which demos use to "crunch" a sprite.
    pub fn set_tall(&mut self, tall: u8, cycle: u16) {
        if cycle == BASE_UPDATE_CYCLE - 1 {
            for index in each(self.repeating & !tall).map(usize::from) {
                let (mc, base) = (self.mc[index], self.mc_base[index]);
                self.mc[index] = 0x2A & (mc & base) | 0x15 & (mc | base);
            }
        }
        self.repeating &= tall;
    }
}

//! The eight shifters that put sprites over the graphics, and their collisions.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::graphics::FOREGROUND;
use super::registers::{
    Registers, SPRITE_BEHIND, SPRITE_COLOUR, SPRITE_MULTICOLOUR, SPRITE_SHARED_0, SPRITE_SHARED_1,
    SPRITE_WIDE,
};
use super::sprite_dma::{SpriteDma, display_cycle, each, slot};
use crate::standard::Standard;

/// The pixel of a line, at eight to a cycle, that sprite coordinate 0 names.
pub const X_ORIGIN: usize = 15 * 8;
const NOWHERE: usize = usize::MAX;

/// The pixels of a line at which something happens to one sprite.
struct Landmarks {
    /// Where the beam matches its X coordinate. An NTSC line has eight coordinates twice.
    starts: [usize; 2],
    /// Its shifter stands still during its fetch; on the way it is stopped, then loaded.
    freeze: usize,
    stop: usize,
    load: usize,
    thaw: usize,
    /// It learns whether it is displayed in the coming line.
    arm: usize,
}

impl Landmarks {
    #[inline]
    fn of(sprite: u8, standard: Standard, shown: &Registers) -> Self {
        let x = usize::from(shown.sprite_x(sprite));
        let starts = match (standard, x) {
            (Standard::Ntsc, 0x180..0x188) => [x + X_ORIGIN, x + X_ORIGIN + 8],
            (_, 0..0x188) => [x + X_ORIGIN, NOWHERE],
            (Standard::Pal, 0x188..0x1F8) => [x - 0x180, NOWHERE],
            (Standard::Pal, _) => [NOWHERE; 2],
            (Standard::Ntsc, 0x188..0x190) => [x + X_ORIGIN + 8, NOWHERE],
            (Standard::Ntsc, _) => [x - 0x188, NOWHERE],
        };
        let after_slot = |cycles: u16| 8 * usize::from(slot(standard, sprite, cycles));
        Self {
            starts,
            freeze: after_slot(1) + 3,
            stop: after_slot(2) + 2,
            load: after_slot(2) + 4,
            thaw: after_slot(2) + 7,
            arm: arm_pixel(standard),
        }
    }

    fn is_frozen(&self, pixel: usize) -> bool {
        if self.freeze < self.thaw {
            (self.freeze..self.thaw).contains(&pixel)
        } else {
            !(self.thaw..self.freeze).contains(&pixel)
        }
    }

    /// The first one after `pixel` that matters, or `end`.
    #[inline]
    fn next(&self, pixel: usize, end: usize, is_running: bool) -> usize {
        let nearer = |end: usize, mark: usize| if mark > pixel { end.min(mark) } else { end };
        let end =
            [self.starts[0], self.starts[1], self.load, self.arm].into_iter().fold(end, nearer);
        if is_running {
            [self.freeze, self.stop, self.thaw].into_iter().fold(end, nearer)
        } else {
            end
        }
    }
}

fn arm_pixel(standard: Standard) -> usize {
    8 * usize::from(display_cycle(standard) + 1) + 4
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Shifter {
    /// 24 bits, at the top.
    bits: u32,
    /// The two bits being shown. A single set bit counts as 2.
    value: u8,
    /// The next pixel takes a new bit, which in a wide sprite only every second one does.
    shifts: bool,
    starts_pair: bool,
}

/// Sprites that met each other, and sprites that met foreground graphics.
#[derive(Default)]
pub struct Collisions {
    pub sprites: u8,
    pub data: u8,
}

/// Masks have a bit for each sprite.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sprites {
    shifters: [Shifter; 8],
    /// Waiting for the beam to reach their X coordinate.
    armed: u8,
    running: u8,
}

impl Sprites {
    pub fn busy(&self, dma: &SpriteDma) -> u8 {
        self.armed | self.running | dma.displayed | dma.fetched
    }

    /// Makes these sprites no longer [`Self::busy`].
    pub fn remove(&mut self, sprites: u8, dma: &mut SpriteDma) {
        for mask in [&mut self.armed, &mut self.running, &mut dma.displayed, &mut dma.fetched] {
            *mask &= !sprites;
        }
    }

    /// A sprite whose multicolour bit changes loses its place in the pair.
    pub fn change_multicolour(&mut self, changed: u8) {
        each(changed).for_each(|sprite| self.shifters[usize::from(sprite)].starts_pair = false);
    }

    /// A cycle of this line, from `cycle` on, before which no sprite draws a pixel.
    pub fn next_drawing(&self, cycle: u16, standard: Standard, shown: &Registers) -> u16 {
        if self.running != 0 {
            return cycle;
        }
        let starts =
            each(self.armed).flat_map(|sprite| Landmarks::of(sprite, standard, shown).starts);
        let cycles = starts.chain([arm_pixel(standard)]).map(|pixel| pixel / 8);
        let last = usize::from(standard.cycles_per_line());
        cycles.filter(|&start| start >= usize::from(cycle)).fold(last, usize::min) as u16
    }

    /// Draws over the graphics in `line`. `cover` is scratch space of the same size.
    pub fn draw(
        &mut self,
        pixels: Range<usize>,
        dma: &mut SpriteDma,
        standard: Standard,
        shown: &Registers,
        line: &mut [u8],
        cover: &mut [u8],
    ) -> Collisions {
        let mut collisions = Collisions::default();
        cover[pixels.clone()].fill(0);
        for sprite in each(self.busy(dma)) {
            let (bit, marks) = (1 << sprite, Landmarks::of(sprite, standard, shown));
            let shifter = &mut self.shifters[usize::from(sprite)];
            let mut at = pixels.start;
            while at < pixels.end {
                if at == marks.stop {
                    self.running &= !bit;
                }
                if at == marks.load && dma.fetched & bit != 0 {
                    let [high, middle, low] = dma.data[usize::from(sprite)];
                    shifter.bits = u32::from_be_bytes([high, middle, low, 0]);
                    dma.fetched &= !bit;
                }
                if at == marks.arm {
                    self.armed = self.armed & !bit | dma.displayed & bit;
                }
                let can_start = self.armed & !self.running & bit != 0;
                if can_start && marks.starts.contains(&at) && !marks.is_frozen(at) {
                    (shifter.shifts, shifter.starts_pair) = (true, true);
                    self.running |= bit;
                }
                let is_running = self.running & bit != 0;
                let end = marks.next(at, pixels.end, is_running);
                if is_running {
                    let canvas = line[at..end].iter_mut().zip(&mut cover[at..end]);
                    if !shifter.draw(sprite, marks.is_frozen(at), shown, canvas, &mut collisions) {
                        self.running &= !bit;
                    }
                }
                at = end;
            }
        }
        collisions
    }
}

impl Shifter {
    /// Draws on pixels, each paired with the mask of the sprites already on it. Returns false once
    /// it has run empty.
    #[inline]
    fn draw<'a>(
        &mut self,
        sprite: u8,
        is_frozen: bool,
        shown: &Registers,
        canvas: impl Iterator<Item = (&'a mut u8, &'a mut u8)>,
        collisions: &mut Collisions,
    ) -> bool {
        let bit = 1 << sprite;
        let is_multicolour = shown.has(SPRITE_MULTICOLOUR, bit);
        let is_wide = shown.has(SPRITE_WIDE, bit);
        let hidden_by = if shown.has(SPRITE_BEHIND, bit) { FOREGROUND } else { 0 };
        let inks =
            [0, shown[SPRITE_SHARED_0], shown[SPRITE_COLOUR + sprite], shown[SPRITE_SHARED_1]];
        for (pixel, cover) in canvas {
            if self.bits == 0 && self.value == 0 {
                return false;
            }
            if !is_frozen {
                if self.shifts {
                    if !is_multicolour {
                        self.value = (self.bits >> 31) as u8 * 2;
                    } else if self.starts_pair {
                        self.value = (self.bits >> 30) as u8;
                    }
                    self.starts_pair ^= is_multicolour;
                    self.bits <<= 1;
                }
                self.shifts = !(is_wide && self.shifts);
            }
            if self.value == 0 {
                continue;
            }
            if *pixel & FOREGROUND != 0 {
                collisions.data |= bit;
            }
            if *cover != 0 {
                collisions.sprites |= *cover | bit;
            } else if *pixel & hidden_by == 0 {
                *pixel = *pixel & FOREGROUND | inks[usize::from(self.value & 3)];
            }
            *cover |= bit;
        }
        true
    }
}

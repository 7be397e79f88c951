//! The bitplane shift registers, which turn planar words into one sample for each pixel.
//!
//! A write to BPL1DAT sets all six data registers aside. The odd and the even planes then each take
//! their words at the next pixel that matches their delay in BPLCON1, if BPLCON0 shows them by then.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::custom::DisplayMode;

/// Room for a row of high-resolution samples, and a word that runs past its end.
pub const SAMPLES: usize = 1024;

/// Each bit of a byte in a byte of its own, the highest first.
const SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        table[byte] |= ((byte >> (7 - bit) & 1) as u64) << (8 * bit);
        index += 1;
    }
    table
};

/// The data registers, as they were set aside at a pixel.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Load {
    pub x: u16,
    pub words: [u16; 6],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shifters {
    shifting: [u16; 6],
    set_aside: [u16; 6],
    /// Whether the odd and the even planes have yet to take the words set aside.
    waiting: [bool; 2],
}

/// Which planes a pass handles: from `FIRST`, every `STEP`th.
struct Planes<const FIRST: usize, const STEP: usize>;

impl<const FIRST: usize, const STEP: usize> Planes<FIRST, STEP> {
    #[inline(always)]
    fn each(mut visit: impl FnMut(usize)) {
        for index in 0..6 / STEP {
            visit(FIRST + index * STEP);
        }
    }

    #[inline(always)]
    fn to_samples(words: &[u16; 6]) -> [u8; 16] {
        let mut halves = [0u64; 2];
        Self::each(|plane| {
            for (half, byte) in halves.iter_mut().zip(words[plane].to_be_bytes()) {
                *half |= SPREAD[usize::from(byte)] << plane;
            }
        });
        bytemuck::cast(halves.map(u64::to_le_bytes))
    }
}

/// The first pixel from `x` on at which planes with this delay take their words.
#[inline]
pub fn taken_at(x: u16, delay: u16, mode: DisplayMode) -> u16 {
    x + ((delay + 1).wrapping_sub(x) & if mode.is_hires() { 7 } else { 15 })
}

/// A stretch of a row in which the settings stay the same.
pub struct Span<'a> {
    pub pixels: Range<u16>,
    pub loads: &'a [Load],
    pub mode: DisplayMode,
    /// BPLCON1.
    pub delays: u16,
    /// Before this pixel, words are taken for the planes of this mode instead.
    pub lingering_planes: Option<(u16, DisplayMode)>,
}

impl Span<'_> {
    /// The words as they are taken at pixel `x`: zero for the planes that are off.
    #[inline(always)]
    fn taken(&self, x: u16, words: &[u16; 6]) -> [u16; 6] {
        let lingering = self.lingering_planes.filter(|&(until, _)| x < until);
        let shown = lingering.map_or(self.mode, |(_, mode)| mode).planes_shown();
        std::array::from_fn(|plane| if plane < shown { words[plane] } else { 0 })
    }
}

impl Shifters {
    /// Whether every sample will be zero until the next load.
    pub fn is_empty(&self) -> bool {
        self.shifting == [0; 6] && !self.is_waiting()
    }

    /// Whether words have been set aside that some planes have yet to take.
    pub fn is_waiting(&self) -> bool {
        self.waiting != [false; 2]
    }

    /// Fills the start of `samples` with the span's: one a pixel, or two in high resolution.
    pub fn run(&mut self, span: &Span, samples: &mut [u8; SAMPLES]) {
        let (odd_delay, even_delay) = (span.delays & 15, span.delays >> 4 & 15);
        if odd_delay == even_delay && self.waiting[0] == self.waiting[1] {
            self.waiting = [self.pass::<0, 1>(span, odd_delay, samples); 2];
        } else {
            let mut even = [0; SAMPLES];
            self.waiting = [
                self.pass::<0, 2>(span, odd_delay, samples),
                self.pass::<1, 2>(span, even_delay, &mut even),
            ];
            let count = span.pixels.len() << u8::from(span.mode.is_hires());
            samples[..count].iter_mut().zip(even).for_each(|(odd, even)| *odd |= even);
        }
        if let Some(last) = span.loads.last() {
            self.set_aside = last.words;
        }
    }

    /// Runs some of the planes, and says whether they are left waiting.
    fn pass<const FIRST: usize, const STEP: usize>(
        &mut self,
        span: &Span,
        delay: u16,
        samples: &mut [u8; SAMPLES],
    ) -> bool {
        let Range { start, end } = span.pixels;
        let hires = u8::from(span.mode.is_hires());
        samples[..span.pixels.len() << hires].fill(0);
        let mut show = |x: u16, words: &[u16; 6]| {
            samples[usize::from(x - start) << hires..][..16]
                .copy_from_slice(&Planes::<FIRST, STEP>::to_samples(words));
        };

        let mut current = (start, self.shifting);
        show(start, &self.shifting);
        let mut waiting = self.waiting[FIRST].then_some((start, &self.set_aside));
        let arrivals = span.loads.iter().map(|load| (load.x, Some(&load.words)));
        for (x, arriving) in arrivals.chain([(end, None)]) {
            if let Some((since, words)) = waiting {
                let taken_at = taken_at(since, delay, span.mode);
                if taken_at < x {
                    current = (taken_at, span.taken(taken_at, words));
                    show(taken_at, &current.1);
                    waiting = None;
                }
            }
            waiting = arriving.map(|words| (x, words)).or(waiting);
        }

        let (shifted, words) = (u32::from(end - current.0) << hires, current.1);
        let is_waiting = waiting.is_some();
        Planes::<FIRST, STEP>::each(|plane| {
            self.shifting[plane] = words[plane].checked_shl(shifted).unwrap_or(0);
        });
        is_waiting
    }
}

//! The eight sprites' registers and shifters.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Change;
use crate::custom;

pub const ATTACHED: u16 = 0x80;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sprite {
    pub position: u16,
    pub control: u16,
    pub data: [u16; 2],
    pub is_armed: bool,
    shifting: [u16; 2],
}

impl Sprite {
    /// The value of Denise's counter at which the sprite starts. It shows a pixel later.
    pub fn start(&self) -> u16 {
        (self.position & 0xFF) << 1 | self.control & 1
    }

    pub fn is_attached(&self) -> bool {
        self.control & ATTACHED != 0
    }

    fn is_idle(&self) -> bool {
        self.shifting == [0; 2] && (!self.is_armed || self.data == [0; 2])
    }
}

/// What the sprites show at one pixel: two bits for each, and above them a bit for each pair that
/// is attached.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpritePixel(u32);

impl SpritePixel {
    /// The pair in front, and the colour register it shows.
    #[inline]
    pub fn front(self) -> (u16, u8) {
        let pair = self.0.trailing_zeros() / 4 % 4;
        let bits = (self.0 >> (4 * pair) & 15) as u8;
        let colour = match bits & 3 {
            _ if self.0 >> (16 + pair) & 1 != 0 => bits,
            0 => 4 * pair as u8 + (bits >> 2),
            even => 4 * pair as u8 + even,
        };
        (pair as u16, 16 + colour)
    }

    /// A bit for each pair that can collide here. An odd sprite counts if its bit of `odd` is set.
    #[inline]
    pub fn colliding_pairs(self, odd: u16) -> u16 {
        (0..4).fold(0, |pairs, pair| {
            let counted = if odd >> pair & 1 != 0 { 15 } else { 3 };
            pairs | u16::from(self.0 >> (4 * pair) & counted != 0) << pair
        })
    }
}

/// The sprite pixels of a row.
#[derive(Clone)]
pub struct SpriteLayer {
    pixels: [SpritePixel; 512],
    /// A bit for each pixel at which a sprite shows. The other pixels hold nothing of meaning.
    opaque: [u64; 8],
}

impl SpriteLayer {
    pub fn new() -> Self {
        Self { pixels: [SpritePixel(0); 512], opaque: [0; 8] }
    }

    pub fn is_empty(&self) -> bool {
        self.opaque == [0; 8]
    }

    /// A copy that lacks the sprites which have a bit in `hidden`.
    pub fn without(&self, hidden: u8) -> Self {
        let gone: u32 =
            (0..8).map(|sprite| (3 * u32::from(hidden >> sprite & 1)) << (2 * sprite)).sum();
        let mut rest = Self::new();
        self.for_each_in(0..512, |x, SpritePixel(bits)| {
            if bits & !gone & 0xFFFF != 0 {
                rest.add(x, bits & !gone);
            }
        });
        rest
    }

    #[inline]
    fn add(&mut self, x: u16, bits: u32) {
        let x = usize::from(x % 512);
        let (word, bit) = (&mut self.opaque[x / 64], 1 << (x % 64));
        self.pixels[x].0 = bits | if *word & bit != 0 { self.pixels[x].0 } else { 0 };
        *word |= bit;
    }

    #[inline]
    pub fn for_each_in(&self, range: Range<u16>, mut visit: impl FnMut(u16, SpritePixel)) {
        for (first, mut bits) in (0..).step_by(64).zip(self.opaque) {
            let from = |x: u16| u64::MAX.checked_shl(x.saturating_sub(first).into()).unwrap_or(0);
            bits &= from(range.start) & !from(range.end);
            while bits != 0 {
                let x = first + bits.trailing_zeros() as u16;
                visit(x, self.pixels[usize::from(x % 512)]);
                bits &= bits - 1;
            }
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sprites(pub [Sprite; 8]);

impl Sprites {
    #[inline]
    pub fn are_idle(&self) -> bool {
        self.0.iter().all(Sprite::is_idle)
    }

    /// Draws `pixels` into `layer`, making the `changes` among them. `locate` gives the pixel at
    /// which Denise's counter has a value.
    pub fn run(
        &mut self,
        pixels: Range<u16>,
        changes: &[Change],
        locate: impl Fn(u16) -> u16,
        layer: &mut SpriteLayer,
    ) {
        layer.opaque = [0; 8];
        if changes.is_empty() && self.are_idle() {
            return;
        }
        let mut drawn_to = [pixels.start; 4];
        for change in changes {
            let number = usize::from(change.offset.wrapping_sub(custom::SPR0POS)) / 8 % 8;
            let from = std::mem::replace(&mut drawn_to[number / 2], change.x);
            self.run_pair(number / 2, from..change.x, &locate, layer);
            let sprite = &mut self.0[number];
            match change.offset & 6 {
                0 => sprite.position = change.value,
                2 => (sprite.control, sprite.is_armed) = (change.value, false),
                4 => (sprite.data[0], sprite.is_armed) = (change.value, true),
                _ => sprite.data[1] = change.value,
            }
        }
        for (pair, from) in drawn_to.into_iter().enumerate() {
            self.run_pair(pair, from..pixels.end, &locate, layer);
        }
    }

    #[inline]
    fn run_pair(
        &mut self,
        pair: usize,
        pixels: Range<u16>,
        locate: impl Fn(u16) -> u16,
        layer: &mut SpriteLayer,
    ) {
        let attached = u32::from(self.0[2 * pair + 1].is_attached()) << (16 + pair);
        for number in [2 * pair, 2 * pair + 1] {
            let sprite = &mut self.0[number];
            if sprite.is_idle() {
                continue;
            }
            let mut shift_out = |[mut low, mut high]: [u16; 2], pixels: Range<u16>| {
                for x in pixels {
                    if low | high == 0 {
                        break;
                    }
                    let bits = u32::from(low >> 15 | high >> 15 << 1);
                    if bits != 0 {
                        layer.add(x, bits << (2 * number) | attached);
                    }
                    (low, high) = (low << 1, high << 1);
                }
                [low, high]
            };
            let first = locate(sprite.start()).saturating_add(1);
            sprite.shifting = if sprite.is_armed && pixels.contains(&first) {
                shift_out(sprite.shifting, pixels.start..first);
                shift_out(sprite.data, first..pixels.end)
            } else {
                shift_out(sprite.shifting, pixels.clone())
            };
        }
    }
}

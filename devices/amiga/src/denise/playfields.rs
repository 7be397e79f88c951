//! What a bitplane sample means: its colour register, its depth, and what it collides with.

use serde::{Deserialize, Serialize};

use crate::custom::DisplayMode;

const ODD_PLANES: u8 = 0b01_0101;
const EVEN_PLANES: u8 = 0b10_1010;
const SECOND_IN_FRONT: u16 = 0x40;

/// The bits of CLXDAT for each set of sprite pairs that meet one another.
const PAIR_COLLISIONS: [u16; 16] = {
    const MEETINGS: [usize; 6] = [0b0011, 0b0101, 0b1001, 0b0110, 0b1010, 0b1100];
    let mut table = [0; 16];
    let mut index = 0;
    while index < 16 * 6 {
        let (pairs, meeting) = (index / 6, index % 6);
        if pairs & MEETINGS[meeting] == MEETINGS[meeting] {
            table[pairs] |= 0x200 << meeting;
        }
        index += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Playfields {
    pub mode: DisplayMode,
    /// BPLCON2.
    pub priorities: u16,
    /// CLXCON.
    pub collision_control: u16,
}

impl Playfields {
    /// The number of sprite pairs in front of the first and of the second playfield.
    #[inline]
    fn depths(self) -> [u16; 2] {
        [self.priorities & 7, self.priorities >> 3 & 7]
    }

    /// Whether each sample is the number of its colour register.
    pub fn is_direct(self) -> bool {
        !self.mode.is_dual_playfield() && self.depths()[1] < 5
    }

    /// The colour register for a sample; from 32 on, at half brightness. A depth above 4 is not
    /// meant to be used: it blanks a dual playfield, and lets plane 5 hide the others of a single one.
    #[inline]
    pub fn colour(self, sample: u8) -> u8 {
        let [first_depth, second_depth] = self.depths();
        if !self.mode.is_dual_playfield() {
            return if second_depth > 4 && sample & 0x10 != 0 { sample & 0x30 } else { sample };
        }
        let gather = |bits: u8| bits & 1 | bits >> 1 & 2 | bits >> 2 & 4;
        let (first, second) = (gather(sample), gather(sample >> 1));
        if second != 0 && (first == 0 || self.priorities & SECOND_IN_FRONT != 0) {
            if second_depth > 4 { 0 } else { 8 + second }
        } else if first_depth > 4 {
            0
        } else {
            first
        }
    }

    /// Whether a sample covers this pair of sprites. A single playfield has the second's depth.
    #[inline]
    pub fn hides(self, sample: u8, pair: u16) -> bool {
        let [first_depth, second_depth] = self.depths();
        if self.mode.is_dual_playfield() {
            sample & ODD_PLANES != 0 && first_depth <= pair
                || sample & EVEN_PLANES != 0 && second_depth <= pair
        } else {
            sample != 0 && second_depth <= pair
        }
    }

    /// The planes of a sample that CLXCON looks at and that differ from what it asks for.
    #[inline]
    fn mismatches(self, sample: u8) -> u8 {
        (sample ^ self.collision_control as u8) & (self.collision_control >> 6) as u8 & 0x3F
    }

    /// Whether the two playfields collide in any of these samples.
    pub fn collide(self, samples: &[u8]) -> bool {
        samples.iter().fold(false, |found, &sample| found | (self.mismatches(sample) == 0))
    }

    /// The bits of CLXDAT for these sprite pairs over a sample.
    #[inline]
    pub fn sprite_collisions(self, sample: u8, pairs: u16) -> u16 {
        let mismatches = self.mismatches(sample);
        // In a single playfield the odd planes match only if the even ones do too.
        let odd_planes = if self.mode.is_dual_playfield() { ODD_PLANES } else { u8::MAX };
        let with_odd = if mismatches & odd_planes == 0 { pairs << 1 } else { 0 };
        let with_even = if mismatches & EVEN_PLANES == 0 { pairs << 5 } else { 0 };
        PAIR_COLLISIONS[usize::from(pairs % 16)] | with_odd | with_even
    }
}

//! The 6510's I/O port at addresses 0 and 1, whose low bits switch the ROMs and chips in and out.

use serde::{Deserialize, Serialize};

use super::marks;

const LORAM: u8 = 0x01;
const HIRAM: u8 = 0x02;
const CHAREN: u8 = 0x04;
/// The banking lines and the tape's key switch.
const PULLED_UP: u8 = 0x17;
/// As inputs these keep the level that they last drove: the tape's data line, and two without pins.
const FLOATING: u8 = 0xC8;
const FADING: [u8; 2] = [0x40, 0x80];
const FADE_CYCLES: u64 = 350_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Port {
    direction: u8,
    data: u8,
    charge: u8,
    /// When bits 6 and 7 were last driven.
    driven_at: [u64; 2],
}

impl Port {
    pub fn read(&self, address: u16, now: u64) -> u8 {
        if address == 0 {
            return self.direction;
        }
        let faded = FADING.into_iter().zip(self.driven_at);
        let faded = faded.filter(|&(_, time)| now.saturating_sub(time) > FADE_CYCLES);
        let charge = faded.fold(self.charge & FLOATING, |charge, (bit, _)| charge & !bit);
        self.data & self.direction | (PULLED_UP | charge) & !self.direction
    }

    pub fn write(&mut self, address: u16, value: u8, now: u64) {
        for (bit, time) in FADING.into_iter().zip(&mut self.driven_at) {
            if self.direction & bit != 0 {
                *time = now;
            }
        }
        *if address == 0 { &mut self.direction } else { &mut self.data } = value;
        self.charge = self.charge & !self.direction | self.data & self.direction;
    }

    /// The [`marks`] of what is switched in over the RAM.
    pub fn mapped(&self) -> u16 {
        let lines = self.data | !self.direction;
        let when = |condition: bool, mark: u16| if condition { mark } else { 0 };
        let is_all_ram = lines & (LORAM | HIRAM) == 0;
        when(lines & (LORAM | HIRAM) == LORAM | HIRAM, marks::BASIC)
            | when(lines & HIRAM != 0, marks::KERNAL)
            | when(!is_all_ram, if lines & CHAREN != 0 { marks::CHIPS } else { marks::FONT })
    }
}

//! The 6510's I/O port at addresses 0 and 1, whose low bits switch the ROMs and chips in and out.

use serde::{Deserialize, Serialize};
use trap15_asm::format::crt::{Mode, ROMH, ROML, ULTIMAX_ROMH, WINDOW};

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

    /// What is switched in over the RAM, with a cartridge in this mode: the [`marks`] of the C64's
    /// own parts, and a bit for each 8 KB in which the cartridge's ROM is seen.
    pub fn mapped(&self, cartridge: Mode) -> (u16, u8) {
        let lines = self.data | !self.direction;
        let [loram, hiram, charen] = [LORAM, HIRAM, CHAREN].map(|line| lines & line != 0);
        let when = |condition: bool, mark: u16| if condition { mark } else { 0 };
        let window = |is_seen: bool, at: u16| u8::from(is_seen) << (usize::from(at) / WINDOW);
        if cartridge == Mode::Ultimax {
            return (marks::CHIPS, window(true, ROML) | window(true, ULTIMAX_ROMH));
        }
        let is_16k = cartridge == Mode::Rom16K;
        let own = when(loram && hiram && !is_16k, marks::BASIC)
            | when(hiram, marks::KERNAL)
            | when(charen && (loram || hiram), marks::CHIPS)
            | when(!charen && (hiram || (loram && !is_16k)), marks::FONT);
        (
            own,
            window(loram && hiram && cartridge != Mode::Off, ROML) | window(hiram && is_16k, ROMH),
        )
    }
}

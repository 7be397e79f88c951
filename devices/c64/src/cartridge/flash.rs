//! The commands of an Am29F040B flash chip, with its data sheet's typical times.
//!
//! A command changes the memory at once, and the chip then shows its status in place of the memory
//! for as long as the work would take. An erase cannot be suspended.

use serde::{Deserialize, Serialize};

pub const SECTOR_SIZE: usize = 0x1_0000;

/// A command is these two writes, and then its code at the first address.
const UNLOCK: [(u16, u8); 2] = [(0x555, 0xAA), (0x2AA, 0x55)];
/// The address lines that commands look at.
const COMMAND_LINES: u16 = 0x7FF;
const IDENTIFY: u8 = 0x90;
const PROGRAM: u8 = 0xA0;
const ERASE: u8 = 0x80;
const WHOLE_CHIP: u8 = 0x10;
const SECTOR: u8 = 0x30;
const RESET: u8 = 0xF0;
/// The maker, the device, and that no sector is protected.
const IDENTITY: [u8; 4] = [0x01, 0xA4, 0x00, 0x00];

// A cycle is near enough a microsecond.
const PROGRAM_CYCLES: u64 = 7;
const SECTOR_CYCLES: u64 = 1_000_000;
const CHIP_CYCLES: u64 = 8_000_000;
/// An erase waits this long for further sectors.
const SECTOR_WAIT_CYCLES: u64 = 50;

// Bits of the status.
const NOT_DATA: u8 = 0x80;
const TOGGLE: u8 = 0x40;
const TIMED_OUT: u8 = 0x20;
const ERASE_BEGUN: u8 = 0x08;

/// What a write does to the memory, at its own address.
pub enum Effect {
    Program,
    EraseSector,
    EraseChip,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum State {
    #[default]
    Reading,
    Identifying,
    AwaitingByte,
    AwaitingErase,
    Programming {
        value: u8,
        until: u64,
    },
    /// A bit was to go from 0 to 1, which only an erase can do. It stays so until a reset.
    Failed {
        value: u8,
    },
    Erasing {
        from: u64,
        until: u64,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Flash {
    state: State,
    /// How many of the [`UNLOCK`] writes have come.
    unlocked: u8,
    toggle: bool,
}

impl Flash {
    fn state_in(&self, cycle: u64) -> State {
        match self.state {
            State::Programming { until, .. } | State::Erasing { until, .. } if until <= cycle => {
                State::Reading
            }
            state => state,
        }
    }

    /// What a read in `cycle` gives, unless that is the memory.
    #[inline]
    pub fn answer(&self, address: u16, cycle: u64) -> Option<u8> {
        let status = match self.state_in(cycle) {
            State::Reading | State::AwaitingByte | State::AwaitingErase => return None,
            State::Identifying => return Some(IDENTITY[usize::from(address) % IDENTITY.len()]),
            State::Programming { value, .. } => !value & NOT_DATA,
            State::Failed { value } => !value & NOT_DATA | TIMED_OUT,
            State::Erasing { from, .. } if from <= cycle => ERASE_BEGUN,
            State::Erasing { .. } => 0,
        };
        Some(if self.toggle { status | TOGGLE } else { status })
    }

    #[inline]
    pub fn touch(&mut self) {
        self.toggle = !self.toggle;
    }

    /// `old` is what the memory holds at that address.
    pub fn write(&mut self, address: u16, value: u8, old: u8, cycle: u64) -> Option<Effect> {
        let (state, unlocked) =
            (self.state_in(cycle), usize::from(std::mem::take(&mut self.unlocked)));
        let write = (address & COMMAND_LINES, value);
        let is_unlocked = unlocked == UNLOCK.len();
        let is_command = |code| is_unlocked && write == (UNLOCK[0].0, code);
        let erase = |wait: u64, length: u64| State::Erasing {
            from: cycle + wait,
            until: (cycle + wait).saturating_add(length),
        };
        let effect;
        (self.state, effect) = match state {
            State::AwaitingByte if value & !old != 0 => {
                (State::Failed { value }, Some(Effect::Program))
            }
            State::AwaitingByte => {
                (State::Programming { value, until: cycle + PROGRAM_CYCLES }, Some(Effect::Program))
            }
            State::Erasing { from, until } if cycle < from && value == SECTOR => {
                let length = until.saturating_sub(from).saturating_add(SECTOR_CYCLES);
                (erase(SECTOR_WAIT_CYCLES, length), Some(Effect::EraseSector))
            }
            State::Programming { .. } | State::Erasing { .. } => (state, None),
            _ if value == RESET => (State::Reading, None),
            State::Failed { .. } => (state, None),
            _ if UNLOCK.get(unlocked) == Some(&write) => {
                self.unlocked = unlocked as u8 + 1;
                (state, None)
            }
            State::AwaitingErase if is_command(WHOLE_CHIP) => {
                (erase(0, CHIP_CYCLES), Some(Effect::EraseChip))
            }
            State::AwaitingErase if is_unlocked && value == SECTOR => {
                (erase(SECTOR_WAIT_CYCLES, SECTOR_CYCLES), Some(Effect::EraseSector))
            }
            State::AwaitingErase => (State::Reading, None),
            _ if is_command(IDENTIFY) => (State::Identifying, None),
            _ if is_command(PROGRAM) => (State::AwaitingByte, None),
            _ if is_command(ERASE) => (State::AwaitingErase, None),
            _ => (state, None),
        };
        effect
    }

    pub fn activity(&self, cycle: u64) -> &'static str {
        match self.state_in(cycle) {
            State::Reading if self.unlocked == 0 => "reading",
            State::Reading | State::AwaitingByte | State::AwaitingErase => "taking a command",
            State::Identifying => "giving its identity",
            State::Programming { .. } => "programming",
            State::Failed { .. } => "failed to turn a 0 into a 1; it needs a reset ($F0)",
            State::Erasing { .. } => "erasing",
        }
    }
}

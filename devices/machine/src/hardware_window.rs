//! A teaching board of digits, LEDs, switches, push buttons and interrupt timers.

use serde::{Deserialize, Serialize};

/// The board at one moment. In each byte, bit 7 is the leftmost device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HardwareWindow {
    /// Eight 7-segment digits from the left. Bits 0 to 7 light the top, upper right, lower right,
    /// bottom, lower left, upper left and middle segments, and the point.
    pub digits: Mapped<[u8; 8]>,
    /// 1 is lit.
    pub leds: Mapped<u8>,
    /// 1 is up.
    pub switches: Mapped<u8>,
    /// 0 while held.
    pub buttons: Mapped<u8>,
    /// For each interrupt level from 1 to 7, its timer's interval in milliseconds if it runs.
    pub timers: [Option<u32>; 7],
}

/// A device's state, and where the program finds it in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapped<T> {
    pub address: u32,
    pub value: T,
}

/// Something that the user does to the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "NumberedSwitch", into = "NumberedSwitch")]
pub enum Switch {
    /// Sets the byte of the switches.
    Switches(u8),
    /// Sets the byte of the push buttons.
    Buttons(u8),
    Interrupt {
        level: u8,
    },
    Reset,
    /// An interval of 0 stops the timer.
    Timer {
        level: u8,
        milliseconds: u32,
    },
}

/// A [`Switch`] as scripts write it, in `set_switch(control, value)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NumberedSwitch {
    pub control: u16,
    pub value: u32,
}

/// A timer's control is this plus its level.
const TIMERS: u16 = 8;

impl TryFrom<NumberedSwitch> for Switch {
    type Error = String;

    fn try_from(NumberedSwitch { control, value }: NumberedSwitch) -> Result<Self, String> {
        Ok(match (control, value) {
            (0, _) => Self::Switches(value as u8),
            (1, _) => Self::Buttons(value as u8),
            (2, 1..=7) => Self::Interrupt { level: value as u8 },
            (2, _) => return Err(format!("{value} is not an interrupt level; they are 1 to 7")),
            (3, _) => Self::Reset,
            (9..=15, _) => Self::Timer { level: (control - TIMERS) as u8, milliseconds: value },
            _ => return Err(format!("{control} is not a control; they are 0 to 3 and 9 to 15")),
        })
    }
}

impl From<Switch> for NumberedSwitch {
    fn from(switch: Switch) -> Self {
        let (control, value) = match switch {
            Switch::Switches(byte) => (0, byte.into()),
            Switch::Buttons(byte) => (1, byte.into()),
            Switch::Interrupt { level } => (2, level.into()),
            Switch::Reset => (3, 0),
            Switch::Timer { level, milliseconds } => (TIMERS + u16::from(level), milliseconds),
        };
        Self { control, value }
    }
}

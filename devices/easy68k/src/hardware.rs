//! The hardware window. Its devices are ordinary bytes of memory, so a pane draws it by peeking.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use trap15_cpu::m68000::ADDRESS_MASK;

/// Where the devices lie. Users' settings and project files name these fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Addresses {
    /// Eight 7-segment digits from the left, at every other address. Bits 0 to 7 light the top,
    /// upper right, lower right, bottom, lower left, upper left and middle segments, and the point.
    pub digits: u32,
    /// Bit 7 is the leftmost, here and in the next two; 1 is lit.
    pub leds: u32,
    /// 1 is up.
    pub switches: u32,
    /// 0 while held.
    pub buttons: u32,
}

impl Default for Addresses {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Addresses {
    pub const USUAL: Self =
        Self { digits: 0xE0_0000, leds: 0xE0_0010, switches: 0xE0_0012, buttons: 0xE0_0014 };

    /// Each device's name, as in the fields, with its address to change.
    pub fn named(&mut self) -> [(&'static str, &mut u32); 4] {
        let Self { digits, leds, switches, buttons } = self;
        [("digits", digits), ("leds", leds), ("switches", switches), ("buttons", buttons)]
    }

    /// Whether every device is within memory.
    pub fn fit(&self) -> bool {
        self.digits <= ADDRESS_MASK - 14
            && self.leds.max(self.switches).max(self.buttons) <= ADDRESS_MASK
    }

    /// The words that the devices lie in.
    pub(crate) fn ranges(&self) -> [RangeInclusive<u32>; 4] {
        [(self.digits, 14), (self.leds, 0), (self.switches, 0), (self.buttons, 0)]
            .map(|(first, reach)| first & !1..=(first + reach) | 1)
    }
}

/// The numbers for [`trap15_machine::Event::Switch`].
pub mod control {
    /// The value is the new byte of the switches.
    pub const SWITCHES: u16 = 0;
    /// The value is the new byte of the push buttons.
    pub const BUTTONS: u16 = 1;
    /// Requests the interrupt whose level is the value.
    pub const INTERRUPT: u16 = 2;
    pub const RESET: u16 = 3;
    /// Add the level, from 1 to 7. The value is the interval in milliseconds; 0 stops the timer.
    pub const AUTO_INTERRUPT: u16 = 8;
}

/// The panel that lists the interrupt levels. The row of each, from 1 to 7, holds its level and
/// then its timer's interval in milliseconds, or nothing.
pub const INTERRUPTS_PANEL: &str = "easy68k-interrupts";

//! The hardware window. Its devices are ordinary bytes of memory.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use trap15_cpu::m68000::ADDRESS_MASK;
use trap15_machine::{HardwareWindow, Mapped};

use crate::state::Easy68k;

/// Where the devices lie. Users' settings and project files name these fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Addresses {
    /// The first of eight, which lie at every other address.
    pub digits: u32,
    pub leds: u32,
    pub switches: u32,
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

impl Easy68k {
    pub(crate) fn read_hardware(&self) -> HardwareWindow {
        let Addresses { digits, leds, switches, buttons } = self.hardware;
        let byte = |address| Mapped { address, value: self.flat.byte(address) };
        let segments = std::array::from_fn(|digit| self.flat.byte(digits + 2 * digit as u32));
        HardwareWindow {
            digits: Mapped { address: digits, value: segments },
            leds: byte(leds),
            switches: byte(switches),
            buttons: byte(buttons),
            timers: std::array::from_fn(|at| self.state.interrupts.timer_interval(at as u8 + 1)),
        }
    }
}

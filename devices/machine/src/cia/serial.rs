//! The serial port. As an output, timer A toggles the CNT pin, and a bit leaves every two toggles.
//! Nothing listens, so only the timing of the interrupt is modelled.

use serde::{Deserialize, Serialize};

const TOGGLES_PER_BYTE: u8 = 16;

/// Each delay line holds a bit for every coming cycle, the next one lowest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SerialPort {
    pub data: u8,
    /// Bytes written and not yet sent: one in the shift register, one in the data register.
    waiting: u8,
    toggles_left: u8,
    write_delay: u8,
    toggle_delay: u8,
    /// Underflows too close behind another to toggle CNT.
    missed_delay: u8,
    interrupt_delay: u8,
    /// A bit for each of the last cycles in which CNT was low, this one lowest.
    cnt_low: u8,
    /// A byte was cut short, which interrupts when the port next becomes an output.
    cut_short: bool,
    /// The bits that have come in so far, and how many they are.
    #[serde(default)]
    received: (u8, u8),
}

impl SerialPort {
    pub fn is_busy(&self) -> bool {
        self.waiting != 0 || self.toggles_left != 0
    }

    pub fn is_settled(&self) -> bool {
        self.write_delay | self.toggle_delay | self.missed_delay | self.interrupt_delay == 0
            && matches!(self.cnt_low, 0 | 0b111)
    }

    /// Runs a cycle, and tells whether the port raises its interrupt flag in it.
    pub fn tick(&mut self, timer_underflows: bool) -> bool {
        let interrupts = shift(&mut self.interrupt_delay);
        self.cnt_low = (self.cnt_low << 1 | self.cnt_low & 1) & 0b111;
        shift(&mut self.missed_delay);
        if shift(&mut self.write_delay) {
            self.waiting = self.waiting.min(1) + 1;
        }
        if shift(&mut self.toggle_delay) && self.toggles_left != 0 {
            self.cnt_low ^= 1;
            self.toggles_left -= 1;
            if self.toggles_left == 1 {
                self.interrupt_delay = 0b10;
                self.waiting = self.waiting.saturating_sub(1);
            }
        }
        if timer_underflows && self.is_busy() {
            if self.toggles_left == 0 {
                self.toggles_left = TOGGLES_PER_BYTE;
            }
            if self.toggle_delay | self.missed_delay == 0 {
                self.toggle_delay = 0b10;
            } else {
                self.missed_delay = 0b10;
            }
        }
        interrupts
    }

    /// Takes a bit from the SP pin, and gives the byte that it completes.
    pub fn shift_in(&mut self, bit: bool) -> Option<u8> {
        let (bits, count) = &mut self.received;
        (*bits, *count) = (*bits << 1 | u8::from(bit), count.wrapping_add(1) % 8);
        (*count == 0).then_some(*bits)
    }

    pub fn write(&mut self, value: u8, is_output: bool) {
        self.data = value;
        if is_output {
            self.write_delay |= 0b10;
        }
    }

    pub fn turn_round(&mut self, to_output: bool) {
        let about_to_toggle = self.toggle_delay & 1 != 0 && self.toggles_left != 2;
        *self = Self {
            data: self.data,
            interrupt_delay: if to_output && self.cut_short { 0b10 } else { self.interrupt_delay },
            cnt_low: self.cnt_low & !1,
            cut_short: !to_output && (self.cnt_low & 0b110 != 0 || about_to_toggle),
            ..Self::default()
        };
    }
}

/// Moves a delay line on, and tells whether a bit came out.
fn shift(line: &mut u8) -> bool {
    let due = *line & 1 != 0;
    *line >>= 1;
    due
}

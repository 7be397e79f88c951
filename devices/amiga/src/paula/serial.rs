//! The serial port's transmitter. Nothing is connected to its receiver.

use serde::{Deserialize, Serialize};

use crate::agnus::{Clock, NEVER};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Serial {
    /// SERPER.
    pub period: u16,
    buffer: Option<u16>,
    /// When the shift register will be empty.
    shifting_until: Option<Clock>,
}

impl Serial {
    pub fn write(&mut self, word: u16, now: Clock) {
        self.buffer = Some(word);
        self.shifting_until.get_or_insert(now + 1);
    }

    pub fn due(&self) -> Clock {
        self.shifting_until.unwrap_or(NEVER)
    }

    /// Starts to send the buffered word, if any, and gives its data byte.
    pub fn run(&mut self, now: Clock) -> Option<u8> {
        let word = self.buffer.take();
        self.shifting_until = word.map(|word| {
            // A start bit, and then the word up to its highest set bit, which is the stop bit.
            let bits = 1 + u16::BITS - word.leading_zeros();
            now + Clock::from(bits) * (Clock::from(self.period & 0x7FFF) + 1)
        });
        word.map(|word| word as u8)
    }

    /// SERDATR.
    pub fn status(&self, receive_interrupt: bool) -> u16 {
        const RECEIVE_LINE_IDLE: u16 = 0x0800;
        u16::from(receive_interrupt) << 14
            | u16::from(self.buffer.is_none()) << 13
            | u16::from(self.shifting_until.is_none()) << 12
            | RECEIVE_LINE_IDLE
    }
}

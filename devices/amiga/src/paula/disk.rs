//! The disk controller, which moves raw MFM between the drive and chip RAM.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::custom::interrupt;

/// A bit for each column in which disk DMA can happen.
pub const SLOTS: u64 = 1 << 7 | 1 << 9 | 1 << 11;

/// The bit of ADKCON that makes a read wait for DSKSYNC.
pub const WORD_SYNC: u16 = 0x0400;

const ENABLE: u16 = 0x8000;
const WRITE: u16 = 0x4000;
const FIFO_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Transfer {
    #[default]
    Off,
    AwaitSync,
    Read,
    Write,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DiskController {
    pub pointer: u32,
    pub sync: u16,
    pub transfer: Transfer,
    pub words_left: u16,
    length_register: u16,
    fifo: VecDeque<u16>,
    shifter: u16,
    /// Of the word being shifted in or out.
    bits_done: u8,
    byte: u8,
    byte_is_new: bool,
    is_at_sync: bool,
}

impl DiskController {
    /// Takes a write to DSKLEN, which must enable DMA twice running. Gives the interrupts it causes.
    pub fn write_length(&mut self, value: u16, word_sync: bool) -> u16 {
        let previous = std::mem::replace(&mut self.length_register, value);
        self.words_left = value & 0x3FFF;
        if value & ENABLE == 0 {
            self.transfer = Transfer::Off;
        } else if previous & ENABLE != 0 && self.transfer == Transfer::Off {
            self.fifo.clear();
            if self.words_left == 0 {
                return interrupt::DSKBLK;
            }
            self.transfer = match value & WRITE {
                0 if word_sync => Transfer::AwaitSync,
                0 => Transfer::Read,
                _ => Transfer::Write,
            };
            if self.transfer == Transfer::Write {
                self.bits_done = 0;
            }
        }
        0
    }

    /// Takes eight bits from the drive. Gives the interrupts they cause.
    pub fn receive(&mut self, byte: u8, word_sync: bool) -> u16 {
        (self.byte, self.byte_is_new, self.is_at_sync) = (byte, true, false);
        for bit in (0..8).rev() {
            self.shifter = self.shifter << 1 | u16::from(byte >> bit & 1);
            self.bits_done = (self.bits_done % 16 + 1) % 16;
            let has_room = self.fifo.len() < FIFO_WORDS;
            if self.bits_done == 0 && self.transfer == Transfer::Read && has_room {
                self.fifo.push_back(self.shifter);
            }
            if self.shifter == self.sync {
                self.is_at_sync = true;
                if word_sync {
                    self.bits_done = 0;
                }
                if self.transfer == Transfer::AwaitSync {
                    self.transfer = Transfer::Read;
                }
            }
        }
        if self.is_at_sync { interrupt::DSKSYN } else { 0 }
    }

    /// Gives the next eight bits of a write, if DMA has brought them, and the interrupts caused.
    pub fn send(&mut self) -> (Option<u8>, u16) {
        if self.bits_done == 0 {
            let Some(word) = self.fifo.pop_front() else { return (None, 0) };
            (self.shifter, self.bits_done) = (word, 8);
            return (Some((word >> 8) as u8), 0);
        }
        self.bits_done = 0;
        let is_finished = self.words_left == 0 && self.fifo.is_empty();
        (Some(self.shifter as u8), if is_finished { self.finish() } else { 0 })
    }

    fn finish(&mut self) -> u16 {
        self.transfer = Transfer::Off;
        self.length_register &= !ENABLE;
        interrupt::DSKBLK
    }

    pub fn wants_slot(&self) -> bool {
        match self.transfer {
            Transfer::Read => !self.fifo.is_empty(),
            Transfer::Write => self.fifo.len() < FIFO_WORDS && self.words_left > 0,
            Transfer::Off | Transfer::AwaitSync => false,
        }
    }

    /// Counts a word of DMA, and gives its address.
    pub fn next_address(&mut self) -> u32 {
        self.words_left = self.words_left.saturating_sub(1);
        let address = self.pointer;
        self.pointer = address.wrapping_add(2);
        address
    }

    /// The word that a read has for memory, and the interrupts that storing it causes.
    pub fn take_word(&mut self) -> (u16, u16) {
        let word = self.fifo.pop_front().unwrap_or(0);
        (word, if self.words_left == 0 { self.finish() } else { 0 })
    }

    pub fn give_word(&mut self, word: u16) {
        self.fifo.push_back(word);
    }

    /// DSKBYTR.
    pub fn status(&self, dma_enabled: bool) -> u16 {
        u16::from(self.byte_is_new) << 15
            | u16::from(dma_enabled && self.transfer != Transfer::Off) << 14
            | (self.length_register & WRITE) >> 1
            | u16::from(self.is_at_sync) << 12
            | u16::from(self.byte)
    }

    pub fn acknowledge_byte(&mut self) {
        self.byte_is_new = false;
    }
}

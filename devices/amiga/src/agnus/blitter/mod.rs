//! The blitter, slot by slot.
//!
//! Each word takes the cycles in the manual's table for its channels. Even an idle cycle needs a
//! free slot, though it leaves the slot to the processor. D writes each word during the next one.

mod line;
mod logic;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::chip_range::ChipRange;
use crate::custom;
use crate::memory::AmigaMemory;

/// The channels, in the order of their registers.
pub const C: usize = 0;
pub const B: usize = 1;
pub const A: usize = 2;
pub const D: usize = 3;

const USE_A: u16 = 0x0800;
const USE_B: u16 = 0x0400;
const USE_C: u16 = 0x0200;
const USE_D: u16 = 0x0100;

/// Each channel with its name and its bit of BLTCON0.
pub const CHANNELS: [(usize, char, u16); 4] =
    [(A, 'A', USE_A), (B, 'B', USE_B), (C, 'C', USE_C), (D, 'D', USE_D)];

pub const LINE: u16 = 0x01;
pub const DESCENDING: u16 = 0x02;
const FILL_STARTS_INSIDE: u16 = 0x04;
const INCLUSIVE_FILL: u16 = 0x08;
pub const FILL: u16 = 0x18;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Cycle {
    #[default]
    Idle,
    ReadA,
    ReadB,
    ReadC,
    WriteD,
    LineReadB,
    LineReadC,
    /// Leaves the bus free, while the pixel reaches the zero flag.
    LineCombine,
    /// Holds the bus without using it.
    LineHold,
    LinePlot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Done,
    /// BLTSIZE is on its way to the blitter.
    Commit,
    FirstStart,
    SecondStart,
    Body,
    /// The busy flag has dropped, but the last word is still in the pipeline.
    Flush,
    Interrupt,
    LastWrite,
}

/// What the blitter did in one slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SlotWork {
    pub took_bus: bool,
    /// The address that was read, other than for a line.
    pub read: Option<u32>,
    /// An address and a word that the caller is to write.
    pub write: Option<(u32, u16)>,
    pub interrupts: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Blitter {
    pub control0: u16,
    pub control1: u16,
    pub first_word_mask: u16,
    pub last_word_mask: u16,
    pub pointers: [u32; 4],
    pub modulos: [i16; 4],
    /// For C, B and A.
    pub data: [u16; 3],
    is_zero: bool,
    /// The latest word is the first that is not zero.
    has_just_left_zero: bool,
    pub width: u16,
    pub rows_left: u16,
    /// The words of this row that are finished.
    column: u16,
    previous_a: u16,
    previous_b: u16,
    shifted_b: u16,
    pending_write: Option<(u32, u16)>,
    is_inside_fill: bool,
    row_has_dot: bool,
    stage: Stage,
    /// The cycles of each word, and how many of them there are.
    cycles: [Cycle; 8],
    cycle_count: u8,
    cycle: u8,
    is_line: bool,
}

impl Blitter {
    pub fn write(&mut self, offset: u16, value: u16) {
        match offset {
            custom::BLTCON0 => self.control0 = value,
            custom::BLTCON1 => self.control1 = value,
            custom::BLTAFWM => self.first_word_mask = value,
            custom::BLTALWM => self.last_word_mask = value,
            custom::BLTCPTH..=custom::BLTDPTL => {
                let channel = usize::from(offset - custom::BLTCPTH) / 4;
                custom::write_pointer(&mut self.pointers[channel], offset, value);
            }
            custom::BLTSIZE => self.start(value),
            custom::BLTCMOD..=custom::BLTDMOD => {
                self.modulos[usize::from(offset - custom::BLTCMOD) / 2] = value as i16 & !1;
            }
            custom::BLTCDAT => self.data[C] = value,
            custom::BLTBDAT => self.load_b(value),
            custom::BLTADAT => self.data[A] = value,
            _ => {}
        }
    }

    fn start(&mut self, size: u16) {
        self.width = (size.wrapping_sub(1) & 0x3F) + 1;
        self.rows_left = ((size >> 6).wrapping_sub(1) & 0x3FF) + 1;
        self.is_line = self.control1 & LINE != 0;
        if self.is_line {
            self.width = 1;
        }
        (self.cycles, self.cycle_count) = self.cycles_of_a_word();
        (self.column, self.cycle) = (0, 0);
        (self.previous_a, self.previous_b) = (0, 0);
        (self.is_zero, self.has_just_left_zero) = (true, false);
        self.is_inside_fill = self.control1 & FILL_STARTS_INSIDE != 0;
        self.row_has_dot = false;
        self.stage = Stage::Commit;
    }

    fn cycles_of_a_word(&self) -> ([Cycle; 8], u8) {
        let [a, b, c, d] = [USE_A, USE_B, USE_C, USE_D].map(|bit| self.control0 & bit != 0);
        let idle_unless = |used, cycle| if used { cycle } else { Cycle::Idle };
        let wanted = if self.is_line {
            [
                Some(Cycle::Idle),
                b.then_some(Cycle::LineReadB),
                Some(idle_unless(c, Cycle::LineReadC)),
                Some(Cycle::LineCombine),
                b.then_some(Cycle::LineHold),
                Some(Cycle::LinePlot),
            ]
        } else {
            [
                Some(idle_unless(a, Cycle::ReadA)),
                b.then_some(Cycle::ReadB),
                c.then_some(Cycle::ReadC),
                (d || !c).then_some(idle_unless(d, Cycle::WriteD)),
                (d && !c && self.control1 & FILL != 0).then_some(Cycle::Idle),
                None,
            ]
        };
        let mut cycles = [Cycle::Idle; 8];
        let mut count = 0;
        for cycle in wanted.into_iter().flatten() {
            cycles[usize::from(count)] = cycle;
            count += 1;
        }
        (cycles, count)
    }

    /// Whether it has any cycles left.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.stage != Stage::Done
    }

    /// The flag in DMACONR.
    #[inline]
    pub fn is_busy(&self) -> bool {
        matches!(self.stage, Stage::Commit | Stage::FirstStart | Stage::SecondStart | Stage::Body)
    }

    /// The other flag in DMACONR. A word reaches it in the cycle after its own last one.
    pub fn shows_zero(&self) -> bool {
        let is_between_words = self.stage == Stage::Flush || self.is_in_body() && self.cycle == 0;
        self.is_zero || self.has_just_left_zero && is_between_words
    }

    /// A number of slots that will pass before it interrupts.
    pub fn least_slots_left(&self) -> u64 {
        let words = u64::from(self.rows_left) * u64::from(self.width);
        words.saturating_sub(u64::from(self.column) + 1) * u64::from(self.cycle_count)
    }

    pub fn is_plausible(&self) -> bool {
        let counters = self.column < self.width && self.cycle < self.cycle_count;
        !self.is_busy()
            || counters
                && self.rows_left > 0
                && (2..=if self.is_line { 6 } else { 4 }).contains(&self.cycle_count)
    }

    /// Whether it is between its first and last cycle, where only free slots move it on.
    #[inline]
    pub fn is_in_body(&self) -> bool {
        self.stage == Stage::Body
    }

    /// Whether it will use the bus in every slot that it gets, until it leaves its body.
    #[inline]
    pub fn uses_every_slot(&self) -> bool {
        self.is_in_body()
            && !self.is_line
            && self.pending_write.is_some()
            && !self.cycles.iter().take(self.cycle_count.into()).any(|&cycle| cycle == Cycle::Idle)
    }

    pub fn uses(&self, channel: usize) -> bool {
        CHANNELS.iter().any(|&(own, _, enable)| own == channel && self.control0 & enable != 0)
    }

    /// For a blit that has just been started: bounds on the addresses that it will write, if any.
    pub fn reach(&self) -> Option<RangeInclusive<i64>> {
        let (first, rows) = (i64::from(self.pointers[D]), i64::from(self.rows_left));
        if self.is_line {
            let most = rows * (i64::from(self.modulos[C]).abs() + 2);
            return self.uses(C).then_some(first - most..=first + most);
        }
        let across = 2 * (i64::from(self.width) - 1);
        let down = (rows - 1) * (across + 2 + i64::from(self.modulos[D]));
        let (back, on) = (down.min(0), down.max(0) + across);
        let reach = if self.is_descending() {
            first - on..=first - back
        } else {
            first + back..=first + on
        };
        self.uses(D).then_some(reach)
    }

    /// The channel that would use the next slot that it takes, and the address.
    pub fn next_transfer(&self) -> Option<(usize, u32)> {
        let channel = match self.cycles[usize::from(self.cycle % 8)] {
            _ if !self.is_in_body() => return Some((D, self.pending_write?.0)),
            Cycle::WriteD => return Some((D, self.pending_write?.0)),
            Cycle::ReadA => A,
            Cycle::ReadB | Cycle::LineReadB => B,
            Cycle::ReadC | Cycle::LineReadC => C,
            Cycle::LinePlot => D,
            Cycle::Idle | Cycle::LineCombine | Cycle::LineHold => return None,
        };
        Some((channel, self.pointers[channel]))
    }

    /// Passes one slot, which `is_free` if the blitter may have it.
    #[inline(always)]
    pub fn step(&mut self, is_free: bool, memory: &AmigaMemory) -> SlotWork {
        let mut activity = SlotWork::default();
        self.stage = match self.stage {
            Stage::Body if is_free => return self.run_cycle(memory),
            Stage::Commit => Stage::FirstStart,
            Stage::FirstStart if is_free => Stage::SecondStart,
            Stage::SecondStart if is_free => Stage::Body,
            Stage::Flush => Stage::Interrupt,
            Stage::Interrupt | Stage::LastWrite => {
                activity.interrupts = self.stage == Stage::Interrupt;
                if is_free {
                    activity.write = self.pending_write.take();
                    activity.took_bus = activity.write.is_some();
                }
                if self.pending_write.is_some() { Stage::LastWrite } else { Stage::Done }
            }
            waiting => waiting,
        };
        activity
    }

    /// Runs a cycle of the body in a free slot.
    #[inline(always)]
    pub fn run_cycle(&mut self, memory: &AmigaMemory) -> SlotWork {
        let mut activity = SlotWork { took_bus: true, ..SlotWork::default() };
        match self.cycles[usize::from(self.cycle % 8)] {
            Cycle::Idle => activity.took_bus = false,
            Cycle::ReadA => {
                activity.read = Some(self.pointers[A]);
                self.data[A] = self.read(A, memory);
            }
            Cycle::ReadB => {
                activity.read = Some(self.pointers[B]);
                let word = self.read(B, memory);
                self.load_b(word);
            }
            Cycle::ReadC => {
                activity.read = Some(self.pointers[C]);
                self.data[C] = self.read(C, memory);
            }
            Cycle::WriteD => {
                activity.write = self.pending_write.take();
                activity.took_bus = activity.write.is_some();
            }
            Cycle::LineReadB => {
                self.data[B] = memory.dma_read(self.pointers[B]);
                self.advance(B, self.modulos[B].into());
            }
            Cycle::LineReadC => self.data[C] = memory.dma_read(self.pointers[C]),
            Cycle::LineCombine => {
                activity.took_bus = false;
                self.is_zero = self.is_zero && self.line_word() == 0;
            }
            Cycle::LineHold => {}
            Cycle::LinePlot => {
                activity.took_bus = self.control0 & USE_C != 0;
                activity.write = self.plot();
            }
        }
        self.cycle += 1;
        if self.cycle == self.cycle_count {
            self.cycle = 0;
            self.finish_word();
        }
        activity
    }

    /// Runs as many whole words as fit in `slots` free slots, writing straight to memory, and gives
    /// the slots used. Stops short of the last word, and of any write into a `guarded` range.
    #[inline]
    pub fn run_words(
        &mut self,
        slots: u8,
        memory: &mut AmigaMemory,
        guarded: [ChipRange; 2],
        mut note_written: impl FnMut(usize),
    ) -> u8 {
        if self.cycle != 0 || self.is_line || slots < self.cycle_count {
            return 0;
        }
        let has = |cycle| self.cycles.contains(&cycle);
        let [a, b, c, d] = [Cycle::ReadA, Cycle::ReadB, Cycle::ReadC, Cycle::WriteD].map(has);
        let mut left = slots;
        while left >= self.cycle_count && (self.rows_left > 1 || self.column + 1 < self.width) {
            let write = self.pending_write.map(|(address, word)| (memory.dma_place(address), word));
            if write.is_some_and(|(place, _)| guarded.iter().any(|range| range.contains(place))) {
                break;
            }
            if a {
                self.data[A] = self.read(A, memory);
            }
            if b {
                let word = self.read(B, memory);
                self.load_b(word);
            }
            if c {
                self.data[C] = self.read(C, memory);
            }
            if let Some((place, word)) = write.filter(|_| d) {
                memory.set_word_at(place, word);
                note_written(place);
                self.pending_write = None;
            }
            self.finish_word();
            left -= self.cycle_count;
        }
        slots - left
    }

    #[inline]
    fn is_descending(&self) -> bool {
        self.control1 & DESCENDING != 0
    }

    #[inline]
    fn advance(&mut self, channel: usize, bytes: i32) {
        self.pointers[channel] = self.pointers[channel].wrapping_add_signed(bytes);
    }

    /// Gives a channel's pointer, and moves it to the next word or row.
    #[inline]
    fn next_address(&mut self, channel: usize) -> u32 {
        let address = self.pointers[channel];
        let is_last = self.column + 1 == self.width;
        let bytes = 2 + if is_last { i32::from(self.modulos[channel]) } else { 0 };
        self.advance(channel, if self.is_descending() { -bytes } else { bytes });
        address
    }

    #[inline]
    fn read(&mut self, channel: usize, memory: &AmigaMemory) -> u16 {
        memory.dma_read(self.next_address(channel))
    }

    /// B is shifted as it arrives, so a word written to BLTBDAT keeps the shift of that moment.
    #[inline]
    fn load_b(&mut self, word: u16) {
        self.data[B] = word;
        self.shifted_b =
            logic::shift(self.previous_b, word, self.control1 >> 12, self.is_descending());
        self.previous_b = word;
    }

    #[inline(always)]
    fn finish_word(&mut self) {
        if !self.is_line {
            self.compute_word();
        }
        self.column += 1;
        if self.column == self.width {
            self.column = 0;
            self.is_inside_fill = self.control1 & FILL_STARTS_INSIDE != 0;
            self.rows_left -= 1;
            if self.rows_left == 0 {
                self.stage = Stage::Flush;
            }
        }
    }

    #[inline(always)]
    fn compute_word(&mut self) {
        let mut a = self.data[A];
        if self.column == 0 {
            a &= self.first_word_mask;
        }
        if self.column + 1 == self.width {
            a &= self.last_word_mask;
        }
        let shifted_a = logic::shift(self.previous_a, a, self.control0 >> 12, self.is_descending());
        self.previous_a = a;
        let mut word = logic::combine(self.control0 as u8, shifted_a, self.shifted_b, self.data[C]);
        if self.control1 & FILL != 0 {
            word = logic::fill(word, &mut self.is_inside_fill, self.control1 & INCLUSIVE_FILL != 0);
        }
        self.has_just_left_zero = self.is_zero && word != 0;
        self.is_zero &= word == 0;
        if self.control0 & USE_D != 0 {
            self.pending_write = Some((self.next_address(D), word));
        }
    }
}

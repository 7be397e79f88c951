//! The copper, which writes registers in step with the beam.
//!
//! It takes one step in each free even slot: two for a MOVE, and four for a WAIT or SKIP, of which
//! the last two leave the bus to others. A waiting copper costs nothing until the moment it wakes.

use serde::{Deserialize, Serialize};

use super::beam::Beam;
use super::{Clock, NEVER};
use crate::custom;
use crate::memory::AmigaMemory;

/// A short line has an odd length, so the copper's last step in it slips from this slot to the
/// next. Nobody else can use the slot it leaves.
const SLIPPED_SLOT: u8 = 0xE0;

/// Whether a step that is due in `column` of this line is taken in the next slot instead.
#[inline]
pub fn slips(column: u8, beam: &Beam) -> bool {
    column == SLIPPED_SLOT && !beam.is_long_line
}

/// The two words of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instruction(pub u16, pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Move { offset: u16, value: u16 },
    Wait,
    Skip,
}

impl Instruction {
    pub fn at(address: u32, memory: &AmigaMemory) -> Self {
        Self(memory.dma_read(address), memory.dma_read(address.wrapping_add(2)))
    }

    pub fn operation(self) -> Operation {
        match (self.0 & 1, self.1 & 1) {
            (0, _) => Operation::Move { offset: self.0 & custom::OFFSET_MASK, value: self.1 },
            (_, 0) => Operation::Wait,
            _ => Operation::Skip,
        }
    }

    /// The bits of the beam position that are compared. The top one always is.
    pub fn mask(self) -> u16 {
        self.1 & 0x7FFE | 0x8000
    }

    pub fn waits_for_blitter(self) -> bool {
        self.1 & 0x8000 == 0
    }

    /// Whether this is a WAIT for a position that the beam never reaches.
    pub fn ends_list(self) -> bool {
        self.operation() == Operation::Wait && self.0 & self.mask() > 0xFFE2 & self.mask()
    }

    /// The comparator sees the column two slots early, and sees it wrap before the line changes.
    #[inline]
    fn is_reached(self, line: u16, column: u8) -> bool {
        let seen = column.checked_sub(SLIPPED_SLOT).unwrap_or(column + 2);
        (line << 8 | u16::from(seen)) & self.mask() >= self.0 & self.mask()
    }

    /// The first even column of `line`, from `from` on, in which the position is reached.
    fn first_reached(self, line: u16, from: u8) -> Option<u8> {
        let wanted = self.0 & self.mask();
        let from = match (line << 8 & self.mask()).cmp(&(wanted & 0xFF00)) {
            std::cmp::Ordering::Less => return None,
            std::cmp::Ordering::Equal => from.max((wanted as u8).saturating_sub(2)),
            std::cmp::Ordering::Greater => from,
        };
        (from.next_multiple_of(2)..=SLIPPED_SLOT)
            .step_by(2)
            .find(|&column| self.is_reached(line, column))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// Until the next frame or jump.
    #[default]
    Stopped,
    BeforeJump,
    /// Reads the location register only now, so a list set while DMA was off is the one that runs.
    Jump,
    /// The jump at the top of a frame, which also holds the bus.
    Restart,
    FirstWord,
    /// A SKIP makes its comparison as the next instruction is fetched.
    FirstWordAfterSkip,
    SecondWord,
    Pause,
    /// A copper that wakes does this again in its next free slot, when the answer may have changed.
    Compare,
    Sleep,
    AwaitBlitter,
}

/// What the copper did with a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Nothing,
    HeldBus,
    Fetched,
    /// It fetched the second word of a MOVE that takes effect.
    Write {
        offset: u16,
        value: u16,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Copper {
    pub locations: [u32; 2],
    /// The danger bit of COPCON, which lets the copper write the blitter's registers.
    pub may_use_blitter: bool,
    pub pc: u32,
    /// Where [`Self::instruction`] came from.
    pub address: u32,
    pub instruction: Instruction,
    pub step: Step,
    jumps_to_second: bool,
    skips: bool,
    /// When the next step is tried. [`NEVER`] if not in this line.
    pub due: Clock,
}

impl Copper {
    pub fn write(&mut self, offset: u16, value: u16) {
        match offset {
            custom::COPCON => self.may_use_blitter = value & 2 != 0,
            _ => {
                let list = usize::from(offset & 4 != 0);
                custom::write_pointer(&mut self.locations[list], offset, value);
            }
        }
    }

    pub fn jump(&mut self, to_second: bool, first_step: Step) {
        self.jumps_to_second = to_second;
        self.step = first_step;
    }

    /// Finds the moment of the next step in this line, at or after `column`.
    #[inline]
    pub fn schedule(&mut self, column: u8, beam: &Beam, dma_enabled: bool) {
        let next = match self.step {
            _ if !dma_enabled => None,
            Step::Stopped | Step::AwaitBlitter => None,
            Step::Sleep => self.instruction.first_reached(beam.line, column),
            _ => Some(column.next_multiple_of(2)).filter(|&next| next < beam.line_length() - 1),
        };
        self.due = next.map_or(NEVER, |column| beam.line_start + Clock::from(column));
    }

    pub fn wants_bus(&self) -> bool {
        !matches!(self.step, Step::Stopped | Step::Sleep | Step::AwaitBlitter)
    }

    /// The part of a step that needs no free slot: a sleeping copper notices the beam, and a WAIT
    /// notices a busy blitter, wherever the beam is.
    #[inline]
    pub fn notice(&mut self, blitter_busy: bool) {
        if self.step == Step::Sleep {
            self.step = Step::Compare;
        }
        if self.step == Step::Compare
            && self.is_held_by(blitter_busy)
            && self.instruction.operation() == Operation::Wait
        {
            self.step = Step::AwaitBlitter;
        }
    }

    fn is_held_by(&self, blitter_busy: bool) -> bool {
        blitter_busy && self.instruction.waits_for_blitter()
    }

    /// Takes a step in a free slot.
    #[inline]
    pub fn run(
        &mut self,
        line: u16,
        column: u8,
        blitter_busy: bool,
        memory: &AmigaMemory,
    ) -> Action {
        self.step = match self.step {
            Step::Stopped | Step::Sleep | Step::AwaitBlitter => self.step,
            Step::BeforeJump => Step::Jump,
            Step::Jump | Step::Restart => {
                self.pc = self.locations[usize::from(self.jumps_to_second)];
                let holds_bus = std::mem::replace(&mut self.step, Step::FirstWord) == Step::Restart;
                return if holds_bus { Action::HeldBus } else { Action::Nothing };
            }
            Step::FirstWord | Step::FirstWordAfterSkip => {
                self.skips = self.step == Step::FirstWordAfterSkip
                    && self.instruction.is_reached(line, column)
                    && !self.is_held_by(blitter_busy);
                self.address = self.pc;
                self.instruction.0 = self.fetch(memory);
                self.step = Step::SecondWord;
                return Action::Fetched;
            }
            Step::SecondWord => return self.finish_instruction(memory),
            Step::Pause => Step::Compare,
            Step::Compare if self.instruction.operation() == Operation::Skip => {
                Step::FirstWordAfterSkip
            }
            Step::Compare if !self.instruction.is_reached(line, column) => Step::Sleep,
            Step::Compare => Step::FirstWord,
        };
        Action::Nothing
    }

    #[inline]
    fn fetch(&mut self, memory: &AmigaMemory) -> u16 {
        let word = memory.dma_read(self.pc);
        self.pc = self.pc.wrapping_add(2);
        word
    }

    /// Only a MOVE can be skipped, and a forbidden one stops the copper even then.
    #[inline]
    fn finish_instruction(&mut self, memory: &AmigaMemory) -> Action {
        self.instruction.1 = self.fetch(memory);
        let Operation::Move { offset, value } = self.instruction.operation() else {
            self.step = Step::Pause;
            return Action::Fetched;
        };
        if !self.may_write(offset) {
            self.step = Step::Stopped;
            return Action::Fetched;
        }
        self.step = Step::FirstWord;
        if self.skips { Action::Fetched } else { Action::Write { offset, value } }
    }

    pub fn may_write(&self, offset: u16) -> bool {
        offset >= if self.may_use_blitter { custom::BLTCON0 } else { custom::COP1LCH }
    }
}

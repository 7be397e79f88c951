//! What the processor is connected to.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::ADDRESS_MASK;
use super::exception::Exception;
use super::state::Cpu;

/// The rest of a computer, as its 68000 sees it.
///
/// Each access is one bus cycle. It begins at [`Pins::cycles`]; the bus adds any wait states
/// there, and the processor then adds the cycle's own four clock periods. Addresses have 24 bits,
/// and those of words are even.
pub trait Bus {
    /// Reads a word of the instruction stream.
    fn fetch(&mut self, pins: &mut Pins, address: u32) -> u16;

    fn read_word(&mut self, pins: &mut Pins, address: u32) -> u16;

    fn read_byte(&mut self, pins: &mut Pins, address: u32) -> u8;

    fn write_word(&mut self, pins: &mut Pins, address: u32, value: u16);

    /// The processor puts the byte on both halves of the data bus.
    fn write_byte(&mut self, pins: &mut Pins, address: u32, value: u8);

    /// The second half of the indivisible cycle of TAS, which began with [`Self::read_byte`].
    fn write_tested_byte(&mut self, pins: &mut Pins, address: u32, value: u8) {
        self.write_byte(pins, address, value);
    }

    /// The acknowledge cycle of an interrupt. Gives the vector number, or `None` for the level's
    /// autovector, in which case the wait for the E clock is the bus's to add.
    fn acknowledge(&mut self, _pins: &mut Pins, _level: u8) -> Option<u8> {
        None
    }

    /// The RESET instruction begins to drive the reset line.
    fn reset_devices(&mut self, _pins: &mut Pins) {}

    /// Asked before each exception, interrupts included. `true` ends the run with
    /// [`Exit::Exception`](super::Exit::Exception) instead of taking it.
    fn intercepts(&mut self, _exception: &Exception) -> bool {
        false
    }

    /// The processor has jumped a short way back, and will run the instruction there next. A bus
    /// that knows further passes through this loop to change nothing may move [`Pins::cycles`] past
    /// them, short of the deadline. It gives the number of their instructions.
    fn closes_loop(&mut self, _pins: &mut Pins, _cpu: &Cpu) -> u64 {
        0
    }
}

/// The signals that pass between processor and bus during a run.
#[derive(Debug)]
pub struct Pins {
    /// The clock, as [`Cpu::cycles`](super::Cpu::cycles).
    pub cycles: u64,
    /// The run ends at the first instruction boundary at or after this cycle. The bus may move it.
    pub deadline: u64,
    pub(super) instruction_address: u32,
    pub(super) is_supervisor: bool,
    pub(super) space: Space,
    pub(super) is_unused: bool,
    /// Whether a write adds to the stack.
    pub(super) is_push: bool,
    pub(super) bus_error: bool,
    pub(super) interrupt: InterruptLines,
}

impl Pins {
    /// Ends the run when this instruction is complete.
    #[inline]
    pub fn end_run(&mut self) {
        self.deadline = 0;
    }

    /// The address of the instruction being run.
    #[inline]
    pub fn instruction_address(&self) -> u32 {
        self.instruction_address
    }

    #[inline]
    pub fn function_code(&self) -> FunctionCode {
        match (self.space, self.is_supervisor) {
            (Space::Data, false) => FunctionCode::UserData,
            (Space::Program, false) => FunctionCode::UserProgram,
            (Space::Data, true) => FunctionCode::SupervisorData,
            (Space::Program, true) => FunctionCode::SupervisorProgram,
            (Space::InterruptAcknowledge, _) => FunctionCode::InterruptAcknowledge,
        }
    }

    /// Whether the processor throws away what this access reads, as CLR does before it writes.
    #[inline]
    pub fn is_unused_read(&self) -> bool {
        self.is_unused
    }

    /// Ends this access with a bus error. Not for [`Bus::fetch`].
    #[inline]
    pub fn raise_bus_error(&mut self) {
        self.bus_error = true;
    }

    /// The interrupt lines change to `level` (0 for none) at `cycle`, which may be a little in the
    /// past or the future. The processor samples them once in each instruction, at a point
    /// that depends on its form, so a chip that is run late still interrupts the right instruction.
    /// One change can be outstanding: a second makes the first count as already seen.
    #[inline]
    pub fn set_interrupt_level(&mut self, level: u8, cycle: u64) {
        self.interrupt.change(level, cycle);
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Space {
    Data,
    Program,
    InterruptAcknowledge,
}

/// The kind of an access, with the value of the FC2-FC0 pins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionCode {
    UserData = 1,
    UserProgram = 2,
    SupervisorData = 5,
    SupervisorProgram = 6,
    InterruptAcknowledge = 7,
}

/// The IPL2-IPL0 pins, with enough of their past to tell what the processor last sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct InterruptLines {
    level: u8,
    earlier_level: u8,
    changed_at: u64,
    /// The lines rose to level 7, and that interrupt has not been taken.
    rose_to_seven: bool,
    pub sampled_at: u64,
}

impl InterruptLines {
    #[inline]
    pub fn change(&mut self, level: u8, cycle: u64) {
        let level = level & 7;
        if level != self.level {
            self.earlier_level = self.level;
            self.level = level;
            self.changed_at = cycle;
            self.rose_to_seven = level == 7;
        }
    }

    /// The level of the interrupt to take, going by the last sample.
    #[inline(always)]
    pub fn request(&self, mask: u8) -> Option<u8> {
        if self.unseen_change().is_some() {
            (self.earlier_level > mask).then_some(self.earlier_level)
        } else {
            (self.level > mask || self.rose_to_seven).then_some(self.level)
        }
    }

    /// When the lines change, if that is after the last sample.
    #[inline(always)]
    pub fn unseen_change(&self) -> Option<u64> {
        (self.changed_at > self.sampled_at).then_some(self.changed_at)
    }

    pub fn accept(&mut self, level: u8) {
        self.rose_to_seven &= level != 7;
    }
}

/// Addresses of instructions to stop before.
#[derive(Clone, Debug, Default)]
pub struct Breakpoints {
    addresses: BTreeSet<u32>,
    /// A bit for the low part of each address, which rules out most others at once.
    filter: [u64; 32],
}

impl Breakpoints {
    #[inline]
    pub fn contains(&self, address: u32) -> bool {
        let (word, bit) = Self::filter_position(address);
        self.filter[word] & bit != 0 && self.addresses.contains(&(address & ADDRESS_MASK))
    }

    pub(super) fn addresses(&self) -> impl Iterator<Item = u32> {
        self.addresses.iter().copied()
    }

    #[inline]
    fn filter_position(address: u32) -> (usize, u64) {
        (address as usize >> 7 & 31, 1 << (address >> 1 & 63))
    }
}

impl FromIterator<u32> for Breakpoints {
    fn from_iter<T: IntoIterator<Item = u32>>(addresses: T) -> Self {
        let mut breakpoints = Self::default();
        for address in addresses {
            let (word, bit) = Self::filter_position(address);
            breakpoints.filter[word] |= bit;
            breakpoints.addresses.insert(address & ADDRESS_MASK);
        }
        breakpoints
    }
}

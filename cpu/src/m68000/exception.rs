//! Exceptions, and the other reasons for which a run ends.

use serde::{Deserialize, Serialize};

use super::Direction;

/// Why a run returned.
///
/// A breakpoint at the starting address is passed. So a machine that goes on after serving an
/// exception itself looks for a breakpoint at the new program counter first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The limit was reached, or the machine has something to look at first.
    Yield,
    /// The next instruction is at a breakpoint. This wins over [`Self::Yield`].
    Breakpoint,
    /// The instruction at `pc`, now complete, touched watched memory of a [`Flat`](super::Flat).
    Watch { pc: u32, address: u32, direction: Direction },
    /// This exception was not taken. Registers, flags and program counter are as they were before
    /// its instruction, which is not counted, and running again raises it again. The machine can
    /// stop, or serve it and call [`Cpu::complete_instruction`](super::Cpu::complete_instruction).
    /// Trace and interrupts come between instructions, and nothing is undone for them.
    Exception(Exception),
    /// STOP is waiting for an interrupt.
    Stopped,
    /// A double fault has halted the processor.
    Halted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exception {
    /// For an interrupt, the autovector of its level.
    pub vector: Vector,
    /// The instruction that raised it or was traced; for an interrupt, the next one.
    pub pc: u32,
    /// The first word of the instruction at the program counter.
    pub opcode: u16,
    /// For a bus or address error.
    pub access: Option<FailedAccess>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FailedAccess {
    /// With all 32 bits.
    pub address: u32,
    pub direction: Direction,
    /// Whether the processor was fetching instructions, as after a jump to an odd address.
    pub is_fetch: bool,
}

/// The number of an exception's entry in the vector table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Vector(pub u8);

impl Vector {
    pub const BUS_ERROR: Self = Self(2);
    pub const ADDRESS_ERROR: Self = Self(3);
    pub const ILLEGAL_INSTRUCTION: Self = Self(4);
    pub const DIVIDE_BY_ZERO: Self = Self(5);
    pub const CHK: Self = Self(6);
    pub const TRAPV: Self = Self(7);
    pub const PRIVILEGE_VIOLATION: Self = Self(8);
    pub const TRACE: Self = Self(9);
    pub const LINE_A: Self = Self(10);
    pub const LINE_F: Self = Self(11);
    pub const SPURIOUS_INTERRUPT: Self = Self(24);
    pub const TRAP_15: Self = Self::trap(15);

    pub const fn autovector(level: u8) -> Self {
        Self(24 + (level & 7))
    }

    pub const fn trap(number: u8) -> Self {
        Self(32 + (number & 15))
    }

    /// Where the handler's address is kept.
    pub const fn address(self) -> u32 {
        self.0 as u32 * 4
    }

    /// The level whose autovector this is.
    pub fn interrupt_level(self) -> Option<u8> {
        (25..32).contains(&self.0).then(|| self.0 - 24)
    }

    /// The number of the TRAP instruction whose vector this is.
    pub fn trap_number(self) -> Option<u8> {
        (32..48).contains(&self.0).then(|| self.0 - 32)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VectorSet([u64; 4]);

impl VectorSet {
    #[inline]
    pub fn contains(&self, vector: Vector) -> bool {
        self.0[usize::from(vector.0 / 64)] >> (vector.0 % 64) & 1 != 0
    }

    pub fn insert(&mut self, vector: Vector) {
        self.0[usize::from(vector.0 / 64)] |= 1 << (vector.0 % 64);
    }
}

/// The return address in the frame of a line A, line F or privilege exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackedPc {
    /// The instruction itself, as on the chip.
    Exact,
    /// The word after its first (after its second for STOP), as in EASy68K.
    PastOpcode,
}

//! The Motorola 68000, exact to the bus cycle.
//!
//! [`Cpu`] is the processor's state. It runs either on a [`Bus`], which sees every access
//! ([`Cpu::run`]), or much faster on plain memory ([`Flat::run`]).

mod bus;
mod checked_bus;
mod context;
mod disassembler;
mod effect;
mod encoding;
mod exact;
mod exception;
mod flags;
mod flat;
pub mod form;
mod instructions;
mod rehearsal;
mod state;
mod timing;

pub use bus::{Breakpoints, Bus, FunctionCode, Pins};
pub use checked_bus::CheckedBus;
pub use disassembler::{CONDITIONS, disassemble, register_list};
pub use effect::{Effect, effect_on};
pub use encoding::{Encoding, decode};
pub use exception::{Exception, Exit, FailedAccess, StackedPc, Vector, VectorSet};
pub use flat::{Flat, Limit, PAGE_COUNT, PAGE_SIZE, Region};
pub use rehearsal::Rehearsal;
pub use state::{Activity, Cpu, InstructionSet};

/// The 24 address lines.
pub const ADDRESS_MASK: u32 = 0xFF_FFFF;

/// The length of the longest instruction, in bytes.
pub const LONGEST_INSTRUCTION: usize = 10;

/// Of an access to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

//! The 68000 and 6510 processors.

pub mod mos6510;

pub mod disassembly;
pub mod footprint;
pub mod layout;
pub mod m68000;
pub mod memory_checker;

/// A jump back by at most this many bytes, which leaves the stack alone, closes a loop.
pub const LONGEST_LOOP: u16 = 256;

//! The 68000 and 6510 processors.

pub mod mos6510;

pub mod disassembly;
pub mod footprint;
pub mod layout;
pub mod m68000;
pub mod memory_checker;

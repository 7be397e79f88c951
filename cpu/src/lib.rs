//! The 68000 and 6510 processors.

pub mod mos6510;

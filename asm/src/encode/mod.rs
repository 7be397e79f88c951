//! Instructions to bytes.

pub mod m68000;
pub(crate) mod mos6510;

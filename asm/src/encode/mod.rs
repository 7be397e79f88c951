//! Instructions to bytes.

pub mod m68000;

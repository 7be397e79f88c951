//! File formats, each read and written side by side.

pub mod binary;
pub mod listing;
pub mod srecord;

//! File formats, each read and written side by side.

pub mod adf;
mod basic;
pub mod binary;
pub mod crt;
pub mod d64;
pub mod hunk;
pub mod iff;
pub mod ilbm;
pub mod listing;
pub mod picture;
pub mod prg;
pub mod sid;
pub mod srecord;

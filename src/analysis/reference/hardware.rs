//! What each machine offers a program beyond its processor.

use super::Topic;
use crate::project::Target;

pub(super) fn topics(_target: Target) -> Vec<Topic> {
    Vec::new()
}

/// One of EASy68K's `TRAP #15` tasks.
pub fn task(_number: u8) -> Option<Topic> {
    None
}

/// The register at `address`. On the Amiga, a symbol with the register's `name` may hold its offset.
pub fn chip_register(_target: Target, _address: u32, _name: &str) -> Option<Topic> {
    None
}

//! The Amiga 500.

mod config;
mod disk;
mod firmware;
mod memory;
mod rom;
mod system;

pub use config::{BootError, Config, Media, Program, Video};
pub use disk::Disk;
pub use rom::{Rom, RomError};

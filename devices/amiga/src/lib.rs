//! The Amiga 500 with the original chip set, exact to the bus slot.
//!
//! Each chip is a module that knows nothing of the others; `board` wires them together and passes
//! time, and `machine` adds the processor and the firmware. The reference is the Amiga Hardware
//! Reference Manual.

mod agnus;
mod board;
mod cia;
mod config;
mod custom;
mod denise;
mod description;
mod expansion;
mod firmware;
mod floppy;
mod hooks;
mod inspect;
mod keyboard;
mod machine;
mod manual;
mod media;
mod memory;
mod paula;
mod ports;
mod rom;
mod sources;
mod trace;

pub use config::{BootError, Config, Video};
pub use description::{DESCRIPTION, is_boot_block};
pub use firmware::first_program;
pub use floppy::disk::Disk;
pub use machine::Amiga;
pub use media::{BootProgram, Media};
pub use rom::{Rom, RomError};

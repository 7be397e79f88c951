//! The Commodore 64, PAL and NTSC, exact to the cycle.
//!
//! A [`C64`] is a processor and a board with the chips. `boot` brings it to a program's first
//! instruction, `run` moves it on, and `services` helps the ROMs with what lies outside the machine.

mod board;
mod boot;
mod cartridge;
mod cia;
mod description;
mod drive;
mod firmware;
mod hints;
mod input;
mod machine;
mod manual;
mod panels;
mod run;
mod services;
mod sid;
mod snapshot;
mod standard;
mod start;
mod state;
mod tune;
mod vic;

pub use boot::{BootError, Setup, port_that_uncovers};
pub use description::{DESCRIPTION, cartridge_type};
pub use firmware::{RomError, Roms};
pub use manual::kernal_entries;
pub use sid::SidModel;
pub use standard::Standard;
pub use state::C64;
pub use tune::TuneSetup;
pub use vic::screen::PALETTE;

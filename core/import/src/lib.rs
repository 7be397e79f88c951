//! Programs and debug information from other toolchains.
//!
//! Every reader takes bytes and gives an [`Imported`]. One whose information comes in a file of its
//! own also takes the program, and fails with [`OtherBuild`] if the two do not belong together.
//! Finding those files, and the sources that they name, is left to the project.

pub mod commodore;
pub mod compiled;
mod dwarf;
mod elf;
pub mod hunk;
mod imported;

pub use elf::Elf;
pub use imported::{Data, Imported, OtherBuild, RecordedFile, Statement, Symbol};

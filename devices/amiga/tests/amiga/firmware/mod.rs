//! The built-in firmware, as a program meets it.

mod audio;
mod booting;
mod devices;
mod dos;
mod drawing;
mod entry;
mod exec;
mod faults;
mod graphics;
pub mod guest;
mod interrupts;

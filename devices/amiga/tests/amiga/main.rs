//! The Amiga, driven by programs.

mod chipset;
mod firmware;

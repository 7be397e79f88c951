//! The hardware, as a program that has taken it over meets it.

mod blitter;
mod copper;
mod debugging;
mod determinism;
mod display;
mod floppy;
mod hints;
mod peer;
mod peripherals;
mod programs;
mod rig;
mod roms;
mod sound;
mod sprites;
mod timing;

//! The EASy68K machine, driven through the `Machine` trait with a host made of memory.

mod console;
mod debugging;
mod exceptions;
mod files;
mod graphics;
mod input;
mod link;
mod pacing;
mod properties;
mod rig;
mod sound;
mod sound_files;
mod system;

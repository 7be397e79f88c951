//! The IDE, driven as a user or a screen reader would drive it, with no display.
#![cfg(feature = "ide")]

mod buffer;
mod debugging;
mod editing;
mod files;
mod first_minute;
mod panes;
mod safety;
mod screen;
mod typing;
mod upgrade;
mod window;

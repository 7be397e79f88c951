//! The IDE, driven as a user or a screen reader would drive it, with no display.
#![cfg(feature = "ide")]

mod assets;
mod assignments;
mod buffer;
#[cfg(unix)]
mod build_command;
mod comforts;
mod compiled;
mod debugging;
mod editing;
mod encodings;
mod files;
mod first_minute;
mod frames;
mod manual;
mod one_thread;
mod panes;
mod projects;
mod safety;
mod screen;
#[path = "../support/spike.rs"]
mod spike;
mod trash;
mod typing;
mod upgrade;
mod window;

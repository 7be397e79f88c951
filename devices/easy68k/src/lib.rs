//! The EASy68K simulator: a 68000 on 16 MB of memory, with the TRAP #15 tasks, the output window
//! and the hardware window of Sim68K 5.16.
//!
//! `state` holds the parts, `run` drives the processor and the clock, `tasks` serves TRAP #15, and
//! `machine` presents the whole as a [`trap15_machine::Machine`].

mod description;
mod events;
mod exceptions;
mod fault;
mod files;
pub mod hardware;
mod hints;
mod interrupts;
mod keyboard;
mod loops;
mod machine;
mod memory;
mod mixer;
mod mouse;
mod pacing;
mod panels;
mod reference;
mod run;
mod sampling;
mod screen;
mod snapshot;
mod start;
mod state;
mod stray_jump;
mod string_hints;
mod tasks;
mod text;
mod time;
mod wav;

pub use description::DESCRIPTION;
pub use reference::TASKS;
pub use start::{Options, PaceSetting};
pub use state::Easy68k;
pub use wav::Sound;

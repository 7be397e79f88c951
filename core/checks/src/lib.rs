//! Scripted checks: Rhai scripts that drive a program and judge what it does.
//!
//! A [`Script`] is run with [`Options`] and gives a [`Report`]; [`grade`] does that for each of a
//! folder of submissions. Nothing here prints: [`output`] turns reports into text.

mod bench;
mod find;
mod functions;
mod grading;
mod guest;
mod limits;
mod load;
mod options;
pub mod output;
mod picture;
mod play;
mod provenance;
mod report;
mod run;
mod sound;
mod source;
mod watchdog;

pub use grading::{Grade, Submission, grade};
pub use limits::Limits;
pub use options::{Options, Selection};
pub use play::write_play;
pub use report::{Check, Failure, Outcome, Reenactment, Report};
pub use source::{EXTENSION, Script};

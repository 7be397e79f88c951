//! Scripted checks: Rhai scripts that drive a program and judge what it does.
//!
//! A [`Script`] is run with [`Options`] and gives a [`Report`]; [`Script::grade`] does the same for
//! one [`Submission`] of a [`Class`]. All of these are plain data that can be serialised, so a
//! script can run on another thread or in a Web Worker. What cannot travel is the [`Environment`].
//! Nothing here prints: [`output`] turns reports into text.

mod call;
mod find;
mod functions;
mod guest;
mod harness;
mod limits;
mod load;
mod options;
pub mod output;
mod picture;
mod play;
mod provenance;
mod replay;
mod report;
mod roles;
mod run;
mod scratch;
mod sound;
mod source;
mod submission;
mod view;

pub use limits::Limits;
pub use options::{Environment, Options, Selection};
pub use play::write_play;
pub use replay::Replay;
pub use report::{Check, Failure, Outcome, Report};
pub use source::Script;
pub use submission::{Class, PassedOver, Submission};

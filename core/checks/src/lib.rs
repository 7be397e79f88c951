//! Scripted checks: Rhai scripts that drive a program and judge what it does.
//!
//! A [`Script`] is run with [`Options`] and gives a [`Report`]. These are plain data that can be
//! serialised, so a script can run on another thread or in a Web Worker. What cannot travel is the
//! [`Environment`]. A [`Grader`] does the same for each [`Submission`] of a [`Class`].
//! Nothing here prints: [`output`] turns reports into text.

mod call;
mod functions;
mod grading;
mod guest;
mod harness;
mod limits;
mod load;
mod options;
pub mod output;
mod picture;
mod play;
mod provenance;
mod random;
mod replay;
mod report;
mod run;
mod scratch;
mod sound;
mod source;

pub use grading::{Class, Graded, Grader, PassedOver, Submission, TeacherFile, TeacherFiles};
pub use limits::Limits;
pub use options::{Environment, Options, Selection};
pub use play::write_play;
pub use replay::Replay;
pub use report::{Check, Failure, HiddenFeedback, LeaderboardEntry, Outcome, Report, Visibility};
pub use source::Script;

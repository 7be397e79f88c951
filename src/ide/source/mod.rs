//! What the assembler has said about the text being edited.

mod checker;
mod problem;
mod tracked;

pub use checker::{Checked, Checker};
pub use problem::Problem;
pub use tracked::Tracked;

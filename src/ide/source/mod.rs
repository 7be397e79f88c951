//! What the assembler has said about the text being edited.

mod checker;
mod problem;
mod size;
mod tracked;

pub use checker::{Checked, Checker};
pub use problem::Problem;
pub use size::Size;
pub use tracked::Tracked;

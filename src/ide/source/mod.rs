//! What the assembler has said about the text being edited.

mod checker;
mod problem;
mod statement;
mod tracked;

pub use checker::{Checked, Checker};
pub use problem::Problem;
pub use statement::{Size, Statement};
pub use tracked::Tracked;

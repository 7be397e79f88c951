//! What the assembler has said about the text being edited.

mod checked;
mod checker;
mod problem;
mod size;
mod tracked;

pub use checked::Checked;
pub use checker::{CheckStatus, Checker};
pub use problem::Problem;
pub use size::Size;
pub use tracked::Tracked;

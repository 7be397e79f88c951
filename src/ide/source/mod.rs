//! What the assembler has said about the text being edited.

mod checked;
mod checker;
mod problem;
mod total_cost;
mod tracked;

pub use checked::CheckedBuild;
pub use checker::{CheckStatus, Checker};
pub use problem::{Problem, Repair};
pub use total_cost::TotalCost;
pub use tracked::TrackedProgram;

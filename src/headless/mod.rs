//! A run with no window, as `trap15 run` and a course page's `trap15.run` make it.

mod driver;
mod report;

pub use driver::{Driver, Terminal, seconds};
pub use report::{End, report};

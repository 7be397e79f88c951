//! A run with no window, as `trap15 run` and a course page's `trap15.run` make it.

mod driver;
mod report;

#[cfg(not(target_family = "wasm"))]
pub use driver::seconds;
pub use driver::{Driver, Terminal};
pub use report::{End, report};

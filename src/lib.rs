//! Trap15's faces, and the host that gives them this computer.

pub mod cli;
#[cfg(feature = "ide")]
pub mod ide;
pub mod lsp;
pub mod native;

//! Trap15: the project, the debugger and the faces over them.

pub mod analysis;
pub mod cli;
pub mod debugger;
pub mod host;
#[cfg(feature = "ide")]
pub mod ide;
pub mod lsp;
pub mod paths;
pub mod project;
pub mod script;

//! Trap15: the project, the debugger and the faces over them.

#[cfg(feature = "ide")]
pub mod ide;
pub mod host;
pub mod paths;

//! Trap15: the project, the debugger and the faces over them.

pub mod paths;

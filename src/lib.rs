//! Trap15: the project, the debugger and the faces over them.

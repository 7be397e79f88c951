//! The Amiga, driven by programs.

mod firmware;

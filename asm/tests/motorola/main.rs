//! The two 68000 dialects.

mod cases;

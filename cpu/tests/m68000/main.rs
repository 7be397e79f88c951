//! Tests of the 68000.

mod support;
mod vectors;

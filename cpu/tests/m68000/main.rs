//! Tests of the 68000.

mod bit_fields;
mod disassembly;
mod engines;
mod exceptions;
mod flat;
mod support;
mod vectors;

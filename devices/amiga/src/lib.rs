//! The Amiga 500.

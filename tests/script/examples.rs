//! The scripts beside the examples.

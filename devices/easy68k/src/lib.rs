//! The EASy68K simulator.

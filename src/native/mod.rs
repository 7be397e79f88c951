//! The native host: this computer's files, threads, clock and devices.

#[cfg(feature = "ide")]
pub mod gamepad;

//! Paula: interrupts, sound, the disk controller and the serial port.

pub mod audio;
pub mod disk;
pub mod interrupts;
pub mod mixer;
pub mod serial;

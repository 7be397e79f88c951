//! What the machine starts from.

use trap15_asm::format::hunk::Executable;

use crate::floppy::disk::Disk;
use crate::rom::Rom;

#[derive(Clone, Debug)]
pub enum Media {
    /// The built-in firmware starts this program. `disk` is in DF0.
    Program { program: BootProgram, disk: Option<Disk> },
    /// The built-in firmware boots this disk.
    Disk(Disk),
    /// A Kickstart or AROS ROM starts from reset, with `disk` in DF0.
    Rom { rom: Rom, extended: Option<Rom>, disk: Option<Disk> },
}

#[derive(Clone, Debug)]
pub enum BootProgram {
    /// Hunks that go wherever there is room.
    Executable(Executable),
    /// Bytes that go at fixed addresses.
    Absolute { segments: Vec<(u32, Vec<u8>)>, start: u32 },
}

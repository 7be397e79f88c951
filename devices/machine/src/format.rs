//! The kinds of file that hold an assembled program.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    SRecords,
    Binary,
    Executable,
    Adf,
    Prg,
    D64,
    Crt,
    /// A C64 tune. It is played, and never written.
    Sid,
    /// A linked 68000 program from another toolchain. It is read, and never written.
    Elf,
}

impl Format {
    pub const ALL: [Self; 9] = [
        Self::SRecords,
        Self::Binary,
        Self::Executable,
        Self::Adf,
        Self::Prg,
        Self::D64,
        Self::Crt,
        Self::Sid,
        Self::Elf,
    ];

    /// Those that a program can be built as.
    pub fn outputs() -> Vec<Self> {
        Self::ALL.into_iter().filter(|format| !matches!(format, Self::Sid | Self::Elf)).collect()
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::SRecords => "S68",
            Self::Binary => "bin",
            Self::Executable => "exe",
            Self::Adf => "adf",
            Self::Prg => "prg",
            Self::D64 => "d64",
            Self::Crt => "crt",
            Self::Sid => "sid",
            Self::Elf => "elf",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::SRecords => "Motorola S-records",
            Self::Binary => "Raw memory image",
            Self::Executable => "AmigaDOS executable",
            Self::Adf => "Bootable Amiga disk",
            Self::Prg => "Program file",
            Self::D64 => "1541 disk",
            Self::Crt => "Cartridge",
            Self::Sid => "SID tune",
            Self::Elf => "ELF executable",
        }
    }

    /// Whether the program in such a file can be made to unpack itself.
    pub fn can_be_crunched(self) -> bool {
        matches!(self, Self::Executable | Self::Adf | Self::Prg | Self::D64)
    }

    /// Whether it is a disk image, which can hold other files beside the program.
    pub fn is_disk(self) -> bool {
        matches!(self, Self::Adf | Self::D64)
    }

    pub fn from_extension(path: &Path) -> Option<Self> {
        let found = path.extension()?;
        Self::ALL.into_iter().find(|format| found.eq_ignore_ascii_case(format.extension()))
    }
}

//! The machines, and the kinds of file that go with them.

use std::path::Path;

use serde::{Deserialize, Serialize};
use trap15_asm::Dialect;
use trap15_machine::Processor;

use trap15_files::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Easy68k,
    Amiga,
    C64,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Easy68k, Self::Amiga, Self::C64];

    /// The name on the command line and in project files.
    pub fn name(self) -> &'static str {
        ["easy68k", "amiga", "c64"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["EASy68K", "Amiga 500", "Commodore 64"][self as usize]
    }

    pub fn processor(self) -> Processor {
        match self {
            Self::Easy68k | Self::Amiga => Processor::M68000,
            Self::C64 => Processor::Mos6510,
        }
    }

    pub fn usual_dialect(self) -> Dialect {
        match self {
            Self::Easy68k => Dialect::Easy68k,
            Self::Amiga => Dialect::Devpac,
            Self::C64 => Dialect::Acme,
        }
    }

    pub fn usual_for(dialect: Dialect) -> Self {
        match dialect {
            Dialect::Easy68k => Self::Easy68k,
            Dialect::Devpac => Self::Amiga,
            Dialect::Acme => Self::C64,
        }
    }

    pub fn accepts(self, dialect: Dialect) -> bool {
        self.processor() == Self::usual_for(dialect).processor()
    }

    /// What it can be built as, the usual format first.
    pub fn formats(self) -> &'static [Format] {
        match self {
            Self::Easy68k => &[Format::SRecords, Format::Binary],
            Self::Amiga => &[Format::Executable, Format::Adf, Format::Binary, Format::SRecords],
            Self::C64 => &[Format::Prg, Format::D64, Format::Binary],
        }
    }
}

/// A file that holds an assembled program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    SRecords,
    Binary,
    Executable,
    Adf,
    Prg,
    D64,
}

impl Format {
    pub const ALL: [Self; 6] =
        [Self::SRecords, Self::Binary, Self::Executable, Self::Adf, Self::Prg, Self::D64];

    pub fn extension(self) -> &'static str {
        ["S68", "bin", "exe", "adf", "prg", "d64"][self as usize]
    }

    pub fn from_extension(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|format| has_extension(path, &[format.extension()]))
    }

    pub(super) fn usual_target(self) -> Target {
        match self {
            Self::SRecords | Self::Binary => Target::Easy68k,
            Self::Executable | Self::Adf => Target::Amiga,
            Self::Prg | Self::D64 => Target::C64,
        }
    }
}

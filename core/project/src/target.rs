//! The list of machines. Everything about each is in its own crate's [`Description`].

use serde::{Deserialize, Serialize};
use trap15_asm::{Dialect, Layout};
use trap15_machine::{Description, Format, Processor};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Easy68k,
    Amiga,
    C64,
}

impl Target {
    /// Where a file would suit several machines, it goes to the first.
    pub const ALL: [Self; 3] = [Self::Easy68k, Self::Amiga, Self::C64];

    pub fn description(self) -> &'static Description {
        match self {
            Self::Easy68k => &trap15_easy68k::DESCRIPTION,
            Self::Amiga => &trap15_amiga::DESCRIPTION,
            Self::C64 => &trap15_c64::DESCRIPTION,
        }
    }

    /// The name on the command line and in project files.
    pub fn name(self) -> &'static str {
        self.description().name
    }

    pub fn title(self) -> &'static str {
        self.description().title
    }

    pub fn processor(self) -> Processor {
        self.description().processor
    }

    pub fn usual_dialect(self) -> Dialect {
        self.description().dialect
    }

    pub fn usual_for(dialect: Dialect) -> Self {
        let name = dialect.description().usual_target;
        Self::ALL.into_iter().find(|target| target.name() == name).expect("it names a machine")
    }

    pub fn accepts(self, dialect: Dialect) -> bool {
        self.processor() == Self::usual_for(dialect).processor()
    }

    /// What it can be built as, the usual format first.
    pub fn formats(self) -> &'static [Format] {
        self.description().formats
    }

    /// Whether it can run a main file of this format.
    pub fn opens(self, format: Format) -> bool {
        self.formats().contains(&format)
            || format == Format::Elf && self.processor() == Processor::M68000
            || format == Format::Sid && self == Self::C64
    }

    /// Whether a loader decides where its programs go.
    pub(super) fn has_loader(self) -> bool {
        self.description().layout == Layout::Relocatable
    }

    pub(super) fn usual_for_format(format: Format) -> Self {
        let usual = Self::ALL.into_iter().find(|target| target.opens(format));
        usual.expect("every format belongs to a machine")
    }
}

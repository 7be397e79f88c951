//! From a build to a machine that stands at the program's first instruction.

mod amiga;
mod c64;
mod easy68k;

use anyhow::{Context, Result, ensure};
use trap15_machine::Machine;

use super::{Build, Target};

impl Build {
    pub fn boot(&self) -> Result<Box<dyn Machine>> {
        ensure!(!self.assembly.has_errors(), "the source has errors");
        let machine = match self.project.target {
            Target::Easy68k => easy68k::boot(self),
            Target::Amiga => amiga::boot(self),
            Target::C64 => c64::boot(self),
        };
        machine.with_context(|| format!("cannot start {}", self.project.main.display()))
    }
}

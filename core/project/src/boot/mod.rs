//! From a build to a machine that stands at the program's first instruction.

mod amiga;
mod c64;
mod easy68k;

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use trap15_machine::Machine;

use super::{Build, Target};

const AMIGA_ROM: Range<u32> = 0xF8_0000..0x100_0000;

impl Build {
    /// The firmware that Trap15 supplies beside the user's own ROMs, to a machine that [`Self::boot`] made.
    pub fn built_in_firmware(&self, machine: &mut dyn Machine) -> Vec<u8> {
        match self.project.target {
            Target::Amiga if self.project.settings.roms.is_empty() => {
                let mut rom = vec![0; AMIGA_ROM.len()];
                machine.peek(AMIGA_ROM.start, &mut rom);
                rom
            }
            Target::Easy68k | Target::Amiga => Vec::new(),
            Target::C64 => c64::roms(self).map(|roms| roms.built_in_parts()).unwrap_or_default(),
        }
    }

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

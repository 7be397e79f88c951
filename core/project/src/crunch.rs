//! A built program as a file that unpacks itself.

use anyhow::{Context, Result, bail};
use trap15_asm::format::hunk;
use trap15_asm::format::prg::Prg;

use crate::{Build, Format};

impl Build {
    /// `file` is the program in that format.
    pub(crate) fn crunch(&self, format: Format, file: &[u8]) -> Result<Vec<u8>> {
        match format {
            Format::Executable => {
                Ok(hunk::write(&trap15_crunch::crunch_executable(&hunk::read(file)?)?))
            }
            Format::Prg => {
                let program = Prg::read(file)?;
                Ok(trap15_crunch::crunch_prg(&program, self.start_of(&program)?)?.write())
            }
            _ => bail!("only an executable or a PRG can unpack itself"),
        }
    }

    /// Where a loader is to start `program`, which is this build as a PRG.
    pub(crate) fn start_of(&self, program: &Prg) -> Result<u16> {
        let start = match self.chosen_start()?.or(program.sys_address().map(u32::from)) {
            Some(start) => start,
            None => self.boot()?.pc(),
        };
        u16::try_from(start).context("the start lies above $FFFF")
    }
}

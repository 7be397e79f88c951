//! The Amiga 500, started by the built-in firmware or by the user's ROM.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use trap15_amiga::{Amiga, Config, Disk, Media, Program, Rom, RomError, Video};
use trap15_asm::Contents;
use trap15_asm::format::hunk::{self, Executable};
use trap15_machine::{Event, Machine};

use crate::{Build, Format};

/// No ROM comes near this, so a larger file is not worth reading to find that out.
const LARGEST_ROM_FILE: u64 = 16 << 20;

pub(super) fn boot(build: &Build) -> Result<Box<dyn Machine>> {
    let settings = &build.project.settings;
    let usual = Config::default();
    let config = Config {
        video: if settings.ntsc == Some(true) { Video::Ntsc } else { Video::Pal },
        chip_kb: settings.chip_ram.unwrap_or(usual.chip_kb),
        slow_kb: settings.slow_ram.unwrap_or(usual.slow_kb),
        fast_kb: settings.fast_ram.unwrap_or(usual.fast_kb),
    };
    let extended = settings.extended_rom.as_deref();
    ensure!(extended.is_none() || !settings.roms.is_empty(), "an extended ROM needs a main ROM");
    let media = match settings.roms.as_slice() {
        [] if build.project.format == Some(Format::Adf) || build.is_boot_block() => {
            Media::Disk(disk(build)?)
        }
        [] => Media::Program { program: program(build)?, disk: None },
        [rom] => Media::Rom {
            rom: read_rom(build, rom, Rom::main)?,
            extended: extended.map(|path| read_rom(build, path, Rom::extended)).transpose()?,
            disk: Some(disk(build)?),
        },
        _ => bail!("an Amiga has one main ROM; give the second as the extended ROM"),
    };
    let mut amiga = Amiga::new(config, media)?;
    amiga.apply(&Event::Disk { drive: 1, disk: build.df1.clone() });
    Ok(Box::new(amiga))
}

fn disk(build: &Build) -> Result<Disk> {
    let disk = Disk::from_adf(build.export(Format::Adf)?)?;
    Ok(disk.with_path(build.project.main.display().to_string()))
}

fn program(build: &Build) -> Result<Program> {
    if let (Some(Format::Executable), Some(file)) = (build.project.format, &build.file) {
        return Ok(Program::Executable(hunk::read(file)?));
    }
    let program = &build.assembly.program;
    Ok(match &program.contents {
        Contents::Relocatable(sections) => {
            let mut executable = Executable::default();
            executable.sections.clone_from(sections);
            Program::Executable(executable)
        }
        Contents::Absolute(segments) => {
            let first = segments.first().context("the program has no code")?.address;
            let start = build.chosen_start()?.or(program.start.map(|start| start.offset));
            let segments = segments.iter().chain(&build.data);
            Program::Absolute {
                segments: segments
                    .map(|segment| (segment.address, segment.bytes.clone()))
                    .collect(),
                start: start.unwrap_or(first),
            }
        }
    })
}

fn read_rom(build: &Build, path: &Path, open: fn(Vec<u8>) -> Result<Rom, RomError>) -> Result<Rom> {
    let read = || {
        let size = build.project.files.metadata(path)?.len;
        ensure!(size <= LARGEST_ROM_FILE, RomError::Size(size as usize));
        Ok(open(build.project.files.read(path)?)?)
    };
    read().with_context(|| format!("cannot use {} as a ROM", path.display()))
}

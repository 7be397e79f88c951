//! The Commodore 64, and where its program starts.

use anyhow::{Context, Result};
use trap15_asm::format::d64::Disk;
use trap15_asm::format::prg::{BASIC_START, Prg};
use trap15_asm::{MapKind, Segment};
use trap15_c64::{C64, Roms, Setup, Standard};
use trap15_machine::{Event, Machine, Note, NoteKind};

use crate::build::cannot_read;
use crate::{Build, Format};

pub(super) fn roms(build: &Build) -> Result<Roms> {
    let mut roms = Roms::default();
    for path in &build.project.settings.roms {
        let mut add = || anyhow::Ok(roms.add(&build.project.files.read_limited(path)?)?);
        add().with_context(|| cannot_read(path))?;
    }
    Ok(roms)
}

pub(super) fn boot(build: &Build) -> Result<Box<dyn Machine>> {
    let roms = roms(build)?;
    let (program, disk) = match (build.project.format, &build.file) {
        (Some(Format::D64), Some(image)) => {
            let disk = Disk::open(image.to_vec())?;
            let file =
                disk.read(&disk.first_program()?.context("the disk has no program on it")?)?;
            (Prg::read(&file).context("its first program is damaged")?, Some(disk))
        }
        _ => (Prg::read(&build.export(Format::Prg)?)?, None),
    };
    let chosen = build.chosen_start()?.map(u16::try_from).transpose();
    let chosen = chosen.context("the start lies above $FFFF")?;
    let guess = (chosen.is_none() && !is_basic(&program)).then(|| obvious_start(build, &program));
    let start = chosen.or(guess.map(|(address, _)| address));

    let standard = if build.project.is_ntsc() { Standard::Ntsc } else { Standard::Pal };
    let mut machine = C64::new(Setup { standard, roms, disk, program, start })?;
    for Segment { address, bytes } in build.data.iter().cloned() {
        machine.apply(&Event::Poke { address, bytes });
    }
    if let Some((address, reason)) = guess {
        let text = format!(
            "There is no SYS line, so the program starts at ${address:04X}, {reason}. \
             Choose another place with --start."
        );
        machine.remark(Note { kind: NoteKind::Information, pc: Some(address.into()), text });
    }
    Ok(Box::new(machine))
}

/// Whether RUN would find a program: a SYS, or at least a first line that is linked to the next.
fn is_basic(program: &Prg) -> bool {
    let first_line = || {
        let text =
            program.data.get(usize::from(BASIC_START.checked_sub(program.load_address)?)..)?;
        let length = 5 + text.get(4..)?.iter().position(|&byte| byte == 0)?;
        Some(
            usize::from(u16::from_le_bytes([text[0], text[1]]))
                == usize::from(BASIC_START) + length,
        )
    };
    program.sys_address().is_some() || first_line() == Some(true)
}

fn obvious_start(build: &Build, program: &Prg) -> (u16, &'static str) {
    let assembly = &build.assembly;
    let is_code =
        |address| assembly.map.at(address).is_some_and(|entry| entry.kind == MapKind::Code);
    let label = assembly.symbol("start").map(|symbol| symbol.value).filter(|&value| is_code(value));
    let first = assembly.map.entries().iter().find(|entry| entry.kind == MapKind::Code);
    match (label, first) {
        (Some(address), _) => (address as u16, "its label `start`"),
        (None, Some(entry)) => (entry.address.offset as u16, "its first instruction"),
        (None, None) => (program.load_address, "where it is loaded"),
    }
}

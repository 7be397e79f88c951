//! The C64 as the rest of Trap15 knows it: its options, panes and reference, and how it boots.

use anyhow::{Context, Result};
use serde::Deserialize;
use trap15_asm::format::d64::Disk;
use trap15_asm::format::prg::{BASIC_START, Prg};
use trap15_asm::{Assembly, Dialect, Layout, MapKind, Segment};
use trap15_machine::{
    BootRequest, Chapter, Description, DiskFile, Event, FirstPane, Format, Machine, MachineOption,
    Note, NoteKind, Processor, RawBinary, Reference,
};

use crate::{C64, Roms, Setup, Standard, manual, panels};

pub static DESCRIPTION: Description = Description {
    name: "c64",
    title: "Commodore 64",
    processor: Processor::Mos6510,
    dialect: Dialect::Acme,
    source_extension: "a",
    layout: Layout::Absolute,
    formats: &[Format::Prg, Format::D64, Format::Binary],
    runnable_format: |program| if program.disk.is_some() { Format::D64 } else { Format::Prg },
    // A BASIC line at the origin may name the start.
    raw_binary: RawBinary { origin: Some(BASIC_START as u32), starts_at_origin: false },
    options: OPTIONS,
    drives: &[],
    loads_data_files: false,
    has_joysticks: true,
    has_hardware_window: false,
    panels: panels::all,
    first_panes: &[
        FirstPane::Memory,
        FirstPane::Breakpoints,
        FirstPane::Disassembly,
        FirstPane::Panel("c64-vic"),
        FirstPane::Panel("c64-sprites"),
    ],
    reference: Reference {
        chapters: &[
            Chapter { title: "Chip registers", entries: manual::registers },
            Chapter { title: "KERNAL", entries: manual::kernal_entries },
        ],
        register_base: None,
        colour_addresses: &[0xD020..=0xD02E, 0xD800..=0xDBFF],
        tasks: None,
    },
    boot,
    built_in_firmware: |request, _| {
        Ok(request.config::<Options>(OPTIONS)?.roms()?.built_in_parts())
    },
};

/// Each is a field of [`Options`].
const OPTIONS: &[MachineOption] = &[MachineOption::NTSC, MachineOption::ROMS];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    ntsc: bool,
    #[serde(default)]
    roms: Vec<DiskFile>,
}

impl Options {
    fn roms(&self) -> Result<Roms> {
        let mut roms = Roms::default();
        for DiskFile { path, image } in &self.roms {
            roms.add(image).with_context(|| format!("cannot use {path} as a ROM"))?;
        }
        Ok(roms)
    }
}

fn boot(request: &BootRequest) -> Result<Box<dyn Machine>> {
    let options: Options = request.config(OPTIONS)?;
    let roms = options.roms()?;
    let has_disk = request.format == Some(Format::D64) || request.assembly.program.disk.is_some();
    let (program, disk) = if has_disk {
        let disk = Disk::open((request.export)(Format::D64)?)?;
        let file = disk.read(&disk.first_program()?.context("the disk has no program on it")?)?;
        (Prg::read(&file).context("its first program is damaged")?, Some(disk))
    } else {
        (Prg::read(&(request.export)(Format::Prg)?)?, None)
    };
    let chosen = request.start.map(u16::try_from).transpose();
    let chosen = chosen.context("the start lies above $FFFF")?;
    let has_code = request.assembly.map.entries().iter().any(|entry| entry.kind == MapKind::Code);
    let is_basic = is_basic(&program) || (!has_code && program.is_all_basic());
    let needs_guess = chosen.is_none() && !is_basic;
    let guess = needs_guess.then(|| obvious_start(request.assembly, &program));
    let start = chosen.or(guess.map(|(address, _)| address));

    let standard = if options.ntsc { Standard::Ntsc } else { Standard::Pal };
    let mut machine = C64::new(Setup { standard, roms, disk, program, start })?;
    for Segment { address, bytes } in request.data.iter().cloned() {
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

fn obvious_start(assembly: &Assembly, program: &Prg) -> (u16, &'static str) {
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

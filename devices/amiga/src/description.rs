//! The Amiga as the rest of Trap15 knows it: its options, panes and reference, and how it boots.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use trap15_asm::format::adf;
use trap15_asm::format::hunk::{self, Executable};
use trap15_asm::{Contents, Dialect, Layout};
use trap15_cpu::m68000::ADDRESS_MASK;
use trap15_machine::{
    BootRequest, Chapter, Description, DiskFile, Event, FileOption, FirstPane, Format, Machine,
    MachineOption, OptionKind, Processor, RawBinary, Reference,
};

use crate::floppy::DRIVE_NAMES;
use crate::memory::ROM_START;
use crate::{Amiga, BootProgram, Config, Disk, Media, Rom, RomError, Video, inspect, manual};

pub static DESCRIPTION: Description = Description {
    name: "amiga",
    title: "Amiga 500",
    processor: Processor::M68000,
    dialect: Dialect::Devpac,
    source_extension: "s",
    layout: Layout::Relocatable,
    formats: &[Format::Executable, Format::Adf, Format::Binary, Format::SRecords],
    runnable_format,
    raw_binary: RawBinary { origin: None, starts_at_origin: true },
    options: OPTIONS,
    drives: &DRIVE_NAMES,
    loads_data_files: false,
    has_joysticks: true,
    has_hardware_window: false,
    panels: inspect::panels,
    layers: &[
        &["Plane 1", "Plane 2", "Plane 3", "Plane 4", "Plane 5", "Plane 6"],
        &[
            "Sprite 0", "Sprite 1", "Sprite 2", "Sprite 3", "Sprite 4", "Sprite 5", "Sprite 6",
            "Sprite 7",
        ],
    ],
    voices: &["Voice 0", "Voice 1", "Voice 2", "Voice 3"],
    first_panes: &[
        FirstPane::Memory,
        FirstPane::Disassembly,
        FirstPane::Panel("amiga-copper"),
        FirstPane::Panel("amiga-planes"),
        FirstPane::Console,
    ],
    reference: Reference {
        chapters: &[Chapter { title: "Chip registers", entries: manual::registers }],
        register_base: Some(0xDF_F000),
        colour_addresses: &[0xDF_F180..=0xDF_F1BE],
        tasks: None,
    },
    boot,
    built_in_firmware,
};

/// Each is a field of [`Options`].
const OPTIONS: &[MachineOption] = &[
    MachineOption::NTSC,
    MachineOption {
        key: "chip_ram",
        flag: "chip-ram",
        label: "Chip RAM",
        help: "The Amiga's chip RAM",
        kind: OptionKind::Kilobytes { sizes: Config::CHIP_SIZES, default: Config::USUAL.chip_kb },
    },
    MachineOption {
        key: "slow_ram",
        flag: "slow-ram",
        label: "Slow RAM",
        help: "The Amiga's slow RAM",
        kind: OptionKind::Kilobytes { sizes: Config::SLOW_SIZES, default: Config::USUAL.slow_kb },
    },
    MachineOption {
        key: "fast_ram",
        flag: "fast-ram",
        label: "Fast RAM",
        help: "The Amiga's fast RAM",
        kind: OptionKind::Kilobytes { sizes: Config::FAST_SIZES, default: Config::USUAL.fast_kb },
    },
    MachineOption::UNTIDY,
    MachineOption::ROMS,
    MachineOption {
        key: "extended_rom",
        flag: "ext-rom",
        label: "Extended ROM",
        help: "The Amiga's extended ROM, as AROS has",
        kind: OptionKind::File(FileOption {
            placeholder: "FILE",
            otherwise: "None",
            repeats: false,
            is_rom: true,
        }),
    },
    MachineOption {
        key: "df1",
        flag: "df1",
        label: "Disk in DF1",
        help: "Give the Amiga a second drive, with this disk in it",
        kind: OptionKind::File(FileOption {
            placeholder: "ADF",
            otherwise: "No second drive",
            repeats: false,
            is_rom: false,
        }),
    },
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    ntsc: bool,
    chip_ram: u32,
    slow_ram: u32,
    fast_ram: u32,
    untidy: Option<u64>,
    #[serde(default)]
    roms: Vec<DiskFile>,
    extended_rom: Option<DiskFile>,
    df1: Option<DiskFile>,
}

/// Whether the program is a boot block, which begins with `DOS`.
pub fn is_boot_block(program: &trap15_asm::Program) -> bool {
    let first = match &program.contents {
        Contents::Absolute(segments) => segments.first().map(|segment| &segment.bytes),
        Contents::Relocatable(sections) => sections.first().map(|section| &section.bytes),
    };
    first.is_some_and(|bytes| bytes.starts_with(b"DOS"))
}

fn runnable_format(program: &trap15_asm::Program) -> Format {
    if is_boot_block(program) {
        Format::Adf
    } else if program.sections().is_empty() {
        Format::SRecords
    } else {
        Format::Executable
    }
}

fn boot(request: &BootRequest) -> Result<Box<dyn Machine>> {
    let Options { ntsc, chip_ram, slow_ram, fast_ram, untidy, roms, extended_rom, df1 } =
        request.config(OPTIONS)?;
    let video = if ntsc { Video::Ntsc } else { Video::Pal };
    let config = Config { video, chip_kb: chip_ram, slow_kb: slow_ram, fast_kb: fast_ram };
    ensure!(extended_rom.is_none() || !roms.is_empty(), "an extended ROM needs a main ROM");
    let media = match roms.as_slice() {
        [] if request.format == Some(Format::Adf) || is_boot_block(&request.assembly.program) => {
            Media::Disk(disk(request)?)
        }
        [] => Media::Program { program: program(request)?, disk: None },
        [rom] => Media::Rom {
            rom: open_rom(rom, Rom::main)?,
            extended: extended_rom.map(|file| open_rom(&file, Rom::extended)).transpose()?,
            disk: Some(disk(request)?),
        },
        _ => bail!("an Amiga has one main ROM; give the second as the extended ROM"),
    };
    if let Some(DiskFile { path, image }) = &df1 {
        adf::check_size(image).with_context(|| format!("cannot use {path} as a disk"))?;
    }
    let mut amiga = Amiga::with_leftovers(config, media, untidy)?;
    match ready_made_executable(request) {
        Some(Executable { sections, .. }) => {
            let contents = Contents::Relocatable(sections);
            amiga.expect_program(&trap15_asm::Program { contents, ..Default::default() });
        }
        None => amiga.expect_program(&request.assembly.program),
    }
    amiga.apply(&Event::Disk { drive: 1, disk: df1.map(Box::new) });
    Ok(Box::new(amiga))
}

/// The main file if it is an executable, or the program that it starts if it is a disk.
fn ready_made_executable(request: &BootRequest) -> Option<Executable> {
    match request.format? {
        Format::Executable => hunk::read(&(request.export)(Format::Executable).ok()?).ok(),
        Format::Adf => crate::first_program(&(request.export)(Format::Adf).ok()?).ok(),
        _ => None,
    }
}

fn disk(request: &BootRequest) -> Result<Disk> {
    let disk = Disk::from_adf((request.export)(Format::Adf)?)?;
    Ok(disk.with_path(request.main.display().to_string()))
}

fn program(request: &BootRequest) -> Result<BootProgram> {
    if request.format == Some(Format::Executable) {
        return Ok(BootProgram::Executable(hunk::read(&(request.export)(Format::Executable)?)?));
    }
    let program = &request.assembly.program;
    Ok(match &program.contents {
        Contents::Relocatable(sections) => {
            let mut executable = Executable::default();
            executable.sections.clone_from(sections);
            BootProgram::Executable(executable)
        }
        Contents::Absolute(segments) => {
            let first = segments.first().context("the program has no code")?.address;
            let start = request.start.or(program.start.map(|start| start.offset));
            let segments = segments.iter().chain(request.data);
            BootProgram::Absolute {
                segments: segments
                    .map(|segment| (segment.address, segment.bytes.clone()))
                    .collect(),
                start: start.unwrap_or(first),
            }
        }
    })
}

fn open_rom(file: &DiskFile, open: fn(Vec<u8>) -> Result<Rom, RomError>) -> Result<Rom> {
    open(file.image.clone()).with_context(|| format!("cannot use {} as a ROM", file.path))
}

fn built_in_firmware(request: &BootRequest, machine: &mut dyn Machine) -> Result<Vec<u8>> {
    let mut rom = Vec::new();
    if request.options.get(&MachineOption::ROMS).is_none() {
        rom.resize((ADDRESS_MASK + 1 - ROM_START) as usize, 0);
        machine.peek(ROM_START, &mut rom);
    }
    Ok(rom)
}

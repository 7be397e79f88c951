//! The C64 as the rest of Trap15 knows it: its options, panes and reference, and how it boots.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use trap15_asm::cartridge::CartridgeType;
use trap15_asm::format::crt::Cartridge;
use trap15_asm::format::d64::Disk;
use trap15_asm::format::prg::{BASIC_START, Prg};
use trap15_asm::format::sid::Tune;
use trap15_asm::{Dialect, Layout, Segment};
use trap15_machine::{
    BootRequest, Chapter, Description, DiskFile, Event, FirstPane, Format, Machine, MachineOption,
    MachineOptions, Note, NoteKind, OptionKind, OptionValue, Processor, RawBinary, Reference,
};

use crate::{C64, Roms, Setup, SidModel, Standard, TuneSetup, manual, panels, start};

pub static DESCRIPTION: Description = Description {
    name: "c64",
    title: "Commodore 64",
    processor: Processor::Mos6510,
    dialect: Dialect::Acme,
    source_extension: "a",
    layout: Layout::Absolute,
    formats: &[Format::Prg, Format::D64, Format::Crt, Format::Binary],
    runnable_format: |program| match (&program.cartridge, &program.disk) {
        (Some(_), _) => Format::Crt,
        (None, Some(_)) => Format::D64,
        (None, None) => Format::Prg,
    },
    // A BASIC line at the origin may name the start.
    raw_binary: RawBinary { origin: Some(BASIC_START as u32), starts_at_origin: false },
    options: OPTIONS,
    drives: &[],
    loads_data_files: false,
    has_joysticks: true,
    has_hardware_window: false,
    panels: panels::all,
    layers: &[
        &[
            "Sprite 0", "Sprite 1", "Sprite 2", "Sprite 3", "Sprite 4", "Sprite 5", "Sprite 6",
            "Sprite 7",
        ],
        &["Text or bitmap", "Border"],
    ],
    voices: &["Voice 1", "Voice 2", "Voice 3"],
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
const OPTIONS: &[MachineOption] =
    &[MachineOption::NTSC, MachineOption::UNTIDY, MachineOption::ROMS, SID, CARTRIDGE_TYPE, SONG];

const SID: MachineOption = MachineOption {
    key: "sid",
    flag: "sid",
    label: "SID",
    help: "The model of the C64's sound chip",
    kind: OptionKind::Choice(&[
        ("auto", "The 6581, unless a tune asks for the 8580"),
        ("6581", "The 6581, of the early C64"),
        ("8580", "The 8580, of the C64C"),
    ]),
};

const CARTRIDGE_TYPE: MachineOption = MachineOption {
    key: "cartridge_type",
    flag: "cartridge-type",
    label: "Cartridge",
    help: "The kind of C64 cartridge whose banks a source or a .bin holds",
    kind: OptionKind::Choice(&[
        ("auto", "As the program's bytes show"),
        ("none", "An ordinary program"),
        ("plain", "8 or 16 KB"),
        ("ultimax", "Ultimax"),
        ("ocean", "Ocean"),
        ("magic-desk", "Magic Desk"),
        ("easyflash", "EasyFlash"),
    ]),
};

const SONG: MachineOption = MachineOption {
    key: "song",
    flag: "song",
    label: "Song",
    help: "Which song of a .sid to play, counted from 1",
    kind: OptionKind::Number,
};

/// It also decides how a source is assembled.
pub fn cartridge_type(options: &MachineOptions) -> CartridgeType {
    match options.get(&CARTRIDGE_TYPE) {
        Some(OptionValue::Choice("none")) => CartridgeType::None,
        Some(OptionValue::Choice("plain")) => CartridgeType::Plain,
        Some(OptionValue::Choice("ultimax")) => CartridgeType::Ultimax,
        Some(OptionValue::Choice("ocean")) => CartridgeType::Ocean,
        Some(OptionValue::Choice("magic-desk")) => CartridgeType::MagicDesk,
        Some(OptionValue::Choice("easyflash")) => CartridgeType::EasyFlash,
        _ => CartridgeType::Auto,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    ntsc: bool,
    untidy: Option<u64>,
    #[serde(default)]
    roms: Vec<DiskFile>,
    sid: String,
    /// The build has already followed it.
    #[serde(rename = "cartridge_type")]
    _cartridge_type: String,
    song: Option<u64>,
}

impl Options {
    fn sid(&self) -> Option<SidModel> {
        [SidModel::Mos6581, SidModel::Mos8580].into_iter().find(|model| model.title() == self.sid)
    }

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
    let (roms, sid, untidy) = (options.roms()?, options.sid(), options.untidy);
    let standard = options.ntsc.then_some(Standard::Ntsc);
    if request.format == Some(Format::Sid) {
        let tune = Tune::read(&(request.export)(Format::Sid)?)?;
        let setup = TuneSetup { song: options.song, standard, sid, roms, untidy };
        return Ok(Box::new(C64::playing(&tune, setup)?));
    }
    let (standard, sid) = (standard.unwrap_or_default(), sid.unwrap_or_default());
    if request.format == Some(Format::Crt) || request.assembly.program.cartridge.is_some() {
        ensure!(request.start.is_none(), "a cartridge starts at its own vector; leave out --start");
        let cartridge = Cartridge::read(&(request.export)(Format::Crt)?)?;
        let setup = Setup { standard, sid, roms, untidy, ..Setup::of_cartridge(cartridge) };
        return Ok(Box::new(C64::new(setup)?));
    }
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
    let found = chosen.is_none().then(|| start::find(request.assembly, &program)).flatten();
    let start = chosen.or(found.as_ref().map(|(address, _)| *address));

    let mut machine =
        C64::new(Setup { standard, sid, roms, disk, start, untidy, ..Setup::new(program) })?;
    for Segment { address, bytes } in request.data.iter().cloned() {
        machine.apply(&Event::Poke { address, bytes });
    }
    if let Some((address, text)) = found {
        machine.remark(Note { kind: NoteKind::Information, pc: Some(address.into()), text });
    }
    Ok(Box::new(machine))
}

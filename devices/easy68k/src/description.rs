//! The simulator as the rest of Trap15 knows it: its options, panes and reference, and how it boots.

use anyhow::{Result, ensure};
use trap15_asm::{Dialect, Layout};
use trap15_machine::{
    BootRequest, Description, Event, FirstPane, Format, Machine, MachineOption, OptionKind,
    Processor, RawBinary, Reference,
};

use crate::hardware::Addresses;
use crate::{Easy68k, Options, panels, reference};

pub static DESCRIPTION: Description = Description {
    name: "easy68k",
    title: "EASy68K",
    processor: Processor::M68000,
    dialect: Dialect::Easy68k,
    source_extension: "X68",
    layout: Layout::Absolute,
    formats: &[Format::SRecords, Format::Binary],
    runnable_format: |_| Format::SRecords,
    raw_binary: RawBinary { origin: Some(0x1000), starts_at_origin: true },
    options: OPTIONS,
    drives: &[],
    loads_data_files: true,
    has_joysticks: false,
    has_hardware_window: true,
    panels: panels::list,
    layers: &[],
    voices: &[],
    first_panes: &[
        FirstPane::Console,
        FirstPane::Memory,
        FirstPane::Breakpoints,
        FirstPane::Profiler,
    ],
    reference: Reference {
        chapters: &[],
        register_base: None,
        colour_addresses: &[],
        tasks: Some(reference::TRAP_15),
    },
    boot,
    built_in_firmware: |_, _| Ok(Vec::new()),
};

/// Each is a field of [`Options`].
const OPTIONS: &[MachineOption] = &[
    MachineOption {
        key: "pace",
        flag: "pace",
        label: "Pace",
        help: "How fast an EASy68K program runs: as suits it, at EASy68K's own speed, or flat out",
        kind: OptionKind::Choice(&[
            ("auto", "As suits the program"),
            ("original", "EASy68K's own speed"),
            ("fast", "As fast as it can"),
        ]),
    },
    MachineOption {
        key: "wrap",
        flag: "wrap",
        label: "Text at the edge",
        help: "Wrap text at the edge of EASy68K's window",
        kind: OptionKind::Flag { off: "Is cut off", on: "Wraps" },
    },
    MachineOption {
        key: "hardware",
        flag: "hardware",
        label: "Hardware addresses",
        help: "Move the digits, leds, switches or buttons of EASy68K's hardware window",
        kind: OptionKind::Addresses(&[
            ("digits", Addresses::USUAL.digits),
            ("leds", Addresses::USUAL.leds),
            ("switches", Addresses::USUAL.switches),
            ("buttons", Addresses::USUAL.buttons),
        ]),
    },
];

fn boot(request: &BootRequest) -> Result<Box<dyn Machine>> {
    let (program, map) = (&request.assembly.program, &request.assembly.map);
    ensure!(!program.segments().is_empty(), "it holds no code for the EASy68K machine");
    let options: Options = request.config(OPTIONS)?;
    ensure!(options.hardware.fit(), "a device of the hardware window lies above $FFFFFF");
    let mut machine =
        Easy68k::new(program, Some(map).filter(|map| !map.entries().is_empty()), options);
    for segment in request.data {
        machine.apply(&Event::Poke { address: segment.address, bytes: segment.bytes.clone() });
    }
    if let Some((value, index)) = request.start.zip(Processor::M68000.register_index("pc")) {
        machine.apply(&Event::SetRegister { index, value });
    }
    Ok(Box::new(machine))
}

//! Loads a build into the EASy68K simulator.

use anyhow::{Result, ensure};
use trap15_easy68k::{Easy68k, Options};
use trap15_machine::{Event, Machine, Processor};

use crate::Build;

pub(super) fn boot(build: &Build) -> Result<Box<dyn Machine>> {
    let (program, map) = (&build.assembly.program, &build.assembly.map);
    ensure!(!program.segments().is_empty(), "it holds no code for the EASy68K machine");
    let settings = &build.project.settings;
    let options = Options {
        wraps_text: settings.wrap == Some(true),
        hardware: settings.hardware.unwrap_or_default(),
    };
    ensure!(options.hardware.fit(), "a device of the hardware window lies above $FFFFFF");
    let mut machine =
        Easy68k::new(program, Some(map).filter(|map| !map.entries().is_empty()), options);
    for segment in &build.data {
        machine.apply(&Event::Poke { address: segment.address, bytes: segment.bytes.clone() });
    }
    if let Some((value, index)) = build.chosen_start()?.zip(Processor::M68000.register_index("pc"))
    {
        machine.apply(&Event::SetRegister { index, value });
    }
    Ok(Box::new(machine))
}

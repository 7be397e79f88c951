//! The machine as a program finds it.

use serde::Deserialize;
use trap15_asm::{MapKind, Program, SourceMap};
use trap15_cpu::m68000::{Flat, InstructionSet};
use trap15_machine::{Hints, Output, Probes};

use crate::hardware::Addresses;
use crate::memory::{self, MemoryMap};
use crate::mixer::Mixer;
use crate::pacing::Pacing;
use crate::screen::Screen;
use crate::state::{Easy68k, State};

const SUPERVISOR_STACK: u32 = 0x100_0000;
const USER_STACK: u32 = 0xFF_0000;
const START_STATUS: u16 = 0x2000;
/// 10:08:42.37, until an event says otherwise. Programs seed their random numbers from it.
const START_TIME_OF_DAY: u32 = 3_652_237;

/// What a user can choose, and a program cannot.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    pub pace: PaceSetting,
    /// Text that reaches the right edge goes on in the next row.
    pub wrap: bool,
    /// They must [fit](Addresses::fit).
    pub hardware: Addresses,
}

/// How fast the program runs against the machine's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PaceSetting {
    /// Decided by how the program keeps time.
    #[default]
    Auto,
    /// Always at EASy68K's speed.
    Original,
    Fast,
}

impl Easy68k {
    /// Loads an absolute program. With its source map, a table of vectors is told more surely from
    /// code that happens to lie there.
    pub fn new(program: &Program, map: Option<&SourceMap>, options: Options) -> Self {
        let mut flat = Flat::default();
        flat.write(options.hardware.switches, &[0]);
        for segment in program.segments() {
            flat.write(segment.address, &segment.bytes);
        }
        let mut state = State {
            pacing: Pacing::new(options.pace),
            memory_map: MemoryMap::of(program),
            assembled_vectors: memory::assembled_vectors(program, map, &flat),
            simhalt_off: program.simulator.simhalt_off,
            time_of_day: START_TIME_OF_DAY,
            ..State::default()
        };
        state.memory_map.install(&mut flat, &options.hardware);
        let cpu = &mut state.cpu;
        cpu.set_sr(START_STATUS);
        cpu.set_ssp(SUPERVISOR_STACK);
        cpu.set_usp(USER_STACK);
        if program.simulator.bit_fields {
            cpu.instruction_set = InstructionSet::WithBitFields;
        }
        let first_address = program.segments().first().map(|segment| segment.address);
        flat.jump(cpu, program.start.map(|start| start.offset).or(first_address).unwrap_or(0));
        let at_start = map.and_then(|map| map.at(cpu.pc()));
        let starts_in_data = at_start.is_some_and(|entry| entry.kind != MapKind::Code);
        let segments: Vec<_> =
            program.segments().iter().map(|it| it.address..it.end() as u32).collect();
        Self {
            state,
            flat,
            screen: Screen::new(options.wrap),
            mixer: Mixer::default(),
            hardware: options.hardware,
            program: segments.clone(),
            starts_in_data,
            probes: Probes::default(),
            partial_loads: Default::default(),
            watch_hit: None,
            reply: None,
            output: Output::default(),
            notes: Vec::new(),
            saved_memory: None,
            hints: Hints::default(),
            waits: Default::default(),
            loaded: segments,
        }
    }
}

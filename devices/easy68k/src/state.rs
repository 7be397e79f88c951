//! The parts of the machine.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use trap15_cpu::m68000::{ADDRESS_MASK, Cpu, Flat, Vector, VectorSet};
use trap15_machine::{
    ActivityLog, Fault, Hints, HostReply, Note, NoteKind, Output, Pages, Probes, RequestedPane,
    Stop, Ticks,
};

use crate::files::OpenFiles;
use crate::hardware::Addresses;
use crate::interrupts::Interrupts;
use crate::keyboard::Keyboard;
use crate::memory::MemoryMap;
use crate::mixer::Mixer;
use crate::mouse::Mouse;
use crate::pacing::{Moment, Pacing};
use crate::screen::Screen;

const MOST_NOTES: usize = 64;

/// A cache, by a call's address and task, of how many bytes of each of D0 to D4 the code before the
/// call loads, where that is fewer than the task uses. Drawing tasks are called too often to read
/// the code each time.
type PartialLoads = rustc_hash::FxHashMap<(u32, u8), [Option<u32>; 5]>;

/// The EASy68K simulator with a program loaded.
pub struct Easy68k {
    pub(crate) state: State,
    pub(crate) flat: Flat,
    pub(crate) screen: Screen,
    pub(crate) mixer: Mixer,

    // Snapshots hold none of the fields below, apart from `reply`.
    pub(crate) hardware: Addresses,
    /// The addresses that were assembled.
    pub(crate) program: Vec<Range<u32>>,
    /// Whether the source has data at the start address.
    pub(crate) starts_in_data: bool,
    pub(crate) probes: Probes,
    pub(crate) partial_loads: PartialLoads,
    /// The first watchpoint that the running task has hit.
    pub(crate) watch_hit: Option<Stop>,
    /// The host's answer, between its arrival and the task's next try.
    pub(crate) reply: Option<HostReply>,
    /// The console text that has not been taken.
    pub(crate) output: Output,
    pub(crate) notes: Vec<Note>,
    /// Memory at the last snapshot or restore. Only dirty pages differ from it.
    pub(crate) saved_memory: Option<Pages>,
    pub(crate) hints: Hints,
    pub(crate) waits: ActivityLog,
    /// Memory that was loaded before the first instruction, which the hints must count as written.
    pub(crate) loaded: Vec<Range<u32>>,
}

/// The small parts of the state. Fields are stored by name in users' saved states.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    pub cpu: Cpu,
    pub clock: Ticks,
    pub activity: RunState,
    pub pacing: Pacing,
    /// The instruction count at which the program is next sampled.
    pub next_review: u64,
    pub interrupts: Interrupts,
    /// The level on the processor's interrupt lines.
    pub interrupt_level: u8,
    pub keyboard: Keyboard,
    pub mouse: Mouse,
    pub input: LineInput,
    pub files: OpenFiles,
    /// Before these times the socket and the serial ports are taken to have nothing new.
    pub next_network_poll: Ticks,
    pub next_serial_polls: [Ticks; 16],
    pub memory_map: MemoryMap,
    pub assembled_vectors: VectorSet,
    pub simhalt_off: bool,
    /// What task 8 would have read at clock 0.
    pub time_of_day: u32,
    pub cycles_at_clear: u64,
    /// The digits and LEDs when they were last looked at, once the program has used them.
    pub hardware_shown: Option<[u8; 17]>,
    pub has_run_task: bool,
    pub notes_made: BTreeSet<String>,
    pub requested_pane: Option<RequestedPane>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum RunState {
    #[default]
    Running,
    /// Skipping time that the program would spend in a loop. Any event or timer ends it.
    Resting {
        until: Ticks,
    },
    /// After STOP, until an interrupt.
    Stopped,
    /// In the TRAP #15 at the program counter.
    InTask(Wait),
    /// The program has ended, and its last sound is dying away.
    Ending {
        until: Ticks,
    },
    Halted,
    Faulted(Fault),
}

/// Why a task is not complete. Interrupts wait with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Wait {
    /// It has done its work, and completes at this time.
    Until(Ticks),
    /// It is tried again when there is a character.
    Character,
    /// It is tried again at once, with a character if a pipe had one to give.
    CharacterIfAny,
    /// It is tried again with the reply.
    Host,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LineInput {
    pub typed: Vec<u8>,
    pub echo_off: bool,
    pub prompt_off: bool,
    pub line_feed_off: bool,
}

impl Easy68k {
    pub(crate) fn instruction_address(&self) -> u32 {
        self.state.cpu.pc() & ADDRESS_MASK
    }

    pub(crate) fn moment(&self) -> Moment {
        Moment { clock: self.state.clock, instructions: self.state.cpu.instructions }
    }

    /// Whether the program has set this vector to something that can be a handler.
    pub(crate) fn has_handler(&self, vector: Vector) -> bool {
        let handler = self.flat.long(vector.address());
        let is_set = self.state.assembled_vectors.contains(vector)
            || self.flat.stored_vectors().contains(vector);
        is_set && handler != 0 && handler.is_multiple_of(2)
    }

    /// Puts the highest pending level on the processor's interrupt lines.
    pub(crate) fn update_interrupt_lines(&mut self) {
        let level = self.state.interrupts.level();
        if std::mem::replace(&mut self.state.interrupt_level, level) != level {
            self.state.cpu.set_interrupt_level(level);
        }
    }

    /// Tells the user something, once in a run: a program may do the same in every pass of a loop.
    pub(crate) fn note(&mut self, kind: NoteKind, text: String) {
        if self.state.notes_made.len() < MOST_NOTES && self.state.notes_made.insert(text.clone()) {
            self.notes.push(Note { kind, pc: Some(self.instruction_address()), text });
        }
    }

    pub(crate) fn show_pane(&mut self, pane: RequestedPane) {
        if self.state.requested_pane.replace(pane) != Some(pane) {
            self.notes.push(Note { kind: NoteKind::ShowPane(pane), pc: None, text: String::new() });
        }
    }
}

//! What every machine has in common, and all that the debugger knows of one.
//!
//! A machine is a deterministic value. It has no wall clock, files or threads: everything from
//! outside arrives as an [`Event`], applied at a moment of the machine's own clock. A [`Snapshot`]
//! plus the events after it therefore reproduces a run exactly, which gives stepping back, replay,
//! reload and repeatable tests from one mechanism.

mod button;
pub mod cia;
mod event;
mod hint;
mod host;
mod inspect;
mod key;
mod output;
mod probe;
mod registers;
mod resample;
mod snapshot;

pub use button::{Button, UnknownButton};
pub use event::{Event, JoystickInput, JoystickPort, MouseButton};
pub use hint::{HintKind, HintProbes, Hints, Scene};
pub use host::{
    DialogPurpose, FileDialog, HostError, HostReply, HostRequest, NetworkRequest,
    POLL_INTERVAL_MILLISECONDS, Parity, Protocol, SerialRequest, SerialSettings,
};
pub use inspect::{
    Beam, Block, Cell, Control, ControlKind, Link, Panel, Region, Row, describe_fields,
};
pub use key::Key;
pub use output::{Note, NoteKind, Output, Picture, SAMPLE_RATE, rgb};
pub use probe::{Access, BeamPosition, Probes, Watch};
pub use registers::{Processor, Register, RegisterRole};
pub use resample::Resampler;
pub use snapshot::{PAGE_SIZE, Pages, Snapshot, SnapshotError};

/// Virtual time, in units of [`Machine::ticks_per_second`]. Every instruction costs at least one
/// tick, so a tick count names one moment of a run.
pub type Ticks = u64;

/// How far a machine has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Progress {
    pub clock: Ticks,
    /// Instructions completed. An instruction that halts or faults the run is not counted.
    pub instructions: u64,
    /// Processor clock periods.
    pub cycles: u64,
    /// Frames completed.
    pub frames: u64,
}

/// Where a run ends: at the first instruction boundary at which any one total is reached.
/// A processor that is only waiting has a boundary at least as often as it could wake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Until {
    pub clock: Ticks,
    pub instructions: u64,
    pub cycles: u64,
    pub frames: u64,
}

impl Until {
    pub const NEVER: Self =
        Self { clock: Ticks::MAX, instructions: u64::MAX, cycles: u64::MAX, frames: u64::MAX };

    pub fn clock(clock: Ticks) -> Self {
        Self { clock, ..Self::NEVER }
    }

    pub fn frames(frames: u64) -> Self {
        Self { frames, ..Self::NEVER }
    }

    pub fn is_reached(&self, progress: &Progress) -> bool {
        progress.clock >= self.clock
            || progress.instructions >= self.instructions
            || progress.cycles >= self.cycles
            || progress.frames >= self.frames
    }
}

/// Why [`Machine::run`] returned. Where two reasons coincide, the later variant wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The [`Until`] was reached.
    Reached,
    /// The next instruction to run is at one of [`Probes::breakpoints`].
    Breakpoint,
    /// The beam passed one of [`Probes::beam`].
    Beam(BeamPosition),
    /// The video coprocessor ran the instruction at one of [`Probes::coprocessor`].
    Coprocessor { address: u32 },
    /// The instruction at `pc` drew one of [`HintProbes::stop_on`]. Its note is in the output.
    Hint { kind: HintKind, pc: u32 },
    /// The instruction at `pc`, now complete, did what a [`Watch`] looks for. For a write by a
    /// chip, `pc` is the instruction that started the chip. `address` is 0 for a pixel.
    Watch { pc: u32, address: u32, access: Access },
    /// The program asks for a character and none is waiting. Reported once for each request, and
    /// only with [`Probes::character_requests`]. A `blocking` request waits until it gets one.
    WantsCharacter { blocking: bool },
    /// The machine needs the host. It stands still, and `run` repeats this, until an
    /// [`Event::HostReply`] arrives.
    Host(HostRequest),
    /// The program ended. `run` repeats this until an [`Event::Resume`].
    Halted,
    /// The program did something that cannot go on. `run` repeats this until an [`Event::Resume`].
    Fault(Fault),
}

/// A guest's mistake, explained for the person who wrote the program.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Fault {
    /// The program's instruction to blame; for a call into firmware, the call.
    pub pc: u32,
    /// Such as "Address error".
    pub title: String,
    /// What happened and the usual cause, in full sentences.
    pub explanation: String,
}

/// How a front end should tie virtual time to the wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Nobody is watching time pass: run flat out.
    Computing,
    RealTime,
    /// Real time, and nothing but sound can change before input arrives.
    AwaitingInput,
}

/// A whole computer, as the debugger, the command line and the panes see it.
///
/// # Invariants
/// - The state at a tick depends only on the start state and the events before it. It does not
///   depend on how the run was cut into calls, on the probes, or on anything having been looked at.
/// - Looking is free of effects on the guest. The methods that look take `&mut self` only so that
///   a lazily run chip can catch up.
/// - No guest program makes any method panic, or `run` outlast its [`Until`] by more than one
///   instruction.
pub trait Machine: Send {
    fn ticks_per_second(&self) -> Ticks;

    /// The usual length of a frame.
    fn ticks_per_frame(&self) -> Ticks;

    fn progress(&self) -> Progress;

    fn pace(&self) -> Pace {
        Pace::RealTime
    }

    /// Runs until the limit or another [`Stop`]. A breakpoint at the starting address does not stop
    /// it. A call for a single instruction is cheap: the profiler makes millions a second.
    fn run(&mut self, until: Until) -> Stop;

    /// Takes an event at the present moment. One that means nothing to this machine is ignored.
    fn apply(&mut self, event: &Event);

    /// Replaces what `run` looks out for. Probes are not state: they outlast a restore.
    fn set_probes(&mut self, probes: &Probes);

    /// The screen as a viewer would see it at this moment.
    fn picture(&mut self) -> Picture<'_>;

    /// Appends to `output` all that was produced up to this moment and not yet taken.
    fn take_output(&mut self, output: &mut Output);

    fn processor(&self) -> Processor;

    /// The address of the next instruction.
    fn pc(&self) -> u32;

    /// The value of the register at `index` of [`Processor::registers`].
    fn register(&self, index: usize) -> u32;

    /// Reads memory as the processor sees it, wrapping at the end of the address space.
    fn peek(&mut self, address: u32, bytes: &mut [u8]);

    /// Saves the state, sharing the pages that equal those of `previous`. Two machines with the
    /// same past give equal snapshots.
    fn snapshot(&mut self, previous: Option<&Snapshot>) -> Snapshot;

    /// Returns to a saved state and drops output not yet taken. A snapshot may come from a damaged
    /// file: if it is refused, the machine is unchanged.
    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError>;

    /// Where the loader put each section of a relocatable program, once it is known.
    fn section_addresses(&self) -> Option<Vec<u32>> {
        None
    }

    /// The image of the disk in the drive, with what the guest has written to it.
    fn disk_image(&self) -> Option<&[u8]> {
        None
    }

    /// The watches that catch whatever decides this pixel of [`Machine::picture`].
    fn pixel_sources(&mut self, x: u32, y: u32) -> Vec<Watch>;

    /// Where the video beam is, on a machine that has one.
    fn beam(&mut self) -> Option<Beam> {
        None
    }

    /// The machine's own debugger panes: its chips' registers and its viewers.
    fn panels(&self) -> Vec<Panel> {
        Vec::new()
    }

    /// The content of the panel with this [`Panel::id`], given a value for each of its controls.
    fn inspect(&mut self, _panel: &str, _controls: &[u32]) -> Vec<Block> {
        Vec::new()
    }
}

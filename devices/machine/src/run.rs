//! How far a run has come, where it is to end, and why it did.

use serde::{Deserialize, Serialize};

use crate::{Access, BeamPosition, Fault, HintKind, HostRequest};

/// Virtual time, in units of [`crate::Machine::ticks_per_second`]. Every instruction costs at least one
/// tick, so a tick count names one moment of a run.
pub type Ticks = u64;

/// How far a machine has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

/// Why [`crate::Machine::run`] returned. Where two reasons coincide, the later variant wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The [`Until`] was reached.
    Reached,
    /// A ROM has loaded the program and is about to enter it, so
    /// [`crate::Machine::section_addresses`] has changed. A debugger arms its breakpoints and runs on.
    ProgramLoaded,
    /// The next instruction to run is at one of [`crate::Probes::breakpoints`].
    Breakpoint,
    /// The beam passed one of [`crate::Probes::beam`].
    Beam(BeamPosition),
    /// The video coprocessor ran the instruction at one of [`crate::Probes::coprocessor`].
    Coprocessor { address: u32 },
    /// The instruction at `pc` drew one of [`crate::HintProbes::stop_on`]. Its note is in the output.
    Hint { kind: HintKind, pc: u32 },
    /// The instruction at `pc`, now complete, did what a [`crate::Watch`] looks for. For a write by a
    /// chip, `pc` is the instruction that started the chip. `address` is 0 for a pixel.
    Watch { pc: u32, address: u32, access: Access },
    /// The program asks for a character and none is waiting. Reported once for each request, and
    /// only with [`crate::Probes::character_requests`]. A `blocking` request waits until it gets one.
    WantsCharacter { blocking: bool },
    /// The machine needs the host. It stands still, and `run` repeats this, until an
    /// [`crate::Event::HostReply`] arrives.
    Host(HostRequest),
    /// The program ended. `run` repeats this until an [`crate::Event::Resume`].
    Halted,
    /// The program did something that cannot go on. `run` repeats this until an [`crate::Event::Resume`].
    Fault(Fault),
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

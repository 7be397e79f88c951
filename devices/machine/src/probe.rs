//! What a debugger asks a running machine to look out for.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use trap15_cpu::layout::MemoryLayout;
use trap15_cpu::m68000::Direction;

use crate::{HintKind, Ticks};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Probes {
    /// Addresses of instructions to stop before.
    pub breakpoints: BTreeSet<u32>,
    pub watches: Vec<Watch>,
    /// Beam positions to stop at, or at the end of the instruction that passes them.
    pub beam: Vec<BeamPosition>,
    /// Addresses of video coprocessor (copper) instructions to stop at.
    pub coprocessor: BTreeSet<u32>,
    /// Whether to stop with [`crate::Stop::WantsCharacter`], for a keyboard fed from a pipe.
    pub character_requests: bool,
    /// Whether to keep the traces from which panels tell of the latest frames. That is slow.
    pub traces_chips: bool,
    /// Whether to keep each access for [`crate::Machine::take_accesses`]. That is slow too.
    pub logs_accesses: bool,
    /// Whether [`crate::Machine::take_activity`] also tells what the chips do, which is costly.
    pub chip_activity: bool,
    pub hidden: Hidden,
    pub hints: Option<HintProbes>,
}

/// What to leave out of the picture and the sound. The program cannot tell, but the picture and the
/// sound's filters are part of a snapshot, so this is only for a machine whose state is not kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hidden {
    /// A bit for each of [`crate::Description::layers`].
    pub layers: u32,
    /// A bit for each of [`crate::Description::voices`].
    pub voices: u32,
}

/// Turns hints on; see [`Probes::hints`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HintProbes {
    pub layout: Arc<MemoryLayout>,
    /// The hints that also end the run, with [`crate::Stop::Hint`].
    pub stop_on: BTreeSet<HintKind>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Watch {
    /// A data access, not an instruction fetch, to any of these bytes.
    Memory { addresses: RangeInclusive<u32>, access: Access },
    /// Drawing on this pixel, on a machine whose screen is not in memory.
    Pixel { x: u32, y: u32 },
    /// Of several that are caught while one instruction runs, the last is reported. One by the
    /// copper is reported as [`crate::Stop::Coprocessor`].
    DisplayWrite(DisplayWrite),
}

/// A write to a byte that a video chip turns into pixels, made in time for the beam to show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DisplayWrite {
    pub address: u32,
    /// Where several pixels share the byte: the bits of which the write must change one.
    pub changes: Option<u8>,
    /// The moment by which the write must be complete.
    pub deadline: Ticks,
}

impl DisplayWrite {
    /// Whether it catches a write that flipped the bits `flipped` of a byte, and ended at `clock`.
    pub fn catches(&self, address: u32, flipped: u8, clock: Ticks) -> bool {
        address == self.address
            && clock <= self.deadline
            && self.changes.is_none_or(|bits| bits & flipped != 0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    Read,
    Write,
}

impl From<Direction> for Access {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Read => Self::Read,
            Direction::Write => Self::Write,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BeamPosition {
    pub line: u16,
    /// In the machine's own unit: colour clocks on the Amiga, cycles on the C64.
    pub column: u16,
}

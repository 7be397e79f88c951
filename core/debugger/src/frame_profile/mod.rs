//! Where each frame's time goes.
//!
//! A machine reports its waits as it runs, which is all that [`FrameLoads`] needs. The detail of one
//! frame, a [`FrameChart`], comes from running it again by single steps under a [`CallTrace`].

mod call_trace;
mod chart;
mod cost;
mod loads;

pub use call_trace::{CallTrace, Span, SpanKind};
pub use chart::{FrameChart, RoutineCost};
pub use cost::Cost;
pub use loads::{FrameLoad, FrameLoads};

use trap15_machine::{Machine, Progress, Ticks};

/// A time by both measures. They differ only on a machine without a beam.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    clock: Ticks,
    cycles: u64,
}

impl From<Progress> for Moment {
    fn from(Progress { clock, cycles, .. }: Progress) -> Self {
        Self { clock, cycles }
    }
}

impl Moment {
    /// The time at `clock`, which the machine has only just passed.
    fn just_passed(machine: &dyn Machine, clock: Ticks) -> Self {
        let cycles = if machine.raster().is_some() { clock } else { machine.progress().cycles };
        Self { clock, cycles }
    }
}

//! A machine at some place in a log of events.

use trap15_machine::{Event, Machine, SnapshotError, Stop, Until};

use super::history::Checkpoint;
use super::{EventLog, StampedEvent};

/// With at most a frame, this bounds the time before control returns to the caller.
const SLICE_INSTRUCTIONS: u64 = 400_000;

/// How far to run before returning to the caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stride {
    /// A few milliseconds of work at most.
    Slice,
    Instruction,
}

pub(super) struct Playhead {
    pub machine: Box<dyn Machine>,
    /// The next event of the log; before its end, running replays.
    pub cursor: usize,
    /// Whether the machine stands after the instruction that halted it.
    pub is_halted: bool,
}

impl Playhead {
    pub fn new(machine: Box<dyn Machine>) -> Self {
        Self { machine, cursor: 0, is_halted: false }
    }

    pub fn restore(&mut self, to: &Checkpoint, log: &EventLog) -> Result<(), SnapshotError> {
        self.machine.restore(&to.snapshot)?;
        (self.cursor, self.is_halted) = (to.next_event, false);
        self.take_due_events(log);
        Ok(())
    }

    /// `until`, or else the end of one stride, which never goes on into another frame.
    pub fn limit(&self, until: Until, stride: Stride) -> Until {
        let now = self.machine.progress();
        let instructions = if stride == Stride::Slice { SLICE_INSTRUCTIONS } else { 1 };
        Until {
            clock: until.clock.min(now.clock.saturating_add(self.machine.ticks_per_frame())),
            instructions: until.instructions.min(now.instructions.saturating_add(instructions)),
            frames: until.frames.min(now.frames + 1),
            ..until
        }
    }

    /// Runs one stride towards `until`, so [`Stop::Reached`] means only that the stride is over.
    /// A [`Stop::Host`] is a request that the log has no answer to.
    pub fn run(&mut self, until: Until, stride: Stride, log: &EventLog) -> Stop {
        self.take_due_events(log);
        let mut until = self.limit(until, stride);
        let next = log.get(self.cursor);
        if let Some(next) = next.filter(|next| !matches!(next.event, Event::HostReply(_))) {
            until.clock = until.clock.min(next.clock);
        }
        let mut stop = self.machine.run(until);
        if let (Stop::Host(_), Some(StampedEvent { event: reply @ Event::HostReply(_), .. })) =
            (&stop, next)
        {
            self.machine.apply(reply);
            (self.cursor, stop) = (self.cursor + 1, Stop::Reached);
        }
        let replayed = self.take_due_events(log);
        self.is_halted = stop == Stop::Halted && !replayed;
        match stop {
            // The recorded run went on from here, after the user had mended something.
            Stop::Halted | Stop::Fault(_) if replayed => Stop::Reached,
            // The user did something while the request waited. Its reply comes later in the log.
            Stop::Host(_) if replayed => Stop::Reached,
            stop => stop,
        }
    }

    /// Applies the logged events up to the present tick, and says whether there were any. It stops
    /// at a host's reply, which is applied only when the machine makes its request.
    pub fn take_due_events(&mut self, log: &EventLog) -> bool {
        let before = self.cursor;
        while let Some(next) = log.get(self.cursor)
            && next.clock <= self.machine.progress().clock
            && !matches!(next.event, Event::HostReply(_))
        {
            self.machine.apply(&next.event);
            self.cursor += 1;
        }
        self.cursor > before
    }
}

/// Whether running on would only give the same stop again.
pub(super) fn is_standstill(stop: &Stop) -> bool {
    matches!(stop, Stop::Halted | Stop::Fault(_) | Stop::Host(_))
}

//! What a machine's time goes on, apart from the processor's own work.

use std::ops::Range;

use crate::{BeamPosition, Ticks};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ActivityKind {
    /// The processor has nothing to do before the beam, a timer, an interrupt or the user comes.
    Waiting,
    /// The same, in a handler that interrupted work which is still unfinished.
    WaitingInInterrupt,
    AwaitingBlitter,
    /// A chip has the bus that the processor wants. This kind and those below are reported only
    /// with [`crate::Probes::chip_activity`].
    Held,
    Blitter,
    Copper,
    Bitplanes,
    BadLine,
    Sprites,
    Audio,
    Disk,
}

impl ActivityKind {
    const COUNT: usize = Self::Disk as usize + 1;

    pub fn title(self) -> &'static str {
        match self {
            Self::Waiting => "Waiting",
            Self::WaitingInInterrupt => "Waiting in an interrupt",
            Self::AwaitingBlitter => "Waiting for the blitter",
            Self::Held => "Held off the bus",
            Self::Blitter => "Blitter",
            Self::Copper => "Copper",
            Self::Bitplanes => "Bitplanes",
            Self::BadLine => "Bad lines",
            Self::Sprites => "Sprites",
            Self::Audio => "Audio",
            Self::Disk => "Disk",
        }
    }

    /// Whether it is left out of a frame's work.
    pub fn is_idle(self) -> bool {
        matches!(self, Self::Waiting | Self::WaitingInInterrupt)
    }

    /// Whether it is what the processor does, and not a chip beside it.
    pub fn is_processors(self) -> bool {
        self <= Self::Held
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Activity {
    pub kind: ActivityKind,
    pub ticks: Range<Ticks>,
    /// The processor's cycles that passed meanwhile.
    pub cycles: u64,
    /// The instruction behind it: the top of a loop, what started a blit, or the copper's own.
    pub source: Option<u32>,
}

/// Holds activity until it is taken. It is not state, and keeps nothing before the first take.
#[derive(Clone, Debug, Default)]
pub struct ActivityLog {
    is_wanted: bool,
    entries: Vec<Activity>,
    /// The index of the latest entry of each kind, which the next may continue.
    latest: [usize; ActivityKind::COUNT],
}

impl ActivityLog {
    /// For a machine whose ticks are its processor's cycles.
    #[inline]
    pub fn add_cycles(&mut self, kind: ActivityKind, ticks: Range<Ticks>, source: Option<u32>) {
        self.add(Activity { kind, cycles: ticks.end.saturating_sub(ticks.start), ticks, source });
    }

    #[inline]
    pub fn add(&mut self, new: Activity) {
        if !self.is_wanted || new.ticks.is_empty() {
            return;
        }
        let latest = &mut self.latest[new.kind as usize];
        match self.entries.get_mut(*latest) {
            Some(old)
                if (old.kind, old.source, old.ticks.end)
                    == (new.kind, new.source, new.ticks.start) =>
            {
                old.ticks.end = new.ticks.end;
                old.cycles += new.cycles;
            }
            _ => {
                *latest = self.entries.len();
                self.entries.push(new);
            }
        }
    }

    /// Moves the entries to `taken`, with their times counted from `origin`.
    #[inline]
    pub fn take(&mut self, origin: Ticks, taken: &mut Vec<Activity>) {
        self.is_wanted = true;
        taken.extend(self.entries.drain(..).map(|entry| {
            let Range { start, end } = entry.ticks;
            Activity { ticks: start.saturating_sub(origin)..end.saturating_sub(origin), ..entry }
        }));
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}

/// How the beam goes through a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Raster {
    /// On average, where the lines differ in length.
    pub ticks_per_line: Ticks,
    pub ticks_per_column: Ticks,
    pub lines: u16,
    /// Where the beam is as a frame begins.
    pub first: BeamPosition,
}

impl Raster {
    /// Where the beam is, so long after the frame began.
    pub fn position(&self, ticks: Ticks) -> BeamPosition {
        let line =
            (ticks / self.ticks_per_line + u64::from(self.first.line)) % u64::from(self.lines);
        let column = (ticks % self.ticks_per_line / self.ticks_per_column) as u16;
        BeamPosition { line: line as u16, column: column + self.first.column }
    }
}

//! The two television standards, and the timing that follows from them.

use serde::{Deserialize, Serialize};
use trap15_machine::BeamPosition;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standard {
    /// With a 6569 VIC-II.
    #[default]
    Pal,
    /// With a 6567R8 VIC-II.
    Ntsc,
}

impl Standard {
    /// The value for this standard.
    pub(crate) fn choose<T>(self, pal: T, ntsc: T) -> T {
        match self {
            Self::Pal => pal,
            Self::Ntsc => ntsc,
        }
    }

    pub fn cycles_per_second(self) -> u64 {
        self.choose(985_248, 1_022_727)
    }

    pub fn cycles_per_line(self) -> u16 {
        self.choose(63, 65)
    }

    pub fn lines(self) -> u16 {
        self.choose(312, 263)
    }

    pub fn cycles_per_frame(self) -> u64 {
        u64::from(self.cycles_per_line()) * u64::from(self.lines())
    }

    /// The raster line with which a frame begins. It lies in the vertical blank, which on NTSC
    /// comes after line 0.
    pub(crate) fn first_line(self) -> u16 {
        self.choose(0, 13)
    }

    pub(crate) fn picture_height(self) -> usize {
        self.choose(272, 247)
    }

    /// The row of the picture that a raster line draws; negative or too large in the blank.
    pub(crate) fn row_of(self, line: u16) -> i32 {
        let unwrapped = if line < self.first_line() { line + self.lines() } else { line };
        i32::from(unwrapped) - self.choose(16, 28)
    }

    /// Where the beam is in a cycle. Columns are cycles, counted from 1.
    pub(crate) fn position_at(self, clock: u64) -> BeamPosition {
        // Written out for each standard, so that the divisors are constants.
        let position = |standard: Self| {
            let length = u64::from(standard.cycles_per_line());
            let line =
                (clock / length + u64::from(standard.first_line())) % u64::from(standard.lines());
            BeamPosition { line: line as u16, column: (clock % length) as u16 + 1 }
        };
        match self {
            Self::Pal => position(Self::Pal),
            Self::Ntsc => position(Self::Ntsc),
        }
    }

    /// The cycles until the beam next gets from one place to another; 0 if it is there.
    pub(crate) fn cycles_between(self, from: BeamPosition, to: BeamPosition) -> u64 {
        let offset = |place: BeamPosition| {
            u64::from(place.line) * u64::from(self.cycles_per_line()) + u64::from(place.column)
        };
        let wrap = if offset(to) < offset(from) { self.cycles_per_frame() } else { 0 };
        offset(to) + wrap - offset(from)
    }
}

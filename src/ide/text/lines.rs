//! Follows a line through edits, so that breakpoints, and what an earlier build said about a line,
//! stay with it.

/// An edit after which lines have other numbers.
#[derive(Clone, Copy, Debug)]
pub(super) enum LineMove {
    Shift(LineShift),
    /// One line has gone from one end of some others to their other end.
    Jump {
        from: usize,
        to: usize,
    },
}

impl LineMove {
    /// Where `line` went, unless the edit removed it.
    pub fn apply(self, line: usize) -> Option<usize> {
        Some(match self {
            Self::Shift(shift) => shift.apply(line)?,
            Self::Jump { from, to } if line == from => to,
            Self::Jump { from, to } if (from..=to).contains(&line) => line - 1,
            Self::Jump { from, to } if (to..=from).contains(&line) => line + 1,
            Self::Jump { .. } => line,
        })
    }

    /// Where `line` went, or else the line that took its place.
    pub fn apply_or_nearest(self, line: usize) -> usize {
        let nearest =
            if let Self::Shift(shift) = self { shift.first + shift.inserted } else { line };
        self.apply(line).unwrap_or(nearest)
    }

    pub fn reversed(self) -> Self {
        match self {
            Self::Shift(shift) => {
                Self::Shift(LineShift { removed: shift.inserted, inserted: shift.removed, ..shift })
            }
            Self::Jump { from, to } => Self::Jump { from: to, to: from },
        }
    }
}

/// An edit that changed the number of lines.
#[derive(Clone, Copy, Debug)]
pub(super) struct LineShift {
    /// The line on which the edit began.
    pub first: usize,
    /// Line ends taken out and put in.
    pub removed: usize,
    pub inserted: usize,
    /// Whether text stands before the edit on its first line, which then stays where it is.
    pub keeps_first: bool,
}

impl LineShift {
    fn apply(self, line: usize) -> Option<usize> {
        if line < self.first || (line == self.first && self.keeps_first) {
            Some(line)
        } else if line >= self.first + self.removed {
            let is_joined = self.keeps_first && self.inserted == 0;
            (!is_joined || line > self.first + self.removed)
                .then(|| line - self.removed + self.inserted)
        } else {
            (line < self.first + self.inserted).then_some(line)
        }
    }
}

//! Follows a line through edits, so that breakpoints, and what an earlier build said about a line,
//! stay with it.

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
    /// Where `line` went, unless the edit removed it.
    pub fn apply(self, line: usize) -> Option<usize> {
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

    /// Where `line` went, or else the line that took its place.
    pub fn apply_or_nearest(self, line: usize) -> usize {
        self.apply(line).unwrap_or(self.first + self.inserted)
    }

    pub fn reversed(self) -> Self {
        Self { removed: self.inserted, inserted: self.removed, ..self }
    }
}

//! Follows lines from one version of a text to another.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

/// Lines count from 1.
#[derive(Clone, Debug, Default)]
pub struct LineMap {
    /// The stretches that differ, as zero-based lines of the old and the new text.
    changes: Vec<(Range<usize>, Range<usize>)>,
}

impl LineMap {
    pub fn between(old: &str, new: &str) -> Self {
        if old == new {
            return Self::default();
        }
        let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
        let changes = similar::capture_diff_slices(Algorithm::Myers, &old, &new)
            .iter()
            .filter(|operation| operation.tag() != DiffTag::Equal)
            .map(|operation| (operation.old_range(), operation.new_range()))
            .collect();
        Self { changes }
    }

    /// Where a line of the old text is in the new. A deleted line maps to the one after it.
    pub fn follow(&self, line: u32) -> u32 {
        let line = line.saturating_sub(1) as usize;
        let moved = match self.changes.iter().rfind(|(old, _)| old.start <= line) {
            None => line,
            Some((old, new)) if line >= old.end => new.end + (line - old.end),
            Some((old, new)) => new.start + (line - old.start).min(new.len().saturating_sub(1)),
        };
        moved as u32 + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_follow_insertions_edits_and_deletions() {
        let map = LineMap::between("a\nb\nc\nd\ne\n", "new\na\nB\nc\ne\n");
        assert_eq!([1, 2, 3, 4, 5].map(|line| map.follow(line)), [2, 3, 4, 5, 5]);
    }
}

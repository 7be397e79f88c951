//! The lines that the user has folded away, and so the row in which each other line is shown.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use trap15_analysis::{Fold, Language};

use crate::ide::text::{Buffer, Revision};

/// Stretches of lines, in order and apart, each with the row that the line after it is shown in.
#[derive(Debug, Default)]
pub(super) struct HiddenLines(Vec<(Range<usize>, usize)>);

impl HiddenLines {
    fn of(folded: &[Fold]) -> Self {
        let mut stretches: Vec<(Range<usize>, usize)> = Vec::new();
        for fold in folded {
            match stretches.last_mut() {
                Some((outer, _)) if fold.first < outer.end => {
                    outer.end = outer.end.max(fold.last + 1)
                }
                previous => {
                    let (line, row) = previous.map_or((0, 0), |(lines, row)| (lines.end, *row));
                    stretches.push((fold.first + 1..fold.last + 1, row + fold.first + 1 - line));
                }
            }
        }
        Self(stretches)
    }

    pub fn contains(&self, line: usize) -> bool {
        self.line_in(self.row_of(line)) != line
    }

    /// A hidden line counts as the one that it is folded under.
    pub fn row_of(&self, line: usize) -> usize {
        let begun = self.0.partition_point(|(lines, _)| lines.start <= line);
        self.0[..begun]
            .last()
            .map_or(line, |(lines, row)| (row + line).saturating_sub(lines.end).max(row - 1))
    }

    pub fn line_in(&self, row: usize) -> usize {
        let passed = self.0.partition_point(|&(_, after)| after <= row);
        self.0[..passed].last().map_or(row, |(lines, after)| lines.end + row - after)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldMark {
    Open,
    Folded,
}

#[derive(Default)]
pub(super) struct Folds {
    /// In order, as of `revision`. One may lie within another.
    folded: Vec<Fold>,
    revision: Revision,
    hidden: Rc<HiddenLines>,
    /// All that can be folded. Finding them reads the whole text, so it waits until they are wanted.
    offered: Option<Vec<Fold>>,
}

impl Folds {
    pub fn hidden(&self) -> Rc<HiddenLines> {
        self.hidden.clone()
    }

    fn change(&mut self, edit: impl FnOnce(&mut Vec<Fold>)) {
        edit(&mut self.folded);
        self.folded.sort_by_key(|fold| fold.first);
        self.folded.dedup_by_key(|fold| fold.first);
        self.hidden = Rc::new(HiddenLines::of(&self.folded));
    }

    /// Moves the folds with the edits. One that has gained or lost lines is opened.
    pub fn follow(&mut self, buffer: &Buffer) {
        let then = std::mem::replace(&mut self.revision, buffer.revision());
        if then == self.revision {
            return;
        }
        self.offered = None;
        self.change(|folded| {
            folded.retain_mut(|fold| {
                let (old, now) = (*fold, |line| buffer.line_now(then, line));
                (fold.first, fold.last) = (now(old.first), now(old.last));
                fold.last == fold.first + old.last - old.first
                    && fold.last < buffer.line_count()
                    && buffer.line_then(then, fold.first) == Some(old.first)
            });
        });
    }

    /// Opens whatever hides `line`.
    pub fn reveal(&mut self, line: usize) {
        if self.hidden.contains(line) {
            self.change(|folded| {
                folded.retain(|fold| !(fold.first + 1..=fold.last).contains(&line))
            });
        }
    }

    pub fn find_offered(&mut self, buffer: &Buffer, language: Option<Language>) -> &[Fold] {
        self.follow(buffer);
        self.offered.get_or_insert_with(|| {
            let lines = (0..buffer.line_count()).map(|line| Cow::from(buffer.line(line)));
            language.map(|language| trap15_analysis::folds(language, lines)).unwrap_or_default()
        })
    }

    /// What the gutter shows for a line. Open folds are shown only once they have been found.
    pub fn mark(&self, line: usize) -> Option<FoldMark> {
        let begins = |folds: &[Fold]| folds.binary_search_by_key(&line, |fold| fold.first).is_ok();
        let open = || self.offered.as_deref().is_some_and(begins).then_some(FoldMark::Open);
        begins(&self.folded).then_some(FoldMark::Folded).or_else(open)
    }

    /// Folds the innermost stretch around `line` that is still open.
    pub fn fold_around(&mut self, line: usize, buffer: &Buffer, language: Option<Language>) {
        let around = self.find_offered(buffer, language).iter().rev();
        let around: Vec<_> =
            around.filter(|it| (it.first..=it.last).contains(&line)).copied().collect();
        let open = around.into_iter().find(|fold| self.mark(fold.first) == Some(FoldMark::Open));
        self.change(|folded| folded.extend(open));
    }

    pub fn fold_all(&mut self, buffer: &Buffer, language: Option<Language>) {
        let all = self.find_offered(buffer, language).to_vec();
        self.change(|folded| *folded = all);
    }

    /// Opens what is folded under any of `lines`.
    pub fn unfold(&mut self, lines: Range<usize>) {
        self.change(|folded| folded.retain(|fold| !lines.contains(&fold.first)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_skip_the_lines_of_folds_within_and_after_one_another() {
        let folds =
            [(1, 5), (2, 3), (6, 7)].map(|(first, last)| Fold { first, last, is_comment: false });
        let hidden = HiddenLines::of(&folds);
        assert_eq!([0, 1, 2, 3, 4].map(|row| hidden.line_in(row)), [0, 1, 6, 8, 9]);
        assert_eq!(
            [0, 1, 2, 5, 6, 7, 8, 9].map(|line| hidden.row_of(line)),
            [0, 1, 1, 1, 2, 2, 3, 4]
        );
    }
}

//! Follows lines from one version of a text to another.

use std::collections::HashMap;
use std::ops::Range;

use similar::{Algorithm, DiffTag};

/// The most lines, old and new together, that get a full diff. That takes some milliseconds at this
/// size, but seconds for two large texts that are unlike each other.
const MOST_LINES_DIFFED: usize = 4000;

/// A stretch that differs, as zero-based lines of the old and the new text.
type Hunk = (Range<usize>, Range<usize>);

/// Lines count from 1.
#[derive(Clone, Debug, Default)]
pub struct LineMap {
    /// In order.
    hunks: Vec<Hunk>,
}

impl LineMap {
    pub fn between(old: &str, new: &str) -> Self {
        if old == new {
            return Self::default();
        }
        let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
        let whole = trimmed(&old, &new, (0..old.len(), 0..new.len()));
        let is_small = whole.0.len() + whole.1.len() <= MOST_LINES_DIFFED;
        Self {
            hunks: if is_small { diff(&old, &new, whole) } else { rough_diff(&old, &new, whole) },
        }
    }

    /// Where a line of the old text is in the new. A deleted line maps to the one after it.
    pub fn follow(&self, line: u32) -> u32 {
        let line = line.saturating_sub(1) as usize;
        let moved =
            match self.hunks[..self.hunks.partition_point(|(old, _)| old.start <= line)].last() {
                None => line,
                Some((old, new)) if line >= old.end => new.end + (line - old.end),
                Some((old, new)) => new.start + (line - old.start).min(new.len().saturating_sub(1)),
            };
        moved as u32 + 1
    }
}

/// The hunk without the equal lines at its start and its end.
fn trimmed(old: &[&str], new: &[&str], (mut from, mut to): Hunk) -> Hunk {
    while !from.is_empty() && !to.is_empty() && old[from.start] == new[to.start] {
        (from.start, to.start) = (from.start + 1, to.start + 1);
    }
    while !from.is_empty() && !to.is_empty() && old[from.end - 1] == new[to.end - 1] {
        (from.end, to.end) = (from.end - 1, to.end - 1);
    }
    (from, to)
}

fn diff(old: &[&str], new: &[&str], (from, to): Hunk) -> Vec<Hunk> {
    similar::capture_diff(Algorithm::Myers, old, from, new, to)
        .iter()
        .filter(|operation| operation.tag() != DiffTag::Equal)
        .map(|operation| (operation.old_range(), operation.new_range()))
        .collect()
}

/// Matches the lines that occur once in each text, such as labels, and takes whatever differs
/// between two of those as one hunk.
fn rough_diff(old: &[&str], new: &[&str], (from, to): Hunk) -> Vec<Hunk> {
    let (in_old, in_new) = (unique_lines(old, from.clone()), unique_lines(new, to.clone()));
    let pairs = from.clone().filter_map(|at| Some((in_old[old[at]]?, (*in_new.get(old[at])?)?)));
    let (mut hunks, mut start) = (Vec::new(), (from.start, to.start));
    for end in longest_in_order(&pairs.collect::<Vec<_>>()).into_iter().chain([(from.end, to.end)])
    {
        let hunk = trimmed(old, new, (start.0..end.0, start.1..end.1));
        if !hunk.0.is_empty() || !hunk.1.is_empty() {
            hunks.push(hunk);
        }
        start = (end.0 + 1, end.1 + 1);
    }
    hunks
}

/// The index of each line within `range`, or `None` if it occurs more than once there.
fn unique_lines<'a>(lines: &[&'a str], range: Range<usize>) -> HashMap<&'a str, Option<usize>> {
    let mut indexes = HashMap::with_capacity(range.len());
    for at in range {
        indexes.entry(lines[at]).and_modify(|index| *index = None).or_insert(Some(at));
    }
    indexes
}

/// The longest subsequence of `pairs` whose second numbers rise, found by patience sorting.
fn longest_in_order(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // For each length, the pair that ends a subsequence of it on the lowest number.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, &(_, number)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < number);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut longest: Vec<_> = backwards.map(|index| pairs[index]).collect();
    longest.reverse();
    longest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_follow_insertions_edits_and_deletions() {
        let map = LineMap::between("a\nb\nc\nd\ne\n", "new\na\nB\nc\ne\n");
        assert_eq!([1, 2, 3, 4, 5].map(|line| map.follow(line)), [2, 3, 4, 5, 5]);
    }

    #[test]
    fn lines_of_a_long_text_follow_edits_that_lie_far_apart() {
        let routine = |number: u32| format!("routine{number}\n nop\n rts\n");
        let old: String = (0..3000).map(routine).collect();
        // One routine moves from the end to the start, and another gains a line.
        let new: String = [2999].into_iter().chain(0..2999).map(routine).collect();
        let map = LineMap::between(&old, &new.replace("routine1000\n", "routine1000\n clr\n"));
        assert!((1..=3001).all(|line| map.follow(line) == line + 3));
        assert!((3002..=8995).all(|line| map.follow(line) == line + 4));
    }

    #[test]
    fn lines_of_long_unrelated_texts_keep_their_order() {
        let mut random = fastrand::Rng::with_seed(3);
        for kinds in [50, 20_000] {
            let mut text = || (0..20_000).map(|_| format!("{}\n", random.u32(..kinds))).collect();
            let (old, new): (String, String) = (text(), text());
            let map = LineMap::between(&old, &new);
            assert!((1..=20_000).map(|line| map.follow(line)).chain([20_001]).is_sorted());
        }
    }
}

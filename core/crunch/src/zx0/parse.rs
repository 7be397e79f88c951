//! Chooses the matches that make a stream shortest.
//!
//! This is a shortest path over the positions of the data. A reused offset is nearly free, so the
//! cheapest way to a position is not the only one that matters: for each offset, the cheapest way
//! that ends in a match at that offset is kept until the offset matches again.

use std::rc::Rc;

use super::finder::Finder;
use super::{FIRST_OFFSET, MAX_OFFSET, Match, OFFSET_STEP, gamma_bits};

/// An offset that does not match again within so many bytes is given up.
const LONGEST_GAP: usize = 256;
/// What reusing an offset can gain over a new one, beside the offset's own bits: a one-byte match.
const REUSE_GAIN: u32 = 6;
/// No length costs more bits than this.
const LONGEST_GAMMA: u32 = 49;

pub(super) fn cheapest(data: &[u8]) -> Vec<Match> {
    let (mut parser, finder) = (Parser::new(data), Finder::new(data));
    for position in 1..data.len() {
        parser.arrive(position);
        parser.reuse_offsets(position);
        parser.try_offsets(position, finder.offsets(position));
    }
    parser.arrive(data.len());
    let steps = std::iter::successors(parser.best[data.len()].last.as_deref(), |step| {
        step.previous.as_deref()
    });
    let mut matches: Vec<_> = steps.map(|step| step.found).collect();
    matches.reverse();
    matches
}

/// A way to write the data up to some position. What its matches leave out is literals.
#[derive(Clone, Default)]
struct Path {
    bits: u32,
    last: Option<Rc<Step>>,
}

struct Step {
    found: Match,
    previous: Option<Rc<Step>>,
}

impl Drop for Step {
    /// A path is too long to be dropped by recursion.
    fn drop(&mut self) {
        let mut previous = self.previous.take();
        while let Some(mut step) = previous.and_then(Rc::into_inner) {
            previous = step.previous.take();
        }
    }
}

/// A match that has begun, and may be ended anywhere up to its own end.
#[derive(Clone)]
struct OpenMatch {
    found: Match,
    is_reuse: bool,
    /// Its bits count all of the match but its length.
    before: Path,
}

impl OpenMatch {
    /// `None` while it is too short to be written.
    fn bits_at(&self, end: usize) -> Option<u32> {
        let length = (end - self.found.start).checked_sub(usize::from(!self.is_reuse))?;
        (length > 0).then(|| self.before.bits + gamma_bits(length))
    }

    fn whole_bits(&self) -> u32 {
        self.bits_at(self.found.end).unwrap_or(u32::MAX)
    }

    fn ended_at(&self, end: usize) -> Option<Path> {
        let step = Step { found: Match { end, ..self.found }, previous: self.before.last.clone() };
        Some(Path { bits: self.bits_at(end)?, last: Some(Rc::new(step)) })
    }
}

struct Parser<'a> {
    data: &'a [u8],
    /// The cheapest path to each position so far.
    best: Vec<Path>,
    /// Paths that end in a match, each with that end, after which literals may yet be cheapest.
    literal_starts: Vec<(usize, Path)>,
    /// The matches that may yet be the cheapest way to a position.
    open: Vec<OpenMatch>,
    /// For each offset, the cheapest way through its latest stretch of matching bytes.
    by_offset: Vec<Option<OpenMatch>>,
    /// For each position, the offsets that match again there.
    returning: Vec<Vec<u16>>,
}

impl<'a> Parser<'a> {
    fn new(data: &'a [u8]) -> Self {
        Self {
            data,
            best: vec![Path::default()],
            literal_starts: vec![(0, Path::default())],
            open: Vec::new(),
            by_offset: vec![None; MAX_OFFSET + 1],
            returning: vec![Vec::new(); data.len()],
        }
    }

    /// Settles the cheapest path to `position`.
    fn arrive(&mut self, position: usize) {
        let literals = |(start, path): &(usize, Path)| path.bits + literal_bits(position - start);
        let cheapest = self.literal_starts.iter().min_by_key(|start| literals(start));
        let by_literals =
            cheapest.map(|start| Path { bits: literals(start), last: start.1.last.clone() });
        let cheapest = self.open.iter().min_by_key(|open| open.bits_at(position).unwrap_or(!0));
        let by_match = cheapest.and_then(|open| open.ended_at(position));
        self.open.retain(|open| open.found.end > position);
        if let Some(path) = &by_match {
            self.add_literal_start(position, path);
        }
        self.best.extend(by_match.into_iter().chain(by_literals).min_by_key(|path| path.bits));
    }

    fn add_literal_start(&mut self, position: usize, path: &Path) {
        let bits_here = |(start, path): &(usize, Path)| path.bits + 8 * (position - start) as u32;
        // A later start has the shorter run, so an earlier one must be cheaper to stay.
        self.literal_starts.retain(|start| bits_here(start) < path.bits);
        if self.literal_starts.iter().all(|start| bits_here(start) + LONGEST_GAMMA > path.bits) {
            self.literal_starts.push((position, path.clone()));
        }
    }

    fn reuse_offsets(&mut self, position: usize) {
        let is_unused = self.by_offset[FIRST_OFFSET].is_none();
        if is_unused && position <= LONGEST_GAP && self.matches_at(position, FIRST_OFFSET) {
            self.reuse(position, FIRST_OFFSET, Path { bits: literal_bits(position), last: None });
        }
        for offset in std::mem::take(&mut self.returning[position]).into_iter().map(usize::from) {
            let Some(earlier) = &self.by_offset[offset] else { continue };
            let bits = earlier.whole_bits() + literal_bits(position - earlier.found.end);
            if bits <= self.best[position].bits + offset_bits(offset) + REUSE_GAIN
                && let Some(path) = earlier.ended_at(earlier.found.end)
            {
                self.reuse(position, offset, Path { bits, ..path });
            }
        }
    }

    fn reuse(&mut self, start: usize, offset: usize, path: Path) {
        let found = Match { start, end: self.end_of_match(start, offset), offset };
        let before = Path { bits: path.bits + 1, ..path };
        self.offer(OpenMatch { found, is_reuse: true, before }, start);
    }

    fn try_offsets(&mut self, position: usize, offsets: impl Iterator<Item = usize>) {
        let mut furthest = position + 1;
        for offset in offsets {
            let known = self.by_offset[offset].as_ref().map(|known| known.found.end);
            let end = match known.filter(|&end| end > position) {
                // It has been offered already, but may be cheaper from here if nothing nearer is as long.
                Some(end) if end > furthest => end,
                Some(_) => continue,
                None => {
                    let end = self.end_of_match(position, offset);
                    if end < position + 2 {
                        continue;
                    }
                    let mut earlier = (offset..position).rev();
                    let start = earlier.find(|&at| !self.matches_at(at, offset));
                    let start = start.map_or(offset, |mismatch| mismatch + 1);
                    if start < position {
                        self.offer_new_offset(Match { start, end, offset }, position);
                    }
                    end
                }
            };
            furthest = furthest.max(end);
            self.offer_new_offset(Match { start: position, end, offset }, position);
        }
    }

    fn offer_new_offset(&mut self, found: Match, position: usize) {
        let Path { bits, last } = self.best[found.start].clone();
        let before = Path { bits: bits + offset_bits(found.offset), last };
        self.offer(OpenMatch { found, is_reuse: false, before }, position);
    }

    /// Keeps a match wherever it may turn out to be the cheapest.
    fn offer(&mut self, new: OpenMatch, position: usize) {
        let beats = |one: &OpenMatch, other: &OpenMatch| {
            let soon = (position + 2).min(other.found.end);
            one.found.end >= other.found.end
                && one.bits_at(soon).is_some_and(|bits| Some(bits) <= other.bits_at(soon))
                && one.bits_at(other.found.end) <= Some(other.whole_bits())
                && (one.bits_at(position + 1).is_some() || other.bits_at(position + 1).is_none())
        };
        if !self.open.iter().any(|open| beats(open, &new)) {
            self.open.retain(|open| !beats(&new, open));
            self.open.push(new.clone());
        }
        let Match { end, offset, .. } = new.found;
        match &self.by_offset[offset] {
            Some(known) if known.found.end == end && known.whole_bits() <= new.whole_bits() => {
                return;
            }
            Some(known) if known.found.end == end => {}
            _ => {
                let mut gap = (end..self.data.len()).take(LONGEST_GAP);
                if let Some(again) = gap.find(|&at| self.matches_at(at, offset)) {
                    self.returning[again].push(offset as u16);
                }
            }
        }
        self.by_offset[offset] = Some(new);
    }

    fn matches_at(&self, position: usize, offset: usize) -> bool {
        self.data[position] == self.data[position - offset]
    }

    fn end_of_match(&self, start: usize, offset: usize) -> usize {
        let pairs = self.data[start..].iter().zip(&self.data[start - offset..]);
        start + pairs.take_while(|(byte, earlier)| byte == earlier).count()
    }
}

fn literal_bits(length: usize) -> u32 {
    1 + gamma_bits(length) + 8 * length as u32
}

/// The low byte's spare bit is counted with the length.
fn offset_bits(offset: usize) -> u32 {
    1 + gamma_bits(offset.div_ceil(OFFSET_STEP)) + 7
}

//! Divides the cycles of a stretch of time among the processor, the chips and waiting.

use std::ops::{Add, Range, Sub};

use trap15_machine::{Activity, ActivityKind, Ticks};

use super::Moment;

/// In cycles. The three parts add up to all that passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Spent on instructions.
    pub own: u64,
    /// Spent held off the bus by a chip, or waiting for the blitter.
    pub lost: u64,
    pub waiting: u64,
}

impl Cost {
    pub fn work(self) -> u64 {
        self.own + self.lost
    }

    pub fn total(self) -> u64 {
        self.work() + self.waiting
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            own: self.own + other.own,
            lost: self.lost + other.lost,
            waiting: self.waiting + other.waiting,
        }
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            own: self.own.saturating_sub(other.own),
            lost: self.lost.saturating_sub(other.lost),
            waiting: self.waiting.saturating_sub(other.waiting),
        }
    }
}

/// The part of an activity that lies within `ticks`, if any.
pub(super) fn part_within(activity: &Activity, ticks: &Range<Ticks>) -> Option<Activity> {
    let Range { start, end } = activity.ticks;
    let part = start.max(ticks.start)..end.min(ticks.end);
    let cycles_before = |clock: Ticks| {
        (u128::from(activity.cycles) * u128::from(clock - start) / u128::from(end - start)) as u64
    };
    (!part.is_empty()).then(|| Activity {
        cycles: cycles_before(part.end) - cycles_before(part.start),
        ticks: part,
        ..*activity
    })
}

/// The times at which the processor did no work of its own: in order, and apart.
pub(super) struct Pauses {
    pub list: Vec<Activity>,
    /// The cost of all before each of them, and then of them all.
    sums: Vec<Cost>,
}

impl Pauses {
    pub fn new(activity: &[Activity]) -> Self {
        let mut candidates: Vec<_> = activity.iter().filter(|it| it.kind.is_processors()).collect();
        candidates.sort_by_key(|it| (it.ticks.start, it.kind));
        // To be held while waiting loses nothing.
        let mut list = Vec::<Activity>::new();
        for candidate in candidates {
            let covered = list.last().map_or(0, |last| last.ticks.end);
            list.extend(part_within(candidate, &(covered..Ticks::MAX)));
        }
        let mut sums = vec![Cost::default()];
        for pause in &list {
            sums.push(sums[sums.len() - 1] + Self::cost_of(pause.kind, pause.cycles));
        }
        Self { list, sums }
    }

    fn cost_of(kind: ActivityKind, cycles: u64) -> Cost {
        let (lost, waiting) = if kind.is_idle() { (0, cycles) } else { (cycles, 0) };
        Cost { own: 0, lost, waiting }
    }

    fn before(&self, clock: Ticks) -> Cost {
        let whole = self.list.partition_point(|pause| pause.ticks.end <= clock);
        let part = self.list.get(whole).and_then(|pause| part_within(pause, &(0..clock)));
        self.sums[whole] + part.map_or_else(Cost::default, |it| Self::cost_of(it.kind, it.cycles))
    }

    pub fn cost_between(&self, start: Moment, end: Moment) -> Cost {
        let paused = self.before(end.clock) - self.before(start.clock);
        Cost { own: end.cycles.saturating_sub(start.cycles + paused.total()), ..paused }
    }
}

//! The past of a run: every event, and snapshots that thin out with age.

use trap15_machine::{Progress, Snapshot, Ticks};

use super::console::ConsolePosition;
use super::event_log::EventLog;
use super::footprints::Footprints;
use super::page_pool::PagePool;

/// With the event log, the footprints and the console transcript, a history stays within 256 MB.
const SNAPSHOT_BUDGET: usize = 150 << 20;
const EVENT_BUDGET: usize = 48 << 20;
/// Bounds the work of thinning when snapshots are tiny.
const MAX_CHECKPOINTS: usize = 2000;

/// A moment from which the run can be taken up again.
#[derive(Clone, Debug)]
pub(super) struct Checkpoint {
    pub progress: Progress,
    /// The index of the first event of the log that the machine had not taken.
    pub next_event: usize,
    pub console: ConsolePosition,
    pub snapshot: Snapshot,
}

#[derive(Default)]
pub(super) struct History {
    pub events: EventLog,
    /// In the order of their clocks.
    checkpoints: Vec<Checkpoint>,
    pages: PagePool,
    pub footprints: Footprints,
}

impl History {
    pub fn new(events: EventLog) -> Self {
        Self { events, ..Self::default() }
    }

    pub fn size(&self) -> usize {
        self.events.size() + self.pages.size() + self.footprints.size()
    }

    pub fn first(&self) -> Option<&Checkpoint> {
        self.checkpoints.first()
    }

    /// The last checkpoint whose progress `is_early`. That must hold for all before it too.
    pub fn last_where(&self, is_early: impl Fn(&Progress) -> bool) -> Option<&Checkpoint> {
        let count = self.checkpoints.partition_point(|each| is_early(&each.progress));
        self.checkpoints[..count].last()
    }

    /// The checkpoints before `clock`, the nearest first, each with the end of its stretch.
    pub fn stretches_before(&self, clock: Ticks) -> impl Iterator<Item = (&Checkpoint, Ticks)> {
        let earlier = self.checkpoints.iter().rev().filter(move |each| each.progress.clock < clock);
        earlier.scan(clock, |end, each| Some((each, std::mem::replace(end, each.progress.clock))))
    }

    /// Forgets all that came after the moment at `clock` at which `next_event` was still to come.
    pub fn cut(&mut self, clock: Ticks, next_event: usize) {
        self.events.forget_from(next_event);
        let is_later =
            |last: &mut Checkpoint| last.progress.clock > clock || last.next_event > next_event;
        while let Some(last) = self.checkpoints.pop_if(is_later) {
            self.pages.remove(&last.snapshot);
        }
        self.footprints.cut(clock);
    }

    pub fn insert(&mut self, mut checkpoint: Checkpoint) {
        let clock = checkpoint.progress.clock;
        let place = self.checkpoints.binary_search_by_key(&clock, |each| each.progress.clock);
        let Err(index) = place else { return };
        self.pages.add(&mut checkpoint.snapshot);
        self.checkpoints.insert(index, checkpoint);
        while (self.pages.size() > SNAPSHOT_BUDGET || self.checkpoints.len() > MAX_CHECKPOINTS)
            && let Some(index) = self.least_missed(clock)
        {
            self.remove(index);
        }
    }

    /// Forgets the oldest part of the run if the log has outgrown its budget, keeping the
    /// checkpoint before `clock`. Says whether it forgot anything.
    pub fn forget_oldest(&mut self, clock: Ticks) -> bool {
        let count = self.checkpoints.len();
        while self.events.size() > EVENT_BUDGET
            && self.checkpoints.get(1).is_some_and(|next| next.progress.clock <= clock)
        {
            self.remove(0);
            self.events.forget_before(self.checkpoints[0].next_event);
        }
        self.checkpoints.len() < count
    }

    /// The checkpoint to drop: the one that leaves the smallest gap, given how far it is from `now`.
    /// Gaps are allowed to grow with the square root of that distance. If they grew in proportion
    /// to it, reaching an old moment would take seconds.
    fn least_missed(&self, now: Ticks) -> Option<usize> {
        let clock = |index: usize| self.checkpoints[index].progress.clock;
        let loss = |index: usize| {
            let gap = (clock(index + 1) - clock(index - 1)) as f64;
            gap * gap / (clock(index).abs_diff(now) + 1) as f64
        };
        (1..self.checkpoints.len() - 1).min_by(|&a, &b| loss(a).total_cmp(&loss(b)))
    }

    fn remove(&mut self, index: usize) {
        self.pages.remove(&self.checkpoints.remove(index).snapshot);
    }
}

#[cfg(test)]
mod tests {
    use trap15_machine::{Event, HostReply, Pages};

    use super::*;
    use crate::StampedEvent;

    fn checkpoint(clock: Ticks, next_event: usize) -> Checkpoint {
        let memory = Pages(vec![clock.to_be_bytes().repeat(1 << 17).into()]);
        let snapshot = Snapshot { chips: Vec::new(), regions: vec![memory] };
        Checkpoint {
            progress: Progress { clock, ..Progress::default() },
            next_event,
            console: ConsolePosition::default(),
            snapshot,
        }
    }

    #[test]
    fn a_long_run_stays_in_budget_and_dense_near_the_present() {
        let mut history = History::default();
        (0..1000).for_each(|clock| history.insert(checkpoint(clock, 0)));
        assert!(history.size() <= SNAPSHOT_BUDGET);
        let before = |clock| history.last_where(|at| at.clock <= clock).unwrap().progress.clock;
        assert_eq!([0, 998, 999].map(before), [0, 998, 999]);
        assert!((0..1000).all(|clock| clock - before(clock) <= if clock < 980 { 20 } else { 3 }));
    }

    #[test]
    fn a_page_that_comes_back_is_kept_once_until_its_last_use_goes() {
        let mut history = History::default();
        for clock in 0..50 {
            let snapshot = checkpoint(clock % 2, 0).snapshot;
            history.insert(Checkpoint { snapshot, ..checkpoint(clock, 0) });
        }
        assert_eq!(history.size() >> 20, 2);
        history.cut(0, 0);
        assert_eq!(history.size() >> 20, 1);
    }

    #[test]
    fn a_log_past_its_budget_loses_its_oldest_part() {
        let mut history = History::default();
        let reply = Event::HostReply(HostReply::Bytes(vec![0; 1 << 20].into()));
        for clock in 0..100 {
            history.insert(checkpoint(clock, history.events.end()));
            history.events.push(StampedEvent { clock, event: reply.clone() });
            history.forget_oldest(clock);
        }
        assert!(history.events.size() <= EVENT_BUDGET);
        let first = history.first().unwrap();
        let oldest = history.events.iter().next();
        assert_eq!(history.events.get(first.next_event), oldest);
        assert_eq!(oldest.unwrap().clock, first.progress.clock);
    }
}

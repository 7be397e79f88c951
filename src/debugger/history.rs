//! The past of a run: every event, and snapshots that thin out with age.

use trap15_machine::{Event, Progress, Snapshot, Ticks};

/// With the event log and the console transcript, a history stays within 256 MB.
const SNAPSHOT_BUDGET: usize = 150 << 20;
const EVENT_BUDGET: usize = 48 << 20;
/// Bounds the work of thinning when snapshots are tiny.
const MAX_CHECKPOINTS: usize = 2000;

/// An event and the moment at which the machine took it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamped {
    pub clock: Ticks,
    pub event: Event,
}

impl Stamped {
    fn size(&self) -> usize {
        let heap = match &self.event {
            Event::HostReply(reply) => reply.heap_size(),
            Event::Poke { bytes, .. } => bytes.len(),
            _ => 0,
        };
        // A growing vector holds up to twice its length.
        2 * size_of::<Self>() + heap
    }
}

/// A moment from which the run can be taken up again.
#[derive(Clone, Debug)]
pub(super) struct Checkpoint {
    pub progress: Progress,
    /// How many events of the log the machine had taken.
    pub events: usize,
    /// How many bytes the program had printed.
    pub printed: usize,
    pub snapshot: Snapshot,
}

#[derive(Default)]
pub(super) struct History {
    events: Vec<Stamped>,
    events_size: usize,
    /// In the order of their clocks, each with the memory it takes beyond the one before it.
    checkpoints: Vec<(Checkpoint, usize)>,
    snapshots_size: usize,
}

impl History {
    pub fn events(&self) -> &[Stamped] {
        &self.events
    }

    pub fn size(&self) -> usize {
        self.events_size + self.snapshots_size
    }

    pub fn first(&self) -> Option<&Checkpoint> {
        self.checkpoints.first().map(|(checkpoint, _)| checkpoint)
    }

    /// The last checkpoint whose progress `is_early`, which must hold for a leading run of them.
    pub fn last_where(&self, is_early: impl Fn(&Progress) -> bool) -> Option<&Checkpoint> {
        let count = self.checkpoints.partition_point(|(each, _)| is_early(&each.progress));
        Some(&self.checkpoints[count.checked_sub(1)?].0)
    }

    pub fn push_event(&mut self, stamped: Stamped) {
        self.events_size += stamped.size();
        self.events.push(stamped);
    }

    /// Forgets all that came after the moment at which `events` events had been taken.
    pub fn cut(&mut self, clock: Ticks, events: usize) {
        self.events_size -= self.events.drain(events..).map(|each| each.size()).sum::<usize>();
        while let Some((last, size)) = self.checkpoints.last()
            && (last.progress.clock > clock || last.events > events)
        {
            self.snapshots_size -= size;
            self.checkpoints.pop();
        }
    }

    pub fn insert(&mut self, checkpoint: Checkpoint) {
        let clock = checkpoint.progress.clock;
        let index = self.checkpoints.partition_point(|(each, _)| each.progress.clock <= clock);
        if index > 0 && self.checkpoints[index - 1].0.progress.clock == clock {
            return;
        }
        self.checkpoints.insert(index, (checkpoint, 0));
        self.measure(index);
        self.measure(index + 1);
        while (self.snapshots_size > SNAPSHOT_BUDGET || self.checkpoints.len() > MAX_CHECKPOINTS)
            && let Some(index) = self.least_missed(clock)
        {
            self.remove(index);
        }
    }

    /// Forgets the oldest part of the run if the log has outgrown its budget, keeping the
    /// checkpoint before `clock`. Returns how many events were dropped from the front.
    pub fn forget_oldest(&mut self, clock: Ticks) -> usize {
        let mut dropped = 0;
        while self.events_size > EVENT_BUDGET
            && self.checkpoints.get(1).is_some_and(|(next, _)| next.progress.clock <= clock)
        {
            self.remove(0);
            let count = self.checkpoints[0].0.events;
            self.events_size -= self.events.drain(..count).map(|each| each.size()).sum::<usize>();
            self.checkpoints.iter_mut().for_each(|(each, _)| each.events -= count);
            dropped += count;
        }
        dropped
    }

    /// The checkpoint whose loss leaves the smallest gap for its distance from the user.
    fn least_missed(&self, now: Ticks) -> Option<usize> {
        let clock = |index: usize| self.checkpoints[index].0.progress.clock;
        let loss = |index: usize| {
            (clock(index + 1) - clock(index - 1)) as f64 / (clock(index).abs_diff(now) + 1) as f64
        };
        (1..self.checkpoints.len() - 1).min_by(|&a, &b| loss(a).total_cmp(&loss(b)))
    }

    fn remove(&mut self, index: usize) {
        self.snapshots_size -= self.checkpoints.remove(index).1;
        self.measure(index);
    }

    fn measure(&mut self, index: usize) {
        let (before, after) = self.checkpoints.split_at_mut(index);
        if let Some((checkpoint, size)) = after.first_mut() {
            let previous = before.last().map(|(previous, _)| &previous.snapshot);
            self.snapshots_size -= *size;
            *size = checkpoint.snapshot.size_after(previous);
            self.snapshots_size += *size;
        }
    }
}

#[cfg(test)]
mod tests {
    use trap15_machine::{HostReply, Pages};

    use super::*;

    fn checkpoint(clock: Ticks, events: usize) -> Checkpoint {
        let memory = Pages(vec![vec![0; 1 << 20].into()]);
        let snapshot = Snapshot { chips: Vec::new(), regions: vec![memory] };
        Checkpoint {
            progress: Progress { clock, ..Progress::default() },
            events,
            printed: 0,
            snapshot,
        }
    }

    #[test]
    fn a_long_run_stays_in_budget_and_dense_near_the_present() {
        let mut history = History::default();
        (0..1000).for_each(|clock| history.insert(checkpoint(clock, 0)));
        assert!(history.size() <= SNAPSHOT_BUDGET);
        let before = |clock| history.last_where(|at| at.clock <= clock).unwrap().progress.clock;
        assert_eq!([0, 990, 995].map(before), [0, 990, 995]);
        assert!(before(500) > 450);
    }

    #[test]
    fn a_log_past_its_budget_loses_its_oldest_part() {
        let mut history = History::default();
        let reply = Event::HostReply(HostReply::Bytes(vec![0; 1 << 20].into()));
        for clock in 0..100 {
            history.insert(checkpoint(clock, history.events().len()));
            history.push_event(Stamped { clock, event: reply.clone() });
            history.forget_oldest(clock);
        }
        assert!(history.events_size <= EVENT_BUDGET);
        let first = history.first().unwrap();
        assert_eq!((first.events, first.progress.clock), (0, history.events()[0].clock));
    }
}

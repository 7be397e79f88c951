//! Finds the latest moment of the past at which something held.
//!
//! The stretches between checkpoints are run again, the nearest first. Those that the footprints
//! rule out are left out, and a search that goes on is shared with machines on the other cores.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use trap15_machine::{Machine, Output, Probes, Progress, Stop, Ticks, Until};

use super::history::{Checkpoint, History};
use super::playhead::{Playhead, Stride};
use trap15_project::Build;

/// Most searches are over before another machine would have started.
const TIME_ALONE: Duration = Duration::from_millis(20);
/// Each takes some tens of megabytes.
const MOST_HELPERS: usize = 7;
const WAITING_INTERVAL: Duration = Duration::from_millis(2);

/// Long work reports the fraction done here, and gives up if the answer is `false`.
pub type Monitor<'a> = &'a mut dyn FnMut(f32) -> bool;

pub(super) struct Quest<'a> {
    pub probes: Probes,
    /// In slices, `matches` must hold only where one of the probes is met.
    pub stride: Stride,
    /// Sees the machine after each stride, and at each stop that the probes cause.
    pub matches: &'a (dyn Fn(&mut dyn Machine, &Stop) -> bool + Sync),
    /// What the machines for the other cores are made from.
    pub build: &'a Build,
}

struct Search<'a> {
    quest: &'a Quest<'a>,
    history: &'a History,
    /// The nearest first, each with its end.
    stretches: Vec<(&'a Checkpoint, Ticks)>,
    /// The index of the first stretch that nobody has taken.
    next: AtomicUsize,
    /// The index of the nearest stretch known to hold a match. Those beyond it no longer matter.
    nearest: AtomicUsize,
    /// The last match of each stretch that has one.
    found: Mutex<BTreeMap<usize, (Progress, Stop)>>,
    ticks_done: AtomicU64,
    is_cancelled: AtomicBool,
}

/// Searches up to where `own` stands, which has the quest's probes, and leaves that anywhere.
pub(super) fn search_back(
    own: &mut Playhead,
    history: &History,
    quest: &Quest,
    monitor: Monitor,
) -> Option<(Progress, Stop)> {
    let may_match = |&(from, end): &(&Checkpoint, Ticks)| {
        quest.stride == Stride::Instruction
            || !history.footprints.rule_out(&quest.probes, &(from.progress.clock..=end))
    };
    let search = Search {
        quest,
        history,
        stretches: history
            .stretches_before(own.machine.progress().clock)
            .filter(may_match)
            .collect(),
        next: AtomicUsize::new(0),
        nearest: AtomicUsize::new(usize::MAX),
        found: Mutex::default(),
        ticks_done: AtomicU64::new(0),
        is_cancelled: AtomicBool::new(false),
    };
    search.lead(own, monitor);
    let found = search.found.into_inner().ok().filter(|_| !search.is_cancelled.into_inner())?;
    found.into_values().next()
}

impl Search<'_> {
    fn lead(&self, own: &mut Playhead, monitor: Monitor) {
        let ticks: Ticks = self.stretches.iter().map(|(from, end)| end - from.progress.clock).sum();
        let mut report = || {
            if !monitor(self.ticks_done.load(Relaxed) as f32 / ticks as f32) {
                self.is_cancelled.store(true, Relaxed);
            }
        };
        let began = Instant::now();
        while began.elapsed() < TIME_ALONE {
            if !self.take_stretch(own, &mut report) {
                return;
            }
        }
        let needed = self.stretches.len().min(self.nearest.load(Relaxed));
        let left = needed.saturating_sub(self.next.load(Relaxed));
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            let count = cores.min(left).saturating_sub(1).min(MOST_HELPERS);
            let helpers: Vec<_> = (0..count).map(|_| scope.spawn(|| self.help())).collect();
            while self.take_stretch(own, &mut report) {}
            while !helpers.iter().all(|helper| helper.is_finished()) {
                thread::sleep(WAITING_INTERVAL);
                report();
            }
        });
        trap15_host::return_freed_memory();
    }

    /// A machine that cannot be had, as when a ROM file has gone, leaves the work to the others.
    fn help(&self) -> Option<()> {
        let mut helper = Playhead::new(self.quest.build.boot().ok()?);
        helper.restore(self.history.first()?, &self.history.events).ok()?;
        helper.machine.set_probes(&self.quest.probes);
        while self.take_stretch(&mut helper, &mut || ()) {}
        Some(())
    }

    /// Searches the next stretch, and says whether there was one that matters.
    fn take_stretch(&self, playhead: &mut Playhead, report: &mut dyn FnMut()) -> bool {
        let index = self.next.fetch_add(1, Relaxed);
        let matters = || index < self.nearest.load(Relaxed) && !self.is_cancelled.load(Relaxed);
        let Some(&(from, end)) = self.stretches.get(index).filter(|_| matters()) else {
            return false;
        };
        let log = &self.history.events;
        playhead.restore(from, log).expect("a machine takes the snapshots of its own kind");
        let (mut stop, mut found, mut counted) = (Stop::Reached, None, from.progress.clock);
        let frame = playhead.machine.ticks_per_frame();
        loop {
            let now = playhead.machine.progress();
            if (self.quest.matches)(&mut *playhead.machine, &stop) {
                found = Some((now, stop.clone()));
            }
            let is_over =
                now.clock >= end || matches!(stop, Stop::Halted | Stop::Fault(_) | Stop::Host(_));
            // Single steps are too many to report each.
            if is_over || now.clock - counted >= frame / 4 {
                self.ticks_done.fetch_add(now.clock - counted, Relaxed);
                counted = now.clock;
                playhead.machine.take_output(&mut Output::default());
                report();
            }
            if is_over || !matters() {
                break;
            }
            stop = playhead.run(Until::clock(end), self.quest.stride, log);
        }
        if let Some(found) = found {
            self.nearest.fetch_min(index, Relaxed);
            self.found.lock().expect("no thread panics while it holds this").insert(index, found);
        }
        true
    }
}

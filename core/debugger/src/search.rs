//! Finds the latest moment of the past at which something held.
//!
//! The stretches between checkpoints are run again, the nearest first. Those that the footprints
//! rule out are left out, and a search that goes on is shared with machines on the other cores.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use trap15_machine::{Machine, Output, Probes, Progress, Stop, Ticks, Until};
use trap15_project::Build;

use super::history::{Checkpoint, History};
use super::playhead::{Playhead, Stride, is_standstill};
use super::{Budget, Cancelled, CoreTask, Job};

/// A search keeps to one core for this long. Most end sooner than another machine could boot.
pub(super) const SINGLE_CORE_TIME: Duration = Duration::from_millis(20);
/// Each machine on another core takes some tens of megabytes.
const MOST_HELPERS: usize = 7;

/// What to search the past for.
pub(super) struct Query<'a> {
    pub probes: Probes,
    /// With [`Stride::Slice`], `matches` must hold only where one of the probes stops the machine.
    pub stride: Stride,
    /// Sees the machine after each stride, and at each stop that the probes cause.
    pub matches: &'a (dyn Fn(&mut dyn Machine, &Stop) -> bool + Sync),
    /// What the machines for the other cores are made from.
    pub build: &'a Build,
}

/// A moment that matches, and the machine's stop there.
pub(super) type Match = (Progress, Stop);

/// What the cores share.
struct Search<'a> {
    query: &'a Query<'a>,
    history: &'a History,
    /// The nearest first, each with its end.
    stretches: Vec<(&'a Checkpoint, Ticks)>,
    /// The index of the first stretch that nobody has taken.
    next: AtomicUsize,
    /// The index of the nearest stretch known to hold a match. Those beyond it no longer matter.
    nearest: AtomicUsize,
    /// The last match of each stretch that has one.
    found: Mutex<BTreeMap<usize, Match>>,
    ticks_done: AtomicU64,
    cancel: &'a AtomicBool,
}

/// One machine's place in the stretch that it is going through.
struct Scan {
    stretch: usize,
    last_match: Option<Match>,
    /// The moment up to which the stretch has been added to the search's progress.
    counted: Ticks,
}

/// A machine for another core.
#[derive(Default)]
struct Helper {
    /// It is booted on that core. One that cannot be, as when a ROM file has gone, is `None`.
    playhead: OnceCell<Option<Playhead>>,
    scan: Option<Scan>,
}

/// Searches the history before the moment at which `own` stands. That machine must have the query's
/// probes, and is left at some other moment.
pub(super) async fn search_back(
    own: &mut Playhead,
    history: &History,
    query: &Query<'_>,
    job: &Job,
) -> Result<Option<Match>, Cancelled> {
    let search = Search::new(history, own.machine.progress().clock, query, job.cancel_flag());
    let ticks: Ticks = search.stretches.iter().map(|(from, end)| end - from.progress.clock).sum();
    let (mut own_scan, mut helpers) = (None, Vec::<Helper>::new());
    let mut single_core_until = Some(job.now() + SINGLE_CORE_TIME);
    while own_scan.is_some()
        || helpers.iter().any(|helper| helper.scan.is_some())
        || search.stretches_left() > 0
    {
        if single_core_until.take_if(|until| job.now() >= *until).is_some() {
            let count = (job.cores().count() - 1).min(search.stretches_left()).min(MOST_HELPERS);
            helpers.resize_with(count, Helper::default);
        }
        let (search, budget) =
            (&search, job.budget_until(single_core_until.unwrap_or(Duration::MAX)));
        let mut tasks: Vec<CoreTask> = vec![Box::new(|| search.work(own, &mut own_scan, budget))];
        for helper in &mut helpers {
            tasks.push(Box::new(move || search.help(helper, budget)));
        }
        job.cores().run_all(tasks);
        job.report(search.ticks_done.load(Relaxed) as f32 / ticks as f32).await?;
    }
    let found = search.found.into_inner().expect("no task panics while it holds this");
    Ok(found.into_values().next())
}

impl<'a> Search<'a> {
    fn new(history: &'a History, end: Ticks, query: &'a Query, cancel: &'a AtomicBool) -> Self {
        let may_match = |&(from, end): &(&Checkpoint, Ticks)| {
            query.stride == Stride::Instruction
                || !history.footprints.rule_out(&query.probes, &(from.progress.clock..=end))
        };
        Self {
            query,
            history,
            stretches: history.stretches_before(end).filter(may_match).collect(),
            next: AtomicUsize::new(0),
            nearest: AtomicUsize::new(usize::MAX),
            found: Mutex::default(),
            ticks_done: AtomicU64::new(0),
            cancel,
        }
    }

    /// How many stretches matter and have not been taken.
    fn stretches_left(&self) -> usize {
        let needed = self.stretches.len().min(self.nearest.load(Relaxed));
        needed.saturating_sub(self.next.load(Relaxed))
    }

    fn help(&self, helper: &mut Helper, budget: Budget) {
        helper.playhead.get_or_init(|| {
            let mut playhead = Playhead::new(self.query.build.boot().ok()?);
            playhead.restore(self.history.first()?, &self.history.events).ok()?;
            playhead.machine.set_probes(&self.query.probes);
            Some(playhead)
        });
        if let Some(Some(playhead)) = helper.playhead.get_mut() {
            self.work(playhead, &mut helper.scan, budget);
        }
    }

    /// Goes through stretches until none is left or the budget is spent.
    fn work(&self, playhead: &mut Playhead, unfinished: &mut Option<Scan>, budget: Budget) {
        while let Some(scan) = unfinished.take().or_else(|| self.take_stretch(playhead)) {
            *unfinished = self.advance(playhead, scan);
            if budget.is_spent() || self.cancel.load(Relaxed) {
                return;
            }
        }
    }

    fn take_stretch(&self, playhead: &mut Playhead) -> Option<Scan> {
        let stretch = self.next.fetch_add(1, Relaxed);
        let (from, _) = self.stretches.get(stretch).filter(|_| self.matters(stretch))?;
        let restored = playhead.restore(from, &self.history.events);
        restored.expect("a machine takes the snapshots of its own kind");
        let last_match = self.look(playhead, Stop::Reached);
        Some(Scan { stretch, last_match, counted: from.progress.clock })
    }

    fn matters(&self, stretch: usize) -> bool {
        stretch < self.nearest.load(Relaxed)
    }

    fn look(&self, playhead: &mut Playhead, stop: Stop) -> Option<Match> {
        let machine = &mut *playhead.machine;
        (self.query.matches)(machine, &stop).then(|| (machine.progress(), stop))
    }

    /// Runs on for a quarter of a frame or more, and gives the scan back unless it is over. Single
    /// steps are too many to look at the clock after each.
    fn advance(&self, playhead: &mut Playhead, mut scan: Scan) -> Option<Scan> {
        let (_, end) = self.stretches[scan.stretch];
        let pause_at = scan.counted + playhead.machine.ticks_per_frame() / 4;
        let (now, is_over) = loop {
            let stop = playhead.run(Until::clock(end), self.query.stride, &self.history.events);
            let now = playhead.machine.progress().clock;
            let is_over = now >= end || is_standstill(&stop);
            if let found @ Some(_) = self.look(playhead, stop) {
                scan.last_match = found;
            }
            if is_over || now >= pause_at {
                break (now, is_over);
            }
        };
        self.ticks_done.fetch_add(now - scan.counted, Relaxed);
        playhead.machine.take_output(&mut Output::default());
        if !is_over && self.matters(scan.stretch) {
            return Some(Scan { counted: now, ..scan });
        }
        if let Some(found) = scan.last_match {
            self.nearest.fetch_min(scan.stretch, Relaxed);
            let mut all = self.found.lock().expect("no task panics while it holds this");
            all.insert(scan.stretch, found);
        }
        None
    }
}

//! A machine with its host and its past: runs it, and moves it to any moment it has been through.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use trap15_machine::{
    Event, HostRequest, Machine, Output, Probes, Progress, Snapshot, SnapshotError, Stop, Ticks,
    Until,
};

use super::console::Console;
use super::history::{Checkpoint, History};
use super::playhead::{Playhead, Stride};
use super::search::{self, Monitor, Quest};
use super::{EventLog, Stamped};
use trap15_host::{Sandbox, SharedClock};

/// The most work between two checkpoints, which is the most that a step back has to repeat.
const CHECKPOINT_WORK: Duration = Duration::from_millis(4);
/// Where snapshots are slow to take, this keeps their share of the time small.
const WORK_PER_SNAPSHOT_COST: u32 = 10;
/// On the way to a moment, checkpoints lie one part in this many of the remaining way apart. Most of
/// any more would be thinned out before the user came to need them.
const CHECKPOINTS_ON_THE_WAY: Ticks = 150;

/// How much of the past a run keeps.
#[derive(Clone)]
pub enum Keep {
    Nothing,
    /// Enough to run it again from the start.
    Events,
    /// Enough to go back to any moment quickly. The clock spaces the checkpoints by the work
    /// between them.
    Everything(SharedClock),
}

/// A moment of a run together with the way there, to which a script can return at will. It
/// shares most of its memory with the run and with other bookmarks.
#[derive(Clone, Debug)]
pub struct Bookmark {
    snapshot: Arc<Snapshot>,
    events: EventLog,
    console: Console,
}

pub struct Recording {
    playhead: Playhead,
    host: Sandbox,
    keep: Keep,
    history: History,
    /// The furthest moment reached.
    head: Progress,
    console: Console,
    /// What was produced for the first time and is not yet taken.
    output: Output,
    probes: Probes,
    /// Whether the history reaches back to the machine's start.
    is_whole: bool,
    has_effects: bool,
    waits_for_host: bool,
    /// The files that the guest asked for, as it named them, and those that it changed.
    files_read: BTreeSet<String>,
    files_written: BTreeSet<String>,
    /// Since the last checkpoint, and since the last footprint.
    work: Duration,
    new_work: Duration,
    snapshot_cost: Duration,
    /// The latest bookmark's snapshot, whose pages the next can share.
    bookmarked: Option<Arc<Snapshot>>,
}

impl Recording {
    pub(super) fn new(machine: Box<dyn Machine>, host: Sandbox, keep: Keep) -> Self {
        let mut recording = Self {
            head: machine.progress(),
            playhead: Playhead::new(machine),
            host,
            keep,
            history: History::default(),
            console: Console::default(),
            output: Output::default(),
            probes: Probes::default(),
            is_whole: true,
            has_effects: false,
            waits_for_host: false,
            files_read: BTreeSet::new(),
            files_written: BTreeSet::new(),
            work: Duration::ZERO,
            new_work: Duration::ZERO,
            snapshot_cost: Duration::ZERO,
            bookmarked: None,
        };
        recording.begin_history();
        recording
    }

    /// The machine, for looking at. Change it through [`Self::apply`], so that the past stays true.
    pub fn machine(&mut self) -> &mut dyn Machine {
        &mut *self.playhead.machine
    }

    pub(super) fn keep(&self) -> &Keep {
        &self.keep
    }

    pub fn host(&mut self) -> &mut Sandbox {
        &mut self.host
    }

    pub fn progress(&self) -> Progress {
        self.playhead.machine.progress()
    }

    /// The earliest moment that can be returned to.
    pub fn start(&self) -> Progress {
        self.history.first().map_or_else(|| self.progress(), |first| first.progress)
    }

    /// The furthest moment reached.
    pub fn head(&self) -> Progress {
        self.head
    }

    pub fn is_in_the_past(&self) -> bool {
        self.progress().clock < self.head.clock
    }

    /// Whether the machine stands at a request that the host has yet to answer.
    pub fn waits_for_host(&self) -> bool {
        self.waits_for_host
    }

    pub(super) fn is_halted(&self) -> bool {
        self.playhead.is_halted
    }

    /// The events that led to the present moment.
    pub fn events(&self) -> EventLog {
        let mut events = self.history.events.clone();
        events.forget_from(self.playhead.cursor);
        events
    }

    /// The events of the whole history, those ahead of the present moment included.
    pub fn all_events(&self) -> &EventLog {
        &self.history.events
    }

    /// The memory that the history takes.
    pub fn size(&self) -> usize {
        self.history.size()
    }

    /// Why running the same input again from the start is impossible, or would do harm outside.
    pub(super) fn obstacle_to_repeating(&self) -> Option<&'static str> {
        if self.has_effects {
            Some("the program wrote files or used a port, which a replay would do again")
        } else if matches!(self.keep, Keep::Nothing) || !self.is_whole {
            Some("the history does not reach back to the start")
        } else {
            None
        }
    }

    /// What the program has printed up to the present moment.
    pub fn console(&mut self) -> &str {
        self.collect_output();
        self.console.printed.text()
    }

    /// As [`Self::console`], with the echo of what was typed: the console as its user sees it.
    pub fn transcript(&mut self) -> &str {
        self.collect_output();
        self.console.transcript.text()
    }

    /// The text, sound and notes produced since the last call. Moving through time produces none.
    pub fn take_output(&mut self) -> Output {
        self.collect_output();
        std::mem::take(&mut self.output)
    }

    pub(super) fn set_probes(&mut self, probes: Probes) {
        if probes != self.probes {
            self.playhead.machine.set_probes(&probes);
            self.probes = probes;
        }
    }

    /// Gives the machine an event now. In the past, that replaces the recorded future.
    pub fn apply(&mut self, event: Event) {
        self.forget_future();
        self.playhead.machine.apply(&event);
        if !matches!(self.keep, Keep::Nothing) {
            self.history.events.push(Stamped { clock: self.head.clock, event });
            self.playhead.cursor += 1;
        }
        self.head = self.progress();
    }

    /// Gives a run that has not begun a recorded future.
    pub(super) fn adopt(&mut self, events: EventLog, clock: Ticks) {
        self.history.events = events;
        self.head.clock = clock;
        self.playhead.take_due_events(&self.history.events);
    }

    fn forget_future(&mut self) {
        if self.is_in_the_past() || self.playhead.cursor < self.history.events.end() {
            self.collect_output();
            self.console.forget_future();
            self.history.cut(self.progress().clock, self.playhead.cursor);
        }
        self.head = self.progress();
    }

    /// Runs one slice towards `until`, short enough to keep a front end responsive.
    /// [`Stop::Reached`] therefore means only that the slice is over. Sandbox requests are served
    /// here, or answered from the log, and never returned.
    pub(super) fn run_slice(&mut self, until: Until) -> Stop {
        let began = self.wall_time();
        let stop = self.run_untimed(until, Stride::Slice);
        self.account(self.wall_time() - began);
        stop
    }

    /// The host's time, for measuring work. It stands still in a run that takes no checkpoints.
    pub(super) fn wall_time(&self) -> Duration {
        if let Keep::Everything(clock) = &self.keep { clock.now() } else { Duration::ZERO }
    }

    /// As [`Self::run_slice`], for a run that nobody looks at or hears before `destination`.
    pub(super) fn hurry(&mut self, until: Until, destination: Ticks) -> Stop {
        let now = self.progress().clock;
        let last = self.history.last_where(|earlier| earlier.clock <= now);
        let gap = now - last.map_or(0, |last| last.progress.clock);
        if gap < destination.saturating_sub(now) / CHECKPOINTS_ON_THE_WAY {
            self.work = Duration::ZERO;
        }
        let stop = self.run_slice(until);
        self.collect_output();
        self.output.sound.clear();
        stop
    }

    pub(super) fn slice_of(&self, until: Until) -> Until {
        self.playhead.limit(until, Stride::Slice)
    }

    /// As [`Self::run_slice`], for callers that run single instructions by the million and
    /// [`Self::account`] for them together.
    pub(super) fn run_untimed(&mut self, until: Until, stride: Stride) -> Stop {
        let stop = self.playhead.run(until, stride, &self.history.events);
        if !self.is_in_the_past() {
            self.head = self.progress();
        }
        let Stop::Host(request) = stop else { return stop };
        self.note_request(&request);
        let reply = loop {
            match self.host.serve(&request) {
                std::task::Poll::Ready(reply) => break reply,
                std::task::Poll::Pending => std::thread::sleep(Duration::from_millis(1)),
            }
        };
        self.apply(Event::HostReply(reply));
        Stop::Reached
    }

    fn note_request(&mut self, request: &HostRequest) {
        self.has_effects |= request.has_effects();
        match request {
            HostRequest::ReadFile { name }
            | HostRequest::ReadAt { name, .. }
            | HostRequest::FindFile { name } => self.files_read.insert(name.clone()),
            HostRequest::WriteFile { name, .. }
            | HostRequest::WriteAt { name, .. }
            | HostRequest::DeleteFile { name } => self.files_written.insert(name.clone()),
            _ => false,
        };
    }

    /// The files that the guest has asked for and not changed, as it named them.
    pub fn assets(&self) -> impl Iterator<Item = &String> {
        self.files_read.difference(&self.files_written)
    }

    /// Takes a checkpoint once enough work would otherwise have to be repeated.
    pub(super) fn account(&mut self, work: Duration) {
        self.work += work;
        if self.work >= CHECKPOINT_WORK.max(self.snapshot_cost * WORK_PER_SNAPSHOT_COST) {
            self.checkpoint();
        }
        if matches!(self.keep, Keep::Everything(_)) && !self.is_in_the_past() {
            self.new_work += work;
            if self.new_work >= self.history.footprints.period() {
                self.take_footprint();
            }
        }
    }

    /// Only at the head: from the past, a jump could pass over what the footprint was to hold.
    fn take_footprint(&mut self) {
        self.new_work = Duration::ZERO;
        if let Some(footprint) = self.playhead.machine.take_footprint() {
            self.history.footprints.push(footprint, self.head.clock);
        }
    }

    fn begin_history(&mut self) {
        if matches!(self.keep, Keep::Everything(_)) {
            self.playhead.machine.take_footprint();
        }
        self.checkpoint();
    }

    fn checkpoint(&mut self) {
        self.work = Duration::ZERO;
        if !matches!(self.keep, Keep::Everything(_)) {
            return;
        }
        self.collect_output();
        let began = self.wall_time();
        let checkpoint = self.present();
        let clock = checkpoint.progress.clock;
        self.history.insert(checkpoint);
        // The quickest lately seen, so that one interruption of this thread does not leave a gap.
        let usual = self.snapshot_cost * 2 + Duration::from_micros(100);
        self.snapshot_cost = (self.wall_time() - began).min(usual);
        self.is_whole &= !self.history.forget_oldest(clock);
    }

    fn present(&mut self) -> Checkpoint {
        let progress = self.progress();
        let previous = self.history.last_where(|earlier| earlier.clock <= progress.clock);
        let previous = previous.map(|previous| &previous.snapshot).or(self.bookmarked.as_deref());
        let snapshot = self.playhead.machine.snapshot(previous);
        Checkpoint {
            progress,
            next_event: self.playhead.cursor,
            console: self.console.position(),
            snapshot,
        }
    }

    fn collect_output(&mut self) {
        let mut new = Output::default();
        self.playhead.machine.take_output(&mut new);
        self.console.add(&new);
        self.output.append(&mut new);
    }

    fn return_to(&mut self, checkpoint: &Checkpoint) {
        let restored = self.playhead.restore(checkpoint, &self.history.events);
        restored.expect("a machine takes back its own snapshot");
        self.console.move_to(checkpoint.console);
        self.work = Duration::ZERO;
    }

    /// Returns to the last checkpoint that `is_early`, or else to the first of all.
    fn rewind(&mut self, is_early: impl Fn(&Progress) -> bool) {
        if let Some(checkpoint) = self.history.last_where(is_early).or(self.history.first()) {
            self.return_to(&checkpoint.clone());
        }
    }

    /// Runs `work` with other probes, and drops what the machine produces meanwhile.
    pub(super) fn quietly<T>(&mut self, probes: Probes, work: impl FnOnce(&mut Self) -> T) -> T {
        let (pending, usual) = (self.take_output(), self.probes.clone());
        self.set_probes(Probes { panels: usual.panels.clone(), ..probes });
        let result = work(self);
        self.collect_output();
        self.output = pending;
        self.set_probes(usual);
        result
    }

    /// Runs through the recorded past to `until`, passing the stop after each stride to `visit`,
    /// which may end it early with `false`. Call it from within [`Self::quietly`].
    pub(super) fn replay(
        &mut self,
        until: Until,
        stride: Stride,
        mut visit: impl FnMut(&mut Self, &Stop) -> bool,
    ) {
        let until = Until { clock: until.clock.min(self.head.clock), ..until };
        while !until.is_reached(&self.progress()) {
            let stop = match stride {
                Stride::Instruction => self.run_untimed(until, stride),
                Stride::Slice => self.run_slice(until),
            };
            self.output.sound.clear();
            if !visit(self, &stop) || matches!(stop, Stop::Halted | Stop::Fault(_)) {
                break;
            }
        }
    }

    /// Moves to the first recorded moment at which `target` is reached.
    pub fn seek(&mut self, target: Until) {
        self.quietly(Probes::default(), |recording| {
            let is_early = |progress: &Progress| !target.is_reached(progress);
            let now = recording.progress();
            let nearest = recording.history.last_where(is_early);
            if !is_early(&now) || nearest.is_some_and(|at| at.progress.clock > now.clock) {
                recording.rewind(is_early);
            }
            recording.replay(target, Stride::Slice, |_, _| true);
        });
    }

    /// Runs `work`, which may move through the past, and comes back to the present.
    pub(super) fn excursion<T>(&mut self, probes: Probes, work: impl FnOnce(&mut Self) -> T) -> T {
        self.quietly(probes, |recording| {
            let present = recording.present();
            let was_halted = recording.is_halted();
            let result = work(recording);
            recording.return_to(&present);
            recording.playhead.is_halted = was_halted;
            result
        })
    }

    /// The latest moment up to the present that matches, and the stop there.
    pub(super) fn search_back(
        &mut self,
        quest: &Quest,
        monitor: Monitor,
    ) -> Option<(Progress, Stop)> {
        self.excursion(quest.probes.clone(), |recording| {
            search::search_back(&mut recording.playhead, &recording.history, quest, monitor)
        })
    }

    /// Runs a copy of the present for `ticks` with no input and no host, passing each stop to
    /// `visit`, which may end it early with `false`. Nothing of it is recorded.
    pub(super) fn look_ahead(
        &mut self,
        ticks: Ticks,
        probes: Probes,
        mut visit: impl FnMut(&mut Self, &Stop) -> bool,
    ) {
        self.excursion(probes, |recording| {
            let until = Until::clock(recording.progress().clock.saturating_add(ticks));
            while !until.is_reached(&recording.progress()) {
                let slice = recording.slice_of(until);
                let stop = recording.machine().run(slice);
                let is_over = matches!(stop, Stop::Halted | Stop::Fault(_) | Stop::Host(_));
                if !visit(recording, &stop) || is_over {
                    break;
                }
            }
        });
    }

    pub fn bookmark(&mut self) -> Bookmark {
        self.collect_output();
        let mut console = self.console.clone();
        console.forget_future();
        let snapshot = Arc::new(self.present().snapshot);
        self.bookmarked = Some(snapshot.clone());
        Bookmark { snapshot, events: self.events(), console }
    }

    /// Makes the bookmarked moment the present, and the way there the past.
    pub fn return_to_bookmark(&mut self, bookmark: &Bookmark) {
        self.start_afresh(&bookmark.snapshot, bookmark.events.clone(), bookmark.console.clone())
            .expect("a machine takes back its own snapshot");
    }

    /// Starts a new history from a saved state.
    pub(super) fn load(&mut self, snapshot: &Snapshot, text: &str) -> Result<(), SnapshotError> {
        let mut console = Console::default();
        console.add(&Output { console: text.to_owned(), ..Output::default() });
        self.start_afresh(snapshot, EventLog::default(), console)?;
        self.is_whole = false;
        Ok(())
    }

    fn start_afresh(
        &mut self,
        snapshot: &Snapshot,
        events: EventLog,
        console: Console,
    ) -> Result<(), SnapshotError> {
        self.playhead.machine.restore(snapshot)?;
        (self.playhead.cursor, self.head, self.console) = (events.end(), self.progress(), console);
        self.history = History::new(events);
        (self.output, self.playhead.is_halted) = (Output::default(), false);
        self.begin_history();
        Ok(())
    }
}

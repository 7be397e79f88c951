//! A machine with its host and its past: runs it, and moves it to any moment it has been through.

mod fast_forward;
mod replay;
mod requests;

use std::sync::Arc;
use std::time::Duration;

use trap15_host::{Sandbox, SharedClock};
use trap15_machine::{
    Activity, Event, Machine, Output, Probes, Progress, Snapshot, SnapshotError, Stop, Ticks, Until,
};

use super::console::Console;
use super::history::{Checkpoint, History};
use super::playhead::{Playhead, Stride};
use super::{EventLog, FrameLoads, StampedEvent};
use requests::HostRequests;

/// The most work between two checkpoints, which is the most that a step back has to repeat.
const CHECKPOINT_WORK: Duration = Duration::from_millis(4);
/// The work between two checkpoints is at least this many times what a snapshot costs.
const WORK_PER_SNAPSHOT_COST: u32 = 10;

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
    loads: FrameLoads,
}

pub struct Recording {
    playhead: Playhead,
    requests: HostRequests,
    keep: Keep,
    history: History,
    loads: FrameLoads,
    /// What the time of the latest stride went on.
    activity: Vec<Activity>,
    /// Counts the times that a part of the history has been replaced.
    revision: u64,
    /// The furthest moment reached.
    head: Progress,
    console: Console,
    /// What was produced for the first time and is not yet taken.
    output: Output,
    probes: Probes,
    /// Whether the history reaches back to the machine's start.
    reaches_start: bool,
    work_since_checkpoint: Duration,
    work_since_footprint: Duration,
    snapshot_cost: Duration,
    /// Before this moment the picture has parts that were left undrawn, so no checkpoint is taken.
    redrawn_at: Ticks,
    /// The latest bookmark's snapshot, whose pages the next can share.
    bookmarked: Option<Arc<Snapshot>>,
}

impl Recording {
    pub(super) fn new(machine: Box<dyn Machine>, sandbox: Sandbox, keep: Keep) -> Self {
        let mut recording = Self {
            head: machine.progress(),
            loads: FrameLoads::new(&*machine),
            activity: Vec::new(),
            playhead: Playhead::new(machine),
            requests: HostRequests::new(sandbox),
            keep,
            history: History::default(),
            revision: 0,
            console: Console::default(),
            output: Output::default(),
            probes: Probes::default(),
            reaches_start: true,
            work_since_checkpoint: Duration::ZERO,
            work_since_footprint: Duration::ZERO,
            snapshot_cost: Duration::ZERO,
            redrawn_at: 0,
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

    /// With a number that changes whenever any of it is replaced.
    pub(super) fn history(&self) -> (&History, u64) {
        (&self.history, self.revision)
    }

    pub fn sandbox(&mut self) -> &mut Sandbox {
        &mut self.requests.sandbox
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

    /// The work of each frame, up to the furthest moment reached.
    pub fn frame_loads(&self) -> &FrameLoads {
        &self.loads
    }

    /// The machine, and what the time of its latest stride went on.
    pub(super) fn machine_and_activity(&mut self) -> (&mut dyn Machine, &[Activity]) {
        (&mut *self.playhead.machine, &self.activity)
    }

    pub fn is_in_the_past(&self) -> bool {
        self.progress().clock < self.head.clock
    }

    /// Whether the machine stands at a request that the host has yet to answer.
    pub fn waits_for_host(&self) -> bool {
        self.requests.is_pending
    }

    /// While effects are held, the run stops with [`super::Reason::BeforeEffect`] at any request
    /// that would change something outside the machine.
    pub fn hold_effects(&mut self, holds: bool) {
        self.requests.holds_effects = holds;
    }

    pub fn holds_effects(&self) -> bool {
        self.requests.holds_effects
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

    /// How many events the machine has taken, forgotten ones included.
    pub(super) fn events_taken(&self) -> usize {
        self.playhead.cursor
    }

    /// The events of the whole history, those ahead of the present moment included.
    pub fn all_events(&self) -> &EventLog {
        &self.history.events
    }

    /// The memory that the history takes.
    pub fn size(&self) -> usize {
        self.history.size() + self.loads.size()
    }

    /// Why running the same input again from the start is impossible, or would do harm outside.
    pub(super) fn why_not_replayable(&self) -> Option<&'static str> {
        if self.requests.had_effects {
            Some("the program wrote files or used a port, which a replay would do again")
        } else if matches!(self.keep, Keep::Nothing) || !self.reaches_start {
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

    /// The bytes of the whole transcript, of which a long one keeps only the end.
    pub fn transcript_length(&mut self) -> usize {
        self.collect_output();
        self.console.transcript.length()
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
            self.history.events.push(StampedEvent { clock: self.head.clock, event });
            self.playhead.cursor += 1;
        }
        self.head = self.progress();
    }

    /// Takes `events`, up to `clock`, as the recorded future of a run that has not begun.
    pub(super) fn adopt(&mut self, events: EventLog, clock: Ticks) {
        self.history.events = events;
        self.head.clock = clock;
        self.playhead.take_due_events(&self.history.events);
    }

    fn forget_future(&mut self) {
        if self.is_in_the_past() || self.playhead.cursor < self.history.events.end() {
            self.collect_output();
            self.console.forget_future();
            self.loads.cut(self.progress());
            self.revision += 1;
            self.history.cut(self.progress().clock, self.playhead.cursor);
        }
        self.head = self.progress();
    }

    /// Runs one slice towards `until`, short enough to keep a front end responsive.
    /// [`Stop::Reached`] therefore means only that the slice is over. A request is answered from the
    /// log or by the host, and comes back as [`Stop::Host`] only if it is pending or held.
    pub(super) fn run_slice(&mut self, until: Until) -> Stop {
        self.timed(|recording| recording.run_untimed(until, Stride::Slice))
    }

    fn timed(&mut self, run: impl FnOnce(&mut Self) -> Stop) -> Stop {
        let began = self.wall_time();
        let stop = run(self);
        self.note_work(self.wall_time() - began);
        stop
    }

    /// The host's time, for measuring work. It stands still in a run that takes no checkpoints.
    pub(super) fn wall_time(&self) -> Duration {
        if let Keep::Everything(clock) = &self.keep { clock.now() } else { Duration::ZERO }
    }

    pub(super) fn slice_of(&self, until: Until) -> Until {
        self.playhead.limit(until, Stride::Slice)
    }

    /// As [`Self::run_slice`], without reading the clock. It is for callers that run single
    /// instructions by the million, and then call [`Self::note_work`] once for them all.
    pub(super) fn run_untimed(&mut self, until: Until, stride: Stride) -> Stop {
        self.requests.is_pending = false;
        let stop = self.run_from_log(until, stride);
        let Stop::Host(request) = &stop else { return stop };
        let Some(reply) = self.requests.serve(request) else { return stop };
        self.apply(Event::HostReply(reply));
        Stop::Reached
    }

    /// Runs one stride without the host, so [`Stop::Host`] is a request that the log cannot answer.
    fn run_from_log(&mut self, until: Until, stride: Stride) -> Stop {
        let stop = self.playhead.run(until, stride, &self.history.events);
        self.activity.clear();
        self.playhead.machine.take_activity(&mut self.activity);
        self.loads.record(&*self.playhead.machine, &self.activity);
        if !self.is_in_the_past() {
            self.head = self.progress();
        }
        stop
    }

    /// The files that the guest has asked for and not changed, as it named them.
    pub fn assets(&self) -> impl Iterator<Item = &String> {
        self.requests.assets()
    }

    /// Takes a checkpoint once enough work would otherwise have to be repeated.
    pub(super) fn note_work(&mut self, work: Duration) {
        self.work_since_checkpoint += work;
        if self.is_checkpoint_due() && self.progress().clock >= self.redrawn_at {
            self.checkpoint();
        }
        if matches!(self.keep, Keep::Everything(_)) && !self.is_in_the_past() {
            self.work_since_footprint += work;
            if self.work_since_footprint >= self.history.footprints.period() {
                self.take_footprint();
            }
        }
    }

    fn is_checkpoint_due(&self) -> bool {
        self.work_since_checkpoint
            >= CHECKPOINT_WORK.max(self.snapshot_cost * WORK_PER_SNAPSHOT_COST)
    }

    /// Footprints are taken only at the furthest moment reached. In the past, a jump through time
    /// could skip writes that the footprint would then be missing.
    fn take_footprint(&mut self) {
        self.work_since_footprint = Duration::ZERO;
        if let Some(footprint) = self.playhead.machine.take_footprint() {
            self.history.footprints.push(footprint, self.head.clock);
        }
    }

    fn begin_history(&mut self) {
        self.playhead.machine.take_activity(&mut self.activity);
        if matches!(self.keep, Keep::Everything(_)) {
            self.playhead.machine.take_footprint();
        }
        self.checkpoint();
    }

    fn checkpoint(&mut self) {
        self.work_since_checkpoint = Duration::ZERO;
        if !matches!(self.keep, Keep::Everything(_)) {
            return;
        }
        self.collect_output();
        let began = self.wall_time();
        let checkpoint = self.present();
        let clock = checkpoint.progress.clock;
        self.history.insert(checkpoint);
        // The estimate can at most double, so that one snapshot that the system happened to
        // interrupt does not cause a long gap before the next.
        let usual = self.snapshot_cost * 2 + Duration::from_micros(100);
        self.snapshot_cost = (self.wall_time() - began).min(usual);
        self.reaches_start &= !self.history.forget_oldest(clock);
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

    pub fn bookmark(&mut self) -> Bookmark {
        self.collect_output();
        let mut console = self.console.clone();
        console.forget_future();
        let snapshot = Arc::new(self.present().snapshot);
        self.bookmarked = Some(snapshot.clone());
        let mut loads = self.loads.clone();
        loads.cut(self.progress());
        Bookmark { snapshot, events: self.events(), console, loads }
    }

    /// Makes the bookmarked moment the present, and the way there the past.
    pub fn return_to_bookmark(&mut self, bookmark: &Bookmark) {
        self.start_afresh(&bookmark.snapshot, bookmark.events.clone(), bookmark.console.clone())
            .expect("a machine takes back its own snapshot");
        self.loads = bookmark.loads.clone();
    }

    /// Starts a new history from a saved state.
    pub(super) fn load(&mut self, snapshot: &Snapshot, text: &str) -> Result<(), SnapshotError> {
        let mut console = Console::default();
        console.add(&Output { console: text.to_owned(), ..Output::default() });
        self.start_afresh(snapshot, EventLog::default(), console)?;
        self.reaches_start = false;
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
        (self.history, self.revision) = (History::new(events), self.revision + 1);
        self.loads = FrameLoads::new(&*self.playhead.machine);
        (self.output, self.playhead.is_halted) = (Output::default(), false);
        self.begin_history();
        Ok(())
    }
}

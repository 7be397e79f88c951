//! Second machines that go through the record behind the first, with probes that the first must
//! not have: traces, which are slow, and hidden layers and voices, which spoil its snapshots.

use trap15_machine::{Machine, Output, Probes, Progress, Stop, Ticks, Until};

use super::playhead::{Playhead, Stride, is_standstill};
use super::{LoadedProgram, Recording};

/// Each is booted when it is first needed.
#[derive(Default)]
pub(super) struct Followers {
    pub for_panels: Option<Follower>,
    pub for_heat: Option<Follower>,
    pub for_output: Option<Follower>,
}

pub(super) struct Follower {
    playhead: Playhead,
    /// The revision of the history that it is following, unless it is following none.
    revision: Option<u64>,
    probes: Probes,
    /// The moment since which it has had them.
    probed_since: Ticks,
    /// What it played as it last moved.
    pub sound: Vec<[i16; 2]>,
}

/// The moment so many frames before the present, and a little more.
pub(super) fn frames_ago(recording: &mut Recording, frames: u32) -> Ticks {
    let frame = recording.machine().ticks_per_frame();
    recording.progress().clock.saturating_sub(Ticks::from(frames) * frame + frame / 32)
}

impl Follower {
    /// `None` if the run keeps no checkpoints, or a second machine cannot be had.
    pub fn in_slot<'a>(
        slot: &'a mut Option<Self>,
        recording: &Recording,
        program: &LoadedProgram,
    ) -> Option<&'a mut Self> {
        recording.history().0.first()?;
        if slot.is_none() {
            let playhead = Playhead::new(program.build.boot().ok()?);
            let (revision, probes, probed_since, sound) = Default::default();
            *slot = Some(Self { playhead, revision, probes, probed_since, sound });
        }
        slot.as_mut()
    }

    pub fn machine(&mut self) -> &mut dyn Machine {
        &mut *self.playhead.machine
    }

    /// Comes to the present, having had `probes` at least since `from`. It runs on from where it is
    /// if that serves, so following a running program costs no more than running it.
    pub fn catch_up(&mut self, recording: &Recording, probes: &Probes, from: Ticks) {
        let (from, now) = (from.max(recording.start().clock), recording.progress().clock);
        let is_probed = self.revision == Some(recording.history().1)
            && self.probes == *probes
            && self.probed_since <= from
            && (from..=now).contains(&self.playhead.machine.progress().clock);
        if !is_probed {
            self.go_to(recording, from, 0);
            self.set_probes(probes);
            self.probed_since = from;
        }
        self.run(recording, Until::clock(now), Stride::Slice, |_| ());
    }

    /// Goes, with no probes, to the first moment at which both totals have been reached.
    pub fn go_to(&mut self, recording: &Recording, clock: Ticks, instructions: u64) {
        let (history, revision) = recording.history();
        let is_early = |at: &Progress| at.clock <= clock || at.instructions < instructions;
        let Some(checkpoint) = history.last_where(is_early).or(history.first()) else { return };
        self.set_probes(&Probes::default());
        let here = self.playhead.machine.progress();
        let is_on_the_way = self.revision == Some(revision)
            && is_early(&here)
            && here.clock >= checkpoint.progress.clock;
        if !is_on_the_way {
            let restored = self.playhead.restore(checkpoint, &history.events);
            restored.expect("a machine takes the snapshot of its twin");
            self.revision = Some(revision);
        }
        for until in [Until::clock(clock), Until { instructions, ..Until::NEVER }] {
            self.run(recording, until, Stride::Slice, |_| ());
        }
        self.sound.clear();
    }

    pub fn set_probes(&mut self, probes: &Probes) {
        self.playhead.machine.set_probes(probes);
        self.probes.clone_from(probes);
    }

    /// Runs towards `until`, but not past the present. `visit` sees the machine before each stride.
    pub fn run(
        &mut self,
        recording: &Recording,
        until: Until,
        stride: Stride,
        mut visit: impl FnMut(&mut dyn Machine),
    ) {
        let events = &recording.history().0.events;
        let until = Until { clock: until.clock.min(recording.progress().clock), ..until };
        self.playhead.take_due_events(events);
        let mut stop = Stop::Reached;
        while !until.is_reached(&self.playhead.machine.progress()) && !is_standstill(&stop) {
            visit(self.machine());
            stop = self.playhead.run(until, stride, events);
        }
        let mut output = Output::default();
        self.machine().take_output(&mut output);
        if !output.sound.is_empty() {
            self.sound = output.sound;
        }
    }
}

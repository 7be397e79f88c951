//! Live reload: brings a new build into a running session, by patching it in if that shows the
//! change, or else by replaying the input or restarting.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use trap15_asm::Segment;
use trap15_host::Sandbox;
use trap15_machine::{Access, Button, Event, Probes, Stop, Ticks, Until, Watch};
use trap15_project::{Build, Overlays};

use super::changes::{Change, changes};
use super::playhead::Stride;
use super::{Cancelled, EventLog, Job, LoadedProgram, Reason, Recording, Session, StampedEvent};

/// Bytes used within this many frames of the present, ahead or behind, are still in use.
const NEARBY_FRAMES: Ticks = 12;
/// How long start-up is taken to last, from the start and from the first key press.
const START_UP_FRAMES: Ticks = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReloadMode {
    /// Patch the running program, or else replay the user's input on the new one.
    #[default]
    Live,
    Restart,
    Off,
}

/// What a change on disk led to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reloaded {
    /// It does not assemble, so the old program keeps running.
    Failed,
    /// The program's bytes are the same.
    Unchanged,
    Patched {
        bytes: usize,
    },
    /// The new program was given the recorded input for this much of its time.
    Replayed {
        milliseconds: u64,
        /// Why it did not get as far as the old program had.
        stopped: Option<Reason>,
    },
    /// `because` completes "Restarted, because …", and is empty if the setting asked for it.
    Restarted {
        because: &'static str,
    },
    /// The user gave up on the replay, so the old program keeps running.
    Cancelled,
}

impl std::fmt::Display for Reloaded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Failed => write!(f, "The change has errors; the old program keeps running"),
            Self::Unchanged => write!(f, "Rebuilt; the program's bytes are unchanged"),
            Self::Patched { bytes: 1 } => write!(f, "Patched 1 byte into the running program"),
            Self::Patched { bytes } => write!(f, "Patched {bytes} bytes into the running program"),
            Self::Replayed { milliseconds, ref stopped } => {
                let end = match stopped {
                    None => "",
                    Some(Reason::BeforeEffect) => {
                        ", up to where it would write a file or use a port"
                    }
                    Some(_) => ", up to where it stopped",
                };
                let seconds = milliseconds as f64 / 1000.0;
                write!(f, "Started the new build and replayed {seconds:.1} s{end}")
            }
            Self::Restarted { because: "" } => write!(f, "Restarted with the new build"),
            Self::Restarted { because } => write!(f, "Restarted, because {because}"),
            Self::Cancelled => write!(f, "Reload cancelled; the old program keeps running"),
        }
    }
}

/// The events of a run, and how far it went.
#[derive(Clone)]
struct RecordedInput {
    events: EventLog,
    clock: Ticks,
}

pub(super) struct UnfinishedReplay {
    stopped_at: Ticks,
    input: RecordedInput,
}

impl Session {
    /// Takes up `build`. If the program has to start again, it does so in `sandbox`, and with its
    /// effects held: a reload never changes anything outside the machine.
    pub async fn reload(
        &mut self,
        build: Arc<Build>,
        mode: ReloadMode,
        ReloadContext { assets_changed, has_ended }: ReloadContext,
        sandbox: Sandbox,
        job: &Job,
    ) -> Result<Reloaded> {
        if build.has_errors() {
            return Ok(Reloaded::Failed);
        }
        let addresses = self.program.section_addresses.clone();
        let program = Arc::new(LoadedProgram::new(build.clone(), addresses));
        let differs = |name: &String| self.program.build.asset_differs(&build, name);
        let assets_changed = assets_changed || self.recording.assets().any(differs);
        if let Some(changes) =
            changes(&self.program, &program).filter(|_| !assets_changed && !self.runs_other_build)
        {
            if changes.is_empty() {
                self.replace_program(program);
                return Ok(Reloaded::Unchanged);
            }
            if mode == ReloadMode::Live
                && !has_ended
                && !changes.iter().any(|change| change.is_overwritten(self.machine()))
                && !self.was_only_for_start_up(&changes, job).await
            {
                return Ok(self.patch(changes, program));
            }
        }

        let mut fresh = Session::new(build, sandbox, self.recording.keep().clone())?;
        fresh.recording.hold_effects(true);
        fresh.set_hints(&self.hints());
        let outcome = match self.recording.why_not_replayable() {
            _ if mode != ReloadMode::Live => Reloaded::Restarted { because: "" },
            Some(because) => Reloaded::Restarted { because },
            None => match fresh.replay_input(self.input_to_replay(), job).await {
                Ok(replayed) => replayed,
                Err(Cancelled) => return Ok(Reloaded::Cancelled),
            },
        };
        fresh.follow_loader();
        let breakpoints = self.breakpoints.carried_over(&self.program, &fresh.program);
        fresh.own_probes = Probes { hints: fresh.own_probes.hints, ..self.own_probes.clone() };
        fresh.set_breakpoints(&breakpoints, &Overlays::new());
        fresh.set_profiling(self.is_profiling());
        *self = fresh;
        Ok(outcome)
    }

    fn input_to_replay(&self) -> RecordedInput {
        match &self.unfinished_replay {
            Some(replay) if replay.stopped_at == self.recording.head().clock => {
                replay.input.clone()
            }
            _ => RecordedInput { events: self.recording.events(), clock: self.progress().clock },
        }
    }

    fn patch(&mut self, changes: Vec<Change>, program: Arc<LoadedProgram>) -> Reloaded {
        let mut patched = 0;
        for Segment { address, bytes } in changes.into_iter().flat_map(|change| change.runs) {
            patched += bytes.len();
            let event = Event::Poke { address, bytes };
            self.apply(event.clone());
            self.patches.push(StampedEvent { clock: self.progress().clock, event });
        }
        self.replace_program(program);
        Reloaded::Patched { bytes: patched }
    }

    /// Runs from the start with the user's part of `input`. Files are read afresh.
    async fn replay_input(
        &mut self,
        input: RecordedInput,
        job: &Job,
    ) -> Result<Reloaded, Cancelled> {
        let is_from_user = |stamped: &&StampedEvent| {
            use Event::{HostReply, Poke, Resume, SetRegister};
            !matches!(stamped.event, HostReply(_) | Poke { .. } | SetRegister { .. } | Resume)
        };
        let (mut events, end) = (input.events.iter().filter(is_from_user).peekable(), input.clock);
        let stopped = loop {
            let now = self.progress().clock;
            while let Some(due) = events.next_if(|next| next.clock <= now) {
                self.apply(due.event.clone());
            }
            if now >= end {
                break None;
            }
            job.report(now as f32 / end as f32).await?;
            if let Some(hint) = self.inspect() {
                break Some(hint);
            }
            let until = Until::clock(events.peek().map_or(end, |next| next.clock));
            let stop = self.recording.fast_forward(until, end);
            self.inspector.follow(self.progress());
            match stop {
                Stop::Host(_) if self.recording.waits_for_host() => {}
                stop @ (Stop::Host(_) | Stop::Hint { .. } | Stop::Halted | Stop::Fault(_)) => {
                    break Some(self.reason_for(stop));
                }
                _ => {}
            }
        };
        self.recording.end_fast_forward(job).await;
        self.pass_breakpoints_here();
        let clock = self.progress().clock;
        if stopped.is_some() {
            self.unfinished_replay =
                Some(UnfinishedReplay { stopped_at: clock, input: input.clone() });
        }
        let milliseconds = clock / (self.machine().ticks_per_second() / 1000);
        Ok(Reloaded::Replayed { milliseconds, stopped })
    }

    /// Whether some change is to bytes that start-up used and that are no longer in use, such as a
    /// background drawn once. A patch of those would not show.
    async fn was_only_for_start_up(&mut self, changes: &[Change], job: &Job) -> bool {
        let recording = &mut self.recording;
        let frame = recording.machine().ticks_per_frame();
        let (start, now) = (recording.start().clock, recording.progress().clock);
        let is_press =
            |stamped: &&StampedEvent| matches!(Button::of(&stamped.event), Some((_, true)));
        let first_press = recording.events().iter().find(is_press).map(|press| press.clock);

        let mut unused: BTreeSet<usize> = (0..changes.len()).collect();
        let probes = probes_for(changes, &unused);
        let remove = |recording: &mut Recording, stop: &Stop| {
            remove_used(recording, stop, changes, &mut unused)
        };
        // With the patch, since a program may notice it and use the bytes again.
        let runs = changes.iter().flat_map(|change| change.runs.iter().cloned());
        let pokes = runs.map(|Segment { address, bytes }| Event::Poke { address, bytes });
        recording.look_ahead(pokes, NEARBY_FRAMES * frame, probes, job, remove).await;
        // Early in a run, that many frames would reach back into start-up.
        let recently = now - (NEARBY_FRAMES * frame).min((now - start) / 4);
        remove_used_between(recording, recently..=now, changes, &mut unused, job).await;
        let candidates = unused.len();
        let mut searched_to = start;
        for from in [Some(start), first_press].into_iter().flatten() {
            let to = recently.min(from + START_UP_FRAMES * frame);
            let from = from.max(std::mem::replace(&mut searched_to, to));
            remove_used_between(recording, from..=to, changes, &mut unused, job).await;
        }
        unused.len() < candidates
    }
}

/// What is known of a run when its files change.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReloadContext {
    /// A file that the program read at run time is different.
    pub assets_changed: bool,
    /// The program has halted or faulted, so that no patch would show.
    pub has_ended: bool,
}

fn probes_for(changes: &[Change], wanted: &BTreeSet<usize>) -> Probes {
    let mut probes = Probes::default();
    for change in wanted.iter().map(|&index| &changes[index]) {
        let watch = |addresses| Watch::Memory { addresses, access: Access::Read };
        match change.instruction {
            Some(address) => probes.breakpoints.extend([address]),
            None => probes.watches.extend(change.watched_ranges().map(watch)),
        }
    }
    probes
}

/// Removes from `unused` the changes that this stop shows in use, and says whether any are left.
fn remove_used(
    recording: &mut Recording,
    stop: &Stop,
    changes: &[Change],
    unused: &mut BTreeSet<usize>,
) -> bool {
    let (pc, before) = (recording.machine().pc(), unused.len());
    unused.retain(|&index| !changes[index].is_used_by(stop, pc));
    if unused.len() < before {
        recording.set_probes(probes_for(changes, unused));
    }
    !unused.is_empty()
}

async fn remove_used_between(
    recording: &mut Recording,
    clocks: RangeInclusive<Ticks>,
    changes: &[Change],
    unused: &mut BTreeSet<usize>,
    job: &Job,
) {
    if unused.is_empty() || clocks.is_empty() {
        return;
    }
    let probes = probes_for(changes, unused);
    let mut remove =
        |recording: &mut Recording, stop: &Stop| remove_used(recording, stop, changes, unused);
    let go_through = async |recording: &mut Recording| {
        recording.seek(Until::clock(*clocks.start()), job).await;
        if remove(recording, &Stop::Reached) {
            recording.machine().set_unseen(true);
            recording.replay(Until::clock(*clocks.end()), Stride::Slice, job, &mut remove).await;
            recording.machine().set_unseen(false);
        }
    };
    recording.excursion(probes, go_through).await;
}

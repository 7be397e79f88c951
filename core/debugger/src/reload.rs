//! Live reload: brings a new build into a running session, by the gentlest way that shows it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use trap15_asm::Segment;
use trap15_machine::{Access, Button, Event, Probes, Stop, Ticks, Until, Watch};

use super::changes::{Change, changes};
use super::playhead::Stride;
use super::{EventLog, Monitor, Program, Recording, Session, Stamped};
use trap15_host::Sandbox;
use trap15_project::{Build, Overlays};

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
        reached_present: bool,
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
            Self::Replayed { milliseconds, reached_present } => {
                let end = if reached_present { "" } else { ", up to where it stopped" };
                let seconds = milliseconds as f64 / 1000.0;
                write!(f, "Started the new build and replayed {seconds:.1} s{end}")
            }
            Self::Restarted { because: "" } => write!(f, "Restarted with the new build"),
            Self::Restarted { because } => write!(f, "Restarted, because {because}"),
            Self::Cancelled => write!(f, "Reload cancelled; the old program keeps running"),
        }
    }
}

/// What the user did, up to a moment.
#[derive(Clone)]
pub(super) struct Play {
    events: EventLog,
    clock: Ticks,
}

impl Session {
    /// Takes up `build`. If the program has to start again, it does so with `host`.
    pub fn reload(
        &mut self,
        build: Arc<Build>,
        mode: ReloadMode,
        Circumstances { assets_changed, has_ended }: Circumstances,
        host: Sandbox,
        monitor: Monitor,
    ) -> Result<Reloaded> {
        if build.assembly.has_errors() {
            return Ok(Reloaded::Failed);
        }
        let program = Arc::new(Program::new(build.clone(), self.program.section_addresses.clone()));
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
                && !self.was_only_for_start_up(&changes)
            {
                return Ok(self.patch(changes, program));
            }
        }

        let mut fresh = Session::new(build, host, self.recording.keep().clone())?;
        fresh.set_hints(&self.hints());
        let outcome = match self.recording.obstacle_to_repeating() {
            _ if mode != ReloadMode::Live => Reloaded::Restarted { because: "" },
            Some(because) => Reloaded::Restarted { because },
            None => {
                let is_still_there =
                    |(stopped, _): &&(Ticks, Play)| self.recording.head().clock == *stopped;
                let unfinished = self.unfinished_play.as_ref().filter(is_still_there);
                let play = unfinished.map_or_else(
                    || Play { events: self.recording.events(), clock: self.progress().clock },
                    |(_, play)| play.clone(),
                );
                let outcome = fresh.play(&play, monitor);
                if let Reloaded::Replayed { reached_present: false, .. } = outcome {
                    fresh.unfinished_play = Some((fresh.progress().clock, play));
                }
                outcome
            }
        };
        if outcome == Reloaded::Cancelled {
            return Ok(outcome);
        }
        let breakpoints = self.breakpoints.carried_over(&self.program, &fresh.program);
        fresh.own_probes = Probes { hints: fresh.own_probes.hints, ..self.own_probes.clone() };
        fresh.set_breakpoints(&breakpoints, &Overlays::new());
        fresh.set_profiling(self.is_profiling());
        *self = fresh;
        Ok(outcome)
    }

    fn patch(&mut self, changes: Vec<Change>, program: Arc<Program>) -> Reloaded {
        let mut patched = 0;
        for Segment { address, bytes } in changes.into_iter().flat_map(|change| change.runs) {
            patched += bytes.len();
            let event = Event::Poke { address, bytes };
            self.apply(event.clone());
            self.patches.push(Stamped { clock: self.progress().clock, event });
        }
        self.replace_program(program);
        Reloaded::Patched { bytes: patched }
    }

    /// Runs from the start to the play's end, with the user's input. Files are read afresh.
    fn play(&mut self, &Play { ref events, clock }: &Play, monitor: Monitor) -> Reloaded {
        let is_input = |stamped: &&Stamped| {
            use Event::{HostReply, Poke, Resume, SetRegister};
            !matches!(stamped.event, HostReply(_) | Poke { .. } | SetRegister { .. } | Resume)
        };
        let mut inputs = events.iter().filter(is_input).peekable();
        let reached_present = loop {
            let now = self.progress().clock;
            while let Some(due) = inputs.next_if(|next| next.clock <= now) {
                self.apply(due.event.clone());
            }
            if now >= clock {
                break true;
            } else if !monitor(now as f32 / clock as f32) {
                return Reloaded::Cancelled;
            }
            let until = Until::clock(inputs.peek().map_or(clock, |next| next.clock));
            let stop = self.recording.hurry(until, clock);
            if matches!(stop, Stop::Halted | Stop::Fault(_)) {
                break false;
            }
        };
        self.settle();
        let per_millisecond = self.machine().ticks_per_second() / 1000;
        Reloaded::Replayed {
            milliseconds: self.progress().clock / per_millisecond,
            reached_present,
        }
    }

    /// Whether some change is to bytes that start-up used and that are no longer in use, such as a
    /// background drawn once. A patch of those would not show.
    fn was_only_for_start_up(&mut self, changes: &[Change]) -> bool {
        let recording = &mut self.recording;
        let frame = recording.machine().ticks_per_frame();
        let (start, now) = (recording.start().clock, recording.progress().clock);
        let is_press = |stamped: &&Stamped| matches!(Button::of(&stamped.event), Some((_, true)));
        let first_press = recording.events().iter().find(is_press).map(|press| press.clock);

        let mut unused: BTreeSet<usize> = (0..changes.len()).collect();
        recording.look_ahead(
            NEARBY_FRAMES * frame,
            probes_for(changes, &unused),
            |recording, stop| strike_used(recording, stop, changes, &mut unused),
        );
        // In a young run, the nearby past would reach back into start-up.
        let recently = now - (NEARBY_FRAMES * frame).min((now - start) / 4);
        strike_used_between(recording, recently..=now, changes, &mut unused);
        let candidates = unused.len();
        for from in [Some(start), first_press].into_iter().flatten() {
            let to = recently.min(from + START_UP_FRAMES * frame);
            strike_used_between(recording, from..=to, changes, &mut unused);
        }
        unused.len() < candidates
    }
}

/// What is known of a run when its files change.
#[derive(Clone, Copy, Debug, Default)]
pub struct Circumstances {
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

/// Strikes the changes that this stop shows to be in use, and says whether any are left.
fn strike_used(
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

fn strike_used_between(
    recording: &mut Recording,
    clocks: RangeInclusive<Ticks>,
    changes: &[Change],
    unused: &mut BTreeSet<usize>,
) {
    if !unused.is_empty() && !clocks.is_empty() {
        recording.excursion(probes_for(changes, unused), |recording| {
            recording.seek(Until::clock(*clocks.start()));
            let mut visit = |recording: &mut Recording, stop: &Stop| {
                strike_used(recording, stop, changes, unused)
            };
            if visit(recording, &Stop::Reached) {
                recording.replay(Until::clock(*clocks.end()), Stride::Slice, visit);
            }
        });
    }
}

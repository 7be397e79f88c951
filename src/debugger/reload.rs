//! Live reload: brings a new build into a running session, by the gentlest way that shows it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use trap15_asm::{Address, Assembly, MapEntry, MapKind, Segment, SymbolKind};
use trap15_machine::{Access, Button, Event, Machine, Probes, Stop, Ticks, Until, Watch};

use super::{Keep, Monitor, Program, Recording, Session, Stamped};
use crate::host::Host;
use crate::project::{Build, Overlays};

/// Bytes used within this many frames of the present, ahead or behind, are still in use.
const NEARBY_FRAMES: Ticks = 12;
/// How long start-up is taken to last, from the start and from the first key press.
const START_UP_FRAMES: Ticks = 60;
/// A statement's changes are watched as at most this many ranges.
const MAX_WATCHED_RANGES: usize = 256;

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
    events: Vec<Stamped>,
    clock: Ticks,
}

/// The bytes that differ within one statement.
struct Change {
    /// The address of an instruction; `None` for data.
    instruction: Option<u32>,
    runs: Vec<Segment>,
    /// The old build's bytes around each run, wide enough to hold any number that it is part of.
    surroundings: Vec<Segment>,
}

impl Change {
    fn watched_ranges(&self) -> impl Iterator<Item = RangeInclusive<u32>> {
        let together = self.runs.len().div_ceil(MAX_WATCHED_RANGES).max(1);
        self.runs
            .chunks(together)
            .map(|runs| runs[0].address..=(runs[runs.len() - 1].end() - 1) as u32)
    }

    /// Whether the program has stored something else there, as in a variable.
    fn is_overwritten(&self, machine: &mut dyn Machine) -> bool {
        self.surroundings.iter().any(|Segment { address, bytes }| {
            let mut live = vec![0; bytes.len()];
            machine.peek(*address, &mut live);
            live != *bytes
        })
    }

    fn is_used_by(&self, stop: &Stop, pc: u32) -> bool {
        self.instruction == Some(pc)
            || matches!(stop, Stop::Watch { address, .. }
                if self.watched_ranges().any(|range| range.contains(address)))
    }
}

impl Session {
    /// Takes up `build`. If the program has to start again, it does so with `host`.
    pub fn reload(
        &mut self,
        build: Arc<Build>,
        mode: ReloadMode,
        Circumstances { assets_changed, has_ended }: Circumstances,
        host: Host,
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

        let mut fresh = Session::new(build, host, Keep::Everything)?;
        fresh.set_hints(&self.hints());
        let outcome = match self.recording.obstacle_to_repeating() {
            _ if mode != ReloadMode::Live => Reloaded::Restarted { because: "" },
            Some(because) => Reloaded::Restarted { because },
            None => {
                let so_far = || Play {
                    events: self.recording.events().to_vec(),
                    clock: self.progress().clock,
                };
                let is_still_there =
                    |(stopped, _): &&(Ticks, Play)| self.recording.head().clock == *stopped;
                let unfinished = self.unfinished_play.as_ref().filter(is_still_there);
                let play = unfinished.map_or_else(so_far, |(_, play)| play.clone());
                let outcome = fresh.play(&play.events, play.clock, monitor);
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
        fresh.own_probes = self.own_probes.clone();
        fresh.set_hints(&self.hints());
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

    /// Runs from the start up to `clock`, with the user's part of `events`. Files are read afresh.
    fn play(&mut self, events: &[Stamped], clock: Ticks, monitor: Monitor) -> Reloaded {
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
            let stop = self
                .recording
                .run_slice(Until::clock(inputs.peek().map_or(clock, |next| next.clock)));
            self.recording.drop_sound();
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
                recording.replay(Until::clock(*clocks.end()), false, visit);
            }
        });
    }
}

/// How the bytes differ, if labels, statement boundaries and all else are the same.
fn changes(old: &Program, new: &Program) -> Option<Vec<Change>> {
    let (before, after) = (&old.assembly.program, &new.assembly.program);
    let extents =
        |segments: &[Segment]| segments.iter().map(|s| (s.address, s.end())).collect::<Vec<_>>();
    let is_comparable = old.build.file == new.build.file
        && old.build.data == new.build.data
        && before.sections() == after.sections()
        && (before.start, &before.memory_map) == (after.start, &after.memory_map)
        && before.simulator.bit_fields == after.simulator.bit_fields
        && before.simulator.simhalt_off == after.simulator.simhalt_off
        && extents(before.segments()) == extents(after.segments())
        && boundaries(&old.assembly).eq(boundaries(&new.assembly))
        && labels(&old.assembly).eq(labels(&new.assembly));
    if !is_comparable {
        return None;
    }
    let mut changes: Vec<Change> = Vec::new();
    let mut statement: Option<&MapEntry> = None;
    for (old_segment, segment) in before.segments().iter().zip(after.segments()) {
        let bytes = (segment.address..).zip(old_segment.bytes.iter().zip(&segment.bytes));
        for (address, (_, &byte)) in bytes.filter(|(_, (old, new))| old != new) {
            if statement.is_none_or(|entry| address.wrapping_sub(entry.address.offset) >= entry.len)
            {
                // Bytes that run elsewhere than they load have no statement here, and no patch
                // would reach their copy.
                let entry = statement.insert(new.entry_at(address)?);
                let instruction = (entry.kind == MapKind::Code).then_some(entry.address.offset);
                changes.push(Change { instruction, runs: Vec::new(), surroundings: Vec::new() });
            }
            let Change { runs, surroundings, .. } = changes.last_mut()?;
            if surroundings.last().is_none_or(|last| last.end() <= u64::from(address)) {
                let entry = statement?;
                let start = address - address.wrapping_sub(entry.address.offset) % 4;
                let length = entry.len.wrapping_sub(start.wrapping_sub(entry.address.offset)).min(4)
                    as usize;
                let old = old_segment.bytes.get(start.checked_sub(segment.address)? as usize..)?;
                surroundings.push(Segment { address: start, bytes: old.get(..length)?.to_vec() });
            }
            match runs.last_mut() {
                Some(run) if run.end() == u64::from(address) => run.bytes.push(byte),
                _ => runs.push(Segment { address, bytes: vec![byte] }),
            }
        }
    }
    Some(changes)
}

fn boundaries(assembly: &Assembly) -> impl Iterator<Item = (Address, u32, MapKind)> {
    assembly.map.entries().iter().map(|entry| (entry.address, entry.len, entry.kind))
}

fn labels(assembly: &Assembly) -> impl Iterator<Item = Address> {
    let labels = assembly.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Label);
    labels.map(|label| label.address()).collect::<BTreeSet<_>>().into_iter()
}

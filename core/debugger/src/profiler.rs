//! Keeps a profile true while the user moves through time: each moment of the run counts once, and
//! a future that was replaced no longer counts.

use trap15_machine::{Machine, Probes, Progress, Ticks, Until};

use super::call_stack::open_calls;
use super::playhead::Stride;
use super::profile::Profile;
use super::step::{CpuState, actions};
use super::{Job, LoadedProgram, ProfileReport, Recording, finish};

/// When there are this many copies of the profile, every second one is dropped.
const MOST_COPIES: usize = 32;
const FIRST_COPY_INTERVAL: u64 = 100_000;

pub(super) struct Profiler {
    pub is_on: bool,
    profile: Profile,
    /// The moment that it has counted up to.
    end: Ticks,
    /// The profile as it was at earlier moments. The first is empty, and stands at the start.
    copies: Vec<(Progress, Profile)>,
    /// In instructions.
    copy_interval: u64,
}

impl Profiler {
    pub fn start(machine: &mut dyn Machine, program: &LoadedProgram) -> Self {
        let outermost = open_calls(machine, program).last().map(|frame| frame.call);
        let (profile, now) = (Profile::new(outermost.unwrap_or(machine.pc())), machine.progress());
        let copies = vec![(now, profile.clone())];
        Self { is_on: true, profile, end: now.clock, copies, copy_interval: FIRST_COPY_INTERVAL }
    }

    pub fn report(&self, program: &LoadedProgram) -> ProfileReport {
        self.profile.report(program)
    }

    fn covers(&self, clock: Ticks) -> bool {
        (self.copies[0].0.clock..=self.end).contains(&clock)
    }

    /// Call it before a run. Gives the moment up to which instructions have already been counted.
    /// If the machine stands outside the counted stretch, a new profile begins.
    pub fn resume(&mut self, machine: &mut dyn Machine, program: &LoadedProgram) -> Ticks {
        if !self.covers(machine.progress().clock) {
            *self = Self::start(machine, program);
        }
        self.end
    }

    /// Counts the step that has just been made from `before`.
    pub fn count(&mut self, machine: &mut dyn Machine, before: CpuState) {
        let now = machine.progress();
        self.end = now.clock;
        for action in actions(machine, before).into_iter().flatten() {
            self.profile.record(machine, action);
        }
        let (copied, _) = &self.copies[self.copies.len() - 1];
        if now.instructions >= copied.instructions + self.copy_interval {
            if self.copies.len() == MOST_COPIES {
                self.copies = self.copies.drain(..).step_by(2).collect();
                self.copy_interval *= 2;
            }
            self.copies.push((now, self.profile.clone()));
        }
    }

    /// Before the future is replaced: takes back what it has counted after the present.
    pub fn forget_future(&mut self, recording: &mut Recording, program: &LoadedProgram) {
        let now = recording.progress().clock;
        if now >= self.end {
            return;
        }
        self.copies.retain(|(copied, _)| copied.clock <= now);
        let is_in_reach = |(copied, _): &&(Progress, _)| copied.clock >= recording.start().clock;
        let Some((copied, profile)) = self.copies.last().filter(is_in_reach) else {
            return *self = Self::start(recording.machine(), program);
        };
        (self.end, self.profile) = (copied.clock, profile.clone());
        let job = &Job::unlimited();
        finish(recording.excursion(Probes::default(), async |recording| {
            recording.seek(Until::clock(self.end), job).await;
            let mut before = CpuState::of(recording.machine());
            recording
                .replay(Until::clock(now), Stride::Instruction, job, |recording, _| {
                    let machine = recording.machine();
                    self.count(machine, before);
                    before = CpuState::of(machine);
                    true
                })
                .await;
        }));
    }
}

//! Going through the recorded past again. The log answers every request here: the host is never
//! asked.

use trap15_machine::{Event, Probes, Progress, Stop, Ticks, Until};

use super::Recording;
use crate::history::Checkpoint;
use crate::playhead::{Stride, is_standstill};
use crate::search::{self, Match, Query};
use crate::{Cancelled, Job};

impl Recording {
    /// Moves to the first recorded moment at which `target` is reached. The way there is at most the
    /// gap between two checkpoints, so it cannot be cancelled.
    pub(crate) async fn seek(&mut self, target: Until, job: &Job) {
        self.without_output(Probes::default(), async |recording| {
            let is_early = |progress: &Progress| !target.is_reached(progress);
            let now = recording.progress();
            let nearest = recording.history.last_where(is_early);
            let is_nearer = nearest.is_some_and(|at| at.progress.clock > now.clock);
            if (!is_early(&now) || is_nearer)
                && let Some(checkpoint) = nearest.or(recording.history.first())
            {
                recording.return_to(&checkpoint.clone());
            }
            recording.replay(target, Stride::Slice, job, |_, _| true).await;
        })
        .await
    }

    /// Runs `work` with other probes, and drops what the machine produces meanwhile.
    pub(crate) async fn without_output<T>(
        &mut self,
        probes: Probes,
        work: impl AsyncFnOnce(&mut Self) -> T,
    ) -> T {
        let (pending, usual) = (self.take_output(), self.probes.clone());
        self.set_probes(probes);
        let result = work(self).await;
        self.collect_output();
        self.output = pending;
        self.set_probes(usual);
        result
    }

    /// As [`Self::without_output`], for `work` that moves through time and must then return to the
    /// present.
    pub(crate) async fn excursion<T>(
        &mut self,
        probes: Probes,
        work: impl AsyncFnOnce(&mut Self) -> T,
    ) -> T {
        self.without_output(probes, async |recording| {
            let (present, was_halted) = (recording.present(), recording.is_halted());
            let result = work(recording).await;
            recording.return_to(&present);
            recording.playhead.is_halted = was_halted;
            result
        })
        .await
    }

    /// Runs through the recorded past to `until`, passing the stop after each stride to `visit`,
    /// which may end it early with `false`. Call it from within [`Self::without_output`].
    pub(crate) async fn replay(
        &mut self,
        until: Until,
        stride: Stride,
        job: &Job,
        mut visit: impl FnMut(&mut Self, &Stop) -> bool,
    ) {
        let until = Until { clock: until.clock.min(self.head.clock), ..until };
        while !until.is_reached(&self.progress()) {
            let stop = match stride {
                Stride::Instruction => self.run_from_log(until, stride),
                Stride::Slice => self.timed(|recording| recording.run_from_log(until, stride)),
            };
            self.output.sound.clear();
            if !visit(self, &stop) || is_standstill(&stop) {
                break;
            }
            job.yield_if_due().await;
        }
    }

    /// The latest moment up to the present that matches.
    pub(crate) async fn search_back(
        &mut self,
        query: &Query<'_>,
        job: &Job,
    ) -> Result<Option<Match>, Cancelled> {
        self.excursion(query.probes.clone(), async |recording| {
            search::search_back(&mut recording.playhead, &recording.history, query, job).await
        })
        .await
    }

    /// Runs a copy of the present, changed by `events`, for `ticks` with no input and no host,
    /// passing each stop to `visit`, which may end it early with `false`. Nothing of it is recorded.
    pub(crate) async fn look_ahead(
        &mut self,
        events: impl Iterator<Item = Event>,
        ticks: Ticks,
        probes: Probes,
        job: &Job,
        mut visit: impl FnMut(&mut Self, &Stop) -> bool,
    ) {
        self.excursion(probes, async |recording| {
            events.for_each(|event| recording.machine().apply(&event));
            recording.machine().set_unseen(true);
            let until = Until::clock(recording.progress().clock.saturating_add(ticks));
            while !until.is_reached(&recording.progress()) {
                let slice = recording.slice_of(until);
                let stop = recording.machine().run(slice);
                if !visit(recording, &stop) || is_standstill(&stop) {
                    break;
                }
                job.yield_if_due().await;
            }
            recording.machine().set_unseen(false);
        })
        .await
    }

    fn return_to(&mut self, checkpoint: &Checkpoint) {
        let restored = self.playhead.restore(checkpoint, &self.history.events);
        restored.expect("a machine takes back its own snapshot");
        self.console.move_to(checkpoint.console);
        self.work_since_checkpoint = Default::default();
    }
}

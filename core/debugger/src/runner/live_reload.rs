//! Brings a change on disk into the run, and decides how the run goes on afterwards.

use anyhow::Result;

use super::controller::Controller;
use super::sources::WatchedSources;
use super::{Notice, StopCause};
use crate::{Goal, Reason, ReloadContext, ReloadMode, Reloaded};

impl Controller {
    /// Reloads if the program's files have changed, and says whether they had.
    pub(super) async fn follow_files(&mut self) -> bool {
        let sources = self.sources.as_mut().filter(|_| self.settings.reload != ReloadMode::Off);
        if !sources.is_some_and(WatchedSources::have_changed) {
            return false;
        }
        let outcome = match self.run {
            None => self.build_and_boot().map(drop),
            Some(_) => self.reload().await,
        };
        if let Err(error) = outcome {
            self.outbox.notify(Notice::Error(format!("{error:#}")));
        }
        true
    }

    async fn reload(&mut self) -> Result<()> {
        let was_held = self.run.as_ref().is_some_and(|run| run.session.recording.holds_effects());
        let Some(outcome) = self.take_up_new_build().await? else { return Ok(()) };
        self.outbox.notify(Notice::Reloaded(outcome.clone()));
        let early_stop = match outcome {
            Reloaded::Replayed { stopped, .. } => stopped,
            Reloaded::Restarted { .. } => {
                let time_of_day = self.time_of_day();
                self.run.iter_mut().for_each(|run| run.session.apply(time_of_day.clone()));
                None
            }
            _ => return Ok(()),
        };
        self.go_on_with_new_session(early_stop, was_held);
        Ok(())
    }

    /// Gives `None` if another save came during a long replay. The replay is then cancelled, and
    /// the reload for that save is next in the mailbox.
    async fn take_up_new_build(&mut self) -> Result<Option<Reloaded>> {
        let Some(sources) = &mut self.sources else { return Ok(None) };
        let build = sources.build(&self.job)?;
        let sandbox = self.sandbox(&build.project);
        let (Some(run), Some(sources)) = (&mut self.run, &mut self.sources) else {
            return Ok(None);
        };
        let context = ReloadContext {
            assets_changed: sources.assets_changed(),
            has_ended: self.view.has_ended(),
        };
        let (job, mut is_outdated) = (&*self.job, false);
        let work = run.session.reload(build, self.settings.reload, context, sandbox, job);
        let look_for_saves = || {
            if sources.have_changed() {
                is_outdated = true;
                job.cancel();
            }
        };
        let outcome = self.outbox.with_progress("Replaying", job, work, look_for_saves).await?;
        Ok(Some(outcome).filter(|outcome| !(is_outdated && *outcome == Reloaded::Cancelled)))
    }

    /// A running program runs on, and a paused one stays paused. One that had ended runs again, so
    /// that its new result shows, but only as far as it can without changing anything outside.
    fn go_on_with_new_session(&mut self, early_stop: Option<Reason>, was_held: bool) {
        let Some(run) = &mut self.run else { return };
        let session = &mut run.session;
        self.host.release_memory();
        if let Some(sources) = &mut self.sources {
            sources.forget_assets();
            sources.follow_assets(&session.recording);
        }
        let (notes, messages) =
            (session.take_output().notes, session.recording.sandbox().take_messages());
        self.outbox.pass_on(notes, messages, session);

        let was_running = self.view.is_running();
        session.recording.hold_effects(was_held || !was_running);
        match (early_stop, run.auto_trace) {
            (Some(reason), _) => self.pause(reason, StopCause::Reload),
            (None, Some(interval)) if was_running => self.go(&Goal::StepInto, Some(interval)),
            (None, _) if was_running || self.view.has_ended() => self.go(&Goal::Run, None),
            (None, _) => self.pause(Reason::Arrived, StopCause::Reload),
        }
    }
}

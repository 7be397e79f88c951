//! Runs a session in step with the wall clock, for a front end that must never wait.
//!
//! The front end holds a [`Runner`], and an [`Engine`] does the work whenever it is polled: by a
//! thread that the host gives it, or by [`Runner::poll`] itself. They meet only in the mailbox.
//! Commands queue there, the newest view replaces the one before, and answers come a moment later.

mod controller;
mod engine;
mod live_reload;
mod mailbox;
mod outbox;
mod paced_run;
mod pacer;
mod pending;
mod platform;
mod protocol;
mod settings;
mod sound;
mod sources;
mod view;
mod watch;

use std::any::{Any, TypeId};
use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use trap15_files::SharedFiles;
use trap15_machine::Ticks;
use trap15_project::Build;

pub use engine::{Engine, EngineLink, NextPoll};
use mailbox::{Mailbox, Question};
pub use pending::{Pending, RequestError};
pub use platform::{Platform, Speaker};
use protocol::Message;
pub use protocol::{Command, Notice, Setting, Speed, Start, StopCause};
pub use view::{Frame, JobProgress, Status, View};

use super::{EventLog, Reason, Session, Travel};

/// Without a thread, the share of each frame of the window that the engine may take.
const FRAME_BUDGET: Duration = Duration::from_millis(10);

pub struct Runner {
    mailbox: Arc<Mailbox>,
    /// The questions asked since [`Self::poll`].
    asked: HashSet<u64>,
    own_engine: Option<OwnEngine>,
}

/// The engine of a runner without a thread.
struct OwnEngine {
    engine: Engine,
    wake: Arc<dyn Fn(Duration)>,
}

impl Runner {
    /// A runner whose engine is polled by someone else, usually on another thread. `wake_engine` is
    /// called when the engine has something to do, and `wake` when there is something to show.
    pub fn connect(
        wake: impl Fn() + Send + Sync + 'static,
        wake_engine: impl Fn() + Send + Sync + 'static,
    ) -> (Self, EngineLink) {
        let mailbox = Arc::new(Mailbox::new(Box::new(wake), Box::new(wake_engine)));
        let runner = Self { mailbox: mailbox.clone(), asked: HashSet::new(), own_engine: None };
        (runner, EngineLink(mailbox))
    }

    /// A runner that does its work in [`Self::poll`]. It calls `wake` to ask for the next poll
    /// within the given time.
    pub fn threadless(platform: Platform, wake: impl Fn(Duration) + Send + Sync + 'static) -> Self {
        let wake = Arc::new(wake);
        let wake_engine = wake.clone();
        let (mut runner, connection) = Self::connect(|| (), move || wake_engine(Duration::ZERO));
        runner.own_engine = Some(OwnEngine { engine: Engine::new(connection, platform), wake });
        runner
    }

    /// Call once at the start of each frame of the window. It gives the newest view and the
    /// notices since the last call, resolves each [`Pending`] that the view accounts for, and drops
    /// the questions that were not asked again since.
    pub fn poll(&mut self) -> (Arc<View>, Vec<Notice>) {
        self.mailbox.keep_questions(&self.asked);
        self.asked.clear();
        if let Some(OwnEngine { engine, wake }) = &mut self.own_engine
            && let NextPoll::After(delay) = engine.poll(FRAME_BUDGET)
        {
            wake(delay);
        }
        self.mailbox.collect()
    }

    pub fn send(&self, command: Command) {
        if matches!(command, Command::Pause | Command::Stop) {
            self.cancel();
        }
        self.mailbox.post(Message::Command(command));
    }

    pub fn set(&self, setting: Setting) {
        self.send(Command::Set(setting));
    }

    /// Gives up the long work that is under way or waits its turn.
    pub fn cancel(&self) {
        self.mailbox.cancel();
    }

    /// Ends any run, builds the project and boots it. The answer is the build. If that has errors,
    /// the program starts as soon as they are mended on disk.
    pub fn start(&self, start: Start) -> Pending<Arc<Build>> {
        self.cancel();
        let (responder, pending) = pending::request(|_| None);
        self.mailbox.post(Message::Start(Box::new(start), responder));
        pending
    }

    /// Boots a build, gives it exactly these events and pauses at `clock`, as for a failed check.
    pub fn replay_events(&self, build: Arc<Build>, events: EventLog, clock: Ticks) -> Pending<()> {
        let (responder, pending) = pending::request(|()| None);
        self.mailbox.post(Message::ReplayEvents { build, events, clock, responder });
        pending
    }

    /// The answer is `None` if the history holds no such moment.
    pub fn travel(&self, travel: Travel) -> Pending<Option<Reason>> {
        let not_found = travel.not_found();
        let remark = move |arrival: Option<_>| arrival.is_none().then(|| not_found.to_owned());
        let (responder, pending) = pending::request(remark);
        self.mailbox.post(Message::Travel(travel, responder));
        pending
    }

    /// Pauses at a saved state. The answer says whether that is of the build that is running.
    pub fn load_state(&self, files: SharedFiles, path: PathBuf) -> Pending<bool> {
        let loaded = format!("Loaded the state {}", path.display());
        let (responder, pending) = pending::request(move |is_same_build: bool| {
            let caution = ", which is of another build: lines and symbols may not fit it";
            Some(if is_same_build { loaded } else { loaded + caution })
        });
        self.mailbox.post(Message::LoadState { files, path, responder });
        pending
    }

    /// Does something with the session, once.
    pub fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        self.post_call(work, |_| None)
    }

    /// As [`Self::call`], for work whose outcome is only told to the user, as a notice.
    pub fn perform(&self, work: impl FnOnce(&mut Session) -> Result<String> + Send + 'static) {
        self.post_call(work, Some);
    }

    fn post_call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
        remark: fn(T) -> Option<String>,
    ) -> Pending<T> {
        let (responder, pending) = pending::request(remark);
        self.mailbox.post(Message::Call(Box::new(move |session| {
            responder.answer(session.context(controller::NO_PROGRAM).and_then(work))
        })));
        pending
    }

    /// The latest answer to a question about the session, or `None` until there is one. It is
    /// answered anew with each view, for as long as it is asked between every two polls. `key` must
    /// hold all that `question` captures.
    pub fn ask<T: Any + Send + Sync, F: Fn(&mut Session) -> T + Send + Sync + 'static>(
        &mut self,
        key: impl Hash,
        question: F,
    ) -> Option<Arc<T>> {
        let key = self.asked.hasher().hash_one((TypeId::of::<F>(), key));
        self.asked.insert(key);
        let new = || Question::new(Arc::new(move |session| Arc::new(question(session))));
        self.mailbox.ask(key, new)?.downcast().ok()
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.mailbox.close();
    }
}

//! Runs a session on its own thread. The front end never waits for it: commands queue, the newest
//! view replaces the one before, and questions are answered a moment later.

mod mailbox;
mod pacer;
mod protocol;
mod settings;
mod sources;
mod view;
mod worker;

use std::any::{Any, TypeId};
use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};

use mailbox::{Mailbox, Question};
pub use protocol::{Command, Notice, Setting, Speed};
use trap15_host::Host;
pub use view::{Activity, Frame, Status, View};
use worker::{Message, Worker};

use super::Session;

pub struct Runner {
    sender: Sender<Message>,
    mailbox: Arc<Mailbox>,
    /// The questions asked since [`Self::poll`].
    asked: HashSet<u64>,
}

impl Runner {
    /// `wake` is called, from the machine's thread, whenever there is something new to show.
    pub fn new(
        clock: trap15_host::SharedClock,
        wake: impl Fn() + Send + Sync + 'static,
        host: Arc<dyn Host>,
    ) -> Self {
        let (sender, receiver) = mpsc::channel();
        let mailbox = Arc::new(Mailbox::new(Box::new(wake)));
        let (own_sender, own_mailbox) = (sender.clone(), mailbox.clone());
        std::thread::spawn(move || {
            Worker::new(own_mailbox, own_sender, host, clock).serve(&receiver);
            trap15_host::return_freed_memory();
        });
        Self { sender, mailbox, asked: HashSet::new() }
    }

    pub fn send(&self, command: Command) {
        if matches!(command, Command::Pause | Command::Stop | Command::Start { .. }) {
            self.cancel();
        }
        self.post(Message::Command(command));
    }

    pub fn set(&self, setting: Setting) {
        self.send(Command::Set(setting));
    }

    fn post(&self, message: Message) {
        // The thread outlives this value, unless it has panicked and reported that itself.
        let _ = self.sender.send(message);
    }

    /// Gives up the [`View::activity`] that is under way.
    pub fn cancel(&self) {
        self.mailbox.cancel.store(true, Ordering::Relaxed);
    }

    /// Call once at the start of each drawing of the window: it gives the newest view and the
    /// notices since the last call, and drops the questions that were not asked again since.
    pub fn poll(&mut self) -> (Arc<View>, Vec<Notice>) {
        let mut shared = self.mailbox.lock();
        shared.questions.retain(|key, _| self.asked.contains(key));
        self.asked.clear();
        (shared.view.clone(), std::mem::take(&mut shared.notices))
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
        let mut shared = self.mailbox.lock();
        let entry = shared.questions.entry(key).or_insert_with(|| {
            self.post(Message::Asked);
            Question::new(Arc::new(move |session| Arc::new(question(session))))
        });
        entry.answer.clone()?.downcast().ok()
    }

    /// Does something with the session once. An `Err` is reported as [`Notice::Error`], an `Ok` as
    /// [`Notice::Message`].
    pub fn perform(
        &self,
        job: impl FnOnce(&mut Session) -> anyhow::Result<String> + Send + 'static,
    ) {
        self.post(Message::Job(Box::new(job)));
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.cancel();
        self.post(Message::Quit);
    }
}

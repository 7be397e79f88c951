//! What the engine has to tell the front end and has not yet published.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use trap15_host::HostMessage;
use trap15_machine::Note;

use super::mailbox::Mailbox;
use super::pending::Delivery;
use super::{JobProgress, Notice, View};
use crate::{Job, Session};

/// Work that is over sooner than this shows no progress bar.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

pub(super) struct Outbox {
    pub mailbox: Arc<Mailbox>,
    notices: Vec<Notice>,
    deliveries: Vec<Delivery>,
}

impl Outbox {
    pub fn new(mailbox: Arc<Mailbox>) -> Self {
        Self { mailbox, notices: Vec::new(), deliveries: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.notices.is_empty() && self.deliveries.is_empty()
    }

    pub fn notify(&mut self, notice: Notice) {
        self.notices.push(notice);
    }

    pub fn deliver(&mut self, answer: Delivery) {
        self.deliveries.push(answer);
    }

    /// What the machine and the host have remarked on.
    pub fn pass_on(&mut self, notes: Vec<Note>, messages: Vec<HostMessage>, session: &Session) {
        for note in notes {
            let location = note.pc.and_then(|pc| session.program().locate(pc));
            self.notify(Notice::Note(note, location));
        }
        self.notices.extend(messages.into_iter().map(Notice::Host));
    }

    pub fn publish(&mut self, view: Option<View>) {
        let (notices, deliveries) =
            (std::mem::take(&mut self.notices), std::mem::take(&mut self.deliveries));
        self.mailbox.publish(view, notices, deliveries);
    }

    /// Does `work` with a progress bar, calling `meanwhile` whenever it is interrupted.
    pub async fn with_progress<T>(
        &self,
        title: &'static str,
        job: &Job,
        work: impl Future<Output = T>,
        mut meanwhile: impl FnMut(),
    ) -> T {
        job.reset_progress();
        let (mut work, mut show_at) = (pin!(work), job.now() + PROGRESS_INTERVAL);
        poll_fn(|context| {
            let state = work.as_mut().poll(context);
            if state.is_pending() {
                meanwhile();
                if job.now() >= show_at {
                    show_at = job.now() + PROGRESS_INTERVAL;
                    self.mailbox
                        .show_progress(JobProgress { title, fraction: job.fraction_done() });
                }
            }
            state
        })
        .await
    }
}

//! What the machine's thread leaves for the front end. The lock is never held over real work.

use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Activity, Notice, View};
use crate::Session;

/// A window that is not being drawn takes no notices. Past this many, the oldest half goes.
const MAX_NOTICES: usize = 2000;
/// Work that is over sooner than this shows no progress bar.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);
/// While the program runs, a question is given at most one part in this many of the time.
const QUESTION_SHARE: u32 = 25;

type Answer = Arc<dyn Any + Send + Sync>;
type Asker = Arc<dyn Fn(&mut Session) -> Answer + Send + Sync>;

pub(super) struct Question {
    ask: Asker,
    pub answer: Option<Answer>,
    /// When a running program can spare the time to answer it again.
    affordable_at: Instant,
}

impl Question {
    pub fn new(ask: Asker) -> Self {
        Self { ask, answer: None, affordable_at: Instant::now() }
    }
}

/// Which questions to answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Questions {
    Unanswered,
    Affordable,
    All,
}

#[derive(Default)]
pub(super) struct Shared {
    pub view: Arc<View>,
    pub notices: Vec<Notice>,
    pub questions: HashMap<u64, Question>,
}

pub(super) struct Mailbox {
    shared: Mutex<Shared>,
    pub cancel: Arc<AtomicBool>,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Mailbox {
    pub fn new(wake: Box<dyn Fn() + Send + Sync>) -> Self {
        Self { shared: Mutex::default(), cancel: Arc::default(), wake }
    }

    pub fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The notices arrive together with the view, so that they never speak of one not yet there.
    pub fn publish(&self, view: Option<View>, notices: &mut Vec<Notice>) {
        let mut shared = self.lock();
        if let Some(view) = view {
            if view.program.is_none() {
                shared.questions.values_mut().for_each(|question| question.answer = None);
            }
            shared.view = Arc::new(view);
        }
        shared.notices.append(notices);
        if shared.notices.len() > MAX_NOTICES {
            let excess = shared.notices.len() - MAX_NOTICES / 2;
            shared.notices.drain(..excess);
        }
        drop(shared);
        (self.wake)();
    }

    /// Says whether there were any.
    pub fn answer(&self, session: &mut Session, which: Questions) -> bool {
        let now = Instant::now();
        let is_due = |question: &Question| match which {
            Questions::Unanswered => question.answer.is_none(),
            Questions::Affordable => question.affordable_at <= now,
            Questions::All => true,
        };
        let due: Vec<(u64, Asker)> = (self.lock().questions.iter())
            .filter(|(_, question)| is_due(question))
            .map(|(&key, question)| (key, question.ask.clone()))
            .collect();
        for (key, ask) in &due {
            let began = Instant::now();
            let answer = ask(session);
            if let Some(question) = self.lock().questions.get_mut(key) {
                question.answer = Some(answer);
                question.affordable_at = began + began.elapsed() * QUESTION_SHARE;
            }
        }
        !due.is_empty()
    }

    /// A [`crate::Monitor`] that shows long work in the view and lets it be cancelled.
    pub fn monitor(&self, title: &'static str) -> impl FnMut(f32) -> bool {
        let (mut shown_at, mut shown) = (Instant::now(), -1.0);
        move |fraction| {
            // The clock is read only when there is progress to show: this is called in tight loops.
            if fraction - shown > 1e-4 {
                shown = fraction;
                if shown_at.elapsed() >= PROGRESS_INTERVAL {
                    shown_at = Instant::now();
                    let view = View::clone(&self.lock().view);
                    let activity = Some(Activity { title, fraction });
                    self.publish(Some(View { activity, ..view }), &mut Vec::new());
                }
            }
            !self.cancel.load(Ordering::Relaxed)
        }
    }
}

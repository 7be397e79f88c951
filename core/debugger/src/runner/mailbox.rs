//! All that the front end and the engine share. The lock is never held over real work.

use std::any::Any;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use trap15_host::Clock;

use super::pending::Delivery;
use super::protocol::Message;
use super::{JobProgress, Notice, View};
use crate::{Session, Travel};

/// A window that is not being drawn takes no notices. Past this many, the oldest half goes.
const MAX_NOTICES: usize = 2000;

type Answer = Arc<dyn Any + Send + Sync>;
type Asker = Arc<dyn Fn(&mut Session) -> Answer + Send + Sync>;
type Wake = Box<dyn Fn() + Send + Sync>;

pub(super) struct Question {
    ask: Asker,
    answer: Option<Answer>,
    /// When the latest answer was begun, and how long it took.
    answered_at: Duration,
    cost: Duration,
}

impl Question {
    pub fn new(ask: Asker) -> Self {
        Self { ask, answer: None, answered_at: Duration::ZERO, cost: Duration::ZERO }
    }
}

/// Which questions to answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Questions {
    Unanswered,
    /// Each as often as takes one part in `share` of the time.
    Affordable {
        share: u32,
    },
    All,
}

/// A message that waits for the engine.
struct Queued {
    message: Message,
    is_cancelled: bool,
}

#[derive(Default)]
struct Shared {
    queue: VecDeque<Queued>,
    is_closed: bool,
    view: Arc<View>,
    notices: Vec<Notice>,
    deliveries: Vec<Delivery>,
    questions: HashMap<u64, Question>,
}

pub(super) struct Mailbox {
    shared: Mutex<Shared>,
    /// Whether to cancel the work that is under way.
    pub cancel_flag: Arc<AtomicBool>,
    wake_front_end: Wake,
    wake_engine: Wake,
}

impl Mailbox {
    pub fn new(wake_front_end: Wake, wake_engine: Wake) -> Self {
        Self { shared: Mutex::default(), cancel_flag: Arc::default(), wake_front_end, wake_engine }
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The front end's side.
impl Mailbox {
    pub fn post(&self, message: Message) {
        let is_drag = |message: &Message| matches!(message, Message::Travel(Travel::To(_), _));
        let mut shared = self.lock();
        if is_drag(&message) {
            // Of a drag along the timeline, only the newest place matters.
            shared.queue.pop_back_if(|last| is_drag(&last.message));
        }
        shared.queue.push_back(Queued { message, is_cancelled: false });
        drop(shared);
        (self.wake_engine)();
    }

    pub fn cancel(&self) {
        let mut shared = self.lock();
        self.cancel_flag.store(true, Ordering::Relaxed);
        for Queued { message, is_cancelled } in &mut shared.queue {
            *is_cancelled = matches!(message, Message::Travel(..) | Message::ReplayEvents { .. });
        }
    }

    /// The front end has gone.
    pub fn close(&self) {
        self.lock().is_closed = true;
        self.cancel();
        (self.wake_engine)();
    }

    pub fn ask(&self, key: u64, new: impl FnOnce() -> Question) -> Option<Answer> {
        let mut shared = self.lock();
        if let Some(question) = shared.questions.get(&key) {
            return question.answer.clone();
        }
        shared.questions.insert(key, new());
        drop(shared);
        self.post(Message::Asked);
        None
    }

    pub fn keep_questions(&self, keys: &HashSet<u64>) {
        self.lock().questions.retain(|key, _| keys.contains(key));
    }

    /// Takes all that has been published, and hands over the answers to requests.
    pub fn collect(&self) -> (Arc<View>, Vec<Notice>) {
        let mut shared = self.lock();
        let (view, mut notices) = (shared.view.clone(), std::mem::take(&mut shared.notices));
        let deliveries = std::mem::take(&mut shared.deliveries);
        drop(shared);
        notices.extend(deliveries.into_iter().filter_map(|deliver| deliver()));
        (view, notices)
    }
}

/// The engine's side.
impl Mailbox {
    pub fn is_closed(&self) -> bool {
        self.lock().is_closed
    }

    pub fn waiting_messages(&self) -> usize {
        self.lock().queue.len()
    }

    /// Takes the oldest message. The cancel flag is then about that one.
    pub fn next_message(&self) -> Option<Message> {
        let mut shared = self.lock();
        let Queued { message, is_cancelled } = shared.queue.pop_front()?;
        self.cancel_flag.store(is_cancelled || shared.is_closed, Ordering::Relaxed);
        Some(message)
    }

    /// Notices and answers arrive together with the view, so that they never speak of one that is
    /// not there yet.
    pub fn publish(&self, view: Option<View>, notices: Vec<Notice>, deliveries: Vec<Delivery>) {
        let mut shared = self.lock();
        if let Some(view) = view {
            if view.program.is_none() {
                shared.questions.values_mut().for_each(|question| question.answer = None);
            }
            shared.view = Arc::new(view);
        }
        shared.deliveries.extend(deliveries);
        if shared.notices.len() > MAX_NOTICES {
            let excess = shared.notices.len() - MAX_NOTICES / 2;
            shared.notices.drain(..excess);
        }
        shared.notices.extend(notices);
        drop(shared);
        (self.wake_front_end)();
    }

    /// Adds a progress bar to the view that was last published.
    pub fn show_progress(&self, progress: JobProgress) {
        Arc::make_mut(&mut self.lock().view).job = Some(progress);
        (self.wake_front_end)();
    }

    /// Answers questions, and says whether there were any.
    pub fn answer(&self, session: &mut Session, which: Questions, clock: &dyn Clock) -> bool {
        let now = clock.now();
        let is_due = |question: &Question| match which {
            Questions::Unanswered => question.answer.is_none(),
            Questions::Affordable { share } => question.answered_at + question.cost * share <= now,
            Questions::All => true,
        };
        let due: Vec<(u64, Asker)> = (self.lock().questions.iter())
            .filter(|(_, question)| is_due(question))
            .map(|(&key, question)| (key, question.ask.clone()))
            .collect();
        for (key, ask) in &due {
            let began = clock.now();
            let answer = ask(session);
            if let Some(question) = self.lock().questions.get_mut(key) {
                question.answer = Some(answer);
                (question.answered_at, question.cost) = (began, clock.now() - began);
            }
        }
        !due.is_empty()
    }
}

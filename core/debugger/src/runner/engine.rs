//! Scheduling: gives the controller its turns, within the time that the host allows.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use super::Platform;
use super::controller::Controller;
use super::mailbox::Mailbox;
use crate::Job;

/// The engine's end of a [`super::Runner`]. Unlike the engine, it can be sent to another thread.
pub struct EngineLink(pub(super) Arc<Mailbox>);

/// When [`Engine::poll`] is to be called again. It may be called sooner, and should be whenever the
/// engine is woken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextPoll {
    After(Duration),
    WhenWoken,
    /// The runner has been dropped.
    Never,
}

/// Does the work of a [`super::Runner`].
pub struct Engine {
    mailbox: Arc<Mailbox>,
    job: Rc<Job>,
    /// `None` only during a poll.
    state: Option<EngineState>,
}

enum EngineState {
    BetweenTurns(Box<Controller>),
    /// A turn with long work in it has the controller, and gives it back at its end.
    InTurn(Pin<Box<dyn Future<Output = Box<Controller>>>>),
}

impl Engine {
    pub fn new(EngineLink(mailbox): EngineLink, platform: Platform) -> Self {
        let (clock, cores) = (platform.clock.clone(), platform.cores.clone());
        let job = Rc::new(Job::new(clock, cores, mailbox.cancel_flag.clone()));
        let controller = Box::new(Controller::new(mailbox.clone(), platform, job.clone()));
        Self { mailbox, job, state: Some(EngineState::BetweenTurns(controller)) }
    }

    /// Does what is due, for about `budget` at most. It never waits.
    pub fn poll(&mut self, budget: Duration) -> NextPoll {
        let deadline = self.job.now().saturating_add(budget);
        while self.next_poll() == NextPoll::After(Duration::ZERO) {
            let mut turn = match self.state.take().expect("polls do not nest") {
                EngineState::BetweenTurns(controller) => Box::pin(take_turn(controller)),
                EngineState::InTurn(turn) => turn,
            };
            let time_left = deadline.saturating_sub(self.job.now());
            self.state = Some(match self.job.resume(turn.as_mut(), time_left) {
                Poll::Ready(controller) => EngineState::BetweenTurns(controller),
                Poll::Pending => EngineState::InTurn(turn),
            });
            if self.job.now() >= deadline {
                break;
            }
        }
        self.next_poll()
    }

    fn next_poll(&self) -> NextPoll {
        match &self.state {
            _ if self.mailbox.is_closed() => NextPoll::Never,
            Some(EngineState::BetweenTurns(controller)) if self.mailbox.waiting_messages() == 0 => {
                controller.time_to_next_run().map_or(NextPoll::WhenWoken, NextPoll::After)
            }
            _ => NextPoll::After(Duration::ZERO),
        }
    }
}

async fn take_turn(mut controller: Box<Controller>) -> Box<Controller> {
    // A fault of ours must not leave the user with a window that no longer answers.
    if panics(controller.turn()).await {
        controller.recover_from_panic();
    }
    controller
}

/// Does `work`, and says whether it ended in a panic.
async fn panics(work: impl Future<Output = ()>) -> bool {
    let mut work = pin!(work);
    poll_fn(|context| match catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context))) {
        Ok(state) => state.map(|()| false),
        Err(_) => Poll::Ready(true),
    })
    .await
}

//! Gives the debugger's engine turns of its own. If it had one only with each frame, slow drawing
//! would slow the program and break up its sound.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use trap15_debugger::{Engine, NextPoll, OneCore, Platform, Runner};
use trap15_host::Host;

use super::devices::PageSpeaker;
use super::page::BrowserClock;
use super::turns::{TURN_LENGTH, Turn};

/// The engine's next turn, which a message brings forward.
#[derive(Clone, Default)]
struct NextTurn(Arc<Mutex<Turn>>);

impl NextTurn {
    fn lock(&self) -> MutexGuard<'_, Turn> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `wake` is called whenever there is something new to show.
pub fn timed_runner(host: Arc<dyn Host>, wake: impl Fn() + Send + Sync + 'static) -> Runner {
    let (clock, cores) = (Arc::new(BrowserClock), Arc::new(OneCore));
    let platform = Platform { clock, cores, host, speaker: Some(Box::new(PageSpeaker)) };
    let next_turn = NextTurn::default();
    let woken = next_turn.clone();
    let (runner, link) = Runner::connect(wake, move || woken.lock().take_after(Duration::ZERO));
    plan(Engine::new(link, platform), next_turn, NextPoll::WhenWoken);
    runner
}

fn plan(mut engine: Engine, next_turn: NextTurn, when: NextPoll) {
    if when == NextPoll::Never {
        return;
    }
    let following = next_turn.clone();
    let turn = Turn::new(move || {
        let when = engine.poll(TURN_LENGTH);
        plan(engine, following, when);
    });
    *next_turn.lock() = turn;
    if let NextPoll::After(delay) = when {
        turn.take_after(delay);
    }
}

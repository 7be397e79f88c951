//! Gives the debugger's engine its turns from the page's timers. If it had one only with each frame,
//! slow drawing would slow the program and break up its sound.

use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;

use trap15_debugger::{Engine, NextPoll, Platform, Runner};
use wasm_bindgen_futures::spawn_local;

use super::page;

/// How long the engine may keep the page from drawing and from taking input.
const ENGINE_BUDGET: Duration = Duration::from_millis(10);

/// `wake` is called whenever there is something new to show.
pub fn timed_runner(platform: Platform, wake: impl Fn() + Send + Sync + 'static) -> Runner {
    // It holds a waker only between two turns.
    let doorbell = Arc::new(Doorbell::default());
    let ringer = doorbell.clone();
    let (runner, connection) = Runner::connect(wake, move || ringer.ring());
    let (mut engine, turns) = (Engine::new(connection, platform), Rc::new(Cell::new(0_u64)));
    spawn_local(poll_fn(move |context| {
        turns.update(|turns| turns + 1);
        match engine.poll(ENGINE_BUDGET) {
            NextPoll::Never => return Poll::Ready(()),
            NextPoll::WhenWoken => {}
            NextPoll::After(delay) => {
                let (turn, turns, doorbell) = (turns.get(), turns.clone(), doorbell.clone());
                // A turn that comes sooner sets a timer of its own.
                page::after(delay, move || _ = (turns.get() == turn).then(|| doorbell.ring()));
            }
        }
        doorbell.replace(Some(context.waker().clone()));
        Poll::Pending
    }));
    runner
}

#[derive(Default)]
struct Doorbell(Mutex<Option<Waker>>);

impl Doorbell {
    fn replace(&self, waker: Option<Waker>) -> Option<Waker> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), waker)
    }

    fn ring(&self) {
        self.replace(None).into_iter().for_each(Waker::wake);
    }
}

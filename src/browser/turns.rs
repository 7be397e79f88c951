//! Background work on the page's one thread. It runs in turns between frames, and a turn that grows
//! long is suspended so that the page can draw. `web/src/turns.js` is the other side.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::Duration;

use trap15_host::Clock;
use wasm_bindgen::prelude::*;

use super::page::BrowserClock;

/// How long work may keep the page from drawing and from taking input.
pub const TURN_LENGTH: Duration = Duration::from_millis(10);

// Without arguments or a result, `suspend` is linked to the module directly, as it has to be.
#[wasm_bindgen(raw_module = "../src/turns.js")]
extern "C" {
    fn schedule(number: u32, milliseconds: f64);
    fn suspend();
}

thread_local! {
    static WAITING: RefCell<BTreeMap<u32, Box<dyn FnOnce()>>> = RefCell::default();
    static LAST_NUMBER: Cell<u32> = const { Cell::new(0) };
    /// When the turn that is running began, or was last resumed.
    static RUNNING_SINCE: Cell<Option<Duration>> = const { Cell::new(None) };
}

/// Work that waits to be scheduled. It runs once, at the earliest time that it is given.
#[derive(Clone, Copy, Default)]
pub struct Turn(u32);

impl Turn {
    pub fn new(work: impl FnOnce() + 'static) -> Self {
        let number = LAST_NUMBER.get().wrapping_add(1);
        LAST_NUMBER.set(number);
        WAITING.with_borrow_mut(|waiting| waiting.insert(number, Box::new(work)));
        Self(number)
    }

    pub fn take_after(self, delay: Duration) {
        schedule(self.0, (delay.as_secs_f64() * 1000.0).ceil());
    }
}

#[wasm_bindgen(js_name = takeTurn)]
pub fn take_turn(number: u32) {
    if let Some(work) = WAITING.with_borrow_mut(|waiting| waiting.remove(&number)) {
        RUNNING_SINCE.set(Some(BrowserClock.now()));
        work();
        RUNNING_SINCE.set(None);
    }
}

/// For a turn that has ended in a panic or a trap. Nothing unwinds, so its work never finishes.
#[wasm_bindgen(js_name = abandonTurn)]
pub fn abandon_turn() {
    RUNNING_SINCE.set(None);
}

pub fn is_running() -> bool {
    RUNNING_SINCE.get().is_some()
}

/// Whether a turn is running and has had its time.
pub fn is_overdue() -> bool {
    RUNNING_SINCE.get().is_some_and(|since| BrowserClock.now() >= since + TURN_LENGTH)
}

/// If the turn is overdue, frames and other turns run before this returns.
pub fn pause_if_due() {
    if is_overdue() {
        RUNNING_SINCE.set(None);
        suspend();
        RUNNING_SINCE.set(Some(BrowserClock.now()));
    }
}

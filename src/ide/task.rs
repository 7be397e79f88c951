//! Work that is done in the background, and whose result a later frame picks up.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::task::Poll;
use std::time::Duration;

use super::host::{IdeHost, NextStep};

/// Set once a task's result is no longer wanted. Builds and scripts take it as it is.
pub type CancelFlag = Arc<AtomicBool>;

/// Dropping a task cancels it.
#[derive(Debug)]
pub struct Task<T> {
    result: Receiver<T>,
    cancel: CancelFlag,
}

/// The work ended without a result: it was cancelled between two steps, or it panicked.
#[derive(Debug, thiserror::Error)]
#[error("the work ended unexpectedly")]
pub struct Aborted;

impl<T: Send + 'static> Task<T> {
    /// Work of one step, which is done even if the task is cancelled, unless it heeds the flag.
    pub fn new(host: &dyn IdeHost, work: impl FnOnce(&CancelFlag) -> T + Send + 'static) -> Self {
        let mut work = Some(work);
        Self::in_steps(host, move |cancel| {
            work.take().map_or(Poll::Pending, |work| Poll::Ready(work(cancel)))
        })
    }

    /// Long work, in short steps between which a host with one thread can draw a frame.
    pub fn in_steps(
        host: &dyn IdeHost,
        mut step: impl FnMut(&CancelFlag) -> Poll<T> + Send + 'static,
    ) -> Self {
        Self::with_pauses(host, move |cancel| match step(cancel) {
            Poll::Ready(value) => ControlFlow::Break(value),
            Poll::Pending => ControlFlow::Continue(Duration::ZERO),
        })
    }

    /// As [`Self::in_steps`], where each step says how long to wait before the next.
    pub fn with_pauses(
        host: &dyn IdeHost,
        mut step: impl FnMut(&CancelFlag) -> ControlFlow<T, Duration> + Send + 'static,
    ) -> Self {
        let ((sender, result), cancel) = (mpsc::channel(), CancelFlag::default());
        let flag = cancel.clone();
        host.spawn(Box::new(move || match step(&flag) {
            ControlFlow::Break(value) => {
                // Nobody listens to a task that has been dropped.
                let _ = sender.send(value);
                NextStep::Done
            }
            ControlFlow::Continue(_) if flag.load(Ordering::Relaxed) => NextStep::Done,
            ControlFlow::Continue(pause) => NextStep::After(pause),
        }));
        Self { result, cancel }
    }
}

impl<T> Task<T> {
    /// The result, once: drop the task when this is ready.
    pub fn poll(&self) -> Poll<Result<T, Aborted>> {
        match self.result.try_recv() {
            Ok(value) => Poll::Ready(Ok(value)),
            Err(TryRecvError::Empty) => Poll::Pending,
            Err(TryRecvError::Disconnected) => Poll::Ready(Err(Aborted)),
        }
    }

    /// Empties `slot` and gives the result, if the task in it has ended.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<Result<T, Aborted>> {
        let Poll::Ready(result) = slot.as_ref()?.poll() else { return None };
        *slot = None;
        Some(result)
    }

    pub fn cancel(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

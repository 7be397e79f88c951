//! Long work that can be interrupted, resumed and cancelled.
//!
//! Such work is an `async fn` that takes a [`Job`]. No runtime is involved: `async` only lets the
//! compiler keep the work's place between two calls of [`Job::resume`]. Cancelling is cooperative.
//! The work learns of it from [`Job::report`], puts the session back as it was and returns, so its
//! future must always be run to the end.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use trap15_host::SharedClock;

use super::Budget;

pub type CoreTask<'a> = Box<dyn FnOnce() + Send + 'a>;

/// The processor cores that a host lends to a search.
pub trait Cores: Send + Sync {
    fn count(&self) -> usize;

    /// Runs the tasks, side by side if it can, and returns when all have ended.
    fn run_all(&self, tasks: Vec<CoreTask<'_>>);
}

/// For a host without threads.
pub struct OneCore;

impl Cores for OneCore {
    fn count(&self) -> usize {
        1
    }

    fn run_all(&self, tasks: Vec<CoreTask<'_>>) {
        tasks.into_iter().for_each(|task| task());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it was cancelled")]
pub struct Cancelled;

/// What a piece of long work and its caller share: the time allowed, the progress, and whether to
/// give up.
pub struct Job {
    clock: Option<SharedClock>,
    cores: Arc<dyn Cores>,
    cancel: Arc<AtomicBool>,
    deadline: Cell<Duration>,
    fraction_done: Cell<f32>,
}

impl Job {
    /// Setting `cancel`, from any thread, makes the work give up.
    pub fn new(clock: SharedClock, cores: Arc<dyn Cores>, cancel: Arc<AtomicBool>) -> Self {
        Self { clock: Some(clock), cores, cancel, ..Self::unlimited() }
    }

    /// For work that is done in one go, on one core.
    pub fn unlimited() -> Self {
        Self {
            clock: None,
            cores: Arc::new(OneCore),
            cancel: Arc::default(),
            deadline: Cell::new(Duration::MAX),
            fraction_done: Cell::new(0.0),
        }
    }

    /// Goes on with `work`, which was given this job, for about `budget`.
    pub fn resume<F: Future + ?Sized>(
        &self,
        work: Pin<&mut F>,
        budget: Duration,
    ) -> Poll<F::Output> {
        self.deadline.set(self.now().saturating_add(budget));
        work.poll(&mut Context::from_waker(Waker::noop()))
    }

    /// From 0 to 1, as last reported.
    pub fn fraction_done(&self) -> f32 {
        self.fraction_done.get()
    }

    pub fn cancel(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }

    pub(super) fn reset_progress(&self) {
        self.fraction_done.set(0.0);
    }

    /// Notes the progress, and then does as [`Self::yield_if_due`].
    pub(super) async fn report(&self, fraction_done: f32) -> Result<(), Cancelled> {
        self.fraction_done.set(fraction_done);
        self.yield_if_due().await;
        if self.cancel.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Returns to the caller of [`Self::resume`] if its budget is spent.
    pub(super) async fn yield_if_due(&self) {
        let mut is_due = self.now() >= self.deadline.get();
        poll_fn(|_| if std::mem::take(&mut is_due) { Poll::Pending } else { Poll::Ready(()) }).await
    }

    /// What is left of the present budget, but nothing after `latest`.
    pub(super) fn budget_until(&self, latest: Duration) -> Budget<'_> {
        let deadline = self.deadline.get().min(latest);
        self.clock.as_deref().map_or(Budget::UNLIMITED, |clock| Budget::until(clock, deadline))
    }

    /// Time stands still for a job without a clock.
    pub(super) fn now(&self) -> Duration {
        self.clock.as_ref().map_or(Duration::ZERO, |clock| clock.now())
    }

    pub(super) fn cores(&self) -> &dyn Cores {
        &*self.cores
    }

    pub(super) fn cancel_flag(&self) -> &Arc<AtomicBool> {
        &self.cancel
    }
}

/// Does long work to its end, for a caller that has nothing else to do.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

//! Time outside the machine.

use std::sync::Arc;
use std::time::Duration;

pub type SharedClock = Arc<dyn Clock>;

/// The host's clock. A machine never reads it, so it cannot change what a run computes.
pub trait Clock: Send + Sync {
    /// The time since some fixed moment. It never goes back.
    fn now(&self) -> Duration;

    /// The local time since midnight.
    fn time_of_day(&self) -> Duration;
}

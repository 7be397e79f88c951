//! This computer's clock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use trap15_host::{Clock, SharedClock};

pub fn clock() -> SharedClock {
    Arc::new(SystemClock { origin: Instant::now() })
}

struct SystemClock {
    origin: Instant,
}

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        self.origin.elapsed()
    }

    fn time_of_day(&self) -> Duration {
        jiff::Zoned::now().time().duration_since(jiff::civil::Time::midnight()).unsigned_abs()
    }
}

//! A session that runs at the speed that the user has set.

use std::time::Duration;

use trap15_host::SharedClock;
use trap15_machine::{Pace, Until};

use super::Speed;
use super::pacer::Pacer;
use crate::{Budget, Polled, Pump, Reason, Session};

/// While a silent program only waits for a key, it is run once in this many frames.
const IDLE_FRAMES: u64 = 6;

pub(super) struct PacedRun {
    pub session: Session,
    pub pump: Pump,
    pub pacer: Pacer,
    /// The interval between steps, while the run steps by itself.
    pub auto_trace: Option<Duration>,
}

/// What came of [`PacedRun::advance`].
pub(super) struct Burst {
    /// Its reason is never [`Reason::Reached`].
    pub polled: Polled,
    /// Whether it ran at its true speed, so that its sound can be played.
    pub is_real_time: bool,
}

impl PacedRun {
    pub fn new(session: Session, clock: SharedClock) -> Self {
        Self { session, pump: Pump::default(), pacer: Pacer::new(clock), auto_trace: None }
    }

    /// Runs for a frame, or for the whole budget if time does not matter.
    pub fn advance(&mut self, speed: Speed, is_silent: bool, budget: Budget) -> Burst {
        let session = &mut self.session;
        let (before, pace) = (session.progress(), session.machine().pace());
        let mut times = match speed {
            Speed::Times(times) if pace != Pace::Computing => Some(f64::from(times).max(0.001)),
            // Waiting faster gains nothing.
            Speed::Turbo if pace == Pace::AwaitingInput => Some(1.0),
            _ => None,
        };
        let is_idle = pace == Pace::AwaitingInput && is_silent && self.pump.live.is_empty();
        let frames =
            if is_idle { IDLE_FRAMES } else { times.map_or(1, |times| times.ceil() as u64) };
        let until = times.map_or(Until::NEVER, |_| Until::frames(before.frames + frames));

        let mut polled = self.pump.poll(session, until, budget);
        let has_woken = pace == Pace::AwaitingInput && session.machine().pace() != pace;
        if has_woken && polled.reason.is_none() {
            // The user has just typed something, and should see the result at once.
            times = None;
        }
        polled.reason.take_if(|reason| *reason == Reason::Reached);

        let ticks = session.progress().clock - before.clock;
        let ticks_per_second = session.machine().ticks_per_second() as f64;
        match times {
            Some(times) => self.pacer.advance(ticks, ticks_per_second * times),
            None => self.pacer.delay(Duration::ZERO),
        }
        if ticks > 0 || !polled.waits_for_host {
            self.pacer.end_host_wait();
        }
        if polled.waits_for_host {
            self.pacer.wait_for_host();
        }
        Burst { polled, is_real_time: times == Some(1.0) }
    }
}

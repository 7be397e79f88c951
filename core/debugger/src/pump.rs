//! The loop that runs a session: input goes in, the machine runs, and its output comes out.
//! `trap15 run`, scripts and the IDE all run programs through it.

use std::collections::VecDeque;
use std::time::Duration;

use trap15_host::{Clock, HostMessage};
use trap15_machine::{Event, Output, Pace, Until};

use super::live_input::LiveInput;
use super::{Reason, Session};

/// How long one call of [`Pump::poll`] may run.
#[derive(Clone, Copy)]
pub struct Budget<'a>(Limit<'a>);

#[derive(Clone, Copy)]
enum Limit<'a> {
    OneSlice,
    Deadline(&'a dyn Clock, Duration),
    None,
}

impl<'a> Budget<'a> {
    /// A frame of the machine at most, and a few milliseconds of work at most.
    pub const ONE_SLICE: Self = Self(Limit::OneSlice);
    pub const UNLIMITED: Self = Self(Limit::None);

    /// Slices until the clock shows `deadline`, and at least one.
    pub fn until(clock: &'a dyn Clock, deadline: Duration) -> Self {
        Self(Limit::Deadline(clock, deadline))
    }

    pub(super) fn is_spent(&self) -> bool {
        match self.0 {
            Limit::OneSlice => true,
            Limit::Deadline(clock, deadline) => clock.now() >= deadline,
            Limit::None => false,
        }
    }
}

/// What came of one call of [`Pump::poll`].
pub struct Polled {
    /// Why the run stands still, or `None` if it is to be polled again.
    pub reason: Option<Reason>,
    /// The host has yet to answer the program, so polling again at once would gain nothing.
    pub waits_for_host: bool,
    /// The program has just been given a character that it asked for.
    pub typed: bool,
    pub output: Output,
    pub messages: Vec<HostMessage>,
}

/// Holds the input that a program has yet to be given.
#[derive(Clone, Debug, Default)]
pub struct Pump {
    /// Events for given frames, in the order of those.
    scheduled: VecDeque<(u64, Event)>,
    pub(super) live: LiveInput,
    /// It is typed only as the program asks for it, so that none is lost however slow that is.
    text: VecDeque<char>,
    /// The program has asked for a character, and waits.
    is_awaited: bool,
    /// The program polls for a key and there is nothing to type, so its polls do not stop the run.
    is_polled: bool,
}

impl Pump {
    /// A pump that types text. When the program asks for a character and the pump has none, the run
    /// stops with [`Reason::WantsCharacter`]: queue more text if there is any, and [`Self::answer`].
    pub fn typing(session: &mut Session) -> Self {
        let pump = Self::default();
        pump.listen(session);
        pump
    }

    /// Runs towards the session's goal, up to `until`. It never blocks. It returns early when the
    /// machine's [`Pace`] changes, so that the caller can keep time differently.
    pub fn poll(&mut self, session: &mut Session, until: Until, budget: Budget) -> Polled {
        let (pace, untyped) = (session.machine().pace(), self.text.len());
        let reason = loop {
            let reason = self.run_slice(session, until);
            if reason.is_some()
                || budget.is_spent()
                || session.recording.waits_for_host()
                || session.machine().pace() != pace
            {
                break reason;
            }
        };
        Polled {
            waits_for_host: reason.is_none() && session.recording.waits_for_host(),
            reason,
            typed: self.text.len() < untyped,
            output: session.take_output(),
            messages: session.recording.sandbox().take_messages(),
        }
    }

    fn run_slice(&mut self, session: &mut Session, until: Until) -> Option<Reason> {
        let now = session.progress();
        if !until.is_reached(&now) {
            while let Some((_, event)) = self.scheduled.pop_front_if(|(at, _)| *at <= now.frames) {
                self.send(session, event);
            }
        }
        self.live.deliver(session);
        let frames = self.scheduled.front().map_or(until.frames, |&(at, _)| at.min(until.frames));
        match session.run_slice(Until { frames, ..until })? {
            Reason::Reached if !until.is_reached(&session.progress()) => None,
            Reason::WantsCharacter { blocking } if self.has_text() => {
                self.answer(session, blocking);
                None
            }
            reason => Some(reason),
        }
    }

    /// Adds events, each for the start of its frame. Those of one frame keep their order.
    pub fn schedule(&mut self, events: impl IntoIterator<Item = (u64, Event)>) {
        self.scheduled.extend(events);
        self.scheduled.make_contiguous().sort_by_key(|&(frame, _)| frame);
    }

    pub fn has_scheduled_events(&self) -> bool {
        !self.scheduled.is_empty()
    }

    /// Gives the program an event now, which may end its wait for a character.
    pub fn send(&mut self, session: &mut Session, event: Event) {
        self.is_awaited &= !matches!(event, Event::Character(_) | Event::Resume);
        session.apply(event);
    }

    /// Tells the session whether to stop when the program asks for a character. Call it when a copy
    /// of a typing pump is taken up again.
    pub fn listen(&self, session: &mut Session) {
        session.change_probes(|probes| probes.character_requests = !self.is_polled);
    }

    pub fn has_text(&self) -> bool {
        !self.text.is_empty()
    }

    /// Keeps text for the coming requests. Line ends are typed as Enter.
    pub fn queue(&mut self, text: &str) {
        self.text.extend(text.replace("\r\n", "\r").replace('\n', "\r").chars());
    }

    /// As [`Self::queue`], for a program that may have been told that there was no more.
    pub fn add_text(&mut self, session: &mut Session, text: &str) {
        let was_needed = self.is_out_of_text(session);
        self.queue(text);
        if std::mem::take(&mut self.is_polled) {
            self.listen(session);
        }
        if was_needed {
            self.answer(session, true);
        }
    }

    /// Answers a request for a character, and says whether the program can go on.
    pub fn answer(&mut self, session: &mut Session, blocking: bool) -> bool {
        match self.text.pop_front() {
            Some(character) => self.send(session, Event::Character(character)),
            None if blocking => {
                self.is_awaited = true;
                return false;
            }
            None => {
                self.is_polled = true;
                self.listen(session);
            }
        }
        true
    }

    /// Whether the program waits for input, and all the text has been typed.
    pub fn is_out_of_text(&self, session: &mut Session) -> bool {
        !self.has_text() && (self.is_awaited || session.machine().pace() == Pace::AwaitingInput)
    }
}

//! Spaces out the user's input in virtual time.
//!
//! A busy window hands over a press and its release, or a pasted line, all at once. The guest would
//! miss most of that, so each gets a moment of its own.

use std::collections::VecDeque;

use trap15_machine::{Button, Event, Ticks};

use crate::Session;

/// Long enough for a program that looks once a frame, at any phase.
const SHORTEST_PRESS_FRAMES: Ticks = 2;

/// Whether the event is a press (`true`), a release (`false`), or neither.
fn pressed(event: &Event) -> Option<bool> {
    Button::of(event).map(|(_, down)| down).or((*event == Event::ReleaseAll).then_some(false))
}

#[derive(Clone, Debug, Default)]
pub(super) struct LiveInput {
    waiting: VecDeque<Event>,
    last_press: Option<Ticks>,
    last_character: Option<Ticks>,
}

impl LiveInput {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn push(&mut self, event: Event, session: &mut Session, is_running: bool) {
        if session.recording.is_in_the_past() {
            let is_deliberate = pressed(&event) == Some(true)
                || matches!(event, Event::Character(_) | Event::Switch(_) | Event::Disk { .. });
            if is_running && is_deliberate {
                // Keys that were down at this moment of the recording are not down now.
                session.apply(Event::ReleaseAll);
            } else if pressed(&event) != Some(false) || self.waiting.contains(&event) {
                return;
            }
        }
        if matches!(event, Event::MouseMove { .. }) {
            self.waiting.pop_back_if(|last| matches!(last, Event::MouseMove { .. }));
        }
        self.waiting.push_back(event);
    }

    /// Drops waiting input before a move through time. Releases are kept until the run is back at
    /// its furthest moment, since their keys would otherwise stay down.
    pub fn keep_only_releases(&mut self) {
        self.waiting.retain(|event| pressed(event) == Some(false));
    }

    /// Gives the machine all that is due.
    pub fn deliver(&mut self, session: &mut Session) {
        if session.recording.is_in_the_past() {
            return;
        }
        let (now, frame) = (session.progress().clock, session.machine().ticks_per_frame());
        let is_within = |since: Option<Ticks>, frames: Ticks| {
            since.is_some_and(|since| (since..since + frames * frame).contains(&now))
        };
        while let Some(event) = self.waiting.front() {
            match (event, pressed(event)) {
                (_, Some(false)) if is_within(self.last_press, SHORTEST_PRESS_FRAMES) => return,
                (Event::Character(_), _) if is_within(self.last_character, 1) => return,
                (Event::Character(_), _) => self.last_character = Some(now),
                (_, Some(true)) => self.last_press = Some(now),
                _ => {}
            }
            self.waiting.pop_front().into_iter().for_each(|event| session.apply(event));
        }
    }
}

//! Types text only as a program asks for it, so that none is lost however slow the program is.

use std::collections::VecDeque;

use trap15_machine::{Event, Pace};

use super::Session;

#[derive(Clone, Debug)]
pub struct Typist {
    pending: VecDeque<char>,
    /// The program has asked, and waits.
    is_awaited: bool,
    /// The program polls and there is nothing to type, so it need not be stopped to be told no.
    is_polled: bool,
}

impl Typist {
    /// From now on, `session` stops with [`super::Reason::WantsCharacter`] for [`Self::answer`].
    pub fn new(session: &mut Session) -> Self {
        let typist = Self { pending: VecDeque::new(), is_awaited: false, is_polled: false };
        typist.listen(session);
        typist
    }

    /// Tells the session whether to stop for requests, as a typist that was set aside must again.
    pub fn listen(&self, session: &mut Session) {
        session.change_probes(|probes| probes.character_requests = !self.is_polled);
    }

    pub fn has_text(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Keeps text for the coming requests. Line ends are typed as Enter.
    pub fn queue(&mut self, text: &str) {
        self.pending.extend(text.replace("\r\n", "\r").replace('\n', "\r").chars());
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
        match self.pending.pop_front() {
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

    /// Gives the program any other event, which may end its wait.
    pub fn send(&mut self, session: &mut Session, event: Event) {
        self.is_awaited &= !matches!(event, Event::Character(_) | Event::Resume);
        session.apply(event);
    }

    /// Whether the program waits for input, and all the text has been typed.
    pub fn is_out_of_text(&self, session: &mut Session) -> bool {
        !self.has_text() && (self.is_awaited || session.machine().pace() == Pace::AwaitingInput)
    }
}

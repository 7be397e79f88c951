//! The console's text, kept so that it can be shown as it was at any moment.

use std::sync::Arc;

use trap15_machine::Output;

/// Beyond this many bytes, the oldest half of a text is forgotten.
const LIMIT: usize = 8 << 20;

/// Clones share their text until one of them is added to.
#[derive(Clone, Debug, Default)]
pub(super) struct Console {
    /// What the program printed.
    pub printed: GrowingText,
    /// The same, with the echo of what was typed.
    pub transcript: GrowingText,
}

/// How many bytes each text of a [`Console`] had at some moment.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ConsolePosition {
    printed: usize,
    transcript: usize,
}

impl Console {
    pub fn add(&mut self, output: &Output) {
        self.transcript.add(&output.console);
        output.printed().for_each(|part| self.printed.add(part));
    }

    pub fn position(&self) -> ConsolePosition {
        ConsolePosition { printed: self.printed.position, transcript: self.transcript.position }
    }

    pub fn move_to(&mut self, position: ConsolePosition) {
        self.printed.position = position.printed;
        self.transcript.position = position.transcript;
    }

    /// Forgets what came after the present moment.
    pub fn forget_future(&mut self) {
        self.printed.forget_future();
        self.transcript.forget_future();
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct GrowingText {
    /// All of it up to the furthest moment reached, but for the forgotten start.
    kept: Arc<String>,
    forgotten: usize,
    /// Its length at the present moment, the forgotten start included.
    position: usize,
}

impl GrowingText {
    /// The text at the present moment.
    pub fn text(&self) -> &str {
        &self.kept[..self.kept.floor_char_boundary(self.position.saturating_sub(self.forgotten))]
    }

    /// In bytes, at the present moment, the forgotten start included.
    pub fn length(&self) -> usize {
        self.position
    }

    /// A replay adds what is already here, and so only moves past it.
    fn add(&mut self, text: &str) {
        let known = self.forgotten + self.kept.len() - self.position;
        self.position += text.len();
        let Some(new) = text.get(known..).filter(|new| !new.is_empty()) else { return };
        let kept = Arc::make_mut(&mut self.kept);
        kept.push_str(new);
        if kept.len() > LIMIT {
            let cut = kept.ceil_char_boundary(kept.len() - LIMIT / 2);
            kept.drain(..cut);
            self.forgotten += cut;
        }
    }

    fn forget_future(&mut self) {
        let length = self.text().len();
        self.forgotten = self.forgotten.min(self.position);
        if length < self.kept.len() {
            Arc::make_mut(&mut self.kept).truncate(length);
        }
    }
}

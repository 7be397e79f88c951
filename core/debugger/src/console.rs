//! The console transcript, kept so that it can be shown as it was at any moment.

/// Beyond this many bytes, the oldest half is forgotten.
const LIMIT: usize = 8 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Console {
    /// All that was printed up to the furthest moment reached, but for the forgotten part.
    text: String,
    forgotten: usize,
    /// How many bytes the program has printed at the present moment.
    pub printed: usize,
}

impl Console {
    /// Adds newly printed text. A replay prints what is already here, and only moves past it.
    pub fn print(&mut self, text: &str) {
        let known = self.forgotten + self.text.len() - self.printed;
        self.text.push_str(text.get(known..).unwrap_or_default());
        self.printed += text.len();
        if self.text.len() > LIMIT {
            let cut = self.text.ceil_char_boundary(self.text.len() - LIMIT / 2);
            self.text.drain(..cut);
            self.forgotten += cut;
        }
    }

    /// Forgets what was printed after the present moment.
    pub fn cut(&mut self) {
        self.forgotten = self.forgotten.min(self.printed);
        self.text.truncate(self.text.floor_char_boundary(self.printed - self.forgotten));
    }

    /// The transcript at the present moment.
    pub fn text(&self) -> &str {
        &self.text[..self.text.floor_char_boundary(self.printed.saturating_sub(self.forgotten))]
    }
}

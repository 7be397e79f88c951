//! Remembers what is open at the start of each line, so that colouring one does not read all above it.

use std::borrow::Cow;

use ropey::Rope;
use trap15_analysis::{Language, ScanState};

#[derive(Debug, Default)]
pub(super) struct LineStates {
    language: Option<Language>,
    /// The state after each of the first lines.
    after: Vec<ScanState>,
}

impl LineStates {
    pub fn forget_from(&mut self, line: usize) {
        self.after.truncate(line);
    }

    pub fn before(&mut self, line: usize, text: &Rope, language: Language) -> ScanState {
        if self.language.replace(language) != Some(language) {
            self.after.clear();
        }
        let mut state = self.after.last().copied().unwrap_or_default();
        for unread in text.lines_at(self.after.len()).take(line.saturating_sub(self.after.len())) {
            language.scan_line(Cow::from(unread).trim_end_matches('\n'), &mut state);
            self.after.push(state);
        }
        line.checked_sub(1).map(|above| self.after[above]).unwrap_or_default()
    }
}

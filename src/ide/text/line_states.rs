//! Remembers which lines begin inside a comment, so that colouring one does not read all above it.

use std::borrow::Cow;

use ropey::Rope;
use trap15_asm::{Dialect, LineState};

#[derive(Debug, Default)]
pub(super) struct LineStates {
    dialect: Dialect,
    /// The state after each of the first lines.
    after: Vec<LineState>,
}

impl LineStates {
    pub fn forget_from(&mut self, line: usize) {
        self.after.truncate(line);
    }

    pub fn before(&mut self, line: usize, text: &Rope, dialect: Dialect) -> LineState {
        if line == 0 || dialect.description().block_comment_marks.is_empty() {
            return LineState::default();
        }
        if std::mem::replace(&mut self.dialect, dialect) != dialect {
            self.after.clear();
        }
        let mut state = self.after.last().copied().unwrap_or_default();
        for unread in text.lines_at(self.after.len()).take(line.saturating_sub(self.after.len())) {
            state = dialect.state_after(state, [Cow::from(unread).trim_end_matches('\n')]);
            self.after.push(state);
        }
        self.after[line - 1]
    }
}

//! What the keys do to the text.

use std::ops::Range;

use super::history::Run;
use super::{Buffer, Edit, Motion, Selection, is_word_character};

/// How far a block is indented or outdented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indent {
    TabStop,
    Space,
}

const COMMENT_MARKS: [char; 2] = ['*', ';'];

/// How many lines up a new line under a label looks for the indentation of instructions.
const INDENTATION_REACH: usize = 50;

impl Buffer {
    pub fn type_text(&mut self, text: &str) {
        let mut range = self.selection().range();
        if self.overtype && range.is_empty() {
            let line_end = self.line_range(self.caret_line()).end;
            range.end = line_end.min(range.end + text.chars().count());
        }
        // Undo takes back a word at a time.
        if text.starts_with(char::is_whitespace) {
            self.end_run();
        }
        self.replace_in_run(range, text, Some(Run::Typing));
    }

    /// Moves a label that has just been ended with its colon to the first column.
    pub fn outdent_label(&mut self) {
        let (indentation, caret) = (self.indentation(self.caret_line()), self.selection().caret);
        let typed = self.text().slice(indentation.end.min(caret)..caret).to_string();
        let is_name = |name: &str| !name.is_empty() && name.chars().all(is_word_character);
        if typed.trim_start_matches('.').strip_suffix(':').is_some_and(is_name) {
            self.edit(vec![Edit::new(indentation, "")]);
        }
    }

    pub fn paste(&mut self, text: &str) {
        self.replace(self.selection().range(), &text.replace("\r\n", "\n").replace('\r', "\n"));
    }

    /// Deletes the selection, or else what `motion` passes over.
    pub fn delete(&mut self, motion: Motion) {
        let selection = self.selection();
        if selection.is_empty() {
            let passed = Selection { caret: self.destination(motion), ..selection };
            self.replace_in_run(passed.range(), "", Some(Run::Deleting));
        } else {
            self.replace(selection.range(), "");
        }
    }

    /// Deletes to the left; among the spaces that indent a line, as far as the previous tab stop.
    pub fn backspace(&mut self) {
        let (selection, line) = (self.selection(), self.caret_line());
        let indentation = self.indentation(line);
        if selection.is_empty()
            && (indentation.start + 1..=indentation.end).contains(&selection.caret)
        {
            let stop = self.tab_stops.before(self.column_of(selection.caret));
            let start = self.position_at(line, stop as f32).min(selection.caret - 1);
            self.replace_in_run(start..selection.caret, "", Some(Run::Deleting));
        } else {
            self.delete(Motion::Left);
        }
    }

    /// Starts a line indented like this one; after a label, like the instructions above it.
    pub fn new_line(&mut self) {
        let mut range = self.selection().range();
        let line = self.line_of(range.start);
        let own = self.indentation(line);
        let starts_with_label =
            self.line(line).chars().next().is_some_and(|c| !COMMENT_MARKS.contains(&c));
        let indentation = if own.is_empty() && starts_with_label && range.start > own.start {
            self.instruction_indentation(line)
        } else {
            self.text().slice(own.start..own.end.min(range.start)).to_string()
        };
        if own.end == self.line_range(line).end && range.start == own.end {
            // Leave no spaces behind on a line that holds nothing else.
            range.start = own.start;
        }
        self.replace(range, &format!("\n{indentation}"));
    }

    fn instruction_indentation(&self, below: usize) -> String {
        let is_instruction = |&line: &usize| {
            let indentation = self.indentation(line);
            let first = self.line(line).get_char(indentation.len());
            !indentation.is_empty() && first.is_some_and(|c| !COMMENT_MARKS.contains(&c))
        };
        match (below.saturating_sub(INDENTATION_REACH)..below).rfind(is_instruction) {
            Some(line) => self.text().slice(self.indentation(line)).to_string(),
            None => self.tab_from(0),
        }
    }

    fn tab_from(&self, column: usize) -> String {
        if self.hard_tabs { "\t".into() } else { " ".repeat(self.tab_stops.after(column) - column) }
    }

    /// Goes to the next tab stop, or indents a selection of several lines.
    pub fn tab(&mut self) {
        let range = self.selection().range();
        if self.line_of(range.start) == self.line_of(range.end) {
            self.replace(range.clone(), &self.tab_from(self.column_of(range.start)));
        } else {
            self.indent(Indent::TabStop);
        }
    }

    pub fn indent(&mut self, by: Indent) {
        self.edit_selected_lines(|buffer, line| {
            let end = buffer.indentation(line).end;
            let text = match by {
                Indent::TabStop => buffer.tab_from(buffer.column_of(end)),
                Indent::Space => " ".into(),
            };
            (end < buffer.line_range(line).end).then(|| Edit::new(end..end, text))
        });
    }

    pub fn outdent(&mut self, by: Indent) {
        self.edit_selected_lines(|buffer, line| {
            let Range { start, end } = buffer.indentation(line);
            let column = buffer.column_of(end);
            let wanted = match by {
                Indent::TabStop => buffer.tab_stops.before(column),
                Indent::Space => column.checked_sub(1)?,
            };
            // A tab that reaches past the wanted column gives way to spaces.
            let kept = (start..=end).rfind(|&position| buffer.column_of(position) <= wanted)?;
            Some(Edit::new(kept..end, " ".repeat(wanted - buffer.column_of(kept))))
        });
    }

    /// Puts `mark` in the first column of each selected line that holds anything.
    pub fn comment(&mut self, mark: char) {
        self.edit_selected_lines(|buffer, line| {
            let Range { start, end } = buffer.line_range(line);
            (start < end).then(|| Edit::new(start..start, mark))
        });
    }

    pub fn uncomment(&mut self) {
        self.edit_selected_lines(|buffer, line| {
            buffer.comment_mark(line).map(|mark| Edit::new(mark..mark + 1, ""))
        });
    }

    pub fn toggle_comment(&mut self, mark: char) {
        let is_comment =
            |line| self.comment_mark(line).is_some() || self.line_range(line).is_empty();
        if self.selected_lines().all(is_comment) { self.uncomment() } else { self.comment(mark) }
    }

    fn comment_mark(&self, line: usize) -> Option<usize> {
        let indentation = self.indentation(line);
        let mut characters = self.line(line).chars().skip(indentation.len());
        let mark = characters.next().filter(|first| COMMENT_MARKS.contains(first))?;
        // `* = $801` sets the address.
        let sets_address = mark == '*' && characters.find(|c| !c.is_whitespace()) == Some('=');
        (!sets_address).then_some(indentation.end)
    }

    fn edit_selected_lines(&mut self, edit: impl Fn(&Self, usize) -> Option<Edit>) {
        self.edit(self.selected_lines().filter_map(|line| edit(self, line)).collect());
    }

    pub fn duplicate_lines(&mut self) {
        let lines = self.selected_lines();
        let end = self.line_range(lines.end - 1).end;
        let copy = format!("\n{}", self.text().slice(self.line_range(lines.start).start..end));
        let (Selection { anchor, caret }, length) = (self.selection(), copy.chars().count());
        self.replace(end..end, &copy);
        self.select(Selection { anchor: anchor + length, caret: caret + length });
    }

    /// What Copy and Cut take: the selection, or else the caret's line.
    pub fn clipboard_range(&self) -> Range<usize> {
        let selection = self.selection();
        if selection.is_empty() {
            self.whole_lines(self.selected_lines())
        } else {
            selection.range()
        }
    }
}

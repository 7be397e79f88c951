//! What the keys do to the text.

use std::ops::Range;

use trap15_asm::Dialect;

use super::history::EditRun;
use super::{Buffer, Edit, Motion, Selection};

/// How far a block is indented or outdented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indent {
    TabStop,
    Space,
}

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
        self.replace_in_run(range, text, Some(EditRun::Typing));
    }

    /// Moves the text of the caret's line to the first column.
    pub fn remove_indentation(&mut self) {
        self.edit(vec![Edit::new(self.indentation(self.caret_line()), "")]);
    }

    pub fn paste(&mut self, text: &str) {
        self.replace(self.selection().range(), &text.replace("\r\n", "\n").replace('\r', "\n"));
    }

    /// Deletes the selection, or else what `motion` passes over.
    pub fn delete(&mut self, motion: Motion) {
        let selection = self.selection();
        if selection.is_empty() {
            let passed = Selection { caret: self.destination(motion), ..selection };
            self.replace_in_run(passed.range(), "", Some(EditRun::Deleting));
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
            self.replace_in_run(start..selection.caret, "", Some(EditRun::Deleting));
        } else {
            self.delete(Motion::Left);
        }
    }

    /// Starts a line indented like this one; after a label, like the instructions above it.
    pub fn new_line(&mut self) {
        let mut range = self.selection().range();
        let line = self.line_of(range.start);
        let own = self.indentation(line);
        let starts_with_label = own.is_empty() && self.begins_with_code(line);
        let indentation = if starts_with_label && range.start > own.start {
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
        let is_instruction =
            |&line: &usize| !self.indentation(line).is_empty() && self.begins_with_code(line);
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
    pub fn comment(&mut self, mark: &str) {
        self.edit_selected_lines(|buffer, line| {
            let Range { start, end } = buffer.line_range(line);
            (start < end).then(|| Edit::new(start..start, mark))
        });
    }

    pub fn uncomment(&mut self, marks: &[&str]) {
        self.edit_selected_lines(|buffer, line| {
            buffer.comment_mark(line, marks).map(|mark| Edit::new(mark, ""))
        });
    }

    /// Takes away any of `marks`, or else adds the first.
    pub fn toggle_comment(&mut self, marks: &[&str]) {
        let is_comment =
            |line| self.comment_mark(line, marks).is_some() || self.line_range(line).is_empty();
        if self.selected_lines().all(is_comment) {
            self.uncomment(marks);
        } else {
            self.comment(marks[0]);
        }
    }

    /// Where one of `marks` begins the text of a line.
    fn comment_mark(&self, line: usize, marks: &[&str]) -> Option<Range<usize>> {
        let start = self.indentation(line).end;
        let is_there = |mark: &&&str| self.text().chars_at(start).take(mark.len()).eq(mark.chars());
        marks.iter().find(is_there).map(|mark| start..start + mark.len())
    }

    /// Whether a line holds something that is no comment in any dialect.
    fn begins_with_code(&self, line: usize) -> bool {
        let is_comment = |dialect: &Dialect| {
            self.comment_mark(line, dialect.description().comment_marks).is_some()
        };
        self.indentation(line).end < self.line_range(line).end
            && !Dialect::ALL.iter().any(is_comment)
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

//! A file's text with its selection and history. Every change goes through [`Buffer::splice`].

use std::cell::RefCell;
use std::ops::Range;

use ropey::{Rope, RopeSlice};
use similar::{Algorithm, DiffTag};
use trap15_analysis::{Language, LineChange, ScanState};

use super::history::{EditRun, History, Splice, Step};
use super::line_states::LineStates;
use super::lines::{LineMove, LineShift};
use super::{Selection, TabStops};

/// Counts a buffer's changes. Undoing is a change too.
pub type Revision = u64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vertical {
    Up,
    Down,
}

#[derive(Debug)]
pub struct Buffer {
    text: Rope,
    selection: Selection,
    history: History,
    revision: Revision,
    /// Each with the revision that it made.
    shifts: Vec<(Revision, LineMove)>,
    line_states: RefCell<LineStates>,
    /// The column that the caret returns to when it moves up or down past a shorter line.
    pub(super) goal_column: Option<usize>,
    pub tab_stops: TabStops,
    /// Whether Tab types a tab character rather than spaces.
    pub hard_tabs: bool,
    pub overtype: bool,
    /// Whether edits are ignored.
    pub read_only: bool,
}

impl Buffer {
    pub fn new(text: &str, tab_stops: TabStops) -> Self {
        Self {
            text: Rope::from_str(text),
            selection: Selection::default(),
            history: History::new(),
            revision: 0,
            shifts: Vec::new(),
            line_states: RefCell::default(),
            goal_column: None,
            tab_stops,
            hard_tabs: text.matches("\n\t").count() > text.matches("\n ").count(),
            overtype: false,
            read_only: false,
        }
    }

    /// The text. A clone of it is cheap, and is how other threads get it.
    pub fn text(&self) -> &Rope {
        &self.text
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn selection(&self) -> Selection {
        self.selection
    }

    pub fn select(&mut self, selection: impl Into<Selection>) {
        let (Selection { anchor, caret }, end) = (selection.into(), self.text.len_chars());
        self.selection = Selection { anchor: anchor.min(end), caret: caret.min(end) };
        self.goal_column = None;
    }

    pub fn selected_text(&self) -> String {
        self.text.slice(self.selection.range()).to_string()
    }

    pub fn line_count(&self) -> usize {
        self.text.len_lines()
    }

    pub fn line_of(&self, position: usize) -> usize {
        self.text.char_to_line(position)
    }

    pub fn caret_line(&self) -> usize {
        self.line_of(self.selection.caret)
    }

    /// The positions of a line without its end. A line past the last means the last.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let line = line.min(self.line_count() - 1);
        let has_end = line + 1 < self.line_count();
        self.text.line_to_char(line)..self.text.line_to_char(line + 1) - usize::from(has_end)
    }

    pub fn line(&self, line: usize) -> RopeSlice<'_> {
        self.text.slice(self.line_range(line))
    }

    /// What the lines above leave open, for scanning this one.
    pub fn state_before(&self, line: usize, language: Language) -> ScanState {
        self.line_states.borrow_mut().before(line, &self.text, language)
    }

    /// The position `byte` bytes into a line, or else the line's end.
    pub fn position_in_line(&self, line: usize, byte: usize) -> usize {
        let text = self.line(line);
        self.line_range(line).start + text.byte_to_char(byte.min(text.len_bytes()))
    }

    /// The line of a position, and how many bytes into that line it is.
    pub fn line_and_byte(&self, position: usize) -> (usize, usize) {
        let line = self.line_of(position);
        (line, self.text.char_to_byte(position) - self.text.line_to_byte(line))
    }

    /// The column that a position is shown in.
    pub fn column_of(&self, position: usize) -> usize {
        let start = self.line_range(self.line_of(position)).start;
        self.tab_stops.width(self.text.slice(start..position).chars())
    }

    /// The position in a line that is shown nearest to `column`.
    pub fn position_at(&self, line: usize, column: f32) -> usize {
        self.line_range(line).start + self.tab_stops.index_at(self.line(line).chars(), column)
    }

    /// The lines that the selection touches. One that it only reaches the start of is left out.
    pub fn selected_lines(&self) -> Range<usize> {
        let Range { start, end } = self.selection.range();
        self.line_of(start)..self.line_of(if end > start { end - 1 } else { end }) + 1
    }

    /// Makes `edits`, which are in order and do not overlap, as one step of the history.
    /// The selection stays on the text it was on.
    pub fn edit(&mut self, edits: Vec<Edit>) {
        let follow = |position: usize| {
            let earlier = edits.iter().take_while(|edit| edit.range.start < position);
            earlier.fold(position, |moved, edit| {
                let removed = edit.range.end.min(position) - edit.range.start;
                moved + edit.text.chars().count() - removed
            })
        };
        let Selection { anchor, caret } = self.selection;
        let after = Selection { anchor: follow(anchor), caret: follow(caret) };
        self.commit(edits, after, None, None);
    }

    /// Replaces `range` and puts the caret after the new text.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        self.replace_in_run(range, text, None);
    }

    pub(super) fn replace_in_run(&mut self, range: Range<usize>, text: &str, run: Option<EditRun>) {
        let after = Selection::at(range.start + text.chars().count());
        self.commit(vec![Edit::new(range, text)], after, run, None);
    }

    /// Changes the text to `new` by editing only the lines that differ, so that the caret and
    /// breakpoints keep their places and the change can be undone.
    pub fn set_text(&mut self, new: &str) {
        let old = self.text.to_string();
        let old_lines: Vec<_> = old.split_inclusive('\n').collect();
        let new_lines: Vec<_> = new.split_inclusive('\n').collect();
        let diff = similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines);
        let changes = diff.iter().filter(|operation| operation.tag() != DiffTag::Equal);
        // Counting old lines here gives positions in order even for an insertion, whose own index
        // may lie within a deletion next to it.
        let mut next_old = 0;
        let edits = changes.map(|operation| {
            let first = operation.old_range().start.max(next_old);
            next_old = first + operation.old_range().len();
            let range = self.text.line_to_char(first)..self.text.line_to_char(next_old);
            Edit::new(range, new_lines[operation.new_range()].concat())
        });
        let edits = edits.collect();
        self.edit(edits);
    }

    /// Gives lines other text as one step of the history. Each end of the selection stays after the
    /// same characters of its line, apart from spaces.
    pub fn replace_lines(&mut self, changes: &[LineChange]) {
        let ends = [self.selection.anchor, self.selection.caret].map(|position| {
            let line = self.line_of(position);
            (line, self.text.slice(self.line_range(line).start..position).to_string())
        });
        self.edit(changes.iter().map(|it| Edit::new(self.line_range(it.line), &it.text)).collect());
        let [anchor, caret] = ends.map(|(line, before)| {
            let text = self.line(line).to_string();
            let mut places = text.char_indices().filter(|(_, it)| !it.is_whitespace());
            let passed = before.chars().filter(|it| !it.is_whitespace()).count();
            let byte = match passed.checked_sub(1) {
                _ if text.starts_with(&before) => Some(before.len()),
                Some(last) if !before.ends_with(char::is_whitespace) => {
                    places.nth(last).map(|(at, it)| at + it.len_utf8())
                }
                _ => places.nth(passed).map(|(at, _)| at),
            };
            self.position_in_line(line, byte.unwrap_or(text.len()))
        });
        self.select(Selection { anchor, caret });
    }

    /// Moves the selected lines past the one above them, or the one below.
    pub fn move_lines(&mut self, direction: Vertical) {
        let lines = self.selected_lines();
        let (from, to) = match direction {
            Vertical::Up if lines.start > 0 => (lines.start - 1, lines.end - 1),
            Vertical::Down if lines.end < self.line_count() => (lines.end, lines.start),
            _ => return,
        };
        let span =
            |first: usize, last: usize| self.line_range(first).start..self.line_range(last).end;
        let (moving, passed) = (self.text.slice(span(lines.start, lines.end - 1)), self.line(from));
        let distance = passed.len_chars() as isize + 1;
        let (text, distance) = match direction {
            Vertical::Up => (format!("{moving}\n{passed}"), -distance),
            Vertical::Down => (format!("{passed}\n{moving}"), distance),
        };
        let Selection { anchor, caret } = self.selection;
        let [anchor, caret] =
            [anchor, caret].map(|position| position.saturating_add_signed(distance));
        let edit = Edit::new(span(from.min(to), from.max(to)), text);
        self.commit(
            vec![edit],
            Selection { anchor, caret },
            None,
            Some(LineMove::Jump { from, to }),
        );
    }

    fn commit(
        &mut self,
        edits: Vec<Edit>,
        after: Selection,
        run: Option<EditRun>,
        moved: Option<LineMove>,
    ) {
        if self.read_only {
            return;
        }
        let before = self.selection;
        // Last first, so that the positions of the others stay true.
        let changes = edits.into_iter().rev().filter_map(|Edit { range, text }| {
            let removed = self.text.slice(range.clone()).to_string();
            (removed != text).then(|| {
                self.splice(range.start, &removed, &text);
                Splice { start: range.start, removed, inserted: text }
            })
        });
        let splices: Vec<_> = changes.collect();
        self.select(after);
        if !splices.is_empty() {
            self.note_move(moved);
            self.history.record(Step { splices, moved, before, after: self.selection }, run);
        }
    }

    fn note_move(&mut self, moved: Option<LineMove>) {
        self.shifts.extend(moved.map(|moved| (self.revision, moved)));
    }

    fn splice(&mut self, start: usize, removed: &str, inserted: &str) {
        self.revision += 1;
        let first = self.line_of(start);
        self.line_states.get_mut().forget_from(first);
        let line_ends = |text: &str| text.bytes().filter(|&byte| byte == b'\n').count();
        if line_ends(removed) != line_ends(inserted) {
            let mut before = self.text.slice(self.text.line_to_char(first)..start).chars();
            let shift = LineShift {
                first,
                removed: line_ends(removed),
                inserted: line_ends(inserted),
                keeps_first: before.any(|character| !character.is_whitespace()),
            };
            self.shifts.push((self.revision, LineMove::Shift(shift)));
        }
        self.text.remove(start..start + removed.chars().count());
        self.text.insert(start, inserted);
    }

    /// Returns whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        let Some(step) = self.history.undo() else { return false };
        for splice in step.splices.iter().rev() {
            self.splice(splice.start, &splice.inserted, &splice.removed);
        }
        self.note_move(step.moved.map(LineMove::reversed));
        self.select(step.before);
        true
    }

    /// Returns whether there was anything to redo.
    pub fn redo(&mut self) -> bool {
        let Some(step) = self.history.redo() else { return false };
        for splice in &step.splices {
            self.splice(splice.start, &splice.removed, &splice.inserted);
        }
        self.note_move(step.moved);
        self.select(step.after);
        true
    }

    pub(super) fn end_run(&mut self) {
        self.history.end_run();
    }

    pub fn is_modified(&self) -> bool {
        !self.history.is_saved()
    }

    /// Says whether the present text is what the disk holds.
    pub fn set_saved(&mut self, saved: bool) {
        self.history.set_saved(saved);
    }

    fn shifts_since(&self, revision: Revision) -> impl DoubleEndedIterator<Item = LineMove> {
        let first = self.shifts.partition_point(|&(made, _)| made <= revision);
        self.shifts[first..].iter().map(|&(_, shift)| shift)
    }

    /// Where what was `line` at `revision` is now; if it was removed, the line in its place.
    pub fn line_now(&self, revision: Revision, line: usize) -> usize {
        self.shifts_since(revision).fold(line, |line, shift| shift.apply_or_nearest(line))
    }

    /// Where the present `line` was at `revision`, unless it is newer than that.
    pub fn line_then(&self, revision: Revision, line: usize) -> Option<usize> {
        self.shifts_since(revision).try_rfold(line, |line, shift| shift.reversed().apply(line))
    }
}

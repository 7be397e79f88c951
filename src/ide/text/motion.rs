//! Moving the caret.

use std::ops::Range;

use super::{Buffer, Selection};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Left,
    Right,
    WordLeft,
    WordRight,
    /// Down by so many lines, or up if negative.
    Lines(isize),
    /// To the first character that is not a space, and from there to the first column.
    LineStart,
    LineEnd,
    Start,
    End,
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    LineEnd,
    Space,
    Word,
    Punctuation,
}

impl Class {
    fn of(character: char) -> Self {
        match character {
            '\n' => Self::LineEnd,
            _ if character.is_whitespace() => Self::Space,
            _ if is_word_character(character) => Self::Word,
            _ => Self::Punctuation,
        }
    }
}

/// How many of `characters` a move by one word passes: spaces, then a run of one class.
fn word_length(characters: impl Iterator<Item = char>) -> usize {
    let mut classes = characters.map(Class::of).peekable();
    let spaces = std::iter::from_fn(|| classes.next_if_eq(&Class::Space)).count();
    match classes.next() {
        None => spaces,
        Some(Class::LineEnd) => spaces.max(1),
        Some(first) => spaces + 1 + classes.take_while(|&class| class == first).count(),
    }
}

impl Buffer {
    /// Moves the caret and drops the selection.
    pub fn move_caret(&mut self, motion: Motion) {
        let selection = self.selection();
        match motion {
            Motion::Left if !selection.is_empty() => {
                self.select(Selection::at(selection.range().start));
            }
            Motion::Right if !selection.is_empty() => {
                self.select(Selection::at(selection.range().end));
            }
            _ => self.go(motion, Selection::at),
        }
    }

    pub fn extend_selection(&mut self, motion: Motion) {
        let anchor = self.selection().anchor;
        self.go(motion, |caret| Selection { anchor, caret });
    }

    fn go(&mut self, motion: Motion, selection: impl Fn(usize) -> Selection) {
        let goal = matches!(motion, Motion::Lines(_)).then(|| self.goal());
        self.select(selection(self.destination(motion)));
        self.goal_column = goal;
    }

    fn goal(&self) -> usize {
        self.goal_column.unwrap_or_else(|| self.column_of(self.selection().caret))
    }

    pub(super) fn destination(&self, motion: Motion) -> usize {
        let (text, caret, line) = (self.text(), self.selection().caret, self.caret_line());
        match motion {
            Motion::Left => caret.saturating_sub(1),
            Motion::Right => text.len_chars().min(caret + 1),
            Motion::WordLeft => caret - word_length(text.chars_at(caret).reversed()),
            Motion::WordRight => caret + word_length(text.chars_at(caret)),
            Motion::Lines(count) => {
                self.position_at(line.saturating_add_signed(count), self.goal() as f32)
            }
            Motion::LineStart => {
                let indentation = self.indentation(line);
                if caret == indentation.end { indentation.start } else { indentation.end }
            }
            Motion::LineEnd => self.line_range(line).end,
            Motion::Start => 0,
            Motion::End => text.len_chars(),
        }
    }

    /// The spaces and tabs that begin a line.
    pub fn indentation(&self, line: usize) -> Range<usize> {
        let start = self.line_range(line).start;
        start..start + self.line(line).chars().take_while(|c| c.is_whitespace()).count()
    }

    /// The word that touches `position`, which is empty if none does.
    pub fn word_at(&self, position: usize) -> Range<usize> {
        let length = |characters: ropey::iter::Chars| {
            characters.take_while(|&character| is_word_character(character)).count()
        };
        let characters = self.text().chars_at(position);
        position - length(characters.clone().reversed())..position + length(characters)
    }

    /// The positions of `lines` with their ends.
    pub fn whole_lines(&self, lines: Range<usize>) -> Range<usize> {
        self.text().line_to_char(lines.start)..self.text().line_to_char(lines.end)
    }
}

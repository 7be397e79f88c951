//! The smallest steps of parsing: blanks, words, names, quotes and line ends.

use super::super::tree::{Name, ParseProblem};
use super::{Parsed, Parser};
use crate::engine::{Place, excerpt, pasted_text_help};

/// What [`Parser::peek`] gives at the end of the file.
const END: u8 = 0;

pub fn starts_word(byte: u8) -> bool {
    in_word(byte) && !byte.is_ascii_digit()
}

pub fn in_word(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0;
        while byte < 0x80 {
            table[byte as usize] = byte == b'_' || byte.is_ascii_alphanumeric();
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Whether a global or a local name can begin with this byte.
pub fn starts_name(byte: u8) -> bool {
    in_word(byte) || matches!(byte, b'.' | b'@')
}

#[inline]
pub fn starts_comment(text: &[u8]) -> bool {
    matches!(text, [b';', ..] | [b'/', b'/', ..])
}

pub fn comment_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// The length of the quoted text that `text` begins with, quotes included, and whether it is
/// closed on its line.
pub fn quoted_length(text: &[u8], closing: u8) -> (usize, bool) {
    let mut length = 1;
    loop {
        match text[length..] {
            [] | [b'\n' | b'\r', ..] => return (length, false),
            [b'\\', next, ..] if next == closing || next == b'\\' => length += 2,
            [byte, ..] if byte == closing => return (length + 1, true),
            _ => length += 1,
        }
    }
}

/// The entry of `table` that `word` names, in any letter case.
pub fn look_up<T: Copy>(table: &[(&str, T)], word: &[u8]) -> Option<T> {
    table.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(word)).map(|&(_, item)| item)
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    pub(super) fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    pub(super) fn peek_at(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.position + ahead).copied().unwrap_or(END)
    }

    pub(super) fn advance(&mut self, length: usize) {
        self.position += length;
        self.token_end = self.position;
    }

    #[inline]
    pub(super) fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.advance(length);
        &rest[..length]
    }

    pub(super) fn skip_blanks(&mut self) {
        let (text, mut position) = (self.text.as_bytes(), self.position);
        while matches!(text.get(position), Some(b' ' | b'\t')) {
            position += 1;
        }
        self.position = position;
    }

    /// Steps over blanks, and then over `byte` if that comes next.
    pub(super) fn accept(&mut self, byte: u8) -> bool {
        self.skip_blanks();
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    pub(super) fn expect(&mut self, byte: u8) -> Parsed<()> {
        match self.accept(byte) {
            true => Ok(()),
            false => Err(self.unexpected(&format!("expected `{}`", char::from(byte)))),
        }
    }

    #[inline]
    pub(super) fn word(&mut self) -> &'a [u8] {
        self.take_while(in_word)
    }

    /// Steps over a word if `table` has it.
    pub(super) fn accept_keyword<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.skip_blanks();
        let before = (self.position, self.token_end);
        let found = look_up(table, self.word());
        if found.is_none() {
            (self.position, self.token_end) = before;
        }
        found
    }

    pub(super) fn keyword<T: Copy>(&mut self, table: &[(&str, T)], what: &str) -> Parsed<T> {
        self.accept_keyword(table).ok_or_else(|| {
            let names: Vec<_> = table.iter().map(|(name, _)| *name).collect();
            self.unexpected(&format!("expected a {what}: {}", names.join(", ")))
        })
    }

    pub(super) fn name(&mut self) -> Parsed<Name> {
        self.skip_blanks();
        let start = self.position;
        self.position += usize::from(matches!(self.peek(), b'.' | b'@'));
        if self.word().is_empty() {
            self.position = start;
            return Err(self.unexpected("expected a name"));
        }
        Ok(self.name_from(start))
    }

    /// A run of `+` or of `-`.
    pub(super) fn anonymous_name(&mut self) -> Name {
        let (start, sign) = (self.position, self.peek());
        self.take_while(|byte| byte == sign);
        self.name_from(start)
    }

    pub(super) fn name_from(&mut self, start: usize) -> Name {
        let place = self.place_from(start);
        let text = self.slice(place);
        if !text.is_ascii() {
            self.check_letters(place);
        }
        Name { id: self.names.intern(text), place }
    }

    /// To ACME all that is not ASCII is a letter, so an instruction can turn into a label unnoticed.
    #[cold]
    fn check_letters(&mut self, place: Place) {
        let text = self.slice(place);
        if let Some(help) =
            text.chars().find_map(pasted_text_help).filter(|_| !text.trim().is_empty())
        {
            let message = format!("`{}` is read as one name", excerpt(text));
            self.warnings.push(ParseProblem::error(place, message).help(help));
        }
    }

    /// The text between the quote that comes next and `closing`, with any escapes left in it.
    pub(super) fn quoted(&mut self, closing: u8) -> Parsed<&'a str> {
        let start = self.position;
        let (length, is_closed) = quoted_length(self.rest(), closing);
        self.advance(length);
        if !is_closed {
            return Err(ParseProblem::error(
                self.place_from(start),
                "these quotes are never closed",
            ));
        }
        Ok(&self.text[start + 1..self.position - 1])
    }

    pub(super) fn at_end_of_file(&self) -> bool {
        self.position >= self.text.len()
    }

    pub(super) fn at_comment(&self) -> bool {
        starts_comment(self.rest())
    }

    #[inline]
    pub(super) fn at_statement_end(&self) -> bool {
        matches!(self.peek(), b'\n' | b'\r' | b':' | b'}')
            || self.at_comment()
            || self.at_end_of_file()
    }

    #[inline]
    pub(super) fn end_of_statement(&mut self) -> Parsed<()> {
        self.skip_blanks();
        match self.at_statement_end() {
            true => Ok(()),
            false => Err(self.unexpected("expected the end of the statement")),
        }
    }

    pub(super) fn skip_comment(&mut self) {
        self.position += comment_length(self.rest());
    }

    /// A lone carriage return ends a statement too, but editors do not count it as a line.
    pub(super) fn line_end(&mut self) {
        if self.peek() == b'\n' {
            (self.line, self.line_start) = (self.line + 1, self.position + 1);
        }
        self.position += 1;
    }

    /// Skips the rest of a faulty statement with any blocks it has.
    pub(super) fn skip_statement(&mut self) {
        let mut open = 0;
        while !(self.at_end_of_file() || open == 0 && self.at_statement_end()) {
            match self.peek() {
                b'\n' | b'\r' => self.line_end(),
                quote @ (b'"' | b'\'') => _ = self.quoted(quote),
                _ if self.at_comment() => self.skip_comment(),
                byte => {
                    open += i32::from(byte == b'{') - i32::from(byte == b'}');
                    self.position += 1;
                }
            }
        }
    }

    pub(super) fn place_from(&self, start: usize) -> Place {
        Place { start: start as u32, end: self.token_end.max(start) as u32 }
    }

    pub(super) fn slice(&self, place: Place) -> &'a str {
        &self.text[place.start as usize..place.end as usize]
    }

    /// An error about the word or character that comes next.
    #[cold]
    pub(super) fn unexpected(&self, message: &str) -> ParseProblem {
        let rest = self.rest();
        let word = rest.iter().take_while(|&&byte| in_word(byte)).count();
        let length = word.max(usize::from(!matches!(rest, [] | [b'\n' | b'\r', ..])));
        let place = Place { start: self.position as u32, end: (self.position + length) as u32 };
        // The character may have become part of the word before.
        let around = self.text.get(..place.end as usize).unwrap_or_default();
        let help = around[self.line_start.min(around.len())..]
            .chars()
            .rev()
            .take(80)
            .find_map(pasted_text_help);
        help.into_iter().fold(ParseProblem::error(place, message), ParseProblem::help)
    }
}

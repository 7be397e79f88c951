//! Walks along one line.

use crate::engine::{Columns, Problem, Result, excerpt, pasted_text_help};

/// A stretch of the line.
#[derive(Clone, Copy, Debug)]
pub struct Word<'t> {
    pub text: &'t str,
    pub columns: Columns,
}

impl Word<'_> {
    pub fn is(&self, other: &str) -> bool {
        self.text.eq_ignore_ascii_case(other)
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

/// All that a dialect may enclose a string in.
pub const QUOTES: &[u8] = b"'\"`";

const NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// Whether a name can go on with this byte.
pub fn continues_name(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | 0x0C)
}

/// Reads as 0 past the end of the line. It only ever stops on a character boundary.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'t> {
    pub line: &'t str,
    pub at: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(line: &'t str) -> Self {
        Self { line, at: 0 }
    }

    pub fn peek(&self) -> u8 {
        self.ahead(0)
    }

    pub fn ahead(&self, distance: usize) -> u8 {
        self.line.as_bytes().get(self.at + distance).copied().unwrap_or(0)
    }

    pub fn rest(&self) -> &'t str {
        &self.line[self.at..]
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(byte)))) }
    }

    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.line.as_bytes().get(self.at).is_some_and(|&byte| wanted(byte)) {
            self.at += 1;
        }
    }

    /// `wanted` must treat all bytes from `$80` up alike.
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> Word<'t> {
        let start = self.at;
        self.skip_while(wanted);
        self.since(start)
    }

    pub fn skip_space(&mut self) {
        self.skip_while(is_space);
    }

    #[must_use]
    pub fn after_space(mut self) -> Self {
        self.skip_space();
        self
    }

    /// Letters, digits, `_` and `$`.
    pub fn word(&mut self) -> Word<'t> {
        self.take_while(continues_name)
    }

    /// Everything up to white space, a comma or a comment.
    pub fn field(&mut self) -> Word<'t> {
        self.take_while(|byte| !is_space(byte) && byte != b',' && byte != b';')
    }

    /// A field, or what is between quotes.
    pub fn text(&mut self) -> Result<Word<'t>> {
        if QUOTES.contains(&self.peek()) { self.quoted() } else { Ok(self.field()) }
    }

    /// A comma and the space after it.
    pub fn comma(&mut self) -> bool {
        let found = self.eat(b',');
        if found {
            self.skip_space();
        }
        found
    }

    /// A comma with any space around it.
    pub fn spaced_comma(&mut self) -> bool {
        let mut next = self.after_space();
        let found = next.comma();
        if found {
            *self = next;
        }
        found
    }

    /// The text between the quotes that start here. A doubled quote is left doubled.
    pub fn quoted(&mut self) -> Result<Word<'t>> {
        let (start, quote) = (self.at, self.peek());
        self.at += 1;
        loop {
            self.skip_while(|byte| byte != quote);
            let inside = self.since(start + 1);
            if !self.eat(quote) {
                return Err(Problem::error("this string has no closing quote")
                    .at(self.since(start).columns));
            }
            if !self.eat(quote) {
                return Ok(inside);
            }
        }
    }

    pub fn since(&self, start: usize) -> Word<'t> {
        Word { text: &self.line[start..self.at], columns: Columns::new(start, self.at) }
    }

    pub fn at_space(&self) -> bool {
        is_space(self.peek())
    }

    /// Whether the operands are over.
    pub fn at_end(&self) -> bool {
        matches!(self.peek(), 0 | b';') || self.at_space()
    }

    pub fn at_comment_or_end(&self) -> bool {
        matches!(self.peek(), 0 | b';' | b'*')
    }

    pub fn at_operand_end(&self) -> bool {
        self.at_end() || self.peek() == b','
    }

    pub fn expect_end(&self) -> Result<()> {
        if self.at_end() { Ok(()) } else { Err(self.expected("the end of the operands")) }
    }

    /// An error that says what should be here and what is.
    #[cold]
    pub fn expected(&self, wanted: &str) -> Problem {
        let mut after = *self;
        let word = after.word().text;
        let found = match self.rest().chars().next() {
            None | Some(';') => "the line ends".into(),
            Some('\u{A0}') => "found a no-break space".into(),
            Some(_) if self.at_space() => "found a space".into(),
            Some(other) if other.is_control() => {
                format!("found the control character ${:02X}", u32::from(other))
            }
            Some(other) if word.is_empty() => format!("found `{other}`"),
            Some(_) => format!("found `{}`", excerpt(word)),
        };
        let columns = Columns::new(self.at, after.at.max(self.at + 1));
        let problem = Problem::error(format!("expected {wanted}, but {found}")).at(columns);
        match self.rest().chars().next() {
            Some(' ' | '\t') => {
                problem.help("a space ends the operands, and what follows is a comment")
            }
            Some('"' | '`' | '´' | '‘' | '’' | '“' | '”') => {
                problem.help("text goes between plain single quotes: 'like this'")
            }
            other => other.and_then(pasted_text_help).into_iter().fold(problem, Problem::help),
        }
    }
}

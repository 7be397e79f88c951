//! Splits a line into lexemes, for the assembler and for editors.

use std::ops::Range;

use crate::LineState;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lexeme {
    Name,
    Number(f64),
    /// In double quotes, perhaps after an `@`.
    String,
    Character(char),
    /// A reference to a multi-label, such as `!loop--`, which goes this many definitions forwards.
    MultiLabel(i32),
    Sign(Sign),
    Comment,
    UnclosedString,
    Stray,
}

/// An operator or a punctuation mark: one character, or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sign([u8; 2]);

impl Sign {
    pub const fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        Self([bytes[0], if bytes.len() > 1 { bytes[1] } else { 0 }])
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0[..1 + usize::from(self.0[1] != 0)]
    }
}

pub struct Lexer<'l> {
    line: &'l str,
    at: usize,
    state: &'l mut LineState,
}

impl<'l> Lexer<'l> {
    pub fn new(line: &'l str, state: &'l mut LineState) -> Self {
        Self { line, at: 0, state }
    }

    fn rest(&self) -> &'l [u8] {
        &self.line.as_bytes()[self.at..]
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) -> usize {
        let count = self.rest().iter().take_while(|&&byte| wanted(byte)).count();
        self.at += count;
        count
    }

    fn lexeme(&mut self) -> Lexeme {
        match self.rest() {
            _ if self.state.in_block_comment => self.block_comment(),
            [b'/', b'/', ..] => {
                self.at = self.line.len();
                Lexeme::Comment
            }
            [b'/', b'*', ..] => {
                self.at += 2;
                self.block_comment()
            }
            [b'0'..=b'9', ..] => self.decimal(),
            [first, ..] if is_name_byte(*first) => {
                self.skip_while(is_name_byte);
                Lexeme::Name
            }
            [b'$', digit, ..] if digit.is_ascii_hexdigit() => self.integer(16),
            [b'%', b'0' | b'1', ..] => self.integer(2),
            [b'"', ..] => self.string(false),
            [b'@', b'"', ..] => self.string(true),
            [b'\'', ..] => self.character(),
            [b'!', ..] if let Some(reference) = self.multi_label() => reference,
            _ => self.sign(),
        }
    }

    fn block_comment(&mut self) -> Lexeme {
        let end = memchr::memmem::find(self.rest(), b"*/");
        self.state.in_block_comment = end.is_none();
        self.at = end.map_or(self.line.len(), |end| self.at + end + 2);
        Lexeme::Comment
    }

    fn decimal(&mut self) -> Lexeme {
        let start = self.at;
        self.skip_while(|byte| byte.is_ascii_digit());
        if let [b'.', b'0'..=b'9', ..] = self.rest() {
            self.at += 1;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        self.line[start..self.at].parse().map_or(Lexeme::Stray, Lexeme::Number)
    }

    fn integer(&mut self, radix: u32) -> Lexeme {
        self.at += 1;
        let start = self.at;
        self.skip_while(|byte| char::from(byte).is_digit(radix));
        let value = u64::from_str_radix(&self.line[start..self.at], radix);
        value.map_or(Lexeme::Stray, |value| Lexeme::Number(value as f64))
    }

    fn string(&mut self, has_escapes: bool) -> Lexeme {
        self.at += 1 + usize::from(has_escapes);
        loop {
            match self.rest() {
                [] => return Lexeme::UnclosedString,
                [b'\\', _, ..] if has_escapes => self.at += 2,
                [b'"', ..] => {
                    self.at += 1;
                    return Lexeme::String;
                }
                _ => self.at += 1,
            }
        }
    }

    fn character(&mut self) -> Lexeme {
        self.at += 1;
        let inside = &self.line[self.at..];
        let escaped = inside.strip_prefix('\\').and_then(super::text::escape);
        let plain = inside.chars().next().map(|first| (first, &inside[first.len_utf8()..]));
        let closed =
            [escaped, plain].into_iter().flatten().find(|(_, rest)| rest.starts_with('\''));
        let Some((character, rest)) = closed else { return Lexeme::Stray };
        self.at = self.line.len() - rest.len() + 1;
        Lexeme::Character(character)
    }

    fn multi_label(&mut self) -> Option<Lexeme> {
        let name = self.rest()[1..].iter().take_while(|&&byte| is_name_byte(byte)).count();
        let sign = *self.rest().get(1 + name).filter(|sign| b"+-".contains(sign))?;
        self.at += 1 + name;
        let count = self.skip_while(|byte| byte == sign) as i32;
        Some(Lexeme::MultiLabel(if sign == b'+' { count } else { -count }))
    }

    fn sign(&mut self) -> Lexeme {
        let sign = match *self.rest() {
            [b'*', b'=', b'=', ..] => Sign([b'*', 0]),
            [first @ (b'+' | b'-' | b'*' | b'/' | b'<' | b'>' | b'=' | b'!'), b'=', ..] => {
                Sign([first, b'='])
            }
            [first @ (b'+' | b'-' | b'<' | b'>' | b'&' | b'|'), second, ..] if first == second => {
                Sign([first, second])
            }
            [first, ..] if b"+-*/<>=!&|^~?:;,.#@()[]{}".contains(&first) => Sign([first, 0]),
            _ => {
                self.at = self.line.ceil_char_boundary(self.at + 1);
                return Lexeme::Stray;
            }
        };
        self.at += sign.bytes().len();
        Lexeme::Sign(sign)
    }
}

impl Iterator for Lexer<'_> {
    type Item = (Lexeme, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_while(|byte| byte <= b' ');
        let start = self.at;
        (start < self.line.len()).then(|| (self.lexeme(), start..self.at))
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

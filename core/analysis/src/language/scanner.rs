//! One scanner for every language that is not assembly, driven by a table.

use trap15_asm::{Token, TokenKind};

pub struct Grammar {
    /// Each begins a comment that reaches to the end of the line.
    pub comment_marks: &'static [&'static str],
    /// The first that fits is taken.
    pub enclosed: &'static [Enclosed],
    /// Words, with spaces between.
    pub keywords: &'static str,
    pub types: &'static str,
    pub constants: &'static str,
    /// Whether a line may begin with a directive such as `#include`.
    pub has_preprocessor: bool,
    /// Whether there are `[tables]` and `keys =`.
    pub has_keys: bool,
}

/// A comment or a string between two marks.
pub struct Enclosed {
    pub open: &'static str,
    pub close: &'static str,
    pub kind: TokenKind,
    pub escapes: bool,
    pub spans_lines: bool,
}

impl Enclosed {
    /// The length of `inside` up to and with the closing mark, if it has one.
    fn closed_length(&self, inside: &str) -> Option<usize> {
        let mut at = 0;
        while let Some(rest @ [first, ..]) = inside.as_bytes().get(at..) {
            if rest.starts_with(self.close.as_bytes()) {
                return Some(at + self.close.len());
            }
            at += 1 + usize::from(self.escapes && *first == b'\\');
        }
        None
    }
}

impl Grammar {
    /// `open` is the index of the [`Enclosed`] that the line begins in, and then that of the next.
    pub fn scan_line(&self, line: &str, open: &mut Option<u8>) -> Vec<Token> {
        let (mut tokens, mut at) = (Vec::<Token>::new(), 0);
        let indentation = line.len() - line.trim_start().len();
        while let Some(first) = line[at..].chars().next() {
            let rest = &line[at..];
            let previous = tokens.last().map_or("", |token| token.text(line));
            let (length, kind) = if let Some(enclosed) = self.enclosed(rest, open) {
                enclosed
            } else if self.comment_marks.iter().any(|mark| rest.starts_with(mark)) {
                (rest.len(), TokenKind::Comment)
            } else if let Some(length) = self.heading(rest).filter(|_| at == indentation) {
                (length, TokenKind::Directive)
            } else if first == '<' && previous == "#include" {
                (rest.find('>').map_or(rest.len(), |end| end + 1), TokenKind::String)
            } else if first.is_alphanumeric() || first == '_' {
                self.word(rest, previous)
            } else {
                at += first.len_utf8();
                continue;
            };
            tokens.push(Token { bytes: at..at + length, kind });
            at += length;
        }
        tokens
    }

    /// The comment or string that is `open`, or else one that `rest` begins with.
    fn enclosed(&self, rest: &str, open: &mut Option<u8>) -> Option<(usize, TokenKind)> {
        let (index, start) = match open.take() {
            Some(index) => (usize::from(index), 0),
            None => {
                let index = self.enclosed.iter().position(|it| rest.starts_with(it.open))?;
                (index, self.enclosed[index].open.len())
            }
        };
        let enclosed = self.enclosed.get(index)?;
        let closed = enclosed.closed_length(&rest[start..]);
        *open = (closed.is_none() && enclosed.spans_lines).then_some(index as u8);
        Some((closed.map_or(rest.len(), |length| start + length), enclosed.kind))
    }

    /// The length of the preprocessor's directive, or the table's name, that a line begins with.
    fn heading(&self, text: &str) -> Option<usize> {
        if let Some(after) = text.strip_prefix('#').filter(|_| self.has_preprocessor) {
            let name = after.trim_start();
            return Some(text.len() - name.trim_start_matches(char::is_alphabetic).len());
        }
        // A row of a nested array may begin with a bracket too.
        let name = text.trim_start_matches('[').trim_start();
        let is_table =
            self.has_keys && text.starts_with('[') && name.starts_with(char::is_alphabetic);
        let after = text[text.find(']').filter(|_| is_table)?..].trim_start_matches(']');
        Some(text.len() - after.len())
    }

    fn word(&self, rest: &str, previous: &str) -> (usize, TokenKind) {
        let is_number = rest.starts_with(|first: char| first.is_ascii_digit());
        let goes_on = |(at, character): &(usize, char)| match character {
            '.' => is_number && rest[at + 1..].starts_with(|next: char| next.is_ascii_digit()),
            '-' => self.has_keys,
            _ => character.is_alphanumeric() || *character == '_',
        };
        let length = rest.char_indices().find(|it| !goes_on(it)).map_or(rest.len(), |(at, _)| at);
        let (word, after) = (&rest[..length], rest[length..].trim_start());
        let is_among = |words: &str| words.split(' ').any(|own| own == word);
        let kind = match () {
            () if self.has_keys && after.starts_with(['=', '.']) => TokenKind::Label,
            () if is_number || is_among(self.constants) => TokenKind::Number,
            () if is_among(self.keywords) => TokenKind::Directive,
            () if is_among(self.types) => TokenKind::Instruction,
            () if matches!(previous, "fn" | "#define") => TokenKind::Label,
            () if after.starts_with('(') => TokenKind::MacroCall,
            () => TokenKind::Symbol,
        };
        (length, kind)
    }
}

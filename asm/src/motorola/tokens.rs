//! The tokens of a line, found with the assembler's own [`Head`], [`Cursor`] and [`Rules`].

use std::borrow::Cow;

use super::cursor::{Cursor, Word, continues_name};
use super::head::Head;
use super::rules::Rules;
use crate::encode::m68000::{Mnemonic, Size, operand_counts};
use crate::{Token, TokenKind, WordKind};

#[rustfmt::skip]
pub const REGISTERS: [&str; 21] = [
    "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7",
    "sp", "pc", "sr", "ccr", "usp",
];

pub fn is_register(word: &str) -> bool {
    word.len() <= 3 && REGISTERS.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// What follows an operation. That decides where its comment begins, which needs no mark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    None,
    /// A list that ends at a space.
    List,
    /// One expression, which may have spaces around its operators.
    SpacedExpression,
    /// The name of a file, and then perhaps a list.
    FileName,
    /// The words and comparisons of structured control.
    Condition,
}

impl Operands {
    pub fn of_instruction(mnemonic: Mnemonic) -> Self {
        if *operand_counts(mnemonic.op).end() == 0 { Self::None } else { Self::List }
    }
}

/// What a dialect's built-in word is, and what follows it.
pub type LookUp = fn(&str) -> Option<(WordKind, Operands)>;

struct Scanner<'t> {
    rules: &'t Rules,
    look_up: LookUp,
    cursor: Cursor<'t>,
    tokens: Vec<Token>,
}

pub fn tokens(line: &str, rules: &Rules, look_up: LookUp) -> Vec<Token> {
    let line = with_parameters_as_letters(line);
    let mut scanner = Scanner { rules, look_up, cursor: Cursor::new(&line), tokens: Vec::new() };
    let operands = scanner.head();
    scanner.operands(operands);
    scanner.cursor.skip_space();
    let start = std::mem::replace(&mut scanner.cursor.at, line.len());
    scanner.push(start, TokenKind::Comment);
    scanner.tokens
}

/// The assembler never sees `\1` or `\@`, since a macro's arguments are put in first. Here two
/// underscores stand in for each, so that `loop\@` is one name and no column moves.
fn with_parameters_as_letters(line: &str) -> Cow<'_, str> {
    let mut replaced = Cow::from(line);
    for at in memchr::memchr_iter(b'\\', line.as_bytes()) {
        // After a name, a backslash and a letter are a remainder or a qualified local label.
        let follows_name = at > 0 && continues_name(line.as_bytes()[at - 1]);
        if line.as_bytes().get(at + 1).is_some_and(|&next| {
            next == b'@' || next.is_ascii_digit() || next.is_ascii_alphabetic() && !follows_name
        }) {
            replaced.to_mut().replace_range(at..at + 2, "__");
        }
    }
    replaced
}

impl Scanner<'_> {
    /// Adds a token from `start` up to the cursor, unless that is empty.
    fn push(&mut self, start: usize, kind: TokenKind) {
        if start < self.cursor.at {
            self.tokens.push(Token { bytes: start..self.cursor.at, kind });
        }
    }

    fn push_word(&mut self, word: Word, kind: TokenKind) {
        let bytes = word.columns.start as usize..word.columns.end as usize;
        self.tokens.push(Token { bytes, kind });
    }

    fn head(&mut self) -> Operands {
        let mut head = Head::empty(&self.cursor);
        // A faulty line still has the parts that were read before the fault.
        let is_faulty = head.read(&mut self.cursor, self.rules).is_err();
        if let Some(label) = head.label {
            self.push_word(label, TokenKind::Label);
        }
        if head.operation.is_empty() {
            return if is_faulty { Operands::List } else { Operands::None };
        }
        let Some((word, operands)) = (self.look_up)(head.operation.text) else {
            self.push_word(head.operation, TokenKind::MacroCall);
            return Operands::List;
        };
        let kind = match word {
            WordKind::Mnemonic => TokenKind::Instruction,
            _ => TokenKind::Directive,
        };
        self.push_word(Word { columns: head.columns(), ..head.operation }, kind);
        operands
    }

    /// Stops where the comment begins.
    fn operands(&mut self, operands: Operands) {
        match operands {
            Operands::None => return,
            Operands::FileName if !self.cursor.at_end() => {
                let start = self.cursor.at;
                // A name whose quote is never closed reaches to the end of the line.
                let _ = self.cursor.text();
                self.push(start, TokenKind::String);
            }
            _ => {}
        }
        let mut depth = 0;
        while !matches!(self.cursor.peek(), 0 | b';') {
            if self.cursor.at_space() {
                if depth <= 0 && !self.goes_on_after_space(operands) {
                    return;
                }
                self.cursor.skip_space();
                continue;
            }
            let next = self.cursor.peek();
            depth +=
                i32::from(matches!(next, b'(' | b'[')) - i32::from(matches!(next, b')' | b']'));
            if self.part(operands) == Operands::None {
                return;
            }
        }
    }

    fn goes_on_after_space(&self, operands: Operands) -> bool {
        let next = self.cursor.after_space();
        let previous = self.cursor.line.as_bytes()[..self.cursor.at].last().copied().unwrap_or(0);
        let is_operator = |first, second| (self.rules.operator)(first, second).is_some();
        match operands {
            _ if previous == b',' || next.peek() == b',' => true,
            _ if next.peek() == b'*' => false,
            Operands::Condition => true,
            Operands::SpacedExpression => {
                is_operator(next.peek(), next.ahead(1))
                    || previous != b'*' && is_operator(previous, 0)
            }
            _ => false,
        }
    }

    /// Takes one number, string or name, or steps over a punctuation mark. Gives what follows it.
    fn part(&mut self, operands: Operands) -> Operands {
        let (start, mut following) = (self.cursor.at, operands);
        let previous = self.cursor.line.as_bytes()[..start].last().copied().unwrap_or(0);
        let is_remainder =
            self.cursor.peek() == b'%' && (continues_name(previous) || previous == b')');
        if self.rules.is_quote(self.cursor.peek()) {
            // A string whose quote is never closed reaches to the end of the line.
            let _ = self.cursor.quoted();
            self.push(start, TokenKind::String);
        } else if self.rules.radix_at(self.cursor).is_some() && !is_remainder {
            self.cursor.at += 1;
            self.cursor.word();
            self.push(start, TokenKind::Number);
        } else if let Some(name) = self.rules.name(&mut self.cursor) {
            let is_condition = operands == Operands::Condition;
            let kind = match is_condition.then(|| (self.look_up)(name.text)).flatten() {
                _ if is_register(name.text) => TokenKind::Register,
                Some((WordKind::Keyword, after)) => {
                    following = after;
                    TokenKind::Directive
                }
                _ if is_condition && (previous == b'<' || name.is("and") || name.is("or")) => {
                    TokenKind::Directive
                }
                _ => TokenKind::Symbol,
            };
            self.push(start, kind);
        } else {
            let mark = self.cursor.rest().chars().next();
            self.cursor.at += mark.map_or(0, char::len_utf8);
            if mark != Some(')') {
                return following;
            }
        }
        self.skip_size();
        following
    }

    fn skip_size(&mut self) {
        let cursor = &mut self.cursor;
        let is_size =
            Size::from_letter(cursor.ahead(1)).is_some() && !continues_name(cursor.ahead(2));
        if cursor.peek() == b'.' && is_size {
            cursor.at += 2;
        }
    }
}

//! The tokens of a line, found with the parser's own steps.

use super::super::classify;
use super::directive::{DIRECTIVES, Keyword};
use super::scan::{self, in_word, starts_word};
use crate::encode::mos6510::{Mnemonic, Processor};
use crate::{Token, TokenKind, WordKind};

/// What can come next on the line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Statement,
    /// The rest of a statement, after its label.
    Command,
    FileName,
    Operands,
}

struct Scanner<'t> {
    line: &'t str,
    position: usize,
    tokens: Vec<Token>,
}

pub fn tokens(line: &str) -> Vec<Token> {
    let mut scanner = Scanner { line, position: 0, tokens: Vec::new() };
    let mut expected = Expected::Statement;
    while let rest @ [first, ..] = scanner.rest() {
        match (first, expected) {
            (b' ' | b'\t', _) => scanner.position += 1,
            (b':' | b'{' | b'}' | b'\r', _) => {
                scanner.position += 1;
                expected = Expected::Statement;
            }
            _ if scan::starts_comment(rest) => {
                scanner.take(scan::comment_length(rest), TokenKind::Comment);
            }
            (_, Expected::Statement | Expected::Command) => expected = scanner.command(expected),
            (b'<', Expected::FileName) => {
                scanner.take(scan::quoted_length(rest, b'>').0, TokenKind::String);
                expected = Expected::Operands;
            }
            _ => {
                scanner.operand();
                expected = Expected::Operands;
            }
        }
    }
    scanner.tokens
}

impl<'t> Scanner<'t> {
    fn rest(&self) -> &'t [u8] {
        &self.line.as_bytes()[self.position..]
    }

    fn take(&mut self, length: usize, kind: TokenKind) {
        self.tokens.push(Token { bytes: self.position..self.position + length, kind });
        self.position += length;
    }

    /// The next byte, and those after it that are wanted.
    fn run(&self, wanted: impl Fn(u8) -> bool) -> &'t str {
        let length = 1 + self.rest()[1..].iter().take_while(|&&byte| wanted(byte)).count();
        &self.line[self.position..][..length]
    }

    /// Takes the first word of a statement, or the one after its label.
    fn command(&mut self, expected: Expected) -> Expected {
        let may_be_label = expected == Expected::Statement;
        match *self.rest() {
            [b'!', ..] => {
                let word = self.run(in_word);
                self.take(word.len(), TokenKind::Directive);
                if let Some(Keyword::Source | Keyword::Binary | Keyword::ConversionTable) =
                    scan::look_up(DIRECTIVES, word.as_bytes())
                {
                    return Expected::FileName;
                }
            }
            [b'=', ..] => self.take(1, TokenKind::Directive),
            [b'*', ref rest @ ..] if rest.trim_ascii_start().starts_with(b"=") => {
                self.take(1, TokenKind::Directive);
                return Expected::Command;
            }
            [b'+', next, ..] if scan::starts_name(next) => {
                self.take(1, TokenKind::MacroCall);
                self.take(self.run(in_word).len(), TokenKind::MacroCall);
            }
            [sign @ (b'+' | b'-'), ..] if may_be_label => {
                self.take(self.run(|byte| byte == sign).len(), TokenKind::Label);
                return Expected::Command;
            }
            [first, ..] if scan::starts_name(first) && !first.is_ascii_digit() => {
                let word = self.run(in_word);
                let kind = self.kind_of_first_word(word, may_be_label);
                self.take(word.len(), kind);
                if kind == TokenKind::Label {
                    return Expected::Command;
                }
            }
            _ => {}
        }
        Expected::Operands
    }

    fn kind_of_first_word(&self, word: &str, may_be_label: bool) -> TokenKind {
        let after = self.rest()[word.len()..].trim_ascii_start();
        // Whether `top` is a mnemonic depends on `!cpu`, which one line cannot know.
        let looks_like_label = self.position == 0 || after.starts_with(b"=");
        let is_universal = Processor::Mos6502.instructions().mnemonic(word.as_bytes()).is_some();
        let follows_block = self.line[..self.position].trim_end().ends_with('}');
        if is_universal || !looks_like_label && Mnemonic::parse(word.as_bytes()).is_some() {
            TokenKind::Instruction
        } else if follows_block && classify(word) == Some(WordKind::Keyword) {
            TokenKind::Directive
        } else if may_be_label {
            TokenKind::Label
        } else {
            TokenKind::MacroCall
        }
    }

    /// Takes one number, string or name, or steps over a punctuation mark.
    fn operand(&mut self) {
        match *self.rest() {
            [quote @ (b'"' | b'\''), ..] => {
                self.take(scan::quoted_length(self.rest(), quote).0, TokenKind::String);
            }
            [b'%', b'0' | b'1' | b'.' | b'#', ..] => {
                let digits = self.run(|byte| matches!(byte, b'0' | b'1' | b'.' | b'#'));
                self.take(digits.len(), TokenKind::Number);
            }
            [b'0'..=b'9' | b'$', ..] | [b'.', b'0'..=b'9', ..] => {
                self.take(self.run(|byte| in_word(byte) || byte == b'.').len(), TokenKind::Number);
            }
            [first, ..] if starts_word(first) || matches!(first, b'.' | b'@') => {
                let name = self.run(in_word);
                // Symbols may be called x and y too.
                let is_index = self.line[..self.position].trim_end().ends_with(',')
                    && classify(name) == Some(WordKind::Register)
                    && self.is_in_instruction();
                self.take(
                    name.len(),
                    if is_index { TokenKind::Register } else { TokenKind::Symbol },
                );
            }
            _ => self.position += 1,
        }
    }

    /// An instruction's address has only a few tokens, so only those are looked through.
    fn is_in_instruction(&self) -> bool {
        let mut latest = self.tokens.iter().rev().take(32).map(|token| token.kind);
        latest.find(|&kind| kind.is_built_in_operation() || kind == TokenKind::MacroCall)
            == Some(TokenKind::Instruction)
    }
}

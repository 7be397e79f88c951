//! Splits one line of source into its parts, without assembling. Any text gives an answer.

use std::ops::Range;

use trap15_asm::{Dialect, WordKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name being defined.
    Label,
    Instruction,
    /// A directive, or a word of structured control.
    Directive,
    /// An operation that is not built in.
    MacroCall,
    Register,
    /// A name being used.
    Symbol,
    Number,
    String,
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub bytes: Range<usize>,
    pub kind: TokenKind,
}

/// The tokens of a line, in order. Spaces and punctuation lie between them.
pub fn tokens(dialect: Dialect, line: &str) -> Vec<Token> {
    let mut scanner = Scanner { dialect, line, at: 0, tokens: Vec::new() };
    match dialect {
        Dialect::Easy68k | Dialect::Devpac => scanner.motorola_line(),
        Dialect::Acme => scanner.acme_line(),
    }
    scanner.tokens
}

/// Operations after which everything is comment.
const WITHOUT_OPERANDS: &[&str] = &[
    "nop", "rts", "rte", "rtr", "reset", "trapv", "illegal", "simhalt", "endm", "endc", "mexit",
    "even", "else", "endi", "endw", "endf", "repeat",
];

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '@' | '\\' | '$')
}

struct Scanner<'a> {
    dialect: Dialect,
    line: &'a str,
    at: usize,
    tokens: Vec<Token>,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.line[self.at..]
    }

    fn skip_spaces(&mut self) {
        self.at = self.line.len() - self.rest().trim_start().len();
    }

    /// The next character, whatever it is, and those after it that `continues` accepts.
    fn run(&self, continues: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let end = rest.char_indices().skip(1).find(|&(_, character)| !continues(character));
        &rest[..end.map_or(rest.len(), |(end, _)| end)]
    }

    fn take(&mut self, text: &str, kind: TokenKind) {
        if !text.is_empty() {
            self.tokens.push(Token { bytes: self.at..self.at + text.len(), kind });
            self.at += text.len();
        }
    }

    /// Skips spaces, and returns whether the line is over or the rest of it is a comment.
    fn ends_with_comment(&mut self, marks: &[char]) -> bool {
        self.skip_spaces();
        if self.rest().starts_with(marks) {
            self.take(self.rest(), TokenKind::Comment);
        }
        self.rest().is_empty()
    }

    fn operation_kind(&self, word: &str) -> Option<TokenKind> {
        match self.dialect.classify(word)? {
            WordKind::Mnemonic => Some(TokenKind::Instruction),
            WordKind::Directive | WordKind::Keyword => Some(TokenKind::Directive),
            WordKind::Register => None,
        }
    }

    fn motorola_line(&mut self) {
        if self.ends_with_comment(&['*', ';']) {
            return;
        }
        let first = self.run(is_name_character);
        let after = &self.rest()[first.len()..];
        if self.at == 0 || after.starts_with(':') || after.trim_start().starts_with('=') {
            self.take(first, TokenKind::Label);
            self.at = self.line.len() - after.trim_start_matches(':').len();
            if self.ends_with_comment(&['*', ';']) {
                return;
            }
        }
        let operation =
            if self.rest().starts_with('=') { "=" } else { self.run(is_name_character) };
        let unknown = if operation == "=" { TokenKind::Directive } else { TokenKind::MacroCall };
        self.take(operation, self.operation_kind(operation).unwrap_or(unknown));
        self.skip_spaces();
        if !WITHOUT_OPERANDS.iter().any(|word| word.eq_ignore_ascii_case(operation)) {
            self.motorola_operands(self.dialect.classify(operation) == Some(WordKind::Keyword));
        }
        self.ends_with_comment(&[]);
        self.take(self.rest(), TokenKind::Comment);
    }

    /// Stops where the comment begins, which in EASy68K needs no mark.
    fn motorola_operands(&mut self, is_structured: bool) {
        let mut depth = 0;
        while let Some(next) = self.rest().chars().next().filter(|&next| next != ';') {
            if !next.is_whitespace() {
                depth += i32::from(next == '(') - i32::from(next == ')');
                self.operand_part(is_structured);
                continue;
            }
            let follows_comma = self.line[..self.at].ends_with(',');
            self.skip_spaces();
            let rest = self.rest();
            let is_arithmetic = self.dialect == Dialect::Devpac
                && (rest.starts_with(['+', '-', '/', '|', '&', '<', '>'])
                    || self.line[..self.at].trim_end().ends_with(['-', '/', '|', '&', '<', '>']));
            let is_joined = follows_comma || rest.starts_with(',') || is_arithmetic || depth > 0;
            if !(is_joined || is_structured && !rest.starts_with('*')) {
                return;
            }
        }
    }

    /// One number, string, name or punctuation mark.
    fn operand_part(&mut self, is_structured: bool) {
        let rest = self.rest();
        let mut characters = rest.chars();
        let (Some(first), second) = (characters.next(), characters.next()) else { return };
        let starts_number = first.is_ascii_digit()
            || (first == '$' && second.is_some_and(|digit| digit.is_ascii_hexdigit()))
            || (matches!(first, '%' | '@') && second.is_some_and(|digit| digit.is_ascii_digit()));
        if matches!(first, '\'' | '"') {
            let mut is_escaped = false;
            let closes = |next: char| {
                let escapes = next == '\\' && self.dialect == Dialect::Acme && !is_escaped;
                !std::mem::replace(&mut is_escaped, escapes) && next == first
            };
            let end = rest[1..].find(closes).map_or(rest.len(), |length| length + 2);
            self.take(&rest[..end], TokenKind::String);
        } else if first == '%' && matches!(second, Some('.' | '#')) {
            self.take(self.run(|bit| matches!(bit, '.' | '#')), TokenKind::Number);
        } else if starts_number {
            let number = self.run(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '$'));
            let is_local_label = number.ends_with('$');
            self.take(number, if is_local_label { TokenKind::Symbol } else { TokenKind::Number });
        } else if is_name_character(first) {
            let name = self.run(is_name_character);
            // ACME allows symbols called x and y.
            let may_be_register =
                self.dialect != Dialect::Acme || self.line[..self.at].trim_end().ends_with(',');
            let is_condition = self.line[..self.at].ends_with('<');
            let kind = match self.dialect.classify(name) {
                Some(WordKind::Register) if may_be_register => TokenKind::Register,
                word if is_structured && (word.is_some() || is_condition) => TokenKind::Directive,
                _ => TokenKind::Symbol,
            };
            self.take(name, kind);
        } else {
            self.at += first.len_utf8();
        }
    }

    fn acme_line(&mut self) {
        let mut starts_statement = true;
        while !self.ends_with_comment(&[';']) {
            let rest = self.rest();
            if rest.starts_with("//") {
                self.take(rest, TokenKind::Comment);
            } else if rest.starts_with([':', '{', '}']) {
                self.at += 1;
                starts_statement = true;
            } else if starts_statement {
                starts_statement = self.acme_statement_word() == TokenKind::Label;
            } else {
                self.operand_part(false);
            }
        }
    }

    fn acme_statement_word(&mut self) -> TokenKind {
        let word = if self.rest().starts_with('=') { "=" } else { self.run(is_name_character) };
        let (word, kind) = match word {
            "+" | "-" => (self.run(|sign| word.starts_with(sign)), TokenKind::Label),
            "=" | "*" | "else" => (word, TokenKind::Directive),
            _ if word.starts_with('!') => (word, TokenKind::Directive),
            _ if word.starts_with('+') => (word, TokenKind::MacroCall),
            _ if self.operation_kind(word) == Some(TokenKind::Instruction) => {
                (word, TokenKind::Instruction)
            }
            _ => (word, TokenKind::Label),
        };
        self.take(word, kind);
        kind
    }
}

//! Tells editors what each lexeme of a line is.

use std::ops::Range;

use super::lexer::{Lexeme, Lexer};
use super::mnemonics::{Mode, Operation, PROCESSORS};
use super::parse::DIRECTIVES;
use super::{KEYWORDS, preprocessor};
use crate::{LineState, Token, TokenKind};

/// The directives whose first name is one that they define.
const DEFINING: [&str; 10] = [
    ".const",
    ".define",
    ".filenamespace",
    ".function",
    ".label",
    ".macro",
    ".namespace",
    ".pseudocommand",
    ".struct",
    ".var",
];

pub fn scan_line(line: &str, state: &mut LineState) -> Vec<Token> {
    let lexemes: Vec<_> = Lexer::new(line, state).collect();
    let mut scanner =
        Scanner { line, tokens: Vec::new(), starts_statement: true, ..Scanner::default() };
    let mut rest = &lexemes[..];
    while let Some(((lexeme, bytes), after)) = rest.split_first() {
        let kind = match lexeme {
            Lexeme::Name => scanner.name(bytes.clone()),
            Lexeme::Sign(sign) => scanner.sign(sign.bytes(), bytes.clone()),
            Lexeme::Comment => Some((TokenKind::Comment, bytes.clone())),
            Lexeme::Number(_) => Some((TokenKind::Number, bytes.clone())),
            Lexeme::MultiLabel(_) => Some((TokenKind::Symbol, bytes.clone())),
            Lexeme::String | Lexeme::UnclosedString | Lexeme::Character(_) => {
                Some((TokenKind::String, bytes.clone()))
            }
            Lexeme::Stray => None,
        };
        rest = after;
        if let Some((kind, bytes)) = kind {
            // A directive or a suffixed mnemonic is several lexemes.
            rest = &rest[rest.iter().take_while(|(_, next)| next.end <= bytes.end).count()..];
            scanner.add(Token { bytes, kind });
        }
    }
    scanner.tokens
}

#[derive(Default)]
struct Scanner<'l> {
    line: &'l str,
    tokens: Vec<Token>,
    starts_statement: bool,
    /// The directive or operation that the current statement began with.
    operation: &'l str,
    brackets: u32,
}

type Found = Option<(TokenKind, Range<usize>)>;

impl<'l> Scanner<'l> {
    fn add(&mut self, token: Token) {
        let text = token.text(self.line);
        match token.kind {
            TokenKind::Comment => {}
            TokenKind::Label if self.starts_statement => {}
            TokenKind::Directive | TokenKind::Instruction | TokenKind::MacroCall => {
                (self.operation, self.starts_statement) = (text, text == "else");
            }
            _ => self.starts_statement = false,
        }
        self.tokens.push(token);
    }

    /// The end of the word that begins at `start`.
    fn word_end(&self, start: usize) -> usize {
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        start + self.line.as_bytes()[start..].iter().copied().take_while(is_part).count()
    }

    fn sign(&mut self, sign: &[u8], bytes: Range<usize>) -> Found {
        let word = bytes.start..self.word_end(bytes.end);
        let text = &self.line[word.clone()];
        match sign {
            b"." if self.starts_statement && text.len() > 1 => {
                let is_known = DIRECTIVES.contains(&text);
                return is_known.then_some((TokenKind::Directive, word));
            }
            b"#" if self.tokens.is_empty() && preprocessor::DIRECTIVES.contains(&text) => {
                return Some((TokenKind::Directive, word));
            }
            b"!" if self.starts_statement && self.line[word.end..].starts_with(':') => {
                return Some((TokenKind::Label, word));
            }
            b"*" | b"*=" if self.starts_statement => {
                return Some((TokenKind::Directive, bytes.start..bytes.start + 1));
            }
            b"(" | b"[" => self.brackets += 1,
            b")" | b"]" => {
                self.brackets = self.brackets.saturating_sub(1);
                let has_body =
                    matches!(self.operation, ".if" | ".for" | ".while" | ".macro" | ".function");
                self.starts_statement = self.brackets == 0 && has_body;
            }
            b";" | b"}" => self.starts_statement = self.brackets == 0,
            b"{" => self.starts_statement = !matches!(self.operation, ".enum" | ".struct"),
            _ => {}
        }
        None
    }

    fn name(&mut self, bytes: Range<usize>) -> Found {
        let (text, before, after) =
            (&self.line[bytes.clone()], &self.line[..bytes.start], &self.line[bytes.end..]);
        let last = self.tokens.last().map(|token| (token.kind, token.text(self.line)));
        let is_mnemonic = PROCESSORS.iter().any(|&(_, on)| Operation::named(text, on).is_some());
        let follows_mnemonic = matches!(last, Some((TokenKind::Instruction, _)));
        let kind = match text {
            _ if (self.starts_statement || follows_mnemonic) && after.starts_with(':') => {
                TokenKind::Label
            }
            _ if self.starts_statement && is_mnemonic && !before.ends_with(" :") => {
                let end =
                    if after.starts_with('.') { self.word_end(bytes.end + 1) } else { bytes.end };
                let has_suffix =
                    self.line.get(bytes.end + 1..end).and_then(Mode::from_suffix).is_some();
                return Some((
                    TokenKind::Instruction,
                    bytes.start..if has_suffix { end } else { bytes.end },
                ));
            }
            "else" => TokenKind::Directive,
            // What follows a dot there is a directive of some other assembler.
            _ if self.starts_statement && before.ends_with('.') => TokenKind::Symbol,
            _ if self.starts_statement => TokenKind::MacroCall,
            _ if matches!(last, Some((TokenKind::Directive, word)) if DEFINING.contains(&word))
                || matches!(last, Some((_, "var" | "const"))) =>
            {
                TokenKind::Label
            }
            "x" | "y" | "X" | "Y"
                if before.trim_end().ends_with(',')
                    && !self.operation.starts_with('.')
                    && !self.is_in_call() =>
            {
                TokenKind::Register
            }
            _ if KEYWORDS.contains(&text) => {
                self.tokens.push(Token { bytes, kind: TokenKind::Directive });
                return None;
            }
            _ => TokenKind::Symbol,
        };
        Some((kind, bytes))
    }

    /// Whether the statement is a macro call, whose arguments are no operands.
    fn is_in_call(&self) -> bool {
        let call = self.tokens.iter().rfind(|token| token.text(self.line) == self.operation);
        call.is_some_and(|it| {
            it.kind == TokenKind::MacroCall && self.line[it.bytes.end..].starts_with('(')
        })
    }
}

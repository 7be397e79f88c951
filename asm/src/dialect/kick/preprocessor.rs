//! Follows `#if` and `#import`, and turns the lines that remain into one list of tokens.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::lexer::{Lexeme, Lexer, Sign};
use super::locate::locate;
use super::text::unquote;
use super::tree::{Name, Tree};
use crate::engine::limits::{INCLUDE_DEPTH, check_nesting};
use crate::engine::{Engine, Problem, Result, excerpt, pasted_text_help};
use crate::{FileId, Line, LineState, Span};

pub const DIRECTIVES: [&str; 9] =
    ["#define", "#elif", "#else", "#endif", "#if", "#import", "#importif", "#importonce", "#undef"];

/// The memory that a token and its share of the tree take, for the budget.
const TOKEN_COST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Name(Name),
    Number(f64),
    String(Name),
    Character(char),
    MultiLabel(Name, i32),
    Sign(Sign),
    /// Text that is no token. It has been reported.
    Faulty,
    LineEnd,
    /// The tokens of an imported file follow, up to a [`Kind::FileEnd`].
    FileStart(Name),
    FileEnd,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

type Lexemes<'l> = &'l [(Lexeme, Range<usize>)];

/// An `#if` that has not ended yet.
struct Condition {
    span: Span,
    is_active: bool,
    /// One of its branches has been taken, or none may be.
    is_settled: bool,
}

struct Preprocessor<'p, 'e> {
    engine: &'p mut Engine<'e>,
    tree: &'p mut Tree,
    tokens: Vec<Token>,
    defined: FxHashSet<String>,
    imported_once: FxHashSet<FileId>,
    depth: u32,
}

/// The tokens of the main file and its imports. The last is a [`Kind::FileEnd`].
pub fn tokens(engine: &mut Engine, tree: &mut Tree) -> Vec<Token> {
    let defined = engine.options.defines.iter().map(|(name, _)| name.clone()).collect();
    let (tokens, imported_once) = Default::default();
    let mut preprocessor = Preprocessor { engine, tree, tokens, defined, imported_once, depth: 0 };
    preprocessor.read(FileId::MAIN);
    preprocessor.tokens
}

impl Preprocessor<'_, '_> {
    fn read(&mut self, file: FileId) {
        let source = self.engine.sources.file(file).text.clone();
        let source = &source[self.engine.sources.body(file)];
        let (mut state, mut lexemes) = (LineState::default(), Vec::new());
        let mut conditions: Vec<Condition> = Vec::new();
        let mut end = Span { line: Line { file, number: 1 }, start: 0, end: 0 };
        for (text, number) in source.lines().zip(1..) {
            let line = Line { file, number };
            end = span(line, text.len()..text.len());
            let is_active = conditions.last().is_none_or(|condition| condition.is_active);
            let began_in_comment = state.in_block_comment;
            lexemes.clear();
            lexemes.extend(Lexer::new(text, &mut state).filter(|it| it.0 != Lexeme::Comment));
            let whole = span(line, text.len() - text.trim_start().len()..text.len());
            let spent = self.engine.budget.spend(text.len() + TOKEN_COST * (lexemes.len() + 1));
            let outcome = spent.and_then(|()| match &lexemes[..] {
                [(Lexeme::Sign(sign), _), (Lexeme::Name, name), rest @ ..]
                    if *sign == Sign::of("#") =>
                {
                    self.directive(&text[name.clone()], (text, rest), whole, &mut conditions)
                }
                _ if is_active => self.ordinary_line(text, &lexemes, whole),
                _ => Ok(()),
            });
            if let Err(problem) = outcome {
                self.tree.report(whole, problem);
            }
            // A comment of several lines puts off the end of the statement before it.
            let is_open = || self.tokens.last().is_some_and(|last| last.kind != Kind::LineEnd);
            if !state.in_block_comment && (!lexemes.is_empty() || began_in_comment && is_open()) {
                self.tokens.push(Token { kind: Kind::LineEnd, span: end });
            }
            if self.tree.is_abandoned {
                break;
            }
        }
        for condition in conditions {
            self.tree.report(condition.span, Problem::warning("this `#if` has no `#endif`"));
        }
        self.tokens.push(Token { kind: Kind::FileEnd, span: end });
    }

    fn directive(
        &mut self,
        name: &str,
        (text, rest): (&str, Lexemes),
        whole: Span,
        conditions: &mut Vec<Condition>,
    ) -> Result<()> {
        let is_active = conditions.last().is_none_or(|condition| condition.is_active);
        let unmatched = || Problem::error(format!("there is no `#if` before this `#{name}`"));
        match (name, rest) {
            ("if", _) => {
                let holds = if is_active { self.holds(text, rest) } else { Ok(false) };
                let is_taken = matches!(holds, Ok(true));
                let is_settled = is_taken || !is_active;
                conditions.push(Condition { span: whole, is_active: is_taken, is_settled });
                holds?;
            }
            ("elif" | "else", _) => {
                let condition = conditions.last_mut().ok_or_else(unmatched)?;
                condition.is_active = false;
                if !condition.is_settled && (name == "else" || self.holds(text, rest)?) {
                    (condition.is_active, condition.is_settled) = (true, true);
                }
            }
            ("endif", _) => _ = conditions.pop().ok_or_else(unmatched)?,
            _ if !is_active => {}
            ("define", [(Lexeme::Name, symbol)]) => {
                self.defined.insert(text[symbol.clone()].to_owned());
            }
            ("undef", [(Lexeme::Name, symbol)]) => drop(self.defined.remove(&text[symbol.clone()])),
            ("define" | "undef", _) => {
                return Err(Problem::error(format!("`#{name}` takes one name, and no value"))
                    .help("give a name a value with `.const`"));
            }
            ("importonce", _) => drop(self.imported_once.insert(whole.line.file)),
            ("import", [(Lexeme::String, file)]) => self.import(&text[file.clone()], whole)?,
            ("importif", [condition @ .., (Lexeme::String, file)]) => {
                if self.holds(text, condition)? {
                    self.import(&text[file.clone()], whole)?;
                }
            }
            ("import" | "importif", _) => {
                return Err(Problem::error("this needs a file's name in double quotes"));
            }
            _ => {
                let word = format!("#{}", excerpt(name));
                return Err(Problem::error(format!("`{word}` is not a preprocessor directive"))
                    .suggest(&word, DIRECTIVES.into_iter()));
            }
        }
        Ok(())
    }

    /// Keeps a line's tokens. The older `.import source` and `.importonce` may be among them.
    fn ordinary_line(&mut self, text: &str, mut lexemes: Lexemes, whole: Span) -> Result<()> {
        let is = |(_, range): &(Lexeme, Range<usize>), word: &str| &text[range.clone()] == word;
        loop {
            lexemes = match lexemes {
                [] => return Ok(()),
                [dot, word, kind, (Lexeme::String, file), rest @ ..]
                    if is(dot, ".") && is(word, "import") && is(kind, "source") =>
                {
                    self.import(&text[file.clone()], whole)?;
                    rest
                }
                [dot, word, rest @ ..] if is(dot, ".") && is(word, "importonce") => {
                    self.imported_once.insert(whole.line.file);
                    rest
                }
                [(lexeme, range), rest @ ..] => {
                    let span = span(whole.line, range.clone());
                    let kind = self.kind(*lexeme, &text[range.clone()]).unwrap_or_else(|problem| {
                        self.tree.report(span, problem);
                        Kind::Faulty
                    });
                    self.tokens.push(Token { kind, span });
                    rest
                }
            };
        }
    }

    fn kind(&mut self, lexeme: Lexeme, text: &str) -> Result<Kind> {
        Ok(match lexeme {
            Lexeme::Name => Kind::Name(self.tree.intern(text)),
            Lexeme::Number(value) => Kind::Number(value),
            Lexeme::String => Kind::String(self.tree.intern(&string(text)?)),
            Lexeme::Character(character) => Kind::Character(character),
            Lexeme::MultiLabel(distance) => {
                Kind::MultiLabel(self.tree.intern(text.trim_end_matches(['+', '-'])), distance)
            }
            Lexeme::Sign(sign) => Kind::Sign(sign),
            Lexeme::UnclosedString => return Err(Problem::error("this string is never closed")),
            Lexeme::Comment | Lexeme::Stray => {
                let problem = Problem::error(format!("`{}` cannot stand here", excerpt(text)));
                let help = match text.chars().next() {
                    Some('%') => Some("the remainder is `mod(a, b)`"),
                    Some('\'') => Some("single quotes hold one character; text needs double ones"),
                    first => first.and_then(pasted_text_help),
                };
                return Err(help.into_iter().fold(problem, Problem::help));
            }
        })
    }

    fn import(&mut self, quoted: &str, span: Span) -> Result<()> {
        let name = string(quoted)?;
        let path = locate(self.engine, &name, span.line.file)?;
        let file = self.engine.sources.open(&path)?;
        if self.depth == INCLUDE_DEPTH {
            let message = format!("imports are nested deeper than the limit of {INCLUDE_DEPTH}");
            return Err(Problem::fatal(message).help(format!("does `{name}` need `#importonce`?")));
        }
        self.tokens.push(Token { kind: Kind::FileStart(self.tree.intern(&name)), span });
        if self.imported_once.contains(&file) {
            self.tokens.push(Token { kind: Kind::FileEnd, span });
        } else {
            self.depth += 1;
            self.read(file);
            self.depth -= 1;
        }
        Ok(())
    }

    fn holds(&self, text: &str, lexemes: Lexemes) -> Result<bool> {
        let mut words = lexemes.iter().map(|(_, range)| &text[range.clone()]).rev().collect();
        let holds = self.operation(&mut words, 0, 0)?;
        if words.is_empty() { Ok(holds) } else { Err(bad_condition()) }
    }

    /// Reads operators from `level` up, taking words from the end of `words`.
    fn operation(&self, words: &mut Vec<&str>, level: usize, depth: u32) -> Result<bool> {
        const LEVELS: [&[&str]; 3] = [&["||"], &["&&"], &["==", "!="]];
        check_nesting(depth)?;
        let Some(operators) = LEVELS.get(level) else {
            return match words.pop().ok_or_else(bad_condition)? {
                "!" => Ok(!self.operation(words, level, depth + 1)?),
                "(" => {
                    let inner = self.operation(words, 0, depth + 1)?;
                    words.pop_if(|word| *word == ")").map(|_| inner).ok_or_else(bad_condition)
                }
                name if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') => {
                    Ok(self.defined.contains(name))
                }
                _ => Err(bad_condition()),
            };
        };
        let mut left = self.operation(words, level + 1, depth)?;
        while let Some(operator) = words.pop_if(|word| operators.contains(word)) {
            let right = self.operation(words, level + 1, depth)?;
            left = match operator {
                "||" => left || right,
                "&&" => left && right,
                "==" => left == right,
                _ => left != right,
            };
        }
        Ok(left)
    }
}

fn span(line: Line, columns: Range<usize>) -> Span {
    Span { line, start: columns.start as u32, end: columns.end as u32 }
}

fn string(quoted: &str) -> Result<String> {
    unquote(quoted).ok_or_else(|| {
        Problem::error("this string has an unknown escape")
            .help(r#"the escapes are \b \f \n \r \t \\ \" and a byte such as \$ff"#)
    })
}

fn bad_condition() -> Problem {
    Problem::error("a condition here is made of names, `!`, `&&`, `||`, `==`, `!=` and brackets")
        .help("`.if` can compare values")
}

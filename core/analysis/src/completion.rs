//! What could be meant by the word being typed.

use std::ops::Range;

use trap15_asm::{LabelPosition, LetterCase, Symbol, SymbolKind, TokenKind, WordKind};

use super::{Analysis, Cursor, reference};

/// Nobody reads further than this; they type another letter.
const MOST_ITEMS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Word(WordKind),
    Symbol(SymbolKind),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub text: String,
    pub kind: CompletionKind,
    /// A few words on what it does, or its value.
    pub detail: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The part of the line that an item replaces.
    pub replaces: Range<usize>,
    /// The best first.
    pub items: Vec<Completion>,
    /// There were more, so the list should be asked for again as typing goes on.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Operation,
    /// After the mark that calls a macro, in a dialect that has one.
    MacroName,
    Operand,
}

#[derive(Clone, Copy)]
enum Candidate<'a> {
    Word(WordKind),
    Symbol(&'a Symbol),
}

impl Analysis<'_> {
    pub fn complete(&self, cursor: &Cursor) -> Completions {
        let before = &cursor.text[..cursor.text.floor_char_boundary(cursor.column)];
        let Some((field, start)) = self.field_at(cursor, before) else {
            return Completions::default();
        };
        let typed = &before[start..];
        let dialect = self.assembly.dialect;

        let suits = |kind: WordKind| match field {
            Field::Operation => kind != WordKind::Register,
            Field::MacroName => false,
            Field::Operand => kind == WordKind::Register,
        };
        let words = dialect.words().into_iter().filter(|&(_, kind)| suits(kind));
        let words = words.map(|(name, kind)| (name, Candidate::Word(kind)));
        let scope = self.line_of(cursor).and_then(|line| self.scope_at(line));
        let has_call_mark = self.description().names.macro_call_prefix.is_some();
        let macro_field = if has_call_mark { Field::MacroName } else { Field::Operation };
        let symbols = self.assembly.symbols.iter().filter(|symbol| {
            field == if symbol.kind == SymbolKind::Macro { macro_field } else { Field::Operand }
                && (!symbol.is_local() || Some(&symbol.name[..symbol.scope_len]) == scope)
        });
        let symbols = symbols.map(|symbol| (symbol.written_name(), Candidate::Symbol(symbol)));

        let mut found: Vec<_> = words
            .chain(symbols)
            .filter_map(|(name, candidate)| Some((rank(name, typed)?, name.len(), name, candidate)))
            .collect();
        let is_cut_short = found.len() > MOST_ITEMS;
        if is_cut_short {
            found.select_nth_unstable_by_key(MOST_ITEMS, |&(rank, length, name, _)| {
                (rank, length, name)
            });
            found.truncate(MOST_ITEMS);
        }
        found.sort_by_key(|&(rank, length, name, _)| (rank, length, name));
        found.dedup_by_key(|&mut (_, _, name, _)| name);
        let in_capitals = match typed.chars().find(char::is_ascii_alphabetic) {
            Some(letter) => letter.is_ascii_uppercase(),
            None => self.description().usual_case == LetterCase::Upper,
        };
        let items = found.into_iter().map(|(_, _, name, candidate)| match candidate {
            Candidate::Word(kind) => Completion {
                text: if in_capitals { name.to_ascii_uppercase() } else { name.into() },
                kind: CompletionKind::Word(kind),
                detail: reference::summary(dialect, name).unwrap_or_default(),
            },
            Candidate::Symbol(symbol) => Completion {
                text: name.into(),
                kind: CompletionKind::Symbol(symbol.kind),
                detail: self.value_of(symbol).unwrap_or_default(),
            },
        });
        Completions { replaces: start..before.len(), items: items.collect(), is_cut_short }
    }

    /// What sort of word `before` ends in, and where that begins.
    fn field_at(&self, cursor: &Cursor, before: &str) -> Option<(Field, usize)> {
        let description = self.description();
        // One more letter, which no built-in word ends in, makes a token even of an empty word.
        let probe = format!("{before}j");
        let token = self
            .tokens(&Cursor { text: &probe, ..*cursor })
            .pop()
            .filter(|token| token.bytes.end == probe.len())?;
        let start = token.bytes.start.min(before.len());
        let follows_call_mark =
            description.names.macro_call_prefix.is_some_and(|mark| probe[..start].ends_with(mark));
        match token.kind {
            TokenKind::MacroCall if follows_call_mark => Some((Field::MacroName, start)),
            TokenKind::Label
                if description.label_position == LabelPosition::Anywhere && start > 0 =>
            {
                Some((Field::Operation, start))
            }
            TokenKind::Instruction | TokenKind::Directive | TokenKind::MacroCall => {
                Some((Field::Operation, start))
            }
            TokenKind::Symbol | TokenKind::Register => Some((Field::Operand, start)),
            TokenKind::Label | TokenKind::Number | TokenKind::String | TokenKind::Comment => None,
        }
    }
}

/// How well `name` fits what was typed, lower being better: it begins so, or has it inside.
fn rank(name: &str, typed: &str) -> Option<u8> {
    if name.starts_with(typed) {
        return Some(0);
    }
    let mut windows = name.as_bytes().windows(typed.len());
    match windows.position(|window| window.eq_ignore_ascii_case(typed.as_bytes()))? {
        0 => Some(1),
        _ => (typed.len() > 2).then_some(2),
    }
}

//! Recognises a label that is being typed on a line which the editor has indented.

use trap15_asm::{Dialect, LabelPosition, Token, TokenKind, WordKind, without_size};

/// The key that ends a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordEnd {
    Colon,
    /// The space bar or Tab.
    Space,
    Enter,
}

/// Whether a line that so far reads `typed` begins with a label that belongs in the first column.
///
/// An unknown word is not enough, since it may be a misspelt instruction, which as a label would
/// draw no error. It must be local, or have a colon or an operation after it.
pub fn is_indented_label(
    dialect: Dialect,
    typed: &str,
    end: WordEnd,
    is_macro: impl Fn(&str) -> bool,
) -> bool {
    let (description, line) = (dialect.description(), typed.trim_start());
    if description.label_position != LabelPosition::FirstColumn || line.len() == typed.len() {
        return false;
    }
    let tokens = dialect.tokens(line);
    let is_label = |token: &Token| token.kind == TokenKind::Label;
    let is_just_ended = tokens.last().is_some_and(|last| last.bytes.end == line.len());
    let Some(name) = tokens.first().filter(|first| is_label(first) && is_just_ended) else {
        return false;
    };
    let name = name.text(line);
    match (&tokens[1..], end) {
        ([], WordEnd::Colon) => true,
        ([], _) => name.starts_with(description.names.local_prefixes) && !is_macro(name),
        // The assembler takes it for a label where it is.
        _ if dialect.tokens(typed).first().is_some_and(is_label) => false,
        ([operation], WordEnd::Space | WordEnd::Enter) if !is_macro(name) => {
            let word = operation.text(line);
            let has_no_operands = || {
                let with_more = dialect.tokens(&format!("{line} x"));
                with_more.last().is_some_and(|token| token.kind == TokenKind::Comment)
            };
            match dialect.classify(name) {
                None if operation.kind.is_built_in_operation() => {
                    end == WordEnd::Space || has_no_operands()
                }
                None => is_macro(word),
                // Data is often called `list` or `text`, and no directive takes `DC.B` as a value.
                Some(WordKind::Directive) => {
                    operation.kind == TokenKind::Directive && without_size(word) != word
                }
                Some(_) => false,
            }
        }
        _ => false,
    }
}

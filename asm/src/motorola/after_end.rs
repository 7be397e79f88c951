//! Notices code that is lost because it follows `END`.

use rustc_hash::FxHashSet;

use super::Assembler;
use super::cursor::Cursor;
use super::head::Head;
use super::reader::Frame;
use crate::WordKind;
use crate::engine::Problem;

#[derive(Default)]
pub(super) struct AfterEnd {
    /// In lower case.
    labels: FxHashSet<String>,
}

impl AfterEnd {
    pub fn defines(&self, name: &str) -> bool {
        self.labels.contains(&name.to_ascii_lowercase())
    }
}

impl Assembler<'_, '_> {
    /// Reads the lines that `END` has cut off, and warns of the first that is surely a statement.
    #[cold]
    pub(super) fn look_past_end(&mut self, mut rest: Frame) {
        let mut first_statement = None;
        while let Some((text, line)) = rest.next_line() {
            let mut cursor = Cursor::new(text);
            let Ok(head) = Head::parse(&mut cursor, self.rules) else { continue };
            let kind = self.engine.options.dialect.classify(head.operation.text);
            if kind.is_some() || head.operation.is_empty() {
                let label = head.label.map(|label| label.text.to_ascii_lowercase());
                self.after_end.labels.extend(label);
            }
            if is_statement(&head, kind, cursor) {
                first_statement.get_or_insert(line.number);
            }
        }
        if let Some(number) = first_statement {
            let message =
                format!("the code from line {number} on comes after END, so it is not assembled");
            let help =
                "END must be the last statement; if that code is not wanted, make it a comment";
            self.engine.report(Problem::warning(message).help(help));
        }
    }
}

/// Prose often follows `END`, and may begin with a word such as "move" or "and".
fn is_statement(head: &Head, kind: Option<WordKind>, mut operands: Cursor) -> bool {
    let has_size = head.suffix.is_some_and(|size| !size.is_empty());
    let is_quoted = matches!(operands.peek(), b'\'' | b'"');
    let first = operands.field().text;
    let has_second = operands.eat(b',') && !operands.at_end();
    let is_terse =
        first.starts_with('#') || has_second || operands.after_space().at_comment_or_end();
    match kind {
        Some(WordKind::Mnemonic) => has_size || is_terse,
        Some(WordKind::Directive) => has_size || is_quoted,
        _ => false,
    }
}

//! The files that sources include.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use trap15_asm::{Dialect, FileId, Line, Span, TokenKind};

use super::{Analysis, Cursor};

/// What separates the folders in a name, on any system that a source may come from.
const SEPARATORS: [char; 3] = ['/', '\\', ':'];

/// The names, in lower case and without folders, of all that a source in any dialect may include.
/// Comments and skipped code count too, since nothing is assembled.
pub fn included_names(text: &str) -> Vec<String> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        let words = Dialect::ALL.iter().flat_map(|dialect| dialect.description().include_words);
        let words: Vec<_> = words.map(|word| regex::escape(word)).collect();
        Regex::new(&format!("(?i-u){}", words.join("|"))).expect("a valid pattern")
    });
    let operands = DIRECTIVE
        .find_iter(text)
        .filter_map(|found| file_operand(text[found.end()..].lines().next()?));
    operands.filter_map(|name| Some(name.rsplit(SEPARATORS).next()?.to_lowercase())).collect()
}

/// The file name, quoted or not, in what follows an include directive.
fn file_operand(rest: &str) -> Option<&str> {
    match rest.trim_start().strip_prefix(['"', '\'', '`', '<']) {
        Some(quoted) => quoted.split(['"', '\'', '`', '>']).next(),
        None => rest.split_whitespace().next(),
    }
}

impl Analysis<'_> {
    /// The start of the file that the line under the cursor includes.
    pub(super) fn included_file(&self, cursor: &Cursor) -> Option<Span> {
        let tokens = self.tokens(cursor);
        let directive = tokens.iter().rfind(|token| {
            let word = &cursor.text[token.bytes.clone()];
            token.kind == TokenKind::Directive
                && token.bytes.start <= cursor.column
                && self
                    .description()
                    .include_words
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(word))
        })?;
        let written = file_operand(&cursor.text[directive.bytes.end..])?.to_lowercase();
        // The file whose path agrees with the most of what is written, from its end.
        let agreement = |path: &Path| {
            let parts = path.iter().rev().map(|part| part.to_string_lossy().to_lowercase());
            parts.zip(written.rsplit(SEPARATORS)).take_while(|(a, b)| a == b).count()
        };
        let files = self.assembly.files.iter().zip(0..);
        let (agreed, id) = files.map(|(file, id)| (agreement(&file.path), id)).max()?;
        (agreed > 0).then_some(Span {
            line: Line { file: FileId(id), number: 1 },
            start: 0,
            end: 0,
        })
    }
}

//! The files that sources include.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use trap15_asm::{Dialect, FileId, FileKind, Line, LineState, Span, Token, TokenKind};

use super::{Analysis, Cursor};

/// What separates the folders in a name, on any system that a source may come from.
const SEPARATORS: [char; 3] = ['/', '\\', ':'];

/// Any dialect's words for including a source.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let words = Dialect::ALL.iter().flat_map(|dialect| dialect.description().include_words);
    let words: Vec<_> = words.map(|word| regex::escape(word)).collect();
    Regex::new(&format!("(?i-u){}", words.join("|"))).expect("a valid pattern")
});

/// The names, in lower case and without folders, of all that a source in any dialect may include.
/// Comments and skipped code count too, since nothing is assembled.
pub fn included_names(text: &str) -> Vec<String> {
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
        let file = self.file_named_at(cursor, &self.tokens(cursor))?;
        Some(Span { line: Line { file, number: 1 }, start: 0, end: 0 })
    }

    /// The user's own sources that a file includes, each with the number of the line that does so.
    pub(super) fn parts_of(&self, file: FileId) -> Vec<(u32, FileId)> {
        let (dialect, source) = (self.assembly.dialect, self.assembly.file(file));
        let (mut parts, mut state) = (Vec::new(), LineState::default());
        for (text, line) in source.text.lines().zip(1..) {
            if !DIRECTIVE.is_match(text) {
                state = dialect.state_after(state, [text]);
                continue;
            }
            let cursor = Cursor { path: &source.path, line, text, column: text.len() };
            let part = self.file_named_at(&cursor, &dialect.scan_line(text, &mut state));
            let part = part.filter(|&it| self.assembly.file(it).kind == FileKind::Source);
            parts.extend(part.map(|part| (line, part)));
        }
        parts
    }

    fn file_named_at(&self, cursor: &Cursor, tokens: &[Token]) -> Option<FileId> {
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
        (agreed > 0).then_some(FileId(id))
    }
}

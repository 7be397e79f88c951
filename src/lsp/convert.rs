//! Between our paths, spans and topics and the protocol's.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, TextEdit};
use serde::Serialize;
use trap15_asm::{FileId, FileKind, Line, Span};
use trap15_project::Build;
use url::Url;

use super::document::TextDocument;
use trap15_analysis::Topic;

/// The protocol's type of this name, but with any text as its URI. Editors send URIs that are not
/// strictly valid, with raw brackets or accents, and know a file only by their own spelling.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Location {
    pub uri: String,
    pub range: Range,
}

/// The protocol's type of this name, with its files in a fixed order.
#[derive(PartialEq, Eq, Serialize)]
pub struct WorkspaceEdit {
    pub changes: BTreeMap<String, Vec<TextEdit>>,
}

/// An open file keeps the editor's own spelling, which may lead through a link.
pub fn uri(documents: &BTreeMap<PathBuf, TextDocument>, path: &Path) -> Option<String> {
    if let Some(document) = documents.get(path) {
        return Some(document.uri.clone());
    }
    // A URL may hold these as they are, but a URI may not.
    let url = Url::from_file_path(path).ok()?;
    let escapes = [('[', "%5B"), (']', "%5D"), ('|', "%7C"), ('^', "%5E")];
    Some(escapes.iter().fold(String::from(url), |url, (from, to)| url.replace(*from, to)))
}

/// Byte offsets into a line, counted from 1, as UTF-16 positions.
pub fn range(number: u32, text: &str, bytes: std::ops::Range<usize>) -> Range {
    let position = |offset| {
        let before = &text[..text.floor_char_boundary(offset)];
        Position::new(number.saturating_sub(1), before.encode_utf16().count() as u32)
    };
    Range::new(position(bytes.start), position(bytes.end))
}

pub fn whole(line: Line) -> Span {
    Span { line, start: 0, end: u32::MAX }
}

/// Converts any number of a build's spans, splitting each file into lines once.
pub struct Spans<'a> {
    build: &'a Build,
    documents: &'a BTreeMap<PathBuf, TextDocument>,
    files: BTreeMap<FileId, (Option<String>, Vec<&'a str>)>,
}

impl<'a> Spans<'a> {
    pub fn new(build: &'a Build, documents: &'a BTreeMap<PathBuf, TextDocument>) -> Self {
        Self { build, documents, files: BTreeMap::new() }
    }

    /// `None` in a file that is built in.
    pub fn location(&mut self, span: Span) -> Option<Location> {
        Some(Location { uri: self.file(span.line.file).0.clone()?, range: self.range(span) })
    }

    pub fn range(&mut self, span: Span) -> Range {
        let text = self.file(span.line.file).1.get((span.line.number as usize).wrapping_sub(1));
        range(span.line.number, text.unwrap_or(&""), span.columns())
    }

    fn file(&mut self, id: FileId) -> &(Option<String>, Vec<&'a str>) {
        self.files.entry(id).or_insert_with(|| {
            let file = self.build.source_file(id);
            let uri = uri(self.documents, &file.path).filter(|_| file.kind != FileKind::BuiltIn);
            (uri, file.text.lines().collect())
        })
    }
}

/// The user's comments are part of a topic, and must not pass for markup.
pub fn markdown(topic: &Topic) -> String {
    let escape = |text: &str| {
        let mut escaped = String::new();
        for character in text.chars() {
            if "\\`*_[]<>#|~&$".contains(character) {
                escaped.push('\\');
            }
            escaped.push(character);
        }
        escaped.replace('\n', "  \n")
    };
    let mut text = format!("**{}**\n", escape(&topic.title));
    for paragraph in &topic.paragraphs {
        _ = write!(text, "\n{}\n", escape(paragraph));
    }
    text.push('\n');
    for (left, right) in &topic.rows {
        _ = writeln!(text, "- **{}**: {}", escape(left), escape(right).replace('\n', "\n  "));
    }
    text
}

//! A file that the editor has open.

use encoding_rs::Encoding;
use lsp_types::{Position, TextDocumentContentChangeEvent};
use trap15_analysis::lines_with_ends;
use trap15_asm::Text;

pub struct TextDocument {
    /// As the editor spells it.
    pub uri: String,
    pub text: String,
    /// That of the file on disk, which decides the bytes of its strings.
    pub encoding: &'static Encoding,
}

impl TextDocument {
    /// As a build takes it, with every line ending in LF.
    pub fn source(&self) -> Text {
        let lines: Vec<_> = lines_with_ends(&self.text).map(|(line, _)| line).collect();
        Text { text: lines.join("\n").into(), encoding: self.encoding }
    }

    /// The offset at which a position's line starts, that line, and the position's offset in it.
    /// A position beyond the line or the text is taken to be at its end.
    pub fn locate(&self, position: Position) -> (usize, &str, usize) {
        let mut lines = lines_with_ends(&self.text);
        let above = lines.by_ref().take(position.line as usize);
        let start = above.map(|(line, end)| line.len() + end.len()).sum();
        let (line, _) = lines.next().unwrap_or_default();
        let mut units = 0;
        let column = line.find(|character: char| {
            units += character.len_utf16();
            units > position.character as usize
        });
        (start, line, column.unwrap_or(line.len()))
    }

    pub fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        let Some(range) = change.range else {
            self.text = change.text;
            return;
        };
        let [start, end] = [range.start, range.end].map(|position| {
            let (line_start, _, column) = self.locate(position);
            line_start + column
        });
        self.text.replace_range(start..end.max(start), &change.text);
    }
}

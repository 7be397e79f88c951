//! A file that the editor has open.

use encoding_rs::Encoding;
use lsp_types::{Position, TextDocumentContentChangeEvent};

pub struct TextDocument {
    /// As the editor spells it.
    pub uri: String,
    pub text: String,
    /// That of the file on disk, which decides the bytes of its strings.
    pub encoding: &'static Encoding,
}

impl TextDocument {
    /// The offset at which a position's line starts, that line, and the position's offset in it.
    /// A position beyond the line or the text is taken to be at its end.
    pub fn locate(&self, position: Position) -> (usize, &str, usize) {
        let mut breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
        let start = match position.line.checked_sub(1) {
            Some(before) => breaks.nth(before as usize).map_or(self.text.len(), |end| end + 1),
            None => 0,
        };
        let line = self.text[start..].lines().next().unwrap_or("");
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

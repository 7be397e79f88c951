//! From offsets in a file to lines and columns, for dialects that do not parse line by line.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use crate::{FileId, Line, Span};

/// Byte offsets into a file, within one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub start: u32,
    pub end: u32,
}

#[derive(Debug)]
pub struct Lines {
    pub file: FileId,
    pub text: Arc<str>,
    /// The offset at which each line begins. A build with nothing to say never needs it.
    starts: OnceCell<Vec<u32>>,
    /// The index of the line that [`Self::span`] found last.
    last_found: Cell<usize>,
}

impl Lines {
    pub fn new(file: FileId, text: Arc<str>) -> Self {
        Self { file, text, starts: OnceCell::new(), last_found: Cell::new(0) }
    }

    /// The text of the line with this number, counted from 1.
    pub fn line(&self, number: u32) -> &str {
        self.text[self.starts()[number as usize - 1] as usize..].lines().next().unwrap_or("")
    }

    pub fn span(&self, place: Place) -> Span {
        // Places are mostly asked for in order, so the last line is a good start.
        let is_passed = |&start: &u32| start <= place.start;
        let (starts, from) = (self.starts(), self.last_found.get());
        let near = &starts[from..starts.len().min(from + 32)];
        let number = match near.partition_point(is_passed) {
            ahead if (1..near.len()).contains(&ahead) => from + ahead,
            _ => starts.partition_point(is_passed),
        };
        self.last_found.set(number - 1);
        let base = starts[number - 1];
        let line = Line { file: self.file, number: number as u32 };
        Span { line, start: place.start - base, end: place.end.max(place.start) - base }
    }

    fn starts(&self) -> &[u32] {
        self.starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(ends.map(|end| end as u32 + 1)).collect()
        })
    }
}

//! The files that an assembly read, and places in them.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// An index into [`Assembly::files`](crate::Assembly::files).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    pub const MAIN: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Source,
    /// Included as bytes. It has no text.
    Binary,
    /// A system include that is part of the assembler. Its path is only a name.
    BuiltIn,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub kind: FileKind,
    /// The text as it was assembled.
    pub text: Arc<str>,
}

impl SourceFile {
    /// The line with this number, counted from 1, without its line end.
    pub fn line(&self, number: u32) -> Option<&str> {
        self.text.lines().nth((number as usize).checked_sub(1)?)
    }
}

/// A line of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub file: FileId,
    /// Counted from 1.
    pub number: u32,
}

/// A stretch of one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub line: Line,
    /// Byte offsets into the decoded line, counted from 0, on character boundaries.
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn columns(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

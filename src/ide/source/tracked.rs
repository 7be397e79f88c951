//! Ties the lines of a build to the documents, which go on being edited.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use trap15_asm::{FileId, Line};

use crate::debugger::Program;
use crate::ide::documents::{Document, Revisions};
use crate::ide::text::Revision;
use crate::project::LineMap;

/// How a file of the build stood to its document at one revision.
struct Anchor {
    file: FileId,
    revision: Revision,
    /// `None` if the two were the same.
    difference: Option<LineMap>,
}

pub struct Tracked {
    pub program: Arc<Program>,
    /// `None` for a document that is not part of the build.
    anchors: RefCell<BTreeMap<PathBuf, Option<Anchor>>>,
}

impl Tracked {
    /// `built_from` saves comparing the texts that are known to be those revisions.
    pub fn new(program: Arc<Program>, built_from: Revisions) -> Self {
        let anchors = built_from.into_iter().map(|(path, revision)| {
            let file = program.assembly.file_id(&path);
            (path, file.map(|file| Anchor { file, revision, difference: None }))
        });
        Self { anchors: RefCell::new(anchors.collect()), program }
    }

    fn with_anchor<T>(&self, document: &Document, read: impl FnOnce(&Anchor) -> T) -> Option<T> {
        let mut anchors = self.anchors.borrow_mut();
        let anchor = anchors.entry(document.path.clone()).or_insert_with(|| {
            let file = self.program.assembly.file_id(&document.path)?;
            let (built, now) = (&*self.program.assembly.file(file).text, document.buffer.text());
            let difference = (now != built).then(|| LineMap::between(built, &String::from(now)));
            Some(Anchor { file, revision: document.buffer.revision(), difference })
        });
        anchor.as_ref().map(read)
    }

    pub fn file_of(&self, document: &Document) -> Option<FileId> {
        self.with_anchor(document, |anchor| anchor.file)
    }

    /// Whether the document is part of the build and has been edited since.
    pub fn is_behind(&self, document: &Document) -> bool {
        let is_edited = |anchor: &Anchor| {
            anchor.difference.is_some() || anchor.revision != document.buffer.revision()
        };
        self.with_anchor(document, is_edited).unwrap_or(false)
    }

    /// The document's line, counted from 0, for the build's line `number`.
    pub fn line_now(&self, document: &Document, number: u32) -> usize {
        let line = self.with_anchor(document, |anchor| {
            let number = anchor.difference.as_ref().map_or(number, |map| map.follow(number));
            document.buffer.line_now(anchor.revision, number.saturating_sub(1) as usize)
        });
        line.unwrap_or(number.saturating_sub(1) as usize).min(document.buffer.line_count() - 1)
    }

    /// The build's line for a line of the document, if that still reads as it did.
    pub fn line_then(&self, document: &Document, line: usize) -> Option<Line> {
        let then = self.with_anchor(document, |anchor| {
            let line = document.buffer.line_then(anchor.revision, line)?;
            Some(Line { file: anchor.file, number: line as u32 + 1 })
        });
        then?.filter(|&then| document.buffer.line(line) == self.program.line_text(then))
    }

    /// The build's line at or above a line of the document, which is in the same scope as a rule.
    pub fn line_near(&self, document: &Document, line: usize) -> Option<Line> {
        self.with_anchor(document, |anchor| {
            let then = (0..=line).rev().find_map(|l| document.buffer.line_then(anchor.revision, l));
            Line { file: anchor.file, number: then.unwrap_or(0) as u32 + 1 }
        })
    }
}

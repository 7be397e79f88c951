//! Ties the lines of a build to the documents, which go on being edited.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use trap15_asm::{FileId, Line};

use crate::ide::documents::{Document, Revisions};
use crate::ide::text::Revision;
use trap15_analysis::{Analysis, Cost, RelocatedBuild};
use trap15_debugger::LoadedProgram;
use trap15_project::LineMap;

/// How a file of the build compared with its document at one revision.
struct Baseline {
    file: FileId,
    revision: Revision,
    /// `None` if the two were the same, or the build has no text for the file.
    difference: Option<LineMap>,
    /// Whether the texts differed at the revision last asked about.
    compared: Cell<Option<(Revision, bool)>>,
}

pub struct TrackedProgram {
    pub program: Arc<LoadedProgram>,
    /// `None` for a document that is not part of the build.
    baselines: RefCell<BTreeMap<PathBuf, Option<Baseline>>>,
    costs: RefCell<BTreeMap<Line, Option<Cost>>>,
    relocated: OnceCell<RelocatedBuild>,
}

impl TrackedProgram {
    /// `built_from` saves comparing the texts that are known to be those revisions.
    pub fn new(program: Arc<LoadedProgram>, built_from: Revisions) -> Self {
        let baselines = built_from.into_iter().map(|(path, revision)| {
            let file = program.info.file_id(&path);
            (
                path,
                file.map(|file| Baseline {
                    file,
                    revision,
                    difference: None,
                    compared: Cell::default(),
                }),
            )
        });
        Self {
            baselines: RefCell::new(baselines.collect()),
            costs: RefCell::default(),
            relocated: OnceCell::new(),
            program,
        }
    }

    fn with_baseline<T>(
        &self,
        document: &Document,
        read: impl FnOnce(&Baseline) -> T,
    ) -> Option<T> {
        let mut baselines = self.baselines.borrow_mut();
        let baseline = baselines.entry(document.path.clone()).or_insert_with(|| {
            let (file, now) = (self.program.info.file_id(&document.path)?, document.buffer.text());
            let built = self.program.info.file(file).text().filter(|built| now != built);
            let difference = built.map(|built| LineMap::between(built, &String::from(now)));
            Some(Baseline {
                file,
                revision: document.buffer.revision(),
                difference,
                compared: Cell::default(),
            })
        });
        baseline.as_ref().map(read)
    }

    pub fn file_of(&self, document: &Document) -> Option<FileId> {
        self.with_baseline(document, |baseline| baseline.file)
    }

    /// Whether the document is part of the build, and does not read as it did then.
    pub fn differs(&self, document: &Document) -> bool {
        let differs = self.with_baseline(document, |baseline| {
            let revision = document.buffer.revision();
            let known = baseline.compared.get().filter(|&(compared, _)| compared == revision);
            let Some(built) = self.program.info.file(baseline.file).text() else {
                // There is no text to compare with, as for a file that was included as bytes.
                return document.buffer.is_modified();
            };
            let differs =
                known.map_or_else(|| document.buffer.text() != built, |(_, differs)| differs);
            baseline.compared.set(Some((revision, differs)));
            differs
        });
        differs.unwrap_or(false)
    }

    /// The document's line, counted from 0, for the build's line `number`.
    pub fn line_now(&self, document: &Document, number: u32) -> usize {
        let line = self.with_baseline(document, |baseline| {
            let number = baseline.difference.as_ref().map_or(number, |map| map.follow(number));
            document.buffer.line_now(baseline.revision, number.saturating_sub(1) as usize)
        });
        line.unwrap_or(number.saturating_sub(1) as usize).min(document.buffer.line_count() - 1)
    }

    /// The build's line for a line of the document, if that still reads as it did.
    pub fn line_then(&self, document: &Document, line: usize) -> Option<Line> {
        let then = self.with_baseline(document, |baseline| {
            let line = document.buffer.line_then(baseline.revision, line)?;
            Some(Line { file: baseline.file, number: line as u32 + 1 })
        });
        then?.filter(|&then| document.buffer.line(line) == self.program.line_text(then))
    }

    pub fn analysis(&self) -> Analysis<'_> {
        let relocated = self.relocated.get_or_init(|| {
            let sections = self.program.info.sections.iter();
            let addresses: Option<Vec<_>> = sections.map(|section| section.address).collect();
            RelocatedBuild::new(&self.program.build, &addresses.unwrap_or_default())
        });
        relocated.analysis()
    }

    pub fn cost(&self, line: Line) -> Option<Cost> {
        self.costs.borrow_mut().entry(line).or_insert_with(|| self.analysis().cost(line)).clone()
    }

    /// The build's line at or above a line of the document, and so usually in the same scope.
    pub fn line_near(&self, document: &Document, line: usize) -> Option<Line> {
        self.with_baseline(document, |baseline| {
            let then =
                (0..=line).rev().find_map(|l| document.buffer.line_then(baseline.revision, l));
            Line { file: baseline.file, number: then.unwrap_or(0) as u32 + 1 }
        })
    }
}

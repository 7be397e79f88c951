//! Formatting and folding in the protocol's terms.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use lsp_types::{FoldingRange, FoldingRangeKind, Range, TextEdit};
use trap15_analysis::{Fold, Language, LineChange, format_checked, lines_with_ends};
use trap15_project::{Project, TextFile};

use super::convert;
use super::document::TextDocument;

/// An edit for each line of the document at `path` that changes, or of those that `range` touches.
/// The editor's own tab settings are not asked, so that every face gives the same text.
pub fn formatting_edits(
    project: &Project,
    documents: &BTreeMap<PathBuf, TextDocument>,
    path: &Path,
    range: Option<Range>,
) -> Result<Vec<TextEdit>> {
    let document = &documents[path];
    let mut file = TextFile::decode(document.text.as_bytes(), project.encoding())?;
    file.format.encoding = document.encoding;
    let overlays = documents.iter().map(|(path, open)| (path.clone(), open.source())).collect();
    let lines: Vec<_> = lines_with_ends(&document.text).map(|(line, _)| line).collect();
    let is_wanted = |change: &LineChange| {
        let line = change.line as u32;
        range.is_none_or(|Range { start, end }| {
            // A selection of whole lines ends at the start of the next.
            line == start.line || line > start.line && (line, 0) < (end.line, end.character)
        })
    };
    let edit = |LineChange { line, text }| {
        TextEdit::new(convert::range(line as u32 + 1, lines[line], 0..lines[line].len()), text)
    };
    Ok(format_checked(project, &overlays, path, &file)?
        .into_iter()
        .filter(is_wanted)
        .map(edit)
        .collect())
}

pub fn folding_ranges(project: &Project, text: &str) -> Vec<FoldingRange> {
    let range = |Fold { first, last, is_comment }| FoldingRange {
        start_line: first as u32,
        end_line: last as u32,
        kind: is_comment.then_some(FoldingRangeKind::Comment),
        ..FoldingRange::default()
    };
    let lines = lines_with_ends(text).map(|(line, _)| line);
    trap15_analysis::folds(Language::Assembly(project.dialect), lines)
        .into_iter()
        .map(range)
        .collect()
}

//! The formatter. It changes only the space before a line's label, operation, operands and comment,
//! and at its end. Every line keeps its number, and every word its spelling.

mod columns;
mod fields;
mod nesting;

use std::path::Path;

use columns::Columns;
use trap15_asm::{Dialect, FileKind, Text};
use trap15_project::{Build, BuildOptions, Overlays, Project, TextFile};

use crate::{TabStops, lines_with_ends};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineChange {
    /// Counted from 0.
    pub line: usize,
    /// Without a line end.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("the program would build to different bytes")]
    Changes,
    #[error("the program cannot be built to check that it stays the same: {0}")]
    Unchecked(String),
}

/// The lines of a source that are not laid out as its dialect has them, in order.
pub fn format(dialect: Dialect, text: &str, tab_stops: TabStops) -> Vec<LineChange> {
    let lines: Vec<_> = lines_with_ends(text).map(|(line, _)| line).collect();
    let placed = nesting::place_lines(dialect, &lines);
    let columns = Columns::of_file(&dialect.description().style, tab_stops, &placed);
    let is_blank = |line: &nesting::PlacedLine| {
        line.fields.is_some_and(|it| [it.label, it.operation, it.comment] == [""; 3])
    };
    let written = placed.split_inclusive(is_blank).flat_map(|lines| columns.write_paragraph(lines));
    let changed = |(line, text): (usize, Option<String>)| {
        text.filter(|text| text != lines[line]).map(|text| LineChange { line, text })
    };
    written.enumerate().filter_map(changed).collect()
}

/// `text` with the changes, and with each line's own end.
pub fn apply_changes(text: &str, changes: &[LineChange]) -> String {
    let (mut changes, mut changed) = (changes.iter().peekable(), String::with_capacity(text.len()));
    for (index, (line, end)) in lines_with_ends(text).enumerate() {
        let new = changes.next_if(|change| change.line == index).map(|change| &*change.text);
        changed.extend([new.unwrap_or(line), end]);
    }
    changed
}

/// As [`format`], for the `file` at `path`, once building `project` both ways has shown that it
/// makes no difference. `overlays` are the other texts that are not on disk.
pub fn format_checked(
    project: &Project,
    overlays: &Overlays,
    path: &Path,
    file: &TextFile,
) -> Result<Vec<LineChange>, FormatError> {
    let changes = format(project.dialect, &file.text, TabStops::of_file(path, &file.format));
    if changes.is_empty() {
        return Ok(changes);
    }
    let build = |text: &str| {
        let mut overlays = overlays.clone();
        overlays
            .insert(path.to_owned(), Text { text: text.into(), encoding: file.format.encoding });
        let built = project.build(&BuildOptions { overlays, bytes_only: true, ..<_>::default() });
        built.map_err(|error| FormatError::Unchecked(format!("{error:#}")))
    };
    let (before, after) = (build(&file.text)?, build(&apply_changes(&file.text, &changes))?);
    let mut files = before.assembly.files.iter();
    let is_included_as_bytes = files.any(|it| it.kind == FileKind::Binary && it.path == path);
    if is_included_as_bytes || !is_same_program(&before, &after) {
        return Err(FormatError::Changes);
    }
    Ok(changes)
}

fn is_same_program(before: &Build, after: &Build) -> bool {
    let (before, after) = (&before.assembly, &after.assembly);
    let parts = [before, after].map(|it| it.extra_files.iter().filter(|file| file.is_program_part));
    let errors = [before, after].map(|it| it.errors().map(|error| error.span.line));
    let ([parts_before, parts_after], [errors_before, errors_after]) = (parts, errors);
    before.program == after.program
        && parts_before.eq(parts_after)
        && errors_before.eq(errors_after)
}

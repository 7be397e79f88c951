//! The assembler's repairs, as quick fixes.

use std::collections::BTreeMap;

use lsp_types::{CodeActionKind, Range, TextEdit};
use serde::Serialize;
use trap15_project::Build;

use super::convert::{Spans, WorkspaceEdit};
use super::diagnostics::{self, Diagnostic};

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeAction {
    title: String,
    kind: CodeActionKind,
    diagnostics: [Diagnostic; 1],
    is_preferred: bool,
    edit: WorkspaceEdit,
}

/// For the problems that are shown on the lines of `range`, wherever in them the cursor is.
pub fn quick_fixes(build: &Build, spans: &mut Spans, uri: &str, range: Range) -> Vec<CodeAction> {
    let action = |found: &trap15_asm::Diagnostic| {
        let fix = found.fix.as_ref()?;
        let (shown_in, diagnostic) = diagnostics::translate(spans, found)?;
        let lines = range.start.line..=range.end.line;
        let is_asked_for = shown_in == uri && lines.contains(&diagnostic.range.start.line);
        let place = spans.location(fix.span).filter(|_| is_asked_for)?;
        let edits = vec![TextEdit::new(place.range, fix.text.clone())];
        Some(CodeAction {
            title: fix.title.clone(),
            kind: CodeActionKind::QUICKFIX,
            diagnostics: [diagnostic],
            is_preferred: true,
            edit: WorkspaceEdit { changes: BTreeMap::from([(place.uri, edits)]) },
        })
    };
    let mut actions: Vec<_> = build.diagnostics().iter().filter_map(action).collect();
    actions.dedup_by(|one, other| one.edit == other.edit);
    actions
}

//! Errors, warnings and printed notes.

use crate::{ExpansionKind, Line, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Text that the source asked to have printed.
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Where the offending text is written; inside a macro, that is in its body.
    pub span: Span,
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// An edit that does it, where only one can be meant.
    pub fix: Option<Fix>,
    /// The macro calls and includes that led here, innermost first.
    pub via: Vec<Via>,
}

/// Replaces a stretch of a line, which may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// For a button or a menu.
    pub title: String,
    pub span: Span,
    pub text: String,
}

impl Fix {
    pub(crate) fn change(span: Span, text: String) -> Self {
        Self { title: format!("Change to {}", crate::engine::excerpt(&text)), span, text }
    }
}

/// One step of the way to a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Via {
    pub kind: ExpansionKind,
    /// The macro's name, or the included file's as written.
    pub name: String,
    /// The line that calls or includes.
    pub line: Line,
}

impl Diagnostic {
    /// The line a user would blame: the outermost macro call in the file being read, or else the
    /// line of the span.
    pub fn site(&self) -> Line {
        let calls = self.via.iter().take_while(|via| via.kind != ExpansionKind::Include);
        calls.last().map_or(self.span.line, |via| via.line)
    }
}

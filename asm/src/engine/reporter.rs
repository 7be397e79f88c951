//! Gathers problems and turns them into diagnostics.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expansions::{ExpansionStack, Origin};
use super::limits::MESSAGES;
use super::problem::{Details, Problem, Repair};
use crate::{Diagnostic, FileKind, Fix, Line, Severity, SourceFile, Span};

#[derive(Default)]
pub struct Reporter {
    problems: Vec<(Origin, Details)>,
    /// A repeated block says each thing once.
    said: FxHashSet<(Line, Line, String)>,
    /// A statement's first error usually causes its others.
    failed_statements: FxHashSet<u32>,
    /// From which statements on warnings are shown or hidden.
    warning_switches: Vec<(u32, bool)>,
    errors: usize,
    stopped: bool,
}

impl Reporter {
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Shows or hides the warnings of the statements from `from` on.
    pub fn show_warnings(&mut self, on: bool, from: Origin) {
        self.warning_switches.push((from.serial, on));
    }

    fn shows_warnings(&self, at: Origin) -> bool {
        let earlier = self.warning_switches.partition_point(|&(from, _)| from <= at.serial);
        self.warning_switches[..earlier].last().is_none_or(|&(_, on)| on)
    }

    pub(super) fn stopped(&self) -> bool {
        self.stopped
    }

    pub(super) fn add(&mut self, at: Origin, site: Line, problem: Problem) {
        let mut details = *problem.0;
        let is_error = details.severity == Severity::Error;
        let is_news = match details.severity {
            _ if self.stopped => false,
            Severity::Error if details.fatal => true,
            Severity::Error if details.secondary && self.errors > 0 => false,
            Severity::Error if at.serial > 0 && self.failed_statements.contains(&at.serial) => {
                false
            }
            Severity::Note | Severity::Warning if self.problems.len() - self.errors >= MESSAGES => {
                false
            }
            Severity::Warning if !self.shows_warnings(at) => false,
            Severity::Note => true,
            _ => self.said.insert((at.line, site, details.message.clone())),
        };
        if !is_news {
            return;
        }
        if is_error && self.errors == MESSAGES && !details.fatal {
            details = *Problem::fatal(format!("stopped at the limit of {MESSAGES} errors")).0;
        }
        if is_error {
            self.errors += 1;
            self.failed_statements.insert(at.serial);
        }
        self.stopped = details.fatal;
        self.problems.push((at, details));
    }

    /// The messages of the errors that others are likely to follow from.
    pub(super) fn root_causes(&self) -> FxHashSet<String> {
        let causes = self.problems.iter().filter(|(_, details)| details.root_cause);
        causes.map(|(_, details)| details.message.clone()).collect()
    }

    /// The diagnostics in the order of their statements, each with its statement's serial.
    pub(super) fn finish(
        mut self,
        expansions: &ExpansionStack,
        files: &[SourceFile],
    ) -> Vec<(u32, Diagnostic)> {
        self.problems.sort_by_key(|(at, _)| at.serial);
        let mut lines_of = FxHashMap::<_, Vec<&str>>::default();
        let describe = |(at, details): (Origin, Details)| {
            let Details { severity, message, help, columns, repair, .. } = details;
            let line = Line { number: at.line.number.max(1), ..at.line };
            let file = &files[line.file.index()];
            let lines = lines_of.entry(line.file).or_insert_with(|| file.text.lines().collect());
            let text = lines.get(line.number as usize - 1).copied().unwrap_or("");
            let (start, end) = match columns.filter(|_| !at.rewritten) {
                Some(columns) => (columns.start as usize, columns.end as usize),
                None => (text.len() - text.trim_start().len(), text.trim_end().len()),
            };
            let start = text.floor_char_boundary(start) as u32;
            let span = Span { line, start, end: start.max(text.ceil_char_boundary(end) as u32) };
            let repair = repair.filter(|_| !at.rewritten && file.kind == FileKind::Source);
            let (fix, via) = (repair.and_then(|it| place(it, span, text)), expansions.via(at));
            (at.serial, Diagnostic { severity, span, message, help, fix, via })
        };
        self.problems.into_iter().map(describe).collect()
    }
}

/// `span` is that of the problem, and `line` its text.
fn place(repair: Repair, span: Span, line: &str) -> Option<Fix> {
    match repair {
        Repair::Replace { title, columns, text } => {
            let span = Span { start: columns.start, end: columns.end, ..span };
            line.get(span.columns()).map(|_| Fix { title: title.into(), span, text })
        }
        Repair::Respell { word, text } => {
            let pointed_at = line.get(span.columns())?.to_ascii_lowercase();
            let start = span.start + pointed_at.find(&word.to_ascii_lowercase())? as u32;
            Some(Fix::change(Span { start, end: start + word.len() as u32, ..span }, text))
        }
    }
}

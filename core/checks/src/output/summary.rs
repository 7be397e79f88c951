//! What a person reads.

use std::fmt::Write;
use std::path::Path;

use super::{Named, plain, points};
use crate::{Failure, Outcome, PassedOver, Report};

/// A failure in full, on several lines.
pub fn explain(failure: &Failure, script: &Path) -> Vec<String> {
    let mut lines = describe(failure, Some(script));
    lines.extend(failure.pictures.iter().map(|path| format!("picture:  {}", path.display())));
    lines.iter().map(|line| plain(line)).collect()
}

/// Not yet escaped. It names the script's line only if given the report's `script`.
pub(super) fn describe(failure: &Failure, script: Option<&Path>) -> Vec<String> {
    let mut lines = vec![failure.message.clone()];
    if let Some((expected, actual)) = &failure.comparison {
        lines.extend([format!("expected: {expected}"), format!("actual:   {actual}")]);
    }
    if let Some((script, line)) = script.zip(failure.script_line) {
        let name = failure.script.as_deref().unwrap_or(script).file_name().unwrap_or_default();
        lines.push(format!("script:   {}:{line}", name.display()));
    }
    lines.extend(failure.guest_line.iter().map(|(at, text)| {
        let words: Vec<_> = text.split_whitespace().take(24).collect();
        format!("program:  {at}  {:.200}", words.join(" "))
    }));
    lines
}

/// A line for each check, and each failure in full.
pub fn summary((name, report): Named) -> String {
    let mut text = format!("{}\n", plain(name));
    for line in report.log.lines() {
        _ = writeln!(text, "  | {}", plain(line));
    }
    let has_points = report.has_points();
    let checks = report.checks.iter().map(|check| {
        let verdict = match check.outcome {
            Outcome::Passed => "ok",
            Outcome::Skipped | Outcome::NotReached => "skip",
            Outcome::Failed(_) => "FAIL",
        };
        let marks = if has_points { format!("  ({})", check.marks()) } else { String::new() };
        (verdict, check.name.clone() + marks.as_str(), check.failure())
    });
    let stop = report.error.iter().map(|error| ("FAIL", "the script stopped".into(), Some(error)));
    for (verdict, name, failure) in checks.chain(stop) {
        _ = writeln!(text, "  {verdict:4}  {}", plain(&name));
        for line in failure.iter().flat_map(|failure| explain(failure, &report.script)) {
            _ = writeln!(text, "          {line}");
        }
    }
    if has_points && report.counted().next().is_some() {
        _ = writeln!(text, "  {}", points_line(report));
    }
    text
}

pub fn points_line(report: &Report) -> String {
    format!("{} of {} points", points(report.earned()), points(report.possible()))
}

/// The first thing that went wrong, on one line.
pub(super) fn first_problem(report: &Report) -> String {
    let Some((check, failure)) = report.failures().next() else { return String::new() };
    let mut text = check.map_or(String::new(), |name| format!("{name}: "));
    text.push_str(&failure.message);
    if let Some((expected, actual)) = &failure.comparison {
        _ = write!(text, "; expected {expected:.80}, found {actual:.80}");
    }
    if let Some((location, _)) = &failure.guest_line {
        _ = write!(text, " ({location})");
    }
    plain(&text)
}

/// One submission's result on one line, and a further line for each note about it.
pub fn grade_line((name, report): Named) -> String {
    let verdict = if report.passed() { "ok" } else { "FAIL" };
    let (marks, problem) = (points_line(report), first_problem(report));
    let line = format!("{verdict:4}  {:24} {marks:>20}  {problem}", plain(name));
    let notes = report.notes.iter().map(|note| format!("\n      note: {}", plain(note)));
    notes.fold(line.trim_end().to_owned(), |lines, note| lines + note.as_str())
}

pub fn passed_over_line(PassedOver { name, reason }: &PassedOver) -> String {
    format!("skip  {:24} not graded: {reason}", plain(name))
}

pub fn totals(reports: &[Named]) -> String {
    let checks = || reports.iter().flat_map(|(_, report)| &report.checks);
    let passed = checks().filter(|check| check.passed()).count();
    let failed: usize = reports.iter().map(|(_, report)| report.failures().count()).sum();
    let skipped = checks().filter(|check| matches!(check.outcome, Outcome::Skipped)).count();
    let unreached = checks().filter(|check| matches!(check.outcome, Outcome::NotReached)).count();
    let rest = [(skipped, "skipped"), (unreached, "not reached")].into_iter().filter(|it| it.0 > 0);
    let rest: String = rest.map(|(count, what)| format!(", {count} {what}")).collect();
    format!("{passed} passed, {failed} failed{rest}")
}

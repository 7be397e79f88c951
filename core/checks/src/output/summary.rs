//! What a person reads.

use std::fmt::Write;
use std::path::Path;

use super::{Named, plain};
use crate::{Failure, Outcome, PassedOver, Report};

/// A failure in full, on several lines.
pub fn explain(failure: &Failure, script: &Path) -> Vec<String> {
    let mut lines = vec![failure.message.clone()];
    if let Some((expected, actual)) = &failure.comparison {
        lines.extend([format!("expected: {expected}"), format!("actual:   {actual}")]);
    }
    let name = script.file_name().unwrap_or_default().display();
    lines.extend(failure.script_line.map(|line| format!("script:   {name}:{line}")));
    lines.extend(failure.guest_line.iter().map(|(at, text)| {
        let words: Vec<_> = text.split_whitespace().take(24).collect();
        format!("program:  {at}  {:.200}", words.join(" "))
    }));
    lines.extend(failure.pictures.iter().map(|path| format!("picture:  {}", path.display())));
    lines.iter().map(|line| plain(line)).collect()
}

/// A line for each check, and each failure in full.
pub fn summary((name, report): Named) -> String {
    let mut text = format!("{}\n", plain(name));
    for line in report.log.lines() {
        _ = writeln!(text, "  | {}", plain(line));
    }
    let checks = report.checks.iter().map(|check| {
        let verdict = match check.outcome {
            Outcome::Passed => "ok",
            Outcome::Skipped => "skip",
            Outcome::Failed(_) => "FAIL",
        };
        (verdict, &*check.name, check.failure())
    });
    let stop = report.error.iter().map(|error| ("FAIL", "the script stopped", Some(error)));
    for (verdict, name, failure) in checks.chain(stop) {
        _ = writeln!(text, "  {verdict:4}  {}", plain(name));
        for line in failure.iter().flat_map(|failure| explain(failure, &report.script)) {
            _ = writeln!(text, "          {line}");
        }
    }
    text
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
    let passed = report.checks.iter().filter(|check| check.passed()).count();
    let verdict = if report.passed() { "ok" } else { "FAIL" };
    let line =
        format!("{verdict:4}  {:24} {passed:3} passed  {}", plain(name), first_problem(report));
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
    match checks().filter(|check| matches!(check.outcome, Outcome::Skipped)).count() {
        0 => format!("{passed} passed, {failed} failed"),
        skipped => format!("{passed} passed, {failed} failed, {skipped} skipped"),
    }
}

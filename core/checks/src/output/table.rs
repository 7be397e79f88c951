//! Grades as CSV: a row for each submission and a column for each check.

use std::collections::HashMap;

use super::summary::first_problem;
use super::{Named, UniqueNames, plain};
use crate::{Check, Outcome, Report};

/// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first. Where
/// the list separator is a semicolon, it begins a new cell after each of those too.
fn inert(text: &str) -> String {
    let guarded = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@']) { format!("'{part}") } else { part.to_owned() }
    };
    plain(text).split(';').map(guarded).collect::<Vec<_>>().join(";")
}

/// The checks that ran, each under its name and how many of that name came before it.
fn keyed(report: &Report) -> impl Iterator<Item = ((&str, usize), &Check)> {
    let mut seen = HashMap::new();
    let ran = report.checks.iter().filter(|check| !matches!(check.outcome, Outcome::Skipped));
    ran.map(move |check| {
        let count = seen.entry(&check.name).or_insert(0);
        *count += 1;
        ((&*check.name, *count), check)
    })
}

/// Rounded, so that 0.1 and 0.2 make 0.3.
fn sum(points: impl Iterator<Item = f64>) -> f64 {
    (points.fold(0.0, |sum, points| sum + points) * 1e9).round() / 1e9
}

pub fn csv(reports: &[Named]) -> Result<Vec<u8>, csv::Error> {
    // A script that stops early leaves checks out, so the columns are those that anyone reached.
    let (mut columns, mut indexes) = (Vec::new(), HashMap::new());
    for (key, check) in reports.iter().flat_map(|(_, report)| keyed(report)) {
        indexes.entry(key).or_insert_with(|| {
            columns.push(check);
            columns.len() - 1
        });
    }
    let possible = sum(columns.iter().map(|check| check.points));

    // Without a byte-order mark, Excel garbles names that are not ASCII.
    let mut table = csv::Writer::from_writer(Vec::from("\u{FEFF}"));
    let headings = ["submission", "points", "possible", "first problem"].map(String::from);
    let headings = headings.into_iter().chain(columns.iter().map(|check| inert(&check.name)));
    let mut unique = UniqueNames::default();
    table.write_record(headings.map(|heading| unique.claim(&heading)))?;
    for &(name, report) in reports {
        let mut points = vec![0.0; columns.len()];
        for (key, check) in keyed(report).filter(|(_, check)| check.passed()) {
            points[indexes[&key]] = check.points;
        }
        let total = sum(points.iter().copied());
        let start =
            [inert(name), total.to_string(), possible.to_string(), inert(&first_problem(report))];
        table.write_record(start.into_iter().chain(points.iter().map(f64::to_string)))?;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}

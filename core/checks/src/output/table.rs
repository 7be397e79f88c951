//! Grades as CSV: a row for each submission and a column for each check.

use std::collections::HashMap;

use super::summary::first_problem;
use super::{Named, UniqueNames, plain};
use crate::report::rounded;
use crate::{Check, Report};

/// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first. Where
/// the list separator is a semicolon, it begins a new cell after each of those too.
fn inert(text: &str) -> String {
    let guarded = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@']) { format!("'{part}") } else { part.to_owned() }
    };
    plain(text).split(';').map(guarded).collect::<Vec<_>>().join(";")
}

/// The checks that count, each under its name and how many of that name came before it.
fn keyed(report: &Report) -> impl Iterator<Item = (Key<'_>, &Check)> {
    let mut seen = HashMap::new();
    report.counted().map(move |check| {
        let count = seen.entry((&check.name, check.is_hidden)).or_insert(0);
        *count += 1;
        ((&*check.name, check.is_hidden, *count), check)
    })
}

type Key<'a> = (&'a str, bool, usize);

/// The checks that any of several reports has.
pub(super) struct Columns<'a> {
    pub checks: Vec<&'a Check>,
    indexes: HashMap<Key<'a>, usize>,
}

impl<'a> Columns<'a> {
    pub fn of(reports: &[Named<'a>]) -> Self {
        let (mut checks, mut indexes) = (Vec::new(), HashMap::new());
        for (key, check) in reports.iter().flat_map(|(_, report)| keyed(report)) {
            indexes.entry(key).or_insert_with(|| {
                checks.push(check);
                checks.len() - 1
            });
        }
        Self { checks, indexes }
    }

    pub fn possible(&self) -> f64 {
        rounded(self.checks.iter().map(|check| check.points).sum())
    }

    /// The checks of one of the reports, each with its column.
    pub fn place(&self, report: &'a Report) -> impl Iterator<Item = (usize, &'a Check)> {
        keyed(report).map(|(key, check)| (self.indexes[&key], check))
    }
}

pub fn csv(reports: &[Named]) -> Result<Vec<u8>, csv::Error> {
    let columns = Columns::of(reports);
    let possible = columns.possible().to_string();

    // Without a byte-order mark, Excel garbles names that are not ASCII.
    let mut table = csv::Writer::from_writer(Vec::from("\u{FEFF}"));
    let headings = ["submission", "points", "possible", "first problem"].map(String::from);
    let names = columns.checks.iter().map(|check| inert(&check.name));
    let mut unique = UniqueNames::default();
    table.write_record(headings.into_iter().chain(names).map(|heading| unique.claim(&heading)))?;
    for &(name, report) in reports {
        let mut points = vec![0.0; columns.checks.len()];
        columns.place(report).for_each(|(index, check)| points[index] = check.earned);
        let (total, problem) = (report.earned().to_string(), inert(&first_problem(report)));
        let start = [inert(name), total, possible.clone(), problem];
        table.write_record(start.into_iter().chain(points.iter().map(f64::to_string)))?;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}

//! How a whole class did, check by check. It is for the teacher, and names the hidden checks.

use std::collections::HashMap;
use std::fmt::Write;

use super::summary::first_problem;
use super::table::Columns;
use super::{Named, html, plain, points};
use crate::Check;

struct Row<'a> {
    check: &'a Check,
    passed: usize,
    earned: f64,
    /// How many failures had each message.
    failures: HashMap<&'a str, usize>,
}

pub struct ClassSummary<'a> {
    reports: &'a [Named<'a>],
    rows: Vec<Row<'a>>,
    possible: f64,
    /// Each submission's points, the lowest first.
    marks: Vec<f64>,
}

impl<'a> ClassSummary<'a> {
    pub fn of(reports: &'a [Named<'a>]) -> Self {
        let columns = Columns::of(reports);
        let new = |&check| Row { check, passed: 0, earned: 0.0, failures: HashMap::new() };
        let mut rows: Vec<_> = columns.checks.iter().map(new).collect();
        for (index, check) in reports.iter().flat_map(|(_, report)| columns.place(report)) {
            let row = &mut rows[index];
            row.passed += usize::from(check.passed());
            row.earned += check.earned;
            if let Some(failure) = check.failure() {
                *row.failures.entry(&failure.message).or_default() += 1;
            }
        }
        let mut marks: Vec<_> = reports.iter().map(|(_, report)| report.earned()).collect();
        marks.sort_by(f64::total_cmp);
        Self { reports, rows, possible: columns.possible(), marks }
    }

    fn overview(&self) -> String {
        let count = self.marks.len();
        let at = |index: usize| self.marks.get(index).copied().unwrap_or(0.0);
        let median = at(count.saturating_sub(1) / 2).midpoint(at(count / 2));
        format!(
            "{count} graded out of {}: mean {}, median {}, lowest {}, highest {}",
            points(self.possible),
            points(self.mean(self.marks.iter().sum())),
            points(median),
            points(at(0)),
            points(at(count.saturating_sub(1))),
        )
    }

    fn mean(&self, sum: f64) -> f64 {
        sum / self.marks.len().max(1) as f64
    }

    pub fn text(&self) -> String {
        let mut text = format!("{}\n", self.overview());
        for row in &self.rows {
            let passed = format!("{} of {}", row.passed, self.marks.len());
            let mean = format!("{}/{}", points(self.mean(row.earned)), points(row.check.points));
            _ = writeln!(text, "  {passed:>12} pass  mean {mean:9} {}", row.name());
        }
        text
    }

    pub fn page(&self, title: &str) -> String {
        let mut body = format!(
            "<p>{}</p>\n<h2>Checks</h2>\n<table>\n<tr><th>Check</th><th>Passed</th>\
             <th class=\"number\">Mean points</th><th>Commonest failure</th></tr>\n",
            self.overview()
        );
        for row in &self.rows {
            let commonest = row.failures.iter().max_by_key(|&(message, count)| (count, message));
            let commonest = commonest.map(|(message, count)| format!("{count} × {message:.300}"));
            _ = writeln!(
                body,
                "<tr><td>{}</td><td class=\"number\"><meter value=\"{passed}\" max=\"{count}\"></meter> \
                 {passed} of {count}</td><td class=\"number\">{} of {}</td><td>{}</td></tr>",
                html::escape(&row.name()),
                points(self.mean(row.earned)),
                points(row.check.points),
                html::escape(&commonest.unwrap_or_default()),
                passed = row.passed,
                count = self.marks.len(),
            );
        }
        body += "</table>\n<h2>Submissions</h2>\n<table>\n<tr><th>Submission</th>\
                 <th class=\"number\">Points</th><th>First problem</th><th>Notes</th></tr>\n";
        for (name, report) in self.reports {
            _ = writeln!(
                body,
                "<tr><td>{}</td><td class=\"number\">{}</td><td>{}</td><td>{}</td></tr>",
                html::escape(name),
                points(report.earned()),
                html::escape(&first_problem(report)),
                html::escape(&report.notes.join("; ")),
            );
        }
        html::page(title, &(body + "</table>"))
    }
}

impl Row<'_> {
    fn name(&self) -> String {
        plain(&self.check.name) + if self.check.is_hidden { " (hidden)" } else { "" }
    }
}

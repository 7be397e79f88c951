//! JUnit XML, as build servers read it.

use std::fmt::Write;

use super::html::{escape, lines};
use super::{Named, UniqueNames, explain};
use crate::{Failure, Outcome, Report};

/// Points are properties, which JUnit has no other place for.
fn properties(earned: f64, possible: f64) -> String {
    format!(
        "<properties><property name=\"points\" value=\"{earned}\"/>\
         <property name=\"possible\" value=\"{possible}\"/></properties>"
    )
}

fn problem(element: &str, failure: &Failure, report: &Report) -> String {
    let (message, body) =
        (escape(&failure.message), lines(explain(failure, &report.script).iter()));
    format!("<{element} message=\"{message}\">{body}</{element}>")
}

pub fn junit(reports: &[Named]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    let mut suite_names = UniqueNames::default();
    for &(name, report) in reports {
        let name = suite_names.claim(&escape(name));
        let mut case_names = UniqueNames::default();
        let errors = usize::from(report.error.is_some());
        let (tests, failures) = (report.checks.len() + errors, report.failures().count() - errors);
        let skipped = report.checks.iter().filter(|it| !it.passed() && it.failure().is_none());
        let skipped = skipped.count();
        let time: f64 = report.checks.iter().map(|check| check.time.as_secs_f64()).sum();
        _ = writeln!(
            xml,
            "  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" \
             errors=\"{errors}\" skipped=\"{skipped}\" time=\"{:.3}\">",
            time.abs()
        );
        _ = writeln!(xml, "    {}", properties(report.earned(), report.possible()));
        for check in &report.checks {
            let file = escape(&check.script.to_string_lossy());
            let points = properties(check.earned, check.points);
            let body = match &check.outcome {
                Outcome::Passed => String::new(),
                Outcome::Skipped | Outcome::NotReached => "<skipped/>".into(),
                Outcome::Failed(failure) => problem("failure", failure, report),
            };
            let (check_name, line, time) =
                (case_names.claim(&escape(&check.name)), check.line, check.time.as_secs_f64());
            _ = writeln!(
                xml,
                "    <testcase name=\"{check_name}\" classname=\"{name}\" file=\"{file}\" \
                 line=\"{line}\" time=\"{time:.3}\">{body}{points}</testcase>"
            );
        }
        if let Some(error) = &report.error {
            let (case, body) = (case_names.claim("the script"), problem("error", error, report));
            _ = writeln!(
                xml,
                "    <testcase name=\"{case}\" classname=\"{name}\">{body}</testcase>"
            );
        }
        let remarks = lines(report.notes.iter().map(String::as_str).chain(report.log.lines()));
        if !remarks.is_empty() {
            _ = writeln!(xml, "    <system-out>{remarks}</system-out>");
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

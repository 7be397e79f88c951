//! JUnit XML, as build servers read it.

use std::fmt::Write;

use super::{Named, UniqueNames, explain, plain};
use crate::{Failure, Outcome, Report};

fn escape(text: &str) -> String {
    quick_xml::escape::escape(plain(text)).into_owned()
}

fn lines(lines: impl Iterator<Item = impl AsRef<str>>) -> String {
    lines.map(|line| escape(line.as_ref())).collect::<Vec<_>>().join("\n")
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
        let file = escape(&report.script.to_string_lossy());
        let mut case_names = UniqueNames::default();
        let errors = usize::from(report.error.is_some());
        let (tests, failures) = (report.checks.len() + errors, report.failures().count() - errors);
        let skipped =
            report.checks.iter().filter(|it| matches!(it.outcome, Outcome::Skipped)).count();
        let time: f64 = report.checks.iter().map(|check| check.time.as_secs_f64()).sum();
        _ = writeln!(
            xml,
            "  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" \
             errors=\"{errors}\" skipped=\"{skipped}\" time=\"{:.3}\">",
            time.abs()
        );
        for check in &report.checks {
            let body = match &check.outcome {
                Outcome::Passed => String::new(),
                Outcome::Skipped => "<skipped/>".into(),
                Outcome::Failed(failure) => problem("failure", failure, report),
            };
            let (check_name, line, time) =
                (case_names.claim(&escape(&check.name)), check.line, check.time.as_secs_f64());
            _ = writeln!(
                xml,
                "    <testcase name=\"{check_name}\" classname=\"{name}\" file=\"{file}\" \
                 line=\"{line}\" time=\"{time:.3}\">{body}</testcase>"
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

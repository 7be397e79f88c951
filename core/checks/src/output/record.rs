//! The execution record: what was run on what, and with what result. It holds no times, so two
//! runs of the same things give the same record.

use serde_json::{Value, json};

use super::Named;
use crate::{Check, Failure, Outcome};

const FORMAT_VERSION: u32 = 1;

fn failure(failure: &Failure) -> Value {
    json!({
        "message": failure.message,
        "expected": failure.comparison.as_ref().map(|(expected, _)| expected),
        "actual": failure.comparison.as_ref().map(|(_, actual)| actual),
        "script_line": failure.script_line,
        "program_line": failure.guest_line.as_ref().map(|(location, _)| location.to_string()),
    })
}

fn check(check: &Check) -> Value {
    json!({
        "name": check.name,
        "line": check.line,
        "points": check.points,
        "earned": check.earned,
        "hidden": check.is_hidden,
        "result": match check.outcome {
            Outcome::Passed => "passed",
            Outcome::Skipped => "skipped",
            Outcome::NotReached => "not reached",
            Outcome::Failed(_) => "failed",
        },
        "frames": check.frames,
        "cycles": check.cycles,
        "failure": check.failure().map(failure),
    })
}

pub fn record(reports: &[Named]) -> String {
    let run = |&(name, report): &Named| {
        json!({
            "name": name,
            "script": {
                "file": report.script.file_name().map(|name| name.to_string_lossy()),
                "sha256": report.script_sha256,
            },
            "passed": report.passed(),
            "programs": report.programs,
            "checks": report.checks.iter().map(check).collect::<Value>(),
            "notes": report.notes,
            "error": report.error.as_ref().map(failure),
        })
    };
    let runs: Value = reports.iter().map(run).collect();
    let version = env!("CARGO_PKG_VERSION");
    format!("{:#}\n", json!({ "format": FORMAT_VERSION, "trap15": version, "runs": runs }))
}

//! What a run of a script found.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use trap15_machine::Ticks;

use trap15_debugger::{EventLog, Location};
use trap15_project::Build;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub script: PathBuf,
    pub script_sha256: String,
    pub checks: Vec<Check>,
    /// What ended the script outside any check, such as a program that does not build.
    pub error: Option<Failure>,
    /// What the script printed, and what the host had to say.
    pub log: String,
    /// For the execution record: each program that was loaded, with its hashes and its machine.
    pub programs: Vec<serde_json::Value>,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub name: String,
    /// In the script.
    pub line: u32,
    /// Its weight in a grade.
    pub points: f64,
    pub outcome: Outcome,
    pub frames: u64,
    pub cycles: u64,
    pub time: Duration,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Passed,
    Skipped,
    Failed(Box<Failure>),
}

#[derive(Clone, Debug, Default)]
pub struct Failure {
    /// It may quote the program, and so hold any character.
    pub message: String,
    /// What was expected, and what was found instead.
    pub comparison: Option<(String, String)>,
    pub script_line: Option<u32>,
    /// The program's line that is to blame or was next to run, and its text.
    pub guest_line: Option<(Location, String)>,
    /// Pictures that were written to show it.
    pub pictures: Vec<PathBuf>,
    /// Absent in grading, or if no program was running.
    pub reenactment: Option<Reenactment>,
    /// The program did the wrong thing, as opposed to the script or its files being at fault.
    pub(super) blames_program: bool,
}

/// The way to a failure, for [`trap15_debugger::Runner::reenact`].
#[derive(Clone, Debug)]
pub struct Reenactment {
    pub build: Arc<Build>,
    pub events: EventLog,
    pub clock: Ticks,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// Each with the name of its check, if it has one.
    pub fn failures(&self) -> impl Iterator<Item = (Option<&str>, &Failure)> {
        let failed = self.checks.iter().filter_map(|it| Some((Some(&*it.name), it.failure()?)));
        failed.chain(self.error.iter().map(|error| (None, error)))
    }

    pub(super) fn failures_mut(&mut self) -> impl Iterator<Item = &mut Failure> {
        let failed = self.checks.iter_mut().filter_map(|check| match &mut check.outcome {
            Outcome::Failed(failure) => Some(&mut **failure),
            _ => None,
        });
        failed.chain(&mut self.error)
    }
}

impl Check {
    pub fn passed(&self) -> bool {
        matches!(self.outcome, Outcome::Passed)
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let Outcome::Failed(failure) = &self.outcome { Some(failure) } else { None }
    }
}

/// Boxed, since nearly every function of a script can end in one.
pub(super) type Checked<T> = Result<T, Box<Failure>>;

impl Failure {
    /// A mistake in the script, or trouble with its files.
    pub(super) fn of_script(message: impl ToString) -> Box<Self> {
        Box::new(Self { message: message.to_string(), ..Self::default() })
    }

    pub(super) fn of_program(message: impl ToString) -> Box<Self> {
        Box::new(Self { message: message.to_string(), blames_program: true, ..Self::default() })
    }
}

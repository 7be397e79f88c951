//! What a run of a script found.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use rhai::EvalAltResult;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use trap15_debugger::Location;

use crate::limits::{MAX_CALL_DEPTH, MAX_ITEMS, MAX_TEXT};
use crate::replay::ReplayDelta;
use crate::{Replay, Script};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
// The derived code becomes inherent functions, which the implementations below add the replays to.
#[serde(remote = "Self")]
pub struct Report {
    pub script: PathBuf,
    pub script_sha256: String,
    pub checks: Vec<Check>,
    /// What ended the script outside any check, such as a program that does not build.
    pub error: Option<Failure>,
    /// What the script printed, and what the host had to say.
    pub log: String,
    /// In grading, the choices among files that the teacher should know of.
    pub notes: Vec<String>,
    /// The files that were built from or compared with, which no result may be written over.
    pub inputs: BTreeSet<PathBuf>,
    /// For the execution record: each program that was loaded, with its hashes and its machine.
    pub programs: Vec<serde_json::Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    Skipped,
    Failed(Box<Failure>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
    /// Absent in grading, or if no program was running. It is serialised with the [`Report`].
    #[serde(skip)]
    pub replay: Option<Replay>,
    /// The program did the wrong thing, as opposed to the script or its files being at fault.
    pub(crate) blames_program: bool,
}

impl Report {
    /// The report of a script that could not be run at all.
    pub fn of_error(script: &Script, message: impl ToString) -> Self {
        Self { error: Some(*Failure::of_script(message)), ..Self::empty(script) }
    }

    pub(crate) fn empty(script: &Script) -> Self {
        let (script, script_sha256) = (script.path.clone(), script.sha256.clone());
        Self { script, script_sha256, ..Self::default() }
    }

    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// Each with the name of its check, if it has one.
    pub fn failures(&self) -> impl Iterator<Item = (Option<&str>, &Failure)> {
        let failed = self.checks.iter().filter_map(|it| Some((Some(&*it.name), it.failure()?)));
        failed.chain(self.error.iter().map(|error| (None, error)))
    }

    pub(crate) fn failures_mut(&mut self) -> impl Iterator<Item = &mut Failure> {
        let failed = self.checks.iter_mut().filter_map(|check| match &mut check.outcome {
            Outcome::Failed(failure) => Some(&mut **failure),
            _ => None,
        });
        failed.chain(&mut self.error)
    }
}

/// A report, and then the replay of each of its failures.
#[derive(Serialize)]
struct Outgoing<'a>(
    #[serde(serialize_with = "Report::serialize")] &'a Report,
    Vec<Option<ReplayDelta>>,
);

#[derive(Deserialize)]
struct Incoming(#[serde(with = "Report")] Report, Vec<Option<ReplayDelta>>);

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut previous = None;
        let deltas = self.failures().map(|(_, failure)| {
            let replay = failure.replay.as_ref()?;
            Some(ReplayDelta::between(previous.replace(replay), replay))
        });
        Outgoing(self, deltas.collect()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Report {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Incoming(mut report, deltas) = Incoming::deserialize(deserializer)?;
        let mut previous = None;
        for (failure, delta) in report.failures_mut().zip(deltas) {
            failure.replay = delta.and_then(|delta| delta.applied_to(previous.as_ref()));
            previous = failure.replay.clone().or(previous);
        }
        Ok(report)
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
pub(crate) type Checked<T> = Result<T, Box<Failure>>;

impl Failure {
    /// A mistake in the script, or trouble with its files.
    pub(crate) fn of_script(message: impl ToString) -> Box<Self> {
        Box::new(Self { message: message.to_string(), ..Self::default() })
    }

    pub(crate) fn of_program(message: impl ToString) -> Box<Self> {
        Box::new(Self { message: message.to_string(), blames_program: true, ..Self::default() })
    }

    /// The failure that one of Rhai's errors stands for.
    pub(crate) fn of_error(error: &EvalAltResult) -> Box<Self> {
        let error = error.unwrap_inner();
        let mut failure = match error {
            EvalAltResult::ErrorRuntime(thrown, _) if thrown.is::<Self>() => {
                Box::new(thrown.clone_cast())
            }
            EvalAltResult::ErrorTerminated(why, _) => Self::of_script(why),
            EvalAltResult::ErrorDataTooLarge(..) => Self::of_script(format!(
                "a value is over the limit of {} MB of text or {MAX_ITEMS} items",
                MAX_TEXT >> 20
            )),
            EvalAltResult::ErrorPropertyNotFound(name, _) => {
                Self::of_script(format!("the value has no field `{name}`"))
            }
            EvalAltResult::ErrorStackOverflow(_) => Self::of_script(format!(
                "functions call one another deeper than the limit of {MAX_CALL_DEPTH}"
            )),
            other => {
                let place = format!(" ({})", other.position());
                // Text pasted from a web page has these, and they look like any other space.
                let message = other.to_string().replace("'\u{A0}'", "no-break space");
                Self::of_script(message.replace(&place, ""))
            }
        };
        let line = error.position().line().map(|line| line as u32);
        failure.script_line = failure.script_line.or(line);
        failure
    }
}

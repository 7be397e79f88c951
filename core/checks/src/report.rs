//! What a run of a script found.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::Duration;

use rhai::EvalAltResult;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use trap15_debugger::Location;

use crate::limits::{MAX_CALL_DEPTH, MAX_ITEMS, MAX_TEXT};
use crate::output::points;
use crate::replay::ReplayDelta;
use crate::{Replay, Script, Selection};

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
    pub leaderboard: Vec<LeaderboardEntry>,
    /// What the script has chosen, if anything.
    pub hidden_feedback: Option<HiddenFeedback>,
    /// For the execution record: each program that was loaded, with its hashes and its machine.
    pub programs: Vec<serde_json::Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    /// The script or module that it is written in.
    pub script: PathBuf,
    pub line: u32,
    /// Its weight in a grade.
    pub points: f64,
    /// All of the points if it passed, and perhaps some if it failed.
    pub earned: f64,
    /// Students learn only its marks.
    pub is_hidden: bool,
    pub outcome: Outcome,
    pub frames: u64,
    pub cycles: u64,
    pub time: Duration,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    Skipped,
    /// In grading, the script stopped before it.
    NotReached,
    Failed(Box<Failure>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LeaderboardEntry {
    pub name: String,
    pub value: f64,
    pub is_lowest_best: bool,
}

/// What students learn of hidden checks, beside their marks.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HiddenFeedback {
    /// A name may give an input away, so the checks are only numbered unless this is set.
    pub names: bool,
    pub visibility: Visibility,
}

/// When Gradescope shows a check.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    Hidden,
    AfterDueDate,
    #[default]
    AfterPublished,
}

/// Whether a student may read a failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Disclosure {
    #[default]
    AsItsCheck,
    /// Nothing went into it but the submission, as when that does not build.
    Always,
    /// It may quote the teacher's solution or a hidden input.
    Never,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Failure {
    /// It may quote the program, and so hold any character.
    pub message: String,
    /// What was expected, and what was found instead.
    pub comparison: Option<(String, String)>,
    /// The module or script of hidden checks that has the line, if not the report's own script.
    pub script: Option<PathBuf>,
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
    /// The script is wrong whatever the program does, so its marks cannot be trusted.
    pub is_slip: bool,
    pub(crate) disclosure: Disclosure,
}

impl Report {
    /// The report of a script that could not be run at all.
    pub fn of_error(script: &Script, message: impl ToString) -> Self {
        Self { error: Some(*Failure::of_script(message)), ..Self::empty(script) }
    }

    /// The report of a submission whose files could not be read.
    pub(crate) fn of_unreadable(script: &Script, message: String) -> Self {
        let error = Failure { message, disclosure: Disclosure::Always, ..Failure::default() };
        Self { error: Some(error), ..Self::empty(script) }
    }

    pub(crate) fn empty(script: &Script) -> Self {
        let (script, script_sha256) = (script.path.clone(), script.sha256.clone());
        Self { script, script_sha256, ..Self::default() }
    }

    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    pub fn earned(&self) -> f64 {
        rounded(self.counted().map(|check| check.earned).sum())
    }

    pub fn possible(&self) -> f64 {
        rounded(self.counted().map(|check| check.points).sum())
    }

    /// Whether the script does more than pass or fail its checks.
    pub fn has_points(&self) -> bool {
        let is_plain = |check: &Check| {
            [0.0, 1.0].contains(&check.points) && check.earned.fract() == 0.0 && !check.is_hidden
        };
        !self.checks.iter().all(is_plain)
    }

    /// The checks that count towards the marks.
    pub fn counted(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !matches!(check.outcome, Outcome::Skipped))
    }

    /// Adds the report of an assignment's hidden checks.
    pub(crate) fn append(&mut self, mut hidden: Self) {
        let script = hidden.script.clone();
        hidden.failures_mut().for_each(|it| _ = it.script.get_or_insert_with(|| script.clone()));
        self.checks.append(&mut hidden.checks);
        self.error = self.error.take().or(hidden.error);
        self.log += &hidden.log;
        hidden.notes.retain(|note| !self.notes.contains(note));
        self.notes.append(&mut hidden.notes);
        self.inputs.append(&mut hidden.inputs);
        self.leaderboard.append(&mut hidden.leaderboard);
        self.hidden_feedback = hidden.hidden_feedback.or(self.hidden_feedback);
        hidden.programs.retain(|program| !self.programs.contains(program));
        self.programs.append(&mut hidden.programs);
    }

    /// Adds those of the other's checks that this lacks and `selection` has.
    pub(crate) fn add_unreached(&mut self, other: &Self, selection: &Selection) {
        let mut own = HashMap::<_, usize>::new();
        self.checks
            .iter()
            .for_each(|it| *own.entry((it.name.clone(), it.is_hidden)).or_default() += 1);
        for check in other.checks.iter().filter(|check| selection.includes(&check.name)) {
            match own.get_mut(&(check.name.clone(), check.is_hidden)) {
                Some(count @ 1..) => *count -= 1,
                _ => self.checks.push(Check {
                    earned: 0.0,
                    outcome: Outcome::NotReached,
                    frames: 0,
                    cycles: 0,
                    time: Duration::ZERO,
                    ..check.clone()
                }),
            }
        }
        self.hidden_feedback = self.hidden_feedback.or(other.hidden_feedback);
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

    /// Such as "3 of 5, hidden". One that has not run has only its worth.
    pub fn marks(&self) -> String {
        let hidden = if self.is_hidden { ", hidden" } else { "" };
        match self.outcome {
            Outcome::Skipped => format!("worth {}{hidden}", points(self.points)),
            _ => format!("{} of {}{hidden}", points(self.earned), points(self.points)),
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let Outcome::Failed(failure) = &self.outcome { Some(failure) } else { None }
    }
}

/// Points without the noise of binary fractions, so that 0.1 and 0.2 make 0.3.
pub(crate) fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

/// Boxed, since nearly every function of a script can end in one.
pub(crate) type Checked<T> = Result<T, Box<Failure>>;

impl Failure {
    /// A mistake in the script, or trouble with its files.
    pub(crate) fn of_script(message: impl ToString) -> Box<Self> {
        Box::new(Self { message: message.to_string(), ..Self::default() })
    }

    /// A mistake in the script that no program could have avoided.
    pub(crate) fn of_slip(message: impl ToString) -> Box<Self> {
        Box::new(Self { message: message.to_string(), is_slip: true, ..Self::default() })
    }

    pub(crate) fn of_program(message: impl ToString) -> Box<Self> {
        Box::new(Self { message: message.to_string(), blames_program: true, ..Self::default() })
    }

    /// The failure that one of Rhai's errors stands for.
    pub(crate) fn of_error(error: &EvalAltResult) -> Box<Self> {
        let (mut error, mut script) = (error, None);
        while let EvalAltResult::ErrorInFunctionCall(_, source, inner, _)
        | EvalAltResult::ErrorInModule(source, inner, _) = error
        {
            script = Some(PathBuf::from(source)).filter(|_| !source.is_empty()).or(script);
            error = inner;
        }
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
                let is_slip = match other {
                    // An argument of `()` may be what a search of the program's output gave.
                    EvalAltResult::ErrorFunctionNotFound(call, _) => {
                        !call.contains("())") && !call.contains("(),")
                    }
                    EvalAltResult::ErrorParsing(..)
                    | EvalAltResult::ErrorVariableNotFound(..)
                    | EvalAltResult::ErrorModuleNotFound(..) => true,
                    _ => false,
                };
                Box::new(Self { is_slip, ..*Self::of_script(message.replace(&place, "")) })
            }
        };
        let line = error.position().line().map(|line| line as u32);
        failure.script_line = failure.script_line.or(line);
        failure.script = failure.script.take().or(script);
        failure
    }
}

//! A check from its beginning to its marks.

use std::path::PathBuf;
use std::time::Duration;

use rhai::EvalAltResult;

use super::Harness;
use crate::grading::roles::Roles;
use crate::guest::Guest;
use crate::limits::{Timeouts, Usage};
use crate::random::Random;
use crate::report::{Checked, rounded};
use crate::scratch::SavedFiles;
use crate::{Check, Failure, Outcome};

const MAX_CHECKS: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum CheckKind {
    /// With its points.
    Worth(f64),
    /// It passes only if the program fails. Any broken program does, so it is worth no points.
    NegativeControl,
}

pub struct NewCheck {
    pub name: String,
    pub kind: CheckKind,
    pub is_hidden: bool,
    /// The module that it is written in.
    pub script: Option<PathBuf>,
    pub line: u32,
}

pub(super) struct OpenCheck {
    pub kind: CheckKind,
    /// A program that the check loaded for itself.
    pub guest: Option<Guest>,
    began: Duration,
    cases: usize,
    /// The first is the one to show.
    failed_cases: Option<(Box<Failure>, usize)>,
    /// What the present case keeps even if it fails.
    earned: f64,
    /// What the set-up had, to be put back when the check ends.
    outer_timeouts: Timeouts,
    outer_usage: Usage,
    outer_random: Random,
    /// A program could keep a hidden input in a file, and print it in a public check.
    outer_files: Option<SavedFiles>,
}

impl Harness {
    pub fn is_in_negative_control(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.kind == CheckKind::NegativeControl)
    }

    /// Whether the program has been loaded since the open check began.
    pub fn has_own_guest(&self) -> bool {
        self.reference.is_some() || self.check.as_ref().is_some_and(|check| check.guest.is_some())
    }

    /// Outside a check, the seed also holds for all later checks.
    pub fn reseed(&mut self, seed: u64) {
        let seed = seed.wrapping_add(self.loader.options.seed);
        if self.check.is_none() {
            self.seed = seed;
        }
        self.random = Random::new(seed, if self.loader.script.is_hidden() { "hidden" } else { "" });
    }

    /// Says whether the check's body should run. If so, [`Self::end_case`] must follow for each of
    /// its cases, and then [`Self::end_check`].
    pub fn begin_check(&mut self, new: NewCheck, cases: usize) -> Checked<bool> {
        self.refuse_within_reference("a check")?;
        if self.check.is_some() {
            return Err(Failure::of_slip("a check cannot be inside another"));
        } else if self.report.checks.len() == MAX_CHECKS {
            return Err(Failure::of_script(format!("there are more than {MAX_CHECKS} checks")));
        }
        let NewCheck { name, kind, is_hidden: is_marked_hidden, script, line } = new;
        let is_hidden = is_marked_hidden || self.loader.script.is_hidden();
        let repeats = self.names.entry(name.clone()).and_modify(|count| *count += 1).or_default();
        if self.loader.options.selection.includes(&name) {
            let random = Random::new(self.seed, &format!("{is_hidden} {repeats} {name}"));
            self.computing_since = None;
            self.check = Some(OpenCheck {
                kind,
                guest: None,
                began: self.now(),
                cases,
                failed_cases: None,
                earned: 0.0,
                outer_timeouts: self.timeouts,
                outer_usage: std::mem::take(&mut self.usage),
                outer_random: std::mem::replace(&mut self.random, random),
                outer_files: is_marked_hidden
                    .then(|| self.loader.student_files().state_to_restore()),
            });
        }
        self.report.checks.push(Check {
            name,
            script: script.unwrap_or_else(|| self.loader.script.path.clone()),
            line,
            points: if let CheckKind::Worth(points) = kind { points } else { 0.0 },
            earned: 0.0,
            is_hidden,
            outcome: Outcome::Skipped,
            frames: 0,
            cycles: 0,
            time: Duration::ZERO,
        });
        Ok(self.check.is_some())
    }

    pub fn earn(&mut self, points: f64) -> Checked<()> {
        self.refuse_within_reference("earn")?;
        self.note_verdict()?;
        let check =
            self.check.as_mut().ok_or_else(|| Failure::of_slip("earn belongs in a check"))?;
        check.earned += points;
        Ok(())
    }

    /// Marks one run of the check's body, and goes back to where the set-up left the program.
    pub fn end_case(&mut self, result: Result<(), Box<EvalAltResult>>) {
        let result = result.map_err(|error| self.located(&error)).and(self.note_verdict());
        let (Some(open), Some(check)) = (&mut self.check, self.report.checks.last_mut()) else {
            return;
        };
        let result = match (open.kind, result) {
            (CheckKind::NegativeControl, Ok(())) => {
                Err(Failure::of_program("this should have failed, but nothing did"))
            }
            (CheckKind::NegativeControl, Err(failure)) if failure.blames_program => Ok(()),
            (_, result) => result,
        };
        let (share, earned) = (check.points / open.cases as f64, std::mem::take(&mut open.earned));
        check.earned += if result.is_ok() { share } else { earned.min(share) };
        if let Err(failure) = result {
            open.failed_cases.get_or_insert((failure, 0)).1 += 1;
        }
        let used = std::mem::take(&mut self.usage);
        (check.frames, check.cycles) = (check.frames + used.frames, check.cycles + used.cycles);
        (self.timeouts, self.computing_since) = (open.outer_timeouts, None);
        if let Some(Ok(set_up)) = &mut self.set_up {
            set_up.must_rewind = true;
        }
        if open.guest.take().is_some() {
            self.roles().into_iter().for_each(Roles::forget_judged);
        }
    }

    pub fn end_check(&mut self) {
        let now = self.now();
        let (Some(open), Some(check)) = (self.check.take(), self.report.checks.last_mut()) else {
            return;
        };
        (check.earned, check.outcome) = match open.failed_cases {
            None => (check.points, Outcome::Passed),
            Some((mut failure, count)) => {
                if failure.script_line.is_none() {
                    (failure.script, failure.script_line) =
                        (Some(check.script.clone()), Some(check.line));
                }
                if open.cases > 1 {
                    failure.message += &format!(" ({count} of {} cases failed)", open.cases);
                }
                (rounded(check.earned), Outcome::Failed(failure))
            }
        };
        check.time = now.saturating_sub(open.began);
        (self.usage, self.random) = (open.outer_usage, open.outer_random);
        open.outer_files.into_iter().for_each(|saved| self.loader.student_files().restore(saved));
    }
}

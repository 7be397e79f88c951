//! In grading, whether a name given to `load` means the student's program or the teacher's.
//!
//! `with_reference` says so outright. But a script may also load "ref.X68" and "hw.X68", which both
//! lie beside it, and compare them. The name alone cannot tell such a reference from a part of the
//! assignment that the student left out or renamed, so two rules do:
//!
//! - A reference is never all that a check judges.
//! - A reference solves the same task as the programs that it is compared with, so it passes their
//!   checks in their place. A [`Trial`] finds that out.
//!
//! Both show only after the load, so a wrong presumption is corrected by running the script again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::Report;

/// Whose program is loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The work that the script is there to check. `name` is the one that `load` was given.
    Student { main: PathBuf, name: Option<String>, found: Found },
    /// The teacher's file, loaded because the submission has none of this name.
    PresumedReference { name: String },
    /// Known to be the teacher's.
    Reference,
}

/// How a student's file was found from the name given to `load`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    AsAsked,
    /// The teacher has a different file of the same name.
    Shadowing,
    /// The submission has no file of that name, and this was the next best.
    Substitute,
}

/// What a name has turned out to mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// The student's file of that name, or else the teacher's.
    #[default]
    Open,
    /// The student's program, under another name.
    Renamed,
    /// Something that the student did not hand in.
    Missing,
    /// A reference, of which the student has handed in a version of their own.
    Shadowed,
}

/// A run of the script that tells whether the teacher's file of some name is a reference.
#[derive(Clone, Debug)]
pub struct Trial {
    name: String,
    /// Whether the student has a file of that name too.
    is_shadowed: bool,
    /// The names for which the teacher's file is loaded. `None` is a `load` that names no file.
    replaced: BTreeSet<Option<String>>,
    /// The names of the checks that it must pass: those on any program that it replaces.
    checks: BTreeSet<String>,
}

#[derive(Default)]
pub struct Roles {
    /// What earlier attempts found out.
    known: BTreeMap<String, Role>,
    /// What this attempt found out, which calls for another.
    correction: Option<(String, Role)>,
    /// Set if this attempt is a trial, and gives no marks.
    trial: Option<Trial>,
    /// The trials that this attempt's marks depend on.
    trials_due: Vec<Trial>,
    /// The name that each of the student's files was first loaded by.
    loaded_as: BTreeMap<PathBuf, String>,
    /// The programs whose values the next verdict is about.
    observed: Vec<Owner>,
    /// They have had a verdict, so the next load or observation begins a new list.
    are_judged: bool,
}

impl Roles {
    pub fn of(&self, name: &str) -> Role {
        self.known.get(name).copied().unwrap_or_default()
    }

    /// In a trial, the teacher's file to load in place of `name`.
    pub fn stand_in_for(&self, name: Option<&str>) -> Option<&str> {
        let trial = self.trial.as_ref()?;
        trial.replaced.contains(&name.map(str::to_owned)).then_some(&trial.name)
    }

    /// A renamed file must not stand for a second name, or one part would be marked as two.
    pub fn note_name(&mut self, name: &str, file: &Path) {
        let first =
            self.loaded_as.entry(file.to_owned()).or_insert_with(|| name.to_owned()).clone();
        if !first.eq_ignore_ascii_case(name)
            && let Some(renamed) =
                [name, &first].into_iter().find(|it| self.of(it) == Role::Renamed)
        {
            self.correct(renamed, Role::Missing);
        }
    }

    pub fn forget_judged(&mut self) {
        if std::mem::take(&mut self.are_judged) {
            self.observed.clear();
        }
    }

    pub fn note_observation(&mut self, owner: &Owner) {
        self.forget_judged();
        if *owner != Owner::Reference && !self.observed.contains(owner) {
            self.observed.push(owner.clone());
        }
    }

    /// `check` is about to judge what the script has observed, or else the `current` program.
    pub fn note_verdict(&mut self, check: &str, current: Option<&Owner>) {
        self.are_judged = true;
        let observed = self.observed.clone();
        if !observed.iter().any(|owner| owner.student_file().is_some()) {
            observed.last().or(current).inspect(|owner| self.note_judged_alone(owner));
            return;
        }
        for owner in &observed {
            let others = || observed.iter().filter(|other| other.name() != owner.name());
            let (name, is_shadowed) = match owner {
                Owner::PresumedReference { name } => (name, false),
                Owner::Student { name: Some(name), found: Found::Shadowing, main }
                    if others().filter_map(Owner::student_file).any(|other| other != main) =>
                {
                    (name, true)
                }
                // A program would agree with itself, however wrong it is.
                Owner::Student { name: Some(name), found: Found::Substitute, main }
                    if others().filter_map(Owner::student_file).any(|other| other == main) =>
                {
                    self.correct(name, Role::Missing);
                    continue;
                }
                _ => continue,
            };
            let names = observed.iter().map(|it| it.name().map(str::to_owned));
            match self.trials_due.iter_mut().find(|trial| trial.name == *name) {
                Some(trial) => trial.replaced.extend(names),
                None => self.trials_due.push(Trial {
                    name: name.clone(),
                    is_shadowed,
                    replaced: names.collect(),
                    checks: BTreeSet::new(),
                }),
            }
        }
        for trial in &mut self.trials_due {
            if observed.iter().any(|it| trial.replaced.contains(&it.name().map(str::to_owned))) {
                trial.checks.insert(check.to_owned());
            }
        }
    }

    /// This program alone decides a result, so it cannot be meant as a reference.
    pub fn note_judged_alone(&mut self, owner: &Owner) {
        if let Owner::PresumedReference { name } = owner {
            self.correct(name, Role::Renamed);
        }
    }

    fn correct(&mut self, name: &str, role: Role) {
        if self.trial.is_none() {
            self.correction.get_or_insert((name.to_owned(), role));
        }
    }

    pub fn must_restart(&self) -> bool {
        self.correction.is_some()
    }

    /// What the next attempt starts from, if there must be one. `run` runs the script for a trial.
    pub fn for_restart(mut self, run: impl Fn(Self) -> Report) -> Option<Self> {
        let correction_by = |trial: Trial| {
            let (known, this_trial) = (self.known.clone(), Some(trial.clone()));
            let report = run(Self { known, trial: this_trial, ..Self::default() });
            match (trial.is_passed_in(&report), trial.is_shadowed) {
                (true, true) => Some((trial.name, Role::Shadowed)),
                (false, false) => Some((trial.name, Role::Renamed)),
                _ => None,
            }
        };
        let mut trials = self.trials_due.into_iter();
        let (name, role) = self.correction.or_else(|| trials.find_map(correction_by))?;
        self.known.insert(name, role);
        Some(Self { known: self.known, ..Self::default() })
    }
}

impl Trial {
    fn is_passed_in(&self, report: &Report) -> bool {
        let checks = || report.checks.iter().filter(|check| self.checks.contains(&check.name));
        let reached: BTreeSet<_> = checks().map(|check| &check.name).collect();
        reached.len() == self.checks.len() && checks().all(|check| check.passed())
    }
}

impl Owner {
    pub fn student_file(&self) -> Option<&PathBuf> {
        if let Self::Student { main, .. } = self { Some(main) } else { None }
    }

    fn name(&self) -> Option<&str> {
        match self {
            Self::Student { name, .. } => name.as_deref(),
            Self::PresumedReference { name } => Some(name),
            Self::Reference => None,
        }
    }
}

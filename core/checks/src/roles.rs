//! In grading, whether a name given to `load` means the student's program or the teacher's.
//!
//! `with_reference` says so outright. But a script may also load "ref.X68" and "hw.X68", which both
//! lie beside it, and compare them. The name alone cannot tell such a reference from a part of the
//! assignment that the student left out or renamed, so its use does: the teacher's file may supply
//! expected values, but is never all that a check judges. The use shows only after the load, so
//! a wrong presumption is corrected by running the script again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Failure;
use crate::report::Checked;

/// Whose program is loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The work that the script is there to check.
    Student {
        main: PathBuf,
        /// The name that it was loaded by, if the teacher has a different file of that name.
        shadows: Option<String>,
    },
    /// The teacher's file, loaded because the submission has none of this name.
    PresumedReference { name: String },
    /// Loaded by `with_reference`.
    Reference,
}

/// What a name means when the teacher has such a file and the submission has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Reference,
    /// The student's program, under another name.
    Renamed,
    /// Something that the student did not hand in.
    Missing,
}

#[derive(Default)]
pub struct Roles {
    /// What earlier attempts found out.
    known: BTreeMap<String, Role>,
    /// What this attempt found out, which calls for another.
    correction: Option<(String, Role)>,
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

    /// A renamed file must not stand for a second name, or it could be compared with itself.
    pub fn note_name(&mut self, name: &str, file: &Path) {
        let first =
            self.loaded_as.entry(file.to_owned()).or_insert_with(|| name.to_owned()).clone();
        if !first.eq_ignore_ascii_case(name)
            && let Some(renamed) =
                [name, &first].into_iter().find(|it| self.of(it) == Role::Renamed)
        {
            self.correction.get_or_insert((renamed.to_owned(), Role::Missing));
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

    /// A check is about to judge what the script has observed, or else the `current` program.
    pub fn note_verdict(&mut self, current: Option<&Owner>) -> Checked<()> {
        self.are_judged = true;
        let observed = self.observed.clone();
        let students: Vec<_> = observed.iter().filter_map(Owner::as_student).collect();
        if students.is_empty() {
            observed.last().or(current).inspect(|owner| self.note_judged(owner));
        }
        let shadows: Vec<_> = students.iter().copied().flatten().collect();
        if students.len() > 1 && !shadows.is_empty() {
            return Err(Failure::of_script(format!(
                "the script compares two programs, and the submission has its own {}; load a \
                 reference with with_reference, and keep other solutions out of the script's folder",
                shadows.join(" and ")
            )));
        }
        Ok(())
    }

    /// This program alone decides a result, so it cannot be meant as a reference.
    pub fn note_judged(&mut self, owner: &Owner) {
        if let Owner::PresumedReference { name } = owner {
            self.correction.get_or_insert((name.clone(), Role::Renamed));
        }
    }

    pub fn must_restart(&self) -> bool {
        self.correction.is_some()
    }

    /// What the next attempt starts from, if there must be one.
    pub fn for_restart(mut self) -> Option<Self> {
        let (name, role) = self.correction?;
        self.known.insert(name, role);
        Some(Self { known: self.known, ..Self::default() })
    }
}

impl Owner {
    /// For the student's program, the name that it shadows, if any.
    fn as_student(&self) -> Option<Option<&str>> {
        if let Self::Student { shadows, .. } = self { Some(shadows.as_deref()) } else { None }
    }
}

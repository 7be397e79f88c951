//! Which of a submission's files, or of the teacher's, a `load` means in grading.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use trap15_files::{FileSystem, is_source, slashed};
use trap15_project::Input;

use super::find::{Candidates, Choice};
use super::{Loader, Whose};
use crate::Failure;
use crate::grading::roles::{Found, Owner, Role};
use crate::grading::view::SubmissionView;
use crate::report::Checked;

impl Loader {
    pub(super) fn find_for_grading(
        &mut self,
        view: Arc<SubmissionView>,
        name: Option<&str>,
    ) -> Checked<(PathBuf, Owner)> {
        if let Some(stand_in) = self.grading.as_ref().and_then(|it| it.roles.stand_in_for(name)) {
            return Ok((self.teacher_file(stand_in)?, Owner::Reference));
        } else if let Some(choice) = name.map(|it| self.driver(&view, it)).transpose()?.flatten() {
            return Ok(self.take_student_file(choice, name.map(str::to_owned), Found::AsAsked));
        }
        let inputs_of = &|source: &Path| self.inputs_of(source);
        let candidates = Candidates { folder: view.folder(), files: view.own_files(), inputs_of };
        let Some(name) = name else {
            let choice = candidates.substitute(None, &self.script)?;
            return Ok(self.take_student_file(choice, None, Found::AsAsked));
        };
        let files = &self.environment.files;
        // What lies beside an assignment's script is the starter, and never a reference.
        let teachers = self.teacher_file(name).ok().filter(|_| self.script.assignment.is_none());
        let teachers = teachers.filter(|it| files.is_file(it) && !it.starts_with(view.class()));
        let role = self.grading.as_ref().map(|grading| grading.roles.of(name));
        let (choice, found) = match (candidates.named(name)?, teachers, role) {
            (.., Some(Role::Shadowed)) => {
                return Err(Failure::of_script(format!(
                    "the script compares two programs, and the submission has its own {name}; load \
                     a reference with with_reference"
                )));
            }
            (Some(choice), teachers, _) => {
                let own = || view.read(&choice.path).ok();
                let differs = teachers.is_some_and(|path| files.read_limited(&path).ok() != own());
                (choice, if differs { Found::Shadowing } else { Found::AsAsked })
            }
            (None, Some(path), Some(Role::Open)) => {
                self.note(format!("{name} was not handed in, so the teacher's was the reference"));
                return Ok((path, Owner::PresumedReference { name: name.to_owned() }));
            }
            (None, _, Some(Role::Missing)) if self.script.assignment.is_none() => {
                return Err(Failure::of_script(format!(
                    "the submission has no {name} (if that is the teacher's reference, the script \
                     must load it with with_reference)"
                )));
            }
            (None, _, Some(Role::Missing)) => {
                return Err(Failure::of_script(format!("the submission has no {name}")));
            }
            (None, ..) => {
                let choice = candidates.substitute(Some(name), &self.script)?;
                if self.is_another_part(&choice.path, name.as_ref()) {
                    return Err(Failure::of_script(format!("the submission has no {name}")));
                }
                (choice, Found::Substitute)
            }
        };
        if let Some(grading) = &mut self.grading {
            grading.roles.note_name(name, &choice.path);
        }
        Ok(self.take_student_file(choice, Some(name.to_owned()), found))
    }

    /// If `name` is one of the teacher's files, the copy of it that takes in the student's work.
    fn driver(&mut self, view: &SubmissionView, name: &str) -> Checked<Option<Choice>> {
        let copies = view.copies_of(name);
        if copies.is_empty() {
            return Ok(None);
        } else if let Some(known) = self.drivers.get(name) {
            return Ok(Some(Choice { path: known.clone(), note: None }));
        }
        let (mut joined, mut lacking) = (Vec::new(), Vec::new());
        for copy in copies {
            let inputs = self.inputs_of(&copy)?;
            let is_own =
                |it: &Input| it.bytes.is_some() && is_source(&it.path) && view.is_own(&it.path);
            if inputs.iter().any(is_own) {
                self.driven.extend(inputs.into_iter().filter(is_own).map(|it| it.path));
                joined.push(copy);
                continue;
            }
            let folder = copy.parent().unwrap_or(&copy);
            let missing = inputs.into_iter().filter(|it| it.bytes.is_none()).map(|it| it.path);
            let mut missing = missing.filter(|it| is_source(it) && it.starts_with(folder));
            lacking.extend(missing.next().map(|missing| (copy.clone(), missing)));
        }
        lacking.sort_by_key(|(copy, _)| copy.components().count());
        let renamed = lacking.first().and_then(|(_, missing)| self.renamed(view, missing));
        let inputs_of = &|source: &Path| self.inputs_of(source);
        let candidates = Candidates { folder: view.folder(), files: &joined, inputs_of };
        let choice = match (candidates.shallowest(|_| true)?, lacking.first(), renamed) {
            (Some(choice), ..) => choice,
            (None, Some((copy, missing)), Some(only)) => {
                self.driven.insert(only.to_path_buf());
                self.student_files.keep(missing, view.read(only).map_err(Failure::of_script)?);
                let name = |path: &Path| slashed(path.strip_prefix(view.folder()).unwrap_or(path));
                let note = format!("{} was taken for {}", name(only), name(missing));
                Choice { path: copy.clone(), note: Some(note) }
            }
            (None, Some((_, missing)), _) => {
                let missing = missing.file_name().unwrap_or_default().display();
                return Err(Failure::of_script(format!(
                    "the submission has no {missing}, which {name} includes"
                )));
            }
            // Otherwise every student would get the marks of the teacher's own program.
            (None, None, _) => {
                return Err(Failure::of_script(format!(
                    "{name} is one of the teacher's files, and uses none of the submission's sources"
                )));
            }
        };
        self.drivers.insert(name.to_owned(), choice.path.clone());
        Ok(Some(choice))
    }

    /// The one source of the student's that can be the `missing` file under another name.
    fn renamed<'a>(&self, view: &'a SubmissionView, missing: &Path) -> Option<&'a PathBuf> {
        let stem = |path: &Path| path.file_stem().map(|stem| stem.to_ascii_lowercase());
        let sources = view.own_files().iter().filter(|path| is_source(path));
        let (namesakes, others): (Vec<_>, Vec<_>) = sources
            .filter(|path| !self.is_another_part(path, missing))
            .partition(|path| stem(path) == stem(missing));
        match (&namesakes[..], &others[..]) {
            (&[only], _) | ([], &[only]) => Some(only),
            _ => None,
        }
    }

    /// Whether the student's `source` answers another part of the assignment, and so must not be
    /// taken for a renamed `wanted`.
    fn is_another_part(&self, source: &Path, wanted: &Path) -> bool {
        let Some(assignment) = &self.script.assignment else { return false };
        let (files, name) = (&self.environment.files, source.file_name().unwrap_or_default());
        let in_starter = files.resolve(&assignment.root, &name.to_string_lossy());
        !name.eq_ignore_ascii_case(wanted.file_name().unwrap_or_default())
            && (self.driven.contains(source) || in_starter.is_ok_and(|path| files.is_file(&path)))
    }

    fn take_student_file(
        &mut self,
        choice: Choice,
        name: Option<String>,
        found: Found,
    ) -> (PathBuf, Owner) {
        choice.note.into_iter().for_each(|note| self.note(note));
        (choice.path.clone(), Owner::Student { main: choice.path, name, found })
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The files that a build of one of the student's sources reads or looks for.
    pub(super) fn inputs_of(&self, source: &Path) -> Checked<Vec<Input>> {
        self.check_time()?;
        let files = self.student_files.clone();
        let build = self.build(files, source, &self.options.settings, Whose::Student);
        Ok(build.map(|build| build.inputs).unwrap_or_default())
    }
}

//! Running a script on other people's work.

mod class;
mod downloads;
pub(crate) mod memo;
pub(crate) mod roles;
mod submission;
mod teacher_files;
pub(crate) mod view;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use trap15_files::{FileSystem, SharedFiles, is_source};

pub use class::{Class, PassedOver};
pub use submission::Submission;
pub use teacher_files::{TeacherFile, TeacherFiles};

use crate::limits::Allowance;
use crate::load::{Grading, Loader};
use crate::scratch::ScratchFiles;
use crate::{Environment, Limits, Options, Report, Script, Selection};
use memo::TeacherMemo;
use roles::Roles;
use view::SubmissionView;

/// A script with all that it needs to mark one submission after another.
#[derive(Clone)]
pub struct Grader {
    pub script: Script,
    options: Options,
    limits: Limits,
    teacher_files: TeacherFiles,
    memo: Arc<TeacherMemo>,
}

/// What came of one submission.
pub struct Graded {
    pub report: Report,
    /// The student's own sources, by their paths within the submission.
    pub sources: Vec<(PathBuf, Vec<u8>)>,
}

impl Grader {
    /// `with` names files and folders that go with every submission, beside the assignment's own.
    /// `class` holds the work that is to be graded. It refuses whatever slip of the teacher's would fail every student.
    pub fn new(
        files: &SharedFiles,
        script: Script,
        with: &[PathBuf],
        class: &Path,
        options: Options,
        limits: Limits,
    ) -> Result<Self> {
        for path in &options.settings.named_paths() {
            ensure!(files.exists(path), "cannot find {}", path.display());
        }
        script.parts().try_for_each(Script::check_syntax)?;
        let teacher_files =
            TeacherFiles::read(files, &script, with, Some(&files.real_path(class)))?;
        Ok(Self { script, options, limits, teacher_files, memo: Arc::default() })
    }

    pub fn teacher_files(&self) -> &TeacherFiles {
        &self.teacher_files
    }

    /// Runs the script on one submission, which can change no file and see only its own.
    pub fn grade(&self, submission: &Submission, environment: &Environment) -> Graded {
        self.try_to_grade(submission, environment).unwrap_or_else(|error| Graded {
            report: Report::of_unreadable(&self.script, format!("{error:#}")),
            sources: Vec::new(),
        })
    }

    fn try_to_grade(&self, submission: &Submission, environment: &Environment) -> Result<Graded> {
        let contents = submission.unpack(&environment.files)?;
        let (mut report, mut sources) = (None::<Report>, Vec::new());
        // Each part begins with the files as they were handed in, so that no hidden input is left
        // where a public check could show it.
        for script in self.script.parts() {
            let view = Arc::new(SubmissionView::new(
                &environment.files,
                &contents,
                &self.teacher_files,
                script,
                &self.options,
            )?);
            let part = self.grade_part(script, &view, &submission.name, environment);
            match &mut report {
                Some(report) => report.append(part),
                None => {
                    let own = view.own_files().iter().filter(|path| is_source(path));
                    sources.extend(own.filter_map(|path| {
                        let name = path.strip_prefix(view.folder()).ok()?;
                        Some((name.to_owned(), view.read(path).ok()?))
                    }));
                    report = Some(part);
                }
            }
        }
        let mut report = report.unwrap_or_default();
        report.notes.extend(contents.notes);
        Ok(Graded { report, sources })
    }

    fn grade_part(
        &self,
        script: &Script,
        view: &Arc<SubmissionView>,
        name: &str,
        environment: &Environment,
    ) -> Report {
        let attempt = |roles, pictures| {
            // The student is not charged for the time of an attempt that gave no marks.
            let allowance =
                Allowance { limits: self.limits, began: (environment.processor_time)() };
            let grading =
                Some(Grading { view: view.clone(), allowance, roles, memo: self.memo.clone() });
            let options = Options { pictures, update_pictures: false, ..self.options.clone() };
            let teacher_files = self.teacher_files.clone();
            Loader::new(script.clone(), options, environment.clone(), teacher_files, grading).run()
        };
        let pictures = self.options.pictures.as_ref().map(|pictures| pictures.join(name));
        let mut roles = Roles::default();
        let mut report = loop {
            let (report, learnt) = attempt(roles, pictures.clone());
            match learnt.for_restart(|trial| attempt(trial, None).0) {
                Some(corrected) => roles = corrected,
                None => break report,
            }
        };
        // Where the class lies on the teacher's computer means nothing to a student.
        let folder = format!("{}{MAIN_SEPARATOR}", view.folder().display());
        for failure in report.failures_mut() {
            failure.message = failure.message.replace(&folder, "");
        }
        report.log = report.log.replace(&folder, "");
        report.notes.extend(view.notes().iter().cloned());
        report
    }

    /// Gives each report the checks that its script stopped short of, so that all are marked out of
    /// the same total. They are learnt from the teacher's own program, and from the other reports.
    pub fn complete(&self, reports: &mut [&mut Report], environment: &Environment) {
        if reports.iter().all(|report| report.error.is_none()) {
            return;
        }
        let is_whole = reports.iter().any(|report| report.error.is_none());
        let own = (!is_whole).then(|| self.outline(environment));
        let mut all = Report::default();
        let whole_first = [true, false].into_iter().flat_map(|is_whole| {
            let reports = own.iter().chain(reports.iter().map(|report| &**report));
            reports.filter(move |report| report.error.is_none() == is_whole)
        });
        whole_first.for_each(|report| all.add_unreached(report, &self.options.selection));
        for report in reports.iter_mut().filter(|report| report.error.is_some()) {
            report.add_unreached(&all, &self.options.selection);
        }
    }

    /// A report that names every check, from the solution or else the program beside the script.
    fn outline(&self, environment: &Environment) -> Report {
        let options =
            Options { selection: Selection::None, pictures: None, ..self.options.clone() };
        let files = &environment.files;
        let solution = self.script.assignment.as_ref().map(|assignment| &assignment.solution);
        if let Some(Ok(solution)) = solution.map(|it| Submission::at(files, it, &self.script)) {
            return Self { options, ..self.clone() }.grade(&solution, environment).report;
        }
        let files = Arc::new(ScratchFiles::new(files.clone(), Vec::new()));
        self.script.run(&options, &Environment { files, ..environment.clone() })
    }
}

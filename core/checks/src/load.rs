//! Finds, builds and starts the program that a script asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use trap15_asm::Dialect;
use trap15_debugger::Location;
use trap15_files::{FolderAccess, SharedFiles};
use trap15_project::{Build, BuildOptions, Project, Settings, Target, WrittenOptions};

use crate::find::{Candidates, Choice};
use crate::guest::Guest;
use crate::limits::Allowance;
use crate::report::Checked;
use crate::roles::{Found, Owner, Role, Roles};
use crate::scratch::ScratchFiles;
use crate::view::SubmissionView;
use crate::{Environment, Failure, Options, Script};

/// The second argument of a script's `load`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LoadOptions {
    target: Option<Target>,
    dialect: Option<Dialect>,
    start: Option<String>,
    define: BTreeMap<String, i64>,
    set: BTreeMap<String, i64>,
    #[serde(flatten)]
    machine: WrittenOptions,
}

/// What a run on a submission has that others lack.
pub struct Grading {
    pub view: Arc<SubmissionView>,
    pub allowance: Allowance,
    pub roles: Roles,
}

/// A build that is not tried again until a file changes, since failing can be slow.
struct FailedBuild {
    main: PathBuf,
    settings: Settings,
    /// [`ScratchFiles::changes`] at the time.
    changes: u128,
    failure: Box<Failure>,
}

pub struct Loader {
    pub script: Script,
    pub options: Options,
    pub environment: Environment,
    pub grading: Option<Grading>,
    /// Choices among files that the teacher should know of.
    pub notes: Vec<String>,
    /// See [`crate::Report::inputs`].
    pub inputs: BTreeSet<PathBuf>,
    student_files: Arc<ScratchFiles>,
    /// Apart from the student's, so that neither can read what the other writes.
    reference_files: Arc<ScratchFiles>,
    failed_builds: Vec<FailedBuild>,
}

impl Loader {
    pub fn new(
        script: Script,
        options: Options,
        environment: Environment,
        grading: Option<Grading>,
    ) -> Self {
        let base = &environment.files;
        let student_files = Arc::new(match &grading {
            Some(Grading { view, allowance, .. }) => {
                ScratchFiles::of_submission(base.clone(), view.clone(), allowance.limits.disk)
            }
            None => {
                let allowed = options.permissions.files.iter().map(|path| base.real_path(path));
                ScratchFiles::new(base.clone(), allowed.chain([script.folder().into()]).collect())
            }
        });
        let reference_files = Arc::new(ScratchFiles::new(base.clone(), Vec::new()));
        let (notes, inputs, failed_builds) = Default::default();
        Self {
            script,
            options,
            environment,
            grading,
            notes,
            inputs,
            student_files,
            reference_files,
            failed_builds,
        }
    }

    pub fn load(&mut self, name: Option<&str>, chosen: LoadOptions) -> Checked<Guest> {
        self.check_time()?;
        let (main, owner) = match &self.grading {
            Some(grading) => self.find_for_grading(grading.view.clone(), name)?,
            None => {
                let main = self.find_beside_script(name)?;
                let name = name.map(str::to_owned);
                (main.clone(), Owner::Student { main, name, found: Found::AsAsked })
            }
        };
        let guest = self.start(&main, chosen, owner.clone());
        if let (Err(_), Some(grading)) = (&guest, &mut self.grading) {
            grading.roles.note_judged_alone(&owner);
        }
        guest
    }

    pub fn load_reference(&mut self, name: &str, chosen: LoadOptions) -> Checked<Guest> {
        self.check_time()?;
        self.start(&self.teacher_file(name)?, chosen, Owner::Reference)
    }

    /// The files that are the script's own, which no submission can shadow.
    pub fn script_folder(&self) -> FolderAccess {
        FolderAccess::new(self.environment.files.clone(), self.script.folder())
    }

    /// As [`Self::teacher_file`], for a file that is about to be read.
    pub fn use_teacher_file(&mut self, name: &str) -> Checked<PathBuf> {
        self.teacher_file(name).inspect(|path| _ = self.inputs.insert(path.clone()))
    }

    fn teacher_file(&self, name: &str) -> Checked<PathBuf> {
        self.script_folder().readable(name).map_err(|_| {
            Failure::of_script(format!("`{name}` is not a file under the script's folder"))
        })
    }

    /// Fails once a submission has used up its time.
    pub fn check_time(&self) -> Checked<()> {
        let now = self.environment.processor_time;
        match self.grading.as_ref().and_then(|grading| grading.allowance.overtime(now())) {
            Some(limit) => {
                Err(Failure::of_script(format!("the submission passed the limit of {limit}")))
            }
            None => Ok(()),
        }
    }

    fn find_beside_script(&self, name: Option<&str>) -> Checked<PathBuf> {
        let (files, folder) = (&self.environment.files, self.script.folder());
        if let Some(name) = name {
            let path = files.resolve(folder, name).map_err(Failure::of_script)?;
            return self.check_reachable(&path).map(|()| path);
        }
        let files = &files.files_under(folder, 0).map_err(Failure::of_script)?;
        let choice = Candidates { folder, files }.default_for(&self.script)?;
        choice.map(|choice| choice.path).ok_or_else(|| {
            Failure::of_script(
                "no source has the script's name; say which to use with load(\"FILE\")",
            )
        })
    }

    fn check_reachable(&self, path: &Path) -> Checked<()> {
        let access = self.script_folder().allowing(self.options.root.as_slice());
        access.reach(path).map(drop).map_err(|_| {
            Failure::of_script(format!(
                "{} is outside both the script's folder and the working folder",
                path.display()
            ))
        })
    }

    fn find_for_grading(
        &mut self,
        view: Arc<SubmissionView>,
        name: Option<&str>,
    ) -> Checked<(PathBuf, Owner)> {
        if let Some(stand_in) = self.grading.as_ref().and_then(|it| it.roles.stand_in_for(name)) {
            return Ok((self.teacher_file(stand_in)?, Owner::Reference));
        }
        let candidates = Candidates { folder: view.folder(), files: view.own_files() };
        let inputs_of = |source: &Path| self.inputs_of(source);
        let Some(name) = name else {
            let choice = candidates.substitute(None, &self.script, inputs_of)?;
            return Ok(self.take_student_file(choice, None, Found::AsAsked));
        };
        let files = &self.environment.files;
        let teachers = self.teacher_file(name).ok();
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
                let read = |path: &Path| files.read_limited(path).ok();
                let differs = teachers.is_some_and(|path| read(&path) != read(&choice.path));
                (choice, if differs { Found::Shadowing } else { Found::AsAsked })
            }
            (None, Some(path), Some(Role::Open)) => {
                self.note(format!("{name} was not handed in, so the teacher's was the reference"));
                return Ok((path, Owner::PresumedReference { name: name.to_owned() }));
            }
            (None, _, Some(Role::Missing)) => {
                return Err(Failure::of_script(format!(
                    "the submission has no {name} (if that is the teacher's reference, the script \
                     must load it with with_reference)"
                )));
            }
            (None, ..) => {
                (candidates.substitute(Some(name), &self.script, inputs_of)?, Found::Substitute)
            }
        };
        if let Some(grading) = &mut self.grading {
            grading.roles.note_name(name, &choice.path);
        }
        Ok(self.take_student_file(choice, Some(name.to_owned()), found))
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

    /// The files that go into a build of one of the student's sources.
    fn inputs_of(&self, source: &Path) -> Checked<Vec<PathBuf>> {
        self.check_time()?;
        let build = self.build(source, &self.options.settings, true).ok();
        Ok(build
            .iter()
            .flat_map(|build| &build.assembly.files)
            .map(|file| file.path.clone())
            .collect())
    }

    fn start(&mut self, main: &Path, chosen: LoadOptions, owner: Owner) -> Checked<Guest> {
        let settings =
            self.settings(chosen).map_err(|error| Failure::of_script(format!("{error:#}")))?;
        let is_students = owner.student_file().is_some();
        let files = self.files(is_students).clone();
        let changes = files.changes();
        let is_same = |failed: &&FailedBuild| {
            (&*failed.main, &failed.settings, failed.changes) == (main, &settings, changes)
        };
        if let Some(failed) = self.failed_builds.iter().find(is_same) {
            return Err(failed.failure.clone());
        }
        let build = self.build(main, &settings, is_students);
        let read = build.iter().flat_map(|build| &build.inputs).filter(|it| it.bytes.is_some());
        self.inputs.extend(read.map(|input| input.path.clone()));
        match build.and_then(without_errors) {
            Ok(build) => Guest::new(build, settings, files, owner, self),
            Err(failure) => {
                self.failed_builds.retain(|failed| failed.main != main);
                let main = main.to_owned();
                self.failed_builds.push(FailedBuild {
                    main,
                    settings,
                    changes,
                    failure: failure.clone(),
                });
                Err(failure)
            }
        }
    }

    /// What the script chose, completed from the user's options.
    fn settings(&mut self, chosen: LoadOptions) -> anyhow::Result<Settings> {
        let mut machine = chosen.machine.read(|option| option.key)?;
        for path in machine.all_paths_mut() {
            // It must be one of the script's own files, which a submission cannot otherwise see.
            let name = path.to_string_lossy().into_owned();
            *path = self
                .script_folder()
                .readable(&name)
                .map_err(|refusal| anyhow::anyhow!("cannot use {name}: {refusal}"))?;
            if self.grading.is_some() && !self.student_files.was_written(path) {
                self.student_files.provide(path, &self.environment.files.read_limited(path)?)?;
            }
        }
        let settings = Settings {
            target: chosen.target,
            dialect: chosen.dialect,
            start: chosen.start,
            defines: chosen.define.into_iter().collect(),
            overrides: chosen.set.into_iter().collect(),
            machine,
            ..Settings::default()
        };
        Ok(settings.or(self.options.settings.clone()))
    }

    fn files(&self, is_students: bool) -> &Arc<ScratchFiles> {
        if is_students { &self.student_files } else { &self.reference_files }
    }

    fn build(&self, main: &Path, settings: &Settings, is_students: bool) -> Checked<Build> {
        let explain = |error| Failure::of_script(format!("{error:#}"));
        let files: SharedFiles = self.files(is_students).clone();
        let mut project = Project::open(&files, main, settings).map_err(explain)?;
        match self.grading.as_ref().filter(|_| is_students) {
            Some(grading) => widen_root(&mut project, grading.view.folder()),
            // A project file could name a main file elsewhere.
            None => self.check_reachable(&project.main)?,
        }
        let options = BuildOptions {
            overlays: self.options.overlays.clone(),
            cancel: Some(self.environment.cancel.clone()),
            ..BuildOptions::default()
        };
        project.build(&options).map_err(explain)
    }
}

/// The hidden files that marked a project's root are seldom handed in, so any folder of the
/// submission above the main file may have been it.
fn widen_root(project: &mut Project, submission: &Path) {
    let above = project.main.ancestors().skip(2).take_while(|it| it.starts_with(submission));
    project.settings.include_folders.extend(above.map(Path::to_owned));
    project.root = submission.to_owned();
}

fn without_errors(build: Build) -> Checked<Build> {
    let assembly = &build.assembly;
    let Some(error) = assembly.errors().next() else { return Ok(build) };
    let line = error.span.line;
    let location = Location { path: assembly.file(line.file).path.clone(), line: line.number };
    let mut failure = Failure::of_script(format!("the program does not build: {}", error.message));
    failure.guest_line = Some((location, assembly.line_text(line).unwrap_or("").trim().into()));
    Err(failure)
}

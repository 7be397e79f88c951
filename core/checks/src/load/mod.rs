//! Finds, builds and starts the program that a script asks for.

mod find;
mod for_grading;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use trap15_asm::Dialect;
use trap15_asm::format::srecord;
use trap15_debugger::Location;
use trap15_files::{FolderAccess, SharedFiles, is_main_source};
use trap15_project::{
    Build, BuildOptions, LegacyEncoding, Project, Settings, Target, TextFile, WrittenOptions,
};

use crate::grading::memo::{Data, TeacherMemo};
use crate::grading::roles::{Found, Owner, Roles};
use crate::grading::view::SubmissionView;
use crate::guest::Guest;
use crate::limits::Allowance;
use crate::report::{Checked, Disclosure};
use crate::scratch::ScratchFiles;
use crate::{Environment, Failure, Options, Script, TeacherFiles};
use find::Candidates;

/// How far below its folder the files of a solution are looked for.
const SOLUTION_DEPTH: u32 = 16;

/// The second argument of a script's `load`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LoadOptions {
    target: Option<Target>,
    dialect: Option<Dialect>,
    start: Option<String>,
    define: BTreeMap<String, i64>,
    set: BTreeMap<String, i64>,
    /// The teacher's files that only this program sees, by the names that it knows them by.
    files: BTreeMap<String, String>,
    hints: bool,
    #[serde(flatten)]
    machine: WrittenOptions,
}

/// Each has files of its own, so that none can read what another writes.
#[derive(Clone, Copy, PartialEq)]
enum Whose {
    Student,
    Reference,
    Solution,
}

/// What a run on a submission has that others lack.
pub struct Grading {
    pub view: Arc<SubmissionView>,
    pub allowance: Allowance,
    pub roles: Roles,
    pub memo: Arc<TeacherMemo>,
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
    reference_files: Arc<ScratchFiles>,
    /// The assignment's folder with the solution in place of the starter, once it has been needed.
    solution_files: Option<Arc<ScratchFiles>>,
    teacher_files: TeacherFiles,
    /// In grading, the copy that was chosen for each of the teacher's files that `load` named.
    drivers: BTreeMap<String, PathBuf>,
    /// The student's sources that those take in.
    driven: BTreeSet<PathBuf>,
    failed_builds: Vec<FailedBuild>,
}

impl Loader {
    pub fn new(
        script: Script,
        options: Options,
        environment: Environment,
        teacher_files: TeacherFiles,
        grading: Option<Grading>,
    ) -> Self {
        let base = &environment.files;
        let student_files = Arc::new(match &grading {
            Some(Grading { view, allowance, .. }) => {
                ScratchFiles::of_submission(view.clone(), allowance.limits.disk)
            }
            // Whatever a hidden check left in the folder could get into the students' copy.
            None if script.is_hidden() => with_secret_files(base, &script, &teacher_files),
            None => {
                let allowed = options.permissions.files.iter().map(|path| base.real_path(path));
                ScratchFiles::new(base.clone(), allowed.chain([script.home().into()]).collect())
            }
        });
        Self {
            reference_files: Arc::new(ScratchFiles::new(base.clone(), Vec::new())),
            script,
            options,
            environment,
            grading,
            notes: Vec::new(),
            inputs: BTreeSet::new(),
            student_files,
            solution_files: None,
            teacher_files,
            drivers: BTreeMap::new(),
            driven: BTreeSet::new(),
            failed_builds: Vec::new(),
        }
    }

    pub fn student_files(&self) -> &ScratchFiles {
        &self.student_files
    }

    pub fn load(&mut self, name: Option<&str>, chosen: LoadOptions) -> Checked<Guest> {
        self.check_time()?;
        let has_secrets = self.teacher_files.for_script(&self.script).any(|file| file.is_secret);
        let is_as_handed_in = chosen.define.is_empty()
            && chosen.set.is_empty()
            && chosen.files.is_empty()
            && chosen.start.is_none()
            && self.student_files.changes() == 0
            && !has_secrets;
        self.find_and_start(name, chosen).map_err(|mut failure| {
            if is_as_handed_in && failure.disclosure == Disclosure::AsItsCheck {
                failure.disclosure = Disclosure::Always;
            }
            failure
        })
    }

    fn find_and_start(&mut self, name: Option<&str>, chosen: LoadOptions) -> Checked<Guest> {
        let usual = self.script.assignment.as_ref().and_then(|it| it.main.clone());
        let name = name.or(usual.as_deref());
        let (main, owner) = match &self.grading {
            Some(grading) => self.find_for_grading(grading.view.clone(), name)?,
            None => {
                let main = self.find_beside_script(name)?;
                let name = name.map(str::to_owned);
                (main.clone(), Owner::Student { main, name, found: Found::AsAsked })
            }
        };
        let whose = if owner.student_file().is_some() { Whose::Student } else { Whose::Reference };
        let guest = self.start(&main, chosen, owner.clone(), whose);
        if let (Err(_), Some(grading)) = (&guest, &mut self.grading) {
            grading.roles.note_judged_alone(&owner);
        }
        guest.map_err(|mut failure| {
            if whose != Whose::Student {
                failure.disclosure = Disclosure::Never;
            }
            failure
        })
    }

    /// With no `name`, it is the assignment's main file with the solution in place of the starter.
    pub fn load_reference(&mut self, name: Option<&str>, chosen: LoadOptions) -> Checked<Guest> {
        self.check_time()?;
        if let Some(name) = name {
            return self.start(
                &self.teacher_file(name)?,
                chosen,
                Owner::Reference,
                Whose::Reference,
            );
        }
        let files = &self.environment.files;
        let assignment = self.script.assignment.as_ref().filter(|it| files.is_folder(&it.solution));
        let Some(assignment) = assignment else {
            return Err(Failure::of_slip(
                "with_solution needs an assignment with teacher/solution",
            ));
        };
        if self.solution_files.is_none() {
            let layer = with_secret_files(files, &self.script, &self.teacher_files);
            let lay = || {
                for path in files.files_under(&assignment.solution, SOLUTION_DEPTH)? {
                    let name = path.strip_prefix(&assignment.solution)?.to_string_lossy();
                    layer
                        .keep(&files.resolve(&assignment.root, &name)?, files.read_limited(&path)?);
                }
                anyhow::Ok(())
            };
            lay().map_err(Failure::of_script)?;
            self.solution_files = Some(Arc::new(layer));
        }
        let main = self.find_beside_script(assignment.main.as_deref())?;
        self.start(&main, chosen, Owner::Reference, Whose::Solution)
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
        let find = || self.find_teacher_file(name);
        match &self.grading {
            Some(grading) => grading.memo.paths.get(&self.script.path, name, find),
            None => find(),
        }
    }

    /// It is sought beside the script, and then in its assignment's folder.
    fn find_teacher_file(&self, name: &str) -> Checked<PathBuf> {
        let (files, home) = (&self.environment.files, self.script.home());
        let own = self.script_folder().allowing(&[home.into()]).readable(name).ok();
        let at_home = || FolderAccess::new(files.clone(), home).readable(name).ok();
        own.filter(|path| files.exists(path)).or_else(at_home).ok_or_else(|| {
            Failure::of_script(format!("`{name}` is not a file under the script's folder"))
        })
    }

    /// Whether a file of a build is one that the teacher gives to every submission.
    pub fn is_teachers(&self, path: &Path) -> bool {
        let is_given = self.script.assignment.iter().any(|it| it.is_given(path));
        let mut given = self.teacher_files.for_script(&self.script).flat_map(|file| &file.names);
        match &self.grading {
            Some(Grading { view, .. }) if path.starts_with(view.folder()) => !view.is_own(path),
            _ => {
                is_given
                    || given.any(|name| self.script.home().join(name) == path)
                    || self.options.settings.include_folders.iter().any(|folder| {
                        path.starts_with(folder) && !self.script.home().starts_with(folder)
                    })
            }
        }
    }

    /// The path and text of what `import "name"` means in the script or module `importer`.
    pub fn read_module(
        &mut self,
        importer: Option<&str>,
        name: &str,
    ) -> Checked<(PathBuf, String)> {
        let files = &self.environment.files;
        let importer = importer.map_or(self.script.path.clone(), PathBuf::from);
        let path = Script { path: importer, ..self.script.clone() }.module_path(files, name);
        let path = path.ok_or_else(|| Failure::of_slip(format!("there is no module `{name}`")))?;
        self.check_reachable(&path).map_err(|failure| Failure::of_slip(failure.message))?;
        self.inputs.insert(path.clone());
        let text = match self.options.overlays.get(&path) {
            Some(unsaved) => unsaved.text.to_string(),
            None => {
                let file = TextFile::read(&**files, &path, LegacyEncoding::default());
                file.map_err(|error| Failure::of_slip(format!("cannot read {name}: {error}")))?.text
            }
        };
        Ok((path, text))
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
        let (files, folder) = (&self.environment.files, self.script.home());
        if let Some(name) = name {
            let path = files.resolve(folder, name).map_err(Failure::of_script)?;
            return self.check_reachable(&path).map(|()| path);
        }
        let files = &files.files_under(folder, 0).map_err(Failure::of_script)?;
        let inputs_of = &|source: &Path| self.inputs_of(source);
        let choice = Candidates { folder, files, inputs_of }.default_for(&self.script)?;
        choice.map(|choice| choice.path).ok_or_else(|| {
            Failure::of_script(
                "no source has the script's name; say which to use with load(\"FILE\")",
            )
        })
    }

    fn check_reachable(&self, path: &Path) -> Checked<()> {
        let home = FolderAccess::new(self.environment.files.clone(), self.script.home());
        let access = home.allowing(self.options.root.as_slice());
        access.reach(path).map(drop).map_err(|_| {
            Failure::of_script(format!(
                "{} is outside both the script's folder and the working folder",
                path.display()
            ))
        })
    }

    fn start(
        &mut self,
        main: &Path,
        chosen: LoadOptions,
        owner: Owner,
        whose: Whose,
    ) -> Checked<Guest> {
        let scratch = match (whose, &self.solution_files) {
            (Whose::Student, _) => self.student_files.clone(),
            (Whose::Solution, Some(files)) => files.clone(),
            _ => self.reference_files.clone(),
        };
        let lent = self.files_to_lend(main, &chosen)?;
        let wants_hints = chosen.hints;
        let settings =
            self.settings(chosen).map_err(|error| Failure::of_script(format!("{error:#}")))?;

        let (changes, is_cacheable) =
            (scratch.changes(), lent.is_empty() && whose != Whose::Solution);
        let is_same = |failed: &&FailedBuild| {
            (&*failed.main, &failed.settings, failed.changes) == (main, &settings, changes)
        };
        if let Some(failed) = self.failed_builds.iter().find(is_same).filter(|_| is_cacheable) {
            return Err(failed.failure.clone());
        }
        let mut files: SharedFiles = scratch.clone();
        if !lent.is_empty() {
            // The empty path stands for every other file, whose changes outlast this program.
            let layer = ScratchFiles::new(files, vec![PathBuf::new()]);
            lent.into_iter().for_each(|(path, bytes)| layer.keep(&path, bytes));
            files = Arc::new(layer);
        }
        let build = self.build(files, main, &settings, whose);
        let read = build.iter().flat_map(|build| &build.inputs).filter(|it| it.bytes.is_some());
        self.inputs.extend(read.map(|input| input.path.clone()));
        let build = build.and_then(without_errors).inspect_err(|failure| {
            if is_cacheable {
                self.failed_builds.retain(|failed| failed.main != main);
                let (main, settings, failure) =
                    (main.to_owned(), settings.clone(), failure.clone());
                self.failed_builds.push(FailedBuild { main, settings, changes, failure });
            }
        })?;
        let mut guest = Guest::new(build, settings, scratch, owner, self)?;
        if wants_hints {
            guest.collect_hints();
        }
        Ok(guest)
    }

    pub fn read_teacher_bytes(&mut self, name: &str) -> Checked<Vec<u8>> {
        let path = self.use_teacher_file(name)?;
        let bytes = self.environment.files.read_limited(&path);
        bytes.map_err(|error| Failure::of_slip(format!("cannot read {name}: {error}")))
    }

    fn files_to_lend(
        &mut self,
        main: &Path,
        chosen: &LoadOptions,
    ) -> Checked<Vec<(PathBuf, Vec<u8>)>> {
        let files: SharedFiles = self.student_files.clone();
        let lend = |(name, source): (&String, &String)| {
            let path = files.resolve(main.parent().unwrap_or(main), name);
            Ok((path.map_err(Failure::of_script)?, self.read_teacher_bytes(source)?))
        };
        chosen.files.iter().map(lend).collect()
    }

    /// The teacher's S-records, or a source that is assembled by itself.
    pub fn read_data(&mut self, name: &str) -> Checked<Arc<Data>> {
        let make = || self.make_data(name).map(Arc::new);
        let data = match &self.grading {
            Some(grading) => grading.memo.data.get(&self.script.path, name, make)?,
            None => make()?,
        };
        self.inputs.extend(data.inputs.iter().cloned());
        Ok(data)
    }

    fn make_data(&self, name: &str) -> Checked<Data> {
        let slip = |why: String| Failure::of_slip(format!("cannot use {name} as data: {why}"));
        let (path, files) = (self.teacher_file(name)?, &self.environment.files);
        if !is_main_source(&path) {
            let bytes = files.read_limited(&path).map_err(|error| slip(error.to_string()))?;
            let program = srecord::read(&bytes).map_err(|error| slip(error.to_string()))?;
            return Ok(Data { segments: program.segments().to_vec(), inputs: vec![path] });
        }
        let build = self.build(files.clone(), &path, &Settings::default(), Whose::Reference);
        let build = build.and_then(without_errors).map_err(|failure| slip(failure.message))?;
        let read = build.inputs.iter().filter(|input| input.bytes.is_some());
        let inputs = read.map(|input| input.path.clone()).collect();
        Ok(Data { segments: build.program().segments().to_vec(), inputs })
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

    fn build(
        &self,
        files: SharedFiles,
        main: &Path,
        settings: &Settings,
        whose: Whose,
    ) -> Checked<Build> {
        let explain = |error| Failure::of_script(format!("{error:#}"));
        let mut project = Project::open(&files, main, settings).map_err(explain)?;
        match self.grading.as_ref().filter(|_| whose == Whose::Student) {
            Some(grading) => widen_root(&mut project, grading.view.folder()),
            // A project file could name a main file elsewhere.
            None => self.check_reachable(&project.main)?,
        }
        let options = BuildOptions {
            // Unsaved text of the starter must not stand for the solution's file of that name.
            overlays: match whose {
                Whose::Solution => Default::default(),
                _ => self.options.overlays.clone(),
            },
            cancel: Some(self.environment.cancel.clone()),
            ..BuildOptions::default()
        };
        project.build(&options).map_err(explain)
    }
}

/// A scratch copy of the script's home, with the files that only hidden checks give to programs.
fn with_secret_files(base: &SharedFiles, script: &Script, given: &TeacherFiles) -> ScratchFiles {
    let layer = ScratchFiles::new(base.clone(), Vec::new());
    for file in given.for_script(script).filter(|file| file.is_secret) {
        for name in &file.names {
            layer.keep(&script.home().join(name), file.bytes.to_vec());
        }
    }
    layer
}

/// The hidden files that marked a project's root are seldom handed in, so any folder of the
/// submission above the main file may have been it.
fn widen_root(project: &mut Project, submission: &Path) {
    let above = project.main.ancestors().skip(2).take_while(|it| it.starts_with(submission));
    project.settings.include_folders.extend(above.map(Path::to_owned));
    project.root = submission.to_owned();
}

fn without_errors(build: Build) -> Checked<Build> {
    let Some(error) = build.errors().next() else { return Ok(build) };
    let line = error.span.line;
    let location = Location { path: build.source_file(line.file).path.clone(), line: line.number };
    let mut failure = Failure::of_script(format!("the program does not build: {}", error.message));
    failure.guest_line = Some((location, build.line_text(line).unwrap_or("").trim().into()));
    Err(failure)
}

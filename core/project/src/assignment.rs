//! A project that a teacher sets for a class.
//!
//! Whatever students must not see lies in one folder, [`TEACHER_FOLDER`], so that nothing has to be
//! cut out of a file to make their copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use trap15_files::{FolderAccess, PROJECT_FILE, SharedFiles, is_source};

use crate::{BuildOptions, LegacyEncoding, Project, Settings, Target, TextFile};

pub const TEACHER_FOLDER: &str = "teacher";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    /// The folder of its `trap15.toml`. It and the paths below are absolute, with links followed.
    pub root: PathBuf,
    /// The heading of its brief, or else the name of its folder.
    pub title: String,
    /// The main file, as the project file names it.
    pub main: Option<String>,
    /// The files and folders that go with every submission, and win over its own.
    pub with: Vec<PathBuf>,
    /// What students get beside the files that the starter's build reads.
    pub starter: Vec<PathBuf>,
    /// In a student's copy, the worth of the checks that it lacks.
    pub hidden_points: f64,
    /// The files of fixed names, which need not exist.
    pub project_file: PathBuf,
    pub brief: PathBuf,
    pub checks: PathBuf,
    pub teacher_folder: PathBuf,
    pub hidden_checks: PathBuf,
    pub solution: PathBuf,
}

/// The parts of `trap15.toml` that concern an assignment.
#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenProject {
    assignment: Option<WrittenAssignment>,
    main: BTreeMap<Target, String>,
    data: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenAssignment {
    with: Vec<String>,
    starter: Vec<String>,
    hidden_points: f64,
}

impl Assignment {
    /// `None` unless the folder's project file has an `[assignment]` table.
    pub fn read(files: &SharedFiles, folder: &Path) -> Result<Option<Self>> {
        let root = files.real_path(folder);
        let fixed = |name| anyhow::Ok(files.real_path(&files.resolve(&root, name)?));
        let project_file = fixed(PROJECT_FILE)?;
        let text = TextFile::read(&**files, &project_file, LegacyEncoding::default());
        // Mistakes in any other project file are reported when its program is opened.
        let Some(file) = text.ok().filter(|file| file.text.contains("assignment")) else {
            return Ok(None);
        };
        let written: WrittenProject = toml::from_str(&file.text)
            .with_context(|| format!("cannot read {}", project_file.display()))?;
        let Some(table) = written.assignment else { return Ok(None) };

        let access = FolderAccess::new(files.clone(), &root);
        let own = |name: &String| {
            let path = access.reach(&files.resolve(&root, name)?);
            let path = path.with_context(|| format!("{PROJECT_FILE} may not name `{name}`"))?;
            ensure!(path != root, "{PROJECT_FILE} must name files, and not the whole assignment");
            anyhow::Ok(path)
        };
        let folder_name = || root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let brief = fixed("brief.md")?;
        let text = TextFile::read(&**files, &brief, LegacyEncoding::default());
        let heading = text.ok().and_then(|file| Self::title_in(&file.text).map(str::to_owned));
        Ok(Some(Self {
            title: heading.unwrap_or_else(folder_name),
            main: written.main.into_values().next(),
            with: table.with.iter().chain(&written.data).map(own).collect::<Result<_>>()?,
            starter: table.starter.iter().map(own).collect::<Result<_>>()?,
            hidden_points: table.hidden_points,
            project_file,
            brief,
            checks: fixed("checks.rhai")?,
            teacher_folder: fixed(TEACHER_FOLDER)?,
            hidden_checks: fixed("teacher/hidden.rhai")?,
            solution: fixed("teacher/solution")?,
            root,
        }))
    }

    /// The assignment in whose top folder, or under whose teacher's folder, `file` lies.
    pub fn of_file(files: &SharedFiles, file: &Path) -> Result<Option<Self>> {
        let is_teachers = |folder: &&Path| {
            folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(TEACHER_FOLDER))
        };
        let roots = file.ancestors().filter(is_teachers).chain([file]).filter_map(Path::parent);
        roots.map(|root| Self::read(files, root)).find_map(Result::transpose).transpose()
    }

    /// The first top-level heading of a brief.
    pub fn title_in(brief: &str) -> Option<&str> {
        brief.lines().find_map(|line| line.strip_prefix("# ")).map(str::trim)
    }

    /// The script that runs all of its checks, if it has any.
    pub fn script(&self, files: &SharedFiles) -> Option<&Path> {
        [&*self.checks, &*self.hidden_checks].into_iter().find(|path| files.exists(path))
    }

    /// The files that the starter's build reads, and the public ones that its program names.
    pub fn starter_inputs(&self, files: &SharedFiles) -> Result<Vec<PathBuf>> {
        if self.main.is_none() {
            return Ok(Vec::new());
        }
        let project = Project::open(files, &self.root, &Settings::default())?;
        let build = project.build(&BuildOptions::default())?;
        let read = build.inputs.iter().filter(|input| input.bytes.is_some());
        let named = build.shipped_paths()?.0.into_iter().filter(|path| !self.is_secret(path));
        Ok(read.map(|input| input.path.clone()).chain(named).collect())
    }

    /// Where students begin: the main file, or if that is the teacher's, a source that it names.
    pub fn answer_file(&self, files: &SharedFiles) -> Option<PathBuf> {
        let main = files.real_path(&files.resolve(&self.root, self.main.as_ref()?).ok()?);
        if !self.is_given(&main) {
            return Some(main);
        }
        let text = TextFile::read(&**files, &main, LegacyEncoding::default()).ok()?.text;
        let mut words = text.split(|it: char| it.is_whitespace() || "\"'".contains(it));
        words.find_map(|word| {
            let path =
                is_source(word.as_ref()).then(|| files.resolve(main.parent()?, word).ok())??;
            let is_own = path.starts_with(&self.root) && !self.is_given(&path);
            (is_own && files.is_file(&path)).then_some(path)
        })
    }

    /// Whether the file at this real path goes with every submission.
    pub fn is_given(&self, path: &Path) -> bool {
        self.with.iter().any(|given| path.starts_with(given))
    }

    /// The real path of the assignment's file that a link or picture of its brief leads to.
    pub fn linked_file(&self, files: &SharedFiles, link: &str) -> Option<PathBuf> {
        let name = link.split('#').next().unwrap_or(link).replace("%20", " ");
        let path = FolderAccess::new(files.clone(), &self.root).readable(&name).ok();
        path.filter(|path| files.is_file(path))
    }

    /// Whether students must never get the file at this real path.
    pub fn is_secret(&self, path: &Path) -> bool {
        path.starts_with(&self.teacher_folder)
    }
}

//! A project's own build command, which makes its program with another toolchain. It is only
//! described here: a face runs it, and only with the user's yes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use trap15_files::{FolderAccess, PROJECT_FILE, SharedFiles, is_c_source, is_source};

use crate::project_file::ProjectFile;
use crate::root::enclosing_project;
use crate::{Project, Settings, Target};

/// The user must be able to read all of a command before saying yes to it.
const MOST_CHARACTERS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildCommand {
    /// For the system's shell, in the project's root.
    pub line: String,
    /// The files and folders, beyond the sources, whose changes call for a build.
    pub watched: Vec<PathBuf>,
}

/// The table `[build]` of a project file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table `[build]` with a `command`")]
pub(super) struct BuildTable {
    command: String,
    #[serde(default)]
    watch: Vec<String>,
}

impl BuildTable {
    /// `mains` are the files that the project file names.
    pub fn into_command<'a>(
        self,
        access: &FolderAccess,
        mut mains: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<BuildCommand> {
        let line = self.command.trim().to_owned();
        // Whatever Rust would escape, such as a mark that reverses text, could disguise a command.
        let is_legible = |it: char| it.is_ascii_graphic() || it.escape_debug().len() == 1;
        ensure!(
            (1..=MOST_CHARACTERS).contains(&line.chars().count()) && line.chars().all(is_legible),
            "the build command in {PROJECT_FILE} must be one line of at most {MOST_CHARACTERS} \
             visible characters; put a longer one in a script"
        );
        ensure!(
            mains.any(|main| is_product(main)),
            "{PROJECT_FILE} has a build command, but its [main] does not name the program that \
             this makes, as in c64 = \"game.prg\""
        );
        let watched = self.watch.iter().map(|name| {
            let locate =
                || anyhow::Ok(access.reach(&access.files().resolve(access.folder(), name)?)?);
            locate().with_context(|| format!("{PROJECT_FILE} may not name `{name}`"))
        });
        Ok(BuildCommand { line, watched: watched.collect::<Result<_>>()? })
    }
}

/// Whether a main file is one that a build command would make.
pub(super) fn is_product(main: &Path) -> bool {
    !is_source(main) && !is_c_source(main)
}

/// A project file that has a build command.
struct CommandProject {
    root: PathBuf,
    target: Option<Target>,
    mains: BTreeMap<Target, PathBuf>,
}

impl CommandProject {
    /// It may lie above what looks like the root, since a folder of sources or outputs often has a
    /// Makefile or a `.gitignore` of its own.
    fn around(files: &SharedFiles, folder: &Path) -> Option<Self> {
        let root = enclosing_project(&**files, folder)?;
        let file =
            ProjectFile::read(&**files, &root).ok().filter(ProjectFile::has_build_command)?;
        let mains = file.mains(&FolderAccess::new(files.clone(), &root)).ok()?;
        Some(Self { root, target: file.target, mains })
    }

    fn names(&self, path: &Path) -> bool {
        self.mains.values().any(|main| main == path)
    }
}

/// The root of the project whose build command makes `path`.
pub(super) fn root_that_makes(files: &SharedFiles, path: &Path) -> Option<PathBuf> {
    let project = CommandProject::around(files, path.parent().filter(|_| is_product(path))?)?;
    project.names(path).then_some(project.root)
}

/// The program that a build command makes of the project that `source` lies in, unless the project
/// file gives that source to our own assembler.
pub fn product_of(files: &SharedFiles, source: &Path, chosen: Option<Target>) -> Option<PathBuf> {
    let project = CommandProject::around(files, source.parent().filter(|_| !is_product(source))?)?;
    let preferred = chosen.or(project.target).and_then(|target| project.mains.get(&target));
    let mut mains = preferred.into_iter().chain(project.mains.values());
    mains.find(|main| is_product(main)).filter(|_| !project.names(source)).cloned()
}

impl Project {
    /// As [`Self::open`], if that gives a project with a build command. It is quick for any other.
    pub fn with_command(files: &SharedFiles, path: &Path, chosen: &Settings) -> Option<Self> {
        let path = files.real_path(path);
        CommandProject::around(files, files.folder_at(&path))?;
        Self::open(files, &path, chosen).ok().filter(|project| project.command.is_some())
    }

    /// Completes "the build command …", if the main file is not there.
    pub fn missing_product(&self) -> Option<String> {
        let name = self.main.strip_prefix(&self.root).unwrap_or(&self.main).display();
        (!self.files.is_file(&self.main)).then(|| format!("has not made {name}"))
    }
}

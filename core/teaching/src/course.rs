//! The course of short exercises that is built into the program. Each is an ordinary assignment.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, File, include_dir};
use trap15_files::{FileSystem, is_main_source};
use trap15_project::Assignment;

static COURSE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../course/exercises");

/// What the exercises are copied into, among the user's projects.
const FOLDER: &str = "course";

/// A folder of `course/exercises`.
#[derive(Clone, Copy, Debug)]
pub struct Exercise(&'static Dir<'static>);

impl Exercise {
    /// In the order in which they are to be done.
    pub fn all() -> Vec<Self> {
        COURSE.dirs().map(Self).collect()
    }

    /// The exercise that [`Self::install`] would have put in this folder.
    pub fn installed_at(folder: &Path) -> Option<Self> {
        let name =
            folder.file_name().filter(|_| folder.parent().is_some_and(|it| it.ends_with(FOLDER)));
        COURSE.get_dir(name?).map(Self)
    }

    pub fn next(self) -> Option<Self> {
        COURSE.dirs().find(|folder| folder.path() > self.0.path()).map(Self)
    }

    pub fn title(self) -> &'static str {
        let brief = self.0.get_file(self.0.path().join("brief.md")).and_then(File::contents_utf8);
        brief.and_then(Assignment::title_in).unwrap_or_default()
    }

    pub fn solution(self) -> &'static str {
        let folder = self.0.get_dir(self.0.path().join("teacher/solution"));
        folder.and_then(main_file).and_then(File::contents_utf8).unwrap_or_default()
    }

    /// Copies all but its solution to a folder under `projects`, and returns its main file. A file
    /// that is already there holds the user's work, so it is left alone.
    pub fn install(self, files: &dyn FileSystem, projects: &Path) -> io::Result<PathBuf> {
        let place = |file: &File| projects.join(FOLDER).join(file.path());
        self.0
            .files()
            .try_for_each(|file| files.write_if_missing(&place(file), file.contents()))?;
        main_file(self.0).map(place).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

fn main_file(folder: &'static Dir<'static>) -> Option<&'static File<'static>> {
    folder.files().find(|file| is_main_source(file.path()))
}

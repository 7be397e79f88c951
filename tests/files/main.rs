//! The file systems, and the rules about whose files may be read and written.

mod assets;
mod file_systems;
#[path = "../support/folder.rs"]
mod folder;
mod modules;
mod names;
mod outputs;
mod pausing;
mod projects;
mod sandbox;

use std::path::Path;

use trap15_files::{MemoryFileSystem, SharedFiles};
use trap15_project::{Build, BuildOptions, Project, Settings};

/// A file system in memory that holds these files.
fn tree(files: &[(&str, &[u8])]) -> SharedFiles {
    let tree = MemoryFileSystem::shared();
    files.iter().for_each(|(name, bytes)| tree.write_if_missing(Path::new(name), bytes).unwrap());
    tree
}

fn build_with(files: &SharedFiles, main: impl AsRef<Path>, chosen: &Settings) -> Build {
    Project::open(files, main.as_ref(), chosen).unwrap().build(&BuildOptions::default()).unwrap()
}

#[track_caller]
fn build(files: &SharedFiles, main: impl AsRef<Path>) -> Build {
    let build = build_with(files, main, &Settings::default());
    assert!(!build.assembly.has_errors(), "{:?}", build.assembly.diagnostics);
    build
}

impl folder::Folder {
    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The exit status of a command, and what it said on standard error.
    fn run(&self, arguments: &str) -> (i32, String) {
        let output = self.trap15(arguments).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

//! Sound programs to start from.

use std::path::Path;

use trap15::native::disk;
use trap15_asm::{Assembly, MemoryFiles, Options};
use trap15_project::{Build, BuildOptions, Example, Project, Settings, Target};

/// The examples of a machine that need no other file, built with their listings.
pub fn examples(target: Target) -> Vec<Build> {
    let folder = tempfile::tempdir().unwrap();
    let own = Example::all().into_iter().filter(|example| example.id().starts_with(target.name()));
    own.map(|example| build(&example.install(&*disk(), folder.path()).unwrap()).unwrap()).collect()
}

/// Builds a main file that has these bytes, as the command line would.
pub fn build_file(name: &str, bytes: &[u8]) -> Option<Build> {
    build_files(&[(name, bytes)])
}

/// The first is the main file.
pub fn build_files(files: &[(&str, &[u8])]) -> Option<Build> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    build(&folder.path().join(files[0].0))
}

pub fn build(main: &Path) -> Option<Build> {
    let project = Project::open(&disk(), main, &Settings::default()).ok()?;
    project.build(&BuildOptions { listing: true, ..BuildOptions::default() }).ok()
}

/// Assembles a source that has no mistakes.
pub fn assemble(target: Target, source: &str) -> Assembly {
    let files = MemoryFiles::new().with("main", source);
    let options = Options::new(target.usual_dialect());
    let assembly = trap15_asm::assemble(Path::new("main"), &options, &files);
    assert!(!assembly.has_errors(), "{}{source}", assembly.report());
    assembly
}

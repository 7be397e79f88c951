//! Bullseye on both machines, and its BMP renderer.

mod game;
mod picture;
mod play;
mod renderer;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use trap15::native::disk;
use trap15_debugger::{Keep, Session};
use trap15_host::{Permissions, Sandbox};
use trap15_project::{Build, BuildOptions, Project, Settings};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/bullseye")
}

fn build(main: &Path, settings: &Settings) -> Build {
    let build =
        Project::open(&disk(), main, settings).unwrap().build(&BuildOptions::default()).unwrap();
    assert!(build.assembly.diagnostics.is_empty(), "{:.500}", build.assembly.report());
    build
}

fn start(main: &Path, settings: &Settings) -> Session {
    let build = build(main, settings);
    let host = Sandbox::new(disk(), build.project.folder(), Permissions::default());
    Session::new(Arc::new(build), host, Keep::Nothing).unwrap()
}

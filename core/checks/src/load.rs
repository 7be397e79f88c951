//! Builds the program that a script asks for.

use std::collections::BTreeMap;

use serde::Deserialize;
use trap15_asm::Dialect;

use super::limits::Confinement;
use super::report::Checked;
use super::{Failure, Options, Script, find};
use trap15_debugger::Location;
use trap15_files::FolderAccess;
use trap15_project::{Build, BuildOptions, Project, Settings, Target, WrittenOptions};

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

impl LoadOptions {
    /// A file that an option names must be one of the script's own.
    fn into_settings(self, script: &Script) -> anyhow::Result<Settings> {
        let mut machine = self.machine.read(|option| option.key)?;
        let access = FolderAccess::new(script.files.clone(), script.folder());
        for path in machine.all_paths_mut() {
            *path = access.readable(&path.to_string_lossy())?;
        }
        Ok(Settings {
            target: self.target,
            dialect: self.dialect,
            start: self.start,
            defines: self.define.into_iter().collect(),
            overrides: self.set.into_iter().collect(),
            machine,
            ..Settings::default()
        })
    }
}

pub fn build(
    script: &Script,
    options: &Options,
    confinement: Option<&Confinement>,
    name: Option<&str>,
    chosen: LoadOptions,
) -> Checked<Build> {
    let path = match confinement {
        Some(confinement) => find::in_submission(script, &confinement.folder, name)?,
        None => find::beside_script(script, options, name)?,
    };
    let chosen =
        chosen.into_settings(script).map_err(|error| Failure::of_script(format!("{error:#}")))?;
    let build_options = BuildOptions {
        overlays: options.overlays.clone(),
        cancel: options.cancel.clone(),
        confined_to: confinement.map(|confinement| confinement.folder.clone()),
        ..BuildOptions::default()
    };
    let project = Project::open(&script.files, &path, &chosen.or(options.settings.clone()));
    let build = project.and_then(|project| project.build(&build_options));
    let build = build.map_err(|error| Failure::of_script(format!("{error:#}")))?;
    let assembly = &build.assembly;
    if let Some(error) = assembly.errors().next() {
        let line = error.span.line;
        let location = Location { path: assembly.file(line.file).path.clone(), line: line.number };
        let mut failure =
            Failure::of_script(format!("the program does not build: {}", error.message));
        failure.guest_line = Some((location, assembly.line_text(line).unwrap_or("").trim().into()));
        return Err(failure);
    }
    // The project file could name a main file elsewhere, and with it the folder for file tasks.
    if confinement.is_none() {
        find::check_reachable(script, options, &build.project.main)?;
    }
    Ok(build)
}

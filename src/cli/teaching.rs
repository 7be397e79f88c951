//! `trap15 handout`, `trap15 hand-in` and `trap15 autograder`.

use std::io::Write;
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use anyhow::{Context, Result, ensure};
use trap15_checks::Script;
use trap15_files::{Outputs, PROJECT_FILE, has_extension};
use trap15_project::{Assignment, Overlays, Project, Settings};
use trap15_share::Bundle;
use trap15_teaching::autograder::{Autograder, Platform, check_program};
use trap15_teaching::{HandIn, Handout};
use url::Url;

use super::options::one_of;
use super::test::results::write;
use super::{Exit, UsageError, diagnostics, share, test};
use crate::native::{disk, scripts, timestamp};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("form").required(true).multiple(true))]
pub struct HandoutArguments {
    /// The assignment's folder
    #[arg(default_value = ".")]
    assignment: PathBuf,
    /// A new folder, or a name that ends in .zip
    #[arg(short, long, value_name = "DIR|ZIP", group = "form")]
    output: Option<PathBuf>,
    /// Print a link to the copy, on the site that is published at this address
    #[arg(long, value_name = "URL", group = "form")]
    site: Option<Url>,
}

#[derive(clap::Args)]
pub struct HandInArguments {
    /// The main source, or the project's folder
    #[arg(default_value = ".")]
    file: PathBuf,
    /// The ZIP [default: NAME-hand-in.zip]
    #[arg(short, long, value_name = "ZIP")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct AutograderArguments {
    /// The assignment's folder, or a script
    script: PathBuf,
    /// The package
    #[arg(short, long, value_name = "ZIP")]
    output: PathBuf,
    /// The platform that is to run it
    #[arg(long = "for", default_value = "gradescope", value_parser = one_of(Platform::ALL, Platform::name))]
    platform: Platform,
    /// Give this file or folder to every submission
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
    /// The Trap15 for Linux on x86-64 to pack [default: this one]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

pub fn handout(arguments: &HandoutArguments, settings: &Settings) -> Result<Exit> {
    refuse_project_options(settings)?;
    let path = &arguments.assignment;
    let assignment = match path.is_dir() {
        true => Assignment::read(&disk(), path)?,
        false => Assignment::of_file(&disk(), &disk().real_path(path))?,
    };
    let assignment = assignment.with_context(|| {
        format!("{} has no {PROJECT_FILE} with an [assignment] table", path.display())
    })?;
    let handout =
        scripts::with_environment(|environment| Handout::make(&assignment, environment))??;
    let mut outputs = Outputs::new(disk());
    outputs.add_project(&assignment.root);
    match &arguments.output {
        Some(zip) if has_extension(zip, &["zip"]) => {
            write(&outputs, zip, &handout.bundle.to_zip()?)?
        }
        Some(folder) => write_folder(&outputs, folder, &handout.bundle)?,
        None => {}
    }
    handout.findings.iter().for_each(|finding| diagnostics::print_message(Level::NOTE, finding));
    list("the students' copy", handout.bundle.files().keys());
    if let Some(site) = &arguments.site {
        writeln!(std::io::stdout(), "{}", share::url_of(&handout.into_link(), site)?)?;
    }
    Ok(Exit::Done)
}

/// Whatever a folder held already would go to the students too.
fn write_folder(outputs: &Outputs, folder: &Path, bundle: &Bundle) -> Result<()> {
    let is_free = !folder.exists() || disk().list(folder).is_ok_and(|entries| entries.is_empty());
    ensure!(is_free, "{} is there already; remove it, or choose a new name", folder.display());
    bundle.files().iter().try_for_each(|(name, bytes)| write(outputs, &folder.join(name), bytes))
}

pub fn hand_in(arguments: &HandInArguments, settings: &Settings) -> Result<Exit> {
    let project = Project::open(&disk(), &arguments.file, settings)?;
    let hand_in = HandIn::make(&project, &Overlays::new(), &timestamp())?;
    let path = arguments.output.clone().unwrap_or_else(|| HandIn::file_name(&project).into());
    hand_in.write(&project, &path)?;
    list(&path.display().to_string(), hand_in.bundle.files().keys());
    diagnostics::print_warnings(&hand_in.warnings);
    Ok(Exit::Done)
}

pub fn autograder(arguments: &AutograderArguments, settings: &Settings) -> Result<Exit> {
    refuse_project_options(settings)?;
    let [path] = &test::script_paths(std::slice::from_ref(&arguments.script))?[..] else {
        return Err(UsageError("an autograder takes one script".into()).into());
    };
    let script = Script::read(&disk(), path)?;
    let autograder = Autograder::gather(&disk(), &script, &arguments.with)?;
    let program = match read_program(arguments.program.as_deref()) {
        Err(why) if arguments.program.is_none() && arguments.platform != Platform::Gradescope => {
            diagnostics::print_warnings(&[format!("{why:#}, or install Trap15 on the server")]);
            None
        }
        program => Some(program?),
    };
    let package = autograder.package(arguments.platform, program.as_deref())?;
    write_package(script.home(), &arguments.output, &package)?;
    let program = program.map(|_| "Trap15".to_owned());
    list(&arguments.output.display().to_string(), program.iter().chain(autograder.files.keys()));
    Ok(Exit::Done)
}

fn read_program(chosen: Option<&Path>) -> Result<Vec<u8>> {
    let path = chosen.map_or_else(std::env::current_exe, |path| Ok(path.to_owned()))?;
    let program =
        std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    check_program(&program).map_err(|why| {
        let remedy = "give --program the trap15 from the package for Linux";
        anyhow::anyhow!("{} would not run on the server: {why}; {remedy}", path.display())
    })?;
    Ok(program)
}

/// Only a ZIP may be replaced, which rules out every file that goes into one.
fn write_package(root: &Path, path: &Path, bytes: &[u8]) -> Result<()> {
    if !has_extension(path, &["zip"]) {
        return Err(UsageError(format!("{} must end in .zip", path.display())).into());
    }
    let mut outputs = Outputs::new(disk());
    outputs.add_project(root);
    write(&outputs, path, bytes)
}

fn refuse_project_options(settings: &Settings) -> Result<()> {
    let remedy = format!("project options do not go with the files; put them in {PROJECT_FILE}");
    if *settings == Settings::default() { Ok(()) } else { Err(UsageError(remedy).into()) }
}

fn list<'a>(what: &str, names: impl Iterator<Item = &'a String>) {
    let names: Vec<_> = names.map(String::as_str).collect();
    diagnostics::print_message(Level::NOTE, &format!("{what} holds {}", names.join(", ")));
}

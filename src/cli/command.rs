//! Runs a project's own build command before the command of ours that needs its program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use anyhow::{Result, bail, ensure};
use trap15_project::{BuildCommand, Project, Settings, find_root};

use super::{Command, Exit, UsageError, diagnostics};
use crate::native::command::run_in_terminal;
use crate::native::disk;

/// Gives an exit if nothing is left to do. A project that cannot be opened is left for our own
/// command to report.
pub fn run_first(ours: &Command, settings: &Settings, is_allowed: bool) -> Result<Option<Exit>> {
    let paths = match ours {
        Command::Build(arguments) => BTreeSet::from([arguments.source.clone()]),
        Command::Run(arguments) => [arguments.file.clone()].into(),
        Command::Disasm(arguments) => [arguments.file.clone()].into(),
        Command::Share(arguments) => [arguments.file.clone()].into(),
        #[cfg(feature = "ide")]
        Command::Pack(arguments) => [arguments.file.clone()].into(),
        Command::Test(arguments) if !arguments.is_grading() => {
            arguments.scripts.iter().map(|script| root_of(script)).collect()
        }
        Command::Test(_) if is_allowed => {
            bail!(UsageError("no build command runs in grading: leave out --allow-build".into()))
        }
        _ => BTreeSet::new(),
    };
    let is_all = matches!(ours, Command::Build(arguments) if arguments.output.is_none());
    for project in paths.iter().filter_map(|path| Project::with_command(&disk(), path, settings)) {
        let Some(command) = &project.command else { continue };
        match is_allowed {
            true => run_in_terminal(&project, command)?,
            false if is_all => bail!(advice(command)),
            false => accept_earlier_build(&project, command)?,
        }
        if is_all {
            return Ok(Some(Exit::Done));
        }
    }
    Ok(None)
}

fn root_of(scripts: &Path) -> PathBuf {
    let (files, path) = (disk(), disk().real_path(scripts));
    find_root(&*files, files.folder_at(&path))
}

fn advice(command: &BuildCommand) -> String {
    format!("the project's build command, `{}`, runs only with --allow-build", command.line)
}

fn accept_earlier_build(project: &Project, command: &BuildCommand) -> Result<()> {
    let (name, advice) = (project.main.file_name().unwrap_or_default().display(), advice(command));
    ensure!(project.missing_product().is_none(), "{name} has not been built: {advice}");
    diagnostics::print_message(Level::WARNING, &format!("{name} is used as it is: {advice}"));
    Ok(())
}

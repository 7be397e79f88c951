//! Runs a project's own build command. The caller must have the user's yes.

mod process;
mod runner;

use std::process::{Command, ExitStatus, Stdio};

pub use runner::start_runner;
use trap15_project::{BuildCommand, Project};

/// The system's shell, about to run the command in the project's root.
fn shell(project: &Project, command: &BuildCommand) -> Command {
    let mut shell = cfg_select! {
        windows => {{
            use std::os::windows::process::CommandExt;
            let mut shell = Command::new("cmd");
            // With /S, cmd removes the outer quotes and leaves the rest as written.
            shell.raw_arg(format!("/D /S /C \"{}\"", command.line));
            shell
        }}
        _ => {{
            let mut shell = Command::new("/bin/sh");
            shell.arg("-c").arg(&command.line);
            shell
        }}
    };
    shell.current_dir(&project.root).env("TRAP15_TARGET", project.target.name());
    shell.stdin(Stdio::null());
    shell
}

/// Completes "the build command …", unless it succeeded.
fn failure(ending: std::io::Result<ExitStatus>) -> Option<String> {
    match ending.map(|status| (status.success(), status.code())) {
        Ok((true, _)) => None,
        Ok((false, Some(code))) => Some(format!("ended with status {code}")),
        Ok((false, None)) => Some("was ended by a signal".into()),
        Err(error) => Some(format!("could not be run: {error}")),
    }
}

/// Runs the command to its end. All that it prints goes to standard error, since standard output
/// is the program's.
pub fn run_in_terminal(project: &Project, command: &BuildCommand) -> anyhow::Result<()> {
    let ending = shell(project, command).stdout(std::io::stderr()).status();
    match failure(ending).or_else(|| project.missing_product()) {
        Some(failure) => anyhow::bail!("the build command {failure}"),
        None => Ok(()),
    }
}

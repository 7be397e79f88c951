//! The command line.

mod build;
mod command;
mod convert;
mod diagnostics;
mod disasm;
mod exit;
mod fmt;
mod generated;
mod machine_options;
mod options;
#[cfg(feature = "ide")]
mod pack;
mod permissions;
mod run;
mod share;
mod teaching;
mod test;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::dap::BuildConsent;
use exit::{EXIT_STATUS_HELP, Exit, UsageError, cannot_write};
use options::ProjectOptions;
use trap15_project::Settings;

/// Assemble, run and debug code for EASy68K, the Amiga 500 and the Commodore 64.
#[derive(Parser)]
#[command(name = "trap15", version, after_help = EXIT_STATUS_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Open this in the IDE [default: the last project, or the examples]
    file: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectOptions,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Assemble a source
    Build(build::Arguments),
    /// Run a source or an assembled file, flat out and with no window
    Run(run::Arguments),
    /// Run scripted checks, or grade submissions with them
    Test(test::Arguments),
    /// Turn a picture, map, sound or formula into data for a machine
    Convert(convert::Arguments),
    /// Make the students' copy of an assignment, as a folder, a ZIP or a link
    Handout(teaching::HandoutArguments),
    /// Make one ZIP of a project's sources, assets, program and listing
    HandIn(teaching::HandInArguments),
    /// Make the package that grades an assignment on Gradescope or in Moodle
    Autograder(teaching::AutograderArguments),
    /// Disassemble a source or an assembled file
    Disasm(disasm::Arguments),
    /// Lay sources out in columns, without changing the program
    Fmt(fmt::Arguments),
    /// Serve an editor as a language server, on standard input and output
    Lsp(LspArguments),
    /// Serve an editor as a debug adapter, on standard input and output
    Dap(DapArguments),
    /// Make one executable or web page that plays the program, for someone with nothing installed
    #[cfg(feature = "ide")]
    Pack(pack::Arguments),
    /// Print a link that opens the project in a browser
    Share(share::Arguments),
    /// Print the script that completes these commands in a shell
    Completions(CompletionArguments),
}

#[derive(clap::Args)]
struct LspArguments {
    /// Accepted because some editors pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

#[derive(clap::Args)]
struct DapArguments {
    /// Have the editor ask before a project's build command runs, as Trap15's extension does
    #[arg(long)]
    ask_build: bool,
    #[command(flatten)]
    permissions: permissions::PermissionOptions,
}

#[derive(clap::Args)]
struct CompletionArguments {
    shell: clap_complete::Shell,
}

pub fn main() -> ExitCode {
    let exit = play_or_dispatch().unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
        {
            // Whoever was reading, such as `head`, has seen enough.
            return Exit::Done;
        }
        diagnostics::print_error(&error);
        if error.is::<UsageError>() { Exit::Usage } else { Exit::Failed }
    });
    ExitCode::from(exit as u8)
}

/// A copy that `trap15 pack` made plays its game, and has no commands.
fn play_or_dispatch() -> Result<Exit> {
    #[cfg(feature = "ide")]
    if let Some(pack) =
        std::env::current_exe().ok().and_then(|own| crate::native::packed::read(&own))
    {
        return crate::native::desktop::play(&pack?).map(|()| Exit::Done);
    }
    dispatch(Arguments::parse())
}

fn dispatch(Arguments { command, file, project }: Arguments) -> Result<Exit> {
    let (allows_build, settings) = (project.allow_build, project.into_settings());
    let Some(command) = command else { return open_ide(file, settings, allows_build) };
    if file.is_some() {
        return Err(UsageError("the file goes after the command".into()).into());
    }
    let settings = settings.or(ProjectOptions::before_command()?.into_settings());
    if let Some(exit) = command::run_first(&command, &settings, allows_build)? {
        return Ok(exit);
    }
    match command {
        Command::Build(arguments) => build::run(&arguments, &settings),
        Command::Run(arguments) => run::run(&arguments, &settings),
        Command::Test(arguments) => test::run(&arguments, &settings),
        Command::Convert(arguments) => convert::run(&arguments, &settings),
        Command::Handout(arguments) => teaching::handout(&arguments, &settings),
        Command::HandIn(arguments) => teaching::hand_in(&arguments, &settings),
        Command::Autograder(arguments) => teaching::autograder(&arguments, &settings),
        Command::Disasm(arguments) => disasm::run(&arguments, &settings),
        Command::Fmt(arguments) => fmt::run(&arguments, &settings),
        Command::Lsp(_) => crate::lsp::serve(settings).map(|()| Exit::Done),
        Command::Dap(DapArguments { permissions, ask_build }) => {
            let build_consent = match (allows_build, ask_build) {
                (true, _) => BuildConsent::Given,
                (false, true) => BuildConsent::Ask,
                (false, false) => BuildConsent::Withheld,
            };
            let permissions = permissions.permissions();
            crate::dap::serve(crate::dap::Options { settings, permissions, build_consent })
                .map(|()| Exit::Done)
        }
        #[cfg(feature = "ide")]
        Command::Pack(arguments) => pack::run(&arguments, &settings),
        Command::Share(arguments) => share::run(&arguments, &settings),
        Command::Completions(arguments) => print_completions(&arguments),
    }
}

fn print_completions(arguments: &CompletionArguments) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Arguments::command(), "trap15", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Done)
}

#[cfg(feature = "ide")]
fn open_ide(file: Option<PathBuf>, settings: Settings, allows_build: bool) -> Result<Exit> {
    crate::native::desktop::run_ide(file, settings, allows_build).map(|()| Exit::Done)
}

#[cfg(not(feature = "ide"))]
fn open_ide(_file: Option<PathBuf>, _settings: Settings, _allows_build: bool) -> Result<Exit> {
    Err(UsageError("this build of Trap15 has no IDE; see `trap15 --help`".into()).into())
}

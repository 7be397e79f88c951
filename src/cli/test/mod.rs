//! `trap15 test`.

mod across;
mod grading;
pub(super) mod results;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use trap15_checks::output::{self, Named};
use trap15_checks::{Options, Report, Script, Selection};
use trap15_files::{SCRIPT_EXTENSION, is_source};
use trap15_project::{Assignment, Settings};

use super::permissions::PermissionOptions;
use super::{Exit, UsageError};
use crate::native::{disk, scripts};
use grading::GradingOptions;
use results::ResultOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// Rhai scripts, an assignment, or folders to search for scripts
    #[arg(required = true, value_name = "SCRIPT")]
    pub(super) scripts: Vec<PathBuf>,
    /// Run only the checks with this in their names
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Name the checks without running them
    #[arg(long, conflicts_with_all = ["only", "work"])]
    list: bool,
    /// Change every random input
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Run once for each value of a machine's option, such as ntsc, slow-ram=0,512 or untidy=1..5;
    /// repeat it for every combination
    #[arg(long, value_name = "OPTION[=VALUES]", value_parser = across::axis, conflicts_with_all = ["work", "update_pictures"])]
    across: Vec<across::Axis>,
    /// Put pictures of failures here [default: beside the script]
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Write the reference pictures from what the program shows now
    #[arg(long, conflicts_with = "work")]
    update_pictures: bool,
    #[command(flatten, next_help_heading = "Grading")]
    grading: GradingOptions,
    #[command(flatten, next_help_heading = "Results")]
    results: ResultOptions,
    #[command(flatten, next_help_heading = "Permissions (not for submissions)")]
    permissions: PermissionOptions,
}

impl Arguments {
    pub(super) fn is_grading(&self) -> bool {
        self.grading.work().is_some()
    }
}

/// The report on one script or submission.
struct Run {
    name: String,
    /// For its feedback page, without an extension.
    page_name: String,
    report: Report,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let options = Options {
        settings: settings.clone(),
        permissions: arguments.permissions.permissions(),
        selection: match &arguments.only {
            Some(part) => Selection::Containing(part.clone()),
            None if arguments.list => Selection::None,
            None => Selection::All,
        },
        root: std::env::current_dir().ok(),
        pictures: arguments.pictures.clone(),
        update_pictures: arguments.update_pictures,
        seed: arguments.seed,
        record: arguments.results.record.is_some(),
        ..Options::default()
    };
    let paths = script_paths(&arguments.scripts)?;
    let read = |path: &PathBuf| Script::read(&disk(), path);
    let scripts: Vec<_> = paths.iter().map(read).collect::<Result<_>>()?;
    let mut outputs = arguments.results.outputs(&arguments.grading, settings, &scripts)?;
    let runs = match (arguments.grading.work(), &scripts[..]) {
        (Some(_), [script]) => arguments.grading.grade(script, options, &mut outputs)?,
        (Some(_), _) => return Err(UsageError("grading takes one script".into()).into()),
        (None, _) => {
            let mut runs = Vec::new();
            for variant in across::variants(&arguments.across)? {
                let mut options = options.clone();
                options.settings.machine = variant.options.clone().or(options.settings.machine);
                for (path, script) in paths.iter().zip(&scripts) {
                    let name = variant.name(&path.display().to_string());
                    let report = scripts::run(script, &options)?;
                    say(&output::summary((&name, &report)));
                    let stem = path.file_stem().unwrap_or_default().display().to_string();
                    runs.push(Run { name, page_name: variant.name(&stem), report });
                }
            }
            runs
        }
    };

    let reports = named(&runs);
    say(&output::totals(&reports));
    arguments.results.save(outputs, &scripts[0], &runs)?;
    let mut checks = reports.iter().flat_map(|(_, report)| report.counted());
    let is_all_right = reports.iter().all(|(_, report)| report.passed());
    let any_ran = checks.next().is_some() || !is_all_right;
    ensure!(any_ran || arguments.list, "no check has that in its name");
    if !arguments.grading.is_for_one() && !arguments.results.is_for_platform() {
        return Ok(if is_all_right { Exit::Done } else { Exit::Failed });
    }
    // A platform takes any other status for a grader that broke, and not for a low mark.
    let mut failures = reports.iter().flat_map(|(_, report)| report.failures());
    match failures.find(|(_, failure)| failure.is_slip) {
        Some((_, slip)) => {
            anyhow::bail!("the script has a mistake: {}", output::plain(&slip.message))
        }
        None => Ok(Exit::Done),
    }
}

fn named(runs: &[Run]) -> Vec<Named<'_>> {
    runs.iter().map(|run| (&*run.name, &run.report)).collect()
}

pub(super) fn script_paths(given: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for path in given {
        ensure!(
            !is_source(path) || path.is_dir(),
            "{} is a program, not a script; its checks go in {}",
            path.display(),
            path.with_extension(SCRIPT_EXTENSION).display()
        );
        let found = if !path.is_dir() {
            vec![path.clone()]
        } else if let Some(assignment) = Assignment::read(&disk(), path)? {
            let name =
                assignment.script(&disk()).map(|script| script.strip_prefix(&assignment.root));
            name.into_iter().flatten().map(|name| path.join(name)).collect()
        } else {
            Script::find(&disk(), path)
        };
        ensure!(!found.is_empty(), "{} has no .{} scripts", path.display(), SCRIPT_EXTENSION);
        paths.extend(found);
    }
    Ok(paths)
}

/// A closed pipe is ignored, so that the files are written even if nobody reads to the end.
fn say(text: &str) {
    _ = writeln!(io::stdout(), "{}", text.trim_end());
}

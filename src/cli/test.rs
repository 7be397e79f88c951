//! `trap15 test`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::permissions::PermissionOptions;
use super::{Exit, UsageError, cannot_write};
use crate::native::disk;
use trap15_checks::output::{self, Named};
use trap15_checks::{Limits, Options, Report, Script, Selection, Submission};
use trap15_project::{Settings, is_source};

#[derive(clap::Args)]
pub struct Arguments {
    /// Rhai scripts, or folders to search for them
    #[arg(required = true, value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,
    /// Run only the checks with this in their names
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Name the checks without running them
    #[arg(long, conflicts_with_all = ["only", "submissions"])]
    list: bool,
    /// Save the results as JUnit XML
    #[arg(long, value_name = "XML")]
    junit: Option<PathBuf>,
    /// Save the results with the hashes of all that was run
    #[arg(long, value_name = "JSON")]
    record: Option<PathBuf>,
    /// Put pictures of failures here [default: beside the script]
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Write the reference pictures from what the program shows now
    #[arg(long, conflicts_with = "submissions")]
    update_pictures: bool,
    /// Grade each folder or file in this folder
    #[arg(long, value_name = "DIR", help_heading = "Grading")]
    submissions: Option<PathBuf>,
    /// Save a row for each submission or script, and a column for each check
    #[arg(long, value_name = "CSV", help_heading = "Grading")]
    csv: Option<PathBuf>,
    /// Grade this many at once [default: one for each core]
    #[arg(long, value_name = "N", requires = "submissions", help_heading = "Grading")]
    jobs: Option<usize>,
    #[command(flatten, next_help_heading = "Grading")]
    limits: Limits,
    #[command(flatten, next_help_heading = "Permissions (not for submissions)")]
    permissions: PermissionOptions,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let options = Options {
        settings: settings.clone(),
        permissions: arguments.permissions.permissions(),
        host: Some(crate::native::host()),
        selection: match &arguments.only {
            Some(part) => Selection::Containing(part.clone()),
            None if arguments.list => Selection::None,
            None => Selection::All,
        },
        root: std::env::current_dir().ok(),
        pictures: arguments.pictures.clone(),
        update_pictures: arguments.update_pictures,
        record: arguments.record.is_some(),
        ..Options::default()
    };
    let paths = script_paths(&arguments.scripts)?;
    // The files are written even if nobody reads the summary to its end.
    let say = |text: &str| _ = writeln!(io::stdout(), "{}", text.trim_end());
    let reports = match (&arguments.submissions, &paths[..]) {
        (Some(folder), [script]) => {
            grade(arguments, &Script::read(&disk(), script)?, folder, &options, say)?
        }
        (Some(_), _) => return Err(UsageError("--submissions takes one script".into()).into()),
        (None, _) => {
            let mut reports = Vec::new();
            for path in &paths {
                let (name, report) =
                    (path.display().to_string(), Script::read(&disk(), path)?.run(&options));
                say(&output::summary((&name, &report)));
                reports.push((name, report));
            }
            reports
        }
    };

    let reports: Vec<Named> = reports.iter().map(|(name, report)| (&**name, report)).collect();
    say(&output::totals(&reports));
    save(&arguments.junit, || Ok(output::junit(&reports).into()))?;
    save(&arguments.record, || Ok(output::record(&reports).into()))?;
    save(&arguments.csv, || Ok(output::csv(&reports)?))?;
    if !reports.iter().all(|(_, report)| report.passed()) {
        return Ok(Exit::Failed);
    }
    let any_ran = reports.iter().flat_map(|(_, report)| &report.checks).any(|check| check.passed());
    ensure!(any_ran || arguments.list, "no check has that in its name");
    Ok(Exit::Done)
}

fn script_paths(given: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for path in given {
        ensure!(
            !is_source(path) || path.is_dir(),
            "{} is a program, not a script; its checks go in {}",
            path.display(),
            path.with_extension(trap15_checks::EXTENSION).display()
        );
        let found = if path.is_dir() { Script::find(&*disk(), path) } else { vec![path.clone()] };
        ensure!(
            !found.is_empty(),
            "{} has no .{} scripts",
            path.display(),
            trap15_checks::EXTENSION
        );
        paths.extend(found);
    }
    Ok(paths)
}

fn grade(
    arguments: &Arguments,
    script: &Script,
    folder: &Path,
    options: &Options,
    say: impl Fn(&str),
) -> Result<Vec<(String, Report)>> {
    let submissions = Submission::all_in(&*disk(), folder)?;
    ensure!(!submissions.is_empty(), "{} has no submissions", folder.display());
    let progress = ProgressBar::new(submissions.len() as u64);
    let (limits, jobs) = (arguments.limits, arguments.jobs);
    let grades =
        trap15_checks::grade(script, submissions, options, limits, jobs, &|_| progress.inc(1))?;
    progress.finish_and_clear();
    for grade in &grades {
        say(&output::grade_line((&grade.submission.name, &grade.report)));
    }
    Ok(grades.into_iter().map(|grade| (grade.submission.name, grade.report)).collect())
}

fn save(path: &Option<PathBuf>, contents: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let written = disk().save(path, &contents()?);
    written.with_context(|| cannot_write(path))
}

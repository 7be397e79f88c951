//! `trap15 test`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use trap15_checks::output::{self, Named};
use trap15_checks::{Class, Limits, Options, Report, Script, Selection};
use trap15_files::{Outputs, SCRIPT_EXTENSION, is_source};
use trap15_project::{Settings, find_root};

use super::permissions::PermissionOptions;
use super::{Exit, UsageError};
use crate::native::{disk, scripts};

#[derive(clap::Args)]
pub struct Arguments {
    /// Rhai scripts, or folders to search for them
    #[arg(required = true, value_name = "SCRIPT")]
    pub(super) scripts: Vec<PathBuf>,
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
    limits: LimitOptions,
    #[command(flatten, next_help_heading = "Permissions (not for submissions)")]
    permissions: PermissionOptions,
}

#[derive(clap::Args)]
struct LimitOptions {
    /// The processor cycles that a submission may use in one check
    #[arg(long, value_name = "N", default_value_t = Limits::USUAL.cycles)]
    max_cycles: u64,
    /// The bytes that a submission may print in one check
    #[arg(long, value_name = "BYTES", default_value_t = Limits::USUAL.output)]
    max_output: u64,
    /// The bytes by which a submission's files may grow, over all its checks
    #[arg(long, value_name = "BYTES", default_value_t = Limits::USUAL.disk)]
    max_disk: u64,
    /// The file and device operations that a submission may ask for in one check
    #[arg(long, value_name = "N", default_value_t = Limits::USUAL.requests)]
    max_requests: u64,
    /// The processor time that all of a submission's builds and checks may take
    #[arg(long, value_name = "N", default_value_t = Limits::USUAL.seconds)]
    max_seconds: u32,
}

impl Arguments {
    pub(super) fn is_grading(&self) -> bool {
        self.submissions.is_some()
    }
}

impl LimitOptions {
    fn limits(&self) -> Limits {
        Limits {
            cycles: self.max_cycles,
            output: self.max_output,
            disk: self.max_disk,
            requests: self.max_requests,
            seconds: self.max_seconds,
        }
    }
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
        record: arguments.record.is_some(),
        ..Options::default()
    };
    let paths = script_paths(&arguments.scripts)?;
    let read = |path: &PathBuf| Script::read(&disk(), path);
    let scripts: Vec<_> = paths.iter().map(read).collect::<Result<_>>()?;
    let outputs = checked_outputs(arguments, settings, &scripts)?;
    let reports = match (&arguments.submissions, &scripts[..]) {
        (Some(folder), [script]) => grade(arguments, script, folder, &options)?,
        (Some(_), _) => return Err(UsageError("--submissions takes one script".into()).into()),
        (None, _) => {
            let mut reports = Vec::new();
            for (path, script) in paths.iter().zip(&scripts) {
                let (name, report) = (path.display().to_string(), scripts::run(script, &options)?);
                say(&output::summary((&name, &report)));
                reports.push((name, report));
            }
            reports
        }
    };

    let reports: Vec<Named> = reports.iter().map(|(name, report)| (&**name, report)).collect();
    say(&output::totals(&reports));
    save_results(arguments, outputs, &reports)?;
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
            path.with_extension(SCRIPT_EXTENSION).display()
        );
        let found = if path.is_dir() { Script::find(&disk(), path) } else { vec![path.clone()] };
        ensure!(!found.is_empty(), "{} has no .{} scripts", path.display(), SCRIPT_EXTENSION);
        paths.extend(found);
    }
    Ok(paths)
}

fn grade(
    arguments: &Arguments,
    script: &Script,
    folder: &Path,
    options: &Options,
) -> Result<Vec<(String, Report)>> {
    // Otherwise a slip of the teacher's would fail every student.
    for path in &options.settings.named_paths() {
        ensure!(disk().exists(path), "cannot find {}", path.display());
    }
    let Class { submissions, passed_over } = Class::read(&disk(), folder, script)?;
    passed_over.iter().for_each(|entry| say(&output::passed_over_line(entry)));
    ensure!(!submissions.is_empty(), "{} has no submissions", folder.display());
    let progress = ProgressBar::new(submissions.len() as u64);
    let (limits, jobs) = (arguments.limits.limits(), arguments.jobs);
    let reports = scripts::grade(script, &submissions, limits, options, jobs, || progress.inc(1))?;
    progress.finish_and_clear();
    let grades: Vec<_> = submissions.into_iter().map(|it| it.name).zip(reports).collect();
    grades.iter().for_each(|(name, report)| say(&output::grade_line((name, report))));
    Ok(grades)
}

/// Refuses a bad name for a result now, and not after a whole class has been graded.
fn checked_outputs(
    arguments: &Arguments,
    settings: &Settings,
    scripts: &[Script],
) -> Result<Outputs> {
    let mut outputs = Outputs::new(disk());
    for script in scripts {
        outputs.add_project(&find_root(&*disk(), script.folder()));
        outputs.add_input(&script.path);
    }
    arguments.submissions.iter().for_each(|folder| outputs.add_project(folder));
    settings.named_paths().iter().for_each(|path| outputs.add_input(path));
    let paths = [&arguments.junit, &arguments.record, &arguments.csv];
    outputs.check_all(paths.into_iter().flatten().map(PathBuf::as_path))?;
    Ok(outputs)
}

fn save_results(arguments: &Arguments, mut outputs: Outputs, reports: &[Named]) -> Result<()> {
    reports.iter().flat_map(|(_, report)| &report.inputs).for_each(|path| outputs.add_input(path));

    if let Some(path) = &arguments.csv {
        outputs.write(path, &output::csv(reports)?)?;
    }
    if let Some(path) = &arguments.junit {
        outputs.write(path, output::junit(reports).as_bytes())?;
    }
    if let Some(path) = &arguments.record {
        outputs.write(path, output::record(reports).as_bytes())?;
    }
    Ok(())
}

/// A closed pipe is ignored, so that the files are written even if nobody reads to the end.
fn say(text: &str) {
    _ = writeln!(io::stdout(), "{}", text.trim_end());
}

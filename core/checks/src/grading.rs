//! One script over many submissions, each shut in a scratch copy of itself.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::limits::Confinement;
use super::{EXTENSION, Failure, Limits, Options, Report, Script};
use trap15_files::{Entry, EntryKind, FileSystem, has_extension};
use trap15_project::is_main_source;

/// The extensions of what is built from a source.
const OUTPUTS: [&str; 8] = ["s68", "l68", "lst", "bin", "exe", "adf", "prg", "d64"];
const SUBMISSION_SIZE: u64 = 256 << 20;
const SUBMISSION_DEPTH: u32 = 16;
const STACK_SIZE: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Submission {
    /// The name of its folder or file.
    pub name: String,
    pub path: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Grade {
    pub submission: Submission,
    pub report: Report,
}

impl Submission {
    /// Each folder and file in `folder`, by name. Scripts, results, hidden entries and what was
    /// built from a source beside it are not submissions.
    pub fn all_in(files: &dyn FileSystem, folder: &Path) -> Result<Vec<Self>> {
        let entries = files
            .visible_entries(folder)
            .with_context(|| format!("cannot read {}", folder.display()))?;
        let is_ours = |path: &Path| has_extension(path, &[EXTENSION, "csv", "xml", "json", "png"]);
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_ascii_lowercase();
        let sources = entries
            .iter()
            .filter(|Entry { path, kind }| *kind != EntryKind::Folder && is_main_source(path));
        let sources: HashSet<_> = sources.map(|entry| stem(&entry.path)).collect();
        let is_output =
            |path: &Path| has_extension(path, &OUTPUTS) && sources.contains(&stem(path));
        let entries = entries.into_iter().filter(|Entry { path, kind }| {
            *kind == EntryKind::Folder || !(is_ours(path) || is_output(path))
        });
        let submission = |Entry { path, .. }| Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            path,
        };
        Ok(entries.map(submission).collect())
    }

    /// Links are left behind, since one could lead to the checks or to another submission.
    fn copy_to(&self, files: &dyn FileSystem, scratch: &Path) -> Result<()> {
        let (base, files) = match self.path.is_dir() {
            true => (&*self.path, files.files_under(&self.path, SUBMISSION_DEPTH)?),
            false => (self.path.parent().unwrap_or(&self.path), vec![self.path.clone()]),
        };
        let mut size = 0;
        for file in files.iter().filter(|file| !has_extension(file, &[EXTENSION])) {
            size += file.metadata()?.len();
            ensure!(
                size <= SUBMISSION_SIZE,
                "it is over the limit of {} MB",
                SUBMISSION_SIZE >> 20
            );
            let copy = scratch.join(file.strip_prefix(base)?);
            fs::create_dir_all(copy.parent().unwrap_or(scratch))?;
            // Not `fs::copy`, which would keep a file read-only.
            io::copy(&mut fs::File::open(file)?, &mut fs::File::create(copy)?)?;
        }
        Ok(())
    }

    fn run(&self, script: &Script, options: &Options, limits: Limits) -> Result<Report> {
        ensure!(!self.path.is_symlink(), "it is a symbolic link, and links are not followed");
        let scratch = tempfile::Builder::new().prefix("trap15-").tempdir()?;
        let folder = script.files.canonical(scratch.path())?;
        self.copy_to(&*script.files, &folder).context("cannot copy the submission")?;
        let pictures = options.pictures.as_ref().map(|pictures| pictures.join(&self.name));
        let options = Options { pictures, update_pictures: false, ..options.clone() };
        let confinement = Confinement { folder: folder.clone(), limits, began: Instant::now() };
        let mut report = script.run_confined(&options, Some(confinement));
        // The scratch folder's name would mean nothing to a reader, and differs from run to run.
        let scratch_name = format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR);
        for failure in report.failures_mut() {
            failure.message = failure.message.replace(&scratch_name, "");
        }
        Ok(report)
    }
}

/// Runs the script on each submission, `jobs` at a time or else on all cores, and tells `done` of
/// each as it ends. Whatever goes wrong with one is in its own report.
pub fn grade(
    script: &Script,
    submissions: Vec<Submission>,
    options: &Options,
    limits: Limits,
    jobs: Option<usize>,
    done: &(dyn Fn(&Grade) + Sync),
) -> Result<Vec<Grade>> {
    let grade_one = |submission: Submission| {
        let run = catch_unwind(AssertUnwindSafe(|| submission.run(script, options, limits)));
        let run = run.unwrap_or_else(|_| anyhow::bail!("Trap15 itself failed on this submission"));
        let report = run.unwrap_or_else(|error| Report {
            script: script.path.clone(),
            script_sha256: script.sha256.clone(),
            error: Some(*Failure::of_script(format!("{error:#}"))),
            ..Report::default()
        });
        let grade = Grade { submission, report };
        done(&grade);
        grade
    };
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).stack_size(STACK_SIZE);
    Ok(pool
        .build()?
        .install(|| submissions.into_par_iter().with_max_len(1).map(grade_one).collect()))
}

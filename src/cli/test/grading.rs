//! The part of `trap15 test` that marks other people's work.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use trap15_checks::output::{self, ClassSummary};
use trap15_checks::{Class, Grader, Limits, Options, Script, Submission};
use trap15_files::Outputs;
use trap15_teaching::similarity::{Similarity, Starter};

use super::{Run, named, results, say};
use crate::native::{disk, scripts};

#[derive(clap::Args)]
pub struct GradingOptions {
    /// Grade this folder, ZIP or source; the exit status is 0 whatever its marks
    #[arg(long, value_name = "DIR", group = "work")]
    submission: Option<PathBuf>,
    /// Grade each entry of this folder or ZIP, such as a download from Canvas or Moodle
    #[arg(long, value_name = "DIR|ZIP", group = "work")]
    submissions: Option<PathBuf>,
    /// Give this file or folder to every submission, in place of its own of that name
    #[arg(long, value_name = "PATH", requires = "work")]
    with: Vec<PathBuf>,
    /// Save a page of the submissions that are the same but for names, comments and layout
    #[arg(long, value_name = "HTML", requires = "submissions")]
    pub similarity: Option<PathBuf>,
    /// Code in this file or folder makes no two submissions similar
    #[arg(long, value_name = "PATH", requires = "similarity")]
    starter: Vec<PathBuf>,
    /// Grade this many at once [default: one for each core]
    #[arg(long, value_name = "N", requires = "work")]
    jobs: Option<usize>,
    #[command(flatten)]
    limits: LimitOptions,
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

impl GradingOptions {
    /// What is to be graded, if anything.
    pub fn work(&self) -> Option<&Path> {
        self.submission.as_deref().or(self.submissions.as_deref())
    }

    pub fn is_for_one(&self) -> bool {
        self.submission.is_some()
    }

    pub(super) fn grade(
        &self,
        script: &Script,
        options: Options,
        outputs: &mut Outputs,
    ) -> Result<Vec<Run>> {
        let (files, Some(work)) = (disk(), self.work()) else { return Ok(Vec::new()) };
        let settings = options.settings.clone();
        let grader =
            Grader::new(&files, script.clone(), &self.with, work, options, self.limits.limits())?;
        let submissions = self.read_submissions(work, script)?;
        let given = grader.teacher_files().all().iter().map(|file| &*file.path);
        let stored = submissions.iter().flat_map(Submission::stored_paths);
        given.chain(stored).for_each(|path| outputs.add_input(path));
        let read_starter = |_| Starter::read(&files, &grader, &self.starter, &settings);
        let starter = self.similarity.as_ref().map(read_starter).transpose()?;

        let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} graded, {eta} to go")?;
        let progress = ProgressBar::new(submissions.len() as u64).with_style(style);
        let graded = scripts::grade(&grader, &submissions, self.jobs, |sources| {
            progress.inc(1);
            starter.as_ref().map(|starter| starter.fingerprint(sources))
        })?;
        progress.finish_and_clear();

        let (mut runs, mut works) = (Vec::new(), Vec::new());
        for (submission, (report, work)) in submissions.into_iter().zip(graded) {
            works.extend(work.map(|work| (submission.name.clone(), work)));
            runs.push(Run { page_name: submission.feedback_name(), name: submission.name, report });
        }
        self.show(&runs);
        if let Some(path) = &self.similarity {
            let similarity = Similarity::of(&works);
            say(&similarity.text());
            let page = similarity.page(&format!("{}: similar work", script.title()));
            results::write(outputs, path, page.as_bytes())?;
        }
        Ok(runs)
    }

    fn read_submissions(&self, work: &Path, script: &Script) -> Result<Vec<Submission>> {
        if self.is_for_one() {
            return Ok(vec![Submission::at(&disk(), work, script)?]);
        }
        let Class { submissions, passed_over } = Class::read(&disk(), work, script)?;
        passed_over.iter().for_each(|entry| say(&output::passed_over_line(entry)));
        ensure!(!submissions.is_empty(), "{} has no submissions", work.display());
        Ok(submissions)
    }

    fn show(&self, runs: &[Run]) {
        let reports = named(runs);
        for &report in &reports {
            if self.is_for_one() {
                say(&output::summary(report));
            }
            say(&output::grade_line(report));
        }
        if !self.is_for_one() {
            say(&ClassSummary::of(&reports).text());
        }
    }
}

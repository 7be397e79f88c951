//! Runs scripted checks on this computer's threads.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use cpu_time::ThreadTime;
use rayon::prelude::*;
use trap15_checks::{Environment, Graded, Grader, Options, Report, Script, Submission};

/// Asking for the processor time is a system call, so an answer is used for this long.
const PROCESSOR_TIME_RESOLUTION: Duration = Duration::from_millis(1);

pub fn environment() -> Environment {
    Environment {
        files: super::disk(),
        host: super::host(),
        processor_time,
        idle: || std::thread::sleep(Duration::from_millis(1)),
        cancel: Default::default(),
    }
}

fn processor_time() -> Duration {
    thread_local! {
        static LATEST: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
    }
    let fresh = LATEST.get().filter(|(asked, _)| asked.elapsed() < PROCESSOR_TIME_RESOLUTION);
    let latest = fresh.unwrap_or_else(|| (Instant::now(), ThreadTime::now().as_duration()));
    LATEST.set(Some(latest));
    latest.1
}

pub fn run(script: &Script, options: &Options) -> Result<Report> {
    with_environment(|environment| script.run(options, environment))
}

/// Does work that runs scripts on a thread of its own, since the main thread's stack may be too
/// small for them.
pub fn with_environment<T: Send>(work: impl FnOnce(&Environment) -> T + Send) -> Result<T> {
    Ok(pool(1)?.install(|| work(&environment())))
}

/// Grades the submissions, `jobs` at a time or else on all cores. Whatever goes wrong with one is
/// in its own report. `digest` is called as each ends, and what it makes of the sources is kept.
pub fn grade<T: Send>(
    grader: &Grader,
    submissions: &[Submission],
    jobs: Option<usize>,
    digest: impl Fn(&[(PathBuf, Vec<u8>)]) -> T + Sync,
) -> Result<Vec<(Report, T)>> {
    let grade_one = |submission| {
        let graded = catch_unwind(AssertUnwindSafe(|| grader.grade(submission, &environment())));
        let Graded { report, sources } = graded.unwrap_or_else(|_| Graded {
            report: Report::of_error(&grader.script, "Trap15 itself failed on this submission"),
            sources: Vec::new(),
        });
        (report, digest(&sources))
    };
    Ok(pool(jobs.unwrap_or(0))?.install(|| {
        let mut all: Vec<_> = submissions.par_iter().with_max_len(1).map(grade_one).collect();
        let mut reports: Vec<_> = all.iter_mut().map(|(report, _)| report).collect();
        grader.complete(&mut reports, &environment());
        all
    }))
}

/// With 0 threads, it has one for each core.
fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(Script::STACK_SIZE)
        .build()?)
}

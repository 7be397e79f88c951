//! Runs scripted checks on this computer's threads.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::Result;
use cpu_time::ThreadTime;
use rayon::prelude::*;
use trap15_checks::{Environment, Limits, Options, Report, Script, Submission};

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

/// Runs a script on a thread of its own, since the main thread's stack may be too small for it.
pub fn run(script: &Script, options: &Options) -> Result<Report> {
    Ok(pool(1)?.install(|| script.run(options, &environment())))
}

/// Grades the submissions, `jobs` at a time or else on all cores, and calls `done` as each ends.
/// Whatever goes wrong with one is in its own report.
pub fn grade(
    script: &Script,
    submissions: &[Submission],
    limits: Limits,
    options: &Options,
    jobs: Option<usize>,
    done: impl Fn() + Sync,
) -> Result<Vec<Report>> {
    let grade_one = |submission| {
        let grade = || script.grade(submission, limits, options, &environment());
        let report = catch_unwind(AssertUnwindSafe(grade));
        done();
        report
            .unwrap_or_else(|_| Report::of_error(script, "Trap15 itself failed on this submission"))
    };
    let grade_all = || submissions.par_iter().with_max_len(1).map(grade_one).collect();
    Ok(pool(jobs.unwrap_or(0))?.install(grade_all))
}

/// With 0 threads, it has one for each core.
fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(Script::STACK_SIZE)
        .build()?)
}

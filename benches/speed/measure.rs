//! Processor time, of child processes and of this one.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// A measurement is repeated, a short one until the times add up to [`ENOUGH_SECONDS`]. Other load
/// can only slow it, so the least counts.
const ROUNDS: RangeInclusive<usize> = 3..=200;
const ENOUGH_SECONDS: f64 = 0.3;

/// The binary under test: the one built with the benchmark, or else `TRAP15_BINARY`.
pub fn trap15() -> Command {
    Command::new(std::env::var_os("TRAP15_BINARY").unwrap_or(env!("CARGO_BIN_EXE_trap15").into()))
}

/// A path in the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The paths in an environment variable, separated as in `PATH`.
pub fn listed(variable: &str) -> Vec<PathBuf> {
    std::env::var_os(variable).map_or_else(Vec::new, |list| std::env::split_paths(&list).collect())
}

/// The folder of outside benchmark programs, if there is one.
pub fn shared_programs() -> Option<PathBuf> {
    std::env::var_os("TRAP15_SHARED").map(|shared| Path::new(&shared).join("bench"))
}

/// Runs a command once, with no input and its output discarded. It must succeed.
pub fn usage(command: &mut Command) -> Result<wait4::ResourceUsage> {
    let child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn();
    let ended = child.with_context(|| format!("cannot start {command:?}"))?.wait4()?;
    ensure!(ended.status.success(), "{command:?} ended with {}", ended.status);
    Ok(ended.rusage)
}

/// The user and system seconds that a command takes.
pub fn child_seconds(command: &mut Command) -> Result<f64> {
    least(|| usage(command).map(|usage| (usage.utime + usage.stime).as_secs_f64()))
}

/// The user and system seconds that some work takes in this process.
pub fn own_seconds(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    least(|| {
        let start = cpu_time::ProcessTime::now();
        work()?;
        Ok(start.elapsed().as_secs_f64())
    })
}

pub fn least(mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let (mut least, mut total) = (f64::INFINITY, 0.0);
    for round in 0..*ROUNDS.end() {
        if round >= *ROUNDS.start() && total >= ENOUGH_SECONDS {
            break;
        }
        let seconds = measure()?;
        (least, total) = (least.min(seconds), total + seconds);
    }
    Ok(least)
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

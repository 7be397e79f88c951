//! The 68000 on the EASy68K machine, against the `r68k` crate.
//!
//! Our time is that of a whole `trap15 run`, assembly included. The peer gets the assembled bytes
//! in a flat array, and must reach the same checksum.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_asm::Program;
use trap15_project::{BuildOptions, Project, Settings};
use trap15_r68k_peer::Peer;

use crate::measure::{self, child_seconds, geometric_mean, own_seconds, trap15};
use crate::table::{Line, Table};
use trap15::native::disk;

const TARGET_FOR_EACH: f64 = 2.0;
const TARGET_FOR_MEAN: f64 = 3.0;

pub fn row(table: &mut Table) -> Result<()> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for source in sources()? {
        let (our_speed, their_speed) = speeds(&source)?;
        let name = source.file_stem().unwrap_or_default().display();
        table.add(line(&format!("68000: {name}"), our_speed, their_speed, TARGET_FOR_EACH));
        ours.push(our_speed);
        theirs.push(their_speed);
    }
    let (ours, theirs) = (geometric_mean(&ours), geometric_mean(&theirs));
    table.add(line("68000: geometric mean", ours, theirs, TARGET_FOR_MEAN));
    Ok(())
}

fn line(work: &str, ours: f64, theirs: f64, target: f64) -> Line {
    let text = |speed: f64| format!("{:.0} million instructions/s", speed / 1e6);
    Line::against(work, text(ours), format!("r68k: {}", text(theirs)), ours / theirs, target)
}

fn sources() -> Result<Vec<PathBuf>> {
    let mut sources = Vec::new();
    let own = measure::in_repository("benches/programs");
    for folder in measure::shared_programs().into_iter().chain([own]) {
        for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
            sources.push(entry?.path());
        }
    }
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "X68"));
    sources.sort();
    Ok(sources)
}

/// Instructions a second, ours and the peer's.
fn speeds(source: &Path) -> Result<(f64, f64)> {
    let report = tempfile::NamedTempFile::new()?;
    let ours = child_seconds(trap15().arg("run").arg(source).arg("--report").arg(report.path()))?;
    let report: serde_json::Value = serde_json::from_slice(&std::fs::read(report.path())?)?;
    let instructions = report["instructions"].as_f64().context("the report has no count")?;

    let build =
        Project::open(&disk(), source, &Settings::default())?.build(&BuildOptions::default())?;
    let theirs = own_seconds(|| {
        let checksum = run_peer(&build.assembly.program);
        ensure!(report["registers"]["d0"] == checksum, "{}: D0 differs", source.display());
        Ok(())
    })?;
    Ok((instructions / ours, instructions / theirs))
}

fn run_peer(program: &Program) -> u32 {
    let mut peer = Peer::new();
    for segment in program.segments() {
        peer.load(segment.address as usize, &segment.bytes);
    }
    peer.run(program.start.unwrap_or_default().offset)
}

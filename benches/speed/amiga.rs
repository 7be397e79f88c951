//! The Amiga 500, with every frame drawn and its sound made, against vAmiga.
//!
//! Both boot the same disks with the same ROM, from `TRAP15_AROS_ROM` and `TRAP15_AROS_EXT`. A
//! program's time is that of a longer run less that of the boot. `TRAP15_AMIGA_DEMOS` lists further
//! executables or disks, as `PATH` does.
//!
//! `TRAP15_AMIGA_PEER` is a command that takes a ROM, an extended ROM, a disk, the kilobytes of slow
//! RAM and a number of frames, and runs vAmiga for that long.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::measure::{self, child_seconds, trap15};
use crate::table::{Line, Table};

const TARGET: f64 = 2.0;
const SLOW_RAM: &str = "1536";

/// AROS is still starting at the first of these frames, and has loaded a program by the second.
const BOOTING: u32 = 700;
const LOADED: u32 = 1800;
const PLAYED: u32 = 2400;

pub fn row(table: &mut Table) -> Result<()> {
    let (Some(rom), Some(extended)) =
        (env::var_os("TRAP15_AROS_ROM"), env::var_os("TRAP15_AROS_EXT"))
    else {
        eprintln!("The Amiga needs TRAP15_AROS_ROM and TRAP15_AROS_EXT.");
        return Ok(());
    };
    let seconds = |disk: &Path, frames: u32| -> Result<(f64, Option<f64>)> {
        let frames = frames.to_string();
        let mut ours = trap15();
        ours.arg("run").arg(disk).arg("--rom").arg(&rom).arg("--ext-rom").arg(&extended);
        let theirs = env::var_os("TRAP15_AMIGA_PEER").map(|peer| {
            child_seconds(
                Command::new(peer).args([&rom, &extended]).arg(disk).args([SLOW_RAM, &frames]),
            )
        });
        Ok((
            child_seconds(ours.args(["--slow-ram", SLOW_RAM, "--frames", &frames]))?,
            theirs.transpose()?,
        ))
    };

    let folder = tempfile::tempdir()?;
    let disk = folder.path().join("program.adf");
    for (index, program) in programs().iter().enumerate() {
        measure::usage(
            trap15().arg("build").arg(program).args(["--target", "amiga", "-o"]).arg(&disk),
        )?;
        if index == 0 {
            let (ours, theirs) = seconds(&disk, BOOTING)?;
            table.add(line("AROS boot", BOOTING, ours, theirs));
        }
        let (before, after) = (seconds(&disk, LOADED)?, seconds(&disk, PLAYED)?);
        let theirs = after.1.zip(before.1).map(|(after, before)| after - before);
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        table.add(line(&name, PLAYED - LOADED, after.0 - before.0, theirs));
    }
    Ok(())
}

fn programs() -> Vec<PathBuf> {
    let load = measure::shared_programs().map(|folder| folder.join("amiga-load.asm"));
    let own = measure::in_repository("examples/amiga/bobs/bobs.s");
    load.into_iter().chain([own]).chain(measure::listed("TRAP15_AMIGA_DEMOS")).collect()
}

fn line(work: &str, frames: u32, ours: f64, theirs: Option<f64>) -> Line {
    let work = format!("A500: {work}");
    let text = |seconds: f64| format!("{:.0} frames/s", f64::from(frames) / seconds);
    match theirs {
        Some(theirs) => Line::against(
            &work,
            text(ours),
            format!("vAmiga: {}", text(theirs)),
            theirs / ours,
            TARGET,
        ),
        None => Line { work, ours: text(ours), target: format!("{TARGET}x"), ..Line::default() },
    }
}

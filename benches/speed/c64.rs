//! The C64 in PAL frames a second, with every frame drawn and its sound generated.
//!
//! `TRAP15_C64_PEERS` lists other emulators, separated as in `PATH`. Each is a command that takes a
//! PRG file and a number of frames; its time for 0 frames is taken off. `TRAP15_C64_PROGRAMS` lists
//! further sources or PRG files in the same way.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::measure::{child_seconds, in_repository, listed, shared_programs, trap15, usage};
use crate::table::{Line, Table};

const FRAMES: u32 = 1000;
const TARGET: f64 = 2.0;

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn peer_rate(peer: &Path, program: &Path) -> Result<f64> {
    let seconds =
        |frames: u32| child_seconds(Command::new(peer).arg(program).arg(frames.to_string()));
    Ok(f64::from(FRAMES) / (seconds(FRAMES)? - seconds(0)?))
}

pub fn row(table: &mut Table) -> Result<()> {
    let load = shared_programs().map(|folder| folder.join("c64-load.a"));
    let example = in_repository("examples/c64/joystick/joystick.a");
    let scratch = tempfile::tempdir()?;
    let program = scratch.path().join("program.prg");
    for source in load.into_iter().chain([example]).chain(listed("TRAP15_C64_PROGRAMS")) {
        usage(trap15().arg("build").arg(&source).arg("-o").arg(&program))?;
        let seconds = child_seconds(
            trap15().arg("run").arg(&program).args(["--frames", &FRAMES.to_string()]),
        )?;
        let rate = f64::from(FRAMES) / seconds;
        let (work, ours) = (format!("C64: {}", name(&source)), format!("{rate:.0} frames/s"));
        let peers = listed("TRAP15_C64_PEERS");
        if peers.is_empty() {
            table.add(Line {
                work: work.clone(),
                ours: ours.clone(),
                target: "no peer given".into(),
                ..Line::default()
            });
        }
        for peer in peers {
            let theirs = peer_rate(&peer, &program)?;
            let figure = format!("{} {theirs:.0} frames/s", name(&peer));
            table.add(Line::against(&work, ours.clone(), figure, rate / theirs, TARGET));
        }
    }
    Ok(())
}

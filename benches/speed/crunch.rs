//! Compressing to ZX0: time and size.
//!
//! `TRAP15_CRUNCHER` is a command that takes an input and an output file, such as salvador.
//! `TRAP15_CRUNCH_FILES` lists further files, separated as in `PATH`.

use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use trap15_crunch::zx0;

use crate::measure::{child_seconds, in_repository, listed, own_seconds, trap15, usage};
use crate::table::{Line, Table};

/// Our stream may be this many times as long as the peer's.
const SIZE_TARGET: f64 = 1.01;

pub fn row(table: &mut Table) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let [program, packed] = ["bullseye.exe", "packed"].map(|name| scratch.path().join(name));
    let source = in_repository("examples/bullseye/bullseye-amiga.s");
    usage(trap15().arg("build").arg(source).arg("-o").arg(&program))?;
    for path in [program].into_iter().chain(listed("TRAP15_CRUNCH_FILES")) {
        let (data, mut size) = (fs::read(&path)?, 0);
        let seconds = own_seconds(|| {
            size = zx0::pack(&data).bytes.len();
            Ok(())
        })?;
        let name = path.file_name().unwrap_or_default().display();
        let work = format!("Crunching {name}, {} bytes", data.len());
        let figures = |size, seconds: f64| format!("{size} bytes in {:.0} ms", seconds * 1e3);
        let ours = figures(size, seconds);
        let Some(peer) = env::var_os("TRAP15_CRUNCHER") else {
            table.add(Line { work, ours, ..Line::default() });
            continue;
        };
        let their_seconds = child_seconds(Command::new(peer).arg(&path).arg(&packed))?;
        let their_size = fs::read(&packed)?.len();
        table.add(Line {
            work,
            ours,
            peer: figures(their_size, their_seconds),
            ratio: Some(their_seconds / seconds),
            target: "1x, and within 1% of its size".into(),
            is_met: seconds <= their_seconds && size as f64 <= their_size as f64 * SIZE_TARGET,
        });
    }
    Ok(())
}

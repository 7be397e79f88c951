//! A whole `trap15 run` of a hello program, from its source, on each machine.

use anyhow::Result;

use crate::measure::{child_seconds, in_repository, trap15, usage};
use crate::table::{Line, Table};

const MOST_MILLISECONDS: f64 = 15.0;
const MOST_MEGABYTES: f64 = 40.0;

const PROGRAMS: [(&str, &str); 3] = [
    ("easy68k", "benches/speed/programs/hello.X68"),
    ("amiga", "benches/speed/programs/hello.s"),
    ("c64", "examples/c64/hello/hello.a"),
];

pub fn row(table: &mut Table) -> Result<()> {
    for (target, source) in PROGRAMS {
        let mut command = trap15();
        command.arg("run").arg(in_repository(source)).args(["--target", target]);
        let milliseconds = child_seconds(&mut command)? * 1e3;
        let megabytes = usage(&mut command)?.maxrss as f64 / 1e6;
        table.add(Line {
            work: format!("Hello on {target}"),
            ours: format!("{milliseconds:.1} ms, {megabytes:.0} MB"),
            target: format!("{MOST_MILLISECONDS} ms, {MOST_MEGABYTES} MB"),
            is_met: milliseconds < MOST_MILLISECONDS && megabytes < MOST_MEGABYTES,
            ..Line::default()
        });
    }
    Ok(())
}

//! Times the released binary against its peers: `cargo bench --bench speed [ROW]...`.
//!
//! Peer and product are measured in the same run, by processor time. With `TRAP15_SHARED` set, the
//! programs in its `bench` folder are timed too.

mod adapter;
mod amiga;
mod assembler;
mod assets;
mod c64;
mod crunch;
mod debugger;
mod easy68k;
mod generated;
mod grading;
mod hello;
#[cfg(feature = "ide")]
mod ide;
mod imports;
mod m68000;
mod measure;
mod table;
mod wide;

use anyhow::{Result, ensure};

use table::Table;

type Row = fn(&mut Table) -> Result<()>;

const ROWS: &[(&str, Row)] = &[
    // First, because a child's peak memory is never reported as less than its parent's.
    ("hello", hello::row),
    ("68000", m68000::row),
    ("c64", c64::row),
    ("amiga", amiga::row),
    ("assembler", assembler::row),
    ("crunch", crunch::row),
    ("bmp", easy68k::row),
    ("overhead", debugger::overhead),
    ("waits", debugger::waits),
    ("searches", debugger::searches),
    ("imports", imports::row),
    ("assets", assets::row),
    ("adapter", adapter::row),
    ("grading", grading::row),
    ("wide", wide::row),
    #[cfg(feature = "ide")]
    ("keystroke", ide::keystroke),
    #[cfg(feature = "ide")]
    ("ide", ide::waits),
    #[cfg(feature = "ide")]
    ("runaway", ide::runaway),
    #[cfg(feature = "ide")]
    ("idle", ide::idle),
];

fn main() -> Result<()> {
    // Cargo adds `--bench`.
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names: Vec<_> = ROWS.iter().map(|(name, _)| *name).collect();
    for name in &wanted {
        ensure!(names.contains(&name.as_str()), "no row `{name}`; there are {}", names.join(", "));
    }
    let mut table = Table::begin();
    for (name, row) in ROWS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            row(&mut table)?;
        }
    }
    Ok(())
}

//! `trap15 build` in each dialect, against ACME, vasm and Kick Assembler.
//!
//! ACME is `acme` on the path. For the two 68000 dialects, set `TRAP15_VASM` to a `vasmm68k_mot`.
//! Set `TRAP15_KICK` to the command that runs Kick Assembler, such as `java -jar KickAss.jar`.
//! A line without its peer shows our time alone.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use trap15_asm::Dialect;

use crate::generated::{KICK_SCRIPTS, Style, source};
use crate::measure::{child_seconds, trap15};
use crate::table::{Line, Table};

const TARGET: f64 = 2.0;

pub fn row(table: &mut Table) -> Result<()> {
    let folder = tempfile::tempdir()?;
    if let Ok(floor) = child_seconds(&mut Command::new("true")) {
        let work = "assembler: `true`, the least that a process costs".into();
        table.add(Line { work, peer: text(floor), ..Line::default() });
    }
    for dialect in Dialect::ALL {
        for (style, style_name) in [(Style::Plain, "plain"), (Style::Macros, "macro calls")] {
            for lines in [1_000, 20_000, 200_000] {
                let main = folder.path().join("main.asm");
                std::fs::write(&main, source(dialect, style, lines))?;
                let work = format!("assembler: {}, {lines} lines, {style_name}", dialect.name());
                table.add(line(work, dialect, &main)?);
            }
        }
    }
    for (what, script) in KICK_SCRIPTS {
        let main = folder.path().join("main.asm");
        std::fs::write(&main, script)?;
        table.add(line(format!("assembler: kick, {what}"), Dialect::Kick, &main)?);
    }
    Ok(())
}

fn text(seconds: f64) -> String {
    format!("{:.2} ms", seconds * 1e3)
}

fn line(work: String, dialect: Dialect, main: &Path) -> Result<Line> {
    let vasm = || std::env::var_os("TRAP15_VASM").map(Command::new);
    let acme = || Command::new("acme").arg("--version").output().ok().map(|_| Command::new("acme"));
    let kick = || {
        let written = std::env::var("TRAP15_KICK").ok()?;
        let mut words = written.split_whitespace();
        let mut command = Command::new(words.next()?);
        command.args(words);
        Some(command)
    };
    let (target, extension, peer_name, peer, peer_options): (_, _, _, _, &[_]) = match dialect {
        Dialect::Easy68k => ("easy68k", "S68", "vasm", vasm(), &["-quiet", "-Fsrec"]),
        Dialect::Devpac => ("amiga", "exe", "vasm", vasm(), &["-quiet", "-Fhunkexe", "-nosym"]),
        Dialect::Acme => ("c64", "prg", "ACME", acme(), &["-f", "cbm"]),
        Dialect::Kick => ("c64", "prg", "Kick Assembler", kick(), &[]),
    };
    let output = main.with_extension(extension);
    let choice = ["--dialect", dialect.name(), "--target", target];
    let ours = child_seconds(trap15().arg("build").arg(main).args(choice).arg("-o").arg(&output))?;
    let Some(mut peer) = peer else {
        let peer = format!("{peer_name} was not found");
        return Ok(Line {
            work,
            ours: text(ours),
            peer,
            target: format!("{TARGET}x"),
            ..Line::default()
        });
    };
    let theirs = child_seconds(peer.args(peer_options).arg("-o").arg(&output).arg(main))?;
    Ok(Line::against(
        &work,
        text(ours),
        format!("{peer_name}: {}", text(theirs)),
        theirs / ours,
        TARGET,
    ))
}

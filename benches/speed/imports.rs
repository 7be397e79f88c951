//! Loading other toolchains' debug information: from the files to a program that can be debugged.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use trap15::native::disk;
use trap15_debugger::LoadedProgram;
use trap15_project::{BuildOptions, Project, Settings};

use crate::measure::{child_seconds, own_seconds, trap15};
use crate::table::{Line, Table};

const LINES: usize = 100_000;
/// A C64's memory holds no more instructions.
const C64_LINES: usize = 50_000;

fn load(table: &mut Table, work: &str, main: &Path, lines: usize) -> Result<()> {
    let seconds = own_seconds(|| {
        let project = Project::open(&disk(), main, &Settings::default())?;
        let program = LoadedProgram::new(project.build(&BuildOptions::default())?.into(), None);
        ensure!(program.info.lines.entries().len() >= lines, "{work}: lines are missing");
        Ok(())
    })?;
    table.add(Line {
        work: format!("Loading {lines} lines of {work}"),
        ours: format!("{:.0} ms", seconds * 1e3),
        target: "under 200 ms".into(),
        is_met: seconds < 0.2,
        ..Line::default()
    });
    Ok(())
}

/// A routine to every ten lines.
fn routines(lines: usize, routine: impl Fn(usize) -> String) -> String {
    (0..lines / 10).map(routine).collect()
}

pub fn row(table: &mut Table) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    let run = |mut command: Command, arguments: &str| {
        child_seconds(command.args(arguments.split(' ')).current_dir(folder.path()))
    };

    let routine = |number| format!("routine{number}:{} rts\n", " addq.w #1,d0\n".repeat(9));
    fs::write(path("amiga.s"), format!(" section code,code\n{}", routines(LINES, routine)))?;
    run(trap15(), "build amiga.s --debug -o amiga.exe")?;
    load(table, "hunk line blocks", &path("amiga.exe"), LINES)?;

    let routine = |number| format!("routine{number}:{} rts\n", " inx\n".repeat(9));
    fs::write(path("c64.s"), routines(C64_LINES, routine))?;
    run(Command::new("cl65"), "-g -t c64 -C c64-asm.cfg -Wl --dbgfile,c64.dbg -o c64.prg c64.s")?;
    load(table, "ld65's debug file", &path("c64.prg"), C64_LINES)?;

    let function = |number| {
        let body = " sum += item->count;\n".repeat(6);
        format!(
            "struct Item{number} {{ int count; }}; int total{number}(struct Item{number} *item) {{\n \
             int sum = 0;\n{body} return sum;\n}}\n"
        )
    };
    fs::write(path("large.c"), routines(LINES, function))?;
    let options = "-m68000 -g -nostdlib -static -Wl,-Ttext=0x1000,-e,total0 large.c -o large.elf";
    run(Command::new("m68k-linux-gnu-gcc"), options)?;
    load(table, "C, with GCC's DWARF", &path("large.elf"), LINES)
}

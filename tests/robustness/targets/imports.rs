//! Other toolchains' programs and debug information.

use trap15_asm::format::hunk;
use trap15_asm::format::prg::Prg;
use trap15_debugger::{Goal, Keep, LoadedProgram, Session, Value, VariableScope, c_expression_at};
use trap15_host::{Permissions, Sandbox};
use trap15_import::{Elf, commodore};
use trap15_machine::Until;
use trap15_project::Build;

use super::{Inputs, choices, samples};

#[path = "../../support/counter.rs"]
mod counter;

const ELF: &[u8] = include_bytes!("../../debugger/programs/list.elf");
const C_SOURCE: &[u8] = include_bytes!("../../debugger/programs/list.c");

fn session(build: Build) -> Option<Session> {
    let files = std::sync::Arc::new(trap15_files::MemoryFileSystem::default());
    let sandbox = Sandbox::new(files, "/", Permissions::default());
    Session::new(build.into(), sandbox, Keep::Nothing).ok()
}

fn step(session: &mut Session) {
    session.set_goal(&Goal::StepInto);
    let now = session.progress();
    session.run(Until { instructions: now.instructions + 200, ..Until::frames(now.frames + 1) });
}

fn open_value(session: &mut Session, value: &Value, depth: usize) {
    for child in session.children(value, 0..if depth < 3 { 4 } else { 0 }) {
        open_value(session, &child, depth + 1);
    }
}

/// Asks what the panes would of a program's lines and names.
fn look_at(build: Build) {
    let program = LoadedProgram::new(build.into(), None);
    for entry in program.info.lines.entries() {
        let location = program.location(entry.line);
        program.code_from(&location.path, location.line);
        program.line_summary(entry.site);
        program.locate(entry.address.offset);
        program.describe(entry.address.offset.wrapping_add(entry.len));
    }
    for symbol in program.info.symbols.all() {
        symbol.definition.map(|line| program.location(line));
    }
}

pub fn elf(input: &[u8]) -> bool {
    let Ok(elf) = Elf::parse(input) else { return false };
    _ = (elf.fixed_program(), elf.relocatable_program());
    let target = if choices(input).u8(..8) == 0 { "amiga" } else { "easy68k" };
    let settings = format!("version = 1\ntarget = \"{target}\"");
    let files = [("main.elf", input), ("list.c", C_SOURCE), ("trap15.toml", settings.as_bytes())];
    let Some(build) = samples::build_files(&files) else { return false };
    look_at(build.clone());
    let Some(mut session) = session(build) else { return false };
    for _ in 0..25 {
        step(&mut session);
        for frame in 0..session.frames().len().min(2) {
            for scope in [VariableScope::Locals, VariableScope::Globals] {
                for value in session.variables(frame, scope) {
                    open_value(&mut session, &value, 0);
                }
            }
        }
    }
    true
}

pub fn elf_seeds() -> Inputs {
    vec![ELF.to_vec()]
}

pub fn c_expression(input: &[u8]) -> bool {
    thread_local! {
        static BUILD: Build = samples::build_files(&[("main.elf", ELF)]).unwrap();
    }
    let (text, mut session) =
        (String::from_utf8_lossy(input), session(BUILD.with(Build::clone)).unwrap());
    c_expression_at(&text, choices(input).usize(..=text.len()));
    session.values_in_line(&text);
    session.program().reads_as_c(&text);
    let Ok(value) = session.evaluate_in(0, &text) else { return false };
    open_value(&mut session, &value, 0);
    _ = session.set_value(&value, &text);
    true
}

pub fn hunk_debug(input: &[u8]) -> bool {
    let Ok(executable) = hunk::read(input) else { return false };
    let is_empty = trap15_import::hunk::read(&executable).is_empty();
    samples::build_file("main.exe", input).into_iter().for_each(look_at);
    !is_empty
}

pub fn hunk_debug_seeds() -> Inputs {
    let source = b"_go lea d,a0\n.on bra .on\n data_c\nd dc.l d,b\n bss\nb ds.l 4";
    let build = samples::build_file("main.s", source).unwrap();
    let lines = build.executable_with_debug().unwrap();
    // The name is that of a temporary folder, which must not change the seed from run to run.
    let mut executable = hunk::read(&lines).unwrap();
    let mut blocks = executable.line_blocks().unwrap();
    blocks.iter_mut().for_each(|block| block.file = "main.c".into());
    executable.symbols.sort_by_key(|symbol| symbol.hunk);
    vec![hunk::write_with_debug(&executable.sections, &executable.symbols, &blocks)]
}

pub fn c64_debug(input: &[u8]) -> bool {
    let (text, program) = (String::from_utf8_lossy(input), Prg::read(counter::PRG).unwrap());
    let Ok(Some(_)) = commodore::read(&text, &program, choices(input).bool()) else { return false };
    let source = counter::SOURCE.as_bytes();
    let files = [("main.prg", counter::PRG), ("main.dbg", input), ("count.s", source)];
    samples::build_files(&files).into_iter().for_each(look_at);
    true
}

pub fn c64_debug_seeds() -> Inputs {
    [counter::KICK, counter::LD65, counter::VICE, counter::ASSIGNMENTS].map(Vec::from).into()
}

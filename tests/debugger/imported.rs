//! Finding other toolchains' debug information and sources, and leaving aside what does not fit.

use std::fs;

use trap15_asm::Contents;
use trap15_asm::format::hunk;
use trap15_debugger::{Goal, Reason, Travel};
use trap15_project::{Build, Format};

use crate::compiled::{ELF, SOURCE};
use crate::counter::{self, KICK, LD65, PRG};
use crate::{Drive, Fixture, build, start};

pub const AMIGA_SOURCE: &str = " section code,code
start: moveq #2,d0
loop: addq.w #1,count
 dbf d0,loop
spin: bra.s spin
 section values,data
count: dc.w 0
";

/// For a program that counts to 3 at the label `loop`, and then stays at `spin`.
pub fn assert_has_names(project: &Fixture, program: &str, count: &str) {
    let mut session = start(&project.path(program));
    session.run_frames(5);
    assert_eq!(session.value(count), 3);
    assert_eq!(session.value("pc"), session.value("spin"));
}

pub fn assert_has_lines(project: &Fixture, program: &str, count: &str) {
    assert_has_names(project, program, count);
    let mut session = start(&project.path(program));
    session.stop_at(&[project.breakpoint("spin")]);
    assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
    session.back(Travel::StepBack);
    assert_eq!(session.line(), project.line("spin") - 1);
    let address = session.value("count") as u32;
    session.back(Travel::LastWrite { address, length: 2 });
    assert_eq!(session.line(), project.line("loop:"));
}

fn c64_project(extension: &str, information: &str, program: &[u8]) -> Fixture {
    let project = Fixture::named("count.s", counter::SOURCE);
    fs::write(project.path("count.prg"), program).unwrap();
    fs::write(project.path("count").with_extension(extension), information).unwrap();
    project
}

fn warnings(build: &Build) -> Vec<&str> {
    build.diagnostics().iter().map(|diagnostic| &*diagnostic.message).collect()
}

#[test]
fn a_c64_program_takes_its_lines_from_a_file_beside_it() {
    for information in [KICK, LD65] {
        for text in [information.to_owned(), information.replace('\n', "\r\n")] {
            assert_has_lines(&c64_project("dbg", &text, PRG), "count.prg", "count.b");
        }
    }
}

#[test]
fn a_c64_program_takes_its_names_from_a_list_of_labels() {
    for (extension, text) in [("vs", counter::VICE), ("sym", counter::ASSIGNMENTS)] {
        assert_has_names(&c64_project(extension, text, PRG), "count.prg", "count.b");
    }
}

#[test]
fn information_from_another_build_is_left_aside() {
    // The same program after a NOP.
    let other = b"\x00\xC0\xEA\xA2\x03\xEE\x0C\xC0\xCA\xD0\xFA\x4C\x09\xC0\x00";
    for (extension, text) in [("dbg", KICK), ("dbg", LD65), ("vs", counter::VICE)] {
        let build = build(&c64_project(extension, text, other).path("count.prg"));
        let expected = format!("count.{extension} was left aside: it is from another build");
        assert_eq!(warnings(&build), [expected]);
        assert!(build.imported.is_none());
    }
}

#[test]
fn information_that_is_cut_short_gets_a_message() {
    for text in [KICK, LD65] {
        let build = build(&c64_project("dbg", &text[..text.len() / 2], PRG).path("count.prg"));
        assert!(warnings(&build)[0].starts_with("count.dbg was left aside: "));
    }
}

#[test]
fn our_own_debug_information_reads_back() {
    let project = Fixture::named("count.s", AMIGA_SOURCE);
    let executable = build(&project.main).executable_with_debug().unwrap();
    fs::write(project.path("count.exe"), executable).unwrap();
    assert_has_lines(&project, "count.exe", "count.w");

    let project = Fixture::named(
        "count.a",
        &format!("* = $c000\n{}", counter::SOURCE.replace(".byte", "!byte")),
    );
    let assembled = build(&project.main);
    fs::write(project.path("count.prg"), assembled.export(Format::Prg).unwrap()).unwrap();
    fs::write(project.path("count.lbl"), assembled.vice_labels().unwrap()).unwrap();
    assert_has_names(&project, "count.prg", "count.b");
}

#[test]
fn an_elf_describes_what_was_converted_from_it_and_nothing_else() {
    let project = Fixture::named("list.c", SOURCE);
    fs::write(project.path("list.elf"), ELF).unwrap();
    let mut executable = build(&project.path("list.elf")).export(Format::Executable).unwrap();
    fs::write(project.path("list.exe"), &executable).unwrap();
    let mut session = start(&project.path("list.exe"));
    session.stop_at(&[project.breakpoint("return read_at")]);
    assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
    assert_eq!(session.evaluate_in(0, "total").unwrap().text, "18");

    // Another converter may pad each hunk.
    let elf = build(&project.path("list.elf"));
    let Contents::Relocatable(mut hunks) = elf.assembly.program.contents.clone() else { panic!() };
    hunks.iter_mut().for_each(|hunk| hunk.size = (hunk.size + 1).next_multiple_of(4));
    let padded = |sections: &[_]| {
        fs::write(project.path("list.exe"), hunk::write(sections)).unwrap();
        warnings(&build(&project.path("list.exe"))).len()
    };
    assert_eq!(padded(&hunks), 0);
    hunks[0].size += 4;
    assert_eq!(padded(&hunks), 1);

    let title = executable.windows(6).position(|bytes| bytes == b"Scales").unwrap();
    executable[title] = b'W';
    fs::write(project.path("list.exe"), &executable).unwrap();
    let build = build(&project.path("list.exe"));
    assert_eq!(warnings(&build), ["list.elf was left aside: it is from another build"]);
}

#[test]
fn of_several_namesakes_the_source_whose_folders_agree_is_taken() {
    let project = Fixture::named("trap15.toml", "version = 1");
    for name in ["list.c", "old/list.c", "SRC/List.c", "out/list.elf"] {
        fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
        fs::write(project.path(name), if name.ends_with(".c") { SOURCE.as_bytes() } else { ELF })
            .unwrap();
    }
    let build = build(&project.path("out/list.elf"));
    assert_eq!(build.sources().collect::<Vec<_>>(), [&project.path("SRC/List.c")]);
}

#[test]
fn a_source_that_is_missing_or_has_changed_is_named() {
    let project = Fixture::named("list.c", "int main;\n");
    fs::write(project.path("list.elf"), ELF).unwrap();
    assert!(warnings(&build(&project.path("list.elf")))[0].starts_with("list.c has changed"));
    fs::remove_file(&project.main).unwrap();
    assert_eq!(
        warnings(&build(&project.path("list.elf"))),
        ["its sources, such as /elsewhere/src/list.c, are not in the project"]
    );
}

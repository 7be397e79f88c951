//! Lines and labels of Amiga programs that something else puts into memory.

use std::fs;
use std::path::Path;

use trap15_debugger::{Goal, Reason, Session};
use trap15_machine::{OptionValue, Until};
use trap15_project::{BuildOptions, Format, Project, Settings};

use crate::{Drive, Fixture, build, compiled};

const EXECUTABLE: &str = " section code,code
start: addq.w #1,count ;first
 move.w count,buffer
spin: bra spin ;last
 section values,data_c
count: dc.w 41
 section room,bss
buffer: ds.w 500
";

const BOOT_BLOCK: &str = " section boot,code
 dc.b 'DOS',0\n dc.l 0,880
start: lea count(pc),a0 ;first
 addq.w #1,(a0)
spin: bra spin ;last
count: dc.w 41
";

fn assert_stops_at_lines(project: &Fixture, mut session: Session) {
    session.set_goal(&Goal::Run);
    for (mark, count) in [(";first", 41), (";last", 42)] {
        session.stop_at(&[project.breakpoint(mark)]);
        assert_eq!(session.run(Until::frames(1500)), Reason::Breakpoint);
        assert_eq!(session.line(), project.line(mark));
        assert_eq!(session.read("count").unwrap().value, count);
    }
}

#[test]
fn a_boot_block_has_its_lines() {
    let project = Fixture::named("main.s", BOOT_BLOCK);
    assert_stops_at_lines(&project, project.session());
}

fn start_under_a_rom(main: &Path) -> Session {
    let [rom, extended] =
        ["TRAP15_AROS_ROM", "TRAP15_AROS_EXT"].map(|name| std::env::var(name).expect(name));
    let mut settings = Settings::default();
    for (key, value) in [
        ("roms", OptionValue::Files(vec![rom.into()])),
        ("extended_rom", OptionValue::File(extended.into())),
        ("slow_ram", OptionValue::Number(1536)),
    ] {
        let option = trap15_amiga::DESCRIPTION.options.iter().find(|option| option.key == key);
        settings.machine.set(option.unwrap(), Some(value));
    }
    let opened = Project::open(&crate::disk(), main, &settings).unwrap();
    crate::start_build(opened.build(&BuildOptions::default()).unwrap().into())
}

#[test]
#[ignore = "needs TRAP15_AROS_ROM and TRAP15_AROS_EXT"]
fn a_program_that_a_rom_loads_has_its_lines_from_its_first_instruction() {
    for source in [EXECUTABLE, BOOT_BLOCK] {
        let project = Fixture::named("main.s", source);
        assert_stops_at_lines(&project, start_under_a_rom(&project.main));
    }
}

#[test]
#[ignore = "needs TRAP15_AROS_ROM and TRAP15_AROS_EXT"]
fn imported_lines_and_variables_follow_the_hunks_that_a_rom_loads() {
    let project = Fixture::named("list.c", compiled::SOURCE);
    fs::write(project.path("list.elf"), compiled::ELF).unwrap();
    let executable = build(&project.path("list.elf")).export(Format::Executable).unwrap();
    fs::write(project.path("list.exe"), executable).unwrap();
    for program in ["list.elf", "list.exe"] {
        let mut session = start_under_a_rom(&project.path(program));
        session.stop_at(&[project.breakpoint("return read_at")]);
        session.set_goal(&Goal::Run);
        assert_eq!(session.run(Until::frames(1500)), Reason::Breakpoint, "{program}");
        assert_eq!(session.evaluate_in(0, "items[0].next->weight").unwrap().text, "6");
    }
}

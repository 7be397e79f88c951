//! Programs of our own, built by other toolchains.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use trap15_debugger::{Breakpoint, Goal, Place, Reason, Session, Travel, Value};

use crate::compiled::assert_steps_are_undone;
use crate::imported::{AMIGA_SOURCE, assert_has_lines, assert_has_names};
use crate::{Drive, Fixture, counter, start};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/c");

/// Runs a tool in the project's folder. `EXAMPLES` in a word stands for that folder.
pub fn run(project: &Fixture, command: &str) {
    let mut words = command.split_whitespace().map(|word| word.replace("EXAMPLES", EXAMPLES));
    let mut tool = Command::new(words.next().unwrap());
    let output = tool.args(words).current_dir(project.folder.path()).output().expect(command);
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs 64tass"]
fn a_64tass_program_has_its_names() {
    for labels in ["--vice-labels -l count.lbl", "-l count.sym"] {
        let project = Fixture::named("count.s", &format!("* = $c000\n{}", counter::SOURCE));
        run(&project, &format!("64tass count.s -o count.prg {labels}"));
        assert_has_names(&project, "count.prg", "count.b");
    }
}

#[test]
#[ignore = "needs cc65"]
fn a_ca65_program_has_its_lines() {
    let project = Fixture::named("count.s", counter::SOURCE);
    let options = "-g -t c64 -C c64-asm.cfg -u __EXEHDR__ -Wl --dbgfile,count.dbg";
    run(&project, &format!("cl65 {options} -o count.prg count.s"));
    assert_has_lines(&project, "count.prg", "count.b");
}

#[test]
#[ignore = "needs cc65"]
fn a_cc65_program_steps_by_its_c_lines() {
    const SOURCE: &str = "#include <conio.h>
unsigned total;
static void add(unsigned char amount)
{
    total += amount * 3;
}
void main(void)
{
    unsigned char round;
    clrscr();
    for (round = 1; round <= 4; ++round) {
        add(round);
        cputc('0' + round);
    }
    cprintf(\"%u\", total);
    for (;;) {}
}
";
    for optimise in ["", "-O"] {
        let project = Fixture::named("sum.c", SOURCE);
        run(&project, &format!("cl65 -g {optimise} -t c64 -Wl --dbgfile,sum.dbg -o sum.prg sum.c"));
        let mut session = start(&project.path("sum.prg"));
        session.stop_at(&[project.breakpoint("total += amount")]);
        assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
        let frames = session.frames();
        assert_eq!([&*frames[0].name, &*frames[1].name], ["add", "main"]);
        assert_eq!(frames[1].location.as_ref().unwrap().line, project.line("add(round)"));
        session.stop_at(&[]);
        assert_steps_are_undone(&mut session, &Goal::StepInto, &Travel::StepBack, 12);
        session.stop_at(&[project.breakpoint("cprintf")]);
        assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
        assert_eq!(session.read("total").unwrap().value, 30);
    }
}

#[test]
#[ignore = "needs TRAP15_KICK"]
fn a_program_of_the_given_peer_kick_assembler_has_its_lines() {
    let project =
        Fixture::named("count.asm", &format!("BasicUpstart2(start)\n{}", counter::SOURCE));
    run(&project, &format!("{} count.asm -debugdump", std::env::var("TRAP15_KICK").unwrap()));
    assert_has_lines(&project, "count.prg", "count.b");
}

#[test]
#[ignore = "needs TRAP15_VASM"]
fn a_program_of_the_given_peer_vasm_has_its_lines() {
    let (project, vasm) = (Fixture::named("count.s", AMIGA_SOURCE), std::env::var("TRAP15_VASM"));
    run(&project, &format!("{} -Fhunkexe -linedebug -o count count.s", vasm.unwrap()));
    assert_has_lines(&project, "count", "count.w");
}

fn compiled_values(options: &str) -> (Fixture, Session) {
    compile(include_str!("programs/values.c"), options)
}

pub fn compile(source: &str, options: &str) -> (Fixture, Session) {
    let project = Fixture::named("values.c", source);
    let command = format!(
        "m68k-linux-gnu-gcc -m68000 -g {options} -ffreestanding -nostdlib -static \
         -Wl,-Ttext=0x1000 -I EXAMPLES/easy68k EXAMPLES/easy68k/start.s \
         EXAMPLES/runtime/arithmetic.s EXAMPLES/runtime/memory.c values.c -o values.elf"
    );
    run(&project, &command);
    let session = start(&project.path("values.elf"));
    (project, session)
}

/// Reads each expression that the program prints: at its line, and from within the printing
/// routine. Gives how many readings there were, and how many said that there is no value.
fn compare_with_printed(options: &str) -> (usize, usize) {
    let (project, mut session) = compiled_values(options);
    let source = fs::read_to_string(&project.main).unwrap();
    let shown = |line: u32| {
        source.lines().nth(line as usize - 1)?.trim().strip_prefix("SHOW(")?.strip_suffix(");")
    };
    let lines = (1..=source.lines().count() as u32).filter(|&line| shown(line).is_some());
    let mut places: Vec<_> =
        lines.map(|line| Place::Line { path: project.main.clone(), line }).collect();
    places.push(Place::Address { address: "show".into() });
    session.stop_at(&places.into_iter().map(Breakpoint::at).collect::<Vec<_>>());

    let mut readings = Vec::new();
    while session.go(Goal::Run) == Reason::Breakpoint {
        let frames = session.frames();
        let frame = frames.iter().position(|frame| frame.name == "show").map_or(0, |at| at + 1);
        let line = frames[frame].location.as_ref().unwrap().line;
        // A call that became a jump leaves its caller no frame.
        if frame > 0 && shown(line).is_none() {
            continue;
        }
        let expression = shown(line).unwrap_or_else(|| panic!("{options}: a stop at line {line}"));
        let value = session.evaluate_in(frame, expression).map_err(|error| error.to_string());
        readings.push((session.recording.transcript().lines().count(), line, frame, value));
    }
    let printed: Vec<_> = session.recording.transcript().lines().collect();
    assert!(printed.len() > 250 && readings.len() >= printed.len(), "{options}: {printed:?}");
    let mut absent = 0;
    for (index, line, frame, value) in &readings {
        let place = format!("{options}: line {line}, frame {frame}");
        match value {
            Ok(Value { expression, number: Some(number), .. }) => {
                assert_eq!(
                    format!("{expression} = {}", *number as i32),
                    printed[*index],
                    "{place}"
                );
            }
            // The optimiser may also have moved the code out of the variable's block.
            Ok(Value { text, .. }) | Err(text) => {
                let says_so = text.starts_with("<not available") || text.starts_with("there is no");
                assert!(says_so, "{place}: {text}");
                eprintln!("{place}: {text}");
                absent += 1;
            }
        }
    }
    eprintln!("{options}: {absent} of {} readings are not available", readings.len());
    (readings.len(), absent)
}

#[test]
#[ignore = "needs gcc-m68k-linux-gnu"]
fn c_values_agree_with_those_that_the_program_prints() {
    for options in ["-O0", "-O0 -gdwarf-2", "-O0 -gdwarf-4 -fomit-frame-pointer"] {
        assert_eq!(compare_with_printed(options).1, 0, "{options}");
    }
    // GCC records no place for a struct that it has split, nor for a value that is last used in a call.
    for options in ["-Og", "-Og -fno-omit-frame-pointer"] {
        let (readings, absent) = compare_with_printed(options);
        assert!(absent < readings / 25, "{options}");
    }
}

#[test]
#[ignore = "needs gcc-m68k-linux-gnu"]
fn an_optimised_value_is_right_or_says_that_it_is_not_available() {
    for options in [
        "-O1",
        "-O2",
        "-O2 -fno-omit-frame-pointer",
        "-Os -gdwarf-4",
        "-O3 -flto -ffunction-sections -Wl,--gc-sections",
    ] {
        let (readings, absent) = compare_with_printed(options);
        assert!(absent < readings / 4, "{options}");
    }
}

#[test]
#[ignore = "needs gcc-m68k-linux-gnu"]
fn steps_back_undo_steps_at_every_level_of_optimisation() {
    for options in ["-O0", "-Og", "-O2"] {
        for (goal, back) in
            [(Goal::StepInto, Travel::StepBack), (Goal::StepOver, Travel::StepBackOver)]
        {
            let (project, mut session) = compiled_values(options);
            session.go(Goal::ToLine { path: project.main.clone(), line: project.line("int sum") });
            assert_steps_are_undone(&mut session, &goal, &back, 400);
        }
    }
}

#[test]
#[ignore = "needs gcc-m68k-linux-gnu and make"]
fn the_c_examples_do_what_they_say() {
    let project = Fixture::named("trap15.toml", "version = 1");
    run(&project, "cp -R EXAMPLES/. .");
    run(&project, "make -B");
    let mut queens = start(&project.path("queens.elf"));
    assert_eq!(queens.go(Goal::Run), Reason::Halted);
    assert!(queens.recording.transcript().starts_with("92 solutions, one in every 170 attempts"));
    let first = queens.evaluate_in(0, "first_solution.column").unwrap();
    assert_eq!(first.text, "{0, 4, 7, 5, 2, 6, 1, 3}");

    let mut stars = start(&project.path("stars.elf"));
    stars.run_frames(100);
    let colours: BTreeSet<_> = stars.machine().picture().pixels.iter().copied().collect();
    assert_eq!(colours.len(), 4, "the sky and three shades of star");
    assert!(stars.evaluate_in(0, "frames").unwrap().number > Some(90));
    stars.stop_at(&[Breakpoint::at(Place::Address { address: "respawn".into() })]);
    assert_eq!(stars.go(Goal::Run), Reason::Breakpoint);
    assert_eq!(stars.evaluate_in(0, "z == FARTHEST").unwrap().text, "1");
    let frames = stars.frames();
    assert_eq!(frames[1].name, "move");
    assert!(frames[1].location.as_ref().unwrap().path.ends_with(Path::new("amiga/stars.c")));
}

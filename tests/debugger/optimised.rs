//! What GCC makes of `programs/optimised.c` is debugged alike at every level of optimisation.

use trap15_debugger::{Breakpoint, Goal, Place, Reason, Session, Travel};

use crate::compiled::text;
use crate::toolchains::{compile, run};
use crate::{Drive, Fixture, start};

fn at_each_level(check: impl Fn(&str, &Fixture, &mut Session)) {
    for level in ["-O0", "-Og", "-O2"] {
        let (project, mut session) = compile(include_str!("programs/optimised.c"), level);
        check(level, &project, &mut session);
    }
}

fn run_to(session: &mut Session, breakpoint: Breakpoint) {
    session.stop_at(&[breakpoint]);
    assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
    session.stop_at(&[]);
}

#[test]
#[ignore = "needs gcc-m68k-linux-gnu"]
fn an_inlined_call_is_stepped_over_into_and_out_of() {
    at_each_level(|level, project, session| {
        let assert_at = |session: &mut Session, function: &str, line: &str| {
            let place = (session.frames().remove(0).name, session.line());
            assert_eq!(place, (function.to_owned(), project.line(line)), "{level}");
        };
        run_to(session, project.breakpoint("sink = seed"));
        for line in ["keep(7)", "print(", "round * seed"] {
            session.go(Goal::StepOver);
            assert_at(session, "main", line);
        }
        for line in ["print(", "keep(7)"] {
            session.back(Travel::StepBackOver);
            assert_at(session, "main", line);
        }
        session.go(Goal::StepInto);
        assert_at(session, "keep", "sink = round;");
        session.go(Goal::StepOut);
        assert_eq!(session.frames()[0].name, "main", "{level}");

        session.go(Goal::ToLine { path: project.main.clone(), line: project.line("round * seed") });
        session.go(Goal::StepInto);
        assert_eq!(session.frames()[0].name, "main", "{level}: the multiplication is passed");
    });
}

#[test]
#[ignore = "needs gcc-m68k-linux-gnu"]
fn a_breakpoint_has_the_names_of_its_own_line_or_function() {
    at_each_level(|level, project, session| {
        let on_call =
            Breakpoint { condition: "round == 2".into(), ..project.breakpoint("keep(7)") };
        run_to(session, on_call.clone());
        assert_eq!(text(session, 0, "round"), "2", "{level}");
        run_to(session, Breakpoint::at(Place::Address { address: "keep".into() }));
        assert_eq!([&*session.frames()[0].name, &*session.frames()[1].name], ["keep", "main"]);
        run_to(session, project.breakpoint("divided"));
        session.stop_at(&[on_call]);
        session.back(Travel::RunBack).unwrap();
        assert_eq!(text(session, 0, "round"), "2", "{level}");
    });
}

#[test]
#[ignore = "needs gcc-m68k-linux-gnu"]
fn values_that_depend_on_the_run_are_right_or_absent() {
    at_each_level(|level, project, session| {
        let assert_reads = |session: &mut Session, expression: &str, expected: &str| {
            let read = text(session, 0, expression);
            let is_absent = read.starts_with("<not available") || read.contains("known");
            assert!(
                read == expected || level != "-O0" && is_absent,
                "{level} {expression}: {read}"
            );
        };
        run_to(session, project.breakpoint("filled"));
        assert_reads(session, "grid", "{{0, 1, 2}, {3, 4, 5}}");
        assert_reads(session, "grid[1][2]", "5");
        assert_reads(session, "sizeof grid", "24");
        assert_reads(session, "product == (seed - 0x500000000) * (seed - 0x7654321)", "1");
        run_to(session, project.breakpoint("divided"));
        assert_reads(session, "+eighth", "25");
    });
}

#[test]
#[ignore = "needs gcc-m68k-linux-gnu"]
fn a_main_that_the_linker_inlined_keeps_its_lines() {
    let source = "volatile int sink;
        int main(void)
        {
            for (;;) {
                sink = 1;
                sink += 2;
                sink += 3;
            }
        }";
    let project = Fixture::named("loop.c", source);
    let start_up = "int main(void); __attribute__((used)) void _start(void) { main(); }";
    std::fs::write(project.path("start.c"), start_up).unwrap();
    let options = "-m68000 -g -O2 -flto -nostdlib -static -Wl,-Ttext=0x1000";
    run(&project, &format!("m68k-linux-gnu-gcc {options} loop.c start.c -o loop.elf"));
    let mut session = start(&project.path("loop.elf"));
    run_to(&mut session, project.breakpoint("+= 2"));
    session.go(Goal::StepOver);
    assert_eq!(session.line(), project.line("+= 3"));
    assert_eq!(text(&mut session, 0, "sink"), "3");
}

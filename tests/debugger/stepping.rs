use trap15_debugger::{Goal, Reason, Session, Travel};
use trap15_machine::{Event, Until};

use crate::{Drive, FACTORIALS, Fixture};

#[test]
fn step_into_enters_a_call_and_step_over_does_not() {
    let project = Fixture::new(FACTORIALS);
    for (step, lands_on) in [(Goal::StepInto, ";entry"), (Goal::StepOver, ";after the call")] {
        let mut session = project.session();
        let call = Goal::ToLine { path: project.main.clone(), line: project.line(";outer call") };
        assert_eq!(session.go(call), Reason::Arrived);
        assert_eq!(session.go(step), Reason::Arrived);
        assert_eq!(session.line(), project.line(lands_on));
    }
}

#[test]
fn step_over_and_out_are_not_fooled_by_recursion() {
    let project = Fixture::new(FACTORIALS);
    let mut third = project.breakpoint(";inner call");
    third.condition = "d2 == 3".into();
    let mut session = project.session();
    session.stop_at(&[third]);
    session.go(Goal::Run);
    session.stop_at(&[]);
    let stack = session.value("sp");

    session.go(Goal::StepOver);
    assert_eq!((session.line(), session.value("sp")), (project.line(";multiply"), stack));
    assert_eq!(session.value("d1"), 2);
    session.go(Goal::StepOut);
    assert_eq!((session.line(), session.value("d1")), (project.line(";after the call"), 6));
}

#[test]
fn a_macro_call_is_one_step_over_and_can_be_stepped_into() {
    let project = Fixture::new(FACTORIALS);
    let first_use = Goal::ToLine { path: project.main.clone(), line: project.line(";first use") };
    let mut session = project.session();
    session.go(first_use.clone());
    assert_eq!(session.line(), project.line(";first use"));
    session.go(Goal::StepOver);
    assert_eq!((session.line(), session.value("d5")), (project.line(";count"), 2));
    session.go(first_use);
    session.go(Goal::StepInto);
    assert_eq!(session.line(), project.line(";in the macro") + 1);
}

#[test]
fn stepping_over_a_task_stops_on_the_next_line() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session.go(Goal::ToLine { path: project.main.clone(), line: project.line("trap") });
    assert_eq!(session.go(Goal::StepOver), Reason::Arrived);
    assert_eq!((session.line(), session.recording.console()), (project.line("simhalt"), "33"));
}

#[test]
fn the_6510_steps_over_and_out_of_a_call() {
    let source = "* = $c000\nstart jsr one\n  inx ;back\n  jmp start\none pha\n  jsr two\n  pla\n  rts\ntwo iny ;deepest\n  rts\n";
    let project = Fixture::named("main.a", source);
    let mut session = project.session();
    session.go(Goal::StepOver);
    assert_eq!((session.line(), session.value("y")), (project.line(";back"), 1));
    session.go(Goal::ToLine { path: project.main.clone(), line: project.line(";deepest") });
    let program = session.program().clone();
    let routines: Vec<_> =
        session.call_stack().iter().filter_map(|f| program.label_at(f.routine?)).collect();
    assert_eq!(routines, ["two", "one"]);
    session.go(Goal::StepOut);
    session.go(Goal::StepOut);
    assert_eq!(session.line(), project.line(";back"));
}

#[test]
fn the_profile_counts_every_cycle_by_line_and_routine() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session.set_profiling(true);
    assert_eq!(session.go(Goal::Run), Reason::Halted);
    let (report, program) = (session.profile().unwrap(), session.program().clone());
    assert_eq!(report.cycles, session.progress().cycles);
    let (_, entry) =
        report.lines.iter().find(|(line, _)| line.number == project.line(";entry")).unwrap();
    assert_eq!((entry.count, entry.cycles), (14, 14 * 4));
    let fact = report.routines.iter().find(|r| program.describe(r.address) == "fact").unwrap();
    assert_eq!((fact.calls, fact.total_cycles), (14, fact.own_cycles));
    assert_eq!(
        report.routines.iter().map(|routine| routine.own_cycles).sum::<u64>(),
        report.cycles
    );
}

/// Calls `work` as often as D7 says.
const REPEATER: &str = " org $1000
start move.l #60000,d7
again bsr work
 subq.l #1,d7
 bne again
 simhalt
work mulu d7,d1
 rts
 end start
";

fn profile_of(session: &Session) -> impl PartialEq + std::fmt::Debug + use<> {
    let report = session.profile().unwrap();
    (report.cycles, report.routines, report.lines)
}

#[test]
fn a_stretch_that_is_run_again_counts_once() {
    let mut session = Fixture::new(FACTORIALS).session();
    session.set_profiling(true);
    session.go(Goal::Run);
    let unbroken = profile_of(&session);

    let mut session = Fixture::new(FACTORIALS).session();
    session.set_profiling(true);
    for (forwards, back) in [(40, 13), (70, 0), (u64::MAX, 55)] {
        session.run(Until { instructions: forwards, ..Until::NEVER });
        session.back(Travel::ToInstruction(back));
    }
    assert_eq!(session.go(Goal::Run), Reason::Halted);
    assert_eq!(profile_of(&session), unbroken);
}

#[test]
fn a_future_that_was_replaced_does_not_count() {
    let [unbroken, rewound] = [150_002, 290_000].map(|furthest| {
        let mut session = Fixture::new(REPEATER).session();
        session.set_profiling(true);
        session.run(Until { instructions: furthest, ..Until::NEVER });
        session.back(Travel::ToInstruction(150_002));
        session.apply(Event::SetRegister { index: 7, value: 10 });
        assert_eq!(session.go(Goal::Run), Reason::Halted);
        assert_eq!(session.profile().unwrap().cycles, session.progress().cycles);
        profile_of(&session)
    });
    assert_eq!(rewound, unbroken);
}

#[test]
fn the_execution_log_shows_what_ran_and_leaves_the_run_alone() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session.go(Goal::ToLine { path: project.main.clone(), line: project.line(";entry") });
    let before = session.machine().snapshot(None);
    let log = session.trace(10);
    let texts: Vec<_> = log.iter().map(|row| row.text.to_lowercase()).collect();
    assert!(
        texts.len() == 3 && texts[0].starts_with("moveq") && texts[2].contains("fact"),
        "{texts:?}"
    );
    assert_eq!((log[0].cycles, &log[0].changes[..]), (4, &[(2, 1)][..]));
    assert!(session.machine().snapshot(None) == before);
}

use trap15_asm::Text;
use trap15_debugger::{Breakpoint, Goal, Place, Reason, Travel};
use trap15_machine::Access;
use trap15_project::Overlays;

use crate::{Drive, FACTORIALS, Fixture};

#[test]
fn a_breakpoint_on_the_first_instruction_stops_once() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session.stop_at(&[project.breakpoint("start ")]);
    assert_eq!((session.go(Goal::Run), session.progress().instructions), (Reason::Breakpoint, 0));
    assert_eq!(session.go(Goal::Run), Reason::Halted);
}

#[test]
fn a_breakpoint_in_a_macro_stops_in_every_expansion() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session.stop_at(&[project.breakpoint(";in the macro")]);
    while session.go(Goal::Run) == Reason::Breakpoint {}
    assert_eq!(session.breakpoint_statuses()[0].hits, 5);
}

#[test]
fn a_breakpoint_works_in_an_included_file_and_after_a_file_task() {
    let project = Fixture::new(
        " org $1000\nstart include 'part.inc'\n simhalt\nname dc.b 'none',0\n end start\n",
    );
    std::fs::write(
        project.path("part.inc"),
        " lea name,a1\n moveq #59,d0\n trap #15\n moveq #7,d7\n",
    )
    .unwrap();
    let mut session = project.session();
    session.stop_at(&[Breakpoint::at(Place::Line { path: project.path("part.inc"), line: 4 })]);
    assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
    assert_eq!((session.value("d0.w"), session.value("d7")), (2, 0));
    assert_eq!(session.go(Goal::Run), Reason::Halted);
}

#[test]
fn hit_counts_follow_the_run_back_and_forth() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session.stop_at(&[Breakpoint { from_hit: 3, ..project.breakpoint(";count") }]);
    session.go(Goal::Run);
    assert_eq!(session.value("d2"), 3);
    session.back(Travel::To(0));
    assert_eq!(session.breakpoint_statuses()[0].hits, 0);
    session.back(Travel::To(u64::MAX));
    assert_eq!(session.breakpoint_statuses()[0].hits, 3);
    session.back(Travel::To(0));
    session.go(Goal::Run);
    assert_eq!(session.value("d2"), 3);
}

#[test]
fn a_log_message_does_not_stop() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session.stop_at(&[Breakpoint {
        log: "{d2}! = {d1.w}".into(),
        ..project.breakpoint(";after the call")
    }]);
    assert_eq!(session.go(Goal::Run), Reason::Halted);
    let messages: Vec<_> = session.take_output().notes.into_iter().map(|note| note.text).collect();
    assert_eq!(messages, ["1! = 1", "2! = 2", "3! = 6", "4! = 24 ($18)"]);
}

#[test]
fn a_wrong_condition_is_reported_and_stops_every_time() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session
        .stop_at(&[Breakpoint { condition: "totl.w > 3".into(), ..project.breakpoint(";count") }]);
    assert!(session.breakpoint_statuses()[0].problem.as_ref().unwrap().contains("totl"));
    assert_eq!((session.go(Goal::Run), session.value("d2")), (Reason::Breakpoint, 1));
}

#[test]
fn watchpoints_tell_reads_from_writes() {
    let project = Fixture::new(FACTORIALS);
    for (write, expected, hits) in [(true, Access::Write, 4), (false, Access::Read, 5)] {
        let mut session = project.session();
        let place = Place::Memory { address: "total+1".into(), length: 1, read: !write, write };
        session.stop_at(&[Breakpoint::at(place)]);
        let Reason::Watch { pc, access, .. } = session.go(Goal::Run) else {
            panic!("it did not stop")
        };
        assert_eq!(
            (session.program().locate(pc).unwrap().line, access),
            (project.line(";after the call"), expected)
        );
        while session.go(Goal::Run) != Reason::Halted {}
        assert_eq!(session.breakpoint_statuses()[0].hits, hits);
    }
}

#[test]
fn lines_of_an_edited_text_are_followed_back_to_the_running_program() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    let edited = Overlays::from([(
        project.main.clone(),
        Text::utf8(format!("* new\n* lines\n{FACTORIALS}")),
    )]);
    let place = Place::Line { path: project.main.clone(), line: project.line(";report") + 2 };
    session.set_breakpoints(&[Breakpoint::at(place)], &edited);
    session.go(Goal::Run);
    assert_eq!(session.line(), project.line(";report"));
}

#[test]
fn a_break_comment_in_the_source_stops() {
    let project =
        Fixture::new(" org $1000\nstart nop\n*[sim68k]break\n nop ;here\n simhalt\n end start\n");
    let mut session = project.session();
    session.stop_at(&[]);
    assert_eq!(
        (session.go(Goal::Run), session.line()),
        (Reason::Breakpoint, project.line(";here"))
    );
}

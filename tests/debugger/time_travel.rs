use std::fs;

use trap15_debugger::{Cancelled, Goal, Reason, Session, Travel, finish};
use trap15_machine::{Button, Event, Snapshot, Until};
use trap15_project::{Example, Target};

use crate::{Drive, FACTORIALS, Fixture, cancelled_job, start};
use trap15::native::disk;

fn state(session: &mut Session) -> (Snapshot, Vec<u32>, String) {
    let picture = session.machine().picture().pixels.to_vec();
    (session.machine().snapshot(None), picture, session.recording.console().to_owned())
}

/// Plays every example with random input, then jumps about in its history.
#[test]
fn going_back_and_running_on_equals_an_unbroken_run() {
    let inputs = ["enter", "space", "left", "right", "a", "joy-left", "joy-right", "joy-fire"];
    let folder = tempfile::tempdir().unwrap();
    let examples = Example::all();
    assert!(
        Target::ALL.iter().all(|&target| examples.iter().any(|example| example.target == target))
    );
    for (seed, example) in examples.iter().enumerate() {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut session = start(&example.install(&*disk(), folder.path()).unwrap());
        let frame = session.machine().ticks_per_frame();
        let mut moments = Vec::new();
        for _ in 0..12 {
            let until = Until::clock(session.progress().clock + random.u64(1..4 * frame));
            if session.run(until) != Reason::Reached {
                break;
            }
            let button: Button = random.choice(inputs).unwrap().parse().unwrap();
            button.events(random.u8(..3) > 0).for_each(|event| session.apply(event));
            moments.push((session.progress().clock, state(&mut session)));
        }
        for _ in 0..moments.len() / 2 {
            let (clock, expected) = random.choice(&moments).unwrap();
            session.back(Travel::To(random.u64(..*clock)));
            session.run(Until::clock(*clock));
            assert!(state(&mut session) == *expected, "{} at tick {clock}", example.id().display());
        }
    }
}

#[test]
fn each_step_back_undoes_one_instruction() {
    let mut session = Fixture::new(FACTORIALS).session();
    let mut trail = vec![session.registers()];
    while session.go(Goal::StepInto) == Reason::Arrived {
        trail.push(session.registers());
    }
    assert_eq!(session.recording.console(), "33");
    while let Some(registers) = trail.pop() {
        assert_eq!(session.back(Travel::StepBack), Some(Reason::Arrived));
        assert_eq!(session.registers(), registers, "{} steps in", trail.len());
    }
    assert_eq!((session.back(Travel::StepBack), session.recording.console()), (None, ""));
}

#[test]
fn stepping_back_over_a_call_lands_on_the_call() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session.stop_at(&[trap15_debugger::Breakpoint {
        from_hit: 3,
        ..project.breakpoint(";after the call")
    }]);
    session.go(Goal::Run);
    session.back(Travel::StepBackOver);
    assert_eq!((session.line(), session.value("d2")), (project.line(";outer call"), 3));
}

#[test]
fn running_backwards_finds_each_earlier_hit() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session.go(Goal::Run);
    session.stop_at(&[project.breakpoint(";count")]);
    for expected in [4, 3, 2, 1] {
        assert_eq!(session.back(Travel::RunBack), Some(Reason::Breakpoint));
        assert_eq!(session.value("d2"), expected);
    }
    assert_eq!((session.back(Travel::RunBack), session.value("d2")), (None, 1));
}

#[test]
fn the_last_writer_of_a_byte_register_or_pixel_is_found_far_back() {
    let project = Fixture::new(
        " org $1000
start move.w #1,cell
 move.w #2,cell ;last write
 moveq #9,d6 ;last change
 moveq #5,d1
 moveq #5,d2
 moveq #82,d0
 trap #15 ;last draw
 move.l #3000000,d7
wait subq.l #1,d7
 bne wait
 simhalt
cell ds.w 1
 end start
",
    );
    let mut session = project.session();
    session.go(Goal::Run);
    let (end, address) = (session.progress(), session.value("cell") as u32);
    for (travel, text) in [
        (Travel::LastWrite { address: address + 1, length: 1 }, ";last write"),
        (Travel::LastChange { register: 6 }, ";last change"),
        (Travel::LastDraw { x: 5, y: 5 }, ";last draw"),
    ] {
        assert_eq!(session.back(travel), Some(Reason::Arrived));
        assert_eq!(session.line(), project.line(text));
        session.back(Travel::To(end.clock));
    }
    assert_eq!(session.back(Travel::LastWrite { address: 0x5000, length: 4 }), None);
    let search = Travel::LastChange { register: 6 };
    assert_eq!(finish(session.travel(&search, &cancelled_job())), Err(Cancelled));
    assert_eq!(session.progress(), end);
}

#[test]
fn going_back_never_repeats_a_file_write() {
    let project = Fixture::new(
        " org $1000
start lea name,a1
 moveq #52,d0
 trap #15
 moveq #4,d2
 moveq #54,d0
 trap #15
 moveq #56,d0
 trap #15
 simhalt
name dc.b 'out.txt',0
 end start
",
    );
    let mut session = project.session();
    assert_eq!(session.go(Goal::Run), Reason::Halted);
    let end = state(&mut session);
    assert_eq!(fs::read(project.path("out.txt")).unwrap(), b"out.");
    fs::remove_file(project.path("out.txt")).unwrap();
    while session.back(Travel::StepBack).is_some() {}
    assert_eq!(session.go(Goal::Run), Reason::Halted);
    assert!(!project.path("out.txt").exists() && state(&mut session) == end);
}

#[test]
fn a_change_in_the_past_replaces_the_future() {
    let project = Fixture::new(FACTORIALS);
    let mut session = project.session();
    session.go(Goal::Run);
    session.back(Travel::ToInstruction(1));
    session.apply(Event::SetRegister { index: 2, value: 4 });
    assert!(!session.recording.is_in_the_past());
    session.go(Goal::Run);
    assert_eq!(session.recording.console(), "24");
    session.back(Travel::To(0));
    session.go(Goal::Run);
    assert_eq!(session.recording.console(), "24");
}

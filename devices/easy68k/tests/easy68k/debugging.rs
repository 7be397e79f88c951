use trap15_machine::{Access, Event, Machine, Probes, Stop, Watch};

use crate::rig::Rig;

fn watching(statements: &str, watch: Watch) -> Rig {
    let mut rig = Rig::new(statements).typed("abc\r");
    rig.machine.set_probes(&Probes { watches: vec![watch], ..Probes::default() });
    rig
}

#[test]
fn a_breakpoint_is_met_after_a_task_and_in_a_handler() {
    let mut rig = Rig::new(
        "MOVE.L #handler,$80 | TASK 82 | first: MOVEQ #1,D1 | TASK 23 | second: TRAP #0 | SIMHALT | handler: RTE",
    );
    let places = ["first", "second", "handler"].map(|label| rig.address(label));
    rig.machine.set_probes(&Probes { breakpoints: places.into(), ..Probes::default() });
    for place in places {
        assert_eq!((rig.frames(60), rig.machine.pc()), (Stop::Breakpoint, place));
    }
    rig.finish();
}

#[test]
fn watches_catch_what_tasks_do_to_memory() {
    for (task, access) in [(2, Access::Write), (1, Access::Read)] {
        let source = format!("LEA $8000,A1 | MOVEQ #5,D1 | MOVEQ #{task},D0 | here: TRAP #15");
        let mut rig = watching(&source, Watch::Memory { addresses: 0x8002..=0x8005, access });
        assert_eq!(rig.frames(1), Stop::Watch { pc: rig.address("here"), address: 0x8002, access });
        rig.finish();
    }
}

#[test]
fn a_pixel_watch_catches_only_drawing_on_it() {
    for task in [6, 82, 84, 87, 89] {
        let source = format!(
            "MOVEQ #1,D1 | TASK 81 | MOVEQ #9,D2 | TASK 82 | MOVEQ #32,D1 | CLR.L D2
            MOVEQ #{task},D0 | here: TRAP #15"
        );
        let mut rig = watching(&source, Watch::Pixel { x: if task == 6 { 0 } else { 32 }, y: 0 });
        assert_eq!(
            rig.frames(1),
            Stop::Watch { pc: rig.address("here"), address: 0, access: Access::Write }
        );
    }
}

#[test]
fn a_fault_can_be_mended_and_resumed() {
    let mut rig = Rig::new("MOVEQ #6,D1 | DIVU D2,D1");
    rig.fault();
    assert_eq!(rig.with(&[Event::SetRegister { index: 2, value: 3 }]).resume().d(1), 2);
}

#[test]
fn a_poke_reaches_an_instruction_already_fetched() {
    let rig = Rig::new("MOVEQ #1,D5").with(&[Event::Poke { address: 0x1001, bytes: vec![7] }]);
    assert_eq!(rig.finish().d(5), 7);
}

#[test]
fn a_snapshot_costs_only_what_has_changed() {
    let mut rig = Rig::new("SIMHALT | CLR.B $800000").finish();
    let first = rig.machine.snapshot(None);
    let second = rig.resume().machine.snapshot(Some(&first));
    let pages = |snapshot: &trap15_machine::Snapshot| {
        let pages = snapshot.regions.iter().flat_map(|region| &region.0);
        pages.map(|page| (page.as_ptr(), page.len())).collect::<std::collections::BTreeSet<_>>()
    };
    let (first, second) = (pages(&first), pages(&second));
    assert!(first.iter().map(|(_, size)| size).sum::<usize>() < 200_000);
    assert!(second.difference(&first).map(|(_, size)| size).sum::<usize>() < 50_000);
}

#[test]
fn every_panel_shows_something() {
    let mut rig = Rig::new("NOP");
    for panel in rig.machine.panels() {
        assert!(!rig.machine.inspect(panel.id, &[]).is_empty(), "{}", panel.id);
    }
}

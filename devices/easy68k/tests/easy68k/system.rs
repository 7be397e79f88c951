use trap15_easy68k::hardware::Addresses;
use trap15_easy68k::{Options, TASKS};
use trap15_machine::{Event, Machine, RequestedPane, Stop, Switch, Until};

use crate::rig::{Rig, run};

#[test]
fn the_start_state_is_that_of_easy68k() {
    let mut rig = Rig::new("SIMHALT | room: DS.B 2");
    let registers: Vec<_> = (14..20).map(|index| rig.machine.register(index)).collect();
    assert_eq!(registers, [0, 0x100_0000, 0x1000, 0x2000, 0xFF_0000, 0x100_0000]);
    assert_eq!(rig.bytes("room", 2), [0xFF; 2]);
}

#[test]
fn every_ending_halts_and_is_not_counted() {
    for (ending, length) in
        [("SIMHALT", 4), ("", 4), ("TRAP #15", 2), ("STOP #$2000", 4), ("STOP #$2700", 4)]
    {
        let rig = run(&format!("MOVEQ #9,D0 | {ending}"));
        let progress = rig.machine.progress();
        assert_eq!(
            (progress.instructions, progress.cycles, rig.machine.pc()),
            (1, 4, 0x1002 + length)
        );
    }
    assert_eq!(run("STOP #$2000 | MOVEQ #1,D5").resume().d(5), 1);
}

#[test]
fn the_clock_follows_the_time_of_day_and_delays() {
    let late = Event::TimeOfDay { milliseconds: 86_399_000 };
    let rig = Rig::new("TASK 8 | MOVE.L D1,D5 | MOVE.L #250,D1 | TASK 23 | TASK 8")
        .with(&[late])
        .finish();
    assert_eq!((rig.d(5), rig.d(1)), (8_639_900, 150));
}

#[test]
fn the_cycle_counter_leaves_tasks_out() {
    assert_eq!(run("NOP | TASK 30 | NOP | TASK 24 | TASK 31").d(1), 4 + 8 + 8);
}

#[test]
fn task_32_finds_the_hardware() {
    for (which, answer) in
        [(1, 0xE0_0000), (2, 0xE0_0010), (3, 0xE0_0012), (7, 0xE0_0014), (4, 0x5_1001), (5, 5)]
    {
        assert_eq!(run(&format!("MOVEQ #{which},D1 | TASK 32")).d(1), answer);
    }
    assert_eq!(run("TASK 32").panes(), [RequestedPane::Hardware]);
}

#[test]
fn switches_and_buttons_are_read_from_memory() {
    let source = "MOVE.B $E00012,D5 | MOVE.B $E00014,D6";
    let rig = run(source);
    assert_eq!((rig.d(5), rig.d(6)), (0, 0xFF));
    let events = [Switch::Switches(0x81), Switch::Buttons(0x7F)];
    let rig = Rig::new(source).with(&events.map(Event::Switch));
    let rig = rig.finish();
    assert_eq!((rig.d(5), rig.d(6)), (0x81, 0x7F));
}

#[test]
fn lighting_the_leds_shows_the_hardware_window() {
    assert_eq!(run("MOVE.B #1,$E00010").panes(), [RequestedPane::Hardware]);
    let sweep = "LEA $DFFF00,A0 | MOVEQ #127,D7 | next: CLR.L (A0)+ | DBRA D7,next";
    assert_eq!(run(sweep).notes(), [""; 0]);
}

#[test]
fn the_reset_button_reads_the_vectors() {
    let rig = run("MOVE.L #$8000,0 | MOVE.L #again,4 | SIMHALT | again: MOVE SR,D5");
    let rig = rig.with(&[Event::Switch(Switch::Reset)]).finish();
    assert_eq!((rig.d(5) & 0xFF00, rig.machine.register(15)), (0x2700, 0x8000));
}

#[test]
fn the_manual_lists_exactly_the_tasks_that_exist() {
    let mut rig = Rig::new("TRAP #15");
    let start = rig.machine.snapshot(None);
    for number in 0..=255 {
        rig.machine.restore(&start).unwrap();
        rig.apply(&[Event::SetRegister { index: 0, value: number.into() }]);
        let is_unknown =
            matches!(rig.frames(1), Stop::Fault(fault) if fault.title.contains("Unknown"));
        assert_eq!(TASKS.iter().all(|task| task.number != number), is_unknown, "task {number}");
    }
}

#[test]
fn each_example_runs_and_its_task_changes_only_the_documented_registers() {
    for task in TASKS.iter() {
        let mut rig =
            Rig::from_source(&format!(" ORG $1000\n{}\n END $1000", task.example)).typed("12\r");
        let registers =
            |rig: &Rig| (0..20).map(|index| rig.machine.register(index)).collect::<Vec<_>>();
        let step = |rig: &mut Rig| {
            rig.run(Until { instructions: rig.machine.progress().instructions + 1, ..Until::NEVER })
        };
        let mut opcode = [0; 2];
        while opcode != [0x4E, 0x4F] || rig.d(0) as u8 != task.number {
            assert_eq!(step(&mut rig), Stop::Reached, "task {} is never called", task.number);
            rig.machine.peek(rig.machine.pc(), &mut opcode);
        }
        rig.apply(&[Event::SetRegister { index: 17, value: 0x201F }]);
        let (before, cycles) = (registers(&rig), rig.machine.progress().cycles);
        step(&mut rig);
        for (index, (old, new)) in before.iter().zip(registers(&rig)).enumerate() {
            let may_change =
                index == 16 || index < 8 && task.outputs.contains(&format!("D{index}"));
            assert!(may_change || *old == new, "task {} changed register {index}", task.number);
        }
        assert_eq!(rig.machine.progress().cycles, cycles);
        rig.finish();
    }
}

#[test]
fn moved_devices_are_reported_worked_and_always_usable() {
    let hardware = Addresses { leds: 0x8001, switches: 0x8003, ..Addresses::USUAL };
    let source = "MEMORY INVALID $8000,$8FFF | MOVEQ #3,D1 | TASK 32 | MOVEA.L D1,A0 | MOVE.B (A0),D5 | MOVE.B D5,$8001 | MOVE.B $E00012,D6";
    let rig = Rig::new(source).with_options(Options { hardware, ..Options::default() });
    let rig = rig.with(&[Event::Switch(Switch::Switches(0x42))]).finish();
    assert_eq!((rig.d(1), rig.d(5), rig.d(6)), (0x8003, 0x42, 0xFF));
    assert_eq!(rig.panes(), [RequestedPane::Hardware]);
}

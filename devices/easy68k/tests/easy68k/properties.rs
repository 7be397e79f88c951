use fastrand::Rng;
use trap15_easy68k::TASKS;
use trap15_machine::{
    Access, Event, Key, Machine, MouseButton, Output, Probes, Snapshot, Stop, Switch, Until, Watch,
};

use crate::rig::{Rig, wav};

fn random_event(rng: &mut Rng) -> Event {
    match rng.u8(..8) {
        0 | 1 => Event::Key { key: *rng.choice(Key::ALL).unwrap(), down: rng.bool() },
        2 => Event::Character(rng.char(..='\u{2100}')),
        3 | 4 => Event::Character('\r'),
        5 => Event::MouseMove { x: rng.i32(..), y: rng.i32(..) },
        6 => Event::MouseButton { button: MouseButton::Left, down: rng.bool() },
        _ => Event::Switch(match rng.u8(..4) {
            0 => Switch::Switches(rng.u8(..)),
            1 => Switch::Buttons(rng.u8(..)),
            2 => Switch::Interrupt { level: rng.u8(..9) },
            _ => Switch::Timer { level: rng.u8(..9), milliseconds: rng.u32(..9) },
        }),
    }
}

fn random_argument(rng: &mut Rng) -> u32 {
    let half = |rng: &mut Rng| match rng.u8(..5) {
        0 => 0,
        1 => rng.u32(..20),
        2 => rng.u32(..700),
        3 => rng.choice([0x7FFF, 0x8000, 0xFFFF, 0xFF00, 0xFF]).unwrap(),
        _ => rng.u32(..=0xFFFF),
    };
    half(rng) << if rng.bool() { 16 } else { 0 } | half(rng)
}

#[test]
fn random_bytes_run_as_code() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let vectors = "SUBA.L A0,A0 | MOVEQ #63,D0 | set: MOVE.L #code,(A0)+ | DBRA D0,set";
        let mut rig = Rig::new(&format!("{} | code: NOP", if rng.bool() { vectors } else { "" }));
        let address = rig.address("code");
        rig.apply(&[Event::Poke { address, bytes: (0..2000).map(|_| rng.u8(..)).collect() }]);
        for _ in 0..20 {
            let before = rig.machine.progress();
            let until = Until {
                instructions: before.instructions + 500,
                ..Until::frames(before.frames + 1)
            };
            rig.run(until);
            assert!(rig.machine.progress().instructions <= until.instructions);
            let pc = Event::SetRegister { index: 16, value: address + 2 * rng.u32(..1000) };
            rig.apply(&[random_event(&mut rng), Event::Resume, pc]);
        }
    }
}

#[test]
fn tasks_take_any_arguments() {
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let mut rig =
            Rig::new("TRAP #15 | SIMHALT | name: DC.B 'a',0").file("a", wav(11_025, 1, &[9; 999]));
        for _ in 0..600 {
            let task = rng.choice(TASKS.iter()).unwrap().number;
            let mut set = |index, value| rig.machine.apply(&Event::SetRegister { index, value });
            (1..5).for_each(|index| set(index, random_argument(&mut rng)));
            (9..12)
                .for_each(|index| set(index, if rng.u8(..8) > 0 { 0x1006 } else { rng.u32(..) }));
            set(0, task.into());
            set(16, 0x1000);
            rig.apply(&[Event::Resume, random_event(&mut rng)]);
            rig.frames(1);
            rig.output = Output::default();
        }
        let picture = rig.machine.picture();
        assert_eq!(picture.pixels.len() as u32, picture.width * picture.height);
    }
}

/// A loop of random tasks and waits, with timer and key interrupts.
fn random_program(rng: &mut Rng) -> String {
    let mut source = "MOVE.L #tick,$64 | MOVE.L #tick,$7C | MOVE.W #$0103,D1 | TASK 62
        MOVEQ #6,D1 | MOVE.B #$81,D2 | MOVEQ #7,D3 | TASK 32 | again: NOP"
        .to_owned();
    for index in 0..rng.u32(3..25) {
        let label = format!("at{index}");
        let tasks = [
            3, 5, 7, 8, 11, 13, 19, 23, 51, 53, 56, 61, 73, 74, 75, 80, 82, 84, 87, 88, 92, 94, 94,
        ];
        source += &match rng.u8(..12) {
            0 => format!("| MOVE.W #20000,D6 | {label}: DBRA D6,{label}"),
            1 => format!("| CLR.B $9000 | {label}: TST.B $9000 | BEQ {label}"),
            2 => format!("| TASK 8 | MOVE.L D1,D5 | {label}: TASK 8 | CMP.L D1,D5 | BEQ {label}"),
            3 => "| STOP #$2000".to_owned(),
            4 => "| ADDQ.B #1,$E00010".to_owned(),
            _ => {
                let (d1, d2, task) = (rng.choice([0, 1, 17, 40]), rng.u8(..99), rng.choice(tasks));
                let buffer = if task == Some(53) { "$8000" } else { "name" };
                format!(
                    "| LEA {buffer},A1 | MOVEQ #{},D1 | MOVEQ #{d2},D2 | TASK {}",
                    d1.unwrap(),
                    task.unwrap()
                )
            }
        };
    }
    source + "| BRA again | tick: ST $9000 | ADDQ.L #1,D7 | RTE | name: DC.B 'a',0"
}

fn random_probes(rng: &mut Rng) -> Probes {
    let access = if rng.bool() { Access::Read } else { Access::Write };
    let watches =
        [Watch::Memory { addresses: 0x8000..=0x9000, access }, Watch::Pixel { x: 1, y: 1 }];
    Probes {
        breakpoints: (0..rng.u8(..4)).map(|_| 0x1000 + 2 * rng.u32(..150)).collect(),
        watches: watches.into_iter().filter(|_| rng.bool()).collect(),
        character_requests: rng.bool(),
        ..Probes::default()
    }
}

/// Runs to `clock` in random slices, with random probes, looking at things and going back.
fn run_fitfully(rig: &mut Rig, clock: u64, rng: &mut Rng) {
    while rig.machine.progress().clock < clock {
        let now = rig.machine.progress();
        let mut until = Until::clock(clock);
        match rng.u8(..4) {
            0 => until.instructions = now.instructions + rng.u64(1..4),
            1 => until.cycles = now.cycles + rng.u64(1..100_000),
            2 => until.clock = clock.min(now.clock + rng.u64(1..500_000)),
            _ => {}
        }
        if rng.u8(..8) == 0 {
            rig.machine.set_probes(&random_probes(rng));
        }
        rig.run(until);
        if rng.u8(..60) == 0 {
            let snapshot = rig.machine.snapshot(None);
            rig.machine.picture();
            rig.machine.run(Until::frames(now.frames + 3));
            rig.machine.restore(&snapshot).unwrap();
        }
    }
}

#[test]
fn slicing_probes_and_restores_do_not_change_a_run() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let source = random_program(&mut rng);
        let [mut unbroken, mut broken] =
            [(); 2].map(|()| Rig::new(&source).file("a", wav(22_050, 1, &[9; 999])));
        for _ in 0..12 {
            let clock = unbroken.machine.progress().clock + rng.u64(1..4_000_000);
            assert_eq!(unbroken.run(Until::clock(clock)), Stop::Reached);
            run_fitfully(&mut broken, clock, &mut rng);
            assert_eq!(unbroken.machine.progress(), broken.machine.progress(), "seed {seed}");
            let event = [random_event(&mut rng)];
            unbroken.apply(&event);
            broken.apply(&event);
        }
        assert!(unbroken.machine.snapshot(None) == broken.machine.snapshot(None), "seed {seed}");
        assert!(unbroken.output == broken.output, "seed {seed}");
    }
}

#[test]
fn a_damaged_snapshot_is_refused_or_runs() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..10 {
        let mut rig = Rig::new(&random_program(&mut rng)).file("a", wav(8000, 2, &[9; 998]));
        rig.frames(5);
        let sound = rig.machine.snapshot(None);
        for _ in 0..150 {
            let mut damaged =
                Snapshot { chips: sound.chips.clone(), regions: sound.regions.clone() };
            damaged.chips[rng.usize(..sound.chips.len())] = rng.u8(..);
            if rig.machine.restore(&damaged).is_ok() {
                rig.frames(1);
                rig.machine.picture();
                rig.machine.restore(&sound).unwrap();
            }
        }
        assert!(rig.machine.snapshot(None) == sound);
    }
}

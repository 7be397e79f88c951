//! What holds for every program.

use fastrand::Rng;
use trap15_asm::format::prg::Prg;
use trap15_c64::{C64, Setup};
use trap15_cpu::mos6510::{Mnemonic, OPCODES};
use trap15_machine::{
    Access, BeamPosition, Event, HostError, HostReply, Key, Machine, Output, Probes, Snapshot,
    Stop, Until, Watch,
};

use crate::STANDARDS;

const CODE: u16 = 0x1000;

/// A loop of random accesses to every chip, and to the memory that the VIC-II shows.
fn chip_exercise(random: &mut Rng) -> Vec<u8> {
    // Both interrupts lead to a handler that acknowledges everything.
    let mut code =
        vec![0x4C, 0x10, 0x10, 0x2C, 0x0D, 0xDC, 0x2C, 0x0D, 0xDD, 0x4E, 0x19, 0xD0, 0x40, 0, 0, 0];
    code.extend([0x78, 0xA9, 0x35, 0x85, 0x01, 0xA9, 0x03, 0x8D, 0xFA, 0xFF, 0x8D, 0xFE, 0xFF]);
    code.extend([0xA9, 0x10, 0x8D, 0xFB, 0xFF, 0x8D, 0xFF, 0xFF, 0x58]);
    let again = CODE + code.len() as u16;
    for _ in 0..400 {
        let address: u16 = match random.u8(..10) {
            0..3 => random.u16(0xD000..0xD02F),
            3 => random.u16(0xD011..0xD020),
            4 => random.u16(0xD400..0xD420),
            5 => random.u16(0xDC00..0xDC10) | random.u16(..2) << 8,
            6 => random.u16(0xD800..0xE000),
            7 => random.choice([0x39FF, 0x3FFF, 0x7FFF, 0xBFFF]).unwrap(),
            _ => random.u16(0x2000..0xD000),
        };
        // STA, INC or EOR, after an ADC that carries what was read into what is written.
        code.extend([0x69, random.u8(..), [0x8D, 0x8D, 0xEE, 0x4D][random.usize(..4)]]);
        code.extend(address.to_le_bytes());
        if random.u8(..8) == 0 {
            code.extend([0xA2, random.u8(..), 0xCA, 0xD0, 0xFD]);
        }
    }
    code.push(0x4C);
    code.extend(again.to_le_bytes());
    code
}

fn machine(seed: u64, code: &[u8]) -> C64 {
    let mut data = vec![0; 0xC000];
    Rng::with_seed(seed).fill(&mut data);
    data[..code.len()].copy_from_slice(code);
    let setup = Setup::new(Prg { load_address: CODE, data });
    C64::new(Setup { standard: STANDARDS[seed as usize % 2], start: Some(CODE), ..setup }).unwrap()
}

fn look_at_everything(machine: &mut C64, random: &mut Rng) {
    machine.peek(random.u32(0xD000..0xE000), &mut [0; 64]);
    machine.picture();
    machine.pixel_sources(random.u32(..400), random.u32(..300));
    let panel = random.choice(machine.panels()).unwrap();
    let controls = [(); 3].map(|()| random.u32(..) >> random.u32(..32));
    machine.inspect(panel.id, &controls[..random.usize(..4)]);
}

fn outcome(machine: &mut C64, mut output: Output) -> (Snapshot, Output) {
    machine.take_output(&mut output);
    (machine.snapshot(None), output)
}

#[test]
fn slicing_looking_and_restoring_leave_no_trace() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut whole = machine(seed, &chip_exercise(&mut random));
        let (mut sliced, mut output) = (whole.clone(), Output::default());
        assert_eq!(whole.run(Until::frames(8)), Stop::Reached);
        let longest = [5, 100, 3000][seed as usize % 3];
        while sliced.progress().frames < 8 {
            let progress = sliced.progress();
            let (clock, instructions) = (
                progress.clock + random.u64(1..longest),
                progress.instructions + random.u64(1..longest),
            );
            sliced.run(Until { clock, instructions, ..Until::frames(8) });
            match random.u64(..20_000 / longest) {
                0 => look_at_everything(&mut sliced, &mut random),
                1 => {
                    sliced.take_output(&mut output);
                    let snapshot = sliced.snapshot(None);
                    sliced.run(Until::clock(clock + 500));
                    sliced.restore(&snapshot).unwrap();
                }
                2 => sliced.set_probes(&Probes {
                    breakpoints: [random.u32(0x1000..0x1800)].into(),
                    watches: vec![Watch::Memory {
                        addresses: random.u32(0xC000..0xE000)..=0xDFFF,
                        access: Access::Read,
                    }],
                    beam: vec![BeamPosition { line: random.u16(..320), column: random.u16(..70) }],
                    traces_chips: random.bool(),
                    ..Probes::default()
                }),
                // With every chip made to catch up, nothing is left to the forecasts.
                _ if seed % 2 == 0 => sliced.apply(&Event::Resume),
                _ => {}
            }
        }
        assert!(
            outcome(&mut whole, Output::default()) == outcome(&mut sliced, output),
            "seed {seed}"
        );
    }
}

#[test]
fn random_code_never_panics_or_outruns_its_limit() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let mut code = Vec::new();
        while code.len() < 2000 {
            let opcode = random.u8(..);
            match OPCODES[usize::from(opcode)].mnemonic {
                Mnemonic::Jam
                | Mnemonic::Brk
                | Mnemonic::Jmp
                | Mnemonic::Rts
                | Mnemonic::Rti
                | Mnemonic::Jsr => {
                    let entry = random.choice(trap15_c64::kernal_entries()).unwrap().address;
                    code.extend([0x20, entry as u8, (entry >> 8) as u8]);
                }
                _ => {
                    let operand = [
                        random.u8(..),
                        random.choice([0x00, 0x02, 0xD0, 0xD4, 0xDC, 0xDD]).unwrap(),
                    ];
                    code.push(opcode);
                    code.extend(
                        &operand[..OPCODES[usize::from(opcode)].mode.operand_length().into()],
                    );
                }
            }
        }
        let mut machine = machine(seed, &code);
        for _ in 0..60 {
            let limit = machine.progress().clock + 2000;
            if let Stop::Host(_) = machine.run(Until::clock(limit)) {
                machine.apply(&Event::HostReply(HostReply::Failed(HostError::NotFound)));
            }
            assert!(machine.progress().clock < limit + 200);
            machine
                .apply(&Event::Key { key: *random.choice(Key::ALL).unwrap(), down: random.bool() });
            machine.apply(&Event::Character(random.char(..'\u{200}')));
            machine.apply(&Event::SetRegister { index: 4, value: random.u32(0x1000..0x1700) });
            machine.apply(&Event::Resume);
        }
        look_at_everything(&mut machine, &mut random);
    }
}

#[test]
fn a_damaged_snapshot_is_refused_or_runs() {
    let mut random = Rng::with_seed(64);
    let mut machine = machine(0, &chip_exercise(&mut random));
    machine.run(Until::clock(25_000));
    let sound = machine.snapshot(None);
    let mut refused = 0;
    for _ in 0..4000 {
        let mut damaged = sound.clone();
        let at = random.usize(..damaged.chips.len());
        damaged.chips[at] = if random.bool() { random.u8(..) } else { random.u8(..0x80) };
        if machine.restore(&damaged).is_ok() {
            machine.run(Until::clock(machine.progress().clock + 3000));
            machine.snapshot(None);
        } else {
            refused += 1;
        }
    }
    assert!((100..3900).contains(&refused));
}

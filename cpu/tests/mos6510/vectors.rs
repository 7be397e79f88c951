use std::fs::File;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use serde::Deserialize;
use trap15_cpu::mos6510::Cpu;

use crate::Memory;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Case {
    name: String,
    initial: State,
    r#final: State,
    cycles: Vec<(u16, u8, String)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct State {
    pc: u16,
    s: u8,
    a: u8,
    x: u8,
    y: u8,
    p: u8,
    ram: Vec<(usize, u8)>,
}

impl State {
    fn cpu(&self) -> Cpu {
        let Self { pc, s: sp, a, x, y, .. } = *self;
        let mut cpu = Cpu { a, x, y, sp, pc, ..Cpu::default() };
        cpu.set_status(self.p);
        cpu
    }
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn single_step_vectors_match_in_every_cycle() {
    let shared = std::env::var("TRAP15_SHARED").expect("TRAP15_SHARED is set");
    let mut count = 0;
    for entry in Path::new(&shared).join("vectors/mos6502").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "gz") {
            let mut json = String::new();
            GzDecoder::new(File::open(path).unwrap()).read_to_string(&mut json).unwrap();
            let cases: Vec<Case> = serde_json::from_str(&json).unwrap();
            cases.iter().for_each(check);
            count += cases.len();
        }
    }
    assert_eq!(count, 15_100);
}

fn check(case: &Case) {
    let (_, mut memory) = Memory::with_code(&[]);
    for &(address, value) in &case.initial.ram {
        memory.bytes[address] = value;
    }
    let mut cpu = case.initial.cpu();
    memory.step(&mut cpu);
    assert_eq!(cpu, case.r#final.cpu(), "{}", case.name);
    let cycles: Vec<_> =
        case.cycles.iter().map(|(address, value, way)| (*address, *value, way.as_str())).collect();
    assert_eq!(memory.log, cycles, "{}", case.name);
    for &(address, value) in &case.r#final.ram {
        assert_eq!(memory.bytes[address], value, "{}", case.name);
    }
}

use trap15_cpu::mos6510::{Cpu, Step};

use crate::{Memory, START};

fn run(code: &[u8], before: &Cpu, operand: u8) -> (Cpu, u8) {
    let (_, mut memory) = Memory::with_code(code);
    memory.bytes[0x10] = operand;
    let mut cpu = Cpu { pc: START, ..before.clone() };
    while cpu.pc < START + code.len() as u16 {
        memory.step(&mut cpu);
    }
    (Cpu { pc: 0, ..cpu }, memory.bytes[0x10])
}

#[test]
fn combined_opcodes_equal_their_two_halves() {
    let mut random = fastrand::Rng::with_seed(6510);
    for _ in 0..200 {
        let mut cpu = Cpu { a: random.u8(..), x: random.u8(..), ..Cpu::default() };
        cpu.set_status(random.u8(..));
        let operand = random.u8(..);
        // SLO, RLA, SRE, RRA, LAX, DCP and ISC lie beside the opcodes that they combine.
        for code in [0x07, 0x27, 0x47, 0x67, 0xA7, 0xC7, 0xE7] {
            let halves = [code - 1, 0x10, code - 2, 0x10];
            assert_eq!(run(&[code, 0x10], &cpu, operand), run(&halves, &cpu, operand));
        }
    }
}

#[test]
fn shx_across_a_page_stores_to_the_page_of_its_value() {
    let (mut cpu, mut memory) = Memory::with_code(&[0x9E, 0xF0, 0x36]);
    (cpu.x, cpu.y) = (0x1D, 0x20);
    memory.step(&mut cpu);
    assert_eq!(memory.log.last(), Some(&(0x1510, 0x15, "write")));
}

#[test]
fn jam_stays_at_its_opcode() {
    let (mut cpu, mut memory) = Memory::with_code(&[0x02]);
    assert_eq!((memory.step(&mut cpu), cpu.pc), (Step::Jammed, START));
}

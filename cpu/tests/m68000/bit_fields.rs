//! The optional bit-field instructions, against a model that works a bit at a time.

use trap15_cpu::m68000::{InstructionSet, Vector};

use crate::support::{handler, machine};

const BASE: u32 = 0x5010;

#[test]
fn they_are_illegal_unless_enabled() {
    let (mut cpu, mut ram) = machine(&[0xE8C0, 0x0008]);
    ram.step(&mut cpu);
    assert_eq!(cpu.pc(), handler(Vector::ILLEGAL_INSTRUCTION));
}

#[test]
fn each_operation_matches_the_model() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..4000 {
        let (operation, in_memory) = (rng.u16(..8), rng.bool());
        let (width, by_register) = (rng.usize(1..=32), rng.bool());
        let offset = if by_register { rng.i32(-64..64) } else { rng.i32(0..32) };
        // The field is in (A0) or D0, offset and width may be in D1 and D2, and D3 is the other operand.
        let shape = if by_register { 0x0862 } else { (offset as u16) << 6 | (width as u16 % 32) };
        let opcode = 0xE8C0 | operation << 8 | if in_memory { 0x10 } else { 0 };
        let (mut cpu, mut ram) = machine(&[opcode, 0x3000 | shape]);
        cpu.instruction_set = InstructionSet::WithBitFields;
        let (d0, mut d3) = (rng.u32(..) >> rng.u32(..32), rng.u32(..));
        cpu.registers[..4].copy_from_slice(&[d0, offset as u32, width as u32, d3]);
        cpu.set_a(0, BASE);
        ram.bytes.extend((BASE - 16..BASE + 16).map(|address| (address, rng.u8(..))));

        let all_bits = |d0: u32, ram: &crate::support::Ram| -> Vec<bool> {
            let bytes: Vec<_> = match in_memory {
                true => (BASE - 16..BASE + 16).map(|address| ram.byte(address)).collect(),
                false => d0.to_be_bytes().into(),
            };
            bytes.iter().flat_map(|byte| (0..8).map(move |bit| byte << bit & 0x80 != 0)).collect()
        };
        let mut bits = all_bits(d0, &ram);
        let places: Vec<_> =
            (0..width).map(|bit| ((128 + offset) as usize + bit) % bits.len()).collect();
        let mut tested: Vec<_> = places.iter().map(|&place| bits[place]).collect();
        let number =
            |start: u32| tested.iter().fold(start, |value, &bit| value << 1 | u32::from(bit));
        match operation {
            0 => {}
            1 => d3 = number(0),
            3 => d3 = number(if tested[0] { u32::MAX } else { 0 }),
            5 => {
                let start = if in_memory { offset } else { offset.rem_euclid(32) };
                d3 = (start + tested.iter().position(|&bit| bit).unwrap_or(width) as i32) as u32;
            }
            7 => {
                tested = (0..width).rev().map(|bit| d3 >> bit & 1 != 0).collect();
                places.iter().zip(&tested).for_each(|(&place, &bit)| bits[place] = bit);
            }
            _ => places
                .iter()
                .for_each(|&at| bits[at] = [!bits[at], false, true][operation as usize / 2 - 1]),
        }
        let ccr = u16::from(tested[0]) << 3 | u16::from(!tested.contains(&true)) << 2;

        ram.step(&mut cpu);
        let actual = (all_bits(cpu.d(0), &ram), cpu.d(3), cpu.sr() & 15);
        assert_eq!(actual, (bits, d3, ccr), "{opcode:04X} {{{offset}:{width}}}");
    }
}

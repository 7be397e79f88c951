//! `LDA #` and its like, and the stores that follow.

use super::{Analysis, ChipWrite, Loaded};

const A: usize = 0;
const X: usize = 1;
const Y: usize = 2;

pub(super) fn writes<'a>(analysis: &Analysis<'a>) -> Vec<ChipWrite<'a>> {
    let (mut writes, mut known) = (Vec::new(), [None; 3]);
    for (source, bytes) in analysis.instructions() {
        let loaded = |value: u8, is_mask| Some(Loaded { source, value: value.into(), is_mask });
        let mut store = |loaded: Option<Loaded<'a>>, address: u16| {
            writes.extend(loaded.and_then(|it| analysis.write_to(address.into(), it)));
        };
        match *bytes {
            [0xA9, value] => known[A] = loaded(value, false), // LDA #
            [0xA2, value] => known[X] = loaded(value, false), // LDX #
            [0xA0, value] => known[Y] = loaded(value, false), // LDY #
            [0x09 | 0x29 | 0x49, value] => known[A] = loaded(value, true), // ORA, AND, EOR #
            // An indexed store is taken for one to the first of a series, such as the voices.
            [0x8D | 0x9D | 0x99, low, high] => store(known[A], u16::from_le_bytes([low, high])),
            [0x8E, low, high] => store(known[X], u16::from_le_bytes([low, high])),
            [0x8C, low, high] => store(known[Y], u16::from_le_bytes([low, high])),
            [0x85, address] => store(known[A], address.into()),
            [0x86, address] => store(known[X], address.into()),
            [0x84, address] => store(known[Y], address.into()),
            [0xA5 | 0xAD | 0xB5 | 0xBD | 0xB9 | 0xA1 | 0xB1, ..] => known[A] = None, // LDA
            [0xA6 | 0xAE | 0xB6 | 0xBE | 0xE8 | 0xCA, ..] => known[X] = None, // LDX, INX, DEX
            [0xA4 | 0xAC | 0xB4 | 0xBC | 0xC8 | 0x88, ..] => known[Y] = None, // LDY, INY, DEY
            [0x78 | 0x58 | 0x18 | 0x38 | 0xEA] => {} // SEI, CLI, CLC, SEC, NOP
            [opcode, _] if opcode & 0x1F == 0x10 => {} // a branch
            _ => known = [None; 3],
        }
    }
    writes
}

//! Every opcode, disassembled and assembled again.

use std::fmt::Write;

use trap15_asm::{Dialect, Options};
use trap15_cpu::disassembly::NO_SYMBOLS;
use trap15_cpu::m68000::{InstructionSet, disassemble};

use crate::build_files;

/// Valid as an index word, a register mask, a byte and a displacement.
const EXTENSION: [u8; 2] = [0x00, 0x12];

#[test]
fn every_opcode_survives_disassembly() {
    let mut source = String::from(" opt o-\n");
    let mut originals = Vec::new();
    for opcode in 0..=u16::MAX {
        let address = 0x10_0000 + 16 * u32::from(opcode);
        let mut bytes = [&opcode.to_be_bytes()[..], &EXTENSION.repeat(4)].concat();
        let instruction = disassemble(address, &bytes, InstructionSet::default(), NO_SYMBOLS);
        bytes.truncate(instruction.length as usize);
        writeln!(source, " org {address}\n {}", instruction.text).unwrap();
        originals.push((instruction.text, bytes));
    }
    assert!(originals.iter().filter(|(text, _)| !text.starts_with("dc.")).count() > 45_000);
    let built = build_files(&source, &[], &Options::new(Dialect::Devpac));
    assert!(!built.has_errors(), "{}", built.report());
    assert_eq!(built.program.segments().len(), originals.len());
    let pairs = built.program.segments().iter().zip(&originals);
    let changed: Vec<_> =
        pairs.filter(|(segment, (_, bytes))| segment.bytes != *bytes).take(20).collect();
    assert!(changed.is_empty(), "{changed:02X?}");
}

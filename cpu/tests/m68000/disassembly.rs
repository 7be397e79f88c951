//! Text, flow and cycles. The times are those of the user's manual.

use trap15_cpu::disassembly::{Cycles, Disassembly, Flow, NO_SYMBOLS};
use trap15_cpu::m68000::{InstructionSet, disassemble};

fn decode(words: &[u16]) -> Disassembly {
    let bytes: Vec<_> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    let symbols = |address| (address == 0x1020).then(|| "target".to_owned());
    disassemble(0x1000, &bytes, InstructionSet::WithBitFields, &symbols)
}

#[test]
fn instructions_have_their_text_and_cycles() {
    let cases: &[(&[u16], &str, u32, u32)] = &[
        (&[0x23FC, 0x1234, 0x5678, 0, 0x1020], "move.l #$12345678,(target).l", 28, 28),
        (&[0x1F30, 0x98FE], "move.b -2(a0,a1.l),-(sp)", 18, 18),
        (&[0x41FA, 0x001E], "lea target(pc),a0", 8, 8),
        (&[0x48E7, 0xE082], "movem.l d0-d2/a0/a6,-(sp)", 48, 48),
        (&[0x4CBA, 0x0181, 0x001C], "movem.w target(pc),d0/d7/a0", 28, 28),
        (&[0x70FF], "moveq #-1,d0", 4, 4),
        (&[0x671E], "beq.s target", 8, 10),
        (&[0x51C9, 0x001E], "dbra d1,target", 10, 14),
        (&[0x57C0], "seq d0", 4, 6),
        (&[0xC0C1], "mulu d1,d0", 38, 70),
        (&[0xC1C1], "muls d1,d0", 38, 70),
        (&[0xC0FC, 0x0003], "mulu #3,d0", 46, 46),
        (&[0x80C1], "divu d1,d0", 10, 136),
        (&[0x81C1], "divs d1,d0", 16, 156),
        (&[0xE3A8], "lsl.l d1,d0", 8, 134),
        (&[0xE048], "lsr.w #8,d0", 22, 22),
        (&[0x0380], "bclr d1,d0", 8, 10),
        (&[0x4E56, 0xFFF0], "link a6,#-$10", 16, 16),
        (&[0x4E4F], "trap #15", 34, 34),
        (&[0x027C, 0xDFFF], "andi #$DFFF,sr", 20, 20),
        (&[0xE9C0, 0x1122], "bfextu d0{4:d2},d1", 8, 8),
    ];
    for &(words, text, least, most) in cases {
        let found = decode(words);
        let expected = (text, 2 * words.len() as u32, Some(Cycles { least, most }));
        assert_eq!((&*found.text, found.length, found.cycles), expected);
    }
}

#[test]
fn flow_names_the_target_where_it_is_fixed() {
    let target = Some(0x1020);
    assert_eq!(decode(&[0x601E]).flow, Flow::Jump { target });
    assert_eq!(decode(&[0x661E]).flow, Flow::Branch { target: 0x1020 });
    assert_eq!(decode(&[0x4EB8, 0x1020]).flow, Flow::Call { target });
    assert_eq!(decode(&[0x4E90]).flow, Flow::Call { target: None });
    assert_eq!(decode(&[0x4E75]).flow, Flow::Return);
}

#[test]
fn what_is_no_whole_instruction_is_data() {
    assert_eq!(decode(&[0xFFFF]).text, "dc.w $FFFF");
    assert_eq!(decode(&[0x203C, 0]).text, "dc.w $203C");
    let plain = |bytes| disassemble(0, bytes, InstructionSet::M68000, NO_SYMBOLS).text;
    assert_eq!(plain(&[0xE8, 0xC0, 0, 0]), "dc.w $E8C0");
    assert_eq!(plain(&[0x4E]), "dc.b $4E");
}

#[test]
fn the_68000_has_45816_opcodes() {
    let is_instruction = |opcode: &u16| {
        let [high, low] = opcode.to_be_bytes();
        let bytes = [high, low, 0, 0, 0, 0, 0, 0, 0, 0];
        disassemble(0, &bytes, InstructionSet::M68000, NO_SYMBOLS).cycles.is_some()
    };
    assert_eq!((0..=u16::MAX).filter(is_instruction).count(), 45_816);
}

use trap15_cpu::disassembly::{Cycles, Flow};
use trap15_cpu::mos6510::disassemble;

#[test]
fn instructions_read_as_source_with_their_cycles() {
    let symbols = |address| (address == 0xFB).then(|| "pointer".to_string());
    for (bytes, text, least, most) in [
        (&[0xA9, 0xFB][..], "lda #$fb", 2, 2),
        (&[0xB1, 0xFB], "lda (pointer),y", 5, 6),
        (&[0xAD, 0xFB, 0x00], "lda $00fb", 4, 4),
        (&[0xBD, 0x00, 0x04], "lda $0400,x", 4, 4),
        (&[0xBD, 0x01, 0x04], "lda $0401,x", 4, 5),
        (&[0xD0, 0x02], "bne $1004", 2, 3),
        (&[0xD0, 0xFC], "bne $0ffe", 2, 4),
        (&[0xEB, 0x01], "!byte $eb, $01 ; sbc #$01", 2, 2),
    ] {
        let instruction = disassemble(bytes, 0x1000, &symbols);
        assert_eq!(instruction.text, text);
        assert_eq!(instruction.length as usize, bytes.len());
        assert_eq!(instruction.cycles, Some(Cycles { least, most }), "{text}");
    }
    let call = disassemble(&[0x20, 0xD2, 0xFF], 0, &symbols);
    assert_eq!(call.flow, Flow::Call { target: Some(0xFFD2) });
    assert_eq!(disassemble(&[0x20, 0xD2], 0, &symbols).text, "!byte $20");
}

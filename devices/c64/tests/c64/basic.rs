//! What machine code uses of BASIC, and what happens when it needs more.

use trap15_asm::format::prg::Prg;
use trap15_c64::{C64, Setup};
use trap15_machine::{Machine, Output};

use crate::{Rig, START};

#[test]
fn chrget_skips_spaces_and_tells_digits_and_ends() {
    let mut rig = Rig::new(
        r#" lda #$ff : sta $7a : lda #$1f : sta $7b : ldx #0
-           jsr $73 : sta $3000,x : php : pla : and #3 : sta $3010,x : inx : cpx #6 : bne -
            jsr $79 : sta $3006 : rts
* = $2000
            !text "  0/ 9:", 0, "A""#,
    );
    assert_eq!(&rig.finish().bytes(0x3000), b"0/9:\0AA");
    assert_eq!(rig.bytes(0x3010), [0, 1, 0, 3, 3, 1]);
}

#[test]
fn a_string_ends_at_a_quotation_mark() {
    let mut rig = Rig::new(" lda #<text : ldy #>text : jmp $ab1e\ntext !text \"AB\", 34, \"C\", 0");
    assert_eq!(rig.finish().output().console, "AB");
}

#[test]
fn basics_calls_of_the_kernal_work_and_a_failure_needs_basic() {
    let mut rig = Rig::new(" lda #'Q' : sta $0277 : inc $c6 : jsr $e124 : jsr $e10c : jmp $ab45");
    assert_eq!(rig.finish().output().console, "Q?");
    let fault = Rig::new(" ldx #9 : jsr $e11e").fault();
    assert_eq!((fault.pc, fault.title.as_str()), (START + 2, "ROM routine ERROR called"));
    assert!(Rig::new(" jmp ($0308)").fault().title.contains("GONE"));
}

#[test]
fn a_block_moves_up_over_itself() {
    let mut rig = Rig::new(" jmp $a3bf");
    rig.poke(0x20FE, &[1, 2, 3, 4]);
    rig.poke(0x58, &[0x03, 0x21, 0x02, 0x21]);
    rig.poke(0x5F, &[0xFE, 0x20]);
    assert_eq!(rig.finish().bytes(0x20FD), [0, 1, 1, 2, 3, 4, 0]);
}

#[test]
fn basic_can_be_started_afresh_and_its_main_loop_taken_over() {
    let mut rig = Rig::new(
        " sei : jsr $ff87 : jsr $ff8a : jsr $ff81 : jsr $e453 : jsr $e3bf : jsr $e422
          lda #<hook : sta $0302 : lda #>hook : sta $0303 : rts
hook      lda #'!' : jsr $ffd2 : jmp $a483",
    );
    assert_eq!(rig.finish().output().console, "!");
    assert_eq!(rig.bytes(0x2B), [1, 8, 3, 8, 3, 8, 3, 8, 0, 0xA0]);
}

#[test]
fn a_command_left_in_the_key_buffer_is_run_or_refused() {
    let leaving = |keys: &[u8]| {
        let mut rig = Rig::new(" rts\n* = 5000\n lda #'!' : jmp $ffd2");
        rig.poke(0x0801, b"\x0B\x08\x0A\x00\x9E5000\0\0\0");
        rig.poke(0x0277, keys);
        rig.poke(0xC6, &[keys.len() as u8]);
        rig
    };
    assert_eq!(leaving(b"RUN\r").finish().output().console, "!");
    assert_eq!(leaving(b"LIST\r").fault().title, "BASIC is needed");
}

#[test]
fn basic_beside_the_sys_draws_a_warning() {
    let warning = |lines: &[&[u8]]| {
        let mut data = Vec::new();
        for (number, text) in (1..).zip(lines) {
            let next = 0x0801 + (data.len() + text.len() + 5) as u16;
            data.extend([&next.to_le_bytes()[..], &[number, 0], text, &[0]].concat());
        }
        data.resize(0x100, 0);
        let mut output = Output::default();
        let program = Prg { load_address: 0x0801, data };
        C64::new(Setup::new(program)).unwrap().take_output(&mut output);
        output.notes.first().map(|note| note.text[..6].to_owned())
    };
    assert_eq!(warning(&[b"\x8F :\x99", b"\x9E2200 BY ME:\xA2", b"\x99"]), None);
    assert_eq!(warning(&[b"\x971,2:\x9E2200"]).unwrap(), "Line 1");
    assert_eq!(warning(&[b"\x9E2200", b"\x9E2203"]).unwrap(), "Line 2");
}

//! Each hint about the chips, with a program that raises it and one that nearly does.

use trap15_machine::{HintKind, HintProbes, Machine, NoteKind, Probes, Stop};

use super::rig;

const LISTS: &str = "
ended:  dc.w    color,0,$ffff,$fffe
open:   dc.w    color,0,2,0
gap:    dc.w    color,0,0,0,$ffff,$fffe
in_chip dc.w    bplpt,$07,bplpt+2,0,$ffff,$fffe
in_slow dc.w    bplpt,$c0,bplpt+2,0,$ffff,$fffe";

/// `program` has `@` for the part that differs, and the label `blamed`.
fn check(kind: HintKind, program: &str, wrong: &str, right: &str) {
    for (part, is_raised) in [(wrong, true), (right, false)] {
        let mut guest = rig::start(&program.replace('@', part), LISTS);
        let hints = HintProbes { stop_on: [kind].into(), ..HintProbes::default() };
        guest.amiga.set_probes(&Probes { hints: Some(hints), ..Probes::default() });
        let pc = guest.address("blamed");
        assert_eq!(guest.run(3), if is_raised { Stop::Hint { kind, pc } } else { Stop::Reached });
        assert_eq!(guest.run(3), Stop::Reached);
        let notes = guest.output.notes.iter().filter(|note| note.kind == NoteKind::Hint(kind));
        assert_eq!(notes.count(), usize::from(is_raised));
    }
}

const START_COPPER: &str = "blamed: move.l #@,cop1lc(a5)\n move.w #$8280,dmacon(a5)";

#[test]
fn dma_pointer_outside_chip_ram() {
    let kind = HintKind::DmaOutsideChipRam;
    check(kind, "blamed: move.l #@,aud0(a5)", "$80000", "$7fffe");
    check(kind, START_COPPER, "in_slow", "in_chip");
    let blit =
        " move.l #$c00000,bltapt(a5)\n move.l #@,bltcon0(a5)\nblamed: move.w #66,bltsize(a5)";
    check(kind, blit, "$08000000", "$08000001");
}

#[test]
fn blitter_register_written_while_busy() {
    let program = " clr.l bltcon0(a5)\n move.w #$8240,dmacon(a5)\n move.w #640,bltsize(a5)\n @\nblamed: move.w d0,bltamod(a5)";
    check(HintKind::BlitterBusy, program, "nop", "blitted");
}

#[test]
fn read_of_a_write_only_register() {
    for right in ["move.w dmaconr(a5),d0", "clr.w color(a5)", "tst.w copjmp1(a5)", "tst.w (a5)"] {
        check(HintKind::WriteOnlyRead, "blamed: @", "or.w #1,dmacon(a5)", right);
    }
    check(HintKind::WriteOnlyRead, "blamed: @", "clr.w dmacon(a5)", "move.w #0,dmacon(a5)");
}

#[test]
fn copper_list_with_no_end() {
    check(HintKind::EndlessCopperList, START_COPPER, "open", "ended");
}

#[test]
fn a_gap_in_a_copper_list_is_given_time_to_be_filled() {
    let mut guest = rig::start(&START_COPPER.replace('@', "gap"), LISTS);
    let (kind, pc) = (HintKind::EndlessCopperList, guest.address("blamed"));
    let hints = HintProbes { stop_on: [kind].into(), ..HintProbes::default() };
    guest.amiga.set_probes(&Probes { hints: Some(hints), ..Probes::default() });
    assert_eq!([guest.run(90), guest.run(20)], [Stop::Reached, Stop::Hint { kind, pc }]);
}

#[test]
fn a_program_that_needs_aga_is_told_once() {
    let warnings = |program: &str| {
        let mut guest = rig::start(program, LISTS);
        guest.run(2);
        guest.output.notes.iter().filter(|note| note.text.contains("AGA")).count()
    };
    assert_eq!(warnings(" move.w #3,$1fc(a5)\n move.w #$0210,bplcon0(a5)"), 1);
    assert_eq!(warnings(" move.w #$2000,$106(a5)"), 1);
    assert_eq!(warnings(" move.w #0,$1fc(a5)\n move.w #$0c00,$106(a5)"), 0);
}

//! Cartridges, whose banks have different code at the same addresses.

use trap15_debugger::{
    Breakpoint, Goal, Job, Place, Reason, ReloadContext, ReloadMode, Reloaded, SavedState, Travel,
    finish,
};

use crate::{Drive, Fixture, build};

/// It writes the CRT file itself. `far` calls $8010 in bank A.
const ACME: &str = r#"* = 0
        !text "C64 CARTRIDGE   "
        !byte 0, 0, 0, 64, 1, 0, 0, 19, 0, 1
        !fill 38
!macro chip .bank {
        !text "CHIP"
        !be16 0, $2010, 0, .bank, $8000, $2000
}
        +chip 0
!pseudopc $8000 {
        !word reset, reset
        !byte $c3, $c2, $cd, $38, $30
* = $8010
reset   ldx #far_end - far
-       lda copied - 1,x
        sta far - 1,x
        dex
        bne -
again   lda #1
        jsr far                 ; to one
        lda #9
        jsr far                 ; to nine
        jmp again
copied  !pseudopc $0340 {
far     sta $de00
        jsr $8010               ; in RAM
        lda #0
        sta $de00
        rts
far_end }
* = $a000
}
        +chip 1
!pseudopc $8000 {
* = $8010
one     lda first               ; in one
        sta $02
        rts
first   !byte 11
* = $a000
}
!for bank, 2, 8 { +chip bank : !fill $2000 }
        +chip 9
!pseudopc $8000 {
* = $8010
nine    lda second              ; in nine
        sta $03
        rts
second  !byte 99
        !fill $a000 - *
}
"#;

const KICK: &str = r#".segmentdef Crt [start=0, outBin="game.crt"]
.segmentdef Boot [start=$8000, min=$8000, max=$9fff, fill]
.segmentdef One [start=$8010, min=$8000, max=$9fff, fill]
.segmentdef Nine [start=$8010, min=$8000, max=$9fff, fill]
.segmentdef Ram [start=$0340]
.macro chip(bank) {
        .text "CHIP"
        .byte 0, 0, $20, $10, 0, 0, 0, bank, $80, 0, $20, 0
}
.segment Crt
.encoding "ascii"
        .text "C64 CARTRIDGE   "
        .byte 0, 0, 0, 64, 1, 0, 0, 19, 0, 1
        .fill 38, 0
        chip(0)
        .segmentout [segments="Boot"]
        chip(1)
        .segmentout [segments="One"]
        chip(9)
        .segmentout [segments="Nine"]
.segment Boot
        .word reset, reset
        .byte $c3, $c2, $cd, $38, $30
* = $8010
reset:  ldx #far_end - far
!:      lda copied - 1,x
        sta far - 1,x
        dex
        bne !-
again:  lda #1
        jsr far                 // to one
        lda #9
        jsr far                 // to nine
        jmp again
copied: .segmentout [segments="Ram"]
.segment Ram
far:    sta $de00
        jsr $8010               // in RAM
        lda #0
        sta $de00
        rts
far_end:
.segment One
one:    lda first               // in one
        sta $02
        rts
first:  .byte 11
.segment Nine
nine:   lda second              // in nine
        sta $03
        rts
second: .byte 99
"#;

fn projects() -> [Fixture; 2] {
    [Fixture::named("game.a", ACME), Fixture::named("game.asm", KICK)]
}

#[test]
fn a_line_or_a_label_stops_only_in_its_own_bank_and_a_bare_address_in_any() {
    for project in projects() {
        let at = |address: &str| Breakpoint::at(Place::Address { address: address.into() });
        for (breakpoint, lines) in [
            (project.breakpoint("in nine"), ["in nine"; 3]),
            (at("one"), ["in one"; 3]),
            (at("$09:8010"), ["in nine"; 3]),
            (at("$8010"), ["ldx #far_end", "in one", "in nine"]),
        ] {
            let mut session = project.session();
            session.stop_at(&[breakpoint]);
            for line in lines {
                assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
                assert_eq!(session.line(), project.line(line));
            }
        }
    }
}

#[test]
fn labels_read_their_own_bank_and_count_as_plain_numbers() {
    for project in projects() {
        let mut session = project.session();
        for (expression, value) in [
            ("first.b", 11),
            ("[second].b", 99),
            ("[nine + 6].b", 99),
            ("$01:8016.b", 11),
            ("second", 0x8016),
            ("pc == reset", 1),
        ] {
            assert_eq!(session.value(expression), value, "{expression}");
        }
        let address = session.typed_address("second").unwrap();
        assert_eq!(session.program().hex(address), "09:8016");
        assert_eq!(session.program().describe(address - 1), "nine+5");
    }
}

#[test]
fn steps_calls_and_watchpoints_follow_the_banks() {
    for project in projects() {
        let mut session = project.session();
        let read = Place::Memory { address: "second".into(), length: 1, read: true, write: false };
        session.stop_at(&[Breakpoint::at(read)]);
        let Reason::Watch { pc, .. } = session.go(Goal::Run) else { panic!() };
        assert_eq!(session.program().describe(pc), "nine");
        let program = session.program().clone();
        let calls =
            session.call_stack().into_iter().map(|it| program.locate(it.call).unwrap().line);
        assert!(calls.eq(["in RAM", "to nine"].map(|line| project.line(line))));

        session.stop_at(&[project.breakpoint("to one")]);
        assert_eq!(session.back(Travel::RunBack), Some(Reason::Breakpoint));
        assert_eq!(session.line(), project.line("to one"));
        session.go(Goal::StepOver);
        assert_eq!((session.line(), session.value("$02.b")), (project.line("lda #9"), 11));
        session.back(Travel::StepBackOver);
        assert_eq!(session.line(), project.line("to one"));
    }
}

#[test]
fn a_run_backwards_finds_a_banks_line_in_the_distant_past() {
    let project = Fixture::named("game.a", ACME);
    let mut session = project.session();
    session.run_frames(600);
    session.stop_at(&[project.breakpoint("sta far - 1")]);
    assert_eq!(session.back(Travel::RunBack), Some(Reason::Breakpoint));
    assert_eq!((session.line(), session.value("x")), (project.line("sta far - 1"), 1));
}

#[test]
fn a_change_is_patched_into_its_bank_and_a_saved_state_has_it() {
    for project in projects() {
        let mut session = project.session();
        session.run_frames(90);
        project.edit("byte 99", "byte 77");
        let (build, job, context) =
            (build(&project.main), Job::unlimited(), ReloadContext::default());
        let reloaded =
            finish(session.reload(build, ReloadMode::Live, context, project.host(), &job));
        assert_eq!(reloaded.unwrap(), Reloaded::Patched { bytes: 1 });
        let state = session.save_state().to_bytes().unwrap();

        let mut loaded = project.session();
        assert!(loaded.load_state(&SavedState::from_bytes(&state).unwrap()).unwrap());
        loaded.run_frames(1);
        assert_eq!((loaded.value("$02.b"), loaded.value("$03.b")), (11, 77));
    }
}

//! Slips that can mean only one thing, and the repairs that are offered for them.

use trap15_asm::{Assembly, Fix, Options, Severity};

use crate::{build_files, devpac, easy68k};

/// The first message's fix must turn each source into the other, which draws no message.
#[track_caller]
fn check(build: fn(&str) -> Assembly, cases: &[(&str, &str)]) {
    for &(slip, mended) in cases {
        let built = build(slip);
        let Some(Fix { span, text, .. }) = built.diagnostics.first().and_then(|it| it.fix.clone())
        else {
            panic!("no fix for {slip}\n{}", built.report())
        };
        let line = built.line_text(span.line).unwrap();
        let mut repaired = line.to_owned();
        repaired.replace_range(span.columns(), &text);
        assert_eq!(slip.replace(line, &repaired), mended);
        assert_eq!(build(mended).report(), "", "{mended}");
    }
}

/// The messages, and after them their helps.
fn said(built: &Assembly) -> String {
    let helps = built.diagnostics.iter().filter_map(|it| it.help.as_deref());
    built.report() + &helps.collect::<String>()
}

fn messages(source: &str) -> String {
    said(&easy68k(source))
}

#[test]
fn habits_from_other_processors_and_languages_are_repaired() {
    let cases = [
        (" PUSH D3", " MOVE.L D3,-(SP)"),
        (" pop.w d3 ; back", " move.w (sp)+,d3 ; back"),
        ("work CALL work", "work JSR work"),
        (" RET", " RTS"),
        (" inc d0", " addq.l #1,d0"),
        ("top JNZ top", "top BNE top"),
        (" // a comment", " ; a comment"),
        ("// a comment", "; a comment"),
        (" MOVE.L +(A0),D1", " MOVE.L (A0)+,D1"),
        (" MOVE.L D1,(A2)-", " MOVE.L D1,-(A2)"),
        (" MOVE.L [A0+4],D1", " MOVE.L 4(A0),D1"),
        (" MOVE.L [A0+D0.W],D1", " MOVE.L (A0,D0.W),D1"),
        (" MOVE.W #0x1F,D0", " MOVE.W #$1F,D0"),
        (" DC.B 0b101", " DC.B %101"),
        (" DC.B 21h", " DC.B $21"),
    ];
    check(easy68k, &cases);
    check(devpac, &[cases[0], cases[2], cases[8], cases[10]]);
    for unsure in [" PUSH count", " MOV D0,D1", " XOR D0,D0"] {
        let built = easy68k(unsure);
        assert!(built.diagnostics[0].fix.is_none() && !said(&built).contains("label"), "{unsure}");
    }
}

#[test]
fn slips_of_the_hand_are_repaired() {
    check(
        easy68k,
        &[
            (" MOVE.B #9,DO", " MOVE.B #9,D0"),
            (" move.l (al)+,d2", " move.l (a1)+,d2"),
            (" LEA 4(AO),A1", " LEA 4(A0),A1"),
            (" MOEV D0,D1", " MOVE D0,D1"),
            ("counter NOP\n BRA conter", "counter NOP\n BRA counter"),
            (" MOVE #FF,D0", " MOVE #$FF,D0"),
            (" MOVEQ 5,D0", " MOVEQ #5,D0"),
            (" JSR #$2000", " JSR $2000"),
            (" DC.B 'it's',0", " DC.B 'it''s',0"),
            (" DC.B \"it's\",0", " DC.B 'it''s',0"),
            (" DC.B ‘hi’,0", " DC.B 'hi',0"),
            ("MOVE.W D0,D1", "        MOVE.W D0,D1"),
            (" again NOP", " again: NOP"),
            ("size EQU 40 * 25 ; cells", "size EQU 40*25 ; cells"),
            (" MOVE.W D0 D1 ; copy", " MOVE.W D0,D1 ; copy"),
            (" MOVE.W #4 * 2 + 1,D0", " MOVE.W #4*2+1,D0"),
            ("all REG D0,D1,A0-A2", "all REG D0/D1/A0-A2"),
        ],
    );
    check(devpac, &[(" DC.B 1 ,2", " DC.B 1,2")]);
}

#[test]
fn no_repair_is_offered_where_more_than_one_thing_can_be_meant() {
    for source in [
        "top BRE top",
        " LEA text3,A1\ntext1 DC.B 1\ntext2 DC.B 2",
        " LEA text2,A1\ntext1 DC.B 1",
        " MOVE.W B,D0",
        " BSR FADE",
        " ADD.W $2000,$2002",
        "X EQU $2000\nY EQU $2002\n ADD.W X,Y",
        " MOVE.W [A0-D0],D1",
        " PUSH SR",
        " PUSH.W D0,D1",
        "top JZ D0,top",
        " RET 4",
        " DC.W 1 + 2 + 'a'",
        " MOVE.W D0 to D1, then go on",
    ] {
        let built = easy68k(source);
        assert_eq!(built.diagnostics[0].fix, None, "{source}");
    }
    let said = messages(" LEA text3,A1\ntext1 DC.B 1\ntext2 DC.B 2");
    assert!(said.contains("did you mean `text1` or `text2`?"), "{said}");
}

#[test]
fn two_variables_need_a_register_and_no_hash() {
    let said = messages(" ADD.W X,Y\nX DC.W 1\nY DC.W 1");
    assert!(said.contains("go through a register") && !said.contains("needs #"), "{said}");
    assert!(messages("N EQU 3\n ADD.W N,Y\nY DC.W 1").contains("needs #"));
}

#[test]
fn a_constant_in_second_place_is_sent_to_the_front() {
    assert!(messages(" CMP.W D0,#5").contains("a constant comes first, as in CMP #1,D0"));
}

#[test]
fn code_after_end_is_noticed_but_prose_is_not() {
    let ending = |code: &str, rest: &str| {
        build_files(&format!(" ORG $1000\ngo {code}\n END go\n{rest}"), &[], &Options::default())
    };
    let lost = ending("NOP", "\nextra ADDQ #1,D0\n RTS\n");
    let [warning] = &lost.diagnostics[..] else { panic!("{}", lost.report()) };
    assert!(warning.severity == Severity::Warning && warning.message.contains("line 5"));
    assert!(said(&ending("BSR extra", "extra RTS\n")).contains("defined after END"));
    assert_eq!(
        ending("NOP", "* a note\n move the ship with the keys\n*~Tab size~4~\n").report(),
        ""
    );
}

#[test]
fn a_missing_file_comes_before_the_errors_that_follow_from_it() {
    for directive in ["include", "incbin"] {
        let built = devpac(&format!(" jsr play\n {directive} \"player.s\"\n"));
        assert!(built.diagnostics[0].message.contains("player.s"), "{}", built.report());
    }
}

#[test]
fn correct_code_that_resembles_a_slip_draws_no_warning() {
    for source in [
        " BEQ STOP\n NOP\nSTOP\n SIMHALT",
        "RESET\n NOP\n BRA RESET",
        "spin DBRA D2,spin * spin",
        " BRA.S done * 0011 - both keys\n NOP\ndone NOP",
        " MOVE.W #3,D0 * 3 - the lives",
        " TRAP #15 * 9",
    ] {
        assert_eq!(messages(source), "", "{source}");
    }
    assert!(messages(" NOP\nRTS").contains("first column"));
}

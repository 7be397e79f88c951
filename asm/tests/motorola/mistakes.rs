//! What a beginner is told.

use trap15_asm::{Assembly, ExpansionKind, Options};

use crate::{build_files, devpac, easy68k};

/// Each source must give one error, which underlines this text and says this.
#[track_caller]
fn check(build: fn(&str) -> Assembly, cases: &[(&str, &str, &str)]) {
    for &(source, underlined, says) in cases {
        let built = build(source);
        let [error] = built.errors().collect::<Vec<_>>()[..] else {
            panic!("{source}\n{}", built.report())
        };
        let said = format!("{}; {}", error.message, error.help.as_deref().unwrap_or(""));
        assert!(said.contains(says), "{source}\n{said}");
        assert_eq!(
            &built.line_text(error.span.line).unwrap()[error.span.columns()],
            underlined,
            "{source}"
        );
    }
}

#[test]
fn illegal_operands_are_shown_with_the_legal_ones() {
    check(
        easy68k,
        &[
            (
                " LEA D0,A0",
                "D0",
                "the source can be: (An), d(An), d(An,Xn), address, label(PC), label(PC,Xn)",
            ),
            (" ADD (A0),(A1)", "(A1)", "when the source is (An); go through a register"),
            (" MOVEQ 5,D0", "5", "needs # before it"),
            (" JSR #5", "#5", "leave out the #"),
            (" MOVE.B D0,A0", "A0", "size .B"),
            (" MULU.L D0,D1", "MULU.L", "it can be .W"),
            (" RTS.W", "RTS.W", "takes no size"),
            (" MOVE.Q D0,D1", "MOVE.Q", "not a size"),
            (" ASL D0", "D0", "needs a count"),
            (" ADDI #1,A0", "A0", "cannot have an address register"),
            (" BTST #1,#2", "#2", "cannot have an immediate value"),
            (" MOVEM ALL,-(SP)", "ALL", "defined with REG"),
            (" CLR (D0)", "D0", "only an address register"),
            (" MOVE D0 D1", " ", "two operands"),
            (" MOVEM (A0)+,D0,D1", ",", "only two operands"),
            (" MOVE (PC),D0", "PC)", "address to reach"),
        ],
    );
}

#[test]
fn values_out_of_range_name_the_range() {
    check(
        easy68k,
        &[
            (" MOVE.B #256,D0", "#256", "from -128 to 255, but this is 256 ($100)"),
            (" ADDQ #N,D0\nN EQU 9", "#N", "from 1 to 8"),
            (" DC.B 1,N\nN EQU 300", "N", "from -128 to 255"),
            (" BRA.S L\n DS.B 200\nL", "L", "leave out the .S"),
            (" BRA.S L\nL", "L", "very next instruction"),
            (" DC.W 1/0", "1/0", "division by zero"),
            (" DS.B -1", "DS.B -1", "negative"),
        ],
    );
}

#[test]
fn misspellings_get_suggestions() {
    check(
        easy68k,
        &[
            ("COUNTER NOP\n BRA CONTER", "CONTER", "did you mean `COUNTER`?"),
            (" MOEV D0,D1", "MOEV", "did you mean `move`?"),
            (" MOVE #FF,D0", "FF", "starts with $"),
            (" MOVE #0x10,D0", "0x10", "starts with $"),
            (" MOVE D8,D0", "D8", "D0 to D7"),
            ("A\n.L NOP\nB BRA .L", ".L", "between the two ordinary labels"),
            (" DC.B \"hi\"", "\"", "single quotes"),
            (" MOVE\u{A0}D0,D1", "\u{A0}", "no-break space"),
        ],
    );
}

#[test]
fn misplaced_words_are_explained() {
    check(
        easy68k,
        &[
            ("MOVE.W D0,D1", "MOVE.W", "first column"),
            ("TRAP #15", "TRAP", "first column"),
            (" LOOP NOP\n BRA LOOP", "LOOP", "put a colon"),
            (" M\nM MACRO\n ENDM", "M", "defined further on"),
            (" EQU 5", "EQU", "needs a name"),
            ("L NOP\nL NOP", "L", "line 2 of main"),
            (" DS.B N\nN EQU 1", "N", "earlier line"),
            (" IFEQ N\n ENDC", "N", "not defined"),
            (" IFEQ 1=1\n ENDC", "=", "expected the end"),
            (" DC.W 1.5", ".", "expected the end"),
            (" INCLUDE 'none'", "none", "cannot find"),
            (" FAIL too big", "FAIL too big", "too big"),
        ],
    );
}

#[test]
fn structures_must_match() {
    check(
        easy68k,
        &[
            (" IF <EQ> THEN\n NOP", "IF <EQ> THEN", "has no ENDI"),
            (" WHILE <EQ> DO\n ENDI\n ENDW", "ENDI", "WHILE on line 2 needs its ENDW"),
            (" IF D0 = D1 THEN\n ENDI", "=", "the conditions are"),
            (" IF (A0) <EQ> (A1) THEN\n ENDI", "(A0) <EQ> (A1)", "register or a #value"),
            (
                " IF <EQ> AND <CS> OR <MI> THEN\n ENDI",
                "IF <EQ> AND <CS> OR <MI> THEN",
                "only two parts",
            ),
            (" IFEQ 0\n ELSE\n ENDC", "ELSE", "have no ELSE"),
        ],
    );
}

#[test]
fn a_failed_definition_does_not_fail_its_uses() {
    check(
        easy68k,
        &[
            ("N EQU 1+\n ADDQ #N,D0\n DS.B N", "", "expected a number"),
            ("N EQU MISSING\n ADDQ #N,D0", "MISSING", "not defined"),
        ],
    );
    check(devpac, &[("n = missing\n dc.w n\n dc.w n+1", "missing", "not defined")]);
    assert!(devpac("a = b\nb = a\n dc.w a").report().contains("in terms of itself"));
}

#[test]
fn addresses_that_a_loader_cannot_adjust_are_refused() {
    check(
        devpac,
        &[
            ("l dc.w l", "l", "whole long word"),
            ("l move.w #l>>16,d0", "#l>>16", "once the program is loaded"),
            (" move.w (a0,d0.w*2),d1", "d0.w*2", "needs a 68020"),
            ("a nop\nb assert b-a=4,too short", "b assert b-a=4,too short", "too short"),
        ],
    );
}

#[test]
fn all_errors_come_at_once_in_order() {
    let built = easy68k(" BRA NOWHERE\n BOGUS\n MOVE D0\n DC.B 999");
    assert_eq!(
        built.errors().map(|error| error.span.line.number).collect::<Vec<_>>(),
        [2, 3, 4, 5]
    );
}

#[test]
fn an_error_names_the_macros_and_includes_that_led_to_it() {
    let part = "INNER MACRO\n CLR \\1\n ENDM\nOUTER MACRO\n INNER \\1\n ENDM\n OUTER A0";
    let built =
        build_files(" NOP\n INCLUDE part\n END 0", &[("project/part", part)], &Options::default());
    let error = &built.diagnostics[0];
    let via: Vec<_> =
        error.via.iter().map(|via| (via.kind, via.name.as_str(), via.line.number)).collect();
    use ExpansionKind::{Include, Macro};
    assert_eq!(via, [(Macro, "INNER", 5), (Macro, "OUTER", 7), (Include, "part", 2)]);
    assert_eq!((error.span.line.number, error.site().number), (2, 7));
}

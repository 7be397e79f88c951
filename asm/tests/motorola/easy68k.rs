//! The EASy68K dialect: its bytes, where we depart from the original, and what it lets through.

use trap15_asm::{
    Address, Dialect, Layout, MemoryKind, MemoryRange, MemoryType, Options, Relocation,
    SourceBreakpoint,
};

use crate::{build_files, check, check_warned, code, easy68k};

#[test]
fn expressions_have_the_original_precedence() {
    check(
        easy68k,
        &[
            (" DC.W 1<<2+1,6&3*2,1|2&4,1!2,5^1", "0005 0004 0000 0003 0004"),
            (" DC.W -7/2,-7\\2,--1,~0,-1>>28,1<<33", "FFFD FFFF 0001 FFFF 000F 0002"),
            (
                " DC.L 'a'+0,'abc'+0,''''+0,@17,%11",
                "0000 0061 6162 6300 0000 0027 0000 000F 0000 0003",
            ),
            (" DC.W *,*", "1000 1002"),
            (" DC.B 1\n ORG (*+1)&-2\n DC.B 2", "01FF 02"),
        ],
    );
}

#[test]
fn only_earlier_values_shorten_an_instruction() {
    check(
        easy68k,
        &[
            ("K EQU 1\n MOVE.L #K,D0\n ADDI #K,D0\n SUBA.L #K,A0", "7001 5240 5388"),
            (" MOVE.L #K,D0\n ADD #K,D0\nK EQU 1", "203C 0000 0001 0640 0001"),
            (" MOVE.L #1.L,D0", "203C 0000 0001"),
            ("B BRA B\n BRA F\nF CLR B\n CLR G\nG", "60FE 6000 0002 4278 1000 4279 0000 1010"),
            (" CLR $8000\n CLR $FFFF8000\n CLR 0(A0)", "4279 0000 8000 4278 8000 4268 0000"),
            (" AND #9,D0\n CMP #9,(A0)\n CMP (A0)+,(A1)+", "C07C 0009 0C50 0009 B348"),
            (" DC.W N\nN SET 1\n DC.W N\nN SET 2", "0002 0001"),
        ],
    );
}

#[test]
fn data_aligns_itself_and_leaves_gaps() {
    check(
        easy68k,
        &[
            (" DC.B 1\nW DC.W W", "01FF 1002"),
            (" DC.W 'abc'\n DC.B 'it''s',''", "6162 6300 6974 2773"),
            (" DCB.W 2,V\n DS.B 1\n SIMHALT\nV EQU 7", "0007 0007 FFFF FFFF FFFF"),
            (" OFFSET -4\nA DS.W 1\nB DC.W L\n ORG *\nL DC.W A,B,L", "FFFC FFFE 1000"),
        ],
    );
}

#[test]
fn the_silent_bugs_of_the_original_are_not_copied() {
    check(
        easy68k,
        &[
            ("T MOVE (T+8,PC,D1),D0", "303B 1006"),
            (" IF (A0)+ <GT> (A1)+ THEN.S\n NOP\n ENDI", "B348 6C02 4E71"),
            (" DC.B 1, 'abc'", "0161 6263"),
            (" DC.W 'aé'\n MOVE #'é',D0", "61E9 303C 00E9"),
            (" DC.B 1\n REPEAT\n NOP\n UNTIL <EQ> DO", "01FF 4E71 66FC"),
            ("  L: IF <EQ> THEN.S\n NOP\n ENDI", "6602 4E71"),
            ("M MACRO\n DC.B NARG\n ENDM\n M ;note", "00"),
            (
                "M MACRO\n DC.B \\1,'NARG%d',XNARG\n ENDM\nXNARG EQU 7\n M 'a''b'",
                "6127 624E 4152 4725 6407",
            ),
            ("M MACRO\n IFEQ 1\n IFARG 1\n ENDC\n DC.B 1\n ENDC\n DC.B 2\n ENDM\n M X", "02"),
            ("N SET F\n MOVE.L #N,D0\nF EQU 1", "203C 0000 0001"),
            (" MOVEM D0,(A0);c", "4890 0001"),
            (&format!(" NOP {}RTS", " ".repeat(300)), "4E71"),
        ],
    );
}

#[test]
fn what_the_original_rejects_by_accident_is_accepted() {
    check(
        easy68k,
        &[
            ("L;c\n NOP;c\n CLR D0;c", "4E71 4240"),
            ("POS EQU 2\n CLR (POS,A0)\n CLR ($C,A0)", "4268 0002 4268 000C"),
            (" MOVE ($1000),A0\n MOVE (2+2)(A0),A1", "3078 1000 3268 0004"),
            (" CLR 10(A0, D1)\n MOVE.B #(' '),D0\n DCB.B 2, 1", "4270 100A 103C 0020 0101"),
            ("_R REG D0/SP\n MOVEM _R,(A0)\n CLR (A0,SP)", "4890 8001 4270 F000"),
            ("A EQU B+1\nB EQU 2\n DC.W A", "0003"),
            (" DBLOOP D0 = D0\n NOP\n UNLESS so on", "4E71 51C8 FFFC"),
            (" IF <EQ> THEN.S this and that\n NOP\n ENDI", "6602 4E71"),
            ("D1X EQU 2\n IF D1X <EQ> SP THEN.S\n NOP\n ENDI", "BEF8 0002 6602 4E71"),
            ("G\n.L NOP\n IF <EQ> THEN.S\n NOP\n ENDI\nK EQU 1\n BRA.S .L", "4E71 6602 4E71 60F8"),
        ],
    );
}

#[test]
fn a_local_label_may_be_defined_again_after_a_structure() {
    check(
        easy68k,
        &[("G\n.L BRA .L\n IF <EQ> THEN.S\n NOP\n ENDI\n.L BRA .L", "60FE 6602 4E71 60FE")],
    );
    assert!(easy68k("G\n.L NOP\nA EQU 1\n BRA .L\nB EQU 2\n.L NOP").has_errors());
}

#[test]
fn a_name_may_be_defined_again_with_the_same_value() {
    check(easy68k, &[("K EQU 1\nK EQU 1\nL EQU $1000\nL DC.W K,L", "0001 1000")]);
}

#[test]
fn legal_traps_keep_their_bytes_and_warn() {
    check_warned(
        easy68k,
        &[
            (" NOP\nRTS", "4E71", "first column"),
            (" DC.W 1 + 2", "0001", "read as a comment"),
            (" MOVEQ #200,D0", "70C8", "negative"),
            (" MOVE 2(PC),D0", "303A F000", "address to reach"),
            (" DC.B 1\nL\n NOP", "01FF 4E71", "odd address"),
            (
                " IF.L <EQ> AND D0 <EQ> D1 THEN.S\n NOP\n ENDI",
                "6606 B041 6602 4E71",
                "second comparison",
            ),
            (" DCB.B 2,$1FF", "FFFF", "low byte"),
            (" BTST #$100,D0", "0800 0000", "bit number"),
            (" DC.W 1,2\n ORG $1002\n DC.W 3", "0001 0003", "overwrites"),
            (" DBLOOP D0 = D0\n NOP\n UNLESS <EQ>", "4E71 56C8 FFFC", "ends early"),
            (" DC.W 1, 'a'", "0001 6100", "other bytes"),
            (" DC.B 'aπ'", "613F", "character set"),
            (" DC.L $123456789", "2345 6789", "32 bits"),
        ],
    );
}

#[test]
fn slips_that_the_original_overlooks_keep_their_bytes() {
    check(easy68k, &[(" MOVEM.L (SP)+, D2/A6,", "4CDF 4004"), (" DC.W 5 * 10", "0005")]);
    check_warned(
        easy68k,
        &[
            ("R REG D0,D6\n MOVEM R,(A0)", "4890 0001", "ends at this comma"),
            ("A_B EQU 4\n CLR (A _B)", "4278 0004", "read as `A_B`"),
            (" MOVE.   #1,D0", "303C 0001", "no size"),
        ],
    );
}

#[test]
fn macros_paste_their_arguments() {
    check(
        easy68k,
        &[
            ("M MACRO\n MOVE.\\0 \\1,\\2\n ENDM\n M.L <4(A0,D0)>, D1\n M D0,D1", "2230 0004 3200"),
            ("M MACRO\nL\\@ BRA L\\@\n ENDM\n M\n M\n DC.W L_2", "60FE 60FE 1002"),
            ("M MACRO\n DC.B '\\1'\n ENDM\n M ab", "4142"),
            ("M MACRO\n DC.B NARG,\\3\n ENDM\n M 1,\n& '',3", "0303"),
            ("M MACRO\n IFEQ \\1\n MEXIT\n ENDC\n DC.B \\1\n M \\1-1\n ENDM\n M 2", "0201"),
            (
                "M MACRO\n IFC '\\1',''\n DC.B 1\n ENDC\n IFNC \\1,x\n DC.B 2\n ENDC\n ENDM\n M\n M X",
                "0102",
            ),
        ],
    );
}

#[test]
fn structures_expand_to_compares_and_branches() {
    check(
        easy68k,
        &[
            (
                " IF.B #5 <LT> (A0) THEN\n NOP\n ELSE.S\n RTS\n ENDI",
                "0C10 0005 6F00 0006 4E71 6002 4E75",
            ),
            (" WHILE <CS> OR D0 <EQ> D1 DO.S\n NOP\n ENDW", "6504 B041 6604 4E71 60F6"),
            (" FOR.L D1 = #9 DOWNTO D2 BY #2 DO.S\n NOP\n ENDF", "7209 6004 4E71 5581 B282 6CF8"),
        ],
    );
}

#[test]
fn includes_are_found_as_on_windows_from_the_main_folder() {
    let others = [
        ("project/Lib/My File.x68", " INCBIN lib\\DATA.bin\t;c\r\n END 2\r\n"),
        ("project/lib/data.BIN", "abc"),
    ];
    let built = build_files(
        "\u{FEFF} INCLUDE 'LIB\\my file.X68'\r\n never read",
        &others,
        &Options::default(),
    );
    assert_eq!(
        (code(&built).as_str(), built.program.start),
        ("6162 63", Some(Address::absolute(2)))
    );
}

#[test]
fn old_line_ends_and_end_of_file_marks_are_understood() {
    assert_eq!(code(&build_files(" NOP\r RTS\r END 0\r", &[], &Options::default())), "4E71 4E75");
    assert_eq!(code(&build_files(" NOP\r\n\x1A junk", &[], &Options::default())), "4E71");
}

#[test]
fn directives_speak_to_the_simulator() {
    let built = easy68k(
        " MEMORY READ 1,2\n MEMORY ROM 3,$1000004\n OPT BIT\n NOP\n*[Sim68K]break\n DC.W 0\n NOP",
    );
    let range = |kind, first, last| MemoryRange { kind, first, last };
    assert_eq!(
        built.program.memory_map,
        [range(MemoryKind::Rom, 3, 4), range(MemoryKind::Read, 1, 2)]
    );
    let simulator = built.program.simulator;
    assert_eq!((simulator.bit_fields, simulator.simhalt_off), (true, false));
    assert_eq!(built.program.breakpoints, [SourceBreakpoint::before(Address::absolute(0x1004))]);
}

#[test]
fn nowar_hides_warnings_from_its_line_on() {
    let built = easy68k(" MOVEQ #K,D0\n OPT NOWAR\n MOVEQ #K,D1\nK EQU 200");
    assert_eq!(built.diagnostics.iter().map(|said| said.span.line.number).collect::<Vec<_>>(), [2]);
}

#[test]
fn the_usual_origin_is_set_aside_for_the_amiga_unless_it_is_needed() {
    let options = Options { layout: Layout::Relocatable, ..Options::new(Dialect::Easy68k) };
    let built = build_files(" ORG $1000\nD DC.W 1\nS RTS\n END S", &[], &options);
    let [entry, main] = built.program.sections() else { panic!() };
    assert_eq!(
        (code(&built).as_str(), &main.bytes[..]),
        ("4EF9 0000 0002", &[0, 1, 0x4E, 0x75][..])
    );
    assert_eq!(entry.relocations, [Relocation { offset: 2, target: 1 }]);
    assert_eq!(built.symbol("S").unwrap().address(), Address { section: Some(1), offset: 2 });
    assert_eq!(built.program.origin, Some(0x1000));
    assert_eq!(code(&build_files(" ORG $1000\nS DC.W S\n END S", &[], &options)), "1000");
}

#[test]
fn a_source_without_org_is_relocatable_for_the_amiga() {
    let options = Options { layout: Layout::Relocatable, ..Options::new(Dialect::Easy68k) };
    let built = build_files("S LEA S,A0\n BRA S\n END S", &[], &options);
    assert_eq!(code(&built), "41F9 0000 0000 60F8");
    let section = &built.program.sections()[0];
    assert_eq!(
        (section.memory, &section.relocations[..]),
        (MemoryType::Chip, &[Relocation { offset: 2, target: 0 }][..])
    );
    let placed = build_files(" ORG $2000\nS LEA S,A0\n END S", &[], &options);
    assert_eq!(
        (code(&placed).as_str(), placed.program.start),
        ("41F8 2000", Some(Address::absolute(0x2000)))
    );
}

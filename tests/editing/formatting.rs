//! The formatter's layout in each dialect, and that it never changes a program.

use std::path::Path;

use trap15_analysis::{TabStops, apply_changes, format};
use trap15_asm::{Dialect, MemoryFiles, Options, Program};

fn formatted(dialect: Dialect, source: &str) -> String {
    apply_changes(source, &format(dialect, source, TabStops::Every(8)))
}

#[track_caller]
fn check(dialect: Dialect, source: &str, expected: &str) {
    let result = formatted(dialect, source);
    assert!(result == expected, "it gave\n{result}");
    assert_eq!(formatted(dialect, expected), expected);
}

const EASY68K: &str = "* Banner   stays\n\
N EQU 3 ; rounds\n\
LONGER_NAME  EQU   4\n\
\n\
say MACRO\n\
\x20DC.B \\1\n\
\x20ENDM\n\
\n\
\x20ORG $1000  \n\
start MOVEQ #N,D0 how many\n\
\x20                 ; of them\n\
\x20 loop: IF.W D0 <GT> #1 THEN\n\
\x20SUBQ.W #1,D0;down\n\
\x20ELSE\n\
\x20* nothing left\n\
\x20SIMHALT\n\
\x20ENDI\n\
\x20say <'a ;  b'>\n\
\x20END start\n\
\x20 notes   after the end\n";

#[test]
fn easy68k_gets_four_columns_and_indented_structures() {
    let expected = "\
* Banner   stays
N           EQU     3           ; rounds
LONGER_NAME EQU     4

say     MACRO
        DC.B    \\1
        ENDM

        ORG     $1000
start   MOVEQ   #N,D0           how many
                                ; of them
loop:   IF.W    D0 <GT> #1 THEN
            SUBQ.W  #1,D0       ;down
        ELSE
            * nothing left
            SIMHALT
        ENDI
        say     <'a ;  b'>
        END     start
  notes   after the end
";
    check(Dialect::Easy68k, EASY68K, expected);
}

const DEVPAC: &str = "size=4\n\tsection  code,code\nmain: move.l #size,d0 ; four\n\tmoveq #0,d1\n\
\tlea text(pc),a0\n  rts\n\trem\n any   words\n\terem\n\tttl A   title\ntext dc.b \"a  b\",0\n";

#[test]
fn a_file_that_is_indented_with_tabs_keeps_them() {
    let expected = "size\t= 4\n\tsection\tcode,code\nmain:\tmove.l\t#size,d0\t; four\n\
        \tmoveq\t#0,d1\n\tlea\ttext(pc),a0\n\trts\n\trem\n any   words\n\terem\n\
        \tttl\tA   title\ntext\tdc.b\t\"a  b\",0\n";
    check(Dialect::Devpac, DEVPAC, expected);
    check(Dialect::Kick, "a: {\nb:\n\tnop\n}", "a: {\n\tb:\n\t\tnop\n}");
}

const ACME: &str = "  border=$d020\n  * = $1000\n!macro flash {\ninc   border ; once\n}\n\
\x20 start ldx #0\n- +flash\n!for i, 1, 2 {\nnop : nop\n} \n!if 1 {\nnop\n} else {\nbrk\n}\n bne -\n";

#[test]
fn acme_keeps_its_labels_in_the_first_column() {
    let expected = "\
border  = $d020
* = $1000
!macro flash {
        inc border      ; once
}
start   ldx #0
-       +flash
        !for i, 1, 2 {
            nop : nop
        }
        !if 1 {
            nop
        } else {
            brk
        }
        bne -
";
    check(Dialect::Acme, ACME, expected);
}

const KICK: &str = "  .const BORDER = $d020\n.function twice(n) {\n.var m = n\n.return m*2\n}\n\
*=$1000\nplayer:{\nmove:   {\nldx #twice(1) // two\n!:\n.for (var i=0; i<2; i++) {\ninc   BORDER\n}\n\
bne !-\n/* some\n  words */\nrts\n}\n}\n.print max(1,\n           2)\n";

#[test]
fn kick_indents_its_scopes() {
    let expected = "\
.const BORDER = $d020
.function twice(n) {
    .var m = n
    .return m*2
}
*=$1000
player: {
    move: {
            ldx #twice(1)       // two
        !:
            .for (var i=0; i<2; i++) {
                inc BORDER
            }
            bne !-
/* some
  words */
            rts
    }
}
.print max(1,
           2)
";
    check(Dialect::Kick, KICK, expected);
}

#[test]
fn the_column_that_most_instructions_have_is_kept() {
    let source = "                nop\n                nop\n nop\nend rts\n";
    let expected =
        "                nop\n                nop\n                nop\nend             rts\n";
    check(Dialect::Devpac, source, expected);
}

#[test]
fn a_word_that_the_assembler_complains_of_stays_where_it_is() {
    for (dialect, source) in [(Dialect::Easy68k, "MOVE.W  D0,D1\n"), (Dialect::Acme, "  inxx\n")] {
        check(dialect, source, source);
    }
}

/// The program, and the lines that have errors.
fn assemble(dialect: Dialect, source: &str) -> (Program, Vec<u32>) {
    let main = Path::new("main");
    let files = MemoryFiles::new().with(main, source);
    let assembly = trap15_asm::assemble(main, &Options::new(dialect), &files);
    let errors = assembly.errors().map(|error| error.span.line.number).collect();
    (assembly.program, errors)
}

/// Lines in which a space, or the lack of one, may matter.
#[rustfmt::skip]
const MOTOROLA_LINES: &[&str] = &[
    " dc.b 'a  b ; c', 1 , 2", " dc.w 1 + 2", " dc.l * ; here", " dc.w (1 + 2)*3 *times", " say 'x;y'",
    " say <1, 2> ; z", " say <'p ; q'>", " say 1,", "& 2", "a1x*c", " nop * rest", " nop;c", " b2: nop",
    "c3:nop", "  d4 = 5", "e5=6;f", " move#1,d0", " ifeq 0", " endc", "ENDC", "*[sim68k]break",
    " dc.b \"it's  so\" it's", " dc.b 'open  ", " moveq #1,d0 'quoted  remark'", " rept 2", " endr",
    " WHILE D0 <NE> #0 DO loop", " ENDW", " iif 1 nop", "é nop", " dc.b 1\u{A0}", "", "   ",
];
#[rustfmt::skip]
const MOS_LINES: &[&str] = &[
    "lda #1", " lda#2", "a1 nop", " b2: nop", "c3:nop", "+ nop", "+", " bne +", "-nop", " d4 = 5", "e5=6",
    " !text \"a  ; b\" ; c", " .text \"a  // b\" // c", "nop : nop", "nop; nop", " lda #';' ;d", " lda #' '",
    "!if 1 { nop }", ".if (true) { nop }", ".if (false) nop", "else brk", "{", "}", "/* a */ nop", "/*",
    "*/", " lda f6:#0", "!: nop", " bne !-", ".byte 1,", "  2", " top", "top", "g7+2 = 1", "", "   ",
];

/// `source` with more lines in it, and other amounts of space.
fn disturbed(source: &str, extra: &[&str], random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<_> = source.lines().collect();
    for _ in 0..random.usize(..5) {
        lines
            .insert(random.usize(lines.len() / 2..lines.len()), extra[random.usize(..extra.len())]);
    }
    let usual = [" ", "\t", "    ", "        "][random.usize(..4)];
    let mut respace = |character: char| match character {
        ' ' | '\t' if random.u8(..4) == 0 => [" ", "\t", "   ", " \t "][random.usize(..4)].into(),
        ' ' | '\t' => usual.into(),
        other => other.to_string(),
    };
    lines.join("\n").chars().map(&mut respace).collect()
}

#[test]
fn formatting_keeps_the_program_and_a_second_time_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(15);
    let devpac = format!("say macro\n dc.b \\1\n endm\n{DEVPAC}");
    for (dialect, source, extra) in [
        (Dialect::Easy68k, EASY68K, MOTOROLA_LINES),
        (Dialect::Devpac, &devpac, MOTOROLA_LINES),
        (Dialect::Acme, ACME, MOS_LINES),
        (Dialect::Kick, KICK, MOS_LINES),
    ] {
        let mut without_errors = 0;
        for _ in 0..1500 {
            let before = disturbed(source, extra, &mut random);
            let after = formatted(dialect, &before);
            let words = |text: &str| text.replace([' ', '\t'], "");
            let built = assemble(dialect, &before);
            assert!(words(&before) == words(&after), "{before}\nbecame\n{after}");
            assert!(built == assemble(dialect, &after), "{before}\nbecame\n{after}");
            let again = formatted(dialect, &after);
            assert!(again == after, "{after}\nbecame\n{again}");
            without_errors += usize::from(built.1.is_empty());
        }
        assert!(without_errors > 200, "{dialect:?}: only {without_errors} programs were right");
    }
}

//! Sources of any length, in the style of real programs, for timing assemblers.

use trap15_asm::Dialect;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// Most lines are macro calls, some of them nested.
    Macros,
}

/// In a routine, `{n}` is its number, `{other}` that of one anywhere in the program, and `{k}` a
/// number from 1 to 100.
const M68000_PLAIN: &str = "\
; Adds up a table, and clamps the sum.
COUNT_{n}       equ     {k}
routine_{n}:
        movem.l d2-d4/a2,-(sp)
        lea     table_{n},a2
        move.w  #COUNT_{n}-1,d2
        moveq   #0,d4
.next:  move.w  (a2)+,d3                ; the next entry
        beq     .skip
        add.w   4(a0,d3.w),d4
        cmp.w   #LIMIT*2+{k},d4
        ble.s   .skip
        jsr     routine_{other}
.skip:  dbra    d2,.next
        move.l  d4,total_{n}
        movem.l (sp)+,d2-d4/a2
        rts
table_{n}:      dc.w    {k},$1F40,-12,COUNT_{n}<<2,%1010,0
total_{n}:      dc.l    routine_{other}
        dc.b    'some text',0
";

const M68000_MACROS: &str = "\
copy    macro
        move.\\0 \\1,\\2
        endm
wait    macro
        moveq   #\\1,d7
wait\\@: dbra    d7,wait\\@
        endm
plot    macro
        copy.w  #\\1,d1
        copy.w  \\2,d2
        ifgt    \\1-50
        addq.w  #1,d1
        endc
        jsr     \\3
        endm
";

const M68000_CALLS: &str = "\
routine_{n}:
        copy.l  d0,-(sp)
        plot    {k},d3,routine_{other}
        wait    {k}
        rts
";

const MOS6510_PLAIN: &str = "\
; Adds up a table, and clamps the sum.
!zone routine_{n}
COUNT_{n} = {k}
routine_{n}
        lda #<table_{n}
        sta $fb
        ldx #COUNT_{n}-1
.next   lda table_{n},x         ; the next entry
        beq .skip
        clc
        adc ($fb),y
        cmp #LIMIT*2+{k}
        bcc .skip
        jsr routine_{other}
.skip   dex
        bpl .next
        rts
table_{n} !byte {k},$1f,-12,COUNT_{n}<<1,%1010,0
        !word routine_{other}
        !text \"some text\",0
";

const MOS6510_MACROS: &str = "\
!macro poke .address, .value {
        lda #.value
        sta .address
}
!macro wait .count {
        ldx #.count
-       dex
        bne -
}
!macro plot .x, .target {
        +poke $d000, .x
        !if .x > 50 {
                inc $d010
        }
        jsr .target
}
";

const MOS6510_CALLS: &str = "\
routine_{n}
        +poke $d020, {k}
        +plot {k}, routine_{other}
        +wait {k}
        rts
";

const KICK_PLAIN: &str = "\
// Copies a table, and clamps each value.
routine_{n}: {
        .label count = {k}
        ldx #count - 1
!next:  lda table,x             // the next entry
        cmp #LIMIT * 2 + 1
        bcc !+
        jsr routine_{other}
!:      sta $0400 + {k},x
        dex
        bpl !next-
        rts
table:  .byte {k}, $1f, <routine_{other}.table, %1010
        .text \"some text\"
}
";

const KICK_MACROS: &str = "\
.pseudocommand poke address : value {
        lda value
        sta address
}
.macro Plot(x, target) {
        poke $d000 : #x
        .if (x > 50) inc $d010
        jsr target
}
";

const KICK_CALLS: &str = "\
routine_{n}:
        poke $d020 : #{k}
        Plot({k}, routine_{other})
        rts
";

/// Sources that spend their time in Kick Assembler's script language, each with what it makes.
pub const KICK_SCRIPTS: [(&str, &str); 2] = [
    (
        "a table of 64 KB",
        "*=0\n.fill $10000, 128 + 60*sin(toRadians(i*360/256)) + 60*cos(i/700)\n",
    ),
    (
        "a fractal as a bitmap",
        "\
.function escapes(a, b) {
    .var x = 0; .var y = 0
    .for (var n = 0; n < 16; n++) {
        .var next = x*x - y*y + a
        .eval y = 2*x*y + b; .eval x = next
        .if (x*x + y*y > 4) .return n & 1
    }
    .return 0
}
.function row(cell, line) {
    .var bits = 0
    .for (var p = 0; p < 8; p++)
        .eval bits = bits << 1 | escapes((mod(cell, 40)*8 + p)/100 - 2.2, (floor(cell/40)*8 + line)/100 - 1)
    .return bits
}
.fill 8000, row(i >> 3, i & 7)
",
    ),
];

/// A long 6510 program does not fit in memory, so it is made of overlays.
const ROUTINES_PER_OVERLAY: usize = 1000;

pub fn source(dialect: Dialect, style: Style, lines: usize) -> String {
    let (start, end) = match dialect {
        Dialect::Easy68k => ("LIMIT equ 50\n org $1000\n", " end routine_0\n"),
        Dialect::Devpac => ("LIMIT equ 50\n section main,code\n", ""),
        Dialect::Acme => ("LIMIT = 50\n", ""),
        Dialect::Kick => (".const LIMIT = 50\n", ""),
    };
    let (macros, routine) = match (dialect, style) {
        (Dialect::Acme, Style::Plain) => ("", MOS6510_PLAIN),
        (Dialect::Acme, Style::Macros) => (MOS6510_MACROS, MOS6510_CALLS),
        (Dialect::Kick, Style::Plain) => ("", KICK_PLAIN),
        (Dialect::Kick, Style::Macros) => (KICK_MACROS, KICK_CALLS),
        (_, Style::Plain) => ("", M68000_PLAIN),
        (_, Style::Macros) => (M68000_MACROS, M68000_CALLS),
    };
    let routines = lines / routine.lines().count();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = [start, macros].concat();
    for number in 0..routines {
        match dialect {
            _ if number % ROUTINES_PER_OVERLAY != 0 => {}
            Dialect::Acme => text += "* = $1000, overlay, invisible\n",
            Dialect::Kick if number > 0 => text += &format!(".segment Part{number} []\n"),
            _ => {}
        }
        let fields =
            [("{n}", number), ("{other}", rng.usize(..routines)), ("{k}", rng.usize(1..=100))];
        text += &fields.iter().fold(routine.to_owned(), |text, (field, value)| {
            text.replace(field, &value.to_string())
        });
    }
    text + end
}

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

/// A long 6510 program does not fit in memory, so it is made of overlays.
const ROUTINES_PER_OVERLAY: usize = 1000;

pub fn source(dialect: Dialect, style: Style, lines: usize) -> String {
    let (start, end) = match dialect {
        Dialect::Easy68k => ("LIMIT equ 50\n org $1000\n", " end routine_0\n"),
        Dialect::Devpac => ("LIMIT equ 50\n section main,code\n", ""),
        Dialect::Acme => ("LIMIT = 50\n", ""),
    };
    let (macros, routine) = match (dialect, style) {
        (Dialect::Acme, Style::Plain) => ("", MOS6510_PLAIN),
        (Dialect::Acme, Style::Macros) => (MOS6510_MACROS, MOS6510_CALLS),
        (_, Style::Plain) => ("", M68000_PLAIN),
        (_, Style::Macros) => (M68000_MACROS, M68000_CALLS),
    };
    let routines = lines / routine.lines().count();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = [start, macros].concat();
    for number in 0..routines {
        if dialect == Dialect::Acme && number % ROUTINES_PER_OVERLAY == 0 {
            text += "* = $1000, overlay, invisible\n";
        }
        let fields =
            [("{n}", number), ("{other}", rng.usize(..routines)), ("{k}", rng.usize(1..=100))];
        text += &fields.iter().fold(routine.to_owned(), |text, (field, value)| {
            text.replace(field, &value.to_string())
        });
    }
    text + end
}

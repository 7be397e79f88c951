| The arithmetic that a 68000 lacks, under the names by which GCC calls it.
| Each takes its operands on the stack, answers in d0, and changes only d0, d1, a0 and a1.

| Naming the file keeps the assembler from recording lines, so that a step passes these routines.
        .file   1 "arithmetic.s"
        .text
        .globl  __mulsi3, __muldi3, __udivsi3, __umodsi3, __divsi3, __modsi3

| The product of the high words lies wholly beyond 32 bits, so three products do.
__mulsi3:
        move.w  4(%sp),%d0
        mulu.w  10(%sp),%d0
        move.w  6(%sp),%d1
        mulu.w  8(%sp),%d1
        add.w   %d1,%d0
        swap    %d0
        clr.w   %d0
        move.w  6(%sp),%d1
        mulu.w  10(%sp),%d1
        add.l   %d1,%d0
        rts

| For a long long, whose low half goes in d1. GCC also sizes arrays of variable length with it.
__muldi3:
        movem.l %d2-%d5,-(%sp)
        movem.l 20(%sp),%d2-%d5
        moveq   #0,%d0
        moveq   #0,%d1
1:      lsr.l   #1,%d4
        roxr.l  #1,%d5
        bcc.s   2f
        add.l   %d3,%d1
        addx.l  %d2,%d0
2:      add.l   %d3,%d3
        addx.l  %d2,%d2
        tst.l   %d5
        bne.s   1b
        tst.l   %d4
        bne.s   1b
        movem.l (%sp)+,%d2-%d5
        rts

__udivsi3:
        movem.l 4(%sp),%d0-%d1
        bra.s   divide

__umodsi3:
        movem.l 4(%sp),%d0-%d1
        bsr.s   divide
        move.l  %d1,%d0
        rts

| The quotient is negative if the signs differ.
__divsi3:
        movem.l 4(%sp),%d0-%d1
        bsr.s   divide_magnitudes
        move.b  8(%sp),%d1
        eor.b   %d1,4(%sp)              | a function may change its own arguments
        bra.s   negate_if_minus

| The remainder has the sign of the dividend.
__modsi3:
        movem.l 4(%sp),%d0-%d1
        bsr.s   divide_magnitudes
        move.l  %d1,%d0
        tst.b   4(%sp)
negate_if_minus:
        bpl.s   1f
        neg.l   %d0
1:      rts

divide_magnitudes:
        tst.l   %d0
        bpl.s   1f
        neg.l   %d0
1:      tst.l   %d1
        bpl.s   divide
        neg.l   %d1

| Divides d0 by d1, without signs: the quotient in d0, the remainder in d1.
divide: movem.l %d2-%d3,-(%sp)
        move.l  %d1,%d2
        cmp.l   #0xFFFF,%d2
        bhi.s   wide_divisor
        moveq   #0,%d1                  | long division, with words for digits
        swap    %d0
        move.w  %d0,%d1
        divu.w  %d2,%d1
        move.w  %d1,%d0
        swap    %d0
        move.w  %d0,%d1
        divu.w  %d2,%d1
        move.w  %d1,%d0
        clr.w   %d1
        swap    %d1
        bra.s   divided

| The quotient fits in a word, so the dividend's high word is the first remainder.
wide_divisor:
        move.l  %d0,%d1
        clr.w   %d1
        swap    %d1
        swap    %d0
        clr.w   %d0
        moveq   #15,%d3
1:      add.l   %d0,%d0
        addx.l  %d1,%d1
        cmp.l   %d2,%d1
        bcs.s   2f
        sub.l   %d2,%d1
        addq.w  #1,%d0
2:      dbra    %d3,1b
divided:
        movem.l (%sp)+,%d2-%d3
        rts

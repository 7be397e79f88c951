| AmigaDOS calls a program's first byte, and takes d0 as its result. The loader has cleared the
| variables that start as zero.

        .text
        .globl  _start
_start: movem.l %d2-%d7/%a2-%a6,-(%sp)
        jsr     main
        movem.l (%sp)+,%d2-%d7/%a2-%a6
        rts

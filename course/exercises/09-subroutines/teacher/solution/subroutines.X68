* Subroutines.

        ORG     $1000
start:  move.l  #1071,d0
        move.l  #462,d1
        bsr     gcd
        move.l  d0,d1
        moveq   #3,d0
        trap    #15
        SIMHALT

* In: d0.l and d1.l. Out: d0.l = their greatest common divisor.
gcd:
        move.l  d1,-(sp)
.again: divu    d1,d0
        clr.w   d0
        swap    d0              ; the remainder
        exg     d0,d1
        tst.l   d1
        bne     .again
        move.l  (sp)+,d1
        rts

        END     start

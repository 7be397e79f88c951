* The stack and recursion.

        ORG     $1000
start:  move.w  #10,-(sp)
        bsr     fibonacci
        addq.l  #2,sp
        move.l  d0,d1
        moveq   #3,d0
        trap    #15
        SIMHALT

N       equ     8               ; where the argument is, from a6

* In: a word on the stack. Out: d0.l = that Fibonacci number.
fibonacci:
        link    a6,#0
        move.l  d1,-(sp)
        clr.l   d0
        move.w  N(a6),d0
        cmp.w   #2,d0
        bcs     .done
        subq.w  #1,d0
        move.w  d0,-(sp)
        bsr     fibonacci
        move.l  d0,d1
        subq.w  #1,(sp)
        bsr     fibonacci
        addq.l  #2,sp
        add.l   d1,d0
.done:  move.l  (sp)+,d1
        unlk    a6
        rts

        END     start

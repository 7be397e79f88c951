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
        ; Your code goes here.
        unlk    a6
        rts

        END     start

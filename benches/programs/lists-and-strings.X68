* Makes up words, keeps them in a sorted linked list, then reverses the list and hashes it.
* Ends with a checksum in D0.

WORDS   EQU     400
PASSES  EQU     220

* A node
NEXT    EQU     0
TEXT    EQU     4
NODE    EQU     20

        ORG     $1000
start   MOVEQ   #0,D0
        MOVEQ   #1,D6                   the random state
        MOVE.W  #PASSES-1,D7
pass    CLR.L   head
        LEA     pool,A4
        MOVE.W  #WORDS-1,D5
add     LEA     scratch,A0
        BSR     invent
        LEA     scratch,A0
        LEA     TEXT(A4),A1
copy    MOVE.B  (A0)+,(A1)+
        BNE     copy
        BSR     insert
        LEA     NODE(A4),A4
        DBRA    D5,add
        BSR     reverse
        BSR     hash
        DBRA    D7,pass
        SIMHALT

* Writes a word of 4 to 11 letters from a small alphabet at A0.
invent  BSR     random
        MOVEQ   #7,D2
        AND.W   D1,D2
        ADDQ.W  #3,D2
.letter BSR     random
        AND.B   #3,D1
        ADD.B   #'a',D1
        MOVE.B  D1,(A0)+
        DBRA    D2,.letter
        CLR.B   (A0)
        RTS

random  MULU    #25173,D6
        ADD.W   #13849,D6
        MOVE.W  D6,D1
        LSR.W   #8,D1
        RTS

* Links the node at A4 into its place.
insert  LEA     head,A2
.look   MOVE.L  NEXT(A2),D1
        BEQ     .here
        MOVEA.L D1,A3
        LEA     TEXT(A3),A0
        LEA     TEXT(A4),A1
        BSR     compare
        BLS     .here
        MOVEA.L A3,A2
        BRA     .look
.here   MOVE.L  D1,NEXT(A4)
        MOVE.L  A4,NEXT(A2)
        RTS

* Sets the flags from the string at A1 less the string at A0.
compare CMPM.B  (A0)+,(A1)+
        BNE     .done
        TST.B   -1(A0)
        BNE     compare
.done   RTS

reverse MOVE.L  head,D1
        SUBA.L  A1,A1
.turn   MOVEA.L D1,A0
        MOVE.L  NEXT(A0),D1
        MOVE.L  A1,NEXT(A0)
        MOVEA.L A0,A1
        TST.L   D1
        BNE     .turn
        MOVE.L  A1,head
        RTS

hash    MOVEA.L head,A2
.word   LEA     TEXT(A2),A0
.letter MOVE.B  (A0)+,D1
        BEQ     .next
        ROL.L   #3,D0
        EOR.B   D1,D0
        BRA     .letter
.next   MOVEA.L NEXT(A2),A2
        MOVE.L  A2,D1
        BNE     .word
        RTS

head    DS.L    1
scratch DS.B    16
pool    DS.B    WORDS*NODE
        END     start

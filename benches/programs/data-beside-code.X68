* Bouncing particles, written as students do: each routine has its variables straight after its
* last instruction. Ends with a checksum in D0.

COUNT   EQU     32
FRAMES  EQU     50000
PASSES  EQU     3

        ORG     $1000
start   LEA     balls,A0
        MOVEQ   #COUNT-1,D1
place   BSR     random
        AND.W   #511,D2
        MOVE.W  D2,(A0)+
        AND.W   #7,D2
        ADDQ.W  #1,D2
        MOVE.W  D2,(A0)+
        DBRA    D1,place
        MOVEQ   #PASSES-1,D6
pass    MOVE.W  #FRAMES,left
frame   LEA     balls,A0
        MOVEQ   #COUNT-1,D7
ball    BSR     travel
        BSR     random
        BSR     tally
        ADDQ.L  #4,A0
        DBRA    D7,ball
        SUBQ.W  #1,left
        BNE     frame
        DBRA    D6,pass
        MOVE.L  total,D0
        ADD.L   bounces,D0
        ADD.L   calls,D0
        SIMHALT
left    DS.W    1

* Moves the ball at A0: a position and a speed.
travel  MOVE.W  2(A0),D1
        ADD.W   D1,(A0)
        CMPI.W  #640,(A0)
        BLO     .inside
        SUB.W   D1,(A0)
        NEG.W   2(A0)
        ADDQ.L  #1,bounces
.inside MOVE.W  (A0),lastX
        RTS
lastX   DS.W    1
bounces DC.L    0
balls   DS.W    2*COUNT

random  MOVE.L  seed,D2
        ROL.L   #7,D2
        ADD.L   #$9E3779B9,D2
        MOVE.L  D2,seed
        RTS
seed    DC.L    1

tally   EOR.W   D2,lastX
        MOVE.W  lastX,D2
        ADD.L   D2,total
        ADDQ.L  #1,calls
        RTS
calls   DC.L    0
total   DC.L    0
        END     start

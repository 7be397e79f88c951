* A bytecode interpreter. It dispatches through a table of offsets, and calls its arithmetic
* through a table of addresses. The bytecode is random. Ends with a checksum in D0.

LENGTH  EQU     1024
PASSES  EQU     12000

        ORG     $1000
start   LEA     bytecode,A0
        MOVE.W  #LENGTH-1,D1
        MOVEQ   #7,D2
compose MULU    #25173,D2
        ADD.W   #13849,D2
        MOVE.W  D2,D3
        ROL.W   #3,D3
        AND.W   #7,D3
        ADDQ.W  #1,D3
        MOVE.B  D3,(A0)+
        DBRA    D1,compose
        CLR.B   (A0)                    operation 0 ends a pass

        MOVEQ   #1,D0                   the accumulator
        MOVEQ   #3,D1                   a second register
        LEA     cells,A2
        MOVEQ   #15,D2
wipe    CLR.L   (A2)+
        DBRA    D2,wipe
        LEA     cells,A2
        LEA     routines,A3
        MOVE.W  #PASSES-1,D7
pass    LEA     bytecode,A0
next    MOVEQ   #0,D2
        MOVE.B  (A0)+,D2
        ADD.W   D2,D2
        MOVE.W  offsets(PC,D2.W),D2
        JMP     offsets(PC,D2.W)

offsets DC.W    opEnd-offsets,opAdd-offsets,opSwap-offsets,opLoad-offsets,opStore-offsets
        DC.W    opMix-offsets,opCall-offsets,opCount-offsets,opRotate-offsets

opAdd   ADD.L   D1,D0
        BRA     next
opSwap  EXG     D0,D1
        BRA     next
opLoad  MOVEQ   #60,D2
        AND.W   D1,D2
        ADD.L   0(A2,D2.W),D0
        BRA     next
opStore MOVEQ   #60,D2
        AND.W   D0,D2
        MOVE.L  D1,0(A2,D2.W)
        BRA     next
opMix   EOR.L   D0,D1
        SWAP    D1
        BRA     next
opCall  MOVE.W  A0,D2
        AND.W   #12,D2
        MOVEA.L 0(A3,D2.W),A1
        JSR     (A1)
        BRA     next
opCount ADDQ.L  #5,D1
        BRA     next
opRotate ROL.L  #5,D0
        BRA     next
opEnd   DBRA    D7,pass
        SIMHALT

negate  NEG.L   D0
        RTS
invert  NOT.W   D1
        RTS
triple  MOVE.L  D0,D2
        ADD.L   D0,D0
        ADD.L   D2,D0
        RTS
lessen  SUB.L   D1,D0
        RTS

routines DC.L   negate,invert,triple,lessen
cells   DS.L    16
bytecode DS.B   LENGTH+1
        END     start

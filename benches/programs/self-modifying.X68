* A filter that patches its own code: an opcode and a displacement for each row, and an
* immediate operand for each value. Ends with a checksum in D0.

WIDTH   EQU     64
ROWS    EQU     60000
PASSES  EQU     4

        ORG     $1000
start   LEA     values,A0
        MOVEQ   #2*WIDTH-1,D1
fill    MOVE.W  D1,(A0)+
        DBRA    D1,fill

        MOVEQ   #1,D0
        MOVEQ   #PASSES-1,D7
pass    MOVE.W  #ROWS-1,D6
row     MOVEQ   #6,D1
        AND.W   D6,D1
        LEA     opcodes,A1
        MOVE.W  0(A1,D1.W),combine
        MOVEQ   #2*WIDTH-2,D1
        AND.W   D0,D1
        MOVE.W  D1,fetch+2
        LEA     values,A0
        MOVEQ   #WIDTH-1,D5
fetch   MOVE.W  2(A0),D2
        MOVE.W  D2,bias+2
        ROL.L   #1,D0
combine ADD.W   D2,D0
        MOVE.W  D0,D3
bias    ADDI.W  #$1234,D3
        MOVE.W  D3,(A0)+
        DBRA    D5,fetch
        DBRA    D6,row
        DBRA    D7,pass
        SIMHALT

opcodes ADD.W   D2,D0
        SUB.W   D2,D0
        EOR.W   D2,D0
        ADD.L   D2,D0
values  DS.W    2*WIDTH
        END     start

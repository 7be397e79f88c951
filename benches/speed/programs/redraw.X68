* Redraws a 640x480 picture of 24 bits as games do: the colour of each pixel is
* put together from a BMP's bytes and drawn with tasks 80 and 82, the bottom row
* first, and task 94 shows it. Define FRAMES to say how often.

WIDTH   EQU     640
HEIGHT  EQU     480
PICTURE EQU     $10000

        ORG     $1000
START   LEA     PICTURE,A0
        MOVE.L  #WIDTH*HEIGHT*3/2,D1
NOISE   MULU    #25173,D2
        ADD.W   #13849,D2
        MOVE.W  D2,(A0)+
        SUBQ.L  #1,D1
        BNE     NOISE

        MOVEQ   #17,D1
        MOVEQ   #92,D0
        TRAP    #15
        MOVE.W  #FRAMES-1,D7
FRAME   LEA     PICTURE,A0
        MOVE.W  #HEIGHT-1,D2
ROW     MOVEQ   #0,D3
PIXEL   MOVEQ   #0,D1
        MOVE.B  (A0)+,D1            blue
        LSL.L   #8,D1
        MOVE.B  (A0)+,D1            green
        LSL.L   #8,D1
        MOVE.B  (A0)+,D1            red
        MOVEQ   #80,D0
        TRAP    #15
        MOVE.W  D3,D1
        MOVEQ   #82,D0
        TRAP    #15
        ADDQ.W  #1,D3
        CMP.W   #WIDTH,D3
        BLT     PIXEL
        DBRA    D2,ROW
        MOVEQ   #94,D0
        TRAP    #15
        DBRA    D7,FRAME
        SIMHALT

        END     START

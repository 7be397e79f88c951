* Draws the whole boat, and its sail beside it.

        ORG     $1000
start:  lea     parts,a0
        moveq   #2-1,d7
next:   move.l  8(a0),-(sp)
        move.l  4(a0),-(sp)
        move.l  (a0),-(sp)
        pea     boat
        jsr     draw_part
        lea     16(sp),sp
        lea     12(a0),a0
        dbra    d7,next
        SIMHALT

* Left and top, width and height, and the place on the screen.
parts:  dc.w    0,0,61,48,100,60
        dc.w    15,4,30,30,200,60

        INCLUDE "draw_part.X68"

        ds.w    0
boat:   INCBIN  "boat.bmp"

        END     start

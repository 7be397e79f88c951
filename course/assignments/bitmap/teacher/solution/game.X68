* A square that moves over the boat.

SIDE    equ     8
ROW     equ     20
LAST    equ     61-SIDE

        ORG     $1000
start:  moveq   #17,d1
        moveq   #92,d0
        trap    #15
        clr.l   -(sp)
        move.l  #(61<<16)+48,-(sp)
        clr.l   -(sp)
        pea     boat
        bsr     draw_part
        lea     16(sp),sp
        moveq   #24,d7                  ; the square's left edge

frame:  move.l  #$00FF00FF,d1
        moveq   #80,d0
        trap    #15
        moveq   #81,d0
        trap    #15
        move.w  d7,d1
        moveq   #ROW,d2
        moveq   #SIDE-1,d3
        add.w   d7,d3
        moveq   #ROW+SIDE-1,d4
        moveq   #87,d0
        trap    #15
        moveq   #94,d0
        trap    #15
        moveq   #2,d1
        moveq   #23,d0
        trap    #15

        move.w  #ROW,-(sp)
        move.w  d7,-(sp)
        move.l  #(SIDE<<16)+SIDE,-(sp)
        move.w  #ROW,-(sp)
        move.w  d7,-(sp)
        pea     boat
        bsr     draw_part               ; repaint the patch
        lea     16(sp),sp

        move.l  #$2527,d1
        moveq   #19,d0
        trap    #15
        tst.b   d1
        beq     .left
        cmp.w   #LAST,d7
        beq     .left
        addq.w  #1,d7
.left:  btst    #8,d1
        beq     frame
        tst.w   d7
        beq     frame
        subq.w  #1,d7
        bra     frame

        INCLUDE "draw_part.X68"

        ds.w    0
boat:   INCBIN  "boat.bmp"

        END     start

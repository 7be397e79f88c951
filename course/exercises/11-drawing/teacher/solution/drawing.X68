* Drawing.

SIZE    equ     40
LIGHT   equ     $00B5D9F0
DARK    equ     $006388B5

        ORG     $1000
start:
        clr.w   d6              ; the row
row:    clr.w   d5              ; the column
square: move.l  #LIGHT,d1
        move.w  d5,d0
        add.w   d6,d0
        btst    #0,d0
        beq     paint
        move.l  #DARK,d1
paint:  moveq   #80,d0
        trap    #15
        moveq   #81,d0
        trap    #15
        move.w  d5,d1
        mulu    #SIZE,d1
        move.w  d6,d2
        mulu    #SIZE,d2
        moveq   #SIZE-1,d3
        add.w   d1,d3
        moveq   #SIZE-1,d4
        add.w   d2,d4
        moveq   #87,d0
        trap    #15
        addq.w  #1,d5
        cmp.w   squares,d5
        bcs     square
        addq.w  #1,d6
        cmp.w   squares,d6
        bcs     row
        SIMHALT

squares: dc.w   8

        END     start

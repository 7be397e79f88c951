* Drawing a BMP.

        ORG     $1000
start:  lea     boat,a0
        move.w  #100,d1
        move.w  #60,d2
        bsr     draw_bmp
        SIMHALT

* In: a0 = a BMP of 24 bits a pixel, d1.w and d2.w = where its top left corner goes.
draw_bmp:
        movem.l d0-d7/a0-a1,-(sp)
        move.w  d1,d3           ; the left edge
        move.w  d2,d4           ; the top edge
        move.l  18(a0),d0
        bsr     turn_round
        move.w  d0,d5           ; the width
        move.l  22(a0),d0
        bsr     turn_round
        add.w   d0,d2           ; just below the bottom row
        move.l  10(a0),d0
        bsr     turn_round
        adda.l  d0,a0
        move.w  d5,d7
        mulu    #3,d7
        addq.l  #3,d7
        and.w   #$FFFC,d7       ; the bytes in a padded row

.row:   subq.w  #1,d2
        movea.l a0,a1
        clr.w   d6
.pixel: clr.l   d1
        move.b  (a1)+,d1
        lsl.l   #8,d1
        move.b  (a1)+,d1
        lsl.l   #8,d1
        move.b  (a1)+,d1
        moveq   #80,d0
        trap    #15
        move.w  d3,d1
        add.w   d6,d1
        moveq   #82,d0
        trap    #15
        addq.w  #1,d6
        cmp.w   d5,d6
        bcs     .pixel
        adda.l  d7,a0
        cmp.w   d4,d2
        bgt     .row
        movem.l (sp)+,d0-d7/a0-a1
        rts

* Reverses the bytes of d0.l.
turn_round:
        rol.w   #8,d0
        swap    d0
        rol.w   #8,d0
        rts

boat:   INCBIN  "boat.bmp"

        END     start

PICTURE  equ    8
LEFT     equ    12
TOP      equ    14
WIDTH    equ    16
HEIGHT   equ    18
SCREEN_X equ    20
SCREEN_Y equ    22

* Draws part of a BMP. The brief lists its arguments.
draw_part:
        link    a6,#0
        movem.l d0-d7/a0-a2,-(sp)
        movea.l PICTURE(a6),a0
        moveq   #0,d7
        move.b  28(a0),d7
        lsr.w   #3,d7                   ; the bytes in a pixel
        move.w  18(a0),d5
        rol.w   #8,d5
        move.w  d5,d0
        mulu    d7,d0
        addq.l  #3,d0
        and.b   #$FC,d0
        movea.l d0,a2                   ; the bytes in a padded row

        sub.w   LEFT(a6),d5
        cmp.w   WIDTH(a6),d5
        ble     .narrow
        move.w  WIDTH(a6),d5            ; the columns to draw
.narrow:
        subq.w  #1,d5
        bmi     .done
        move.w  22(a0),d6
        rol.w   #8,d6
        sub.w   TOP(a6),d6
        move.w  d6,d1
        cmp.w   HEIGHT(a6),d6
        ble     .low
        move.w  HEIGHT(a6),d6           ; the rows to draw
.low:   subq.w  #1,d6
        bmi     .done

        subq.w  #1,d1
        mulu    d0,d1
        move.w  10(a0),d0
        rol.w   #8,d0
        adda.w  d0,a0
        adda.l  d1,a0
        move.w  LEFT(a6),d0
        mulu    d7,d0
        adda.l  d0,a0                   ; the part's top left pixel
        move.w  SCREEN_Y(a6),d2
.row:   movea.l a0,a1
        move.w  SCREEN_X(a6),d3
        move.w  d5,d4
.pixel: moveq   #0,d1
        move.b  (a1),d1
        lsl.w   #8,d1
        move.b  1(a1),d1
        lsl.l   #8,d1
        move.b  2(a1),d1
        adda.w  d7,a1
        moveq   #80,d0
        trap    #15
        move.w  d3,d1
        moveq   #82,d0
        trap    #15
        addq.w  #1,d3
        dbra    d4,.pixel
        suba.l  a2,a0
        addq.w  #1,d2
        dbra    d6,.row
.done:  movem.l (sp)+,d0-d7/a0-a2
        unlk    a6
        rts

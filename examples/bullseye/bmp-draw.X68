*-----------------------------------------------------------------------------
* Draws BMP files in the EASy68K window. To use it in a program of your own:
*
*   BMP_ZOOM    equ     1               ; window pixels for each picture pixel
*               include 'bmp-read.X68'
*               include 'bmp-draw.X68'
*   picture:    incbin  'picture.bmp'
*-----------------------------------------------------------------------------

BMP_OPAQUE      equ     -1              ; for D7: no colour is see-through

*-----------------------------------------------------------------------------
* draw_bmp: draws any part of a picture. What lies outside the picture is left
* out, so a huge width and height draw all of it.
* In:      A0          the file
*          D1.W, D2.W  where the part's top left corner goes, in zoomed pixels
*          D3.W, D4.W  the part's left column and top row, from 0
*          D5.W, D6.W  its width and height
*          D7.L        the see-through colour as $00BBGGRR, or BMP_OPAQUE
* Out:     D0.L        0, or -1 if the file is not a BMP that we can read
* Changes: the pen and fill colours
*-----------------------------------------------------------------------------
draw_bmp:
        movem.l d1-d6/a0-a1,-(sp)
        bsr     bmp_open
        bne.s   .done

        move.w  bmp_width,d0
        sub.w   d3,d0
        cmp.w   d0,d5
        ble.s   .width_fits
        move.w  d0,d5
.width_fits:
        move.w  bmp_height,d0
        sub.w   d4,d0
        cmp.w   d0,d6
        ble.s   .height_fits
        move.w  d0,d6
.height_fits:
        tst.w   d5
        ble.s   .drawn
        tst.w   d6
        ble.s   .drawn

        exg     d1,d4
        move.w  d3,d0
        bsr     bmp_locate
        move.w  d4,d1
.row:   bsr.s   draw_bmp_row
        add.w   bmp_row_step,a0
        addq.w  #1,d2
        subq.w  #1,d6
        bne.s   .row
.drawn: moveq   #0,d0
.done:  movem.l (sp)+,d1-d6/a0-a1
        rts

* Draws D5.W pixels from A0 at (D1.W, D2.W), leaving out the colour D7.L.
* A drawing task costs far more than an instruction, so each run of one colour
* is drawn in one go.
draw_bmp_row:
        movem.l d1-d6/a0,-(sp)
        muls    #BMP_ZOOM,d1
        move.w  d1,d3                   ; the column after the run
        muls    #BMP_ZOOM,d2            ; its top
        move.w  d2,d4
        add.w   #BMP_ZOOM-1,d4          ; its bottom
        bsr     bmp_next_pixel

.run:   move.l  d0,d6                   ; the run's colour
        move.w  d3,d1                   ; its left end
.grow:  add.w   #BMP_ZOOM,d3
        subq.w  #1,d5
        beq.s   .ended
        bsr     bmp_next_pixel
        cmp.l   d0,d6
        beq.s   .grow

.ended: cmp.l   d7,d6
        beq.s   .next
        cmp.l   #BMP_CLEAR,d6
        beq.s   .next
        movem.l d0/d3,-(sp)
        exg     d1,d6
        moveq   #80,d0                  ; set the pen colour
        trap    #15
        moveq   #81,d0                  ; set the fill colour
        trap    #15
        exg     d1,d6
        subq.w  #1,d3
        ifeq    BMP_ZOOM-1
        moveq   #84,d0                  ; draw a line
        endc
        ifne    BMP_ZOOM-1
        moveq   #87,d0                  ; draw a filled rectangle
        endc
        trap    #15
        movem.l (sp)+,d0/d3
.next:  tst.w   d5
        bne.s   .run
        movem.l (sp)+,d1-d6/a0
        rts

*-----------------------------------------------------------------------------
* Reads uncompressed BMP files of 8, 24 or 32 bits a pixel that lie in memory,
* at any address. The syntax suits both EASy68K and Devpac.
*
* Three things make a BMP awkward on a 68000:
*   - its numbers have the low byte first, the other way round from ours;
*   - each row is padded to a multiple of four bytes;
*   - the bottom row comes first, unless the height is negative.
*-----------------------------------------------------------------------------

* Offsets in the file.

BMP_PIXELS_AT   equ     10
BMP_INFO        equ     14              ; starts with its own size; the palette follows it
BMP_WIDE        equ     18
BMP_HIGH        equ     22
BMP_BITS        equ     28
BMP_PACKING     equ     30
BMP_ALPHA_MASK  equ     66              ; only in an info block of 56 bytes or more

BMP_PLAIN       equ     0               ; kinds of packing
BMP_MASKED      equ     3

BMP_CLEAR       equ     -1              ; the "colour" of a pixel with no alpha

*-----------------------------------------------------------------------------
* bmp_open: reads the header into the variables at the end of this file.
* In:      A0    the file
* Out:     D0.L  0, with Z set, if it is a picture that we can read; else -1
*-----------------------------------------------------------------------------
bmp_open:
        movem.l d1-d2/a1,-(sp)
        cmp.b   #'B',(a0)
        bne     .refuse
        cmp.b   #'M',1(a0)
        bne     .refuse

        lea     BMP_PACKING(a0),a1
        bsr     read_little_endian
        cmp.l   #BMP_MASKED,d0
        beq.s   .depth
        cmp.l   #BMP_PLAIN,d0
        bne     .refuse
.depth: moveq   #0,d2
        move.b  BMP_BITS(a0),d2
        cmp.w   #8,d2
        beq.s   .palette
        cmp.w   #24,d2
        beq.s   .palette
        cmp.w   #32,d2
        bne     .refuse

.palette:
        lsr.w   #3,d2
        move.w  d2,bmp_pixel_size
        lea     BMP_INFO(a0),a1
        bsr     read_little_endian
        add.l   d0,a1
        move.l  a1,bmp_palette
        clr.w   bmp_has_alpha
        cmp.l   #56,d0
        blo.s   .size
        move.b  BMP_ALPHA_MASK+3(a0),bmp_has_alpha

.size:  lea     BMP_WIDE(a0),a1
        bsr.s   read_little_endian
        move.w  d0,bmp_width
        mulu    d0,d2
        addq.w  #3,d2
        and.w   #$FFFC,d2               ; the bytes in a row, with its padding
        lea     BMP_PIXELS_AT(a0),a1
        bsr.s   read_little_endian
        move.l  d0,d1
        add.l   a0,d1                   ; the first row in the file
        lea     BMP_HIGH(a0),a1
        bsr.s   read_little_endian
        bmi.s   .top_first
        move.w  d0,bmp_height
        subq.w  #1,d0
        mulu    d2,d0
        add.l   d0,d1                   ; the top row is the last,
        neg.w   d2                      ; and going down means going back
        bra.s   .rows
.top_first:
        neg.w   d0
        move.w  d0,bmp_height
.rows:  move.l  d1,bmp_top_row
        move.w  d2,bmp_row_step
        moveq   #0,d0
        bra.s   .done
.refuse:
        moveq   #-1,d0
.done:  movem.l (sp)+,d1-d2/a1
        rts

* Out: D0.L and the flags = the number at A1, its four bytes swapped end for end.
read_little_endian:
        move.b  3(a1),d0
        lsl.w   #8,d0
        move.b  2(a1),d0
        swap    d0
        move.b  1(a1),d0
        lsl.w   #8,d0
        move.b  (a1),d0
        tst.l   d0
        rts

*-----------------------------------------------------------------------------
* bmp_locate: finds a pixel of the open picture.
* In:      D0.W, D1.W  its column and row, from the top left
* Out:     A0          its address
* Changes: D0, D1
*-----------------------------------------------------------------------------
bmp_locate:
        move.l  bmp_top_row,a0
        mulu    bmp_pixel_size,d0
        add.l   d0,a0
        muls    bmp_row_step,d1
        add.l   d1,a0
        rts

*-----------------------------------------------------------------------------
* bmp_next_pixel: reads a pixel of the open picture and moves one to the right.
* In:      A0    the pixel
* Out:     D0.L  its colour as $00BBGGRR, or BMP_CLEAR
*          A0    the next pixel
* Changes: A1
*-----------------------------------------------------------------------------
bmp_next_pixel:
        moveq   #0,d0
        move.l  a0,a1
        add.w   bmp_pixel_size,a0
        cmp.w   #3,bmp_pixel_size
        beq.s   bmp_colour
        bgt.s   .alpha
        move.b  (a1),d0                 ; 8 bits choose one of the palette's colours
        lsl.w   #2,d0
        move.l  bmp_palette,a1
        add.w   d0,a1
        bra.s   bmp_colour
.alpha: tst.w   bmp_has_alpha
        beq.s   bmp_colour
        tst.b   3(a1)
        bmi.s   bmp_colour              ; at least half opaque
        moveq   #BMP_CLEAR,d0
        rts

* Out: D0.L = the blue, green and red bytes at A1 as $00BBGGRR. A1 is past them.
bmp_colour:
        moveq   #0,d0
        move.b  (a1)+,d0
        swap    d0
        move.b  (a1)+,d0
        lsl.w   #8,d0
        move.b  (a1)+,d0
        rts

* The open picture.

bmp_width:      dc.w    0
bmp_height:     dc.w    0
bmp_pixel_size: dc.w    0               ; in bytes: 1, 3 or 4
bmp_has_alpha:  dc.w    0
bmp_row_step:   dc.w    0               ; from a row to the one below it
bmp_top_row:    dc.l    0
bmp_palette:    dc.l    0

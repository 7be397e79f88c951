; Bobs on two pages: one is shown while the blitter draws on the other.
;
; The planes are interleaved: row 0 of each, then row 1 of each. So one blit draws a whole bob.

        include "hardware/blit.i"

WIDTH           equ     HILLS_RAW_WIDTH
HEIGHT          equ     HILLS_RAW_HEIGHT
PLANES          equ     HILLS_RAW_PLANES
PLANE_ROW       equ     HILLS_RAW_ROW_SIZE      ; in bytes
SCREEN_ROW      equ     PLANES*PLANE_ROW
MOST_BOBS       equ     32                      ; in one frame

                rsreset
bob_x           rs.w    1               ; the top left corner
bob_y           rs.w    1
bob_width       rs.w    1
bob_height      rs.w    1
bob_frames      rs.w    1
bob_frame_size  rs.w    1
bob_row_size    rs.w    1
bob_pixels      rs.l    1
bob_mask        rs.l    1
bob_SIZEOF      rs.b    0

; The asset's name, how its constants begin, x and y.
bob     macro
        dc.w    \3,\4,\2_WIDTH,\2_HEIGHT,\2_FRAMES,\2_FRAME_SIZE,\2_ROW_SIZE
        dc.l    pixels\@,mask\@

        section chip,data_c
pixels\@:
        incbin  "\1"
mask\@: incbin  "\1.mask"
        section main,code
        endm

; Where a bob was drawn.
                rsreset
box_offset      rs.l    1
box_modulo      rs.w    1
box_size        rs.w    1
box_SIZEOF      rs.b    0

                rsreset
page_pixels     rs.l    1
page_checksum   rs.w    1               ; of the background that it was given
page_count      rs.w    1
page_boxes      rs.b    MOST_BOBS*box_SIZEOF
page_SIZEOF     rs.b    0

wait_blitter macro
        tst.b   dmaconr(a5)             ; the first Agnus is slow to report a new blit
.busy\@ btst    #DMAB_BLTDONE-8,dmaconr(a5)
        bne.s   .busy\@
        endm

open_screen:
        bsr.s   paint_page
        bsr     show_page
        bsr.s   paint_page
        move.l  #copper_list,cop1lc(a5)
        move.w  #0,copjmp1(a5)
        move.w  #DMAF_SETCLR|DMAF_RASTER|DMAF_COPPER,dmacon(a5)
        rts

; Copies the whole background to the hidden page, as one box with rows of 32 words.
paint_page:
        move.l  hidden_page(pc),a1
        move.w  #HILLS_RAW_CHECKSUM,page_checksum(a1)
        moveq   #0,d0
        moveq   #0,d1
        move.w  #(HILLS_RAW_SIZE/64)<<HSIZEBITS|32,d2
        ; falls through

; Copies a box of the background to the page A1. D0.L = its offset, D1.W = its modulo, D2.W = its size.
restore_box:
        wait_blitter
        move.l  #(SRCA|DEST|A_TO_D)<<16,bltcon0(a5)     ; and bltcon1
        move.l  #-1,bltafwm(a5)                         ; and bltalwm
        move.w  d1,bltamod(a5)
        move.w  d1,bltdmod(a5)
        move.l  d0,d1
        add.l   #background,d0
        add.l   page_pixels(a1),d1
        move.l  d0,bltapt(a5)
        move.l  d1,bltdpt(a5)
        move.w  d2,bltsize(a5)
        rts

; Removes the bobs that the hidden page had when it was last shown. Changes D0-D2, A0, A1.
erase_bobs:
        move.l  hidden_page(pc),a1
        cmp.w   #HILLS_RAW_CHECKSUM,page_checksum(a1)
        beq.s   .boxes
        bsr.s   paint_page              ; the picture was saved while the game runs
.boxes: lea     page_boxes(a1),a0
.box:   subq.w  #1,page_count(a1)
        bmi.s   .done
        move.l  (a0)+,d0
        movem.w (a0)+,d1-d2
        bsr.s   restore_box
        bra.s   .box
.done:  clr.w   page_count(a1)
        rts

; Draws the bob A0 on the hidden page, after moving it into the picture if it is outside. Its frames
; take turns. Changes D0-D4, A1.
draw_bob:
        move.w  #WIDTH-16,d1            ; the blitter needs a word to spare for the shift
        sub.w   bob_width(a0),d1
        lea     bob_x(a0),a1
        bsr     keep_within
        move.w  #HEIGHT,d1
        sub.w   bob_height(a0),d1
        lea     bob_y(a0),a1
        bsr     keep_within

        move.w  bob_y(a0),d0
        mulu    #SCREEN_ROW,d0
        moveq   #0,d1
        move.w  bob_x(a0),d1
        lsr.w   #4,d1
        add.w   d1,d1
        add.l   d1,d0                   ; the offset into a page
        moveq   #PLANE_ROW,d1
        sub.w   bob_row_size(a0),d1     ; the modulo
        move.w  bob_height(a0),d2
        mulu    #PLANES<<(HSIZEBITS+1),d2
        add.w   bob_row_size(a0),d2
        lsr.l   #1,d2                   ; the size

        move.l  hidden_page(pc),a1
        move.w  page_count(a1),d3
        cmp.w   #MOST_BOBS,d3
        beq     .done
        addq.w  #1,page_count(a1)
        mulu    #box_SIZEOF,d3
        move.l  d0,page_boxes+box_offset(a1,d3.w)
        movem.w d1-d2,page_boxes+box_modulo(a1,d3.w)
        add.l   page_pixels(a1),d0

        moveq   #0,d3
        move.w  frame_count(pc),d3
        lsr.w   #3,d3
        divu    bob_frames(a0),d3
        swap    d3
        mulu    bob_frame_size(a0),d3
        moveq   #15,d4
        and.w   bob_x(a0),d4
        ror.w   #4,d4                   ; the shift

        ; A is the mask, B the bob, and C what was there.
        wait_blitter
        move.w  d4,bltcon1(a5)
        or.w    #SRCA|SRCB|SRCC|DEST|ABC|ABNC|NABC|NANBC,d4
        move.w  d4,bltcon0(a5)
        move.l  #-1,bltafwm(a5)
        move.l  d3,d4
        add.l   bob_mask(a0),d3
        add.l   bob_pixels(a0),d4
        move.l  d3,bltapt(a5)
        move.l  d4,bltbpt(a5)
        move.l  d0,bltcpt(a5)
        move.l  d0,bltdpt(a5)
        move.w  #0,bltamod(a5)
        move.w  #0,bltbmod(a5)
        move.w  d1,bltcmod(a5)
        move.w  d1,bltdmod(a5)
        move.w  d2,bltsize(a5)
.done:  rts

; Brings the word at A1 into the range from 0 to D1.W.
keep_within:
        tst.w   (a1)
        bpl.s   .high
        clr.w   (a1)
.high:  cmp.w   (a1),d1
        bge.s   .done
        move.w  d1,(a1)
.done:  rts

; Shows the hidden page from the next frame on, and waits for that. Changes D0, D1, A0, A1.
show_page:
        wait_blitter
.early: move.l  vposr(a5),d0            ; the copper reads the pointers in the first lines
        and.l   #$1ff00,d0
        cmp.l   #8<<8,d0
        blo.s   .early
        cmp.l   #310<<8,d0
        bhs.s   .early
        move.l  hidden_page(pc),a1
        move.l  visible_page(pc),hidden_page
        move.l  a1,visible_page
        move.l  page_pixels(a1),d0
        lea     copper_planes,a0
        moveq   #PLANES-1,d1
.plane: move.w  d0,6(a0)
        swap    d0
        move.w  d0,2(a0)
        swap    d0
        add.l   #PLANE_ROW,d0
        addq.l  #8,a0
        dbra    d1,.plane

        move.w  frame_count(pc),d0
.wait:  cmp.w   frame_count(pc),d0
        beq.s   .wait
        rts

hidden_page:    dc.l    first_page
visible_page:   dc.l    second_page
first_page:     dc.l    first_pixels
                dcb.b   page_SIZEOF-4,0
second_page:    dc.l    second_pixels
                dcb.b   page_SIZEOF-4,0

        section chip,data_c

copper_list:
        dc.w    diwstrt,$2c81,diwstop,$2cc1
        dc.w    ddfstrt,$38,ddfstop,$d0
        dc.w    bplcon0,HILLS_RAW_BPLCON0,bplcon1,0
        dc.w    bpl1mod,SCREEN_ROW-PLANE_ROW,bpl2mod,SCREEN_ROW-PLANE_ROW
copper_planes:
        rept    2*PLANES
        dc.w    bplpt+2*REPTN,0
        endr
        incbin  "hills.raw.copper"
        dc.w    $ffff,$fffe

        section pages,bss_c

first_pixels:   ds.b    HILLS_RAW_SIZE
second_pixels:  ds.b    HILLS_RAW_SIZE

        section main,code

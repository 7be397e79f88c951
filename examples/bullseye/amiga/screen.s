; Draws the scene with the blitter, on a double-buffered screen of 32 colours.
;
; There are four pictures of the room:
;
;   room_art    never changes
;   backdrop    the room with the scenery on it
;   two pages   the backdrop with the actors on it; one is shown while the
;               other is drawn
;
; Each page has a list of the boxes in which it differs from the backdrop, and
; only those are copied back.
;
; The planes are interleaved: row 0 of all five, then row 1 of all five. So the
; blitter can treat a box as one plane that is five times as tall.

PLANES          equ     5
COLOURS         equ     1<<PLANES
PLANE_ROW       equ     ROOM_WIDTH/8    ; in bytes
SCREEN_ROW      equ     PLANES*PLANE_ROW
SCREEN_SIZE     equ     ROOM_HEIGHT*SCREEN_ROW

COPY_A          equ     SRCA|DEST|A_TO_D
B_WHERE_A       equ     ABC|ABNC|NABC|NANBC     ; and C elsewhere

                rsreset
box_offset      rs.l    1               ; into a picture of the room
box_size        rs.w    1               ; for bltsize
box_modulo      rs.w    1
box_SIZEOF      rs.b    0

                rsreset
page_pixels     rs.l    1
page_copper     rs.l    1
page_boxes_end  rs.l    1
page_boxes      rs.b    (2*SCENERY_ITEMS+MOST_ACTORS)*box_SIZEOF
page_SIZEOF     rs.b    0

COPPER_SIZE     equ     (2*PLANES+1)*4

wait_blitter macro
        tst.b   dmaconr(a5)             ; the first Agnus is slow to report a new blit
.busy\@ btst    #DMAB_BLTDONE-8,dmaconr(a5)
        bne.s   .busy\@
        endm

open_screen:
        move.w  #(PLANES<<12)|$0200,bplcon0(a5)
        move.w  #0,bplcon1(a5)
        move.w  #SCREEN_ROW-PLANE_ROW,bpl1mod(a5)
        move.w  #SCREEN_ROW-PLANE_ROW,bpl2mod(a5)
        move.l  #$003800D0,ddfstrt(a5)  ; and ddfstop
        move.l  #$348124C1,d0           ; lines $34 to $124
        cmp.w   #50,frame_rate
        beq.s   .window
        move.l  #$158105C1,d0           ; NTSC only just has room for 240
.window:
        move.l  d0,diwstrt(a5)          ; and diwstop

        move.w  #DMAF_SETCLR|DMAF_MASTER|DMAF_BLITTER|DMAF_BLITHOG,dmacon(a5)
        lea     palette(pc),a0
        lea     color(a5),a1
        moveq   #COLOURS-1,d0
.colour:
        move.w  (a0)+,(a1)+
        dbra    d0,.colour

        lea     backdrop,a0
        bsr.s   copy_room
        move.l  hidden_page(pc),a2
        lea     first_pixels,a0
        lea     first_copper,a1
        bsr.s   .page
        move.l  visible_page(pc),a2
        lea     second_pixels,a0
        lea     second_copper,a1
        bsr.s   .page
        move.l  #second_copper,cop1lc(a5)
        move.w  #0,copjmp1(a5)
        move.w  #DMAF_SETCLR|DMAF_RASTER|DMAF_COPPER,dmacon(a5)
        rts
.page:  move.l  a0,page_pixels(a2)
        move.l  a1,page_copper(a2)
        lea     page_boxes(a2),a3
        move.l  a3,page_boxes_end(a2)
        bsr.s   write_copper_list
        ; falls through

; Copies the bare room to A0, as one long narrow box.
copy_room:
        wait_blitter
        move.l  #COPY_A<<16,bltcon0(a5) ; and bltcon1
        move.l  #-1,bltafwm(a5)         ; and bltalwm
        move.l  #0,bltamod(a5)          ; and bltdmod
        move.l  #room_art,bltapt(a5)
        move.l  a0,bltdpt(a5)
        move.w  #((SCREEN_SIZE/80)<<6)|40,bltsize(a5)
        rts

; Writes at A1 a list that shows the picture A0.
write_copper_list:
        move.l  a0,d0
        move.w  #bplpt,d1
        moveq   #PLANES-1,d2
.plane: swap    d0
        move.w  d1,(a1)+
        move.w  d0,(a1)+
        addq.w  #2,d1
        swap    d0
        move.w  d1,(a1)+
        move.w  d0,(a1)+
        addq.w  #2,d1
        add.l   #PLANE_ROW,d0
        dbra    d2,.plane
        move.l  #$FFFFFFFE,(a1)
        rts

;-----------------------------------------------------------------------------
; draw_scene: draws the list in scene on the hidden page, and shows that page
; from the next frame on. Changes D0-D7, A0-A4, A6.
;-----------------------------------------------------------------------------
draw_scene:
        lea     scene(pc),a2
        lea     scenery_frames(pc),a6
.scenery:
        move.w  ITEM_FRAME(a2),d0
        cmp.w   (a6)+,d0
        beq.s   .same
        bsr.s   change_scenery
.same:  addq.l  #ITEM_SIZE,a2
        cmp.l   #scene+SCENERY_SIZE,a2
        blo.s   .scenery

        move.l  hidden_page(pc),a4
        bsr     restore_boxes
.actor: bsr     measure_item
        bsr     add_box
        move.l  page_pixels(a4),a1
        bsr     blit_item
        addq.l  #ITEM_SIZE,a2
        cmp.l   scene_end(pc),a2
        blo.s   .actor

        wait_blitter
        move.l  page_copper(a4),cop1lc(a5)
        move.l  visible_page(pc),hidden_page
        move.l  a4,visible_page
        rts

; Brings the backdrop up to date with the item at A2. Its old frame is before A6.
change_scenery:
        bsr.s   measure_item
        move.l  hidden_page(pc),a4
        bsr     add_box
        move.l  visible_page(pc),a4
        bsr     add_box
        lea     backdrop,a1
        tst.w   -2(a6)
        bmi.s   .clear
        bsr     erase_item
.clear: move.w  ITEM_FRAME(a2),-2(a6)
        bpl     blit_item
        rts

; Works out the box of the item at A2: whole words, with one to spare for the shift.
; Out: A0 = its sheet, A3 = its planes, D5.L = box_offset, D6.W = box_size,
;      D7.W = box_modulo
measure_item:
        move.w  ITEM_SHEET(a2),d0
        lea     sheets,a0
        add.w   d0,a0
        lea     sheet_planes(pc),a3
        add.w   d0,a3
        move.w  planes_size(a3),d6
        moveq   #PLANE_ROW,d7
        sub.w   planes_row(a3),d7
        move.w  ITEM_Y(a2),d5
        mulu    #SCREEN_ROW,d5
        moveq   #0,d0
        move.w  ITEM_X(a2),d0
        lsr.w   #4,d0
        add.w   d0,d0
        add.l   d0,d5
        rts

; Adds the measured box to the list of the page A4.
add_box:
        move.l  page_boxes_end(a4),a1
        move.l  d5,(a1)+
        move.w  d6,(a1)+
        move.w  d7,(a1)+
        move.l  a1,page_boxes_end(a4)
        rts

; Copies the backdrop into each box of the page A4, and empties its list.
restore_boxes:
        lea     page_boxes(a4),a0
        move.l  page_boxes_end(a4),d2
        move.l  a0,page_boxes_end(a4)
        wait_blitter
        move.l  #COPY_A<<16,bltcon0(a5)
        move.l  #-1,bltafwm(a5)
        bra.s   .any
.box:   move.l  box_offset(a0),d0
        move.l  d0,d1
        add.l   #backdrop,d0
        add.l   page_pixels(a4),d1
        wait_blitter
        move.l  d0,bltapt(a5)
        move.l  d1,bltdpt(a5)
        move.w  box_modulo(a0),bltamod(a5)
        move.w  box_modulo(a0),bltdmod(a5)
        move.w  box_size(a0),bltsize(a5)
        addq.l  #box_SIZEOF,a0
.any:   cmp.l   d2,a0
        blo.s   .box
        rts

; Cuts the measured item into the picture A1: A is its mask, B its pixels, and C
; what was there.
blit_item:
        move.w  ITEM_FRAME(a2),d1
        mulu    planes_bytes(a3),d1
        move.l  d1,d2
        add.l   SHEET_ART(a0),d1        ; the frame's pixels
        add.l   planes_mask(a3),d2
        move.w  ITEM_X(a2),d0
        ror.w   #4,d0
        and.w   #$F000,d0               ; the shift
        add.l   d5,a1

        wait_blitter
        move.w  d0,bltcon1(a5)
        or.w    #SRCA|SRCB|SRCC|DEST|B_WHERE_A,d0
        move.w  d0,bltcon0(a5)
        move.l  #-1,bltafwm(a5)
        move.l  d2,bltapt(a5)
        move.l  d1,bltbpt(a5)
        move.l  a1,bltcpt(a5)
        move.l  a1,bltdpt(a5)
        move.w  #0,bltamod(a5)
        move.w  #0,bltbmod(a5)
        move.w  d7,bltcmod(a5)
        move.w  d7,bltdmod(a5)
        move.w  d6,bltsize(a5)
        rts

; Puts the bare room back under the measured item in the picture A1. Segments
; share words with their neighbours, so this must be exact to the pixel: A is all
; ones but for the first and last word masks.
erase_item:
        moveq   #15,d0
        and.w   ITEM_X(a2),d0
        moveq   #-1,d1
        lsr.w   d0,d1
        swap    d1                      ; the first word's mask
        add.w   SHEET_WIDTH(a0),d0
        subq.w  #1,d0                   ; the last pixel
        moveq   #15,d2
        and.w   d0,d2
        move.w  #$8000,d1
        asr.w   d2,d1                   ; the last word's mask
        lsr.w   #4,d0
        addq.w  #1,d0                   ; words
        moveq   #PLANE_ROW,d2
        sub.w   d0,d2
        sub.w   d0,d2
        moveq   #~HSIZEMASK,d3
        and.w   d6,d3
        or.w    d0,d3
        move.l  #room_art,d0
        add.l   d5,d0
        move.l  a1,d4
        add.l   d5,d4

        wait_blitter
        move.l  #(SRCB|SRCC|DEST|B_WHERE_A)<<16,bltcon0(a5)
        move.w  #-1,bltadat(a5)
        move.l  d1,bltafwm(a5)
        move.l  d0,bltbpt(a5)
        move.l  d4,bltcpt(a5)
        move.l  d4,bltdpt(a5)
        move.w  d2,bltbmod(a5)
        move.w  d2,bltcmod(a5)
        move.w  d2,bltdmod(a5)
        move.w  d3,bltsize(a5)
        rts

hidden_page:    dc.l    first_page
visible_page:   dc.l    second_page
scenery_frames: dcb.w   SCENERY_ITEMS,HIDDEN    ; as they are in the backdrop

        section variables,bss

first_page:     ds.b    page_SIZEOF
second_page:    ds.b    page_SIZEOF

        section pictures,bss_c

backdrop:       ds.b    SCREEN_SIZE
first_pixels:   ds.b    SCREEN_SIZE
second_pixels:  ds.b    SCREEN_SIZE
first_copper:   ds.b    COPPER_SIZE
second_copper:  ds.b    COPPER_SIZE

        section bullseye,code

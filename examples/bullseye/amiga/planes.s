; Turns the BMP files into bitplanes and masks for the blitter.
;
; A BMP keeps the bits of a pixel together; the Amiga keeps each bit in a plane
; of its own. The first 32 colours met become the palette, cut to four bits each
; of red, green and blue, and any further colour gets the nearest of those. This
; file makes a strip of rows into pens, and split.s deals their bits to the planes.

; Beside each sheet of art.X68, at the same offset, is this record.
                rsreset
planes_address  rs.l    1               ; each frame's pixels, then its mask
planes_row      rs.w    1               ; bytes in a row of one plane
planes_bytes    rs.w    1               ; bytes in one frame's pixels
planes_size     rs.w    1               ; for bltsize
planes_total    rs.l    1               ; bytes allocated

MOST_SHEETS     equ     24

; A pen is a byte that holds a colour register's number, or this.
PEN_CLEAR       equ     COLOURS
PEN_KNOWN_BIT   equ     7               ; only in pen_of_colour

; Out: Z set if there is not enough chip RAM.
allocate_sheets:
        move.l  4.w,a6
        lea     sheets,a2
        lea     sheet_planes(pc),a3
.sheet: moveq   #15+16,d1               ; round up, and a word to spare for the shift
        add.w   SHEET_WIDTH(a2),d1
        lsr.w   #4,d1
        moveq   #PLANES,d0
        mulu    SHEET_HEIGHT(a2),d0
        move.w  d0,d2
        lsl.w   #HSIZEBITS,d2
        or.w    d1,d2
        move.w  d2,planes_size(a3)
        add.w   d1,d1
        move.w  d1,planes_row(a3)
        mulu    d1,d0
        move.w  d0,planes_bytes(a3)
        mulu    SHEET_FRAMES(a2),d0
        add.l   d0,d0
        move.l  d0,planes_total(a3)
        move.l  #MEMF_CHIP|MEMF_CLEAR,d1
        jsr     _LVOAllocMem(a6)
        move.l  d0,planes_address(a3)
        beq.s   .done
        lea     SHEET_SIZE(a2),a2
        lea     SHEET_SIZE(a3),a3
        cmp.l   #sheets_end,a2
        blo.s   .sheet
        tst.l   d0
.done:  rts

free_sheets:
        move.l  4.w,a6
        lea     sheet_planes(pc),a3
.sheet: move.l  planes_address(a3),d0
        beq.s   .done
        move.l  d0,a1
        move.l  planes_total(a3),d0
        jsr     _LVOFreeMem(a6)
        lea     SHEET_SIZE(a3),a3
        bra.s   .sheet
.done:  rts

convert_pictures:
        lea     room_bmp,a0
        bsr     open_picture
        lea     bare_room,a2
        moveq   #0,d3
        moveq   #0,d4
        move.w  #ROOM_WIDTH,d5
        move.w  #ROOM_HEIGHT,d6
        move.w  #PLANE_ROW,a4
        bsr.s   convert_frame

        lea     sheets,a6
        lea     sheet_planes(pc),a3
.sheet: move.l  SHEET_BMP(a6),a0
        bsr     open_picture
        move.l  planes_address(a3),a2
        moveq   #0,d3
        move.w  planes_bytes(a3),d4
        movem.w SHEET_WIDTH(a6),d5-d7   ; and its height and frames
        move.w  planes_row(a3),a4
.frame: bsr.s   convert_frame
        add.w   d4,a2
        add.w   d4,a2
        add.w   d5,d3
        subq.w  #1,d7
        bne.s   .frame
        lea     SHEET_SIZE(a6),a6
        lea     SHEET_SIZE(a3),a3
        cmp.l   #sheets_end,a6
        blo.s   .sheet
        rts

; Converts D5.W by D6.W pixels of the open picture, from column D3.W on.
; In: A2 = where the planes go, A4 = the bytes in a row of one of them,
;     D4.W = how much further on the mask goes, or 0 for no mask.
convert_frame:
        movem.l d2/d6-d7/a2-a3/a6,-(sp)
        moveq   #15,d0
        add.w   d5,d0
        and.w   #-16,d0
        move.w  d0,a6                   ; the pens in a row: whole words of a plane
        moveq   #0,d2
.strip: lea     strip,a3
        moveq   #0,d7
.row:   move.w  d3,d0
        move.w  d2,d1
        bsr     bmp_locate
        move.l  a3,a1
        bsr.s   row_to_pens
        add.w   a6,a3
        addq.w  #1,d7
        addq.w  #1,d2
        subq.w  #1,d6
        beq.s   .split
        lea     0(a3,a6.w),a0
        cmp.l   #strip+STRIP_SIZE,a0
        bls.s   .row
.split: bsr     split_strip
        mulu    #PLANES,d7
        move.w  a4,d0
        mulu    d0,d7
        add.l   d7,a2
        tst.w   d6
        bne.s   .strip
        movem.l (sp)+,d2/d6-d7/a2-a3/a6
        rts

; Puts the pens for the D5.W pixels at A0 in the row at A1, which has room for A6.
row_to_pens:
        cmp.w   #1,bmp_pixel_size
        bne.s   .colours
        move.w  a0,d0
        and.w   #1,d0                   ; a long word cannot be read at an odd address
        or.b    pens_differ(pc),d0
        bne.s   .indices
        move.w  a6,d1
.copy:  rept    4
        move.l  (a0)+,(a1)+
        endr
        sub.w   #16,d1
        bne.s   .copy
        rts

.indices:
        move.l  a2,-(sp)
        lea     pens,a2
        move.w  d5,d1
        subq.w  #1,d1
.index: move.b  (a0)+,d0
        move.b  0(a2,d0.w),(a1)+
        dbra    d1,.index
        move.l  (sp)+,a2
        rts

.colours:
        movem.l d2-d3/d5/a2,-(sp)
        move.l  a1,a2
        move.l  #SEE_THROUGH,d2         ; the last colour, and its pen
        moveq   #PEN_CLEAR,d3
        subq.w  #1,d5
.pixel: bsr     bmp_next_pixel
        cmp.l   d0,d2
        beq.s   .store
        move.l  d0,d2
        bsr.s   find_pen
        move.b  d0,d3
.store: move.b  d3,(a2)+
        dbra    d5,.pixel
        movem.l (sp)+,d2-d3/d5/a2
        rts

; Opens the BMP at A0, and fills pens from its palette if it has one.
open_picture:
        bsr     bmp_open
        cmp.w   #1,bmp_pixel_size
        bne.s   .done
        sf      pens_differ
        lea     pens,a2
        moveq   #0,d2
        lea     BMP_PIXELS_AT(a0),a1
        bsr     read_little_endian
        add.l   d0,a0                   ; the palette ends where the pixels begin
        move.l  bmp_palette(pc),a1
.entry: bsr     bmp_colour
        bsr.s   find_pen
        move.b  d0,(a2)+
        eor.b   d2,d0
        or.b    d0,pens_differ
        addq.l  #1,a1
        addq.b  #1,d2
        beq.s   .done
        cmp.l   a0,a1
        blo.s   .entry
.done:  rts

; Out: D0.B = the pen for the colour D0.L, which is $00BBGGRR. Changes D1.
find_pen:
        cmp.l   #SEE_THROUGH,d0
        beq.s   .clear
        cmp.l   #BMP_CLEAR,d0
        beq.s   .clear
        move.b  d0,d1
        lsl.w   #4,d1                   ; red
        move.w  d0,-(sp)
        move.b  (sp)+,d1                ; green, the high byte of that word
        and.w   #$0FF0,d1
        swap    d0
        lsr.b   #4,d0
        or.b    d0,d1                   ; blue

        move.l  a0,-(sp)
        lea     pen_of_colour,a0
        add.w   d1,a0
        bset    #PEN_KNOWN_BIT,(a0)
        bne.s   .known
        bsr.s   choose_register
        or.b    d0,(a0)
.known: moveq   #COLOURS-1,d0
        and.b   (a0),d0
        move.l  (sp)+,a0
        rts
.clear: moveq   #PEN_CLEAR,d0
        rts

; Out: D0.W = a colour register for D1.W, which is $0RGB.
choose_register:
        movem.l d2-d7/a0,-(sp)
        lea     palette(pc),a0
        move.w  colours_used(pc),d0
        cmp.w   #COLOURS,d0
        beq.s   .full
        addq.w  #1,colours_used
        move.w  d0,d2
        add.w   d2,d2
        move.w  d1,0(a0,d2.w)
        lea     color(a5),a0
        move.w  d1,0(a0,d2.w)
        bra.s   .done

.full:  moveq   #-1,d7                  ; the least distance so far
        moveq   #0,d6
.try:   move.w  (a0)+,d2
        move.w  d1,d3
        moveq   #0,d5
        rept    3                       ; add up the differences, squared
        moveq   #15,d4
        and.w   d2,d4
        move.w  d4,-(sp)
        moveq   #15,d4
        and.w   d3,d4
        sub.w   (sp)+,d4
        muls    d4,d4
        add.w   d4,d5
        lsr.w   #4,d2
        lsr.w   #4,d3
        endr
        cmp.w   d7,d5
        bhs.s   .worse
        move.w  d5,d7
        move.w  d6,d0
.worse: addq.w  #1,d6
        cmp.w   #COLOURS,d6
        blo     .try
.done:  movem.l (sp)+,d2-d7/a0
        rts

pens_differ:    dc.b    0               ; 0 if each index of the open picture is its own pen
                even
colours_used:   dc.w    0
palette:        dcb.w   COLOURS,0
sheet_planes:   dcb.b   (MOST_SHEETS+1)*SHEET_SIZE,0

        section variables,bss

pens:           ds.b    256             ; for each byte that the open picture may hold
pen_of_colour:  ds.b    $1000           ; for each $0RGB; 0 until it is met

        section bullseye,code

; Bobs: the blitter flies a swarm of balls over two scrolling ranges of hills.
;
; The display is two playfields. The hills are a bitplane of the back one, wider
; than the screen; scrolling it costs nothing but a pointer and a delay, and the
; copper changes both half way down, so the ranges move at different speeds.
; The front one is double buffered. Each frame the blitter clears the hidden
; buffer and cuts the balls ("blitter objects") into it.
;
; The program takes the whole machine and does not give it back.

        include "hardware/blit.i"
        include "hardware/custom.i"
        include "hardware/dmabits.i"
        include "hardware/intbits.i"

CUSTOM          equ     $DFF000

BALLS           equ     32
FAR_SPEED       equ     1               ; half pixels a frame
NEAR_SPEED      equ     4

WIDTH           equ     320
HEIGHT          equ     200
SCREEN_TOP      equ     $2C
HORIZON         equ     144             ; the first row of the near range

; To scroll, the chips fetch one word more than they show, at the left.
FETCHED         equ     WIDTH/8+2
HILLS_PERIOD    equ     512             ; pixels before the hills repeat
HILLS_ROW       equ     HILLS_PERIOD/8+FETCHED

; The front planes are interleaved: a row of the first, then of the second.
FRONT_ROW       equ     2*FETCHED
FRONT_SIZE      equ     HEIGHT*FRONT_ROW
BALL_SIZE       equ     16

wait_blitter macro
        tst.b   dmaconr(a5)             ; the first Agnus is slow to report a new blit
.busy\@ btst    #DMAB_BLTDONE-8,dmaconr(a5)
        bne.s   .busy\@
        endm

        section bobs,code

start:  lea     CUSTOM,a5
        move.w  #$7FFF,intena(a5)
        move.w  #$7FFF,dmacon(a5)
        move.w  #DMAF_SETCLR|DMAF_MASTER|DMAF_BLITTER,dmacon(a5)
        bsr     draw_hills
        lea     first_buffer,a3         ; the one to draw in
        lea     second_buffer,a4        ; the one on show
        bsr.s   set_pointers
        move.l  #copper_list,cop1lc(a5)
        move.w  #0,copjmp1(a5)
        move.w  #DMAF_SETCLR|DMAF_COPPER|DMAF_RASTER,dmacon(a5)

loop:   addq.w  #1,frame
        bsr     clear_buffer
        bsr     draw_balls
        wait_blitter
        move.w  #INTF_VERTB,intreq(a5)
.wait:  btst    #INTB_VERTB,intreqr+1(a5)
        beq.s   .wait
        exg     a3,a4
        bsr.s   set_pointers            ; the copper is still waiting above them
        bra.s   loop

;-----------------------------------------------------------------------------
; The copper list
;-----------------------------------------------------------------------------
set_pointers:
        move.l  a4,d0
        lea     plane_pointers,a0
        bsr.s   write_pointer
        add.l   #FETCHED,d0
        addq.l  #8,a0
        bsr.s   write_pointer
        move.l  #all_ones,d0
        addq.l  #8,a0
        bsr.s   write_pointer

        move.l  #hills,d0
        moveq   #FAR_SPEED,d1
        lea     far_scroll,a0
        bsr.s   scroll
        move.l  #hills+HORIZON*HILLS_ROW,d0
        moveq   #NEAR_SPEED,d1
        lea     near_scroll,a0
        ; falls through

; Fills in the moves at A0 for a plane that starts at D0 and moves at speed D1:
; whole words by the pointer, and what is left by delaying the picture.
scroll: mulu    frame(pc),d1
        lsr.w   #1,d1
        and.l   #HILLS_PERIOD-1,d1
        move.w  d1,d2
        not.w   d2
        and.w   #15,d2
        lsl.w   #4,d2                   ; the back playfield's half of bplcon1
        move.w  d2,10(a0)
        lsr.w   #4,d1
        add.w   d1,d1
        add.l   d1,d0
        ; falls through

; Puts the address D0 into the two copper moves at A0.
write_pointer:
        move.w  d0,6(a0)
        swap    d0
        move.w  d0,2(a0)
        swap    d0
        rts

;-----------------------------------------------------------------------------
; The balls
;-----------------------------------------------------------------------------
clear_buffer:
        wait_blitter
        move.l  #DEST<<16,bltcon0(a5)   ; no minterms: all zeros; and bltcon1
        move.w  #0,bltdmod(a5)
        move.l  a3,bltdpt(a5)
        move.w  #((2*HEIGHT)<<6)|(FETCHED/2),bltsize(a5)
        rts

; A ball is one word wide, but shifted it covers two. So the blitter reads two,
; masks the second away and steps back over it. A is the ball's outline, B its
; picture and C the buffer: the result is B where A is set, and C elsewhere.
draw_balls:
        wait_blitter
        move.l  #$FFFF0000,bltafwm(a5)  ; and bltalwm
        move.w  #-2,bltamod(a5)
        move.w  #-2,bltbmod(a5)
        move.w  #FETCHED-4,bltcmod(a5)
        move.w  #FETCHED-4,bltdmod(a5)

        move.w  frame(pc),d5            ; the angle across
        move.w  d5,d6
        add.w   d6,d6
        add.w   d5,d6
        lsr.w   #1,d6                   ; the angle down turns half as fast again
        moveq   #BALLS-1,d7
.ball:  move.w  d6,d0
        moveq   #(HEIGHT-BALL_SIZE)/2-8,d1
        bsr.s   wave
        addq.w  #8,d0
        mulu    #FRONT_ROW,d0
        lea     2(a3,d0.l),a1           ; past the word that is not shown
        move.w  d5,d0
        move.w  #(WIDTH-BALL_SIZE)/2-8,d1
        bsr.s   wave
        addq.w  #8,d0
        move.w  d0,d1
        lsr.w   #4,d1
        add.w   d1,d1
        add.w   d1,a1
        ror.w   #4,d0
        and.w   #$F000,d0               ; the shift

        wait_blitter
        move.w  d0,bltcon1(a5)
        or.w    #SRCA|SRCB|SRCC|DEST|ABC|ABNC|NABC|NANBC,d0
        move.w  d0,bltcon0(a5)
        move.l  #ball_outline,bltapt(a5)
        move.l  #ball_picture,bltbpt(a5)
        move.l  a1,bltcpt(a5)
        move.l  a1,bltdpt(a5)
        move.w  #((2*BALL_SIZE)<<6)|2,bltsize(a5)

        addq.w  #4,d5
        addq.w  #6,d6
        dbra    d7,.ball
        rts

; Out: D0.W = from 0 to twice D1.W, along a wave, for the angle D0.B.
wave:   and.w   #255,d0
        add.w   d0,d0
        lea     sine(pc),a0
        move.w  0(a0,d0.w),d0
        muls    d1,d0
        asr.l   #8,d0
        add.w   d1,d0
        rts

;-----------------------------------------------------------------------------
; The hills
;-----------------------------------------------------------------------------
draw_hills:
        ; The back playfield's other plane is full, so that the sky is not colour
        ; 0, which is also the border's.
        lea     all_ones,a0
        move.w  #HEIGHT*HILLS_ROW/4-1,d0
.ones:  move.l  #-1,(a0)+
        dbra    d0,.ones

        moveq   #0,d7                   ; the column
.column:
        moveq   #HORIZON-72,d2
        moveq   #22,d3
        bsr.s   plot_ridge
        move.w  #HORIZON+2,d2
        moveq   #10,d3
        bsr.s   plot_ridge
        addq.w  #1,d7
        cmp.w   #HILLS_ROW*8,d7
        blo.s   .column

        lea     hills,a0
        move.w  #HORIZON-1,d0
        bsr.s   fill_down
        lea     hills+HORIZON*HILLS_ROW,a0
        moveq   #HEIGHT-HORIZON-1,d0
        ; falls through

; Ors each of D0 rows into the one below it, from A0 down.
fill_down:
        lsl.w   #HSIZEBITS,d0
        or.w    #HILLS_ROW/2,d0
        wait_blitter
        move.l  #(SRCA|SRCC|DEST|A_OR_C)<<16,bltcon0(a5)
        move.l  #-1,bltafwm(a5)
        move.w  #0,bltcmod(a5)
        move.l  #0,bltamod(a5)          ; and bltdmod
        move.l  a0,bltapt(a5)
        lea     HILLS_ROW(a0),a0
        move.l  a0,bltcpt(a5)
        move.l  a0,bltdpt(a5)
        move.w  d0,bltsize(a5)
        rts

; Sets a pixel in column D7: below row D2 by a long wave of size D3 and a short
; one of a third of that.
plot_ridge:
        move.w  d7,d0
        move.w  d3,d1
        bsr     wave
        add.w   d0,d2
        move.w  d7,d0
        mulu    #7,d0
        lsr.w   #1,d0
        divu    #3,d3
        move.w  d3,d1
        bsr     wave
        add.w   d0,d2
        mulu    #HILLS_ROW,d2
        lea     hills,a0
        add.l   d2,a0
        move.w  d7,d0
        lsr.w   #3,d0
        move.w  d7,d1
        not.w   d1                      ; the leftmost pixel is bit 7
        bset    d1,0(a0,d0.w)
        rts

frame:  dc.w    0

; 256 steps of a wave from -256 to 256: two parabolas, which pass for a sine.
sine:
n       set     0
        rept    128
        dc.w    n*(128-n)/16
n       set     n+1
        endr
n       set     0
        rept    128
        dc.w    -n*(128-n)/16
n       set     n+1
        endr

        section display,data_c

; Waits for the start of a row of the screen.
at_row  macro
        dc.b    SCREEN_TOP+(\1),$07
        dc.w    $FFFE
        endm

; From a row on: the colour behind the hills, and their own.
shade   macro
        at_row  \1
        dc.w    color+10*2,\2,color+11*2,\3
        endm

copper_list:
        dc.w    diwstrt,$2C81,diwstop,$F4C1
        dc.w    ddfstrt,$0030,ddfstop,$00D0
        dc.w    bplcon0,$4600           ; four planes, as two playfields
        dc.w    bplcon2,0               ; the odd planes in front
        dc.w    bpl1mod,FRONT_ROW-FETCHED
        dc.w    bpl2mod,HILLS_ROW-FETCHED
        dc.w    color,$000,color+10*2,$113
        dc.w    color+1*2,$067,color+2*2,$2CC,color+3*2,$EFF
        at_row  -4
plane_pointers:
        dc.w    bplpt,0,bplpt+2,0
        dc.w    bplpt+8,0,bplpt+10,0
        dc.w    bplpt+12,0,bplpt+14,0
far_scroll:
        dc.w    bplpt+4,0,bplpt+6,0,bplcon1,0
        shade   14,$214,$000
        shade   28,$315,$000
        shade   41,$526,$000
        shade   53,$736,$000
        shade   64,$946,$637
        shade   75,$B56,$637
        shade   85,$D65,$536
        shade   94,$E85,$536
        shade   103,$FA5,$426
        shade   111,$FC6,$426
        shade   119,$FE8,$325
        shade   133,$325,$325
        at_row  HORIZON
near_scroll:
        dc.w    bplpt+4,0,bplpt+6,0,bplcon1,0
        dc.w    color+11*2,$113
        dc.w    $FFFF,$FFFE

; Each row: the first plane, then the second.
ball_picture:
        dc.w    %0000011111100000,%0000000000000000
        dc.w    %0001100000011000,%0000011111100000
        dc.w    %0011000000001100,%0000111111110000
        dc.w    %0110111000001110,%0001111111110000
        dc.w    %0101111100000110,%0011111111111000
        dc.w    %1001111100001011,%0111111111110100
        dc.w    %1000111000000111,%0111111111111000
        dc.w    %1000000000001111,%0111111111110000
        dc.w    %1000000000000111,%0111111111111000
        dc.w    %1000000000001111,%0111111111110000
        dc.w    %1000000000011111,%0111111111100000
        dc.w    %0110000010111110,%0001111101000000
        dc.w    %0111010101111110,%0000101010000000
        dc.w    %0011111111111100,%0000000000000000
        dc.w    %0001111111111000,%0000000000000000
        dc.w    %0000011111100000,%0000000000000000

; Each row twice, once for each plane.
ball_outline:
        dc.w    $07E0,$07E0,$1FF8,$1FF8,$3FFC,$3FFC,$7FFE,$7FFE
        dc.w    $7FFE,$7FFE,$FFFF,$FFFF,$FFFF,$FFFF,$FFFF,$FFFF
        dc.w    $FFFF,$FFFF,$FFFF,$FFFF,$FFFF,$FFFF,$7FFE,$7FFE
        dc.w    $7FFE,$7FFE,$3FFC,$3FFC,$1FF8,$1FF8,$07E0,$07E0

        section pictures,bss_c

hills:          ds.b    HEIGHT*HILLS_ROW
all_ones:       ds.b    HEIGHT*HILLS_ROW
first_buffer:   ds.b    FRONT_SIZE
second_buffer:  ds.b    FRONT_SIZE

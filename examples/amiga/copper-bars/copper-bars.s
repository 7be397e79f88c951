; Copper bars: hundreds of colours on a screen with no bitplanes at all.
;
; The copper is a processor that follows the beam. This list makes it wait for
; each line in turn and set the background colour, and all that the 68000 does
; is to write new colours into the list. There are two lists, so that the one
; being shown is never the one being changed.
;
; The program takes the whole machine and does not give it back.

        include "hardware/custom.i"
        include "hardware/dmabits.i"
        include "hardware/intbits.i"

CUSTOM          equ     $DFF000

SPEED           equ     1               ; 256ths of a turn in each frame
SPACING         equ     20              ; 256ths of a turn between two bars

FIRST_LINE      equ     $2C
LINES           equ     256
BARS            equ     8
BAR_HEIGHT      equ     30
SWING           equ     (LINES-BAR_HEIGHT)/2

; Each line of a list is a wait for its start, a move, and a wait for its end.
; The copper compares only eight bits of the line; the second wait is what keeps
; it from taking line 256 for line 0, which is long past.
LINE_SIZE       equ     12
LINE_COLOUR     equ     6
LIST_SIZE       equ     LINES*LINE_SIZE+8

        section copper_bars,code

start:  lea     CUSTOM,a5
        move.w  #$7FFF,intena(a5)
        move.w  #$7FFF,dmacon(a5)
        move.w  #$0200,bplcon0(a5)
        bsr     shade_bars
        lea     first_list,a0
        bsr.s   write_list
        lea     second_list,a0
        bsr.s   write_list
        lea     first_list,a3           ; the one to change
        lea     second_list,a4          ; the one on show
        move.l  a4,cop1lc(a5)
        move.w  #0,copjmp1(a5)
        move.w  #DMAF_SETCLR|DMAF_MASTER|DMAF_COPPER,dmacon(a5)

loop:   add.b   #SPEED,angle
        bsr.s   draw_bars
        move.l  a3,cop1lc(a5)           ; the copper takes it at the top of the frame
        exg     a3,a4
        move.w  #INTF_VERTB,intreq(a5)
.wait:  btst    #INTB_VERTB,intreqr+1(a5)
        beq.s   .wait
        bra.s   loop

write_list:
        moveq   #FIRST_LINE,d0
        move.w  #LINES-1,d1
.line:  move.b  d0,(a0)+
        move.b  #$07,(a0)+
        move.w  #$FFFE,(a0)+
        move.l  #color<<16,(a0)+
        move.b  d0,(a0)+
        move.b  #$DF,(a0)+
        move.w  #$FFFE,(a0)+
        addq.b  #1,d0
        dbra    d1,.line
        move.l  #color<<16,(a0)+        ; black below
        move.l  #$FFFFFFFE,(a0)
        rts

; The bars go round like the paddles of a wheel seen from its edge. They are
; drawn in eight slices of depth, so that the near ones cover the far ones.
draw_bars:
        lea     LINE_COLOUR(a3),a0
        move.w  #LINES-1,d0
.clear: clr.w   (a0)
        lea     LINE_SIZE(a0),a0
        dbra    d0,.clear

        moveq   #0,d4                   ; how far from the back, in eighths of a half turn
.depth: lea     bar_colours,a2
        move.b  angle(pc),d2
        moveq   #BARS-1,d3
.bar:   move.b  d2,d0
        bpl.s   .distance
        not.b   d0
.distance:
        lsr.b   #4,d0
        cmp.b   d4,d0
        bne.s   .next
        bsr.s   draw_bar
.next:  lea     BAR_HEIGHT*2(a2),a2
        sub.b   #SPACING,d2
        dbra    d3,.bar
        addq.b  #1,d4
        cmp.b   #8,d4
        blo.s   .depth
        rts

; Copies the colours at A2 into the list A3, at the height for the angle D2.
draw_bar:
        moveq   #0,d0
        move.b  d2,d0
        add.w   d0,d0
        lea     sine(pc),a0
        move.w  0(a0,d0.w),d0
        muls    #SWING,d0
        asr.l   #8,d0
        add.w   #SWING,d0
        mulu    #LINE_SIZE,d0
        lea     LINE_COLOUR(a3,d0.w),a0
        move.l  a2,a1
        moveq   #BAR_HEIGHT-1,d0
.line:  move.w  (a1)+,(a0)
        lea     LINE_SIZE(a0),a0
        dbra    d0,.line
        rts

; Fades each hue up from black to the middle of its bar, and down again.
shade_bars:
        lea     hues(pc),a0
        lea     bar_colours,a1
        moveq   #BARS-1,d7
.bar:   lea     BAR_HEIGHT*2(a1),a2
        moveq   #1,d6                   ; the brightness
.shade: moveq   #0,d1
        moveq   #0,d2
.part:  moveq   #0,d0
        move.b  0(a0,d2.w),d0           ; red, green, then blue
        mulu    d6,d0
        divu    #BAR_HEIGHT/2,d0
        lsl.w   #4,d1
        or.w    d0,d1
        addq.w  #1,d2
        cmp.w   #3,d2
        blo.s   .part
        move.w  d1,(a1)+
        move.w  d1,-(a2)
        addq.w  #1,d6
        cmp.l   a1,a2
        bhi.s   .shade
        lea     BAR_HEIGHT(a1),a1
        addq.l  #3,a0
        dbra    d7,.bar
        rts

hues:   dc.b    15,3,4
        dc.b    15,9,2
        dc.b    15,15,3
        dc.b    5,15,4
        dc.b    3,15,14
        dc.b    4,9,15
        dc.b    10,5,15
        dc.b    15,5,13

angle:  dc.b    0                       ; of the first bar; 0 is at the back
        even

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

        section colours,bss

bar_colours:    ds.w    BARS*BAR_HEIGHT

        section lists,bss_c

first_list:     ds.b    LIST_SIZE
second_list:    ds.b    LIST_SIZE

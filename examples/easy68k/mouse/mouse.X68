* Mouse: paint with the left button, and flood fill with the right.

LEFT    equ     0                       ; bits of task 61's flags
RIGHT   equ     1
SWATCH  equ     80                      ; the width of a colour in the palette
BAR     equ     40                      ; the palette's height

        org     $1000
start:
        bsr     draw_palette
        move.l  palette,d1
        bsr     set_colours
        moveq   #7,d1                   ; pen width
        moveq   #93,d0
        trap    #15

poll:   moveq   #1,d1                   ; look 100 times a second
        moveq   #23,d0
        trap    #15
        moveq   #0,d1                   ; the mouse as it is now
        moveq   #61,d0
        trap    #15
        move.l  d0,d7                   ; D7 = buttons
        move.l  d1,d2
        swap    d2                      ; D1.W = x, D2.W = y

        moveq   #89,d0                  ; flood fill
        btst    #RIGHT,d7
        bne.s   act
        moveq   #86,d0                  ; move the pen without drawing
        btst    #LEFT,d7
        beq.s   act
        cmpi.w  #BAR+4,d2
        blt.s   choose
        moveq   #85,d0                  ; line from the pen to here
act:    trap    #15
        bra     poll

choose: ext.l   d1
        divu    #SWATCH,d1
        andi.w  #7,d1
        lsl.w   #2,d1
        lea     palette,a0
        move.l  0(a0,d1.w),d1
        bsr     set_colours
        bra     poll

draw_palette:
        lea     help,a1
        moveq   #8,d1
        move.w  #460,d2
        moveq   #95,d0                  ; text at a pixel
        trap    #15
        lea     palette,a0
        moveq   #0,d2
        moveq   #-1,d3
        moveq   #BAR-1,d4
.next:  move.l  (a0)+,d1
        bsr     set_colours
        move.w  d3,d1
        addq.w  #1,d1
        addi.w  #SWATCH,d3
        moveq   #87,d0                  ; rectangle from D1,D2 to D3,D4
        trap    #15
        cmpi.w  #639,d3
        blt     .next
        rts

* Sets the pen and the fill to the colour in D1.
set_colours:
        moveq   #80,d0
        trap    #15
        moveq   #81,d0
        trap    #15
        rts

palette dc.l    $00FFFFFF,$004040E8,$002090F8,$0040E0F8
        dc.l    $0060C850,$00E8A030,$00D060A0,$00202020
help    dc.b    'Left button: pick a colour, or paint.   Right button: fill.',0

        end     start

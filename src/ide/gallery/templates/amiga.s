; Amiga program: takes over the chips and shows a copper list.

CUSTOM  equ     $dff000
VPOSR   equ     $004
COP1LC  equ     $080
COPJMP1 equ     $088
DMACON  equ     $096
INTENA  equ     $09a
BPLCON0 equ     $100
COLOR00 equ     $180

        section main,code

start:
        lea     CUSTOM,a6
        move.w  #$7fff,INTENA(a6)       ; no interrupts
        move.w  #$7fff,DMACON(a6)       ; no DMA
        move.l  #copper,COP1LC(a6)
        move.w  d0,COPJMP1(a6)
        move.w  #$8280,DMACON(a6)       ; but for the copper

frame:
        move.w  #250,d1
        bsr     wait_line
        ; What happens once a frame goes here.
        move.w  #0,d1
        bsr     wait_line
        bra     frame

; Waits for the beam to reach line d1.w.
wait_line:
        move.l  VPOSR(a6),d0
        lsr.l   #8,d0
        and.w   #$1ff,d0
        cmp.w   d1,d0
        bne     wait_line
        rts

        section chip,data_c

copper:
        dc.w    BPLCON0,$0200           ; no bitplanes
        dc.w    COLOR00,$114
line    set     $60
colour  set     $214
        rept    12
        dc.w    line<<8+7,$fffe         ; wait for the line
        dc.w    COLOR00,colour
line    set     line+12
colour  set     colour+$110
        endr
        dc.w    $ffff,$fffe

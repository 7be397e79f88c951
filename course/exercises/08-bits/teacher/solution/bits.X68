* Bits.

        ORG     $1000
start:
        move.l  colour,d0
        clr.l   d1
        moveq   #3-1,d2
channel:
        lsl.l   #8,d1
        move.b  d0,d1
        lsr.l   #8,d0
        dbra    d2,channel
        move.l  d1,swapped

        move.l  pattern,d0
        clr.w   d1
        moveq   #32-1,d2
bit:    lsr.l   #1,d0
        bcc     zero
        addq.w  #1,d1
zero:   dbra    d2,bit
        move.w  d1,ones
        SIMHALT

colour: dc.l    $00FF8020
swapped: dc.l   0
pattern: dc.l   %1011000110
ones:   dc.w    0

        END     start

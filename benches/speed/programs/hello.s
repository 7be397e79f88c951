        include "lvo/lvo.i"

        move.l  4.w,a6
        lea     dos(pc),a1
        jsr     _LVOOldOpenLibrary(a6)
        move.l  d0,a6
        jsr     _LVOOutput(a6)
        move.l  d0,d1
        move.l  #text,d2
        moveq   #text_end-text,d3
        jsr     _LVOWrite(a6)
        moveq   #0,d0
        rts

dos:    dc.b    "dos.library",0
text:   dc.b    "Hello, Amiga",10
text_end:

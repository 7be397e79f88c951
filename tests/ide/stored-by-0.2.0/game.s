; Shows a copper split to a looping sound, and reads and prints a byte of an open file on the disk
; in DF1 every fourth frame.
        include "lvo/exec_lib.i"
        include "lvo/dos_lib.i"
        include "lvo/graphics_lib.i"

        section main,code
start   move.l  4.w,a6
        lea     graphics(pc),a1
        jsr     _LVOOldOpenLibrary(a6)
        move.l  d0,a3
        lea     dos(pc),a1
        jsr     _LVOOldOpenLibrary(a6)
        move.l  d0,a4
        lea     $dff000,a5
        move.l  #copper,$80(a5)
        move.l  #wave,$a0(a5)
        move.w  #2,$a4(a5)
        move.w  #2000,$a6(a5)
        move.w  #64,$a8(a5)
        move.w  #$8281,$96(a5)
        move.l  a4,a6
        jsr     _LVOOutput(a6)
        move.l  d0,d6
        move.l  #name,d1
        move.l  #1005,d2
        jsr     _LVOOpen(a6)
        move.l  d0,d7
frame   move.l  a3,a6
        jsr     _LVOWaitTOF(a6)
        addq.w  #1,colour
        moveq   #3,d0
        and.w   colour,d0
        bne     frame
        move.l  a4,a6
        move.l  d7,d1
        move.l  #byte,d2
        moveq   #1,d3
        jsr     _LVORead(a6)
        move.l  d6,d1
        move.l  d0,d3
        jsr     _LVOWrite(a6)
        bra     frame
graphics dc.b   'graphics.library',0
dos     dc.b    'dos.library',0
name    dc.b    'df1:story.txt',0
byte    dc.b    0

        section chip,data_c
copper  dc.w    $180,$00f,$8007,$fffe,$180
colour  dc.w    0,$ffff,$fffe
wave    dc.b    100,100,-100,-100

; The first and the last hunk of an Amiga program that unpacks itself.
; Given: HUNKS. After the last comes a table with the address and size of each hunk, where a size of 0
; means that it stays empty, and then a stream for each of the others. A stream gives the hunk's bytes
; and then its relocations: words that name a table entry, each followed by the distances between
; the places that refer to that hunk.

_LVOFreeMem     equ     -210
_LVOCacheClearU equ     -636
LIB_VERSION     equ     20

        section start,code
        subq.l  #4,sp                   ; for the program's address
        movem.l d0-d2/a0-a4/a6,-(sp)
        jsr     unpacker
        movem.l (sp)+,d0-d2/a0-a4/a6
        rts

        section unpacker,code
unpacker:
        move.l  table(pc),4+9*4(sp)
        lea     table(pc),a2
        move.l  a2,a3
        move.l  a2,a0
        add.l   #HUNKS*8,a0
        move.w  #HUNKS-1,d2
.hunk:  move.l  (a3)+,a4
        move.l  (a3)+,d1
        beq.s   .next
        move.l  a4,a1
        bsr     zx0_unpack
        lea     (a4,d1.l),a1
.target:
        moveq   #0,d0
        move.w  (a1)+,d0
        beq.s   .next
        lsl.l   #3,d0
        move.l  -8(a2,d0.l),d1
        move.l  -8(a3),a4
        subq.l  #2,a4
.place: moveq   #0,d0
        move.w  (a1)+,d0
        beq.s   .target
        bclr    #0,d0                   ; An odd distance only moves on.
        add.l   d0,a4
        bne.s   .place
        add.l   d1,(a4)
        bra.s   .place
.next:  dbf     d2,.hunk

        move.l  4.w,a6
        cmp.w   #37,LIB_VERSION(a6)
        blo.s   .free
        jsr     _LVOCacheClearU(a6)

; This hunk leaves the program's list and is freed, so FreeMem must return to the first.
.free:  move.l  -8(a3),a0
        clr.l   -4(a0)
        lea     unpacker-8(pc),a1
        move.l  (a1),d0
        jmp     _LVOFreeMem(a6)

        include trap15/zx0.i

table:

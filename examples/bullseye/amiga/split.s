; Deals the bits of a strip of pens to the planes, with the blitter.
;
; Sixteen pens are a table of bits, with a row for each pixel and a column for
; each plane, and we want it turned on its side. Each of four passes pairs the
; words off, and exchanges half of the bits of one with half of the other's.
; That takes a fifth of the time that the processor would.

STRIP_SIZE      equ     4080            ; a blit has 1024 rows at most

A_WHERE_C       equ     ABC|ANBC|ABNC|NABNC     ; and B elsewhere
A_AND_B         equ     ABC|ABNC
A_AND_NOT_B     equ     ANBC|ANBNC

; From, to, the distance that bits move, and the bits that stay in the first word.
pass    macro
        lea     \1,a0
        lea     \2,a1
        move.w  #\3<<12,d0
        move.w  #\4,bltcdat(a5)
        bsr     exchange_bits
        endm

; The strip has D7.W rows of A6 pens, of which D5.W belong to the picture.
; A2, A4 and D4 are as for convert_frame. Changes D0, D1, A0, A1.
split_strip:
        movem.l d2-d3/d6/a2-a3,-(sp)
        move.w  a6,d6
        mulu    d7,d6
        lsr.w   #1,d6                   ; the bytes in half of the strip
        move.l  #-1,bltafwm(a5)
        move.w  #0,bltdmod(a5)
        move.w  #2,a3                   ; a word pairs with the next,
        moveq   #4,d3
        pass    strip,spare_strip,2,$CCCC
        pass    spare_strip,strip,4,$F0F0
        pass    strip,spare_strip,8,$FF00
        move.w  d6,a3                   ; and at last with one in the other half
        moveq   #2,d3
        pass    spare_strip,strip,1,$AAAA

        ; The strip is now eight planes, one after another.
        lsr.w   #2,d6
        move.w  a6,d0
        lsr.w   #4,d0                   ; the words in a row
        move.w  d7,d3
        lsl.w   #HSIZEBITS,d3
        or.w    d0,d3
        move.w  a4,d1
        mulu    #PLANES,d1
        sub.w   d0,d1
        sub.w   d0,d1
        move.w  d1,bltdmod(a5)
        move.w  #0,bltbmod(a5)
        move.w  #-1,bltadat(a5)
        move.w  a6,d0
        sub.w   d5,d0
        moveq   #-1,d1
        lsl.w   d0,d1
        move.w  d1,bltalwm(a5)          ; cuts off what is not the picture's

        lea     .places(pc),a3
        moveq   #PLANES-1,d2
.plane: move.w  (a3)+,d0
        move.l  a2,a1
        move.w  #SRCB|DEST|A_AND_B,d1
        bsr.s   copy_plane
        tst.w   d4
        beq.s   .next
        move.w  .clear_place(pc),d0
        lea     0(a2,d4.w),a1
        move.w  #SRCB|DEST|A_AND_NOT_B,d1
        bsr.s   copy_plane
.next:  add.w   a4,a2
        dbra    d2,.plane
        movem.l (sp)+,d2-d3/d6/a2-a3
        rts
.places:
        dc.w    7,3,6,2,5               ; where the passes leave each bit of the pens
.clear_place:
        dc.w    1

; Copies plane D0.W of the strip, of D6.W bytes, to A1. D1.W is for bltcon0,
; and D3.W for bltsize.
copy_plane:
        mulu    d6,d0
        add.l   #strip,d0
        move.l  d0,bltbpt(a5)
        move.l  a1,bltdpt(a5)
        move.w  d1,bltcon0(a5)
        move.w  #0,bltcon1(a5)
        move.w  d3,bltsize(a5)
        wait_blitter
        rts

; One pass from A0 to A1. The pairs are D3.W bytes apart, and the second word of
; each is A3 bytes after the first. The new first words go to the first D6.W
; bytes of A1, and the new second words after them. D0.W is the shift.
exchange_bits:
        move.w  d3,d1
        subq.w  #2,d1
        move.w  d1,bltamod(a5)
        move.w  d1,bltbmod(a5)
        move.w  d6,d2
        lsl.w   #HSIZEBITS-1,d2
        addq.w  #1,d2                   ; a column one word wide

        ; To shift A left, shift it right into the word after. So this blit
        ; starts a word early, with one that the next blit writes over.
        move.w  d0,d1
        neg.w   d1
        or.w    #SRCA|SRCB|DEST|A_WHERE_C,d1
        move.w  d1,bltcon0(a5)
        move.w  #0,bltcon1(a5)
        move.l  a0,bltapt(a5)
        add.w   a3,a0
        sub.w   d3,a0
        move.l  a0,bltbpt(a5)
        pea     -2(a1,d6.w)
        move.l  (sp)+,bltdpt(a5)
        moveq   #1<<HSIZEBITS,d1
        add.w   d2,d1
        move.w  d1,bltsize(a5)
        wait_blitter

        move.w  #SRCA|SRCB|DEST|A_WHERE_C,bltcon0(a5)
        move.w  d0,bltcon1(a5)
        add.w   d3,a0
        move.l  a0,bltbpt(a5)
        sub.w   a3,a0
        move.l  a0,bltapt(a5)
        move.l  a1,bltdpt(a5)
        move.w  d2,bltsize(a5)
        wait_blitter
        rts

        section pictures,bss_c

strip:          ds.b    STRIP_SIZE
spare_strip:    ds.b    STRIP_SIZE

        section bullseye,code

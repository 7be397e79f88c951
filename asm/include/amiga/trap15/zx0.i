; Unpacks a ZX0 stream. Include this where code may stand.

        ifnd    TRAP15_ZX0_I
TRAP15_ZX0_I    set     1

; In:  A0 = the stream, A1 = where its bytes go.
; Out: A0 and A1 point past what was read and written. The other registers are kept.
zx0_unpack:
        movem.l d0-d2/a2,-(sp)
        moveq   #-128,d1                ; Unread bits, followed by a single 1.
        moveq   #-1,d2                  ; The last offset, negated.
.literals:
        bsr.s   .length
.literal:
        move.b  (a0)+,(a1)+
        subq.l  #1,d0
        bne.s   .literal
        add.b   d1,d1
        bcs.s   .new_offset
        bsr.s   .length
.match: lea     (a1,d2.l),a2
.copy:  move.b  (a2)+,(a1)+
        subq.l  #1,d0
        bne.s   .copy
        add.b   d1,d1
        bcc.s   .literals
.new_offset:
        moveq   #-2,d0                  ; These bits are stored inverted.
        bsr.s   .control
        addq.l  #1,d0
        cmp.w   #-256,d0
        beq.s   .finish
        move.l  d0,d2
        moveq   #1,d0
        lsl.l   #8,d2
        move.b  (a0)+,d2
        asr.l   #1,d2                   ; The bit that falls out is the length's first.
        bsr.s   .decide
        addq.l  #1,d0
        bra.s   .match
.finish:
        movem.l (sp)+,d0-d2/a2
        rts

; Reads a number into D0. Bits come in pairs, so only a control bit can begin a new byte.
.length:
        moveq   #1,d0
.control:
        add.b   d1,d1
        bne.s   .decide
        move.b  (a0)+,d1
        addx.b  d1,d1
.decide:
        bcs.s   .complete
        add.b   d1,d1
        addx.l  d0,d0
        bra.s   .control
.complete:
        rts

        endc

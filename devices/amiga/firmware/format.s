; Formatted text.

DIGITS  equ     12                      ; room for a long word's, and a sign

SERDATRB_TBE    equ     13
STOP_BIT        equ     $100

; Sends the character in D0 through the serial port, unless it is zero. KPrintF ends here.
RawPutChar:
        and.w   #$FF,d0
        beq.s   .done
.wait:  btst    #SERDATRB_TBE-8,CUSTOM+serdatr
        beq.s   .wait
        or.w    #STOP_BIT,d0
        move.w  d0,CUSTOM+serdat
.done:  rts

; In: A0 = the format, A1 = the values, A2 = a routine that takes each character
; in D0, down to the closing zero, and A3 = whatever that routine likes.
; Out: D0 = the end of the values.
; A field is %[-][0][width][.limit][l] and one of b, c, d, s, u and x.
RawDoFmt:
        movem.l d2-d7/a3-a5,-(sp)
        lea     -DIGITS(sp),sp
        move.l  a0,a4
        move.l  a1,d7
.next:  moveq   #0,d0
        move.b  (a4)+,d0
        cmp.b   #'%',d0
        beq.s   .field
.plain: move.b  d0,d2
        jsr     (a2)
        tst.b   d2
        bne.s   .next
        move.l  d7,d0
        lea     DIGITS(sp),sp
        movem.l (sp)+,d2-d7/a3-a5
        rts

.field: moveq   #'-',d0
        bsr     skip_if
        seq     d3                      ; whether the padding comes after
        moveq   #' ',d6                 ; the padding
        moveq   #'0',d0
        bsr     skip_if
        bne.s   .width
        move.l  d0,d6
.width: bsr     read_decimal
        move.w  d0,d4
        moveq   #-1,d5                  ; the most characters of a text
        moveq   #'.',d0
        bsr     skip_if
        bne.s   .size
        bsr     read_decimal
        move.w  d0,d5
.size:  moveq   #'l',d0
        bsr     skip_if
        seq     d2
        move.b  (a4)+,d0
        move.l  d7,a1
        cmp.b   #'s',d0
        beq.s   .text
        cmp.b   #'b',d0
        beq.s   .counted_text

        moveq   #0,d1
        move.w  (a1)+,d1
        tst.b   d2
        beq.s   .value
        swap    d1
        move.w  (a1)+,d1
.value: lea     DIGITS(sp),a5
        cmp.b   #'c',d0
        beq.s   .character
        moveq   #16,d5
        cmp.b   #'x',d0
        beq.s   .unsigned
        moveq   #10,d5
        cmp.b   #'u',d0
        beq.s   .unsigned
        cmp.b   #'d',d0
        bne     .plain                  ; such as the second of two percent signs
        tst.b   d2
        bne.s   .signed
        ext.l   d1
.signed:
        tst.l   d1
        bpl.s   .unsigned
        neg.l   d1
        bsr.s   write_digits
        moveq   #'-',d1
.character:
        move.b  d1,-(a5)
        bra.s   .written
.unsigned:
        bsr.s   write_digits
.written:
        lea     DIGITS(sp),a0
        sub.l   a5,a0
        move.w  a0,d2
        bra.s   .send

.counted_text:
        move.l  (a1)+,d0
        lsl.l   #2,d0
        move.l  d0,a5
        beq.s   .measure
        moveq   #0,d1
        move.b  (a5)+,d1
        cmp.w   d1,d5
        bls.s   .measure
        move.w  d1,d5
        bra.s   .measure
.text:  move.l  (a1)+,a5
.measure:
        moveq   #0,d2
        move.l  a5,d0
        beq.s   .send
.longer:
        cmp.w   d2,d5
        beq.s   .send
        tst.b   0(a5,d2.l)
        beq.s   .send
        addq.w  #1,d2
        bra.s   .longer

.send:  move.l  a1,d7
        bsr.s   send_field
        bra     .next

; Puts the digits of D1 in base D5 before A5, and moves A5 back to the first.
write_digits:
        moveq   #0,d0                   ; divides a word at a time, so nothing overflows
        swap    d1
        move.w  d1,d0
        divu    d5,d0
        move.w  d0,d1
        swap    d1
        move.w  d1,d0
        divu    d5,d0
        move.w  d0,d1
        swap    d0
        move.b  .digits(pc,d0.w),-(a5)
        tst.l   d1
        bne.s   write_digits
        rts
.digits:
        dc.b    "0123456789ABCDEF"

; Sends the D2 characters at A5, padded with D6 to a width of D4.
send_field:
        sub.w   d2,d4
        bcc.s   .padded
        moveq   #0,d4
.padded:
        tst.b   d3
        bne.s   .count
        bsr.s   .pad
        moveq   #0,d4
        bra.s   .count
.character:
        moveq   #0,d0
        move.b  (a5)+,d0
        jsr     (a2)
.count: dbra    d2,.character
        bra.s   .pad
.blank: move.l  d6,d0
        jsr     (a2)
.pad:   dbra    d4,.blank
        rts

; Passes the character at A4, and sets Z, if it is D0.
skip_if:
        cmp.b   (a4),d0
        bne.s   .done
        addq.l  #1,a4
.done:  rts

; Out: D0 = the number at A4, which is passed. With no digits it is 0.
read_decimal:
        moveq   #0,d0
.digit: moveq   #-'0',d1
        add.b   (a4),d1
        cmp.b   #9,d1
        bhi.s   .done
        ext.w   d1
        mulu    #10,d0
        add.w   d1,d0
        addq.l  #1,a4
        bra.s   .digit
.done:  rts

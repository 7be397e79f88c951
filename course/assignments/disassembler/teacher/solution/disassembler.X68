* A disassembler.
*
* While an instruction is decoded, a6 points at its next word and a5 at the end of the line so far.
* d7 holds its first word, and d6 its size: 0, 1 or 2 for a byte, a word or a long.

PAGE_LINES equ     20

* Sets of addressing modes. A mode's bit is its number, or 7 plus the register field for mode 7.
ANY             equ     %100110011111
DATA            equ     %100110011101
ALTERABLE       equ     %000110011111
DATA_ALTERABLE  equ     %000110011101
IN_MEMORY       equ     %000110011100
CONTROL         equ     %000110000100
PUSH            equ     %000000010000
POP             equ     %000000001000

ROW_SIZE equ    14
ROW     MACRO                           ; mask, value, routine, name
        dc.w    \1,\2
        dc.l    \3
        dc.b    \4
        ENDM

        ORG     $1000
start:  lea     first_prompt,a1
        bsr     read_address
        bne     invalid
        movea.l d2,a6
        lea     last_prompt,a1
        bsr     read_address
        bne     invalid
        cmp.l   a6,d2
        bcs     invalid
        move.l  d2,last
        clr.w   lines
next:   cmpi.w  #PAGE_LINES,lines
        bcs     .print
        moveq   #5,d0
        trap    #15
        clr.w   lines
.print: bsr     print_line
        addq.w  #1,lines
        cmpa.l  last,a6
        bls     next

        lea     again_prompt,a1
        bsr     ask
        moveq   #$5F,d0
        and.b   (a1),d0
        cmp.b   #'Y',d0
        beq     start
        SIMHALT

invalid:
        lea     invalid_text,a1
        moveq   #13,d0
        trap    #15
        bra     start

* Prints the prompt at a1. Out: a1 = the line that was typed, d1 = its length.
ask:    moveq   #14,d0
        trap    #15
        lea     line,a1
        moveq   #2,d0
        trap    #15
        rts

* Prints the prompt at a1. Out: d2 = the address, and Z if it is a valid one.
read_address:
        bsr     ask
        moveq   #0,d2
        subq.w  #1,d1
        cmp.w   #7,d1
        bhi     .done
.digit: move.b  (a1)+,d0
        sub.b   #'0',d0
        cmp.b   #9,d0
        bls     .add
        add.b   #'0',d0
        or.b    #$20,d0
        sub.b   #'a',d0
        cmp.b   #5,d0
        bhi     .done
        add.b   #10,d0
.add:   lsl.l   #4,d2
        or.b    d0,d2
        dbra    d1,.digit
        btst    #0,d2
.done:  rts

* Prints the instruction at a6, and moves a6 past it.
print_line:
        lea     line,a5
        move.l  a6,d0
        moveq   #8,d1
        bsr     put_digits
        move.b  #' ',(a5)+
        move.b  #' ',(a5)+
        move.w  (a6)+,d7
        movem.l a5/a6,-(sp)
        sf      is_data
        lea     table-ROW_SIZE,a4
.find:  lea     ROW_SIZE(a4),a4
        move.w  d7,d0
        and.w   (a4),d0
        cmp.w   2(a4),d0
        bne     .find
        bsr     decode
        movem.l (sp)+,a0/a1
        tst.b   is_data
        beq     .print
        movea.l a0,a5
        movea.l a1,a6
        lea     data_row,a4
        bsr     decode
.print: clr.b   (a5)
        lea     line,a1
        moveq   #13,d0
        trap    #15
        rts

* Writes the name of the table's row at a4, and goes on to its routine.
decode: lea     8(a4),a0
.name:  move.b  (a0)+,(a5)+
        cmpi.b  #' ',(a0)
        bne     .name
        move.w  d7,d6
        lsr.w   #6,d6
        and.w   #3,d6                   ; where most instructions have their size
        movea.l 4(a4),a0
        jmp     (a0)

no_operands:
        rts

data_word:
        bsr     put_gap
        move.w  d7,d0
        moveq   #4,d1
        bra     put_hex

jump:   bsr     put_gap
        move.w  #CONTROL,d5
        bra     put_low_operand

load_address:
        bsr     jump
        bra     put_comma_address_register

invert: bsr     put_size
        move.w  #DATA_ALTERABLE,d5
        bra     put_low_operand

move_quick:
        bsr     put_gap
        move.b  #'#',(a5)+
        move.b  d7,d0
        moveq   #2,d1
        bsr     put_hex
        bra     put_comma_data_register

add_quick:
        bsr     put_size
        bsr     put_count
        move.b  #',',(a5)+
        move.w  #ALTERABLE,d5
        bra     put_low_operand

add_address:
        moveq   #1,d6
        btst    #8,d7
        beq     .sized
        moveq   #2,d6
.sized: bsr     put_size
        move.w  #ANY,d5
        bsr     put_low_operand
        bra     put_comma_address_register

arithmetic:
        move.w  #ANY,d5
        bra     two_way
logic:  move.w  #DATA,d5
two_way:
        bsr     put_size
        btst    #8,d7
        bne     .to_memory
        bsr     put_low_operand
        bra     put_comma_data_register
.to_memory:
        bsr     put_data_register
        move.b  #',',(a5)+
        move.w  #IN_MEMORY,d5
        bra     put_low_operand

any_move:
        move.w  d7,d0
        rol.w   #4,d0
        and.w   #3,d0
        lea     move_sizes,a0
        move.b  (a0,d0.w),d6
        bsr     put_size
        move.w  #ANY,d5
        bsr     put_low_operand
        move.b  #',',(a5)+
        bsr     high_field
        move.w  d7,d2
        lsr.w   #6,d2
        move.w  #ALTERABLE,d5
        bra     put_operand

move_many:
        and.w   #1,d6
        addq.w  #1,d6
        bsr     put_size
        move.w  (a6)+,d4
        btst    #10,d7
        bne     .load
        bsr     put_list
        move.b  #',',(a5)+
        move.w  #CONTROL+PUSH,d5
        bra     put_low_operand
.load:  move.w  #CONTROL+POP,d5
        bsr     put_low_operand
        move.b  #',',(a5)+
        bra     put_list

shift_memory:
        moveq   #1,d6
        bsr     put_size
        move.w  #IN_MEMORY,d5
        bra     put_low_operand

shift_register:
        bsr     put_size
        btst    #5,d7
        bne     .by_register
        bsr     put_count
        bra     .target
.by_register:
        bsr     put_data_register
.target:
        move.b  #',',(a5)+
        move.w  d7,d3
        moveq   #'D',d0
        bra     put_register

branch: bsr     put_gap
        movea.l a6,a0
        move.b  d7,d0
        ext.w   d0
        bne     .known
        move.w  (a6)+,d0
.known: adda.w  d0,a0
        move.l  a0,d0
        moveq   #8,d1
        bra     put_hex

* Writes the operand in bits 0 to 5, which must have one of the modes in d5.
put_low_operand:
        move.w  d7,d3
        move.w  d7,d2
        lsr.w   #3,d2
* The same, for the mode in d2 and the register field in d3.
put_operand:
        and.w   #7,d2
        and.w   #7,d3
        cmp.w   #7,d2
        bne     .check
        add.w   d3,d2
.check: btst    d2,d5
        beq     refuse
        cmp.w   #7,d2
        bcc     .extension
        moveq   #'D',d0
        tst.w   d2
        beq     put_register
        moveq   #'A',d0
        cmp.w   #1,d2
        bne     .indirect
        tst.w   d6
        beq     refuse                  ; an address register has no bytes
        bra     put_register
.indirect:
        cmp.w   #4,d2
        bne     .open
        move.b  #'-',(a5)+
.open:  move.b  #'(',(a5)+
        bsr     put_register
        move.b  #')',(a5)+
        cmp.w   #3,d2
        bne     .done
        move.b  #'+',(a5)+
.done:  rts
.extension:
        subq.w  #6,d2                   ; the size of an address
        cmp.w   #2,d2
        bls     .number
        move.b  #'#',(a5)+
        move.w  d6,d2
.number:
        moveq   #2,d1
        lsl.w   d2,d1
        move.w  (a6)+,d0
        cmp.w   #2,d2
        bne     put_hex
        swap    d0
        move.w  (a6)+,d0
        bra     put_hex

refuse: st      is_data
        rts

* Writes the registers of the mask in d4, whose bits run backwards for -(An).
put_list:
        tst.w   d4
        beq     refuse
        moveq   #$38,d2
        and.w   d7,d2
        moveq   #0,d3
.next:  move.w  d3,d0
        cmp.w   #$20,d2
        bne     .test
        eor.w   #15,d0
.test:  btst    d0,d4
        beq     .skip
        moveq   #'D',d0
        btst    #3,d3
        beq     .put
        moveq   #'A',d0
.put:   bsr     put_register
        move.b  #'/',(a5)+
.skip:  addq.w  #1,d3
        cmp.w   #16,d3
        bcs     .next
        subq.l  #1,a5
        rts

* Out: d3 = bits 9 to 11 of the instruction.
high_field:
        move.w  d7,d3
        rol.w   #7,d3
        and.w   #7,d3
        rts

put_count:
        move.b  #'#',(a5)+
        bsr     high_field
        bne     .digit
        moveq   #8,d3
.digit: add.b   #'0',d3
        move.b  d3,(a5)+
        rts

put_comma_address_register:
        move.b  #',',(a5)+
        bsr     high_field
        moveq   #'A',d0
        bra     put_register
put_comma_data_register:
        move.b  #',',(a5)+
put_data_register:
        bsr     high_field
        moveq   #'D',d0
* Writes the letter in d0, and the number in the low three bits of d3.
put_register:
        move.b  d0,(a5)+
        moveq   #7,d0
        and.b   d3,d0
        add.b   #'0',d0
        move.b  d0,(a5)+
        rts

put_size:
        cmp.w   #3,d6
        beq     refuse
        move.b  #'.',(a5)+
        lea     size_letters,a0
        move.b  (a0,d6.w),(a5)+
put_gap:
        move.b  #' ',(a5)+
        cmpa.l  #line+18,a5
        bcs     put_gap
        rts

* Writes the last d1 hex digits of d0.
put_hex:
        move.b  #'$',(a5)+
put_digits:
        adda.w  d1,a5
        movea.l a5,a0
        lea     digits,a1
        subq.w  #1,d1
.digit: moveq   #15,d2
        and.w   d0,d2
        move.b  (a1,d2.w),-(a0)
        lsr.l   #4,d0
        dbra    d1,.digit
        rts

* The first row whose value the masked word has is taken.
table:  ROW     $FFFF,$4E71,no_operands,<'NOP   '>
        ROW     $FFFF,$4E75,no_operands,<'RTS   '>
        ROW     $FFC0,$4E80,jump,<'JSR   '>
        ROW     $F1C0,$41C0,load_address,<'LEA   '>
        ROW     $FF00,$4600,invert,<'NOT   '>
        ROW     $FB80,$4880,move_many,<'MOVEM '>
        ROW     $F100,$7000,move_quick,<'MOVEQ '>
        ROW     $E1C0,$2040,any_move,<'MOVEA '>
        ROW     $F000,$1000,any_move,<'MOVE  '>
        ROW     $E000,$2000,any_move,<'MOVE  '>
        ROW     $F100,$5000,add_quick,<'ADDQ  '>
        ROW     $F0C0,$D0C0,add_address,<'ADDA  '>
        ROW     $F000,$D000,arithmetic,<'ADD   '>
        ROW     $F000,$9000,arithmetic,<'SUB   '>
        ROW     $F000,$C000,logic,<'AND   '>
        ROW     $F000,$8000,logic,<'OR    '>
        ROW     $FF00,$6000,branch,<'BRA   '>
        ROW     $FF00,$6700,branch,<'BEQ   '>
        ROW     $FF00,$6E00,branch,<'BGT   '>
        ROW     $FF00,$6F00,branch,<'BLE   '>
        ROW     $FFC0,$E0C0,shift_memory,<'ASR   '>
        ROW     $FFC0,$E1C0,shift_memory,<'ASL   '>
        ROW     $FFC0,$E2C0,shift_memory,<'LSR   '>
        ROW     $FFC0,$E3C0,shift_memory,<'LSL   '>
        ROW     $FFC0,$E6C0,shift_memory,<'ROR   '>
        ROW     $FFC0,$E7C0,shift_memory,<'ROL   '>
        ROW     $F118,$E000,shift_register,<'ASR   '>
        ROW     $F118,$E100,shift_register,<'ASL   '>
        ROW     $F118,$E008,shift_register,<'LSR   '>
        ROW     $F118,$E108,shift_register,<'LSL   '>
        ROW     $F118,$E018,shift_register,<'ROR   '>
        ROW     $F118,$E118,shift_register,<'ROL   '>
data_row:
        ROW     $0000,$0000,data_word,<'DC.W  '>

last:           ds.l    1
lines:          ds.w    1
is_data:        ds.b    1
line:           ds.b    100
move_sizes:     dc.b    3,0,2,1
size_letters:   dc.b    'BWL'
digits:         dc.b    '0123456789ABCDEF'
first_prompt:   dc.b    'First address: ',0
last_prompt:    dc.b    'Last address: ',0
again_prompt:   dc.b    'Again? ',0
invalid_text:   dc.b    'Invalid address.',0

        END     start

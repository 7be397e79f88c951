* Hardware window: switches light the LEDs, and buttons clear a counter.
*
* The window's devices are bytes of memory.

DIGITS  equ     $E00000                 ; eight, at every other address
LEDS    equ     $E00010
SWITCHES equ    $E00012
BUTTONS equ     $E00014                 ; a bit is 0 while its button is held

        org     $1000
start:
        moveq   #0,d1                   ; show the hardware window
        moveq   #32,d0
        trap    #15
        lea     help,a1
        moveq   #13,d0
        trap    #15
        moveq   #0,d7                   ; D7 = tenths of a second

again:  move.b  SWITCHES,LEDS
        cmpi.b  #$FF,BUTTONS
        beq.s   show
        moveq   #0,d7
show:   bsr     show_count
        addq.w  #1,d7
        moveq   #10,d1                  ; wait a tenth of a second
        moveq   #23,d0
        trap    #15
        bra     again

* Shows D7.W in decimal, with a point before the last digit.
show_count:
        lea     DIGITS+16,a0
        lea     shapes,a1
        move.l  d7,d1
        moveq   #8-1,d2
.digit: divu    #10,d1
        swap    d1                      ; the remainder picks the shape
        subq.l  #2,a0
        move.b  0(a1,d1.w),(a0)
        clr.w   d1
        swap    d1                      ; the quotient holds the other digits
        dbra    d2,.digit
        bset    #7,DIGITS+12
        rts

* Bits 0 to 6: top, upper right, lower right, bottom, lower left, upper left, middle.
shapes  dc.b    $3F,$06,$5B,$4F,$66,$6D,$7D,$07,$7F,$6F
help    dc.b    'Look at the hardware window.',$0D,$0A
        dc.b    'The switches light the LEDs. Any button clears the stopwatch.',0

        end     start

* Structured code: find primes with FOR, WHILE and IF.
*
* The assembler turns each of these into compares and branches, which the
* listing shows.

LIMIT   equ     1000
COLUMNS equ     12

        org     $1000
start:
        lea     crossed,a0
        for.w   d3 = #0 to #LIMIT do
            clr.b   0(a0,d3.w)
        endf

        moveq   #0,d5                   ; D5 = numbers on this line
        for.l   d3 = #2 to #LIMIT do
            tst.b   0(a0,d3.w)
            if <eq> then
                bsr     print_prime
                move.w  d3,d4           ; cross out its multiples
                while.w d4 <le> #LIMIT do
                    st      0(a0,d4.w)
                    add.w   d3,d4
                endw
            endi
        endf
        simhalt

* Prints D3 in the next column.
print_prime:
        move.l  d3,d1
        moveq   #6,d2
        moveq   #20,d0                  ; a number in a field
        trap    #15
        addq.w  #1,d5
        if.w    d5 <eq> #COLUMNS then
            moveq   #0,d5
            moveq   #0,d1
            moveq   #0,d0               ; no characters, and a new line
            trap    #15
        endi
        rts

crossed ds.b    LIMIT+1

        end     start

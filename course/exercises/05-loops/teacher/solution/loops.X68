* Loops and arrays.

        ORG     $1000
start:
        lea     numbers,a0
        clr.l   d0
        move.w  count,d1
        beq     done
next:   move.w  (a0)+,d2
        ext.l   d2
        add.l   d2,d0
        subq.w  #1,d1
        bne     next
done:   move.l  d0,sum
        SIMHALT

sum:    dc.l    0
count:  dc.w    5
numbers: dc.w   12,7,-3,40,9
        ds.w    95              ; room for the checks' longer lists

        END     start

* Loops and arrays.

        ORG     $1000
start:
        ; Your code goes here.
        SIMHALT

sum:    dc.l    0
count:  dc.w    5
numbers: dc.w   12,7,-3,40,9
        ds.w    95              ; room for the checks' longer lists

        END     start

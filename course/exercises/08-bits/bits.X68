* Bits.

        ORG     $1000
start:
        ; Your code goes here.
        SIMHALT

colour: dc.l    $00FF8020
swapped: dc.l   0
pattern: dc.l   %1011000110
ones:   dc.w    0

        END     start

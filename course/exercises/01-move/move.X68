* A first MOVE.

        ORG     $1000
start:
        ; Your code goes here.
        SIMHALT

given:  dc.l    1979
answer: dc.l    0

        END     start

* A first MOVE.

        ORG     $1000
start:
        move.l  #42,d0
        move.l  given,d1
        move.l  d1,answer
        SIMHALT

given:  dc.l    1979
answer: dc.l    0

        END     start

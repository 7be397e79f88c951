* Bytes, words and longs.

        ORG     $1000
start:
        ; Your code goes here.
        SIMHALT

age:    dc.b    200
degrees: dc.b   -12
long_age: dc.l  0
long_degrees: dc.l 0

        END     start

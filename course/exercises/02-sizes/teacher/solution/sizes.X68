* Bytes, words and longs.

        ORG     $1000
start:
        clr.l   d0
        move.b  age,d0
        move.l  d0,long_age

        move.b  degrees,d0
        ext.w   d0
        ext.l   d0
        move.l  d0,long_degrees
        SIMHALT

age:    dc.b    200
degrees: dc.b   -12
long_age: dc.l  0
long_degrees: dc.l 0

        END     start

* Drawing.

SIZE    equ     40
LIGHT   equ     $00B5D9F0
DARK    equ     $006388B5

        ORG     $1000
start:
        ; Your code goes here.
        SIMHALT

squares: dc.w   8

        END     start

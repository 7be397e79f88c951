* Arithmetic.

        ORG     $1000
start:
        ; Your code goes here.
        SIMHALT

laps:   dc.w    4
lap_time: dc.w  75
rest:   dc.w    30
minutes: dc.w   0
seconds: dc.w   0

        END     start

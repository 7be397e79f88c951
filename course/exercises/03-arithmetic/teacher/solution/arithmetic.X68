* Arithmetic.

        ORG     $1000
start:
        move.w  laps,d0
        mulu    lap_time,d0
        clr.l   d1
        move.w  rest,d1
        add.l   d1,d0
        divu    #60,d0
        move.w  d0,minutes
        swap    d0
        move.w  d0,seconds
        SIMHALT

laps:   dc.w    4
lap_time: dc.w  75
rest:   dc.w    30
minutes: dc.w   0
seconds: dc.w   0

        END     start

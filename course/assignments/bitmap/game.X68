* A square that moves over the boat.

        ORG     $1000
start:
        ; Your code goes here.
        SIMHALT

        INCLUDE "draw_part.X68"

        ds.w    0
boat:   INCBIN  "boat.bmp"

        END     start

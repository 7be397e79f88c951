* Draws part of a BMP. The brief lists its arguments.
draw_part:
        link    a6,#0
        ; Your code goes here.
        unlk    a6
        rts

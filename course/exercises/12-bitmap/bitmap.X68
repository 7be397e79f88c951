* Drawing a BMP.

        ORG     $1000
start:  lea     boat,a0
        move.w  #100,d1
        move.w  #60,d2
        bsr     draw_bmp
        SIMHALT

* In: a0 = a BMP of 24 bits a pixel, d1.w and d2.w = where its top left corner goes.
draw_bmp:
        ; Your code goes here.
        rts

boat:   INCBIN  "boat.bmp"

        END     start

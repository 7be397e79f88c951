* Graphics: a ball bounces over a sunset, double-buffered.
*
* Colours are $00BBGGRR. With two buffers nothing is seen until task 94,
* so the picture never flickers.

WIDTH   equ     640
GROUND  equ     400
SIZE    equ     48                      ; of the ball

        org     $1000
start:
        moveq   #17,d1                  ; two buffers
        moveq   #92,d0
        trap    #15

frame:  bsr     move_ball
        bsr     draw_scene
        bsr     draw_ball
        moveq   #94,d0                  ; show the frame
        trap    #15
        moveq   #2,d1                   ; wait 2/100 second
        moveq   #23,d0
        trap    #15
        bra     frame

move_ball:
        move.w  speed_x,d1
        add.w   d1,ball_x
        cmpi.w  #WIDTH-SIZE,ball_x      ; unsigned, so this catches both walls
        bls.s   .fall
        sub.w   d1,ball_x
        neg.w   speed_x
.fall:  addq.w  #1,speed_y              ; gravity
        move.w  speed_y,d1
        add.w   d1,ball_y
        cmpi.w  #GROUND-SIZE,ball_y
        blt.s   .done
        move.w  #GROUND-SIZE,ball_y
        move.w  #-25,speed_y
.done:  rts

draw_scene:
        move.l  #$00501810,d5           ; the sky is 25 bands, each a little redder
        moveq   #0,d2
.band:  move.l  d5,d1
        bsr     set_colours
        moveq   #0,d1
        move.w  #WIDTH-1,d3
        move.w  d2,d4
        addi.w  #15,d4
        moveq   #87,d0                  ; rectangle from D1,D2 to D3,D4
        trap    #15
        addi.l  #$00000409,d5
        addi.w  #16,d2
        cmpi.w  #GROUND,d2
        blt     .band

        move.l  #$0060D8FF,d1           ; the sun
        bsr     set_colours
        movem.w sun,d1-d4
        moveq   #88,d0                  ; ellipse in that box
        trap    #15

        move.l  #$00302018,d1           ; the ground hides half of it
        bsr     set_colours
        movem.w land,d1-d4
        moveq   #87,d0
        trap    #15
        rts

draw_ball:
        move.l  #$00C8A030,d1
        bsr     set_colours
        move.l  #$00FFFFFF,d1           ; a white outline
        moveq   #80,d0
        trap    #15
        move.w  ball_x,d1
        move.w  ball_y,d2
        moveq   #SIZE,d3
        moveq   #SIZE,d4
        add.w   d1,d3
        add.w   d2,d4
        moveq   #88,d0
        trap    #15
        rts

* Sets the pen and the fill to the colour in D1.
set_colours:
        moveq   #80,d0
        trap    #15
        moveq   #81,d0
        trap    #15
        rts

ball_x  dc.w    40
ball_y  dc.w    60
speed_x dc.w    4
speed_y dc.w    0
sun     dc.w    120,310,300,490         ; left, top, right, bottom
land    dc.w    0,GROUND,WIDTH-1,479

        end     start

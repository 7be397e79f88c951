* Small game: a ball that the arrow keys move.

SPEED   equ     4               ; change this and save while the game runs
RADIUS  equ     24
COLOUR  equ     $0040C0FF       ; $00BBGGRR
SKY     equ     $00502818
ARROWS  equ     $25262728       ; the key codes of left, up, right and down

        ORG     $1000
start:
        moveq   #17,d1
        moveq   #92,d0          ; draw out of sight until task 94
        trap    #15
frame:
        bsr     steer
        bsr     draw
        moveq   #94,d0          ; show the finished picture
        trap    #15
        moveq   #2,d1
        moveq   #23,d0          ; wait 2/100 of a second
        trap    #15
        bra     frame

steer:
        move.l  #ARROWS,d1
        moveq   #19,d0          ; each byte becomes $FF if its key is down
        trap    #15
        btst    #24,d1
        beq     .up
        sub.w   #SPEED,ballX
.up:    btst    #16,d1
        beq     .right
        sub.w   #SPEED,ballY
.right: btst    #8,d1
        beq     .down
        add.w   #SPEED,ballX
.down:  btst    #0,d1
        beq     .done
        add.w   #SPEED,ballY
.done:  rts

draw:
        move.l  #SKY,d1
        bsr     useColour
        moveq   #0,d1
        moveq   #0,d2
        move.w  #640,d3
        move.w  #480,d4
        moveq   #87,d0          ; a rectangle from (d1,d2) to (d3,d4)
        trap    #15

        move.l  #COLOUR,d1
        bsr     useColour
        move.w  ballX,d1
        move.w  ballY,d2
        move.w  d1,d3
        move.w  d2,d4
        sub.w   #RADIUS,d1
        sub.w   #RADIUS,d2
        add.w   #RADIUS,d3
        add.w   #RADIUS,d4
        moveq   #88,d0          ; an ellipse within the same corners
        trap    #15
        rts

* Makes d1.l the colour of outlines and of fills.
useColour:
        moveq   #80,d0
        trap    #15
        moveq   #81,d0
        trap    #15
        rts

ballX:  dc.w    320
ballY:  dc.w    240

        END     start

* Moves a box to a looping sound, and reads and prints a byte of an open file every fourth frame.
        org     $1000
start   moveq   #0,d1
        moveq   #32,d0                  ; show the hardware window
        trap    #15
        lea     tone,a1
        moveq   #1,d1
        moveq   #74,d0                  ; load the sound
        trap    #15
        moveq   #1,d2
        moveq   #77,d0                  ; loop it
        trap    #15
        moveq   #17,d1
        moveq   #92,d0                  ; double buffering
        trap    #15
        lea     name,a1
        moveq   #51,d0
        trap    #15
        move.l  d1,d7
        lea     buffer,a2
frame   addq.w  #1,frames
        move.w  frames,d1
        move.w  d1,d2
        move.w  d1,d3
        add.w   #40,d3
        move.w  d3,d4
        moveq   #87,d0
        trap    #15
        moveq   #94,d0
        trap    #15
        moveq   #2,d1
        moveq   #23,d0
        trap    #15
        moveq   #3,d0
        and.w   frames,d0
        bne     frame
        move.l  d7,d1
        move.l  a2,a1
        moveq   #1,d2
        moveq   #53,d0
        trap    #15
        move.b  (a2)+,d1
        moveq   #6,d0
        trap    #15
        bra     frame
frames  dc.w    0
tone    dc.b    'tone.wav',0
name    dc.b    'story.txt',0
buffer  ds.b    256
        end     start

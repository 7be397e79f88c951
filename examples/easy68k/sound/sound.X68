* Sound: play bells with the keys 1, 2 and 3.
*
* Tasks 73 to 75 and 77 mix sounds, so the bells ring over each other.

BELLS   equ     3

        org     $1000
start:
        lea     name,a1
        moveq   #0,d1                   ; D1 = slot
load:   moveq   #74,d0                  ; load a WAV file into the slot
        trap    #15
        addq.b  #1,digit
        addq.b  #1,d1
        cmpi.b  #BELLS,d1
        blo     load

        moveq   #0,d1                   ; do not echo keys
        moveq   #12,d0
        trap    #15
        lea     help,a1
        moveq   #13,d0
        trap    #15

        lea     tune,a2
note:   move.b  (a2)+,d1
        bmi.s   key
        bsr     ring
        moveq   #25,d1                  ; a quarter of a second
        moveq   #23,d0
        trap    #15
        bra     note

key:    moveq   #5,d0                   ; wait for a character
        trap    #15
        cmpi.b  #'q',d1
        beq.s   quit
        subi.b  #'1',d1
        cmpi.b  #BELLS,d1
        bhs     key
        bsr     ring
        bra     key
quit:   simhalt

* Plays the slot in D1.B, and prints its bell.
ring:   moveq   #75,d0
        trap    #15
        ext.w   d1
        mulu    #6,d1
        lea     words,a1
        adda.w  d1,a1
        moveq   #14,d0
        trap    #15
        rts

name    dc.b    'bell'
digit   dc.b    '1.wav',0
tune    dc.b    2,1,0,1,2,-1
words   dc.b    'dong ',0,'dang ',0,'ding ',0
help    dc.b    'Press 1, 2 or 3 to ring a bell, and q to quit.',0

        end     start

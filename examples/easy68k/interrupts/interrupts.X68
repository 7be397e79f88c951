* Interrupts: a timer counts seconds while the keyboard counts presses.
*
* To handle an interrupt, store the handler's address in its vector. A handler
* must leave every register as it found it, and end with RTE.

LEVEL_1 equ     $64                     ; the vectors
LEVEL_2 equ     $68

        org     $1000
start:
        move.l  #on_timer,LEVEL_1
        move.l  #on_key,LEVEL_2

        moveq   #6,d1                   ; a timer,
        move.b  #$80+1,d2               ; on level 1,
        move.l  #1000,d3                ; every 1000 milliseconds
        moveq   #32,d0
        trap    #15

        move.w  #2*256+1,d1             ; level 2 when a key goes down
        moveq   #62,d0
        trap    #15

again:  move.w  #$0000,d1               ; the cursor to the top left
        moveq   #11,d0
        trap    #15
        lea     seconds_text,a1
        move.l  seconds,d1
        moveq   #17,d0                  ; print a string and a number
        trap    #15
        lea     presses_text,a1
        move.l  presses,d1
        moveq   #17,d0
        trap    #15
        stop    #$2000                  ; sleep until an interrupt
        bra     again

on_timer:
        addq.l  #1,seconds
        rte

on_key: addq.l  #1,presses
        rte

seconds dc.l    0
presses dc.l    0
seconds_text dc.b 'Seconds: ',0
presses_text dc.b $0D,$0A,'Keys pressed: ',0

        end     start

* Console: guess a number, with text in and out.
*
* To call a task, put its number in D0 and its inputs in the other
* registers, then TRAP #15.

CR      equ     $0D
LF      equ     $0A
HIGHEST equ     100

        org     $1000
start:
        moveq   #8,d0                   ; the time of day is our random number
        trap    #15
        andi.l  #$FFFF,d1
        divu    #HIGHEST,d1
        clr.w   d1
        swap    d1                      ; the remainder
        addq.l  #1,d1
        move.l  d1,d6                   ; D6 = the secret
        moveq   #0,d7                   ; D7 = guesses so far

        lea     welcome,a1
        moveq   #13,d0                  ; print a string and a new line
        trap    #15

guess:  addq.l  #1,d7
        lea     question,a1
        moveq   #18,d0                  ; prompt, and read a number into D1
        trap    #15
        cmp.l   d6,d1
        beq.s   found
        lea     too_low,a1              ; LEA leaves the flags alone
        blt.s   hint
        lea     too_high,a1
hint:   moveq   #13,d0
        trap    #15
        bra     guess

found:  lea     praise,a1
        move.l  d7,d1
        moveq   #17,d0                  ; print a string and the number in D1
        trap    #15
        simhalt

welcome dc.b    'GUESS THE NUMBER',CR,LF,CR,LF
        dc.b    'I am thinking of a number from 1 to 100.',0
question dc.b   'Your guess? ',0
too_low dc.b    'Higher.',0
too_high dc.b   'Lower.',0
praise  dc.b    'That is it! Guesses: ',0

        end     start

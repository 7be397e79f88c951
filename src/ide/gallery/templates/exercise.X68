* Exercise: a list of numbers, and a routine for you to write.

        ORG     $1000
start:
        bsr     print
        lea     numbers,a0
        move.w  #COUNT,d0
        bsr     solve
        bsr     print
        SIMHALT

* Your routine.
* In: a0 = the first number, d0.w = how many there are
solve:
        rts

* Prints the numbers on one line.
print:
        lea     numbers,a0
        move.w  #COUNT-1,d3
.next:  move.w  (a0)+,d1
        ext.l   d1
        moveq   #5,d2           ; the width of a column
        moveq   #20,d0          ; task 20 prints d1.l in a column
        trap    #15
        dbra    d3,.next
        lea     nothing,a1
        moveq   #13,d0          ; task 13 ends the line
        trap    #15
        rts

numbers: dc.w   42,7,-3,19,88,0,61,25
COUNT   equ     (*-numbers)/2
nothing: dc.b   0

        END     start

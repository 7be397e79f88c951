* Reading and printing.

        ORG     $1000
start:
        clr.l   d2              ; the count
        clr.l   d3              ; the total
read:   moveq   #4,d0
        trap    #15
        tst.l   d1
        beq     report
        addq.l  #1,d2
        add.l   d1,d3
        bra     read

report: lea     count_text,a1
        moveq   #14,d0
        trap    #15
        move.l  d2,d1
        moveq   #3,d0
        trap    #15
        lea     nothing,a1
        moveq   #13,d0
        trap    #15
        lea     total_text,a1
        moveq   #14,d0
        trap    #15
        move.l  d3,d1
        moveq   #3,d0
        trap    #15
        SIMHALT

count_text: dc.b 'Count: ',0
total_text: dc.b 'Total: ',0
nothing: dc.b   0

        END     start

* Strings.

        ORG     $1000
start:
        lea     message,a0
        clr.w   d1
next:   move.b  (a0),d0
        beq     done
        cmp.b   #'a',d0
        bcs     keep
        cmp.b   #'z',d0
        bhi     keep
        sub.b   #32,(a0)
keep:   addq.l  #1,a0
        addq.w  #1,d1
        bra     next
done:   move.w  d1,length

        lea     message,a1
        moveq   #13,d0
        trap    #15
        SIMHALT

length: dc.w    0
message: dc.b   'Hello, 68000!',0
        ds.b    80              ; room for the checks' longer strings

        END     start

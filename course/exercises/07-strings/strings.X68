* Strings.

        ORG     $1000
start:
        ; Your code goes here.

        lea     message,a1
        moveq   #13,d0
        trap    #15
        SIMHALT

length: dc.w    0
message: dc.b   'Hello, 68000!',0
        ds.b    80              ; room for the checks' longer strings

        END     start

* Compare and branch.

        ORG     $1000
start:
        ; Your code goes here.
        SIMHALT

value:  dc.w    150
lowest: dc.w    -20
highest: dc.w   100
result: dc.w    0

        END     start

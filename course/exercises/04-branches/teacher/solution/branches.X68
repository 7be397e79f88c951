* Compare and branch.

        ORG     $1000
start:
        move.w  value,d0
        cmp.w   lowest,d0
        bge     not_below
        move.w  lowest,d0
not_below:
        cmp.w   highest,d0
        ble     not_above
        move.w  highest,d0
not_above:
        move.w  d0,result
        SIMHALT

value:  dc.w    150
lowest: dc.w    -20
highest: dc.w   100
result: dc.w    0

        END     start

* Reading and printing.

        ORG     $1000
start:
        ; Your code goes here.
        SIMHALT

count_text: dc.b 'Count: ',0
total_text: dc.b 'Total: ',0
nothing: dc.b   0

        END     start

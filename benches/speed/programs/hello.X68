        ORG     $1000
START   LEA     TEXT,A1
        MOVEQ   #13,D0          print a string and a new line
        TRAP    #15
        SIMHALT
TEXT    DC.B    'Hello, world',0
        END     START

* Empty program: prints one line and stops.

        ORG     $1000
start:
        lea     message,a1
        move.b  #13,d0          ; task 13 prints the text at a1, then a new line
        trap    #15

        SIMHALT

message: dc.b   'Hello, world!',0

        END     start

* A disassembler.

        ORG     $1000
start:
        ; Your code goes here.
        SIMHALT

        END     start

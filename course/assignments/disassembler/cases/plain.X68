        ORG     $9000
        NOP
        RTS
        NOP
        END     $9000

        ORG     $9000
        DC.W    $4AFC
        NOP
        DC.W    $4840
        DC.W    $A123
        DC.W    $B041
        RTS
        END     $9000

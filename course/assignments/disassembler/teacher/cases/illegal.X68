        ORG     $9000
        DC.W    $1008
        DC.W    $1040
        DC.W    $41C0
        DC.W    $4E98
        DC.W    $C141
        DC.W    $D181
        DC.W    $80C1
        DC.W    $46C0
        DC.W    $4880
        DC.W    $50C0
        DC.W    $3028
        DC.W    $39C0
        NOP
        END     $9000

        ORG     $9000
        ADDQ.L  #8,D1
        LSR.W   #8,D2
        ROL.L   #8,D3
        END     $9000

        ORG     $9000
        MOVEM.L D0/D1/A5,-(A7)
        MOVEM.W (A7)+,D2/A0/A6
        MOVEM.L D7/A1,$00012340
        MOVEM.W (A2),D3/D4
        END     $9000

        ORG     $9000
        AND.B   (A1),D0
        AND.L   D2,(A3)
        OR.W    D4,D5
        OR.B    D6,-(A0)
        NOT.B   D7
        NOT.L   $2000
        END     $9000

        ORG     $9000
        BRA     $00008000
        BLE     $00008F00
        NOP
        END     $9000

        ORG     $9000
        NOP
        BRA     $00009000
        BEQ     $00009040
        BGT     $00009800
        JSR     (A2)
        JSR     $00012340
        LEA     (A3),A4
        LEA     $1234,A5
        BLE     $00009900
        END     $9000

; Devices and their units.

        ifnd    EXEC_DEVICES_I
EXEC_DEVICES_I          set     1

        include "exec/ports.i"
        include "exec/libraries.i"

DD_SIZE                 equ     LIB_SIZE

; Unit.
UNIT_FLAGS              equ     34
UNIT_pad                equ     35
UNIT_OPENCNT            equ     36
UNIT_SIZE               equ     38

        endc

; The commands of console.device.

        ifnd    DEVICES_CONSOLE_I
DEVICES_CONSOLE_I       set     1

        include "exec/io.i"

CD_ASKKEYMAP            equ     9
CD_SETKEYMAP            equ     10
CD_ASKDEFAULTKEYMAP     equ     11
CD_SETDEFAULTKEYMAP     equ     12

        endc

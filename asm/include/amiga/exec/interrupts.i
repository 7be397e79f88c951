; Interrupt handlers and servers.

        ifnd    EXEC_INTERRUPTS_I
EXEC_INTERRUPTS_I       set     1

        include "exec/lists.i"

; Interrupt.
IS_DATA                 equ     14              ; passed in A1
IS_CODE                 equ     18
IS_SIZE                 equ     22

; An entry of IntVects in ExecBase.
IV_DATA                 equ     0
IV_CODE                 equ     4
IV_NODE                 equ     8
IV_SIZE                 equ     12

INTB_NMI                equ     15
INTF_NMI                equ     $8000

        endc

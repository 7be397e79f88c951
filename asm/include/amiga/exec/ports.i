; Message ports and messages.

        ifnd    EXEC_PORTS_I
EXEC_PORTS_I            set     1

        include "exec/lists.i"

; Message port.
MP_FLAGS                equ     14              ; what happens when a message arrives
MP_SIGBIT               equ     15
MP_SIGTASK              equ     16
MP_MSGLIST              equ     20
MP_SIZE                 equ     34

MP_SOFTINT              equ     MP_SIGTASK
PF_ACTION               equ     3
PA_SIGNAL               equ     0
PA_SOFTINT              equ     1
PA_IGNORE               equ     2

; Message.
MN_REPLYPORT            equ     14
MN_LENGTH               equ     18
MN_SIZE                 equ     20

        endc

; The node that begins most system structures.

        ifnd    EXEC_NODES_I
EXEC_NODES_I            set     1

        include "exec/types.i"

; Node.
LN                      equ     0
LN_SUCC                 equ     0               ; the next node
LN_PRED                 equ     4               ; the one before
LN_TYPE                 equ     8
LN_PRI                  equ     9               ; priority, signed
LN_NAME                 equ     10
LN_SIZE                 equ     14

; A node with only the links.
MLN                     equ     0
MLN_SUCC                equ     0
MLN_PRED                equ     4
MLN_SIZE                equ     8

; Values of LN_TYPE.
NT_UNKNOWN              equ     0
NT_TASK                 equ     1
NT_INTERRUPT            equ     2
NT_DEVICE               equ     3
NT_MSGPORT              equ     4
NT_MESSAGE              equ     5
NT_FREEMSG              equ     6
NT_REPLYMSG             equ     7
NT_RESOURCE             equ     8
NT_LIBRARY              equ     9
NT_MEMORY               equ     10
NT_SOFTINT              equ     11
NT_FONT                 equ     12
NT_PROCESS              equ     13
NT_SEMAPHORE            equ     14
NT_SIGNALSEM            equ     15
NT_BOOTNODE             equ     16

        endc

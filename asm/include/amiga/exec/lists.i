; Doubly linked lists of nodes.

        ifnd    EXEC_LISTS_I
EXEC_LISTS_I            set     1

        include "exec/nodes.i"

; List header. It serves as a node before the first and another after the last.
LH                      equ     0
LH_HEAD                 equ     0
LH_TAIL                 equ     4               ; always 0
LH_TAILPRED             equ     8               ; the last node
LH_TYPE                 equ     12
LH_pad                  equ     13
LH_SIZE                 equ     14

; A header with only the links.
MLH                     equ     0
MLH_HEAD                equ     0
MLH_TAIL                equ     4
MLH_TAILPRED            equ     8
MLH_SIZE                equ     12

; Empties the list at the address register given.
NEWLIST         macro
        move.l  \1,LH_TAILPRED(\1)
        clr.l   LH_TAIL(\1)
        move.l  \1,(\1)
        addq.l  #LH_TAIL,(\1)
        endm

        endc

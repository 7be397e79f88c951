; Asking for memory.

        ifnd    EXEC_MEMORY_I
EXEC_MEMORY_I           set     1

        include "exec/nodes.i"

; Requirements for AllocMem and AvailMem: B names are bit numbers, F names are masks.
MEMB_PUBLIC             equ     0
MEMB_CHIP               equ     1               ; the custom chips can reach it
MEMB_FAST               equ     2
MEMB_LOCAL              equ     8
MEMB_24BITDMA           equ     9
MEMB_CLEAR              equ     16              ; fill it with zeros
MEMB_LARGEST            equ     17              ; AvailMem: the largest block
MEMB_REVERSE            equ     18              ; take it from the top
MEMB_TOTAL              equ     19              ; AvailMem: free or not

MEMF_PUBLIC             equ     $0001
MEMF_CHIP               equ     $0002
MEMF_FAST               equ     $0004
MEMF_LOCAL              equ     $0100
MEMF_24BITDMA           equ     $0200
MEMF_CLEAR              equ     $10000
MEMF_LARGEST            equ     $20000
MEMF_REVERSE            equ     $40000
MEMF_TOTAL              equ     $80000

MEMF_ANY                equ     0
MEM_BLOCKSIZE           equ     8
MEM_BLOCKMASK           equ     7

; A region of memory, on MemList in ExecBase.
MH_ATTRIBUTES           equ     14
MH_FIRST                equ     16
MH_LOWER                equ     20
MH_UPPER                equ     24
MH_FREE                 equ     28
MH_SIZE                 equ     32

; A free block.
MC_NEXT                 equ     0
MC_BYTES                equ     4
MC_SIZE                 equ     8

        endc

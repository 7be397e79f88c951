; What every library has at its base.

        ifnd    EXEC_LIBRARIES_I
EXEC_LIBRARIES_I        set     1

        include "exec/nodes.i"

; Library base. The table of jumps lies before it.
LIB_FLAGS               equ     14
LIB_pad                 equ     15
LIB_NEGSIZE             equ     16              ; bytes before the base
LIB_POSSIZE             equ     18              ; bytes after it
LIB_VERSION             equ     20
LIB_REVISION            equ     22
LIB_IDSTRING            equ     24
LIB_SUM                 equ     28
LIB_OPENCNT             equ     32
LIB_SIZE                equ     34

; The table of jumps.
LIB_VECTSIZE            equ     6
LIB_RESERVED            equ     4
LIB_BASE                equ     -6
LIB_OPEN                equ     -6
LIB_CLOSE               equ     -12
LIB_EXPUNGE             equ     -18
LIB_EXTFUNC             equ     -24
LIB_USERDEF             equ     -30
LIB_NONSTD              equ     -30

; LIB_FLAGS: B names are bit numbers, F names are masks.
LIBB_SUMMING            equ     0
LIBB_CHANGED            equ     1
LIBB_SUMUSED            equ     2
LIBB_DELEXP             equ     3

LIBF_SUMMING            equ     $0001
LIBF_CHANGED            equ     $0002
LIBF_SUMUSED            equ     $0004
LIBF_DELEXP             equ     $0008

; Calls the offset given, with the base in A6.
CALLLIB         macro
        jsr     \1(a6)
        endm

; Calls an offset of the base given second, and keeps A6.
LINKLIB         macro
        move.l  a6,-(sp)
        move.l  \2,a6
        jsr     \1(a6)
        move.l  (sp)+,a6
        endm

        endc

; The functions of intuition.library, with the macros that Devpac sources expect.

        ifnd    INTUITION_INTUITION_LIB_I
INTUITION_INTUITION_LIB_I set     1

        include "lvo/intuition_lib.i"

; Calls the function named by the argument.
CALLINT         macro
        move.l  _IntuitionBase,a6
        jsr     _LVO\1(a6)
        endm

; The library's name.
INTNAME         macro
        dc.b    "intuition.library",0
        endm

        endc

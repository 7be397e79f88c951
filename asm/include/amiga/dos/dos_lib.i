; The functions of dos.library, with the macros that Devpac sources expect.

        ifnd    DOS_DOS_LIB_I
DOS_DOS_LIB_I           set     1

        include "lvo/dos_lib.i"

; Calls the function named by the argument.
CALLDOS         macro
        move.l  _DOSBase,a6
        jsr     _LVO\1(a6)
        endm

        endc

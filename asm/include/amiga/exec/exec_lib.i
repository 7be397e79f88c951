; The functions of exec.library, with the macros that Devpac sources expect.

        ifnd    EXEC_EXEC_LIB_I
EXEC_EXEC_LIB_I         set     1

        include "lvo/exec_lib.i"

; Calls the function named by the argument.
CALLEXEC        macro
        move.l  4.w,a6
        jsr     _LVO\1(a6)
        endm

; The library's name.
EXECNAME        macro
        dc.b    "exec.library",0
        endm

        endc

; The functions of graphics.library, with the macros that Devpac sources expect.

        ifnd    GRAPHICS_GRAPHICS_LIB_I
GRAPHICS_GRAPHICS_LIB_I set     1

        include "lvo/graphics_lib.i"

; Calls the function named by the argument.
CALLGRAF        macro
        move.l  _GfxBase,a6
        jsr     _LVO\1(a6)
        endm

; The library's name.
GRAFNAME        macro
        dc.b    "graphics.library",0
        endm

        endc

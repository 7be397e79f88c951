; The system's copper lists.

        ifnd    GRAPHICS_COPPER_I
GRAPHICS_COPPER_I       set     1

; Kinds of instruction.
COPPER_MOVE             equ     0
COPPER_WAIT             equ     1

; A program's own additions to a viewport's list.
ucl_Next                equ     0
ucl_FirstCopList        equ     4
ucl_CopList             equ     8
ucl_SIZEOF              equ     12

        endc

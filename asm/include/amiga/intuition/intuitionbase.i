; The public part of Intuition's base.

        ifnd    INTUITION_INTUITIONBASE_I
INTUITION_INTUITIONBASE_I set     1

        include "exec/libraries.i"
        include "graphics/view.i"

ib_ViewLord             equ     34
ib_ActiveWindow         equ     52
ib_ActiveScreen         equ     56
ib_FirstScreen          equ     60
ib_Flags                equ     64
ib_MouseY               equ     68
ib_MouseX               equ     70
ib_Seconds              equ     72
ib_Micros               equ     76

        endc

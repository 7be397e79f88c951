; Offsets of the functions of ciaa.resource and ciab.resource.

        ifnd    LVO_CIA_LIB_I
LVO_CIA_LIB_I           set     1

_LVOAddICRVector        equ     -6              ; d0, a1
_LVORemICRVector        equ     -12             ; d0, a1
_LVOAbleICR             equ     -18             ; d0
_LVOSetICR              equ     -24             ; d0

        endc

; The constants that a linker takes from amiga.lib. A program gets those that it uses and does not
; define.

        include "lvo/lvo.i"

_AbsExecBase            equ     4
_custom                 equ     $DFF000
_ciaa                   equ     $BFE001
_ciab                   equ     $BFD000

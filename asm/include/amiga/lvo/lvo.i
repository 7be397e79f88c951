; The function offsets of all the usual libraries.

        ifnd    LVO_LVO_I
LVO_LVO_I               set     1

        include "lvo/exec_lib.i"
        include "lvo/graphics_lib.i"
        include "lvo/dos_lib.i"
        include "lvo/intuition_lib.i"
        include "lvo/cia_lib.i"

        endc

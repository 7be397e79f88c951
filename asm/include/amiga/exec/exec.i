; All of exec's structures and constants.

        ifnd    EXEC_EXEC_I
EXEC_EXEC_I             set     1

        include "exec/types.i"
        include "exec/nodes.i"
        include "exec/lists.i"
        include "exec/ports.i"
        include "exec/libraries.i"
        include "exec/interrupts.i"
        include "exec/tasks.i"
        include "exec/memory.i"
        include "exec/io.i"
        include "exec/devices.i"
        include "exec/errors.i"
        include "exec/resident.i"
        include "exec/execbase.i"

        endc

; Semaphores.

        ifnd    EXEC_SEMAPHORES_I
EXEC_SEMAPHORES_I       set     1

        include "exec/ports.i"

; A signal semaphore.
SS_NESTCOUNT            equ     14
SS_WAITQUEUE            equ     16
SS_MULTIPLELINK         equ     28
SS_OWNER                equ     40
SS_QUEUECOUNT           equ     44
SS_SIZE                 equ     46

; A task that waits for one.
SSR_WAITER              equ     8
SSR_SIZE                equ     12

        endc

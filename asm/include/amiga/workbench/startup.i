; The message with which Workbench starts a program.

        ifnd    WORKBENCH_STARTUP_I
WORKBENCH_STARTUP_I     set     1

        include "exec/ports.i"

sm_Process              equ     20
sm_Segment              equ     24
sm_NumArgs              equ     28
sm_ToolWindow           equ     32
sm_ArgList              equ     36
sm_SIZEOF               equ     40

; One argument.
wa_Lock                 equ     0
wa_Name                 equ     4
wa_SIZEOF               equ     8

        endc

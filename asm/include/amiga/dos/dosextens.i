; Processes, as of Kickstart 1.3. A field marked BPTR holds an address divided by four.

        ifnd    DOS_DOSEXTENS_I
DOS_DOSEXTENS_I         set     1

        include "exec/tasks.i"
        include "exec/ports.i"
        include "exec/libraries.i"
        include "dos/dos.i"

; Process.
pr_Task                 equ     0
pr_MsgPort              equ     92
pr_Pad                  equ     126
pr_SegList              equ     128
pr_StackSize            equ     132
pr_GlobVec              equ     136
pr_TaskNum              equ     140
pr_StackBase            equ     144
pr_Result2              equ     148             ; what IoErr returns
pr_CurrentDir           equ     152
pr_CIS                  equ     156             ; what Input returns
pr_COS                  equ     160             ; what Output returns
pr_ConsoleTask          equ     164
pr_FileSystemTask       equ     168
pr_CLI                  equ     172             ; BPTR; 0 if started from Workbench
pr_ReturnAddr           equ     176
pr_PktWait              equ     180
pr_WindowPtr            equ     184             ; -1 turns requesters off
pr_SIZEOF               equ     188

; CommandLineInterface.
cli_Result2             equ     0
cli_SetName             equ     4
cli_CommandDir          equ     8
cli_ReturnCode          equ     12
cli_CommandName         equ     16
cli_FailLevel           equ     20
cli_Prompt              equ     24
cli_StandardInput       equ     28
cli_CurrentInput        equ     32
cli_CommandFile         equ     36
cli_Interactive         equ     40
cli_Background          equ     44
cli_CurrentOutput       equ     48
cli_DefaultStack        equ     52
cli_StandardOutput      equ     56
cli_Module              equ     60              ; BPTR to the running program's first hunk
cli_SIZEOF              equ     64

        endc

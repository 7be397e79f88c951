; Tasks and their signals.

        ifnd    EXEC_TASKS_I
EXEC_TASKS_I            set     1

        include "exec/lists.i"

; Task.
TC_FLAGS                equ     14
TC_STATE                equ     15
TC_IDNESTCNT            equ     16
TC_TDNESTCNT            equ     17
TC_SIGALLOC             equ     18              ; signals in use
TC_SIGWAIT              equ     22
TC_SIGRECVD             equ     26              ; signals that have arrived
TC_SIGEXCEPT            equ     30
TC_TRAPALLOC            equ     34
TC_TRAPABLE             equ     36
TC_EXCEPTDATA           equ     38
TC_EXCEPTCODE           equ     42
TC_TRAPDATA             equ     46
TC_TRAPCODE             equ     50              ; handles processor exceptions
TC_SPREG                equ     54
TC_SPLOWER              equ     58
TC_SPUPPER              equ     62
TC_SWITCH               equ     66
TC_LAUNCH               equ     70
TC_MEMENTRY             equ     74
TC_Userdata             equ     88
TC_SIZE                 equ     92

; Values of TC_STATE.
TS_INVALID              equ     0
TS_ADDED                equ     1
TS_RUN                  equ     2
TS_READY                equ     3
TS_WAIT                 equ     4
TS_EXCEPT               equ     5
TS_REMOVED              equ     6

; The system's signals: B names are bit numbers, F names are masks.
SIGB_ABORT              equ     0
SIGB_CHILD              equ     1
SIGB_BLIT               equ     4
SIGB_SINGLE             equ     4
SIGB_INTUITION          equ     5
SIGB_DOS                equ     8

SIGF_ABORT              equ     $0001
SIGF_CHILD              equ     $0002
SIGF_BLIT               equ     $0010
SIGF_SINGLE             equ     $0010
SIGF_INTUITION          equ     $0020
SIGF_DOS                equ     $0100

        endc

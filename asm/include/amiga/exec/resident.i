; The tag that marks a module in ROM.

        ifnd    EXEC_RESIDENT_I
EXEC_RESIDENT_I         set     1

; Resident.
RT_MATCHWORD            equ     0
RT_MATCHTAG             equ     2               ; points to itself
RT_ENDSKIP              equ     6
RT_FLAGS                equ     10
RT_VERSION              equ     11
RT_TYPE                 equ     12
RT_PRI                  equ     13
RT_NAME                 equ     14
RT_IDSTRING             equ     18
RT_INIT                 equ     22
RT_SIZE                 equ     26

RTC_MATCHWORD           equ     $4AFC

; RT_FLAGS: B names are bit numbers, F names are masks.
RTB_COLDSTART           equ     0
RTB_SINGLETASK          equ     1
RTB_AFTERDOS            equ     2
RTB_AUTOINIT            equ     7

RTF_COLDSTART           equ     $0001
RTF_SINGLETASK          equ     $0002
RTF_AFTERDOS            equ     $0004
RTF_AUTOINIT            equ     $0080

        endc

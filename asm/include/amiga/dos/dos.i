; Files.

        ifnd    DOS_DOS_I
DOS_DOS_I               set     1

; The library's name.
DOSNAME         macro
        dc.b    "dos.library",0
        endm

DOSTRUE                 equ     -1
DOSFALSE                equ     0
TICKS_PER_SECOND        equ     50

; Modes of Open.
MODE_READWRITE          equ     1004
MODE_OLDFILE            equ     1005
MODE_NEWFILE            equ     1006

; Modes of Seek.
OFFSET_BEGINNING        equ     -1
OFFSET_CURRENT          equ     0
OFFSET_END              equ     1

; Modes of Lock.
SHARED_LOCK             equ     -2
ACCESS_READ             equ     -2
EXCLUSIVE_LOCK          equ     -1
ACCESS_WRITE            equ     -1

; DateStamp.
ds_Days                 equ     0
ds_Minute               equ     4
ds_Tick                 equ     8
ds_SIZEOF               equ     12

; FileInfoBlock, which Examine fills.
fib_DiskKey             equ     0
fib_DirEntryType        equ     4               ; below 0 for a file
fib_FileName            equ     8
fib_Protection          equ     116
fib_EntryType           equ     120
fib_Size                equ     124
fib_NumBlocks           equ     128
fib_DateStamp           equ     132
fib_Comment             equ     144
fib_Reserved            equ     224
fib_SIZEOF              equ     260

; Results of IoErr.
ERROR_NO_FREE_STORE     equ     103
ERROR_OBJECT_IN_USE     equ     202
ERROR_OBJECT_EXISTS     equ     203
ERROR_DIR_NOT_FOUND     equ     204
ERROR_OBJECT_NOT_FOUND  equ     205
ERROR_ACTION_NOT_KNOWN  equ     209
ERROR_INVALID_LOCK      equ     211
ERROR_OBJECT_WRONG_TYPE equ     212
ERROR_DISK_WRITE_PROTECTED equ     214
ERROR_SEEK_ERROR        equ     219
ERROR_DISK_FULL         equ     221
ERROR_WRITE_PROTECTED   equ     223
ERROR_READ_PROTECTED    equ     224
ERROR_NOT_A_DOS_DISK    equ     225
ERROR_NO_MORE_ENTRIES   equ     232

; A program's result.
RETURN_OK               equ     0
RETURN_WARN             equ     5
RETURN_ERROR            equ     10
RETURN_FAIL             equ     20

; Break signals: B names are bit numbers, F names are masks.
SIGBREAKB_CTRL_C        equ     12
SIGBREAKB_CTRL_D        equ     13
SIGBREAKB_CTRL_E        equ     14
SIGBREAKB_CTRL_F        equ     15

SIGBREAKF_CTRL_C        equ     $1000
SIGBREAKF_CTRL_D        equ     $2000
SIGBREAKF_CTRL_E        equ     $4000
SIGBREAKF_CTRL_F        equ     $8000

        endc

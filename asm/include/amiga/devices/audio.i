; The four voices, shared between programs.

        ifnd    DEVICES_AUDIO_I
DEVICES_AUDIO_I         set     1

        include "exec/io.i"

; Its name.
AUDIONAME       macro
        dc.b    "audio.device",0
        even
        endm

ADHARD_CHANNELS         equ     4
ADALLOC_MINPREC         equ     -128
ADALLOC_MAXPREC         equ     127

; Commands.
ADCMD_FREE              equ     9
ADCMD_SETPREC           equ     10
ADCMD_FINISH            equ     11
ADCMD_PERVOL            equ     12
ADCMD_LOCK              equ     13
ADCMD_WAITCYCLE         equ     14
ADCMD_ALLOCATE          equ     32
ADCMDB_NOUNIT           equ     5
ADCMDF_NOUNIT           equ     32

; Flags of a request.
ADIOB_PERVOL            equ     4
ADIOB_SYNCCYCLE         equ     5
ADIOB_NOWAIT            equ     6
ADIOB_WRITEMESSAGE      equ     7
ADIOF_PERVOL            equ     $0010
ADIOF_SYNCCYCLE         equ     $0020
ADIOF_NOWAIT            equ     $0040
ADIOF_WRITEMESSAGE      equ     $0080

; Errors.
ADIOERR_NOALLOCATION    equ     -10
ADIOERR_ALLOCFAILED     equ     -11
ADIOERR_CHANNELSTOLEN   equ     -12

; A request.
ioa_AllocKey            equ     32
ioa_Data                equ     34
ioa_Length              equ     38
ioa_Period              equ     42
ioa_Volume              equ     44
ioa_Cycles              equ     46
ioa_WriteMsg            equ     48
ioa_SIZEOF              equ     68

        endc

; The floppy drive, sector by sector.

        ifnd    DEVICES_TRACKDISK_I
DEVICES_TRACKDISK_I     set     1

        include "exec/io.i"

; The device's name.
TD_NAME         macro
        dc.b    "trackdisk.device",0
        even
        endm

TD_SECTOR               equ     512
TD_SECSHIFT             equ     9
NUMSECS                 equ     11
NUMUNITS                equ     4

; Commands.
TD_MOTOR                equ     9
TD_SEEK                 equ     10
TD_FORMAT               equ     11
TD_REMOVE               equ     12
TD_CHANGENUM            equ     13
TD_CHANGESTATE          equ     14
TD_PROTSTATUS           equ     15
TD_RAWREAD              equ     16
TD_RAWWRITE             equ     17
TD_GETDRIVETYPE         equ     18
TD_GETNUMTRACKS         equ     19
TD_ADDCHANGEINT         equ     20
TD_REMCHANGEINT         equ     21
TDF_EXTCOM              equ     $8000
ETD_READ                equ     $8002
ETD_WRITE               equ     $8003
ETD_UPDATE              equ     $8004
ETD_CLEAR               equ     $8005
ETD_MOTOR               equ     $8009
ETD_SEEK                equ     $800A
ETD_FORMAT              equ     $800B

; The request for ETD commands.
IOTD_COUNT              equ     48
IOTD_SECLABEL           equ     52
IOTD_SIZE               equ     56

; Errors.
TDERR_NotSpecified      equ     20
TDERR_WriteProt         equ     28
TDERR_DiskChanged       equ     29
TDERR_SeekError         equ     30
TDERR_BadUnitNum        equ     32

        endc

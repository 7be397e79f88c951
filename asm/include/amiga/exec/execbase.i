; The base of exec.library, whose address is at address 4.

        ifnd    EXEC_EXECBASE_I
EXEC_EXECBASE_I         set     1

        include "exec/interrupts.i"
        include "exec/libraries.i"

; ExecBase.
SoftVer                 equ     34
LowMemChkSum            equ     36
ChkBase                 equ     38              ; the complement of ExecBase
ColdCapture             equ     42
CoolCapture             equ     46
WarmCapture             equ     50
SysStkUpper             equ     54
SysStkLower             equ     58
MaxLocMem               equ     62              ; the end of chip RAM
DebugEntry              equ     66
DebugData               equ     70
AlertData               equ     74
MaxExtMem               equ     78              ; the end of slow RAM, or 0
ChkSum                  equ     82
IntVects                equ     84              ; one for each bit of intreq
IVTBE                   equ     84
IVDSKBLK                equ     96
IVSOFTINT               equ     108
IVPORTS                 equ     120
IVCOPER                 equ     132
IVVERTB                 equ     144
IVBLIT                  equ     156
IVAUD0                  equ     168
IVAUD1                  equ     180
IVAUD2                  equ     192
IVAUD3                  equ     204
IVRBF                   equ     216
IVDSKSYNC               equ     228
IVEXTER                 equ     240
IVINTEN                 equ     252
IVNMI                   equ     264
ThisTask                equ     276
IdleCount               equ     280
DispCount               equ     284
Quantum                 equ     288
Elapsed                 equ     290
SysFlags                equ     292
IDNestCnt               equ     294             ; depth of Disable, less one
TDNestCnt               equ     295             ; depth of Forbid, less one
AttnFlags               equ     296             ; the processor; 0 for a 68000
AttnResched             equ     298
ResModules              equ     300
TaskTrapCode            equ     304
TaskExceptCode          equ     308
TaskExitCode            equ     312
TaskSigAlloc            equ     316
TaskTrapAlloc           equ     320
MemList                 equ     322
ResourceList            equ     336
DeviceList              equ     350
IntrList                equ     364
LibList                 equ     378
PortList                equ     392
TaskReady               equ     406
TaskWait                equ     420
SoftInts                equ     434
LastAlert               equ     514
VBlankFrequency         equ     530             ; 50 or 60
PowerSupplyFrequency    equ     531
SemaphoreList           equ     532
KickMemPtr              equ     546
KickTagPtr              equ     550
KickCheckSum            equ     554
ex_Pad0                 equ     558             ; later systems from here on
ex_LaunchPoint          equ     560
ex_RamLibPrivate        equ     564
ex_EClockFrequency      equ     568
ex_CacheControl         equ     572
ex_TaskID               equ     576
ex_Reserved1            equ     580
ex_MMULock              equ     600
ex_Reserved2            equ     604
ex_MemHandlers          equ     616
ex_MemHandler           equ     628
SYSBASESIZE             equ     632

; AttnFlags: B names are bit numbers, F names are masks.
AFB_68010               equ     0
AFB_68020               equ     1
AFB_68030               equ     2
AFB_68040               equ     3
AFB_68881               equ     4
AFB_68882               equ     5
AFB_FPU40               equ     6

AFF_68010               equ     $0001
AFF_68020               equ     $0002
AFF_68030               equ     $0004
AFF_68040               equ     $0008
AFF_68881               equ     $0010
AFF_68882               equ     $0020
AFF_FPU40               equ     $0040

; CacheControl: B names are bit numbers, F names are masks.
CACRB_EnableI           equ     0
CACRB_FreezeI           equ     1
CACRB_ClearI            equ     3
CACRB_IBE               equ     4
CACRB_EnableD           equ     8
CACRB_FreezeD           equ     9
CACRB_ClearD            equ     11
CACRB_DBE               equ     12
CACRB_WriteAllocate     equ     13
CACRB_CopyBack          equ     31

CACRF_EnableI           equ     $0001
CACRF_FreezeI           equ     $0002
CACRF_ClearI            equ     $0008
CACRF_IBE               equ     $0010
CACRF_EnableD           equ     $0100
CACRF_FreezeD           equ     $0200
CACRF_ClearD            equ     $0800
CACRF_DBE               equ     $1000
CACRF_WriteAllocate     equ     $2000
CACRF_CopyBack          equ     $80000000

        endc

; Offsets of the functions of exec.library from its base, each with the registers
; that carry its arguments. Call one with the base in A6: jsr _LVOName(a6).

        ifnd    LVO_EXEC_LIB_I
LVO_EXEC_LIB_I          set     1

_LVOSupervisor          equ     -30             ; a5
_LVOInitCode            equ     -72             ; d0, d1
_LVOInitStruct          equ     -78             ; a1, a2, d0
_LVOMakeLibrary         equ     -84             ; a0, a1, a2, d0, d1
_LVOMakeFunctions       equ     -90             ; a0, a1, a2
_LVOFindResident        equ     -96             ; a1
_LVOInitResident        equ     -102            ; a1, d1
_LVOAlert               equ     -108            ; d7
_LVODebug               equ     -114            ; d0
_LVODisable             equ     -120
_LVOEnable              equ     -126
_LVOForbid              equ     -132
_LVOPermit              equ     -138
_LVOSetSR               equ     -144            ; d0, d1
_LVOSuperState          equ     -150
_LVOUserState           equ     -156            ; d0
_LVOSetIntVector        equ     -162            ; d0, a1
_LVOAddIntServer        equ     -168            ; d0, a1
_LVORemIntServer        equ     -174            ; d0, a1
_LVOCause               equ     -180            ; a1
_LVOAllocate            equ     -186            ; a0, d0
_LVODeallocate          equ     -192            ; a0, a1, d0
_LVOAllocMem            equ     -198            ; d0, d1
_LVOAllocAbs            equ     -204            ; d0, a1
_LVOFreeMem             equ     -210            ; a1, d0
_LVOAvailMem            equ     -216            ; d1
_LVOAllocEntry          equ     -222            ; a0
_LVOFreeEntry           equ     -228            ; a0
_LVOInsert              equ     -234            ; a0, a1, a2
_LVOAddHead             equ     -240            ; a0, a1
_LVOAddTail             equ     -246            ; a0, a1
_LVORemove              equ     -252            ; a1
_LVORemHead             equ     -258            ; a0
_LVORemTail             equ     -264            ; a0
_LVOEnqueue             equ     -270            ; a0, a1
_LVOFindName            equ     -276            ; a0, a1
_LVOAddTask             equ     -282            ; a1, a2, a3
_LVORemTask             equ     -288            ; a1
_LVOFindTask            equ     -294            ; a1
_LVOSetTaskPri          equ     -300            ; a1, d0
_LVOSetSignal           equ     -306            ; d0, d1
_LVOSetExcept           equ     -312            ; d0, d1
_LVOWait                equ     -318            ; d0
_LVOSignal              equ     -324            ; a1, d0
_LVOAllocSignal         equ     -330            ; d0
_LVOFreeSignal          equ     -336            ; d0
_LVOAllocTrap           equ     -342            ; d0
_LVOFreeTrap            equ     -348            ; d0
_LVOAddPort             equ     -354            ; a1
_LVORemPort             equ     -360            ; a1
_LVOPutMsg              equ     -366            ; a0, a1
_LVOGetMsg              equ     -372            ; a0
_LVOReplyMsg            equ     -378            ; a1
_LVOWaitPort            equ     -384            ; a0
_LVOFindPort            equ     -390            ; a1
_LVOAddLibrary          equ     -396            ; a1
_LVORemLibrary          equ     -402            ; a1
_LVOOldOpenLibrary      equ     -408            ; a1
_LVOCloseLibrary        equ     -414            ; a1
_LVOSetFunction         equ     -420            ; a1, a0, d0
_LVOSumLibrary          equ     -426            ; a1
_LVOAddDevice           equ     -432            ; a1
_LVORemDevice           equ     -438            ; a1
_LVOOpenDevice          equ     -444            ; a0, d0, a1, d1
_LVOCloseDevice         equ     -450            ; a1
_LVODoIO                equ     -456            ; a1
_LVOSendIO              equ     -462            ; a1
_LVOCheckIO             equ     -468            ; a1
_LVOWaitIO              equ     -474            ; a1
_LVOAbortIO             equ     -480            ; a1
_LVOAddResource         equ     -486            ; a1
_LVORemResource         equ     -492            ; a1
_LVOOpenResource        equ     -498            ; a1
_LVORawDoFmt            equ     -522            ; a0, a1, a2, a3
_LVOGetCC               equ     -528
_LVOTypeOfMem           equ     -534            ; a1
_LVOProcure             equ     -540            ; a0, a1
_LVOVacate              equ     -546            ; a0, a1
_LVOOpenLibrary         equ     -552            ; a1, d0
_LVOInitSemaphore       equ     -558            ; a0
_LVOObtainSemaphore     equ     -564            ; a0
_LVOReleaseSemaphore    equ     -570            ; a0
_LVOAttemptSemaphore    equ     -576            ; a0
_LVOObtainSemaphoreList equ     -582            ; a0
_LVOReleaseSemaphoreList equ     -588           ; a0
_LVOFindSemaphore       equ     -594            ; a1
_LVOAddSemaphore        equ     -600            ; a1
_LVORemSemaphore        equ     -606            ; a1
_LVOSumKickData         equ     -612
_LVOAddMemList          equ     -618            ; d0, d1, d2, a0, a1
_LVOCopyMem             equ     -624            ; a0, a1, d0
_LVOCopyMemQuick        equ     -630            ; a0, a1, d0
_LVOCacheClearU         equ     -636
_LVOCacheClearE         equ     -642            ; a0, d0, d1
_LVOCacheControl        equ     -648            ; d0, d1
_LVOCreateIORequest     equ     -654            ; a0, d0
_LVODeleteIORequest     equ     -660            ; a0
_LVOCreateMsgPort       equ     -666
_LVODeleteMsgPort       equ     -672            ; a0
_LVOObtainSemaphoreShared equ     -678          ; a0
_LVOAllocVec            equ     -684            ; d0, d1
_LVOFreeVec             equ     -690            ; a1
_LVOCreatePool          equ     -696            ; d0, d1, d2
_LVODeletePool          equ     -702            ; a0
_LVOAllocPooled         equ     -708            ; a0, d0
_LVOFreePooled          equ     -714            ; a0, a1, d0
_LVOAttemptSemaphoreShared equ     -720         ; a0
_LVOColdReboot          equ     -726
_LVOStackSwap           equ     -732            ; a0
_LVOChildFree           equ     -738            ; d0
_LVOChildOrphan         equ     -744            ; d0
_LVOChildStatus         equ     -750            ; d0
_LVOChildWait           equ     -756            ; d0
_LVOCachePreDMA         equ     -762            ; a0, a1, d0
_LVOCachePostDMA        equ     -768            ; a0, a1, d0
_LVOAddMemHandler       equ     -774            ; a1
_LVORemMemHandler       equ     -780            ; a1
_LVOObtainQuickVector   equ     -786            ; a0
_LVOTaggedOpenLibrary   equ     -810            ; d0

        endc

; Offsets of the functions of dos.library from its base, each with the registers
; that carry its arguments. Call one with the base in A6: jsr _LVOName(a6).

        ifnd    LVO_DOS_LIB_I
LVO_DOS_LIB_I           set     1

_LVOOpen                equ     -30             ; d1, d2
_LVOClose               equ     -36             ; d1
_LVORead                equ     -42             ; d1, d2, d3
_LVOWrite               equ     -48             ; d1, d2, d3
_LVOInput               equ     -54
_LVOOutput              equ     -60
_LVOSeek                equ     -66             ; d1, d2, d3
_LVODeleteFile          equ     -72             ; d1
_LVORename              equ     -78             ; d1, d2
_LVOLock                equ     -84             ; d1, d2
_LVOUnLock              equ     -90             ; d1
_LVODupLock             equ     -96             ; d1
_LVOExamine             equ     -102            ; d1, d2
_LVOExNext              equ     -108            ; d1, d2
_LVOInfo                equ     -114            ; d1, d2
_LVOCreateDir           equ     -120            ; d1
_LVOCurrentDir          equ     -126            ; d1
_LVOIoErr               equ     -132
_LVOCreateProc          equ     -138            ; d1, d2, d3, d4
_LVOExit                equ     -144            ; d1
_LVOLoadSeg             equ     -150            ; d1
_LVOUnLoadSeg           equ     -156            ; d1
_LVODeviceProc          equ     -174            ; d1
_LVOSetComment          equ     -180            ; d1, d2
_LVOSetProtection       equ     -186            ; d1, d2
_LVODateStamp           equ     -192            ; d1
_LVODelay               equ     -198            ; d1
_LVOWaitForChar         equ     -204            ; d1, d2
_LVOParentDir           equ     -210            ; d1
_LVOIsInteractive       equ     -216            ; d1
_LVOExecute             equ     -222            ; d1, d2, d3
_LVOAllocDosObject      equ     -228            ; d1, d2
_LVOFreeDosObject       equ     -234            ; d1, d2
_LVODoPkt               equ     -240            ; d1, d2, d3, d4, d5, d6, d7
_LVOSendPkt             equ     -246            ; d1, d2, d3
_LVOWaitPkt             equ     -252
_LVOReplyPkt            equ     -258            ; d1, d2, d3
_LVOAbortPkt            equ     -264            ; d1, d2
_LVOLockRecord          equ     -270            ; d1, d2, d3, d4, d5
_LVOLockRecords         equ     -276            ; d1, d2
_LVOUnLockRecord        equ     -282            ; d1, d2, d3
_LVOUnLockRecords       equ     -288            ; d1
_LVOSelectInput         equ     -294            ; d1
_LVOSelectOutput        equ     -300            ; d1
_LVOFGetC               equ     -306            ; d1
_LVOFPutC               equ     -312            ; d1, d2
_LVOUnGetC              equ     -318            ; d1, d2
_LVOFRead               equ     -324            ; d1, d2, d3, d4
_LVOFWrite              equ     -330            ; d1, d2, d3, d4
_LVOFGets               equ     -336            ; d1, d2, d3
_LVOFPuts               equ     -342            ; d1, d2
_LVOVFWritef            equ     -348            ; d1, d2, d3
_LVOVFPrintf            equ     -354            ; d1, d2, d3
_LVOFlush               equ     -360            ; d1
_LVOSetVBuf             equ     -366            ; d1, d2, d3, d4
_LVODupLockFromFH       equ     -372            ; d1
_LVOOpenFromLock        equ     -378            ; d1
_LVOParentOfFH          equ     -384            ; d1
_LVOExamineFH           equ     -390            ; d1, d2
_LVOSetFileDate         equ     -396            ; d1, d2
_LVONameFromLock        equ     -402            ; d1, d2, d3
_LVONameFromFH          equ     -408            ; d1, d2, d3
_LVOSplitName           equ     -414            ; d1, d2, d3, d4, d5
_LVOSameLock            equ     -420            ; d1, d2
_LVOSetMode             equ     -426            ; d1, d2
_LVOExAll               equ     -432            ; d1, d2, d3, d4, d5
_LVOReadLink            equ     -438            ; d1, d2, d3, d4, d5
_LVOMakeLink            equ     -444            ; d1, d2, d3
_LVOChangeMode          equ     -450            ; d1, d2, d3
_LVOSetFileSize         equ     -456            ; d1, d2, d3
_LVOSetIoErr            equ     -462            ; d1
_LVOFault               equ     -468            ; d1, d2, d3, d4
_LVOPrintFault          equ     -474            ; d1, d2
_LVOErrorReport         equ     -480            ; d1, d2, d3, d4
_LVOCli                 equ     -492
_LVOCreateNewProc       equ     -498            ; d1
_LVORunCommand          equ     -504            ; d1, d2, d3, d4
_LVOGetConsoleTask      equ     -510
_LVOSetConsoleTask      equ     -516            ; d1
_LVOGetFileSysTask      equ     -522
_LVOSetFileSysTask      equ     -528            ; d1
_LVOGetArgStr           equ     -534
_LVOSetArgStr           equ     -540            ; d1
_LVOFindCliProc         equ     -546            ; d1
_LVOMaxCli              equ     -552
_LVOSetCurrentDirName   equ     -558            ; d1
_LVOGetCurrentDirName   equ     -564            ; d1, d2
_LVOSetProgramName      equ     -570            ; d1
_LVOGetProgramName      equ     -576            ; d1, d2
_LVOSetPrompt           equ     -582            ; d1
_LVOGetPrompt           equ     -588            ; d1, d2
_LVOSetProgramDir       equ     -594            ; d1
_LVOGetProgramDir       equ     -600
_LVOSystemTagList       equ     -606            ; d1, d2
_LVOAssignLock          equ     -612            ; d1, d2
_LVOAssignLate          equ     -618            ; d1, d2
_LVOAssignPath          equ     -624            ; d1, d2
_LVOAssignAdd           equ     -630            ; d1, d2
_LVORemAssignList       equ     -636            ; d1, d2
_LVOGetDeviceProc       equ     -642            ; d1, d2
_LVOFreeDeviceProc      equ     -648            ; d1
_LVOLockDosList         equ     -654            ; d1
_LVOUnLockDosList       equ     -660            ; d1
_LVOAttemptLockDosList  equ     -666            ; d1
_LVORemDosEntry         equ     -672            ; d1
_LVOAddDosEntry         equ     -678            ; d1
_LVOFindDosEntry        equ     -684            ; d1, d2, d3
_LVONextDosEntry        equ     -690            ; d1, d2
_LVOMakeDosEntry        equ     -696            ; d1, d2
_LVOFreeDosEntry        equ     -702            ; d1
_LVOIsFileSystem        equ     -708            ; d1
_LVOFormat              equ     -714            ; d1, d2, d3
_LVORelabel             equ     -720            ; d1, d2
_LVOInhibit             equ     -726            ; d1, d2
_LVOAddBuffers          equ     -732            ; d1, d2
_LVOCompareDates        equ     -738            ; d1, d2
_LVODateToStr           equ     -744            ; d1
_LVOStrToDate           equ     -750            ; d1
_LVOInternalLoadSeg     equ     -756            ; d0, a0, a1, a2
_LVOInternalUnLoadSeg   equ     -762            ; d1, a1
_LVONewLoadSeg          equ     -768            ; d1, d2
_LVOAddSegment          equ     -774            ; d1, d2, d3
_LVOFindSegment         equ     -780            ; d1, d2, d3
_LVORemSegment          equ     -786            ; d1
_LVOCheckSignal         equ     -792            ; d1
_LVOReadArgs            equ     -798            ; d1, d2, d3
_LVOFindArg             equ     -804            ; d1, d2
_LVOReadItem            equ     -810            ; d1, d2, d3
_LVOStrToLong           equ     -816            ; d1, d2
_LVOMatchFirst          equ     -822            ; d1, d2
_LVOMatchNext           equ     -828            ; d1
_LVOMatchEnd            equ     -834            ; d1
_LVOParsePattern        equ     -840            ; d1, d2, d3
_LVOMatchPattern        equ     -846            ; d1, d2
_LVOFreeArgs            equ     -858            ; d1
_LVOFilePart            equ     -870            ; d1
_LVOPathPart            equ     -876            ; d1
_LVOAddPart             equ     -882            ; d1, d2, d3
_LVOStartNotify         equ     -888            ; d1
_LVOEndNotify           equ     -894            ; d1
_LVOSetVar              equ     -900            ; d1, d2, d3, d4
_LVOGetVar              equ     -906            ; d1, d2, d3, d4
_LVODeleteVar           equ     -912            ; d1, d2
_LVOFindVar             equ     -918            ; d1, d2
_LVOCliInit             equ     -924            ; a0
_LVOCliInitNewcli       equ     -930            ; a0
_LVOCliInitRun          equ     -936            ; a0
_LVOWriteChars          equ     -942            ; d1, d2
_LVOPutStr              equ     -948            ; d1
_LVOVPrintf             equ     -954            ; d1, d2
_LVOParsePatternNoCase  equ     -966            ; d1, d2, d3
_LVOMatchPatternNoCase  equ     -972            ; d1, d2
_LVODosGetString        equ     -978            ; d1
_LVOSameDevice          equ     -984            ; d1, d2
_LVOExAllEnd            equ     -990            ; d1, d2, d3, d4, d5
_LVOSetOwner            equ     -996            ; d1, d2

        endc

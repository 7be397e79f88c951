; Offsets of the functions of intuition.library from its base, each with the registers
; that carry its arguments. Call one with the base in A6: jsr _LVOName(a6).

        ifnd    LVO_INTUITION_LIB_I
LVO_INTUITION_LIB_I     set     1

_LVOOpenIntuition       equ     -30
_LVOIntuition           equ     -36             ; a0
_LVOAddGadget           equ     -42             ; a0, a1, d0
_LVOClearDMRequest      equ     -48             ; a0
_LVOClearMenuStrip      equ     -54             ; a0
_LVOClearPointer        equ     -60             ; a0
_LVOCloseScreen         equ     -66             ; a0
_LVOCloseWindow         equ     -72             ; a0
_LVOCloseWorkBench      equ     -78
_LVOCurrentTime         equ     -84             ; a0, a1
_LVODisplayAlert        equ     -90             ; d0, a0, d1
_LVODisplayBeep         equ     -96             ; a0
_LVODoubleClick         equ     -102            ; d0, d1, d2, d3
_LVODrawBorder          equ     -108            ; a0, a1, d0, d1
_LVODrawImage           equ     -114            ; a0, a1, d0, d1
_LVOEndRequest          equ     -120            ; a0, a1
_LVOGetDefPrefs         equ     -126            ; a0, d0
_LVOGetPrefs            equ     -132            ; a0, d0
_LVOInitRequester       equ     -138            ; a0
_LVOItemAddress         equ     -144            ; a0, d0
_LVOModifyIDCMP         equ     -150            ; a0, d0
_LVOModifyProp          equ     -156            ; a0, a1, a2, d0, d1, d2, d3, d4
_LVOMoveScreen          equ     -162            ; a0, d0, d1
_LVOMoveWindow          equ     -168            ; a0, d0, d1
_LVOOffGadget           equ     -174            ; a0, a1, a2
_LVOOffMenu             equ     -180            ; a0, d0
_LVOOnGadget            equ     -186            ; a0, a1, a2
_LVOOnMenu              equ     -192            ; a0, d0
_LVOOpenScreen          equ     -198            ; a0
_LVOOpenWindow          equ     -204            ; a0
_LVOOpenWorkBench       equ     -210
_LVOPrintIText          equ     -216            ; a0, a1, d0, d1
_LVORefreshGadgets      equ     -222            ; a0, a1, a2
_LVORemoveGadget        equ     -228            ; a0, a1
_LVOReportMouse         equ     -234            ; d0, a0
_LVORequest             equ     -240            ; a0, a1
_LVOScreenToBack        equ     -246            ; a0
_LVOScreenToFront       equ     -252            ; a0
_LVOSetDMRequest        equ     -258            ; a0, a1
_LVOSetMenuStrip        equ     -264            ; a0, a1
_LVOSetPointer          equ     -270            ; a0, a1, d0, d1, d2, d3
_LVOSetWindowTitles     equ     -276            ; a0, a1, a2
_LVOShowTitle           equ     -282            ; a0, d0
_LVOSizeWindow          equ     -288            ; a0, d0, d1
_LVOViewAddress         equ     -294
_LVOViewPortAddress     equ     -300            ; a0
_LVOWindowToBack        equ     -306            ; a0
_LVOWindowToFront       equ     -312            ; a0
_LVOWindowLimits        equ     -318            ; a0, d0, d1, d2, d3
_LVOSetPrefs            equ     -324            ; a0, d0, d1
_LVOIntuiTextLength     equ     -330            ; a0
_LVOWBenchToBack        equ     -336
_LVOWBenchToFront       equ     -342
_LVOAutoRequest         equ     -348            ; a0, a1, a2, a3, d0, d1, d2, d3
_LVOBeginRefresh        equ     -354            ; a0
_LVOBuildSysRequest     equ     -360            ; a0, a1, a2, a3, d0, d1, d2
_LVOEndRefresh          equ     -366            ; a0, d0
_LVOFreeSysRequest      equ     -372            ; a0
_LVOMakeScreen          equ     -378            ; a0
_LVORemakeDisplay       equ     -384
_LVORethinkDisplay      equ     -390
_LVOAllocRemember       equ     -396            ; a0, d0, d1
_LVOAlohaWorkbench      equ     -402            ; a0
_LVOFreeRemember        equ     -408            ; a0, d0
_LVOLockIBase           equ     -414            ; d0
_LVOUnlockIBase         equ     -420            ; a0
_LVOGetScreenData       equ     -426            ; a0, d0, d1, a1
_LVORefreshGList        equ     -432            ; a0, a1, a2, d0
_LVOAddGList            equ     -438            ; a0, a1, d0, d1, a2
_LVORemoveGList         equ     -444            ; a0, a1, d0
_LVOActivateWindow      equ     -450            ; a0
_LVORefreshWindowFrame  equ     -456            ; a0
_LVOActivateGadget      equ     -462            ; a0, a1, a2
_LVONewModifyProp       equ     -468            ; a0, a1, a2, d0, d1, d2, d3, d4, d5
_LVOQueryOverscan       equ     -474            ; a0, a1, d0
_LVOMoveWindowInFrontOf equ     -480            ; a0, a1
_LVOChangeWindowBox     equ     -486            ; a0, d0, d1, d2, d3
_LVOSetEditHook         equ     -492            ; a0
_LVOSetMouseQueue       equ     -498            ; a0, d0
_LVOZipWindow           equ     -504            ; a0
_LVOLockPubScreen       equ     -510            ; a0
_LVOUnlockPubScreen     equ     -516            ; a0, a1
_LVOLockPubScreenList   equ     -522
_LVOUnlockPubScreenList equ     -528
_LVONextPubScreen       equ     -534            ; a0, a1
_LVOSetDefaultPubScreen equ     -540            ; a0
_LVOSetPubScreenModes   equ     -546            ; d0
_LVOPubScreenStatus     equ     -552            ; a0, d0
_LVOObtainGIRPort       equ     -558            ; a0
_LVOReleaseGIRPort      equ     -564            ; a0
_LVOGadgetMouse         equ     -570            ; a0, a1, a2
_LVOGetDefaultPubScreen equ     -582            ; a0
_LVOEasyRequestArgs     equ     -588            ; a0, a1, a2, a3
_LVOBuildEasyRequestArgs equ     -594           ; a0, a1, d0, a3
_LVOSysReqHandler       equ     -600            ; a0, a1, d0
_LVOOpenWindowTagList   equ     -606            ; a0, a1
_LVOOpenScreenTagList   equ     -612            ; a0, a1
_LVODrawImageState      equ     -618            ; a0, a1, d0, d1, d2, a2
_LVOPointInImage        equ     -624            ; d0, a0
_LVOEraseImage          equ     -630            ; a0, a1, d0, d1
_LVONewObjectA          equ     -636            ; a0, a1, a2
_LVODisposeObject       equ     -642            ; a0
_LVOSetAttrsA           equ     -648            ; a0, a1
_LVOGetAttr             equ     -654            ; d0, a0, a1
_LVOSetGadgetAttrsA     equ     -660            ; a0, a1, a2, a3
_LVONextObject          equ     -666            ; a0
_LVOMakeClass           equ     -678            ; a0, a1, a2, d0, d1
_LVOAddClass            equ     -684            ; a0
_LVOGetScreenDrawInfo   equ     -690            ; a0
_LVOFreeScreenDrawInfo  equ     -696            ; a0, a1
_LVOResetMenuStrip      equ     -702            ; a0, a1
_LVORemoveClass         equ     -708            ; a0
_LVOFreeClass           equ     -714            ; a0
_LVOAllocScreenBuffer   equ     -768            ; a0, a1, d0
_LVOFreeScreenBuffer    equ     -774            ; a0, a1
_LVOChangeScreenBuffer  equ     -780            ; a0, a1
_LVOScreenDepth         equ     -786            ; a0, d0, a1
_LVOScreenPosition      equ     -792            ; a0, d0, d1, d2, d3, d4
_LVOScrollWindowRaster  equ     -798            ; a1, d0, d1, d2, d3, d4, d5
_LVOLendMenus           equ     -804            ; a0, a1
_LVODoGadgetMethodA     equ     -810            ; a0, a1, a2, a3
_LVOSetWindowPointerA   equ     -816            ; a0, a1
_LVOTimedDisplayAlert   equ     -822            ; d0, a0, d1, a1
_LVOHelpControl         equ     -828            ; a0, d0

        endc

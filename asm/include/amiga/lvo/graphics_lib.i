; Offsets of the functions of graphics.library from its base, each with the registers
; that carry its arguments. Call one with the base in A6: jsr _LVOName(a6).

        ifnd    LVO_GRAPHICS_LIB_I
LVO_GRAPHICS_LIB_I      set     1

_LVOBltBitMap           equ     -30             ; a0, d0, d1, a1, d2, d3, d4, d5, d6, d7, a2
_LVOBltTemplate         equ     -36             ; a0, d0, d1, a1, d2, d3, d4, d5
_LVOClearEOL            equ     -42             ; a1
_LVOClearScreen         equ     -48             ; a1
_LVOTextLength          equ     -54             ; a1, a0, d0
_LVOText                equ     -60             ; a1, a0, d0
_LVOSetFont             equ     -66             ; a1, a0
_LVOOpenFont            equ     -72             ; a0
_LVOCloseFont           equ     -78             ; a1
_LVOAskSoftStyle        equ     -84             ; a1
_LVOSetSoftStyle        equ     -90             ; a1, d0, d1
_LVOAddBob              equ     -96             ; a0, a1
_LVOAddVSprite          equ     -102            ; a0, a1
_LVODoCollision         equ     -108            ; a1
_LVODrawGList           equ     -114            ; a1, a0
_LVOInitGels            equ     -120            ; a0, a1, a2
_LVOInitMasks           equ     -126            ; a0
_LVORemIBob             equ     -132            ; a0, a1, a2
_LVORemVSprite          equ     -138            ; a0
_LVOSetCollision        equ     -144            ; d0, a0, a1
_LVOSortGList           equ     -150            ; a1
_LVOAddAnimOb           equ     -156            ; a0, a1, a2
_LVOAnimate             equ     -162            ; a0, a1
_LVOGetGBuffers         equ     -168            ; a0, a1, d0
_LVOInitGMasks          equ     -174            ; a0
_LVODrawEllipse         equ     -180            ; a1, d0, d1, d2, d3
_LVOAreaEllipse         equ     -186            ; a1, d0, d1, d2, d3
_LVOLoadRGB4            equ     -192            ; a0, a1, d0
_LVOInitRastPort        equ     -198            ; a1
_LVOInitVPort           equ     -204            ; a0
_LVOMrgCop              equ     -210            ; a1
_LVOMakeVPort           equ     -216            ; a0, a1
_LVOLoadView            equ     -222            ; a1
_LVOWaitBlit            equ     -228
_LVOSetRast             equ     -234            ; a1, d0
_LVOMove                equ     -240            ; a1, d0, d1
_LVODraw                equ     -246            ; a1, d0, d1
_LVOAreaMove            equ     -252            ; a1, d0, d1
_LVOAreaDraw            equ     -258            ; a1, d0, d1
_LVOAreaEnd             equ     -264            ; a1
_LVOWaitTOF             equ     -270
_LVOQBlit               equ     -276            ; a1
_LVOInitArea            equ     -282            ; a0, a1, d0
_LVOSetRGB4             equ     -288            ; a0, d0, d1, d2, d3
_LVOQBSBlit             equ     -294            ; a1
_LVOBltClear            equ     -300            ; a1, d0, d1
_LVORectFill            equ     -306            ; a1, d0, d1, d2, d3
_LVOBltPattern          equ     -312            ; a1, a0, d0, d1, d2, d3, d4
_LVOReadPixel           equ     -318            ; a1, d0, d1
_LVOWritePixel          equ     -324            ; a1, d0, d1
_LVOFlood               equ     -330            ; a1, d2, d0, d1
_LVOPolyDraw            equ     -336            ; a1, d0, a0
_LVOSetAPen             equ     -342            ; a1, d0
_LVOSetBPen             equ     -348            ; a1, d0
_LVOSetDrMd             equ     -354            ; a1, d0
_LVOInitView            equ     -360            ; a1
_LVOCBump               equ     -366            ; a1
_LVOCMove               equ     -372            ; a1, d0, d1
_LVOCWait               equ     -378            ; a1, d0, d1
_LVOVBeamPos            equ     -384
_LVOInitBitMap          equ     -390            ; a0, d0, d1, d2
_LVOScrollRaster        equ     -396            ; a1, d0, d1, d2, d3, d4, d5
_LVOWaitBOVP            equ     -402            ; a0
_LVOGetSprite           equ     -408            ; a0, d0
_LVOFreeSprite          equ     -414            ; d0
_LVOChangeSprite        equ     -420            ; a0, a1, a2
_LVOMoveSprite          equ     -426            ; a0, a1, d0, d1
_LVOLockLayerRom        equ     -432            ; a5
_LVOUnlockLayerRom      equ     -438            ; a5
_LVOSyncSBitMap         equ     -444            ; a0
_LVOCopySBitMap         equ     -450            ; a0
_LVOOwnBlitter          equ     -456
_LVODisownBlitter       equ     -462
_LVOInitTmpRas          equ     -468            ; a0, a1, d0
_LVOAskFont             equ     -474            ; a1, a0
_LVOAddFont             equ     -480            ; a1
_LVORemFont             equ     -486            ; a1
_LVOAllocRaster         equ     -492            ; d0, d1
_LVOFreeRaster          equ     -498            ; a0, d0, d1
_LVOAndRectRegion       equ     -504            ; a0, a1
_LVOOrRectRegion        equ     -510            ; a0, a1
_LVONewRegion           equ     -516
_LVOClearRectRegion     equ     -522            ; a0, a1
_LVOClearRegion         equ     -528            ; a0
_LVODisposeRegion       equ     -534            ; a0
_LVOFreeVPortCopLists   equ     -540            ; a0
_LVOFreeCopList         equ     -546            ; a0
_LVOClipBlit            equ     -552            ; a0, d0, d1, a1, d2, d3, d4, d5, d6
_LVOXorRectRegion       equ     -558            ; a0, a1
_LVOFreeCprList         equ     -564            ; a0
_LVOGetColorMap         equ     -570            ; d0
_LVOFreeColorMap        equ     -576            ; a0
_LVOGetRGB4             equ     -582            ; a0, d0
_LVOScrollVPort         equ     -588            ; a0
_LVOUCopperListInit     equ     -594            ; a0, d0
_LVOFreeGBuffers        equ     -600            ; a0, a1, d0
_LVOBltBitMapRastPort   equ     -606            ; a0, d0, d1, a1, d2, d3, d4, d5, d6
_LVOOrRegionRegion      equ     -612            ; a0, a1
_LVOXorRegionRegion     equ     -618            ; a0, a1
_LVOAndRegionRegion     equ     -624            ; a0, a1
_LVOSetRGB4CM           equ     -630            ; a0, d0, d1, d2, d3
_LVOBltMaskBitMapRastPort equ     -636          ; a0, d0, d1, a1, d2, d3, d4, d5, d6, a2
_LVOAttemptLockLayerRom equ     -654            ; a5
_LVOGfxNew              equ     -660            ; d0
_LVOGfxFree             equ     -666            ; a0
_LVOGfxAssociate        equ     -672            ; a0, a1
_LVOBitMapScale         equ     -678            ; a0
_LVOScalerDiv           equ     -684            ; d0, d1, d2
_LVOTextExtent          equ     -690            ; a1, a0, d0, a2
_LVOTextFit             equ     -696            ; a1, a0, d0, a2, a3, d1, d2, d3
_LVOGfxLookUp           equ     -702            ; a0
_LVOVideoControl        equ     -708            ; a0, a1
_LVOOpenMonitor         equ     -714            ; a1, d0
_LVOCloseMonitor        equ     -720            ; a0
_LVOFindDisplayInfo     equ     -726            ; d0
_LVONextDisplayInfo     equ     -732            ; d0
_LVOGetDisplayInfoData  equ     -756            ; a0, a1, d0, d1, d2
_LVOFontExtent          equ     -762            ; a0, a1
_LVOReadPixelLine8      equ     -768            ; a0, d0, d1, d2, a2, a1
_LVOWritePixelLine8     equ     -774            ; a0, d0, d1, d2, a2, a1
_LVOReadPixelArray8     equ     -780            ; a0, d0, d1, d2, d3, a2, a1
_LVOWritePixelArray8    equ     -786            ; a0, d0, d1, d2, d3, a2, a1
_LVOGetVPModeID         equ     -792            ; a0
_LVOModeNotAvailable    equ     -798            ; d0
_LVOEraseRect           equ     -810            ; a1, d0, d1, d2, d3
_LVOExtendFont          equ     -816            ; a0, a1
_LVOStripFont           equ     -822            ; a0
_LVOCalcIVG             equ     -828            ; a0, a1
_LVOAttachPalExtra      equ     -834            ; a0, a1
_LVOObtainBestPenA      equ     -840            ; a0, d1, d2, d3, a1
_LVOSetRGB32            equ     -852            ; a0, d0, d1, d2, d3
_LVOGetAPen             equ     -858            ; a0
_LVOGetBPen             equ     -864            ; a0
_LVOGetDrMd             equ     -870            ; a0
_LVOGetOutlinePen       equ     -876            ; a0
_LVOLoadRGB32           equ     -882            ; a0, a1
_LVOSetChipRev          equ     -888            ; d0
_LVOSetABPenDrMd        equ     -894            ; a1, d0, d1, d2
_LVOGetRGB32            equ     -900            ; a0, d0, d1, a1
_LVOAllocBitMap         equ     -918            ; d0, d1, d2, d3, a0
_LVOFreeBitMap          equ     -924            ; a0
_LVOGetExtSpriteA       equ     -930            ; a2, a1
_LVOCoerceMode          equ     -936            ; a0, d0, d1
_LVOChangeVPBitMap      equ     -942            ; a0, a1, a2
_LVOReleasePen          equ     -948            ; a0, d0
_LVOObtainPen           equ     -954            ; a0, d0, d1, d2, d3, d4
_LVOGetBitMapAttr       equ     -960            ; a0, d1
_LVOAllocDBufInfo       equ     -966            ; a0
_LVOFreeDBufInfo        equ     -972            ; a1
_LVOSetOutlinePen       equ     -978            ; a0, d0
_LVOSetWriteMask        equ     -984            ; a0, d0
_LVOSetMaxPen           equ     -990            ; a0, d0
_LVOSetRGB32CM          equ     -996            ; a0, d0, d1, d2, d3
_LVOScrollRasterBF      equ     -1002           ; a1, d0, d1, d2, d3, d4, d5
_LVOFindColor           equ     -1008           ; a3, d1, d2, d3, d4
_LVOAllocSpriteDataA    equ     -1020           ; a2, a1
_LVOChangeExtSpriteA    equ     -1026           ; a0, a1, a2, a3
_LVOFreeSpriteData      equ     -1032           ; a2
_LVOSetRPAttrsA         equ     -1038           ; a0, a1
_LVOGetRPAttrsA         equ     -1044           ; a0, a1
_LVOBestModeIDA         equ     -1050           ; a0
_LVOWriteChunkyPixels   equ     -1056           ; a0, d0, d1, d2, d3, a2, d4

        endc

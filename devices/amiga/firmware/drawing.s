; graphics.library's drawing and views, and intuition.library's screens. These
; keep every register but that of their result, as small intros count on.

; A function that the emulator serves, and that then takes the time it names.
timed   macro
\1:     clr.l   -(sp)
        serve   \1
        bra     take_time
        endm

        timed   AllocRaster
        timed   AreaDraw
        timed   AreaEllipse
        timed   AreaEnd
        timed   AreaMove
        timed   BltBitMap
        timed   BltBitMapRastPort
        timed   BltClear
        timed   BltMaskBitMapRastPort
        timed   BltPattern
        timed   BltTemplate
        timed   CBump
        timed   ClearEOL
        timed   ClearScreen
        timed   ClipBlit
        timed   CloseScreen
        timed   CMove
        timed   CWait
        timed   Draw
        timed   DrawEllipse
        timed   Flood
        timed   FreeColorMap
        timed   FreeCopList
        timed   FreeCprList
        timed   FreeRaster
        timed   FreeVPortCopLists
        timed   InitBitMap
        timed   MrgCop
        timed   PolyDraw
        timed   ReadPixel
        timed   RectFill
        timed   ScreenToFront
        timed   ScrollRaster
        timed   ScrollVPort
        timed   SetRast
        timed   ShowColours
        timed   ShowFrontScreen
        timed   Text
        timed   TextLength
        timed   UCopperListInit
        timed   WritePixel

GetColorMap:
        lea     default_colours(pc),a1
        clr.l   -(sp)
        serve   GetColorMap
take_time:
        subq.l  #1,(sp)
        bpl.s   take_time
        addq.l  #4,sp
        tst.l   d0
        rts

OpenScreen:
        lea     default_colours(pc),a1
        clr.l   -(sp)
        serve   OpenScreen
        tst.l   d0
        beq.s   take_time
        move.l  d0,a1
        lea     sc_RastPort(a1),a1
        move.l  rp_BitMap(a1),-(sp)
        lea     sys_graphics-sys_intuition(a6),a6
        bsr.s   InitRastPort
        lea     sys_intuition-sys_graphics(a6),a6
        move.l  (sp)+,rp_BitMap(a1)
        bra.s   take_time

; Clears the D0 bytes at A0, and changes no register.
clear_structure:
        move.w  d0,-(sp)
        bra.s   .count
.byte:  clr.b   0(a0,d0.w)
.count: dbra    d0,.byte
        move.w  (sp)+,d0
        rts

InitRastPort:
        movem.l d0/a0,-(sp)
        move.l  a1,a0
        moveq   #rp_SIZEOF,d0
        bsr.s   clear_structure
        st      rp_Mask(a1)
        st      rp_FgPen(a1)
        st      rp_AOLPen(a1)
        move.b  #RP_JAM2,rp_DrawMode(a1)
        move.w  #-1,rp_LinePtrn(a1)
        move.l  gb_DefaultFont(a6),a0
        bsr.s   SetFont
        movem.l (sp)+,d0/a0
        rts

SetFont:
        move.l  a0,rp_Font(a1)
        move.w  tf_YSize(a0),rp_TxHeight(a1)
        move.w  tf_XSize(a0),rp_TxWidth(a1)
        move.w  tf_Baseline(a0),rp_TxBaseline(a1)
        rts

; No style can be made from a font.
AskSoftStyle:
SetSoftStyle:
        moveq   #0,d0
        rts

SetAPen:
        move.b  d0,rp_FgPen(a1)
        rts

SetBPen:
        move.b  d0,rp_BgPen(a1)
        rts

SetDrMd:
        move.b  d0,rp_DrawMode(a1)
        rts

Move:   movem.w d0-d1,rp_cp_x(a1)
        move.b  #15,rp_linpatcnt(a1)
        rts

InitTmpRas:
        move.l  a1,tr_RasPtr(a0)
        move.l  d0,tr_Size(a0)
        move.l  a0,d0
        rts

; In: A1 = five bytes for each of D0 corners.
InitArea:
        move.l  d0,-(sp)
        move.l  a1,ai_VctrTbl(a0)
        move.l  a1,ai_VctrPtr(a0)
        clr.w   ai_Count(a0)
        move.w  d0,ai_MaxCount(a0)
        mulu    #4,d0
        add.l   a1,d0
        move.l  d0,ai_FlagTbl(a0)
        move.l  d0,ai_FlagPtr(a0)
        move.l  (sp)+,d0
        rts

InitView:
        move.l  a1,a0
        moveq   #v_SIZEOF,d0
        bsr     clear_structure
        move.l  #$002C0081,v_DyOffset(a1)       ; and v_DxOffset
        rts

InitVPort:
        moveq   #vp_SIZEOF,d0
        bra     clear_structure

; MrgCop does all the work, and a screen has no title bar.
MakeVPort:
ShowTitle:
        moveq   #0,d0
        rts

; Waits until the beam has left the ViewPort A0. The next frame will do, if it reaches that far.
WaitBOVP:
        movem.l d0-d2,-(sp)
        move.w  vp_DyOffset(a0),d2
        add.w   vp_DHeight(a0),d2
        btst    #2,vp_Modes+1(a0)       ; V_LACE
        beq.s   .lines
        lsr.w   #1,d2
.lines: add.w   #$2C,d2
        moveq   #0,d0
.line:  move.w  d0,d1
        bsr     VBeamPos
        cmp.w   d1,d0
        blo.s   .done
        cmp.w   d2,d0
        blo.s   .line
.done:  movem.l (sp)+,d0-d2
        rts

; Gives colour D0 of the ColorMap A0 the red, green and blue D1, D2 and D3.
SetRGB4CM:
        cmp.w   cm_Count(a0),d0
        bhs.s   .done
        movem.l d0-d4/a0,-(sp)
        move.l  cm_ColorTable(a0),a0
        moveq   #15,d4
        and.w   d4,d1
        and.w   d4,d2
        and.w   d4,d3
        lsl.w   #4,d1
        or.w    d2,d1
        lsl.w   #4,d1
        or.w    d3,d1
        add.w   d0,d0
        move.w  d1,0(a0,d0.w)
        movem.l (sp)+,d0-d4/a0
.done:  rts

SetRGB4:
        tst.l   vp_ColorMap(a0)
        beq.s   .done
        move.l  a0,a1
        move.l  vp_ColorMap(a0),a0
        bsr.s   SetRGB4CM
        move.l  cm_ColorTable(a0),a0
        exg     a0,a1
        addq.w  #1,d0
        bra     LoadRGB4
.done:  rts

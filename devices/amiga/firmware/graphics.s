; graphics.library and intuition.library: the system's display. It is one screen,
; which shows no bitplanes until a program draws on it.

graphics_functions:
        offer   AllocRaster
        offer   AreaDraw
        offer   AreaEllipse
        offer   AreaEnd
        offer   AreaMove
        offer   AskSoftStyle
        offer   BltBitMap
        offer   BltBitMapRastPort
        offer   BltClear
        offer   BltMaskBitMapRastPort
        offer   BltPattern
        offer   BltTemplate
        offer   CBump
        offer   ClearEOL
        offer   ClearScreen
        offer   ClipBlit
        offer   CloseFont
        offer   CMove
        offer   CWait
        offer   DisownBlitter
        offer   Draw
        offer   DrawEllipse
        offer   Flood
        offer   FreeColorMap
        offer   FreeCopList
        offer   FreeCprList
        offer   FreeRaster
        offer   FreeVPortCopLists
        offer   GetColorMap
        offer   GetRGB4
        offer   InitArea
        offer   InitBitMap
        offer   InitRastPort
        offer   InitTmpRas
        offer   InitView
        offer   InitVPort
        offer   LoadRGB4
        offer   LoadView
        offer   MakeVPort
        offer   Move
        offer   MrgCop
        offer   OpenFont
        offer   OwnBlitter
        offer   PolyDraw
        offer   ReadPixel
        offer   RectFill
        offer   ScrollRaster
        offer   ScrollVPort
        offer   SetAPen
        offer   SetBPen
        offer   SetDrMd
        offer   SetFont
        offer   SetRast
        offer   SetRGB4
        offer   SetRGB4CM
        offer   SetSoftStyle
        offer   Text
        offer   TextLength
        offer   UCopperListInit
        offer   VBeamPos
        offer   WaitBlit
        offer   WaitBOVP
        offer   WaitTOF
        offer   WritePixel
        offer_no_more

intuition_functions:
        offer   CloseScreen
        offer   CloseWorkBench
        offer   MakeScreen
        offer   OpenScreen
        offer   OpenWorkBench
        offer   RemakeDisplay
        offer   RethinkDisplay
        offer   ScreenToFront
        offer   ShowTitle
        offer   ViewAddress
        offer_no_more

; Start-up code opens layers.library with the others, and gives up without it.
layers_functions:
        offer_no_more

; What a program sees in the colours that it does not set.
default_colours:
        dc.w    $000,$FFF,$002,$F80,$00F,$F0F,$0FF,$FFF,$620,$E50,$9F1,$EB0,$55F,$92F,$0F8,$CCC
        dc.w    $000,$D22,$000,$FCA,$444,$555,$666,$777,$888,$999,$AAA,$BBB,$CCC,$DDD,$EEE,$FFF

init_graphics:
        lea     sys_graphics(a6),a2
        move.l  a2,IVBLIT+IV_DATA(a6)   ; a well-known short cut to GfxBase

        ; The first list parks the sprites, and goes on to the view's list.
        lea     chip_copinit(a4),a0
        move.l  a0,gb_copinit(a2)
        move.l  a0,cop1lc(a5)
        lea     chip_no_sprite(a4),a1
        move.l  a1,d1
        move.w  #sprpt,d0
.pointer:
        swap    d1
        move.w  d0,(a0)+
        move.w  d1,(a0)+
        addq.w  #2,d0
        cmp.w   #spr,d0
        bne.s   .pointer
        move.l  #copjmp2<<16,(a0)+

        move.l  a0,sys_blank_list(a6)
        move.l  a0,sys_shown_list(a6)
        move.l  a0,sys_view_list+crl_start(a6)
        move.l  a0,gb_LOFlist(a2)
        move.l  a0,gb_SHFlist(a2)
        move.l  a0,cop2lc(a5)
        move.l  #(bplcon0<<16)|$0200,(a0)+
        move.l  #$FFFFFFFE,(a0)
        move.w  d0,copjmp1(a5)

        move.w  #$0200,gb_system_bplcon0(a2)
        move.w  #-1,gb_BlitLock(a2)
        move.w  #640,gb_NormalDisplayColumns(a2)
        move.w  #PAL,gb_DisplayFlags(a2)
        move.w  #256,d2
        move.w  #$2CC1,diwstop(a5)
        cmp.w   #50,d7
        beq.s   .rows
        move.w  #NTSC,gb_DisplayFlags(a2)
        move.w  #200,d2
        move.w  #$F4C1,diwstop(a5)
.rows:  move.w  d2,gb_NormalDisplayRows(a2)
        move.w  #$2C81,diwstrt(a5)
        move.l  #$003800D0,ddfstrt(a5)
        move.w  #$0024,bplcon2(a5)

        lea     sys_screen(a6),a0
        move.l  a0,sys_intuition+ib_FirstScreen(a6)
        move.l  a0,sys_intuition+ib_ActiveScreen(a6)
        move.w  #640,sc_Width(a0)
        move.w  d2,sc_Height(a0)
        move.w  #640/8,sc_BitMap+bm_BytesPerRow(a0)
        move.w  d2,sc_BitMap+bm_Rows(a0)
        lea     sc_RastPort(a0),a1
        exg     a2,a6
        bsr     InitRastPort
        exg     a2,a6
        lea     sc_BitMap(a0),a3
        move.l  a3,rp_BitMap(a1)
        lea     sys_ras_info(a6),a1
        move.l  a3,ri_BitMap(a1)
        move.l  a1,sc_ViewPort+vp_RasInfo(a0)
        lea     sys_intuition(a6),a1
        serve   DescribeScreen          ; A0 = the screen, A1 and A2 = the libraries
        lea     sc_ViewPort(a0),a0
        move.w  #640,vp_DWidth(a0)
        move.w  d2,vp_DHeight(a0)
        move.w  #V_HIRES,vp_Modes(a0)

        lea     sys_intuition+ib_ViewLord(a6),a1
        move.l  a1,gb_ActiView(a2)
        move.l  a0,v_ViewPort(a1)
        move.l  #$002C0081,v_DyOffset(a1)       ; and v_DxOffset
        lea     sys_view_list(a6),a3
        move.l  a3,v_LOFCprList(a1)

        lea     sys_colour_map(a6),a1
        move.l  a1,vp_ColorMap(a0)
        moveq   #32,d0
        move.w  d0,cm_Count(a1)
        lea     sys_colours(a6),a3
        move.l  a3,cm_ColorTable(a1)
        lea     default_colours(pc),a1
        exg     a2,a6
        bsr     LoadRGB4
        exg     a2,a6
        move.w  #$05A,sys_colours(a6)   ; Workbench's blue, for when the screen appears

        lea     gb_vbsrv(a2),a1
        move.b  #10,LN_PRI(a1)
        move.l  a6,IS_DATA(a1)
        move.l  #show_new_list,IS_CODE(a1)
        moveq   #INTB_VERTB,d0
        bra     AddIntServer

; The vertical blank's server. Some programs show a copper list by storing it in
; gb_LOFlist; others use cop2lc themselves, so it is only written on a change.
show_new_list:
        serve   LookAtScreen
        move.l  sys_graphics+gb_LOFlist(a1),d0
        cmp.l   sys_shown_list(a1),d0
        beq.s   .done
        move.l  d0,sys_shown_list(a1)
        move.l  d0,cop2lc(a0)
        moveq   #0,d0
.done:  rts

LoadView:
        move.l  sys_blank_list-sys_graphics(a6),d0
        move.l  a1,gb_ActiView(a6)
        beq.s   .show
        move.l  v_LOFCprList(a1),d1
        beq.s   .show
        move.l  d1,a0
        move.l  crl_start(a0),d0
.show:  move.l  d0,gb_LOFlist(a6)
        move.l  d0,gb_SHFlist(a6)
        move.l  d0,sys_shown_list-sys_graphics(a6)
        move.l  d0,CUSTOM+cop2lc
        rts

; Watches the beam, so that it also works with interrupts off. Changes D0, D1.
WaitTOF:
        moveq   #0,d0
.line:  move.w  d0,d1
        bsr.s   VBeamPos
        cmp.w   d1,d0
        bhs.s   .line
        rts

; The line is in two registers, and could change between the reads.
VBeamPos:
        move.l  CUSTOM+vposr,d0
        lsr.l   #8,d0
        move.w  d0,-(sp)
        move.l  CUSTOM+vposr,d0
        lsr.l   #8,d0
        cmp.w   (sp)+,d0
        bne.s   VBeamPos
        and.l   #$1FF,d0
        rts

; These three change no register.
WaitBlit:
        tst.b   CUSTOM+dmaconr          ; the first Agnus is slow to report a new blit
.busy:  btst    #DMAB_BLTDONE-8,CUSTOM+dmaconr
        bne.s   .busy
        rts

OwnBlitter:
        addq.w  #1,gb_BlitLock(a6)
        rts

DisownBlitter:
        subq.w  #1,gb_BlitLock(a6)
        rts

; In: A0 = a ColorMap, D0 = an entry. Out: D0 = its colour, or -1.
GetRGB4:
        cmp.w   cm_Count(a0),d0
        bhs.s   .none
        move.l  cm_ColorTable(a0),a0
        add.w   d0,d0
        move.w  0(a0,d0.w),d0
        ext.l   d0
        rts
.none:  moveq   #-1,d0
        rts

; Gives the ViewPort A0 the first D0 colours at A1, and shows them if it is on view.
LoadRGB4:
        movem.l a0/a2-a3,-(sp)
        move.l  vp_ColorMap(a0),d1
        beq.s   .done
        move.l  d1,a2
        cmp.w   cm_Count(a2),d0
        bls.s   .fits
        move.w  cm_Count(a2),d0
.fits:  move.l  cm_ColorTable(a2),a2
        move.l  a2,a3
        move.l  gb_ActiView(a6),d1
        beq.s   .count
        exg     d1,a0
        cmp.l   v_ViewPort(a0),d1
        bne.s   .count
        lea     CUSTOM+color,a3
        bra.s   .count
.colour:
        move.w  (a1),(a2)+
        move.w  (a1)+,(a3)+
.count: dbra    d0,.colour
.done:  movem.l (sp)+,a0/a2-a3
        bra     ShowColours

; In: A0 = a TextAttr. Our one font answers to the system font's name, at any size.
OpenFont:
        move.l  ta_Name(a0),a1
        lea     font_name(pc),a0
        bsr     same_text
        bne     not_found
        move.l  gb_DefaultFont(a6),d0
CloseFont:
        rts

RemakeDisplay:
RethinkDisplay:
        bsr     ShowFrontScreen
        move.l  a6,-(sp)
        lea     ib_ViewLord(a6),a1
        lea     sys_graphics-sys_intuition(a6),a6
        bsr     LoadView
        move.l  (sp)+,a6
MakeScreen:
        moveq   #0,d0
        rts

ViewAddress:
        moveq   #ib_ViewLord,d0
        add.l   a6,d0
        rts

; The screen gives up its planes by itself if memory runs short, so it stays.
CloseWorkBench:
OpenWorkBench:
        move.l  ib_FirstScreen(a6),d0
        rts

; Borrows the display, the blitter and the interrupts from AmigaOS.

LEVEL2_VECTOR   equ     $68
LEVEL3_VECTOR   equ     $6C
ALL_BITS        equ     $7FFF

take_machine:
        move.l  4.w,a6
        move.b  VBlankFrequency(a6),frame_rate+1
        jsr     _LVOForbid(a6)
        lea     graphics_name(pc),a1
        jsr     _LVOOldOpenLibrary(a6)
        move.l  d0,graphics_base
        move.l  d0,a6
        move.l  gb_ActiView(a6),old_view
        sub.l   a1,a1
        jsr     _LVOLoadView(a6)
        jsr     _LVOWaitTOF(a6)
        jsr     _LVOOwnBlitter(a6)
        jsr     _LVOWaitBlit(a6)

        move.w  intenar(a5),old_interrupts
        move.w  dmaconr(a5),old_dma
        bsr.s   stop_chips
        move.l  LEVEL2_VECTOR.w,old_level2
        move.l  LEVEL3_VECTOR.w,old_level3
        move.l  #keyboard_interrupt,LEVEL2_VECTOR.w
        move.l  #vertical_blank,LEVEL3_VECTOR.w
        move.w  #INTF_SETCLR|INTF_INTEN|INTF_VERTB|INTF_PORTS,intena(a5)
        rts

stop_chips:
        move.w  #ALL_BITS,intena(a5)
        move.w  #ALL_BITS,intreq(a5)
        move.w  #ALL_BITS,dmacon(a5)
        rts

return_machine:
        move.l  graphics_base(pc),a6
        jsr     _LVOWaitBlit(a6)
        bsr.s   stop_chips
        move.l  old_level2(pc),LEVEL2_VECTOR.w
        move.l  old_level3(pc),LEVEL3_VECTOR.w
        move.l  gb_copinit(a6),cop1lc(a5)
        move.w  old_dma(pc),d0
        or.w    #DMAF_SETCLR,d0
        move.w  d0,dmacon(a5)
        move.w  old_interrupts(pc),d0
        or.w    #INTF_SETCLR,d0
        move.w  d0,intena(a5)

        move.l  old_view(pc),a1
        jsr     _LVOLoadView(a6)
        jsr     _LVODisownBlitter(a6)
        move.l  a6,a1
        move.l  4.w,a6
        jsr     _LVOCloseLibrary(a6)
        jmp     _LVOPermit(a6)

frame_rate:     dc.w    0               ; 50 on PAL, 60 on NTSC
graphics_base:  dc.l    0
old_view:       dc.l    0
old_level2:     dc.l    0
old_level3:     dc.l    0
old_interrupts: dc.w    0
old_dma:        dc.w    0
graphics_name:  dc.b    "graphics.library",0
                even

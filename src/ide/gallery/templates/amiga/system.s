; Borrows the display, the blitter and the interrupts from AmigaOS, and gives them back.

        include "exec/execbase.i"
        include "graphics/gfxbase.i"
        include "lvo/exec_lib.i"
        include "lvo/graphics_lib.i"

LEVEL3_VECTOR   equ     $6c
LEVEL6_VECTOR   equ     $78
ALL_BITS        equ     $7fff

take_machine:
        move.l  4.w,a6
        jsr     _LVOForbid(a6)
        btst    #AFB_68010,AttnFlags+1(a6)
        beq.s   .graphics
        lea     find_vectors(pc),a5
        jsr     _LVOSupervisor(a6)
        lea     CUSTOM,a5
        move.l  d0,vectors
.graphics:
        lea     graphics_name(pc),a1
        jsr     _LVOOldOpenLibrary(a6)
        move.l  d0,graphics_base
        move.l  d0,a6
        move.l  gb_ActiView(a6),old_view
        sub.l   a1,a1
        jsr     _LVOLoadView(a6)
        jsr     _LVOWaitTOF(a6)
        jsr     _LVOWaitTOF(a6)         ; an interlaced display takes two
        jsr     _LVOOwnBlitter(a6)
        jsr     _LVOWaitBlit(a6)

        move.w  intenar(a5),old_interrupts
        move.w  dmaconr(a5),old_dma
        bsr.s   stop_chips
        move.l  vectors(pc),a0
        move.l  LEVEL3_VECTOR(a0),old_level3
        move.l  LEVEL6_VECTOR(a0),old_level6
        move.l  #vertical_blank,LEVEL3_VECTOR(a0)
        move.l  #mod_interrupt,LEVEL6_VECTOR(a0)
        move.w  #INTF_SETCLR|INTF_INTEN|INTF_VERTB,intena(a5)
        move.w  #DMAF_SETCLR|DMAF_MASTER|DMAF_BLITTER,dmacon(a5)
        rts

; A processor later than the 68000 may keep its vectors anywhere.
find_vectors:
        dc.l    $4e7a0801               ; movec vbr,d0
        rte

stop_chips:
        move.w  #ALL_BITS,intena(a5)
        move.w  #ALL_BITS,intreq(a5)
        move.w  #ALL_BITS,dmacon(a5)
        rts

return_machine:
        move.l  graphics_base(pc),a6
        jsr     _LVOWaitBlit(a6)
        bsr.s   stop_chips
        move.l  vectors(pc),a0
        move.l  old_level3(pc),LEVEL3_VECTOR(a0)
        move.l  old_level6(pc),LEVEL6_VECTOR(a0)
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

vertical_blank:
        addq.w  #1,frame_count
        move.w  #INTF_VERTB,CUSTOM+intreq
        move.w  #INTF_VERTB,CUSTOM+intreq       ; a fast processor would return too soon
        rte

frame_count:    dc.w    0
vectors:        dc.l    0
graphics_base:  dc.l    0
old_view:       dc.l    0
old_level3:     dc.l    0
old_level6:     dc.l    0
old_interrupts: dc.w    0
old_dma:        dc.w    0
graphics_name:  dc.b    "graphics.library",0
                even

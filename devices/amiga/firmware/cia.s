; ciaa.resource and ciab.resource, which share out the CIAs' interrupts, and
; the keyboard. All four timers are free for the program.

cia_functions:
        offer   AddICRVector
        offer   RemICRVector
        offer   AbleICR
        offer   SetICR
        offer_no_more

; Each function runs between Disable and Enable. Music players count on that to
; turn the master interrupt bit back on.
guarded macro
\1:     lea     \2(pc),a0
        bra     call_guarded
        endm

        guarded AddICRVector,add_handler
        guarded RemICRVector,remove_handler
        guarded AbleICR,change_mask
        guarded SetICR,change_requests

call_guarded:
        move.l  a6,-(sp)
        move.l  4.w,a6
        bsr     Disable
        move.l  (sp),a6
        jsr     (a0)
        move.l  4.w,a6
        bsr     enable_with_result
        move.l  (sp)+,a6
        rts

init_cias:
        move.b  #$FF,CIAB+ciaprb        ; no drive selected, motors off
        move.b  #$FF,CIAB+ciaddrb
        move.b  #CIAF_COMDTR|CIAF_COMRTS,CIAB+ciapra
        move.b  #CIAF_COMDTR|CIAF_COMRTS,CIAB+ciaddra

        lea     sys_ciab(a6),a2
        lea     CIAB,a0
        moveq   #INTB_EXTER,d0
        bsr.s   .resource
        lea     sys_ciaa(a6),a2
        lea     CIAA,a0
        moveq   #INTB_PORTS,d0
        bsr.s   .resource

        lea     sys_keyboard(a6),a1
        move.l  #keyboard_interrupt,IS_CODE(a1)
        moveq   #CIAICRB_SP,d0
        exg     a2,a6
        bsr     add_handler
        exg     a2,a6
        rts

.resource:
        move.l  a0,cia_chip(a2)
        clr.b   ciatodlow(a0)           ; starts the counter,
        tst.b   ciaicr(a0)              ; which equals the alarm just now
        moveq   #0,d1
        bset    d0,d1
        move.w  d1,cia_interrupt(a2)
        lea     cia_server(a2),a1
        move.b  #120,LN_PRI(a1)
        move.l  a2,IS_DATA(a1)
        move.l  #serve_cia,IS_CODE(a1)
        bra     AddIntServer

; In: D0 = a bit of ciaicr, A1 = an Interrupt. Out: D0 = 0, or the bit's owner.
add_handler:
        bsr.s   find_handler
        move.l  (a0),d0
        bne.s   .taken
        move.l  a1,(a0)
        moveq   #-CIAICRF_SETCLR,d0
        bset    d1,d0
        bsr     change_mask
        moveq   #0,d0
.taken: rts

remove_handler:
        bsr.s   find_handler
        clr.l   (a0)
        moveq   #0,d0
        bset    d1,d0
        bra     change_mask

; In: D0 = a bit of ciaicr. Out: D1 = the same, A0 = where its handler is kept.
find_handler:
        moveq   #7,d1
        and.w   d0,d1
        move.w  d1,d0
        lsl.w   #2,d0
        lea     cia_handlers(a6,d0.w),a0
        rts

; Enables or disables the sources D0, as ciaicr does. Out: D0 = the old mask.
change_mask:
        move.l  cia_chip(a6),a0
        move.b  d0,ciaicr(a0)
        lea     cia_enabled(a6),a0
        bra.s   set_or_clear

; Raises or withdraws the requests D0. Out: D0 = those there were.
change_requests:
        move.l  cia_chip(a6),a0
        move.b  ciaicr(a0),d1
        and.b   #$1F,d1
        lea     cia_pending(a6),a0
        or.b    d1,(a0)

set_or_clear:
        move.b  d0,d1
        moveq   #0,d0
        move.b  (a0),d0
        bclr    #CIAICRB_SETCLR,d1
        bne.s   .set
        not.b   d1
        and.b   d1,(a0)
        bra.s   .raise
.set:   or.b    d1,(a0)
.raise: move.b  cia_pending(a6),d1
        and.b   cia_enabled(a6),d1
        beq.s   .done
        move.w  cia_interrupt(a6),d1
        or.w    #INTF_SETCLR,d1
        move.w  d1,CUSTOM+intreq
.done:  tst.l   d0
        rts

; The interrupt server. A1 = the resource.
serve_cia:
        movem.l d2/a2-a3,-(sp)
        move.l  cia_chip(a1),a0
        move.b  ciaicr(a0),d2
        ; The chip held its line until that read, and so renewed the request.
        move.w  cia_interrupt(a1),CUSTOM+intreq
        or.b    ciaicr(a0),d2
        and.b   #$1F,d2
        or.b    cia_pending(a1),d2
        move.b  d2,cia_pending(a1)
        and.b   cia_enabled(a1),d2
        eor.b   d2,cia_pending(a1)
        lea     cia_handlers(a1),a2
.source:
        move.l  (a2)+,d0
        beq.s   .next
        btst    #0,d2
        beq.s   .next
        move.l  d0,a3
        movem.l IS_DATA(a3),a1/a5
        lea     CUSTOM,a0
        move.l  4.w,a6
        jsr     (a5)
.next:  lsr.b   #1,d2
        bne.s   .source
        movem.l (sp)+,d2/a2-a3
        rts                             ; with Z set, for the next server

; Tells the keyboard that its code has arrived, by holding the data line low for
; 85 microseconds. The code stays in ciasdr, where many programs poll it.
keyboard_interrupt:
        lea     CIAA,a0
        bset    #CIACRAB_SPMODE,ciacra(a0)
        moveq   #32-1,d0
.hold:  tst.b   ciapra(a0)              ; a CIA access is slow on any processor
        dbra    d0,.hold
        bclr    #CIACRAB_SPMODE,ciacra(a0)
        rts

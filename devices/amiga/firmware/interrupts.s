; Exceptions and interrupts.

FIRST_VECTOR    equ     2
LAST_VECTOR     equ     63

init_interrupts:
        lea     (FIRST_VECTOR*4).w,a0
        lea     exception_entries(pc),a1
        moveq   #LAST_VECTOR-FIRST_VECTOR,d0
.exception:
        move.l  a1,(a0)+
        addq.l  #4,a1
        dbra    d0,.exception
        move.l  #privilege_violation,$20.w

        lea     $64.w,a0
        lea     level_entries(pc),a1
        moveq   #7-1,d0
.level: move.l  a1,(a0)+
        lea     LEVEL_ENTRY_SIZE(a1),a1
        dbra    d0,.level

        ; These sources are shared, so each has a chain of servers.
        lea     sys_chains(a6),a0
        moveq   #INTB_NMI,d0
.chain: move.w  #INTF_NMI|INTF_EXTER|INTF_VERTB|INTF_COPER|INTF_PORTS,d1
        btst    d0,d1
        beq.s   .next
        NEWLIST a0
        moveq   #0,d1
        bset    d0,d1
        move.w  d1,chain_interrupt(a0)
        move.w  d0,d1
        mulu    #IV_SIZE,d1
        move.l  a0,IntVects+IV_DATA(a6,d1.w)
        move.l  #run_servers,IntVects+IV_CODE(a6,d1.w)
        lea     chain_SIZEOF(a0),a0
.next:  dbra    d0,.chain
        rts

;-----------------------------------------------------------------------------
; Exceptions. One that nobody handles stops the run before it is taken, so
; these entries are for programs that set TC_TRAPCODE, or pass an exception on
; to the vector they replaced.
;-----------------------------------------------------------------------------
exception_entries:
        rept    LAST_VECTOR-FIRST_VECTOR+1
        bsr.w   exception
        endr

exception:
        sub.l   #exception_entries+4-FIRST_VECTOR*4,(sp)
        lsr.w   2(sp)                   ; the return address becomes the vector's number
        lsr.w   2(sp)
        move.l  a0,-(sp)
        move.l  a0,-(sp)
        move.l  4.w,a0
        move.l  sys_process+TC_TRAPCODE(a0),4(sp)
        move.l  (sp)+,a0
        rts

unhandled_exception:
        serve   UnhandledException

; Runs the code at A5 as an exception handler; it ends with RTE.
Supervisor:
        or.w    #$2000,sr               ; in user mode, goes to privilege_violation
        pea     supervisor_return(pc)
        move.w  sr,-(sp)
        jmp     (a5)
supervisor_return:
        rts

privilege_violation:
        cmp.l   #Supervisor,2(sp)
        bne     exception_entries+(8-FIRST_VECTOR)*4
        move.l  #supervisor_return,2(sp)
        jmp     (a5)

; Goes on in supervisor mode, on the user's stack.
; Out: D0 = the system's stack, for UserState; 0 if already in supervisor mode.
SuperState:
        move.l  a5,a0
        lea     .inside(pc),a5
        bra.s   Supervisor
.inside:
        move.l  a0,a5
        moveq   #0,d0
        bset    #5,(sp)                 ; the S bit
        bne.s   .already
        move.w  (sp)+,sr
        addq.l  #4,sp
        move.l  sp,d0
        move.l  usp,sp
        rts
.already:
        rte

UserState:
        tst.l   d0
        beq.s   .done
        move.l  sp,usp
        move.l  d0,sp
        and.w   #~$2000,sr
.done:  rts

; Sets the bits D1 of the status register from D0. Out: D0 = its old value.
SetSR:  move.l  a5,a0
        lea     .inside(pc),a5
        bra.s   Supervisor
.inside:
        move.l  a0,a5
        move.w  (sp),a0
        and.w   d1,d0
        not.w   d1
        and.w   d1,(sp)
        or.w    d0,(sp)
        moveq   #0,d0
        move.w  a0,d0
        rte

;-----------------------------------------------------------------------------
; Interrupts. Each level serves its highest source; the processor comes back
; for the others.
;-----------------------------------------------------------------------------

; The level's highest and lowest bit of intreq.
level   macro
        movem.l d0-d1/a0-a1/a5-a6,-(sp)
        moveq   #\1,d0
        move.w  #(2<<\1)-(1<<\2),d1
        bra.w   interrupt
        endm
LEVEL_ENTRY_SIZE equ    14

level_entries:
        level   INTB_SOFTINT,INTB_TBE
        level   INTB_PORTS,INTB_PORTS
        level   INTB_BLIT,INTB_COPER
        level   INTB_AUD3,INTB_AUD0
        level   INTB_DSKSYNC,INTB_RBF
        level   INTB_INTEN,INTB_EXTER
        rte                             ; nothing in an A500 raises level 7

; A handler gets D1 = the active sources, A0 = the custom chips, A1 = its data,
; A5 = its code and A6 = ExecBase, and clears its own request.
interrupt:
        lea     CUSTOM,a0
        and.w   intenar(a0),d1
        and.w   intreqr(a0),d1
        beq.s   .done
.find:  btst    d0,d1
        dbne    d0,.find
        move.l  4.w,a6
        move.w  d0,a1
        add.w   a1,a1
        add.w   d0,a1
        add.w   a1,a1
        add.w   a1,a1                   ; times IV_SIZE
        movem.l IntVects(a6,a1.w),a1/a5
        move.l  a5,-(sp)
        addq.l  #4,sp                   ; keeps the flags
        beq.s   .unclaimed
        jsr     (a5)
.done:  movem.l (sp)+,d0-d1/a0-a1/a5-a6
        rte
.unclaimed:
        moveq   #0,d1
        bset    d0,d1
        move.w  d1,intreq(a0)
        bra.s   .done

; Calls the servers of the chain at A1, until one returns with Z clear. The
; request is cleared first, so that one raised meanwhile is not lost.
run_servers:
        move.w  chain_interrupt(a1),intreq(a0)
        move.l  a2,-(sp)
        move.l  LH_HEAD(a1),a2
.server:
        move.l  LN_SUCC(a2),d0
        beq.s   .done
        movem.l IS_DATA(a2),a1/a5
        move.l  d0,a2
        lea     CUSTOM,a0
        jsr     (a5)
        beq.s   .server
.done:  move.l  (sp)+,a2
        rts

; In: D0 = a bit of intreq. Out: A0 = its entry of IntVects.
find_vector:
        and.w   #15,d0
        mulu    #IV_SIZE,d0
        lea     IntVects(a6,d0.w),a0
        rts

SetIntVector:
        bsr.s   find_vector
        bsr     Disable
        move.l  IV_NODE(a0),d0
        clr.l   IV_CODE(a0)
        move.l  a1,IV_NODE(a0)
        beq     Enable
        move.l  IS_DATA(a1),IV_DATA(a0)
        move.l  IS_CODE(a1),IV_CODE(a0)
        bra     Enable

AddIntServer:
        bsr.s   find_vector
        cmp.l   #run_servers,IV_CODE(a0)
        bne.s   .done
        move.l  IV_DATA(a0),a0
        move.w  chain_interrupt(a0),-(sp)
        bsr     Disable
        bsr     Enqueue
        or.w    #INTF_SETCLR,(sp)
        move.w  (sp)+,CUSTOM+intena
        bra     Enable
.done:  rts

RemIntServer:
        bsr.s   find_vector
        cmp.l   #run_servers,IV_CODE(a0)
        bne.s   .done
        move.l  IV_DATA(a0),-(sp)
        bsr     Disable
        bsr     Remove
        move.l  (sp)+,a0
        cmp.l   LH_TAILPRED(a0),a0
        bne     Enable
        move.w  chain_interrupt(a0),CUSTOM+intena       ; that was the last
        bra     Enable
.done:  rts

Disable:
        move.w  #INTF_INTEN,CUSTOM+intena
        addq.b  #1,IDNestCnt(a6)
        rts

Enable: subq.b  #1,IDNestCnt(a6)
        bge.s   .nested
        move.w  #INTF_SETCLR|INTF_INTEN,CUSTOM+intena
.nested:
        rts

; exec.library. As on a real system, a function may change D0, D1, A0 and A1.

; It is private, so the include files leave it out.
_LVORawPutChar  equ     -516

exec_functions:
        offer   AbortIO
        offer   AddHead
        offer   AddIntServer
        offer   AddPort
        offer   AddTail
        offer   AllocAbs
        offer   Allocate
        offer   AllocMem
        offer   AllocSignal
        offer   AllocVec
        offer   AttemptSemaphore
        offer   AvailMem
        offer   CacheClearE
        offer   CacheClearU
        offer   CacheControl
        offer   CheckIO
        offer   CloseDevice
        offer   CloseLibrary
        offer   ColdReboot
        offer   CopyMem
        offer   CopyMemQuick
        offer   CreateIORequest
        offer   CreateMsgPort
        offer   Deallocate
        offer   DeleteIORequest
        offer   DeleteMsgPort
        offer   Disable
        offer   DoIO
        offer   Enable
        offer   Enqueue
        offer   FindName
        offer   FindPort
        offer   FindResident
        offer   FindTask
        offer   Forbid
        offer   FreeMem
        offer   FreeSignal
        offer   FreeVec
        offer   GetCC
        offer   GetMsg
        offer   InitSemaphore
        offer   Insert
        offer   ObtainSemaphore
        offer   OldOpenLibrary
        offer   OpenDevice
        offer   OpenLibrary
        offer   OpenResource
        offer   Permit
        offer   PutMsg
        offer   RawDoFmt
        offer   RawPutChar
        offer   ReleaseSemaphore
        offer   RemHead
        offer   RemIntServer
        offer   Remove
        offer   RemPort
        offer   RemTail
        offer   ReplyMsg
        offer   SendIO
        offer   SetFunction
        offer   SetIntVector
        offer   SetSignal
        offer   SetSR
        offer   SetTaskPri
        offer   Signal
        offer   SuperState
        offer   Supervisor
        offer   TypeOfMem
        offer   UserState
        offer   Wait
        offer   WaitIO
        offer   WaitPort
        offer_no_more

ColdReboot:
        serve   Reset

; A 68000 has no caches.
CacheControl:
        moveq   #0,d0
CacheClearE:
CacheClearU:
        rts

GetCC:  move.w  sr,d0
        and.w   #$FF,d0
        rts

;-----------------------------------------------------------------------------
; Memory
;-----------------------------------------------------------------------------
        served  AllocMem
        served  AllocAbs
        served  FreeMem
        served  AvailMem
        served  TypeOfMem

; These blocks have their size in the long word before them.
AllocVec:
        tst.l   d0
        beq.s   .done
        addq.l  #4,d0
        move.l  d0,a1
        serve   AllocMem
        tst.l   d0
        beq.s   .done
        move.l  d0,a0
        move.l  a1,(a0)
        addq.l  #4,d0
.done:  rts

FreeVec:
        move.l  a1,d0
        beq.s   .done
        move.l  -(a1),d0
        serve   FreeMem
.done:  rts

; Takes D0 bytes from a pool of the program's own, whose MemHeader is A0. C's
; malloc is often built on this. Out: D0 = the block, or 0.
Allocate:
        move.l  a2,-(sp)
        addq.l  #MEM_BLOCKMASK,d0
        and.w   #~MEM_BLOCKMASK,d0
        move.l  d0,d1
        beq.s   .done
        lea     MH_FIRST(a0),a1
.next:  move.l  a1,a2
        move.l  MC_NEXT(a2),d0
        beq.s   .done
        move.l  d0,a1
        cmp.l   MC_BYTES(a1),d1
        bhi.s   .next
        sub.l   d1,MH_FREE(a0)
        move.l  MC_NEXT(a1),MC_NEXT(a2)
        sub.l   d1,MC_BYTES(a1)
        beq.s   .done
        lea     0(a1,d1.l),a0           ; the rest stays free
        move.l  MC_NEXT(a1),MC_NEXT(a0)
        move.l  MC_BYTES(a1),MC_BYTES(a0)
        move.l  a0,MC_NEXT(a2)
.done:  move.l  (sp)+,a2
        tst.l   d0
        rts

; Gives the D0 bytes at A1 back to the pool A0.
Deallocate:
        addq.l  #MEM_BLOCKMASK,d0
        and.w   #~MEM_BLOCKMASK,d0
        tst.l   d0
        beq.s   .done
        add.l   d0,MH_FREE(a0)
        move.l  d0,MC_BYTES(a1)
        lea     MH_FIRST(a0),a0
        move.l  a0,-(sp)
        move.l  a0,d1
.next:  move.l  d1,a0
        move.l  MC_NEXT(a0),d1
        beq.s   .link
        cmp.l   a1,d1
        blo.s   .next
.link:  move.l  d1,MC_NEXT(a1)
        move.l  a1,MC_NEXT(a0)
        bsr.s   .join
        cmp.l   (sp)+,a0
        beq.s   .done
        move.l  a0,a1

; Joins the chunk A1 to the next, if they touch. Keeps A0.
.join:  move.l  a1,d0
        add.l   MC_BYTES(a1),d0
        cmp.l   MC_NEXT(a1),d0
        bne.s   .done
        exg     d0,a0
        move.l  MC_NEXT(a0),MC_NEXT(a1)
        move.l  MC_BYTES(a0),d1
        add.l   d1,MC_BYTES(a1)
        move.l  d0,a0
.done:  rts

CopyMem:
CopyMemQuick:
        move.w  a0,d1
        sub.w   a1,d1
        lsr.b   #1,d1
        bcs.s   .count                  ; one is odd and the other even
        move.w  a0,d1
        lsr.b   #1,d1
        bcc.s   .even
        subq.l  #1,d0
        bcs.s   .done
        move.b  (a0)+,(a1)+
.even:  moveq   #32,d1
        bra.s   .blocks
.block: rept    8
        move.l  (a0)+,(a1)+
        endr
.blocks:
        sub.l   d1,d0
        bcc.s   .block
        add.l   d1,d0
        bra.s   .count
.byte:  move.b  (a0)+,(a1)+
.count: subq.l  #1,d0
        bcc.s   .byte
.done:  rts

;-----------------------------------------------------------------------------
; Lists. A0 is the list and A1 the node.
;-----------------------------------------------------------------------------
AddTail:
        addq.l  #LH_TAIL,a0
        bra.s   insert_before

; Adds the node behind A2, or at the head if that is 0.
Insert: move.l  a2,d0
        beq.s   AddHead
        move.l  a2,a0
AddHead:
        move.l  LH_HEAD(a0),a0
        bra.s   insert_before

; Adds the node behind all those of its own or a higher priority.
Enqueue:
        move.b  LN_PRI(a1),d1
.next:  move.l  LN_SUCC(a0),a0
        tst.l   LN_SUCC(a0)
        beq.s   insert_before
        cmp.b   LN_PRI(a0),d1
        ble.s   .next

insert_before:
        move.l  LN_PRED(a0),d0
        move.l  a0,LN_SUCC(a1)
        move.l  d0,LN_PRED(a1)
        move.l  a1,LN_PRED(a0)
        move.l  d0,a0
        move.l  a1,LN_SUCC(a0)
        rts

RemTail:
        move.l  LH_TAILPRED(a0),a1
        move.l  LN_PRED(a1),d0
        bra.s   remove_end
RemHead:
        move.l  LH_HEAD(a0),a1
        move.l  LN_SUCC(a1),d0
remove_end:
        beq.s   .empty
        move.l  a1,d0
        bsr.s   Remove
        tst.l   d0
.empty: rts

RemPort:
Remove: move.l  LN_SUCC(a1),a0
        move.l  LN_PRED(a1),a1
        move.l  a0,LN_SUCC(a1)
        move.l  a1,LN_PRED(a0)
        rts

; Out: D0 and the flags = the first node after A0 with the name A1, or 0.
; Keeps D1 and A1.
FindName:
        move.l  a0,d0
.next:  move.l  d0,a0
        move.l  LN_SUCC(a0),a0
        move.l  LN_SUCC(a0),d0
        beq.s   .done
        move.l  a0,d0
        move.l  LN_NAME(a0),a0
        bsr.s   same_text
        bne.s   .next
        tst.l   d0
.done:  rts

; Out: Z set if the texts at A0 and A1 are the same. Changes only A0.
same_text:
        move.l  a1,-(sp)
.next:  cmpm.b  (a0)+,(a1)+
        bne.s   .done
        tst.b   -1(a0)
        bne.s   .next
.done:  move.l  (sp)+,a1
        rts

;-----------------------------------------------------------------------------
; Libraries and resources
;-----------------------------------------------------------------------------
OldOpenLibrary:
        moveq   #0,d0
OpenLibrary:
        move.w  d0,d1                   ; the least version that will do
        lea     LibList(a6),a0
        bsr.s   FindName
        cmp.w   #VERSION,d1
        bgt.s   .too_new
        tst.l   d0
        beq.s   not_found
        move.l  d0,a0
        addq.w  #1,LIB_OPENCNT(a0)
        tst.l   d0
        rts
.too_new:
        tst.l   d0
        beq.s   .done                   ; later boot blocks probe for a library this way
        serve   NoteTooNew
        moveq   #0,d0
.done:  rts

CloseLibrary:
        move.l  a1,d0
        beq.s   .done
        subq.w  #1,LIB_OPENCNT(a1)
.done:  rts

; Makes the function at offset A0 of library A1 go to D0. Out: D0 = where it went.
SetFunction:
        lea     0(a1,a0.w),a0
        move.w  #$4EF9,(a0)+
        move.l  (a0),d1
        move.l  d0,(a0)
        move.l  d1,d0
        rts

OpenResource:
        lea     ResourceList(a6),a0
        bsr.s   FindName
        beq.s   not_found
        rts

; Tells the user that nothing has the name A1.
not_found:
        serve   NoteNotFound
        moveq   #0,d0
        rts

; A boot block asks for dos.library, and hands back its RT_INIT.
FindResident:
        moveq   #0,d0
        lea     dos_name(pc),a0
        bsr.s   same_text
        bne.s   .done
        move.l  #dos_resident,d0
.done:  tst.l   d0
        rts

dos_resident:
        dc.w    RTC_MATCHWORD
        dc.l    dos_resident,dos_resident+RT_SIZE
        dc.b    0,VERSION,NT_LIBRARY,0
        dc.l    dos_name,dos_name,shell

;-----------------------------------------------------------------------------
; The task and its signals
;-----------------------------------------------------------------------------
Forbid: addq.b  #1,TDNestCnt(a6)
        rts

Permit: subq.b  #1,TDNestCnt(a6)
        rts

; With one task, a semaphore is always to be had.
AttemptSemaphore:
        moveq   #1,d0
InitSemaphore:
ObtainSemaphore:
ReleaseSemaphore:
        rts

FindTask:
        move.l  a1,d0
        beq.s   .ours
        move.l  sys_process+LN_NAME(a6),a0
        bsr     same_text
        beq.s   .ours
        moveq   #0,d0
        rts
.ours:  move.l  ThisTask(a6),d0
        rts

SetTaskPri:
        bsr     Disable
        move.b  d0,d1
        move.b  LN_PRI(a1),d0
        move.b  d1,LN_PRI(a1)
        ext.w   d0
        ext.l   d0
        bra     enable_with_result

; In: D0 = the signal wanted, or -1 for any. Out: D0 = the signal, or -1.
AllocSignal:
        move.l  ThisTask(a6),a0
        move.l  TC_SIGALLOC(a0),d1
        ext.w   d0
        ext.l   d0
        bpl.s   .take
        moveq   #31,d0
.search:
        btst    d0,d1
        dbeq    d0,.search
        bne.s   .none
.take:  bset    d0,d1
        bne.s   .none
        move.l  d1,TC_SIGALLOC(a0)
        moveq   #-1,d1
        bclr    d0,d1
        and.l   d1,TC_SIGRECVD(a0)
        tst.l   d0
        rts
.none:  moveq   #-1,d0
        rts

FreeSignal:
        tst.b   d0
        bmi.s   .done
        move.l  ThisTask(a6),a0
        moveq   #-1,d1
        bclr    d0,d1
        and.l   d1,TC_SIGALLOC(a0)
.done:  rts

Signal: bsr     Disable
        or.l    d0,TC_SIGRECVD(a1)
        bra     Enable

; Sets the signals D1 from D0. Out: D0 = all of them as they were.
SetSignal:
        bsr     Disable
        move.l  ThisTask(a6),a0
        move.l  TC_SIGRECVD(a0),a1
        and.l   d1,d0
        not.l   d1
        and.l   d1,TC_SIGRECVD(a0)
        or.l    d0,TC_SIGRECVD(a0)
        move.l  a1,d0
        bra     enable_with_result

; Only an interrupt can signal the one task, so waiting suspends a Disable.
Wait:   move.l  ThisTask(a6),a0
        move.b  IDNestCnt(a6),-(sp)
        st      IDNestCnt(a6)
        move.w  #INTF_SETCLR|INTF_INTEN,CUSTOM+intena
.poll:  move.l  TC_SIGRECVD(a0),d1
        and.l   d0,d1
        beq.s   .poll
        eor.l   d1,TC_SIGRECVD(a0)
        move.b  (sp)+,d0
        bmi.s   .enabled
        move.w  #INTF_INTEN,CUSTOM+intena
.enabled:
        move.b  d0,IDNestCnt(a6)
        move.l  d1,d0
        rts

;-----------------------------------------------------------------------------
; Ports and messages
;-----------------------------------------------------------------------------
CreateMsgPort:
        moveq   #-1,d0
        bsr     AllocSignal
        bmi.s   .none
        move.w  d0,-(sp)
        moveq   #MP_SIZE,d0
        bsr     allocate_zeros
        move.w  (sp)+,d1
        tst.l   d0
        beq.s   .no_memory
        move.l  d0,a0
        bsr     init_port
        move.b  d1,MP_SIGBIT(a0)
        tst.l   d0
        rts
.no_memory:
        move.w  d1,d0
        bsr     FreeSignal
.none:  moveq   #0,d0
        rts

DeleteMsgPort:
        move.l  a0,d0
        beq.s   .done
        move.l  a0,a1
        move.b  MP_SIGBIT(a0),d0
        bsr     FreeSignal
        bra     FreeVec
.done:  rts

allocate_zeros:
        move.l  #MEMF_PUBLIC|MEMF_CLEAR,d1
        bra     AllocVec

AddPort:
        lea     MP_MSGLIST(a1),a0
        NEWLIST a0
        lea     PortList(a6),a0
        bra     Enqueue

FindPort:
        lea     PortList(a6),a0
        bra     FindName

ReplyMsg:
        move.b  #NT_FREEMSG,LN_TYPE(a1)
        move.l  MN_REPLYPORT(a1),d0
        beq.s   .done
        move.l  d0,a0
        move.b  #NT_REPLYMSG,LN_TYPE(a1)
        bra.s   deliver
.done:  rts

PutMsg: move.b  #NT_MESSAGE,LN_TYPE(a1)
        cmp.b   #PF_ACTION,MP_FLAGS(a0)
        bne.s   deliver
        tst.l   MP_SIGTASK(a0)
        beq     serve_packet            ; the port of a file
deliver:
        bsr     Disable
        move.l  a0,-(sp)
        lea     MP_MSGLIST(a0),a0
        bsr     AddTail
        move.l  (sp)+,a0
        moveq   #PF_ACTION,d0
        and.b   MP_FLAGS(a0),d0
        bne     Enable                  ; not PA_SIGNAL
        move.l  MP_SIGTASK(a0),d1
        beq     Enable
        move.l  d1,a1
        move.b  MP_SIGBIT(a0),d1
        bset    d1,d0
        bsr     Signal
        bra     Enable

GetMsg: lea     MP_MSGLIST(a0),a0
        bsr     Disable
        bsr     RemHead
enable_with_result:
        bsr     Enable
        tst.l   d0
        rts

WaitPort:
        move.l  MP_MSGLIST+LH_HEAD(a0),a1
        tst.l   LN_SUCC(a1)
        bne.s   .arrived
        moveq   #0,d0
        move.b  MP_SIGBIT(a0),d1
        bset    d1,d0
        move.l  a0,-(sp)
        bsr     Wait
        move.l  (sp)+,a0
        bra.s   WaitPort
.arrived:
        move.l  a1,d0
        rts

; Devices. Every request but a sound is finished by the time BeginIO returns.
; These functions keep A1, the request, as many boot blocks expect.

; In: A0 = the name, D0 = the unit.
OpenDevice:
        move.l  d0,d1
        move.l  a1,-(sp)
        move.l  a0,a1
        lea     DeviceList(a6),a0
        bsr     FindName
        bne.s   .found
        bsr     not_found
.found: move.l  (sp)+,a1
        move.l  d0,IO_DEVICE(a1)
        beq.s   .failed
        move.l  d0,a0
        add.w   d1,a0
        add.w   d1,a0                   ; a unit is no more than this address
        move.l  a0,IO_UNIT(a1)
        lea     sys_audio(a6),a0
        cmp.l   d0,a0
        bne.s   .unit
        bsr     audio_open
        bra     io_result
.unit:  tst.l   d1
        beq.s   .opened
        lea     sys_trackdisk(a6),a0
        cmp.l   d0,a0
        bne.s   .failed
        serve   CheckDrive              ; D0 = whether there is a drive D1
        tst.l   d0
        beq.s   .failed
.opened:
        clr.b   IO_ERROR(a1)
        bra     io_result
.failed:
        move.b  #IOERR_OPENFAIL,IO_ERROR(a1)
        bra     io_result

; Out: Z set if the request A1 is audio.device's.
is_audio:
        lea     sys_audio(a6),a0
        cmp.l   IO_DEVICE(a1),a0
        rts

AbortIO:
        bsr.s   is_audio
        bne.s   .done
        bsr     abort_sound
.done:  moveq   #0,d0
        rts

CloseDevice:
        bsr.s   is_audio
        beq     audio_close
        rts

SendIO: clr.b   IO_FLAGS(a1)
begin_io:
        move.l  a6,-(sp)
        move.l  IO_DEVICE(a1),a6
        serve   CheckDevice
        jsr     DEV_BEGINIO(a6)
        move.l  (sp)+,a6
        rts

DoIO:   move.b  #IOF_QUICK,IO_FLAGS(a1)
        bsr.s   begin_io
        ; falls through

WaitIO: bsr     Disable
        bsr     Enable
        btst    #IOB_QUICK,IO_FLAGS(a1)
        bne.s   io_result
        bsr.s   CheckIO
        beq.s   WaitIO
        cmp.b   #NT_REPLYMSG,LN_TYPE(a1)
        bne.s   io_result
        move.l  LN_PRED(a1),a0
        cmp.l   LN_SUCC(a0),a1
        bne.s   io_result               ; GetMsg has taken it already
        move.l  a1,-(sp)
        bsr     Remove
        move.l  (sp)+,a1
io_result:
        move.b  IO_ERROR(a1),d0
        ext.w   d0
        ext.l   d0
        rts

CheckIO:
        bsr     is_audio
        bne.s   .done
        moveq   #IOF_PENDING,d0
        and.b   IO_FLAGS(a1),d0
        beq.s   .done
        moveq   #0,d0
        rts
.done:  move.l  a1,d0
        rts

; In: A0 = the port for replies, D0 = the size.
CreateIORequest:
        move.l  a0,d1
        beq.s   .none
        movem.l d0/a0,-(sp)
        bsr     allocate_zeros
        movem.l (sp)+,d1/a0
        beq.s   .none
        move.l  d0,a1
        move.b  #NT_REPLYMSG,LN_TYPE(a1)
        move.w  d1,MN_LENGTH(a1)
        move.l  a0,MN_REPLYPORT(a1)
        rts
.none:  moveq   #0,d0
        rts

DeleteIORequest:
        move.l  a0,a1
        bra     FreeVec

trackdisk_functions:
        dc.w    DEV_BEGINIO,trackdisk_begin-rom
        offer_no_more
input_functions:
        dc.w    DEV_BEGINIO,input_begin-rom
        offer_no_more

trackdisk_begin:
        serve   TrackdiskCommand
        bra.s   finish_request
input_begin:
        serve   InputCommand
finish_request:
        btst    #IOB_QUICK,IO_FLAGS(a1)
        bne.s   .done
        movem.l a1/a6,-(sp)
        move.l  4.w,a6
        bsr     ReplyMsg
        movem.l (sp)+,a1/a6
.done:  rts

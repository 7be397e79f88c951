; audio.device. The emulator decides, and this code reaches the chips and the ports.

audio_functions:
        dc.w    DEV_BEGINIO,audio_begin-rom
        dc.w    DEV_ABORTIO,audio_abort-rom
        offer_no_more

; Asks for a service with interrupts off, and does what comes of it. A6 = ExecBase.
audio   macro
        bsr     Disable
        serve   Audio\1
        bsr     run_audio_actions
        bsr     Enable
        endm

audio_open:
        audio   Open
        rts

audio_close:
        audio   Close
        rts

audio_abort:
        move.l  a6,-(sp)
        lea     -sys_audio(a6),a6
        bsr.s   abort_sound
        move.l  (sp)+,a6
        rts

abort_sound:
        audio   Abort
        rts

audio_begin:
        move.l  a6,-(sp)
        lea     -sys_audio(a6),a6
        cmp.w   #CMD_WRITE,IO_COMMAND(a1)
        bne.s   .begin
        bsr.s   claim_audio_interrupts
.begin: bsr     Disable
        serve   AudioCommand
        move.b  IO_FLAGS(a1),d1         ; before an interrupt can finish it
        bsr.s   run_audio_actions
        bsr     Enable
        move.l  (sp)+,a6
        and.b   #IOF_PENDING,d1
        beq     finish_request
        rts

; Those of the voices that the request A1 names.
claim_audio_interrupts:
        lea     IVAUD3(a6),a0
        moveq   #3,d0
.voice: btst    d0,IO_UNIT+3(a1)
        beq.s   .next
        move.l  d0,IV_DATA(a0)
        move.l  #audio_interrupt,IV_CODE(a0)
.next:  lea     -IV_SIZE(a0),a0
        dbra    d0,.voice
        rts

audio_interrupt:
        serve   AudioInterrupt

; Keeps D1 and A1.
run_audio_actions:
        movem.l d1/a1,-(sp)
.next:  serve   NextAudioAction
        tst.w   d0
        beq.s   .done
        bmi.s   .reply
        lea     CUSTOM,a0
        add.w   d0,a0
        swap    d0
        move.w  d0,(a0)
        bra.s   .next
.reply: bsr     ReplyMsg
        bra.s   .next
.done:  movem.l (sp)+,d1/a1
        rts

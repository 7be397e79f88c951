; dos.library.

dos_functions:
        offer   Close
        offer   CurrentDir
        offer   Delay
        offer   Examine
        offer   Exit
        offer   Input
        offer   IoErr
        offer   Lock
        offer   Open
        offer   Output
        offer   Read
        offer   Seek
        offer   UnLock
        offer   Write
        offer_no_more

        served  Open
        served  Close
        served  Write
        served  Seek
        served  Lock
        served  UnLock
        served  Examine
        served  CurrentDir
        served  IoErr

Read:   serve   Read
        cmp.l   #READ_AGAIN,d0          ; the console is waiting for a whole line
        beq.s   Read
        tst.l   d0
        rts

Input:  move.l  sys_process+pr_CIS-sys_dos(a6),d0
        rts

Output: move.l  sys_process+pr_COS-sys_dos(a6),d0
        rts

; Waits for D1 fiftieths of a second, in whole frames.
Delay:  movem.l d2-d3,-(sp)
        moveq   #0,d3
        move.b  VBlankFrequency-sys_dos(a6),d3
        move.l  d1,d2
        moveq   #0,d0
.tick:  subq.l  #1,d2
        bmi.s   .done
        add.w   d3,d0
.frame: cmp.w   #TICKS_PER_SECOND,d0
        blo.s   .tick
        sub.w   #TICKS_PER_SECOND,d0
        move.w  d0,-(sp)
        bsr     WaitTOF
        move.w  (sp)+,d0
        bra.s   .frame
.done:  movem.l (sp)+,d2-d3
        rts

Exit:   move.l  d1,d0
        move.l  sys_process+pr_ReturnAddr-sys_dos(a6),sp
        bra     program_ended

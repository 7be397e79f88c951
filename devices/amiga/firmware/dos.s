; dos.library.

dos_functions:
        offer   Close
        offer   CurrentDir
        offer   DateStamp
        offer   Delay
        offer   DeleteFile
        offer   DeviceProc
        offer   DupLock
        offer   Examine
        offer   Exit
        offer   ExNext
        offer   Input
        offer   IoErr
        offer   IsInteractive
        offer   LoadSeg
        offer   Lock
        offer   Open
        offer   Output
        offer   ParentDir
        offer   PutStr
        offer   Read
        offer   Seek
        offer   UnLoadSeg
        offer   UnLock
        offer   VPrintf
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
        served  DupLock
        served  ParentDir
        served  ExNext
        served  DeleteFile
        served  IsInteractive
        served  DateStamp
        served  UnLoadSeg

LoadSeg:
        move.l  d2,-(sp)
        move.l  #MODE_OLDFILE,d2
        serve   Open
        move.l  d0,d1
        beq.s   .done
        serve   LoadFile                ; D0 = the first hunk of the file D1
        move.l  d0,d2
        serve   Close
        move.l  d2,d0
.done:  movem.l (sp)+,d2
        rts

Read:   serve   Read
        cmp.l   #READ_AGAIN,d0          ; the console is waiting for a whole line
        beq.s   Read
        tst.l   d0
        rts

dp_Port         equ     4
dp_Type         equ     8
dp_Res1         equ     12
dp_Arg1         equ     20
ACTION_READ     equ     'R'
ACTION_END      equ     1007
ACTION_SEEK     equ     1008

; Carries out the DosPacket of the message A1, which was sent to the port A0, and
; sends it back. Packed programs read their own file so. A6 = ExecBase.
serve_packet:
        movem.l d2-d3/a2,-(sp)
        move.l  LN_NAME(a1),a2
        movem.l dp_Arg1(a2),d1-d3
        moveq   #0,d0
        cmp.l   #ACTION_READ,dp_Type(a2)
        bne.s   .seek
        bsr     Read
.seek:  cmp.l   #ACTION_SEEK,dp_Type(a2)
        bne.s   .end
        bsr     Seek
.end:   cmp.l   #ACTION_END,dp_Type(a2)
        bne.s   .reply
        bsr     Close
.reply: move.l  d0,dp_Res1(a2)
        move.l  dp_Port(a2),d0
        move.l  a0,dp_Port(a2)
        move.l  d0,a0
        movem.l (sp)+,d2-d3/a2
        bra     deliver

; No device has a process of its own.
DeviceProc:
        moveq   #0,d0
        rts

Input:  move.l  sys_process+pr_CIS-sys_dos(a6),d0
        rts

Output: move.l  sys_process+pr_COS-sys_dos(a6),d0
        rts

; Out: D0 = 0, for success.
PutStr: move.l  d2,-(sp)
        move.l  d1,-(sp)
        move.l  sp,d2
        move.l  #.format,d1
        bsr.s   VPrintf
        addq.l  #4,sp
        move.l  (sp)+,d2
        moveq   #0,d0
        rts
.format:
        dc.b    "%s",0
        even

; Writes the format D1 with the values at D2. Out: D0 = the number of characters.
VPrintf:
        movem.l a2-a3,-(sp)
        move.l  d1,a0
        move.l  d2,a1
        lea     .put(pc),a2
        clr.l   -(sp)
        move.l  sp,a3
        bsr     RawDoFmt
        move.l  (sp)+,d0
        movem.l (sp)+,a2-a3
        rts
.put:   move.b  d0,-(sp)
        beq.s   .sent
        move.l  sp,a0
        movem.l d2-d3,-(sp)
        bsr.s   Output
        move.l  d0,d1
        move.l  a0,d2
        moveq   #1,d3
        serve   Write
        movem.l (sp)+,d2-d3
        addq.l  #1,(a3)
.sent:  addq.l  #2,sp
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

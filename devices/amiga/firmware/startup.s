; From reset to the program, and from one program to the next.

BOOT_BLOCK_SIZE equ     1024
BOOT_CODE       equ     12              ; where it is entered

reset:  move.w  #$2700,sr
        clr.b   CIAA+ciapra
        move.b  #CIAF_LED|CIAF_OVERLAY,CIAA+ciaddra
        serve   Reset                   ; A6 = ExecBase, A4 = our chip RAM, D7 = frames a second
        lea     sys_end(a6),sp
        lea     sys_system_stack(a6),a0
        move.l  a0,usp
        lea     CUSTOM,a5

        bsr     init_exec
        bsr     init_libraries
        bsr     init_interrupts
        bsr     init_cias
        bsr     init_font
        bsr     init_graphics
        bsr     init_process

        move.w  #$FF00,potgo(a5)        ; pull the button lines high
        bsr     init_blitter
        move.w  #ADKF_SETCLR|ADKF_MFMPREC|ADKF_WORDSYNC|ADKF_FAST,adkcon(a5)
        move.w  #DMAF_SETCLR|DMAF_MASTER|(DMAF_ALL&~DMAF_AUDIO),dmacon(a5)
        move.w  #$7FFF,intreq(a5)
        move.w  #INTF_SETCLR|INTF_INTEN|INTF_EXTER|INTF_VERTB|INTF_PORTS|INTF_SOFTINT,intena(a5)
        move.w  #0,sr

        serve   LoadBootBlock           ; A2 = its code, or 0 if there is none to run
        move.l  a2,d0
        beq.s   shell
        lea     sys_boot_port(a6),a0
        bsr     init_port
        lea     sys_boot_request(a6),a1
        move.l  a0,MN_REPLYPORT(a1)
        move.w  #IOSTD_SIZE,MN_LENGTH(a1)
        lea     trackdisk_name(pc),a0
        moveq   #0,d0
        bsr     OpenDevice

        ; Many boot blocks count on the request as the reading of them left it.
        move.w  #CMD_READ,IO_COMMAND(a1)
        move.l  #BOOT_BLOCK_SIZE,IO_LENGTH(a1)
        lea     -BOOT_CODE(a2),a0
        move.l  a0,IO_DATA(a1)
        pea     .returned(pc)
        serve   EnterBootBlock
.returned:
        serve   LeaveBootBlock          ; stops unless D0 is 0; A0 is then where to go on
        jmp     (a0)

; Where the boot block of an AmigaDOS disk leads. Runs each program in turn.
shell:  serve   LoadNextProgram         ; A6 = ExecBase; BPTRs: D1 = its first hunk, D2 = its name
        move.l  d1,sys_cli+cli_Module(a6)
        move.l  d2,sys_cli+cli_CommandName(a6)
        move.l  a6,a1
        lea     CUSTOM,a0
        bsr     show_new_list
        lea     sys_globals(a6),a2
        pea     USER_STACK.w
        move.l  sp,sys_process+pr_ReturnAddr(a6)
        pea     program_ended(pc)
        serve   EnterProgram            ; keeps A2
program_ended:
        addq.l  #4,sp
        bra.s   shell

; Programs rely on the masks that a system's blits leave, and should not on the rest.
init_blitter:
        lea     .registers(pc),a0
.next:  movem.w (a0)+,d0-d1
        serve   Leftover                ; in an untidy start, changes D0
        move.w  d0,0(a5,d1.w)
        cmp.w   #bltadat,d1
        bne.s   .next
        rts
.registers:
        dc.w    -1,bltafwm,-1,bltalwm,0,bltcon1,0,bltcmod,0,bltbmod,0,bltamod,0,bltdmod
        dc.w    0,bltcdat,0,bltbdat,0,bltadat

init_exec:
        move.l  a6,4.w
        move.l  a6,d0
        not.l   d0
        move.l  d0,ChkBase(a6)
        move.w  #VERSION,SoftVer(a6)
        move.l  a0,SysStkLower(a6)
        lea     sys_end(a6),a0
        move.l  a0,SysStkUpper(a6)
        move.w  #-1,IDNestCnt(a6)       ; and TDNestCnt
        move.b  d7,VBlankFrequency(a6)
        move.b  d7,PowerSupplyFrequency(a6)
        move.l  #unhandled_exception,TaskTrapCode(a6)

        lea     MemList(a6),a0
        moveq   #(SoftInts-MemList)/LH_SIZE-1,d0
.list:  NEWLIST a0
        lea     LH_SIZE(a0),a0
        dbra    d0,.list
        lea     SemaphoreList(a6),a0
        NEWLIST a0

        ; Disk loaders look here to find the machine's memory.
        lea     sys_regions(a6),a3
        moveq   #0,d3
.region:
        serve   DescribeRegion          ; number D3: D0 to D1, with attributes D2
        cmp.l   d0,d1
        beq.s   .next
        move.l  a3,a1
        lea     MH_SIZE(a3),a3
        move.b  #NT_MEMORY,LN_TYPE(a1)
        move.w  d2,MH_ATTRIBUTES(a1)
        move.l  d0,MH_LOWER(a1)
        move.l  d1,MH_UPPER(a1)
        bsr.s   .record_end
        lea     MemList(a6),a0
        bsr     AddTail
.next:  addq.w  #1,d3
        cmp.w   #3,d3
        bne.s   .region
        rts
.record_end:
        cmp.w   #1,d3                   ; the order is fast, slow, chip
        blo.s   .done
        bhi.s   .chip
        move.l  d1,MaxExtMem(a6)
.done:  rts
.chip:  move.l  d1,MaxLocMem(a6)
        rts

; A library, device or resource: its place, the size of its table of jumps, the
; list it joins, its node type, its name and its functions.
base    macro
        dc.w    \1,\2,\3,\4,\5-rom,\6-rom
        endm

; Some programs find graphics.library as the second after exec, or before intuition.
bases:
        base    sys_exec,EXEC_JUMPS,LibList,NT_LIBRARY,exec_name,exec_functions
        base    sys_dos,DOS_JUMPS,LibList,NT_LIBRARY,dos_name,dos_functions
        base    sys_graphics,GRAPHICS_JUMPS,LibList,NT_LIBRARY,graphics_name,graphics_functions
        base    sys_intuition,INTUITION_JUMPS,LibList,NT_LIBRARY,intuition_name,intuition_functions
        base    sys_layers,LAYERS_JUMPS,LibList,NT_LIBRARY,layers_name,layers_functions
        base    sys_trackdisk,SMALL_JUMPS,DeviceList,NT_DEVICE,trackdisk_name,trackdisk_functions
        base    sys_input,SMALL_JUMPS,DeviceList,NT_DEVICE,input_name,input_functions
        base    sys_audio,SMALL_JUMPS,DeviceList,NT_DEVICE,audio_name,audio_functions
        base    sys_ciaa,SMALL_JUMPS,ResourceList,NT_RESOURCE,ciaa_name,cia_functions
        base    sys_ciab,SMALL_JUMPS,ResourceList,NT_RESOURCE,ciab_name,cia_functions
        dc.w    -1

init_libraries:
        lea     bases(pc),a2
        lea     rom(pc),a3
.base:
        movem.w (a2)+,d0-d5
        lea     0(a6,d0.w),a1
        move.w  d1,LIB_NEGSIZE(a1)
        move.b  d3,LN_TYPE(a1)
        add.l   a3,d4
        move.l  d4,LN_NAME(a1)
        move.l  d4,LIB_IDSTRING(a1)
        move.w  #VERSION,LIB_VERSION(a1)

        ; Each entry is a JSR, whose return address tells which one was called,
        move.l  a1,a0
        move.l  #missing_function,d0
.missing:
        move.l  d0,-(a0)
        move.w  #$4EB9,-(a0)
        subq.w  #LIB_VECTSIZE,d1
        bne.s   .missing

        ; unless we have the function, and make it a JMP.
        lea     0(a3,d5.w),a0
.offered:
        move.w  (a0)+,d1
        beq.s   .join
        move.w  #$4EF9,0(a1,d1.w)
        move.l  a3,d0
        move.w  (a0)+,d0
        move.l  d0,2(a1,d1.w)
        bra.s   .offered

.join:  lea     0(a6,d2.w),a0
        bsr     AddTail
        tst.w   (a2)
        bpl.s   .base
        rts

missing_function:
        serve   MissingFunction

init_process:
        lea     sys_process(a6),a1
        move.l  a1,ThisTask(a6)
        move.b  #NT_PROCESS,LN_TYPE(a1)
        move.l  #process_name,LN_NAME(a1)
        move.b  #TS_RUN,TC_STATE(a1)
        move.l  #$FFFF,TC_SIGALLOC(a1)  ; the low sixteen are the system's
        move.l  #unhandled_exception,TC_TRAPCODE(a1)
        lea     sys_user_stack(a6),a0
        move.l  a0,TC_SPLOWER(a1)
        lea     USER_STACK(a0),a0
        move.l  a0,TC_SPUPPER(a1)
        move.l  #USER_STACK,pr_StackSize(a1)
        move.l  #1,pr_TaskNum(a1)
        move.l  #CONSOLE_HANDLE,pr_CIS(a1)
        move.l  #CONSOLE_HANDLE,pr_COS(a1)
        lea     sys_intuition(a6),a0
        move.l  a0,sys_globals+gv_Intuition(a6)
        lea     sys_globals(a6),a0
        move.l  a0,pr_GlobVec(a1)
        lea     sys_cli(a6),a0
        move.l  #USER_STACK/4,cli_DefaultStack(a0)
        move.l  a0,d0
        lsr.l   #2,d0
        move.l  d0,pr_CLI(a1)
        lea     pr_MsgPort(a1),a0
        ; falls through

; Makes A0 a port that signals our task. Changes nothing else.
init_port:
        move.b  #NT_MSGPORT,LN_TYPE(a0)
        move.b  #SIGB_DOS,MP_SIGBIT(a0)
        move.l  ThisTask(a6),MP_SIGTASK(a0)
        lea     MP_MSGLIST(a0),a0
        NEWLIST a0
        lea     -MP_MSGLIST(a0),a0
        rts

exec_name:      dc.b    "exec.library",0
graphics_name:  dc.b    "graphics.library",0
intuition_name: dc.b    "intuition.library",0
layers_name:    dc.b    "layers.library",0
dos_name:       dc.b    "dos.library",0
trackdisk_name: dc.b    "trackdisk.device",0
input_name:     dc.b    "input.device",0
audio_name:     dc.b    "audio.device",0
ciaa_name:      dc.b    "ciaa.resource",0
ciab_name:      dc.b    "ciab.resource",0
process_name:   dc.b    "Initial CLI",0
font_name:      dc.b    "topaz.font",0
                even

use trap15_machine::NoteKind;

use super::guest::{FAILED, Guest, reports};

#[test]
fn libraries_open_by_name_and_version() {
    let mut guest = Guest::new(
        r#" library dos
          report.w LIB_OPENCNT(a6)
          move.l a6,a2
          move.l a6,a1
          move.l 4.w,a6
          call CloseLibrary
          report.w LIB_OPENCNT(a2)
          string "intuition.library",a1
          moveq #33,d0
          call OpenLibrary
          move.l d0,a0
          report.w LIB_VERSION(a0)
          string "intuition.library",a1
          moveq #39,d0
newer:    call OpenLibrary
          report.l d0
          string "mathffp.library",a1
absent:   call OldOpenLibrary
          seq d0
          report.l d0
          rts"#,
    );
    assert_eq!(guest.finish(), [1, 0, 34, 0, 0xFF]);
    let [newer, absent] = &guest.output.notes[..] else { panic!("{:?}", guest.output.notes) };
    assert!(newer.text.contains("version 39 of intuition.library"));
    assert!(absent.text.contains("mathffp.library"));
    assert_eq!([newer.pc, absent.pc], ["newer", "absent"].map(|label| Some(guest.address(label))));
}

#[test]
fn the_well_known_short_cuts_lead_to_graphics() {
    let values = reports(
        " library graphics
          report.l a6
          move.l 4.w,a0
          report.l 156(a0)
          move.l (a0),a0
          report.l (a0)
          rts",
    );
    assert_eq!(values, [values[0]; 3]);
}

#[test]
fn disable_and_forbid_nest() {
    let values = reports(
        " move.l 4.w,a6
          call Disable
          call Disable
          call Enable
          report.w $dff01c
          call Enable
          report.w $dff01c
          call Forbid
          call Forbid
          call Permit
          report.b TDNestCnt(a6)
          call Permit
          report.b TDNestCnt(a6)
          rts",
    );
    assert_eq!(values, [0x202C, 0x602C, 0, 0xFF]);
}

#[test]
fn supervisor_mode_is_entered_and_left() {
    let values = reports(
        "mode  macro
          move.w sr,d7
          lsr.w #8,d7
          report.w d7
          endm
          move.l 4.w,a6
          lea inside(pc),a5
          call Supervisor
          mode
          move.l sp,a3
          call SuperState
          mode
          move.l d0,d2
          call SuperState
          report.l d0
          call Supervisor
          move.l d2,d0
          call UserState
          mode
          sub.l sp,a3
          report.l a3
          move.w #$0300,d0
          move.w #$0700,d1
          call SetSR
          mode
          rts
inside:   mode
          rte",
    );
    assert_eq!(values, [0x20, 0, 0x20, 0, 0x20, 0, 0, 0x03]);
}

#[test]
fn memory_is_allocated_cleared_and_freed() {
    let values = reports(
        "ask   macro
          move.l #\\1,d0
          move.l #\\2,d1
          call \\3
          endm
          move.l 4.w,a6
          ask 0,MEMF_CHIP,AvailMem
          move.l d0,d7
          ask 1001,MEMF_CHIP,AllocMem
          move.l d0,a2
          move.l d0,a1
          move.l #-1,996(a2)
          call TypeOfMem
          report.l d0
          ask 0,MEMF_CHIP,AvailMem
          sub.l d7,d0
          neg.l d0
          report.l d0
          move.l a2,a1
          ask 1001,0,FreeMem
          ask 0,MEMF_CHIP|MEMF_LARGEST,AvailMem
          sub.l d7,d0
          report.l d0
          ask 1001,MEMF_CHIP|MEMF_CLEAR,AllocMem
          sub.l a2,d0
          report.l d0
          report.l 996(a2)
          ask 8,MEMF_ANY,AllocMem
          move.l d0,a1
          call TypeOfMem
          report.l d0
          ask 16,MEMF_CHIP|MEMF_REVERSE,AllocMem
          report.l d0
          ask 600000,MEMF_ANY,AllocMem
          report.l d0
          rept 2
          lea $60004,a1
          ask 100,0,AllocAbs
          report.l d0
          endr
          rts",
    );
    assert_eq!(values, [3, 1008, 0, 0, 0, 5, 0x7_FFF0, 0, 0x6_0000, 0]);
}

#[test]
fn freeing_free_memory_draws_one_warning() {
    let mut guest = Guest::new(
        " move.l 4.w,a6
          moveq #9,d7
again:    lea $50000,a1
          moveq #8,d0
          call FreeMem
          dbra d7,again
          rts",
    );
    guest.finish();
    let [note] = &guest.output.notes[..] else { panic!("{:?}", guest.output.notes) };
    assert!(note.kind == NoteKind::Warning && note.text.contains("$50000"));
}

#[test]
fn memory_is_copied_and_there_are_no_caches() {
    let values = reports(
        r#" move.l 4.w,a6
          string "abcd",a0
          lea copy(pc),a1
          moveq #3,d0
          call CopyMem
          report.l copy
          string "wxyz",a0
          lea copy(pc),a1
          moveq #4,d0
          call CopyMemQuick
          report.l copy
          call CacheClearU
          call CacheClearE
          moveq #-1,d0
          call CacheControl
          report.l d0
          rts
copy:     dc.l 0"#,
    );
    assert_eq!(values, [0x6162_6300, 0x7778_797A, 0]);
}

#[test]
fn the_task_has_a_name_a_priority_and_signals() {
    let values = reports(
        r#" move.l 4.w,a6
          sub.l a1,a1
          call FindTask
          move.l d0,a2
          move.l LN_NAME(a2),a1
          call FindTask
          sub.l a2,d0
          report.l d0
          string "nobody",a1
          call FindTask
          report.l d0
          rept 2
          move.l a2,a1
          moveq #-5,d0
          call SetTaskPri
          report.l d0
          endr
          moveq #-1,d0
          call AllocSignal
          report.l d0
          moveq #31,d0
          call AllocSignal
          report.l d0
          moveq #31,d0
          call FreeSignal
          moveq #31,d0
          call AllocSignal
          report.l d0
          move.l a2,a1
          moveq #6,d0
          call Signal
          moveq #3,d0
          call Wait
          report.l d0
          moveq #0,d0
          moveq #-1,d1
          call SetSignal
          report.l d0
          report.l TC_SIGRECVD(a2)
          rts"#,
    );
    assert_eq!(values, [0, 0, 0, -5i32 as u32, 31, FAILED, 31, 2, 4, 0]);
}

#[test]
fn lists_keep_their_order() {
    let values = reports(
        r#"put   macro
          lea list(pc),a0
          lea \2(pc),a1
          call \1
          endm
          move.l 4.w,a6
          lea list(pc),a0
          NEWLIST a0
          put AddTail,n2
          put AddHead,n5
          put AddTail,n1
          put Enqueue,n3
          put FindName,name
          move.l d0,a1
          call Remove
.take:    lea list(pc),a0
          call RemHead
          beq.s .done
          move.l d0,a0
          report.b LN_PRI(a0)
          bra.s .take
.done:    rts
list:     ds.b LH_SIZE
n1:       dc.w 0,0,0,0,1,0,0
n2:       dc.w 0,0,0,0,2
          dc.l name
n3:       dc.w 0,0,0,0,3,0,0
n5:       dc.w 0,0,0,0,5,0,0
name:     dc.b "two",0"#,
    );
    assert_eq!(values, [5, 3, 1]);
}

#[test]
fn a_message_from_an_interrupt_wakes_the_task_and_is_replied_to() {
    let values = reports(
        r#" move.l 4.w,a6
          lea port(pc),a2
          move.l #name,LN_NAME(a2)
          move.b #20,MP_SIGBIT(a2)
          move.l ThisTask(a6),MP_SIGTASK(a2)
          move.l a2,a1
          call AddPort
          move.l a2,a0
          call GetMsg
          report.l d0
          lea server(pc),a1
          moveq #INTB_VERTB,d0
          call AddIntServer
          call Disable
          move.l a2,a0
          call WaitPort
          sub.l #message,d0
          report.l d0
          report.w $dff01c
          move.l a2,a0
          call GetMsg
          move.l d0,a1
          move.l a2,MN_REPLYPORT(a1)
          call ReplyMsg
          move.l a2,a0
          call GetMsg
          move.l d0,a1
          report.b LN_TYPE(a1)
          move.l a2,a1
          call RemPort
          lea name(pc),a1
          call FindPort
          report.l d0
          rts
send:     move.l 4.w,a6
          call FindPort
          move.l d0,a0
          lea message(pc),a1
          call PutMsg
          moveq #0,d0
          rts
server:   ds.b LN_SIZE
          dc.l name,send
port:     ds.b MP_SIZE
message:  ds.b MN_SIZE
name:     dc.b "ours",0"#,
    );
    assert_eq!(values, [0, 0, 0x202C, 7, 0]);
}

#[test]
fn a_reset_ends_the_run() {
    for reboot in
        ["call ColdReboot", "lea .in(pc),a5\n call Supervisor\n.in: lea 2.w,a0\n reset\n jmp (a0)"]
    {
        let mut guest = Guest::new(&format!(" move.l 4.w,a6\n {reboot}\n illegal"));
        guest.finish();
        assert!(guest.output.notes[0].text.contains("reset"));
    }
}

#[test]
fn a_node_is_inserted_after_another_and_taken_from_the_tail() {
    let body = "
        move.l  4.w,a6
        lea     $40000,a3
        NEWLIST a3
insert  macro
        move.l  a3,a0
        lea     \\1,a1
        lea     \\2,a2
        call    Insert
        endm
        insert  $40100,0
        insert  $40200,0
        insert  $40300,$40200
        rept    4
        move.l  a3,a0
        call    RemTail
        report.l d0
        endr
        rts";
    assert_eq!(reports(body), [0x40100, 0x40300, 0x40200, 0]);
}

#[test]
fn a_replaced_function_can_pass_the_call_on() {
    let body = "
        move.l  4.w,a6
        move.l  a6,a1
        move.w  #_LVOAllocVec,a0
        move.l  #counted,d0
        call    SetFunction
        move.l  d0,a4
        moveq   #MEMF_CHIP,d1
        call    AvailMem
        move.l  d0,d6
        moveq   #100,d0
        moveq   #MEMF_CHIP,d1
        call    AllocVec
        move.l  d0,a1
        report.l -4(a1)
        call    FreeVec
        moveq   #MEMF_CHIP,d1
        call    AvailMem
        sub.l   d6,d0
        report.l d0
        move.w  #$15,ccr
        call    GetCC
        report.w d0
        rts
counted:
        report.l d0
        jmp     (a4)";
    assert_eq!(reports(body), [100, 104, 0, 0x15]);
}

#[test]
fn debugging_text_reaches_the_console() {
    let mut guest = Guest::new(
        r#" move.l 4.w,a6
          string "level %d!",a0
          lea values(pc),a1
          lea put(pc),a2
          call RawDoFmt
          rts
put:      move.l a6,-(sp)
          move.l 4.w,a6
          jsr -516(a6)
          move.l (sp)+,a6
          rts
values:   dc.w 12"#,
    );
    guest.finish();
    assert_eq!(guest.output.console, "level 12!");
}

#[test]
fn copy_mem_copies_exactly_at_any_alignment_and_is_quick() {
    for (from, to, length) in [(0, 0, 0), (1, 1, 0), (0, 0, 70), (1, 1, 65), (0, 1, 40), (1, 0, 33)]
    {
        let mut guest = Guest::new(&format!(
            " lea bytes+{from}(pc),a0\n lea $60000+{to},a1\n moveq #{length},d0\n call CopyMem\n rts
bytes:        dcb.b 80,7"
        ));
        guest.finish();
        let copied = (0..80).filter(|offset| guest.long(0x6_0000 + offset) >> 24 == 7);
        assert!(copied.eq(to..to + length), "{from} {to} {length}");
    }
    let mut guest =
        Guest::new(" lea $20000,a0\n lea $40000,a1\n move.l #50000,d0\n call CopyMemQuick\n rts");
    guest.finish();
    assert!(trap15_machine::Machine::progress(&guest.amiga).cycles < 6 * 50_000);
}

#[test]
fn a_pool_of_the_programs_own_is_split_and_joined_again() {
    let values = reports(
        "take  macro
          lea header(pc),a0
          moveq #\\1,d0
          call Allocate
          report.l d0
          endm
give      macro
          lea header(pc),a0
          lea $60000+\\1,a1
          moveq #\\2,d0
          call Deallocate
          endm
          move.l #40,$60000+MC_BYTES
          take 9
          take 8
          take 17
          take 16
          give 0,9
          give 24,16
          take 24
          give 16,8
          report.l header+MH_FREE
          take 40
          rts
header:   dc.l 0,0,0,0,$60000,$60000,$60028,40",
    );
    assert_eq!(values, [0x6_0000, 0x6_0010, 0, 0x6_0018, 0, 40, 0x6_0000]);
}

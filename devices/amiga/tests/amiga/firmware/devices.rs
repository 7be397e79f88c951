use trap15_amiga::Config;
use trap15_asm::format::adf;

use trap15_machine::Machine;

use super::guest::{FAILED, Guest};

/// Opens a device, runs `body` with the request in A1, and closes it.
fn with_device(name: &str, body: &str, disk: Option<Vec<u8>>) -> Guest {
    let source = format!(
        r#"command macro
          move.w #\1,IO_COMMAND(a1)
          move.l #\2,IO_OFFSET(a1)
          move.l #\3,IO_LENGTH(a1)
          move.l #$40000,IO_DATA(a1)
          call DoIO
          endm
          move.l 4.w,a6
          string "{name}.device",a0
          lea request(pc),a1
          moveq #0,d0
          call OpenDevice
          report.l d0
          {body}
          call CloseDevice
          rts
request:  ds.b 68"#
    );
    Guest::with(Config::default(), &source, disk).unwrap()
}

#[test]
fn trackdisk_reads_and_writes_sectors() {
    let mut image = vec![0; adf::IMAGE_SIZE];
    image[5632..5636].copy_from_slice(b"DATA");
    let mut guest = with_device(
        "trackdisk",
        " command CMD_READ,5120,1024
          report.l IO_ACTUAL(a1)
          report.l $40200
          command ETD_WRITE,0,1024
          command CMD_UPDATE,0,0
          report.l d0
          rept 2
          command TD_MOTOR,0,0
          report.l IO_ACTUAL(a1)
          endr
          command TD_GETNUMTRACKS,0,0
          report.l IO_ACTUAL(a1)
          command CMD_READ,901120,512
          report.l d0",
        Some(image),
    );
    assert_eq!(guest.finish(), [0, 1024, 0x4441_5441, 0, 1, 0, 160, -4i32 as u32]);
    assert_eq!(&guest.amiga.disk_image().unwrap()[512..516], b"DATA");
}

#[test]
fn trackdisk_reports_an_empty_drive() {
    let body = "command TD_CHANGESTATE,0,0\n report.l IO_ACTUAL(a1)\n command CMD_READ,0,512\n report.l d0";
    assert_eq!(with_device("trackdisk", body, None).finish(), [0, 1, 29]);
}

#[test]
fn a_sent_request_is_replied_to_and_wait_io_collects_it() {
    let mut guest = with_device(
        "input",
        " move.l ThisTask(a6),a2
          lea pr_MsgPort(a2),a2
          move.l a2,MN_REPLYPORT(a1)
          move.w #IND_ADDHANDLER,IO_COMMAND(a1)
          call SendIO
          move.l MP_MSGLIST(a2),d0
          sub.l a1,d0
          report.l d0
          call CheckIO
          sub.l a1,d0
          report.l d0
          call WaitIO
          command IND_REMHANDLER,0,0
          report.l d0
          move.l a2,a0
          call GetMsg
          report.l d0",
        None,
    );
    assert_eq!(guest.finish(), [0; 5]);
}

#[test]
fn an_absent_device_does_not_open_and_cannot_be_used() {
    let mut guest = with_device("serial", "\nuse: call DoIO", None);
    let fault = guest.fault();
    assert_eq!((fault.title.as_str(), fault.pc), ("Bad device request", guest.address("use")));
    assert_eq!(guest.reported(), [FAILED]);
}

#[test]
fn a_disk_that_goes_back_in_has_what_was_written_to_it() {
    let body = r#"
swap_to macro
.wait\@ command TD_CHANGENUM,0,0
        cmp.l #\1,IO_ACTUAL(a1)
        bne.s .wait\@
        command CMD_READ,0,512
        report.b $40000
        endm
        swap_to 1
        move.b #7,$40000
        command CMD_WRITE,0,512
        swap_to 3
        swap_to 5"#;
    let mut guest = with_device("trackdisk", body, None);
    for (path, byte) in [("first", 1), ("second", 2), ("first", 1)] {
        guest.insert(0, path, vec![byte; adf::IMAGE_SIZE]);
        guest.run(102);
    }
    assert_eq!(guest.reported(), [0, 1, 2, 7]);
}

#[test]
fn unit_one_opens_only_if_there_is_a_second_drive() {
    let body = r#"call CreateMsgPort
        move.l d0,a2
        move.l d0,a0
        moveq #IOSTD_SIZE,d0
        call CreateIORequest
        move.l d0,a1
        string "trackdisk.device",a0
        moveq #1,d0
        call OpenDevice
        report.l d0
        tst.l d0
        bne.s absent
        command CMD_READ,0,512
        report.b $40000
absent: move.l a1,a0
        call DeleteIORequest
        move.l a2,a0
        call DeleteMsgPort"#;
    let start = || with_device("trackdisk", body, Some(vec![1; adf::IMAGE_SIZE]));
    assert_eq!(start().finish(), [0, FAILED]);
    let mut guest = start();
    guest.insert(1, "second", vec![2; adf::IMAGE_SIZE]);
    assert_eq!(guest.finish(), [0, 0, 2]);
    assert_eq!(guest.output.notes, []);
}

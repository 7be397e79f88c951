//! Drive 8.

use std::collections::BTreeMap;

use trap15_asm::format::d64::{Disk, FileKind};
use trap15_machine::{Event, HostError, HostReply, HostRequest, Machine, Stop};

use crate::{Rig, START};

const MACROS: &str = "
!macro file .number, .secondary, .name {
        lda #.number : ldx #8 : ldy #.secondary : jsr $ffba
        lda #.end - .text : ldx #<.text : ldy #>.text : jsr $ffbd
        jmp .end
.text   !text .name
.end
}
!macro print_channel .number {
        ldx #.number : jsr $ffc6
.next   jsr $ffcf : jsr $ffd2 : jsr $ffb7 : beq .next
        jsr $ffcc
}
";

fn disk() -> Disk {
    let mut disk = Disk::blank(b"TEST");
    disk.add(b"LEVEL1", FileKind::Program, &[0x00, 0x30, 1, 2, 3]).unwrap();
    disk.add(b"NOTES", FileKind::Sequential, b"SOME TEXT").unwrap();
    disk
}

fn with_disk(code: &str) -> Rig {
    Rig::with(&format!("{MACROS}{code}"), |setup| setup.disk = Some(disk()))
}

/// Runs to the end, with `folder` as the host's files.
fn with_folder(code: &str, folder: &mut BTreeMap<String, Vec<u8>>) -> Rig {
    let mut rig = Rig::new(&format!("{MACROS}{code}"));
    while let Stop::Host(request) = rig.run(100) {
        let snapshot = rig.machine.snapshot(None);
        rig.machine.restore(&snapshot).unwrap();
        let reply = match request {
            HostRequest::FindFile { name } if folder.contains_key(&name) => {
                HostReply::Found { read_only: false }
            }
            HostRequest::ReadAt { name, .. } => HostReply::Bytes(folder[&name].clone().into()),
            HostRequest::WriteFile { name, bytes } => {
                folder.insert(name, bytes);
                HostReply::Done
            }
            HostRequest::DeleteFile { name } if folder.remove(&name).is_some() => HostReply::Done,
            _ => HostReply::Failed(HostError::NotFound),
        };
        rig.machine.apply(&Event::HostReply(reply));
    }
    rig.finish();
    rig
}

#[test]
fn load_goes_to_the_files_address_or_the_callers() {
    let mut rig = with_disk(
        r#" +file 1, 1, "LEV*" : lda #0 : jsr $ffd5 : stx $fb : sty $fc
            +file 1, 0, "0:LEVEL1" : lda #0 : ldx #0 : ldy #$40 : jsr $ffd5
            +file 1, 1, "NOTHING" : lda #0 : jsr $ffd5 : sta $fd : rol $fe
            rts"#,
    );
    assert_eq!([0x3000, 0x4000].map(|address| rig.finish().bytes(address)), [[1, 2, 3]; 2]);
    assert_eq!(rig.bytes(0xFB), [0x03, 0x30, 4, 1]);
}

#[test]
fn files_the_status_and_the_directory_can_be_read() {
    let mut rig = with_disk(
        r#" +file 2, 2, "NOTES,S,R" : jsr $ffc0 : +print_channel 2
            +file 3, 3, "NOTHING" : jsr $ffc0
            +file 15, 15, "" : jsr $ffc0 : +print_channel 15
            +file 4, 0, "$" : jsr $ffc0 : +print_channel 4
            rts"#,
    );
    let text = rig.finish().output().console;
    assert!(text.starts_with("SOME TEXT62,FILE NOT FOUND,00,00\n"), "{text}");
    assert!(text.contains("\"NOTES\"") && text.contains("BLOCKS FREE."));
}

#[test]
fn a_file_written_to_a_disk_reads_back_through_the_serial_calls() {
    let mut rig = with_disk(
        r#" +file 2, 2, "@:NOTES,S,W" : jsr $ffc0
            ldx #2 : jsr $ffc9 : lda #'Q' : jsr $ffd2 : jsr $ffcc : lda #2 : jsr $ffc3
            lda #8 : jsr $ffb1 : lda #$f3 : jsr $ff93 : lda #'N' : jsr $ffa8 : lda #'*' : jsr $ffa8 : jsr $ffae
            lda #8 : jsr $ffb4 : lda #$63 : jsr $ff96 : jsr $ffa5 : jsr $ffd2 : jmp $ffab"#,
    );
    let output = rig.finish().output();
    assert_eq!((output.console.as_str(), rig.byte(0x90)), ("Q", 0x40));
    assert!(output.notes[0].text.contains("D64 file is unchanged"));
}

#[test]
fn the_folder_is_read_and_only_overwritten_on_request() {
    let mut folder =
        BTreeMap::from([("level1.prg".into(), vec![0x00, 0x30, 7, 8]), ("kept".into(), vec![1])]);
    let save = "lda #$fb : ldx #2 : ldy #$30 : jsr $ffd8";
    let code = format!(
        r#" +file 1, 1, "LEVEL1" : lda #0 : jsr $ffd5 : lda #$30 : sta $fc : lda #1 : sta $fb
            +file 1, 1, "NEW" : {save}
            +file 1, 1, "@0:LEVEL1" : {save}
            +file 1, 1, "KEPT" : {save}
            +file 15, 15, "" : jsr $ffc0 : +print_channel 15
            rts"#
    );
    assert_eq!(with_folder(&code, &mut folder).output().console, "63,FILE EXISTS,00,00\n");
    assert_eq!(
        ["new.prg", "level1.prg", "kept"].map(|name| &folder[name][..]),
        [&[1, 0x30, 8][..], &[1, 0x30, 8], &[1]]
    );
}

#[test]
fn a_fast_loader_and_a_damaged_disk_are_explained() {
    let fault = with_disk(r#" +file 15, 15, "M-W" : jsr $ffc0"#).fault();
    assert!(fault.explanation.contains("M-W") && fault.pc == START + 24, "{fault:?}");

    let mut image = disk().image().to_vec();
    let text = image.windows(9).position(|bytes| bytes == b"SOME TEXT").unwrap();
    image[text - 2] = 99;
    let code = format!(r#"{MACROS} +file 2, 2, "NOTES" : jsr $ffc0"#);
    let fault = Rig::with(&code, |setup| setup.disk = Some(Disk::open(image).unwrap())).fault();
    assert!(fault.explanation.contains("track 99"), "{fault:?}");
}

fn files_of(rig: &Rig) -> Vec<(String, FileKind, Vec<u8>)> {
    let disk = Disk::open(rig.machine.disk_image().unwrap().to_vec()).unwrap();
    let entries = disk.entries().unwrap().into_iter();
    entries
        .map(|it| (it.name.escape_ascii().to_string(), it.kind, disk.read(&it).unwrap()))
        .collect()
}

#[test]
fn scratching_takes_a_list_and_needs_a_colon() {
    let scratch = |command| {
        let mut rig = with_disk(&format!(
            r#" +file 15, 15, "{command}" : jsr $ffc0 : +print_channel 15 : rts"#
        ));
        (rig.finish().output().console, files_of(&rig).len())
    };
    assert_eq!(scratch("S0:LEVEL1,0:N*,NONE"), ("01, FILES SCRATCHED,02,00\n".into(), 0));
    assert_eq!(scratch("S*"), ("34,SYNTAX ERROR,00,00\n".into(), 2));
}

#[test]
fn appending_changes_one_file_and_is_kept_however_its_channel_ends() {
    for ending in [
        "lda #2 : jsr $ffc3",
        r#"+file 15, 15, "" : jsr $ffc0 : lda #15 : jsr $ffc3"#,
        r#"+file 3, 2, "NOTES" : jsr $ffc0"#,
    ] {
        let mut rig = with_disk(&format!(
            r#" +file 2, 2, "*,A" : jsr $ffc0 : ldx #2 : jsr $ffc9 : lda #4 : jsr $ffd2 : jsr $ffcc
                {ending} : rts"#
        ));
        rig.finish();
        let level = ("LEVEL1".into(), FileKind::Program, vec![0x00, 0x30, 1, 2, 3, 4]);
        let notes = ("NOTES".into(), FileKind::Sequential, b"SOME TEXT".into());
        assert_eq!(files_of(&rig), [level, notes], "{ending}");
    }
}

fn commanding(command: &str) -> String {
    format!(r#" +file 15, 15, "{command}" : jsr $ffc0 : +print_channel 15 : rts"#)
}

#[test]
fn files_on_a_disk_are_renamed_copied_and_wiped() {
    for (command, status, names) in [
        ("R0:NEW=0:NOTES", "00", "LEVEL1 5 NEW 9"),
        ("RENAME:SEVENTEEN-LETTERS=NOTES", "00", "LEVEL1 5 SEVENTEEN-LETTER 9"),
        ("R:LEVEL1=NOTES", "63", "LEVEL1 5 NOTES 9"),
        ("R:NEW=NONE", "62", "LEVEL1 5 NOTES 9"),
        ("R:N*=NOTES", "33", "LEVEL1 5 NOTES 9"),
        ("R:NEW", "34", "LEVEL1 5 NOTES 9"),
        ("C0:BOTH=0:NOTES,0:LEVEL1", "00", "LEVEL1 5 NOTES 9 BOTH 14"),
        ("N0:EMPTY,01", "00", ""),
    ] {
        let mut rig = with_disk(&commanding(command));
        assert_eq!(&rig.finish().output().console[..2], status, "{command}");
        let files = files_of(&rig).into_iter().map(|it| format!("{} {}", it.0, it.2.len()));
        assert_eq!(Vec::from_iter(files).join(" "), names, "{command}");
    }
}

#[test]
fn files_in_a_folder_are_renamed_and_copied_but_never_wiped() {
    for (command, status, names) in [
        ("R0:NEW=OLD", "00", "new.seq other.prg"),
        ("R0:OTHER=OLD", "63", "old.seq other.prg"),
        ("C0:NEW=OTHER", "00", "new.prg old.seq other.prg"),
        ("N0:EMPTY,01", "26", "old.seq other.prg"),
    ] {
        let mut folder = BTreeMap::from(["old.seq", "other.prg"].map(|it| (it.into(), vec![7])));
        let mut rig = with_folder(&commanding(command), &mut folder);
        assert_eq!(&rig.output().console[..2], status, "{command}");
        assert!(folder.values().all(|bytes| bytes == &[7]));
        assert_eq!(Vec::from_iter(folder.into_keys()).join(" "), names, "{command}");
    }
}

#[test]
fn sectors_are_read_written_and_claimed() {
    let mut rig = with_disk(
        r##" +file 2, 2, "#" : jsr $ffc0
            +file 10, 15, "U1:2 0 18 0" : jsr $ffc0
            +file 11, 15, "B-P:2,144" : jsr $ffc0
            ldx #2 : jsr $ffc6 : jsr $ffcf : jsr $ffd2 : jsr $ffcc
            ldx #2 : jsr $ffc9 : lda #'O' : jsr $ffd2 : jsr $ffcc
            +file 12, 15, "U2 2 0 18 0" : jsr $ffc0
            +file 13, 15, "BLOCK-ALLOCATE:0,18,1" : jsr $ffc0 : +print_channel 13
            +file 14, 15, "U1 2 0 36 0" : jsr $ffc0 : +print_channel 14
            rts"##,
    );
    let console = rig.finish().output().console;
    assert_eq!(console, "T65,NO BLOCK,18,02\n66,ILLEGAL TRACK OR SECTOR,00,00\n");
    assert_eq!(Disk::open(rig.machine.disk_image().unwrap().to_vec()).unwrap().name(), b"TOST");
}

#[test]
fn a_file_is_read_through_the_inner_serial_calls() {
    let mut rig = with_disk(
        r#" +file 1, $60, "NOTES" : jsr $f3d5
            lda #8 : jsr $ed09 : lda #$60 : jsr $edc7 : jsr $ee13 : jsr $ffd2 : jsr $edef : jmp $f642"#,
    );
    assert_eq!(rig.finish().output().console, "S");
}

#[test]
fn a_wait_on_the_serial_lines_is_stopped_and_switching_banks_is_not() {
    let mut rig = Rig::new("- bit $dd00 : bmi -");
    let Stop::Fault(fault) = rig.run(60) else { panic!("still waiting") };
    assert_eq!((fault.pc, fault.title.as_str()), (START, "A 1541 is needed"));
    Rig::new("- lda $dd00 : eor #1 : sta $dd00 : jmp -").frames(100);
}

#[test]
fn only_drive_8_answers_when_drives_are_counted() {
    let mut rig = with_disk(
        " ldx #11
-         txa : jsr $ffb1 : lda #$6f : jsr $ff93 : bmi + : stx $fb : inc $fc
+         jsr $ffae : dex : cpx #7 : bne - : rts",
    );
    assert_eq!(rig.finish().bytes(0xFB), [8, 1]);
}

use trap15_amiga::{Config, Video};
use trap15_asm::format::adf;
use trap15_machine::{Event, Machine, Probes, Stop};

use super::guest::{FAILED, Guest, executable};

const CALLS: &str = r#"
named   macro
        string \2,d1
        move.l #\3,d2
        call \1
        move.l d0,d7
        endm
file    macro
        move.l d7,d1
        move.l #\2,d2
        move.l #\3,d3
        call \1
        report.l d0
        endm
say     macro
        move.l d7,d1
        string <\1>,d2
        moveq #\2,d3
        call Write
        endm
error   macro
        call IoErr
        report.l d0
        endm
BUFFER  equ $40000
        library dos
"#;

fn program(body: &str) -> String {
    format!("{CALLS} {body}\n rts")
}

fn disk_with(path: &str, contents: &[u8], program: &str) -> Vec<u8> {
    let mut disk = adf::Builder::new("Test").unwrap();
    disk.add_file("s/startup-sequence", b"program\n").unwrap();
    disk.add_file("program", &executable(program)).unwrap();
    disk.add_file(path, contents).unwrap();
    disk.finish()
}

#[test]
fn output_goes_to_the_transcript_without_control_sequences() {
    let mut guest = Guest::new(&program(
        r#"call Output
          move.l d0,d7
          say <"caf",$e9,$9b,"3">,6
          say <"3m!",27,"[0m",10>,8
          report.l d0
          named Open,"NIL:",MODE_NEWFILE
          say "lost",4
          named Open,"CON:0/0/640/200/Title",MODE_NEWFILE
          say "window",6"#,
    ));
    assert_eq!(guest.finish(), [8]);
    assert_eq!(guest.output.console, "café!\nwindow");
}

#[test]
fn input_asks_for_each_character_and_gives_a_whole_line() {
    let mut guest = Guest::new(&program(
        "call Input\n move.l d0,d7\n file Read,BUFFER,2\n file Read,BUFFER+2,80\n report.l BUFFER",
    ));
    guest.amiga.set_probes(&Probes { character_requests: true, ..Probes::default() });
    for character in "yex\x08s\r".chars() {
        assert_eq!(guest.run(2), Stop::WantsCharacter { blocking: true });
        assert_eq!(guest.run(2), Stop::Reached);
        guest.amiga.apply(&Event::Character(character));
    }
    assert_eq!(guest.finish(), [2, 2, u32::from_be_bytes(*b"yes\n")]);
}

#[test]
fn files_read_the_same_from_the_folder_and_from_a_disk() {
    let source = program(
        r#"named Open,"Work:data/level",MODE_OLDFILE
          file Read,BUFFER,4
          report.l BUFFER
          file Seek,-4,OFFSET_END
          file Read,BUFFER,100
          report.l BUFFER
          file Read,BUFFER,100
          file Seek,-1001,OFFSET_CURRENT
          error
          file Seek,0,OFFSET_BEGINNING
          file Close,0,0
          file Read,BUFFER,1
          named Open,"data/absent",MODE_OLDFILE
          report.l d0
          error
          named Lock,"data/other//level",ACCESS_READ
          file Examine,BUFFER,0
          report.l BUFFER+fib_Size
          report.l BUFFER+fib_FileName
          report.l BUFFER+fib_DirEntryType
          call UnLock
          file Examine,BUFFER,0"#,
    );
    let contents = [&b"HEAD"[..], &[0; 992], b"TAIL"].concat();
    let [head, tail, name] = [b"HEAD", b"TAIL", b"leve"].map(|text| u32::from_be_bytes(*text));
    let reading = [4, head, 4, 4, tail, 0, FAILED, 219, 1000, FAILED, FAILED, 0, 205];
    let expected = [&reading[..], &[FAILED, 1000, name, -3i32 as u32, 0]].concat();

    let mut from_folder = Guest::new(&source);
    from_folder.files.insert("data/level".into(), contents.clone());
    assert_eq!(from_folder.finish(), expected);
    assert_eq!(
        Guest::boot(disk_with("data/level", &contents, &source)).unwrap().finish(),
        expected
    );
}

#[test]
fn a_path_from_a_volume_may_lead_through_the_project_s_own_folder() {
    let mut guest = Guest::new(&program(
        r#"named Open,"Work:course/lesson/data/level",MODE_OLDFILE
          file Read,BUFFER,100
          named Open,"lesson/data/level",MODE_OLDFILE
          report.l d0"#,
    ));
    guest.files.extend([("data/level".into(), b"right".into()), ("level".into(), b"no".into())]);
    assert_eq!(guest.finish(), [5, 0]);
}

#[test]
fn files_are_written_in_the_folder() {
    let mut guest = Guest::new(&program(
        r#"named Open,"scores",MODE_NEWFILE
          say "abcdef",6
          named Open,"scores",MODE_READWRITE
          file Seek,-2,OFFSET_END
          say "XYZ",3
          file Seek,0,OFFSET_END
          named Open,"fresh",MODE_READWRITE"#,
    ));
    guest.files.insert("scores".into(), b"some old text".into());
    assert_eq!(guest.finish(), [0, 7]);
    assert_eq!(guest.files["scores"], b"abcdXYZ");
    assert_eq!(guest.files["fresh"], b"");
}

#[test]
fn a_booted_disk_is_read_only_and_has_folders() {
    let source = program(
        r#"named Lock,"data",ACCESS_READ
          file Examine,BUFFER,0
          report.l BUFFER+fib_DirEntryType
          file CurrentDir,0,0
          named Open,"level",MODE_OLDFILE
          say "x",1
          report.l d0
          named Open,"level",MODE_NEWFILE
          report.l d0
          error
          named Open,"/beside",MODE_OLDFILE
          report.l d0"#,
    );
    let mut guest = Guest::boot(disk_with("data/level", b"1", &source)).unwrap();
    guest.files.insert("beside".into(), b"not on the disk".into());
    assert_eq!(guest.finish(), [FAILED, 2, 0, FAILED, 0, 214, 0]);
}

#[test]
fn delay_counts_fiftieths_of_a_second_and_exit_ends_the_program() {
    let source =
        program("moveq #25,d1\n call Delay\n pea 0.w\n moveq #20,d1\n call Exit\n illegal");
    for (video, frames) in [(Video::Pal, 25), (Video::Ntsc, 30)] {
        let mut guest = Guest::with(Config { video, ..Config::default() }, &source, None).unwrap();
        guest.finish();
        assert_eq!((guest.amiga.progress().frames, guest.amiga.register(0)), (frames, 20));
    }
}

#[test]
fn names_lead_to_drives_and_volumes() {
    let read = |name| format!(" named Open,\"{name}\",MODE_OLDFILE\n file Read,BUFFER,9\n");
    let names = ["df1:data", "data", "OTHER:data", "Test:data", "Work:data"].map(read).concat();
    let source = program(&format!(
        "{names} named Lock,\"DF1:\",ACCESS_READ\n move.l d0,d1\n call CurrentDir\n{}",
        read("data")
    ));
    let mut other = adf::Builder::new("Other").unwrap();
    other.add_file("data", b"22").unwrap();
    let mut guest = Guest::boot(disk_with("data", b"1", &source)).unwrap();
    guest.insert(1, "other", other.finish());
    assert_eq!(guest.finish(), [2, 1, 2, 1, 1, 2]);
    let mut with_one_drive = Guest::boot(disk_with("data", b"1", &source)).unwrap();
    assert_eq!(with_one_drive.finish(), [1; 6]);
}

#[test]
fn load_seg_loads_from_a_disk_or_the_folder_and_unload_seg_frees() {
    let part = executable(" move.l value,d0\n rts\n section two,data_c\nvalue: dc.l 42");
    let source = program(
        r#"move.l a6,a5
        bsr free
        move.l d0,d6
        named LoadSeg,"part",0
        lsl.l #2,d0
        move.l d0,a0
        jsr 4(a0)
        report.l d0
        move.l d7,d1
        call UnLoadSeg
        bsr free
        sub.l d6,d0
        report.l d0
        named LoadSeg,"absent",0
        report.l d0
        error
        named LoadSeg,"s/startup-sequence",0
        report.l d0
        error
        rts
free:   move.l 4.w,a6
        moveq #0,d1
        call AvailMem
        move.l a5,a6"#,
    );
    let expected = [42, 0, 0, 205, 0, 121];
    assert_eq!(Guest::boot(disk_with("part", &part, &source)).unwrap().finish(), expected);
    let mut guest = Guest::new(&source);
    guest.files = [("part".into(), part), ("s/startup-sequence".into(), b"text".into())].into();
    assert_eq!(guest.finish(), expected);
}

#[test]
fn ex_next_lists_the_parent_of_a_file() {
    let source = program(
        r#"named Lock,"art/logo",ACCESS_READ
        move.l d7,d1
        call DupLock
        move.l d0,d1
        call ParentDir
        move.l d0,d7
        file Examine,BUFFER,0
        report.l BUFFER+fib_FileName
        file ExNext,BUFFER,0
        report.l BUFFER+fib_FileName
        report.l BUFFER+fib_Size
        file ExNext,BUFFER,0
        error"#,
    );
    let [art, logo] = [*b"Art\0", *b"Logo"].map(u32::from_be_bytes);
    let mut guest = Guest::boot(disk_with("Art/Logo", b"12345", &source)).unwrap();
    assert_eq!(guest.finish(), [u32::MAX, art, u32::MAX, logo, 5, 0, 232]);
}

#[test]
fn a_file_is_deleted_and_the_date_follows_the_run() {
    let mut guest = Guest::new(&program(
        r#"rept 2
        named DeleteFile,"old",0
        report.l d0
        endr
        call Output
        move.l d0,d1
        call IsInteractive
        report.l d0
        move.l #BUFFER,d1
        call DateStamp
        move.l BUFFER+ds_Tick,d6
        moveq #25,d1
        call Delay
        move.l #BUFFER,d1
        call DateStamp
        sub.l d6,BUFFER+ds_Tick
        report.l BUFFER+ds_Tick"#,
    ));
    guest.files.insert("old".into(), Vec::new());
    assert_eq!(guest.finish(), [u32::MAX, 0, u32::MAX, 25]);
    assert!(guest.files.is_empty());
}

#[test]
fn formatted_text_follows_the_autodoc() {
    for (format, values, expected) in [
        ("%d %u %x 100%%", "dc.w -5,-5,$beef", "-5 65531 BEEF 100%"),
        ("%ld %lu %lx %ld", "dc.l $80000000,-1,0,70000", "-2147483648 4294967295 0 70000"),
        ("[%4d][%-4d][%04x][%1d]", "dc.w 7,7,10,123", "[   7][7   ][000A][123]"),
        ("%c%lc", "dc.w 'a',0,'b'", "ab"),
        ("[%s][%6.2s][%s]", "dc.l text+1,text+1,0", "[Fish][    Fi][]"),
        ("%b.", "dc.l 0", "."),
        ("cut off %", "", "cut off "),
    ] {
        let mut guest = Guest::new(&format!(
            "{} \nvalues: {values}\ntext: dc.b 3,'Fish',0",
            program(&format!(
                "string <\"{format}\">,d1\n move.l #values,d2\n call VPrintf\n report.l d0
                 string \"%\",d1\n call PutStr"
            ))
        ));
        assert_eq!(guest.finish(), [expected.len() as u32]);
        assert_eq!(guest.output.console, format!("{expected}%"));
    }
}

#[test]
fn the_ram_disk_is_scratch_space_of_its_own() {
    for name in ["RAM:level", "Ram Disk:level", "T:level", "ENV:level", "RAM://level"] {
        let body = program(&format!(
            r#"named Open,"{name}",MODE_OLDFILE
              report.l d7
              named Open,"{name}",MODE_NEWFILE
              say "data",4
              move.l d7,d1
              call Close
              named Open,"{name}",MODE_OLDFILE
              file Read,BUFFER,80
              report.l BUFFER
              move.l d7,d1
              call Close
              named DeleteFile,"{name}",0
              report.l d7
              named DeleteFile,"{name}",0
              error"#
        ));
        let expected = [0, 4, u32::from_be_bytes(*b"data"), u32::MAX, 205];
        let mut guest = Guest::new(&body);
        guest.files.insert("level".into(), b"kept".into());
        assert_eq!(guest.finish(), expected, "{name}");
        assert_eq!(Vec::from_iter(guest.files), [("level".into(), b"kept".into())]);
        assert_eq!(Guest::boot(disk_with("level", b"kept", &body)).unwrap().finish(), expected);
    }
}

#[test]
fn the_ram_disk_can_be_the_current_folder_and_fills_up() {
    let mut guest = Guest::new(&program(
        r#"named Lock,"RAM:",ACCESS_READ
          move.l d7,d1
          call CurrentDir
          named Open,":big",MODE_NEWFILE
          file Write,0,600000
          file Write,0,600000
          error"#,
    ));
    assert_eq!(guest.finish(), [600_000, FAILED, 221]);
    assert!(guest.files.is_empty());
}

#[test]
fn a_file_is_safe_while_it_is_open_and_from_changes_meant_for_a_disk() {
    let body = program(
        r#"named Open,"Test:level",MODE_NEWFILE
          error
          named DeleteFile,"DF0:level",0
          error
          named Open,"level",MODE_OLDFILE
          named Open,"LEVEL",MODE_NEWFILE
          error
          named DeleteFile,"level",0
          error"#,
    );
    let mut guest =
        Guest::with(Config::default(), &body, Some(disk_with("other", b"", " rts"))).unwrap();
    guest.files.insert("level".into(), b"kept".into());
    assert_eq!(guest.finish(), [214, 205, 202, 202]);
    assert_eq!(Vec::from_iter(guest.files), [("level".into(), b"kept".into())]);
}

#[test]
fn a_folder_of_the_project_can_be_locked_entered_and_listed() {
    let mut guest = Guest::new(
        r#" library dos
          string "Work:demo/data",d1
          call Lock
          move.l d0,d4
          move.l d0,d1
          call CurrentDir
          move.l d4,d1
          move.l #$60000,d2
          call Examine
          report.l $60004
.next:    move.l d4,d1
          call ExNext
          beq.s .listed
          report.l $60000+124
          move.l #$60008,d1
          call Lock
          sne d0
          report.b d0
          bra.s .next
.listed:  string "none",d1
          call Lock
          call IoErr
          report.l d0
          rts"#,
    );
    guest.files.extend([("data/a".into(), vec![0; 3]), ("data/b".into(), vec![0; 5])]);
    assert_eq!(guest.finish(), [2, 3, 0xFF, 5, 0xFF, 205]);
}

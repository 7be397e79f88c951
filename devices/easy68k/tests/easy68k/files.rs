use trap15_machine::{DialogPurpose, FileDialog, HostReply, HostRequest};

use crate::rig::Rig;

/// A program with `name` at A1 and room at `buffer`.
fn program(statements: &str) -> Rig {
    Rig::new(&format!(
        "LEA name,A1 | {statements} | SIMHALT | name: DC.B 'data',0 | buffer: DS.B 256"
    ))
}

#[test]
fn a_file_is_written_sought_and_read() {
    let mut rig = program(
        "TASK 52 | MOVEQ #4,D2 | TASK 54 | TASK 54 | MOVEQ #2,D2 | TASK 55
         LEA buffer,A1 | MOVEQ #100,D2 | TASK 53 | SIMHALT | MOVEQ #9,D2 | TASK 53",
    )
    .file("data", "something longer")
    .finish();
    assert_eq!((rig.d(0), rig.d(2), rig.bytes("buffer", 7)), (0, 6, b"tadata\xFF".to_vec()));
    assert_eq!(rig.files["data"], b"datadata");
    let at_end = rig.resume();
    assert_eq!((at_end.d(0), at_end.d(2)), (1, 9));
}

#[test]
fn a_read_sees_a_write_over_what_was_read_ahead() {
    let source = "TASK 51 | LEA buffer,A1 | MOVEQ #1,D2 | TASK 53 | TASK 54
        CLR.L D2 | TASK 55 | MOVEQ #3,D2 | TASK 53";
    assert_eq!(program(source).file("data", "abc").finish().bytes("buffer", 3), b"aac");
}

#[test]
fn reading_by_the_byte_seldom_asks_the_host() {
    let source = "TASK 51 | LEA buffer,A1 | next: MOVEQ #1,D2 | TASK 53 | TST.W D0 | BNE done
        MOVE.B (A1),D4 | ADD.L D4,D5 | BRA next | done: NOP";
    let rig = program(source).file("data", vec![3; 40_000]).finish();
    assert_eq!((rig.d(5), rig.requests.len()), (120_000, 4));
}

#[test]
fn results_are_reported() {
    for (statements, result, id) in [
        ("TASK 51 | TASK 51 | CLR.L D1 | TASK 56 | TASK 51", 0, 0),
        ("MOVEQ #8,D7 | again: TASK 51 | DBRA D7,again", 2, u32::MAX),
        ("TASK 51 | TASK 50 | TASK 56", 2, 0),
        ("TASK 51 | BSET #16,D1 | TASK 55", 2, 0x10000),
        ("TASK 51 | LEA $FFFFFE,A1 | MOVEQ #3,D2 | TASK 53", 2, 0),
        ("TASK 54", 2, 0),
        ("TASK 51 | TASK 54", 0, 0),
        ("TASK 51 | TASK 53", 2, 0),
        ("TASK 51 | LEA buffer,A1 | MOVEQ #9,D2 | TASK 53 | CLR.L D2 | TASK 53", 1, 0),
        ("TASK 51 | LEA buffer,A1 | MOVEQ #9,D2 | TASK 53 | CLR.L D2 | TASK 55 | TASK 53", 2, 0),
        ("TASK 51 | TASK 56 | TASK 57", 0, 0),
        ("TASK 59", 0, 0),
        ("TASK 57 | TASK 59", 2, 0),
        ("TASK 57 | TASK 57", 2, 0),
        ("TASK 57 | TASK 51", 2, u32::MAX),
    ] {
        let rig = program(statements).file("data", "abc").finish();
        assert_eq!((rig.d(0), rig.d(1)), (result, id), "{statements}");
    }
    let rig = program("TASK 51").replying([HostReply::Found { read_only: true }]).finish();
    assert_eq!((rig.d(0), rig.d(1)), (3, 0));
}

#[test]
fn the_dialog_gives_a_path_or_is_cancelled() {
    let source = "MOVEQ #1,D1 | LEA filter,A2 | LEA buffer,A3 | CLR.B (A3) | TASK 58 | SIMHALT
        filter: DC.B '*.txt; *.bin',0,0";
    let mut rig = program(source).replying([HostReply::Chosen(Some("/a/b".into()))]).finish();
    let dialog = FileDialog {
        purpose: DialogPurpose::Save,
        title: "data".into(),
        extensions: vec!["txt".into(), "bin".into()],
        initial_name: String::new(),
    };
    assert_eq!(rig.requests, [HostRequest::ChooseFile(dialog)]);
    assert_eq!((rig.d(1), rig.bytes("buffer", 256)), (1, [&b"/a/b"[..], &[0; 252]].concat()));
    assert_eq!(program(source).replying([HostReply::Chosen(None)]).finish().d(1), 0);
}

#[test]
fn an_open_file_is_not_deleted_however_it_is_spelt() {
    for spelling in ["data", "DATA", ".\\Data.", "saves/../data"] {
        let source = format!(
            "TASK 51 | LEA other,A1 | TASK 57 | SIMHALT | other: DC.B '{spelling}',0 | DS.W 0"
        );
        let rig = program(&source).file("data", "abc").finish();
        assert_eq!((rig.d(0), rig.requests.len()), (2, 1), "{spelling}");
    }
    let source = "TASK 51 | LEA other,A1 | TASK 57 | SIMHALT | other: DC.B 'old/data',0 | DS.W 0";
    assert_eq!(program(source).file("data", "abc").file("old/data", "").finish().d(0), 0);
}

//! `trap15 fmt`.

use crate::{Folder, HELLO};

#[test]
fn check_names_what_fmt_then_changes_and_the_program_stays_the_same() {
    let folder = Folder::with(&[("a.X68", HELLO)]);
    folder.ok("build a.X68 -o before.S68");
    assert_eq!(folder.fails("fmt --check a.X68", 1, &[]).out, "a.X68:1: not formatted\n");
    assert_eq!(folder.read("a.X68"), HELLO.as_bytes());
    folder.ok("fmt a.X68");
    assert!(folder.read("a.X68").starts_with(b"        org     $1000\nstart   lea     text,a1\n"));
    folder.ok("fmt --check a.X68");
    folder.ok("build a.X68 -o after.S68");
    assert_eq!(folder.read("before.S68"), folder.read("after.S68"));
}

#[test]
fn a_file_keeps_its_encoding_its_trailer_and_each_line_end() {
    let folder = Folder::with(&[]);
    let (before, after) = (
        " nop\r\n dc.b 'é'\n rts\r*~Tab size~4~\r\n",
        "        nop\r\n        dc.b    'é'\n        rts\r*~Tab size~4~\r\n",
    );
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        folder.write("a.X68", encode(before));
        folder.ok("fmt a.X68");
        assert_eq!(folder.read("a.X68"), encode(after));
    }
}

#[test]
fn an_include_is_read_in_the_dialect_of_its_program() {
    let folder = Folder::with(&[
        ("main.asm", "*=$1000\n!: jmp !-\n#import \"lib/part.txt\"\n"),
        ("lib/part.txt", "a: {\nnop\n}\n"),
    ]);
    folder.ok("fmt lib/part.txt");
    assert_eq!(folder.read("lib/part.txt"), b"a: {\n        nop\n}\n");
}

#[test]
fn what_cannot_be_formatted_is_left_alone_and_the_rest_is_done() {
    let quine = " org $1000\nstart nop\n incbin 'self.X68'\n end start\n";
    let folder = Folder::with(&[("self.X68", quine), ("a.h", " int  a;\n"), ("b.X68", HELLO)]);
    let reasons = ["different bytes", "not assembly source", "missing.s was not formatted"];
    folder.fails("fmt self.X68 a.h missing.s b.X68", 1, &reasons);
    assert_eq!(folder.read("self.X68"), quine.as_bytes());
    assert_eq!(folder.read("a.h"), b" int  a;\n");
    folder.ok("fmt --check b.X68");
}

#[cfg(unix)]
#[test]
fn a_link_that_leaves_the_project_is_not_written_through() {
    let (folder, elsewhere) = (Folder::with(&[]), Folder::with(&[("a.X68", HELLO)]));
    std::os::unix::fs::symlink(elsewhere.path("a.X68"), folder.path("a.X68")).unwrap();
    folder.fails("fmt a.X68", 1, &["leads out of the project"]);
    assert_eq!(elsewhere.read("a.X68"), HELLO.as_bytes());
}

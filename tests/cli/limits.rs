//! Going past a limit gives a message that names the file and the limit.

use std::fs::File;

use crate::Folder;

/// Makes a file of zeros that takes no room on the disk.
fn blank_file(folder: &Folder, name: &str, megabytes: u64) {
    File::create(folder.path(name)).unwrap().set_len(megabytes << 20).unwrap();
}

#[test]
fn text_is_bounded_in_one_file_and_in_all() {
    let folder = Folder::with(&[("main.X68", " INCLUDE one\n INCLUDE two\n")]);
    blank_file(&folder, "large.a", 25);
    folder.fails("build large.a", 1, &["large.a", "limit of 24 MB"]);
    for name in ["one", "two"] {
        folder.write(name, format!("*{}", " ".repeat(13 << 20)));
    }
    folder.fails("build main.X68", 1, &["main.X68:2", "two", "limit of 24 MB"]);
}

#[test]
fn the_files_of_a_build_are_bounded_together() {
    let folder = Folder::with(&[("main.s", " incbin a,0,1\n incbin b,0,1\n incbin c,0,1\n")]);
    ["a", "b", "c"].into_iter().for_each(|name| blank_file(&folder, name, 86));
    folder.fails("build --target amiga main.s", 1, &["main.s:3", "limit of 256 MB"]);
}

#[test]
fn a_project_file_is_bounded() {
    let folder = Folder::with(&[("main.a", ""), ("trap15.toml", &"#\n".repeat(40_000))]);
    folder.fails("build main.a", 1, &["trap15.toml", "limit of 64 KB"]);
}

#[test]
fn a_window_over_the_limit_is_reported_at_its_line() {
    let source = " ORG $1000\ns MOVE.L #$FFFF0200,D1\n MOVEQ #33,D0\n TRAP #15\n SIMHALT\n END s";
    let folder = Folder::with(&[("main.X68", source)]);
    folder.fails("run main.X68", 0, &["main.X68:4", "limit of 3840x2160"]);
}

#[test]
fn a_sound_over_the_limit_is_reported_by_name() {
    let mut source = " ORG $1000\ns\n".to_owned();
    let folder = Folder::with(&[]);
    for number in 0..=1024 {
        source += &format!(" LEA n{number},A1\n MOVEQ #74,D0\n TRAP #15\n");
        let format = b"fmt \x10\0\0\0\x01\0\x01\0\x40\x1F\0\0\x40\x1F\0\0\x01\0\x08\0";
        folder.write(
            &format!("{number}"),
            [&b"RIFF\0\0\0\0WAVE"[..], format, b"data\0\0\0\0"].concat(),
        );
    }
    source += " SIMHALT\n";
    source.extend((0..=1024).map(|number| format!("n{number} DC.B '{number}',0\n")));
    folder.write("main.X68", source + " END s");
    folder.fails("run main.X68", 0, &["`1024` is over the limit of 1024 files"]);
}

#[test]
fn endless_recursion_in_a_script_is_refused() {
    let folder = Folder::with(&[("main.rhai", "fn again() { again() }\nagain()")]);
    let summary = folder.fails("test main.rhai", 1, &[]).out;
    assert!(summary.contains("limit of 64") && summary.contains("main.rhai:"), "{summary}");
}

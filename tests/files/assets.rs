//! The files that go with a program on a disk or in a packed game.

use std::path::{Path, PathBuf};

use trap15_asm::format::d64;
use trap15_project::{ExportOptions, Format, Pack};

use crate::folder::Folder;
use crate::{build, tree};

/// What a pack takes of these files, besides the program, and what it says that it left out.
fn packed(data: &str, names: &[&str]) -> (Vec<String>, Vec<String>) {
    let source = format!(" org $1000\nstart simhalt\n{data}\n end start\n");
    let files = tree(&[("/g/g.X68", source.as_bytes())]);
    names.iter().for_each(|it| files.write_if_missing(&Path::new("/g").join(it), b"ab").unwrap());
    let (pack, left_out) = Pack::of(&build(&files, "/g/g.X68"), &[]).unwrap();
    let taken = pack.names().map(|name| name.to_string_lossy().replace('\\', "/"));
    let first_word = |sentence: &String| sentence.split(' ').next().unwrap().replace('\\', "/");
    (taken.filter(|name| name != "g.S68").collect(), left_out.iter().map(first_word).collect())
}

fn with(path: &str) -> ExportOptions {
    ExportOptions { with: vec![PathBuf::from(path)], ..ExportOptions::default() }
}

#[test]
fn a_pack_takes_the_file_that_a_name_leads_to_and_tells_of_doubtful_ones() {
    type Names = &'static [&'static str];
    let cases: [(&str, Names, Names, Names); 10] = [
        (" dc.b 'score.txt',0", &["score.txt", "class/score.txt"], &["score.txt"], &[]),
        (r" dc.b '.\Art\A.BMP',0", &["a.bmp", "art/a.bmp"], &["art/a.bmp"], &[]),
        (" dc.b 'hiscore.dat',0", &["hiscore.dat", "score.dat"], &["hiscore.dat"], &[]),
        (" dc.b 'sfx/',0,'a.wav',0", &["sfx/a.wav", "old/a.wav"], &["sfx/a.wav"], &["old/a.wav"]),
        (" dc.b 'Read help.txt first',0", &["help.txt"], &[], &["help.txt"]),
        (" dc.b 'See the license',0", &["license"], &[], &[]),
        (" dc.b 'more.X68',0,'.key',0", &["more.X68", ".key"], &[], &[".key", "more.X68"]),
        (" dc.b 'a.dat',0\n incbin 'a.dat'", &["a.dat"], &["a.dat"], &[]),
        (" dc.b 'a.wav   b.wav   '", &["a.wav", "b.wav"], &["a.wav", "b.wav"], &[]),
        (" dc.b 'été.wav',0", &["Été.wav"], &["Été.wav"], &[]),
    ];
    for (data, names, taken, left_out) in cases {
        let found = packed(data, names);
        assert_eq!((&found.0, &found.1), (&strings(taken), &strings(left_out)), "{data}");
    }
}

fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

#[test]
fn a_d64_holds_files_under_the_names_that_the_program_gives() {
    let source =
        b"* = $801\n rts\n !text \"ONE\"\n !pet \"Two\"\n !text \"BIG\"\n !text \"GAME\"\n";
    let files = tree(&[
        ("/g/game.a", source),
        ("/g/game.prg", b"an earlier build"),
        ("/g/one.prg", b"1"),
        ("/g/two.seq", b"2"),
        ("/g/three.prg", b"3"),
        ("/g/big", &[0; 200_000]),
        ("/g/private.txt", b"4"),
    ]);
    let build = build(&files, "/g/game.a");
    let export = build.export_with(Format::D64, &with("/g/three.prg")).unwrap();
    let disk = d64::Disk::open(export.bytes).unwrap();
    let entries = disk.entries().unwrap();
    let found: Vec<_> =
        entries[1..].iter().map(|it| (&it.name[..], it.kind, disk.read(it).unwrap()[0])).collect();
    let (program, sequential) = (d64::FileKind::Program, d64::FileKind::Sequential);
    assert_eq!(
        found,
        [(&b"THREE"[..], program, b'3'), (b"ONE", program, b'1'), (b"\xD4WO", sequential, b'2')]
    );
    assert_eq!(export.contents.len(), 4);
    assert_eq!(export.left_out, ["big was left out: the disk is full"]);
    assert!(build.export_with(Format::D64, &with("/g/big")).is_err());
    assert!(build.export_with(Format::Prg, &with("/g/one.prg")).is_err());
}

#[test]
fn an_adf_runs_away_from_its_folder_and_lists_what_it_holds() {
    let source = r#" section main,code
 move.l 4.w,a6
 lea dos(pc),a1
 jsr -408(a6)
 move.l d0,a6
 move.l #name,d1
 move.l #1005,d2
 jsr -30(a6)
 move.l d0,d1
 move.l #$3f0,d2
 moveq #2,d3
 jsr -42(a6)
 moveq #0,d0
 rts
dos dc.b "dos.library",0
name dc.b "df0:Maps/first",0
"#;
    let folder = Folder::with(&[
        ("g/main.s", source),
        ("g/maps/first", "AB"),
        ("g/diary.txt", "private"),
        ("notes/readme", "hello"),
    ]);
    let (status, said) = folder.run("build g/main.s --target amiga -o main.adf --with notes");
    assert!(status == 0 && said.contains("maps/first") && said.contains("notes/readme"), "{said}");
    assert!(!said.contains("diary"));
    assert!(folder.run("run main.adf --peek $3f0.w").1.contains("= 16706"));
}

#[test]
#[cfg(unix)]
fn links_are_packed_only_from_within_the_folder() {
    let source =
        " org $1000\nstart simhalt\n dc.b 'in.dat',0,'out.dat',0,'sub/b.dat',0\n end start\n";
    let folder = Folder::with(&[("g/g.X68", source), ("g/real/b.dat", "1"), ("secret", "2")]);
    for (target, link) in
        [("real/b.dat", "in.dat"), ("../secret", "out.dat"), ("real", "sub"), (".", "loop")]
    {
        std::os::unix::fs::symlink(target, folder.path("g").join(link)).unwrap();
    }
    let build = build(&trap15::native::disk(), folder.path("g/g.X68"));
    let (pack, left_out) = Pack::of(&build, &[]).unwrap();
    assert!(pack.names().eq(["g.S68", "in.dat", "sub/b.dat"].map(Path::new)));
    assert_eq!(left_out, ["out.dat was left out: it is outside the project's folder"]);
    assert!(Pack::of(&build, &[folder.path("g")]).is_err());
}

//! A project's root, what its own files may name, and its encoding.

use std::path::{Path, PathBuf};

use trap15_project::{Format, Project, Settings, Target, find_root};

use crate::folder::Folder;
use crate::{build, build_with, tree};

const OUTSIDE: &[u8] = b"* = $c000\n !binary \"../private/key.bin\"\n";

#[test]
fn includes_are_also_sought_from_the_root() {
    for mark in ["trap15.toml", "TRAP15.TOML", ".git/HEAD", ".gitignore", ".vscode/a", "Makefile"] {
        let files = tree(&[
            (&format!("/work/game/{mark}"), b""),
            ("/work/game/src/main.a", b"* = $c000\n !source \"src/n.a\"\n !binary \"art/t.bin\"\n"),
            ("/work/game/src/n.a", b" !byte 7\n"),
            ("/work/game/art/t.bin", b"xy"),
        ]);
        let build = build(&files, "/work/game/src/main.a");
        assert_eq!(build.export(Format::Binary).unwrap(), b"\x07xy", "{mark}");
    }
}

#[test]
fn without_marks_the_root_is_the_main_folder_and_never_the_top() {
    let files = tree(&[("/Makefile", b""), ("/work/game/main.a", b"")]);
    assert_eq!(find_root(&*files, Path::new("/work/game")), Path::new("/work/game"));
}

#[test]
#[cfg(unix)]
fn the_home_folder_is_never_a_root() {
    let folder = Folder::with(&[("home/.gitignore", ""), ("home/private/key.bin", "K")]);
    folder.write("home/game/main.a", OUTSIDE);
    let builds = |home| {
        let mut command = folder.trap15("build home/game/main.a");
        command.env("HOME", folder.path(home)).output().unwrap().status.success()
    };
    assert_eq!([builds("home"), builds("home/private"), builds("elsewhere")], [false, false, true]);
}

#[test]
fn a_binary_include_from_outside_takes_the_users_word() {
    let files = tree(&[
        ("/game/main.a", OUTSIDE),
        ("/game/trap15.toml", b"include = ['../private']"),
        ("/private/key.bin", b"K"),
    ]);
    let refused = build_with(&files, "/game/main.a", &Settings::default());
    assert!(refused.assembly.has_errors());
    assert_eq!(refused.refused_includes, [Path::new("/private/key.bin")]);
    let chosen = Settings { include_folders: vec!["/private".into()], ..Settings::default() };
    assert_eq!(build_with(&files, "/game/main.a", &chosen).export(Format::Binary).unwrap(), b"K");
}

#[test]
#[cfg(unix)]
fn a_link_does_not_bring_an_outside_binary_inside() {
    let folder = Folder::with(&[("game/main.s", " incbin \"art\"\n"), ("key.bin", "KK")]);
    std::os::unix::fs::symlink("../key.bin", folder.path("game/art")).unwrap();
    let (status, said) = folder.run("build game/main.s --target amiga");
    assert!(status == 1 && said.contains("key.bin") && said.contains("-I"), "{said}");
}

#[test]
fn a_source_include_may_lie_outside() {
    let files =
        tree(&[("/game/main.a", b"* = 2\n !source \"../lib/n.a\"\n"), ("/lib/n.a", b" !byte 7\n")]);
    assert_eq!(build(&files, "/game/main.a").export(Format::Binary).unwrap(), [7]);
}

#[test]
fn a_project_file_names_nothing_outside_its_folder() {
    for line in
        ["main.easy68k = '../mine/x.X68'", "data = ['/mine/x.X68']", r"df1 = '..\mine\x.X68'"]
    {
        let files = tree(&[
            ("/game/trap15.toml", line.as_bytes()),
            ("/game/main.s", b""),
            ("/mine/x.X68", b""),
        ]);
        let error = Project::open(&files, Path::new("/game/main.s"), &Settings::default());
        let error = format!("{:#}", error.unwrap_err());
        assert!(error.contains("x.X68") && error.contains("outside"), "{error}");
    }
}

#[test]
fn a_source_in_a_subfolder_has_the_settings_only_if_it_is_named() {
    let files = tree(&[
        ("/game/trap15.toml", b"encoding = 'latin2'\ndefines.N = 1\nmain.c64 = 'src/main.asm'"),
        ("/game/src/main.asm", b""),
        ("/game/tools/other.X68", b""),
    ]);
    let open =
        |path: &str| Project::open(&files, &PathBuf::from(path), &Settings::default()).unwrap();
    let (named, other) = (open("/game/src/main.asm"), open("/game/tools/other.X68"));
    assert_eq!((named.target, named.settings.defines.len()), (Target::C64, 1));
    assert_eq!(named, open("/game"));
    assert_eq!((other.target, other.settings.defines.len()), (Target::Easy68k, 0));
    assert_eq!(other.encoding().name(), "ISO-8859-2");
}

#[test]
fn eight_bit_text_is_windows_1252_unless_the_project_says_otherwise() {
    for (settings, shown) in [("", "£5"), ("encoding = 'windows-1250'", "Ł5")] {
        let files = tree(&[
            ("/game/trap15.toml", settings.as_bytes()),
            ("/game/main.X68", b" org $1000\nstart dc.b '\xA35'\n end start\n"),
            ("/game/unicode.inc", "→".as_bytes()),
        ]);
        let build = build(&files, "/game/main.X68");
        let text = |name: &str| build.project.read_text(Path::new(name)).unwrap().text;
        assert!(text("/game/main.X68").contains(shown));
        assert_eq!(text("/game/unicode.inc"), "→");
        assert_eq!(build.export(Format::Binary).unwrap(), b"\xA35");
    }
}

#[test]
fn an_unknown_encoding_is_named() {
    let files = tree(&[("/game/trap15.toml", b"encoding = 'klingon'"), ("/game/main.s", b"")]);
    let error = Project::open(&files, Path::new("/game/main.s"), &Settings::default());
    assert!(format!("{:#}", error.unwrap_err()).contains("`klingon` is not an encoding"));
}

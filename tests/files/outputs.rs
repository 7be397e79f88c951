//! What a command may write over.

use std::path::Path;

use crate::folder::Folder;
use crate::{build, tree};

const PROGRAM: &str = " org $1000\nstart simhalt\n incbin 'art.dat'\n end start\n";

#[test]
fn no_output_replaces_a_source_a_script_the_project_file_or_an_input() {
    let victims = ["main.X68", "other.68K", "marks.rhai", "trap15.toml", "art.dat"];
    let folder = Folder::with(&victims.map(|name| (name, "")));
    folder.write("main.X68", PROGRAM);
    folder.write("art.dat", "ab");
    let commands = ["build --listing", "run --report", "run --screenshot", "run --wav"];
    for (command, victim) in commands.iter().flat_map(|it| victims.map(|victim| (it, victim))) {
        let before = folder.read(victim);
        let (status, said) = folder.run(&format!("{command} {victim} main.X68"));
        assert!(status == 1 && said.contains(victim), "{command} {victim}: {said}");
        assert_eq!(folder.read(victim), before);
    }
    assert!(folder.run("build main.X68 --listing main.S68").1.contains("two outputs"));
    assert!(!folder.path("main.S68").exists(), "a refused build writes nothing at all");
}

#[test]
#[cfg(unix)]
fn no_output_follows_a_link_out_of_the_project() {
    let folder =
        Folder::with(&[("game/main.X68", PROGRAM), ("game/art.dat", "ab"), ("mine/x.S68", "mine")]);
    for (target, link) in
        [("../mine/x.S68", "main.S68"), ("../mine", "out"), ("../mine/new", "dangling.S68")]
    {
        std::os::unix::fs::symlink(target, folder.path("game").join(link)).unwrap();
    }
    for output in ["", "-o game/out/x.S68", "-o game/out/new.S68"] {
        let (status, said) = folder.run(&format!("build game/main.X68 {output}"));
        assert!(status == 1 && said.contains("leads out of the project"), "{said}");
    }
    assert_eq!(folder.run("build game/main.X68 -o game/dangling.S68").0, 0);
    assert_eq!(std::fs::read_dir(folder.path("mine")).unwrap().count(), 1);
    assert_eq!(folder.read("mine/x.S68"), b"mine");
    assert_eq!(folder.run("build game/main.X68 -o mine/x.S68").0, 0);
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_leaves_the_old_output() {
    let folder = Folder::with(&[("main.a", "* = $801\n !fill 9000, 1\n"), ("main.prg", "old")]);
    // The limit on a file's size stands for a full disk.
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" build main.a";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_trap15")]).current_dir(folder.path(""));
    assert_eq!(shell.output().unwrap().status.code(), Some(1));
    assert_eq!(folder.read("main.prg"), b"old");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_source_replaces_only_what_a_build_could_have_made() {
    let (program, list): (&[u8], &[u8]) = (b"\x01\x08\x60", b"\tstart\t= $801\n");
    let cases: [(&str, &[u8], &[u8], bool); 11] = [
        ("game.prg", b"anything", program, true),
        ("game", b"\x01\x08\xA9\x01\x60", program, true),
        ("font.dat", b"\xA9\x41\x60", program, true),
        ("tune.sid", b"PSID\0\x02\0\x7C", program, false),
        ("names.txt", b"\told\t= $1000\t; ?\r\n", list, true),
        ("names.txt", b"Dear diary, x = 1\nand more", list, false),
        ("README", "Déjà vu".as_bytes(), program, false),
        ("notes", b"\xFF\xFEh\0i\0", program, false),
        ("essay.docx", b"\0\x01\x02\x03", program, false),
        ("photo", b"\x89PNG\r\n\x1A\n\0", program, false),
        ("work.d64", &[0; 174_848], program, false),
    ];
    for (name, old, new, is_replaced) in cases {
        let files = tree(&[("/game/main.a", b"* = $801\n rts\n"), (&format!("/game/{name}"), old)]);
        let outcome = build(&files, "/game/main.a").named_output(name, new, |_| false);
        assert_eq!(outcome.is_ok(), is_replaced, "{name}: {outcome:?}");
    }
}

#[test]
fn a_named_output_may_use_a_folder_of_the_root() {
    let files =
        tree(&[("/g/src/main.a", b"* = $801\n rts\n"), ("/g/Makefile", b""), ("/g/out/x", b"")]);
    let build = build(&files, "/g/src/main.a");
    assert_eq!(build.named_output("out/a.prg", b"", |_| false).unwrap(), Path::new("/g/out/a.prg"));
    assert_eq!(build.named_output("a.prg", b"", |_| false).unwrap(), Path::new("/g/src/a.prg"));
    assert!(build.named_output("../../a.prg", b"", |_| false).is_err());
}

#[test]
fn a_list_of_symbols_replaces_an_old_list_but_no_source() {
    let source = |name| format!(" !sl \"{name}\"\n* = $801\nstart rts\n");
    let folder = Folder::with(&[("names", "\tstart\t= $1000\n"), ("lib.a", "mine = 1\n")]);
    folder.write("main.a", source("names"));
    assert_eq!(folder.run("build main.a"), (0, String::new()));
    assert!(String::from_utf8(folder.read("names")).unwrap().contains("= $801"));
    folder.write("main.a", source("lib.a"));
    let (status, said) = folder.run("build main.a");
    assert!(status == 0 && said.contains("may not write lib.a"), "{said}");
    assert_eq!(folder.read("lib.a"), b"mine = 1\n");
}

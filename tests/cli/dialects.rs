//! Sources whose dialect nobody has chosen, and the files that a source asks for.

use crate::folder::Folder;

/// EASy68K pads three characters on the right, and vasm on the left.
const EITHER: &str = "start move.l #'abc',d1\n rts\n end start\n";

#[test]
fn a_source_for_the_simulator_runs_there_whatever_its_comments_and_masks_look_like() {
    let source = "go move.l #$DFFFFFFF,d1 not $dff000\n moveq #3,d0\n trap #15 print\n \
                  moveq #9,d0\n trap #15 stop\n end go\n";
    assert_eq!(Folder::with(&[("a.asm", source)]).ok("run a.asm --frames 9"), "-536870913");
}

#[test]
fn a_source_that_two_dialects_assemble_differently_needs_a_choice() {
    let folder = Folder::with(&[("a.s", EITHER)]);
    folder.fails("build a.s -o a.bin", 1, &["a.s:1", "--dialect easy68k", "--dialect devpac"]);
    assert!(!folder.path("a.bin").exists());
    for (choice, value) in [("--dialect easy68k", b"abc\0"), ("--target amiga", b"\0abc")] {
        folder.ok(&format!("build a.s -o a.bin {choice}"));
        assert_eq!(&folder.read("a.bin")[2..6], value, "{choice}");
    }
}

#[test]
fn the_extension_of_the_output_is_such_a_choice() {
    let folder = Folder::with(&[("a.s", EITHER)]);
    folder.ok("build a.s -o a.exe");
    assert!(folder.read("a.exe").windows(6).any(|code| code == b"\x22\x3C\0abc"));
    folder.ok("build a.s -o a.S68");
    assert!(String::from_utf8(folder.read("a.S68")).unwrap().contains("223C61626300"));
}

#[test]
fn a_symbol_list_replaces_an_older_one_and_nothing_else() {
    let source = |name| format!("!sl \"{name}\"\n* = $0801\nstart jmp start\n");
    let folder = Folder::with(&[("a.a", &source("list")), ("list", "\tstart\t= $1000\n")]);
    folder.ok("build a.a -o a.prg");
    assert_eq!(folder.read("list"), b"\tstart\t= $801\n");
    for name in ["a.a", "../list"] {
        folder.write("a.a", source(name));
        let said = folder.typing("", "build a.a -o a.prg").err;
        assert!(said.contains(name) && !folder.path("../list").exists(), "{said}");
        assert_eq!(folder.read("a.a"), source(name).as_bytes());
    }
}

/// Loads the file PART, and prints the character that it holds.
const PART_LOADER: &str = r#"BasicUpstart2(start)
start:  lda #1; ldx #8; ldy #1; jsr $ffba
        lda #4; ldx #<name; ldy #>name; jsr $ffbd
        lda #0; jsr $ffd5
        lda $2000; jmp $ffd2
name:   .byte $50, $41, $52, $54
.segment Part [start=$2000]
        .byte $41
"#;

#[test]
fn a_disk_that_starts_with_the_default_segment_is_the_programs_disk() {
    let disk = r#".disk [filename="game.d64", name="MINE"] {
        [name="GAME", segments="Default"], [name="PART", segments="Part"] }"#;
    let folder = Folder::with(&[("game.asm", &format!("{PART_LOADER}{disk}"))]);
    assert_eq!(folder.ok("run game.asm").trim(), "A");
    for command in ["build game.asm", "build game.asm", "build game.asm -o game.d64"] {
        assert!(!folder.fails(command, 0, &[]).err.contains("warning"), "{command}");
        assert_eq!(folder.ok("run game.d64").trim(), "A");
    }
}

#[test]
fn a_part_of_the_program_gets_its_folder_or_fails_the_build() {
    let source = |name| format!("{PART_LOADER}.file [name=\"{name}\", segments=\"Part\"]");
    let folder = Folder::with(&[("game/a.asm", &source("out/part.prg"))]);
    folder.ok("build game/a.asm");
    assert_eq!(folder.read("game/out/part.prg"), b"\x00\x20A");
    folder.write("game/a.asm", source("../out/part.prg"));
    folder.fails("build game/a.asm", 1, &["../out/part.prg", "outside"]);
    assert!(!folder.path("out").exists());
}

#[test]
fn a_program_loads_the_parts_of_this_build_and_not_of_an_earlier_one() {
    let source = format!(r#"{PART_LOADER}.file [name="Part.prg", segments="Part"]"#);
    let folder = Folder::with(&[("game.asm", &source)]);
    let prints = |letter| {
        assert_eq!(folder.ok("run game.asm").trim(), letter);
        folder.ok("build game.asm -o game.d64");
        assert_eq!(folder.ok("run game.d64").trim(), letter);
    };
    prints("A");
    folder.write("game.asm", source.replace(".byte $41\n", ".byte $42\n"));
    prints("B");
}

#[test]
fn a_text_that_a_source_creates_follows_the_source_until_somebody_edits_it() {
    let folder = Folder::with(&[("mine.txt", "same\n")]);
    let build = |name: &str, text: &str| {
        let source = format!("*=$1000\nrts\n.eval createFile(\"{name}\").writeln(\"{text}\")\n");
        folder.write("a.asm", source);
        folder.ok("build a.asm --dialect kick");
        String::from_utf8(folder.read(name)).unwrap()
    };
    assert_eq!(["one", "two"].map(|text| build("made.txt", text)), ["one\n", "two\n"]);
    folder.write("made.txt", "two, and my notes");
    assert_eq!(build("made.txt", "three"), "two, and my notes");
    assert_eq!(["same", "other"].map(|text| build("mine.txt", text)), ["same\n", "same\n"]);
}

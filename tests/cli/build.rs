use crate::{Folder, HELLO};

const AMIGA: &str = " section main,code\nstart move.l #$12345678,d7\n rts\n";
const C64: &str = "* = $0801\n !byte 11,8,10,0,$9e\n !text \"2061\"\n !byte 0,0,0\n lda #42\n sta $fb\nloop jmp loop\n";

#[test]
fn every_format_builds_runs_and_disassembles() {
    let folder = Folder::with(&[("p.X68", HELLO), ("amiga.asm", AMIGA), ("c64.asm", C64)]);
    for out in ["p.S68", "p.bin"] {
        folder.ok(&format!("build p.X68 -o {out}"));
        assert_eq!(folder.ok(&format!("run {out}")), "Hello\n");
        assert!(folder.ok(&format!("disasm {out}")).contains("trap #15"));
    }
    for out in ["a.exe", "a.adf"] {
        folder.ok(&format!("build amiga.asm -o {out}"));
        folder.ok(&format!("run {out} --report r.json"));
        assert_eq!(folder.json("r.json")["registers"]["d7"], 0x1234_5678);
        assert!(folder.ok(&format!("disasm {out}")).contains("#$12345678,d7"));
    }
    for out in ["c.prg", "c.d64"] {
        folder.ok(&format!("build c64.asm -o {out}"));
        folder.ok(&format!("run {out} --frames 2 --peek $fb.b --report r.json"));
        assert_eq!(folder.json("r.json")["peek"]["$fb.b"], 42);
        assert!(folder.ok(&format!("disasm {out}")).contains("sta $fb"));
    }
}

#[test]
fn a_truncated_file_is_an_error_that_names_it() {
    let folder = Folder::with(&[("p.X68", HELLO), ("amiga.asm", AMIGA), ("c64.asm", C64)]);
    for (source, out, kept) in [
        ("p.X68", "p.S68", 90),
        ("amiga.asm", "a.exe", 30),
        ("amiga.asm", "a.adf", 5000),
        ("c64.asm", "c.prg", 1),
        ("c64.asm", "c.d64", 5000),
    ] {
        folder.ok(&format!("build {source} -o {out}"));
        folder.write(out, &folder.read(out)[..kept]);
        folder.fails(&format!("run {out} --frames 1"), 1, &[out]);
        folder.fails(&format!("disasm {out}"), 1, &[out]);
    }
    folder.fails("run absent.X68", 1, &["absent.X68"]);
}

#[test]
fn all_errors_are_shown_with_their_places_and_repeats_are_summarised() {
    let folder = Folder::with(&[(
        "p.X68",
        &format!(" org $1000\nstart move.w d0,nowhere\n{} end start\n", " frob d0\n".repeat(300)),
    )]);
    let outcome =
        folder.fails("build p.X68", 1, &["p.X68:2:17", "p.X68:3:2", "more messages", "301 errors"]);
    assert!(outcome.err.lines().count() < 80 && !folder.path("p.S68").exists());
}

#[test]
fn s_records_take_their_source_view_from_the_listing_beside_them() {
    let folder =
        Folder::with(&[("p.X68", " org $1000\nstart nop\n illegal ;the culprit\n end start\n")]);
    folder.ok("build p.X68 --listing p.l68");
    folder.fails("run p.S68", 3, &["p.l68", "the culprit"]);
}

#[test]
fn a_second_file_of_s_records_loads_as_data() {
    let folder =
        Folder::with(&[("p.X68", HELLO), ("d.X68", " org $7000\n dc.w $BEEF\n end $7000\n")]);
    folder.ok("build d.X68");
    folder.ok("run p.X68 --data d.S68 --peek $7000.w --report r.json");
    assert_eq!(folder.json("r.json")["peek"]["$7000.w"], 0xBEEF);
}

#[test]
fn a_binary_can_be_cut_to_a_range_and_split_for_eproms() {
    let folder = Folder::with(&[("p.X68", " org $1000\n dc.b 1,2,3,4,5,6\n end $1000\n")]);
    folder.ok("build p.X68 -o rom.bin --range $1002..$1008 --split 2");
    assert_eq!([folder.read("rom_0.bin"), folder.read("rom_1.bin")], [[3, 5, 0xFF], [4, 6, 0xFF]]);
}

#[test]
fn a_source_cannot_name_an_output_outside_its_folder_or_over_a_source() {
    let folder = Folder::with(&[("game/other.a", "; precious")]);
    for name in ["../out.prg", "other.a", ".git/config"] {
        folder.write("game/p.a", format!("!to \"{name}\",cbm\n{C64}"));
        folder.fails("build game/p.a", 1, &[name, "-o"]);
    }
    folder.write("game/p.a", format!("!to \"out.prg\",cbm\n{C64}"));
    folder.ok("build game/p.a");
    assert_eq!(folder.read("game/out.prg")[..2], [1, 8]);
    folder.fails("build game/p.a --listing game/p.a", 1, &["left alone"]);
}

#[test]
fn the_project_file_names_a_main_file_for_each_target() {
    let toml =
        "include = ['Lib']\n[defines]\nN = 3\n[main]\neasy68k = 'p.X68'\namiga = 'amiga.asm'\n";
    let main = " org $1000\nstart include 'n.inc'\n simhalt\n end start\n";
    let folder = Folder::with(&[
        ("trap15.toml", toml),
        ("p.X68", main),
        ("lib/n.inc", " moveq #N,d7\n"),
        ("amiga.asm", AMIGA),
    ]);
    for (arguments, d7) in [
        (".", 3),
        ("p.X68 -D N=5", 5),
        ("p.X68 --target amiga", 0x1234_5678),
        ("amiga.asm", 0x1234_5678),
    ] {
        folder.ok(&format!("run {arguments} --report r.json"));
        assert_eq!(folder.json("r.json")["registers"]["d7"], d7, "{arguments}");
    }
    folder.write("trap15.toml", "allow-network = true\n");
    folder.fails("run p.X68", 1, &["trap15.toml", "allow-network"]);
}

#[test]
fn a_listing_of_another_build_is_left_aside() {
    let folder = Folder::with(&[("p.X68", HELLO)]);
    folder.ok("build p.X68 --listing p.L68");
    folder.write("p.X68", HELLO.replace(" moveq", " nop\n moveq"));
    folder.ok("build p.X68");
    assert_eq!(folder.fails("run p.S68", 0, &["another build", "p.L68"]).out, "Hello\n");
}

#[test]
fn a_source_that_produces_no_bytes_is_an_error() {
    let folder = Folder::with(&[("c.a", "* = $0801\nsize = 1\n"), ("a.s", " section main,code\n")]);
    for arguments in ["c.a --target c64 -o c.prg", "a.s --target amiga -o a.exe"] {
        folder.fails(&format!("build {arguments}"), 1, &["no code or data"]);
    }
}

#[test]
fn a_shorter_output_leaves_nothing_of_the_one_before() {
    let folder = Folder::with(&[("p.a", "* = $1000\n rts\n"), ("p.prg", "an older, longer file")]);
    folder.ok("build p.a -o p.prg");
    assert_eq!(folder.read("p.prg"), [0x00, 0x10, 0x60]);
}

#[test]
fn project_options_go_before_or_after_the_command() {
    let folder = Folder::with(&[("p.src", "* = $1000\n !byte A, B\n")]);
    folder.ok("--target c64 -D A=1 -D B=2 build p.src -D B=3 -o p.prg");
    assert_eq!(folder.read("p.prg"), [0x00, 0x10, 1, 3]);
    assert!(folder.ok("completions fish").contains("-l dialect"));
}

#[test]
fn a_listing_may_be_larger_than_any_source() {
    let folder = Folder::with(&[("p.X68", HELLO)]);
    folder.ok("build p.X68 --listing p.L68");
    let mut listing = folder.read("p.L68");
    listing.resize(25 << 20, b' ');
    folder.write("p.L68", listing);
    assert_eq!(folder.ok("run p.S68 --peek start.w --report r.json"), "Hello\n");
}

#[test]
fn a_source_replaces_its_own_earlier_data_file_and_no_other() {
    let folder = Folder::with(&[("p.a", "!to \"save.dat\",cbm\n*=$1000\n!byte 1,2,3,4")]);
    folder.ok("build p.a");
    folder.write("p.a", "!to \"save.dat\",cbm\n*=$1000\n!byte 5");
    folder.ok("build p.a");
    assert_eq!(folder.read("save.dat"), [0, 0x10, 5]);

    let high_scores = [9, 8, 7, 0, 0, 1];
    folder.write("save.dat", high_scores);
    folder.fails("build p.a", 1, &["save.dat", "not made by a build"]);
    assert_eq!(folder.read("save.dat"), high_scores);
}

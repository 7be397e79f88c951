//! Debug information on the command line: reading another toolchain's, and writing ours.

use serde_json::json;

use crate::Folder;

fn c_project() -> Folder {
    let folder = Folder::with(&[("list.c", include_str!("../debugger/programs/list.c"))]);
    folder.write("list.elf", include_bytes!("../debugger/programs/list.elf"));
    folder
}

#[test]
fn a_fault_in_c_shows_its_line_its_calls_and_their_variables() {
    let words =
        ["return *where;", "in read_at at list.c:33", "where = 0x001001", "in main at list.c:45"];
    for target in ["easy68k", "amiga"] {
        c_project().fails(&format!("run list.elf --target {target} --frames 50"), 3, &words);
    }
}

#[test]
fn peek_takes_c_expressions() {
    let folder = c_project();
    let peeks = "--peek total --peek total.l --peek items[2] --peek ratio --peek where";
    folder.fails(&format!("run list.elf --frames 50 --report out.json {peeks}"), 3, &[]);
    let item = json!({ "weight": 7, "colour": 1, "is_heavy": 1, "next": 0 });
    assert_eq!(
        folder.json("out.json")["peek"],
        json!({ "total": 18, "total.l": 18, "items[2]": item, "ratio": 1.5, "where": 0x1001 })
    );
    folder.fails("run list.elf --peek totl", 2, &["totl"]);
}

#[test]
fn debug_gives_an_executable_its_names_and_a_prg_a_label_file() {
    let folder = Folder::with(&[
        ("amiga.s", " section code,code\n addq.w #7,count\nspin: bra spin\ncount: dc.w 0\n"),
        ("c64.a", "* = $c000\n inc count\nspin jmp spin\ncount !byte 6\n"),
    ]);
    for (source, program, size) in [("amiga.s", "amiga.exe", "w"), ("c64.a", "c64.prg", "b")] {
        let run = format!("run {program} --frames 5 --peek count.{size}");
        folder.ok(&format!("build {source} -o {program}"));
        folder.fails(&run, 2, &["count"]);
        folder.ok(&format!("build {source} --debug -o {program}"));
        folder.fails(&run, 0, &["= 7"]);
    }
    assert_eq!(folder.read("c64.lbl"), b"al C:c003 .spin\nal C:c006 .count\n");
    folder.fails("build c64.a --debug -o c64.bin", 2, &["--debug needs an output"]);
    folder.fails("build amiga.s -o amiga.elf", 2, &["does not end in"]);
}

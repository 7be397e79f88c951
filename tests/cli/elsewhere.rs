//! Finding out whether a program depends on one machine.

use crate::Folder;

/// Takes it that the byte at $FB starts as 0.
const CARELESS: &str = "* = $c000\nstart inc $fb\n rts\n";

#[test]
fn a_check_runs_across_video_standards_and_seeds() {
    let script = r#"check("counts to one", || { run_to_end(); expect_equal(byte(0xFB), 1); });"#;
    let folder = Folder::with(&[("p.a", CARELESS), ("p.rhai", script)]);
    folder.ok("test p.rhai --across ntsc");
    let outcome =
        folder.typing("", "test p.rhai --across ntsc --across untidy=1..2,9 --record r.json");
    assert!(
        outcome.status == 1 && outcome.out.contains("p.rhai (ntsc=true, untidy=9)"),
        "{outcome:?}"
    );
    let record = folder.json("r.json");
    let machines = record["runs"].as_array().unwrap().iter().map(|run| {
        let machine = &run["programs"][0]["machine"];
        format!("{} {}", machine["ntsc"], machine["untidy"])
    });
    assert_eq!(
        Vec::from_iter(machines),
        ["false 1", "false 2", "false 9", "true 1", "true 2", "true 9"]
    );
}

#[test]
fn a_check_runs_across_memory_sizes() {
    let source = " section main,code\n rts\n section big,bss_c\n ds.b 600000\n";
    let folder = Folder::with(&[("p.s", source), ("p.rhai", r#"check("ends", || run_to_end());"#)]);
    folder.ok("test p.rhai --target amiga --across chip-ram=1024,2048");
    let outcome = folder.typing("", "test p.rhai --target amiga --across chip-ram");
    assert!(outcome.status == 1 && outcome.out.contains("2 passed"), "{outcome:?}");
}

#[test]
fn a_wrong_axis_is_named() {
    let folder = Folder::with(&[("p.a", CARELESS), ("p.rhai", "")]);
    folder.fails("test p.rhai --across rom", 2, &["rom", "ntsc", "untidy"]);
    folder.fails("test p.rhai --across chip-ram=7", 2, &["`7`", "512"]);
    folder.fails("test p.rhai --across untidy=0..99999999999", 2, &["1000"]);
}

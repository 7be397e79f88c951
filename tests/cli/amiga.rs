//! The Amiga's disks and ROMs.

use super::Folder;

/// A boot block that writes itself over sector 2, and then spins.
const SELF_COPIER: &str = " dc.b 'DOS',0
 dc.l 0,880
 move.w #3,28(a1)
 move.l #512,36(a1)
 lea here(pc),a0
 move.l a0,40(a1)
 move.l #1024,44(a1)
 jsr -456(a6)
spin: bra.s spin
here: dc.b 'written'
";

fn folder_with_disk() -> Folder {
    let folder = Folder::with(&[("copier.s", SELF_COPIER)]);
    folder.ok("build copier.s --target amiga --dialect devpac -o copier.adf");
    folder
}

#[test]
fn a_disk_image_changes_only_when_asked() {
    let folder = folder_with_disk();
    let original = folder.read("copier.adf");
    folder.ok("run copier.adf --frames 5 --save-disk after.adf");
    assert!(folder.read("copier.adf") == original);
    assert!(folder.read("after.adf")[1024..].starts_with(b"written"));
}

#[test]
fn a_saved_disk_names_the_writes_that_it_lacks() {
    // It keeps writing, and so also writes to the next disk.
    let late =
        SELF_COPIER.replace(" jsr -456(a6)\nspin: bra.s spin", "spin: jsr -456(a6)\n bra.s spin");
    let folder = folder_with_disk();
    folder.write("late.s", late);
    folder.ok("build late.s --target amiga --dialect devpac -o late.adf");
    let alone = folder.fails("run late.adf --frames 2 --save-disk after.adf", 0, &[]);
    assert_eq!(alone.err, "");
    let changed = "run late.adf --insert copier.adf@1 --frames 110 --save-disk after.adf";
    folder.fails(changed, 0, &["after.adf is not all", "copier.adf"]);
}

#[test]
fn a_damaged_rom_or_disk_is_named_with_the_cause() {
    let folder = folder_with_disk();
    let mut rom = vec![0x11, 0x14, 0x4E, 0xF9];
    folder.write("short.rom", &rom);
    folder.fails("run copier.adf --rom short.rom", 1, &["short.rom", "4 bytes"]);
    rom.resize(512 * 1024, 0);
    folder.write("worn.rom", &rom);
    folder.fails("run copier.adf --rom worn.rom", 1, &["worn.rom", "checksum"]);
    folder.write("cut.adf", &folder.read("copier.adf")[..5000]);
    folder.fails("run cut.adf", 1, &["cut.adf", "5000 bytes"]);
    folder.fails("run copier.adf --chip-ram 300", 1, &["300 KB of chip RAM"]);
}

/// A boot block that keeps reading the first sector of DF0 to $40000.
const READER: &str = " dc.b 'DOS',0
 dc.l 0,880
 move.l #$40000,40(a1)
again: jsr -456(a6)
 bra.s again
";

#[test]
fn disks_are_changed_from_the_command_line_and_from_checks() {
    let check = r#"load("reader.adf"); check("swap", || {
        insert_disk("df0", "two.adf"); run_frames(102); expect_equal(byte(0x40000), 2); });"#;
    let folder = Folder::with(&[("reader.s", READER), ("swap.rhai", check)]);
    folder.ok("build reader.s --target amiga --dialect devpac -o reader.adf");
    folder.write("two.adf", vec![2; 901_120]);
    for (options, byte) in [
        ("--insert two.adf@5", 2),
        ("--insert DF1=two.adf@5", b'D'),
        ("--df1 two.adf --insert df0=@1 --insert two.adf@100", 2),
    ] {
        folder
            .ok(&format!("run reader.adf {options} --frames 110 --peek $40000.b --report r.json"));
        let report: serde_json::Value = serde_json::from_slice(&folder.read("r.json")).unwrap();
        assert_eq!(report["peek"]["$40000.b"], byte, "{options}");
    }
    folder.ok("test swap.rhai");
    folder.fails("run reader.adf --insert two.adf", 2, &["IMAGE@FRAME"]);
    folder.fails("run reader.adf --insert df2=two.adf@1", 2, &["DF0 and DF1"]);
    folder.fails("run reader.adf --insert reader.s@1", 1, &["reader.s", "bytes"]);
    folder.fails("run reader.adf --df1 absent.adf", 1, &["absent.adf"]);
    folder.fails("run reader.adf --insert two.adf@1 --save-disk two.adf", 1, &["two.adf"]);
}

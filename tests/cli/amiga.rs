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

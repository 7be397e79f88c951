//! Building cartridges of each kind, and running them.

use trap15_asm::format::crt::{Cartridge, Hardware, Mode};

use crate::Folder;

const PRINTS: &str = "* = $8000
        !word reset, reset
        !byte $c3, $c2, $cd, $38, $30
reset   jsr $fda3
        jsr $fd50
        jsr $fd15
        jsr $ff5b
        lda letter
        jsr $ffd2
        jmp *
letter  !byte 65
";

/// Programs one byte of bank 1 with a zero, having kept what was there in $02.
const SAVES: &str = "* = $e000
reset   ldx #saved - save
-       lda save - 1,x
        sta $01ff,x
        dex
        bne -
        jmp $0200
save    inx
        stx $de00
        lda $8000
        sta $02
        lda #$aa
        sta $8555
        lda #$55
        sta $82aa
        lda #$a0
        sta $8555
        dex
        stx $8000
-       beq -
saved
* = $fffc
        !word reset
";

fn kind(folder: &Folder, name: &str) -> (Hardware, Mode, usize) {
    let cartridge = Cartridge::read(&folder.read(name)).unwrap();
    (cartridge.hardware, cartridge.mode, cartridge.banks())
}

fn peek(folder: &Folder, arguments: &str, place: &str) -> serde_json::Value {
    folder.ok(&format!("run {arguments} --peek {place} --report r.json"));
    folder.json("r.json")["peek"][place].clone()
}

#[test]
fn a_source_with_the_signature_is_a_cartridge_of_its_size() {
    let large = PRINTS.replace("letter  !", "* = $b000\nletter !");
    let folder = Folder::with(&[("small.a", PRINTS), ("large.a", &large), ("max.a", SAVES)]);
    for (name, mode) in [("small", Mode::Rom8K), ("large", Mode::Rom16K)] {
        folder.ok(&format!("build {name}.a"));
        assert_eq!(kind(&folder, &format!("{name}.crt")), (Hardware::Plain, mode, 1));
        for extension in ["a", "crt"] {
            assert_eq!(folder.ok(&format!("run {name}.{extension} --frames 20")).trim(), "A");
        }
    }
    assert_ne!(peek(&folder, "small.a --frames 20 --untidy 1", "$4000.l"), 0);
    assert!(folder.ok("disasm large.a").contains("letter:\n00:B000  41"));
    folder.ok("build max.a -o max.crt");
    assert_eq!(kind(&folder, "max.crt"), (Hardware::Plain, Mode::Ultimax, 1));
}

#[test]
fn a_chosen_type_takes_banks_in_a_row_from_a_source_or_a_binary() {
    let banks = "\n!align $1fff, 0\n!for bank, 1, 11 { !pseudopc $8000 { !fill $2000, bank } }";
    let folder = Folder::with(&[("game.a", &format!("{PRINTS}{banks}"))]);
    for (name, hardware, mode) in
        [("ocean", Hardware::Ocean, Mode::Rom16K), ("magic-desk", Hardware::MagicDesk, Mode::Rom8K)]
    {
        folder.ok(&format!("build game.a -o game.crt --cartridge-type {name}"));
        assert_eq!(kind(&folder, "game.crt"), (hardware, mode, 12));
        assert_eq!(peek(&folder, "game.crt --frames 1", "$0B:8000.b"), 11);
        folder.ok("build game.crt -o rom.bin");
        folder.ok(&format!("build rom.bin -o again.crt --target c64 --cartridge-type {name}"));
        assert_eq!(folder.read("again.crt")[0x40..], folder.read("game.crt")[0x40..]);
    }
    folder.fails("build game.a -o game.crt --cartridge-type plain", 1, &["bank 5"]);
    folder.fails("build rom.bin -o game.crt --target c64 --cartridge-type ultimax", 1, &["bank 5"]);
    folder.write("game.a", PRINTS);
    folder.fails("build game.a -o game.crt --cartridge-type easyflash", 1, &["reset vector"]);
    folder
        .write("game.a", format!("* = 0\n!pseudopc $8000 {{\n{}}}", &PRINTS["* = $8000".len()..]));
    folder.fails("build game.a -o game.crt", 1, &["--cartridge-type"]);
}

#[test]
fn flash_is_saved_only_when_asked_for() {
    let folder =
        Folder::with(&[("game.a", SAVES), ("trap15.toml", "cartridge-type = 'easyflash'")]);
    folder.ok("build game.a");
    for (arguments, found) in [("", 0xFF), (" --save-cartridge game.crt", 0xFF), ("", 0)] {
        assert_eq!(peek(&folder, &format!("game.crt --frames 1{arguments}"), "$02.b"), found);
    }
    folder.fails("run game.a --frames 1 --save-cartridge game.a", 1, &["game.a"]);
}

#[test]
fn an_ordinary_program_gets_a_cartridge_that_loads_it() {
    // Under the ROMs and the chips too, and with lengths on both sides of a page.
    for end in [0x0820, 0x0900, 0x0901, 0x2701, 0xFF00] {
        let source = format!(
            "* = $0801\n !byte 11, 8, 10, 0, $9e, '2', '0', '6', '1', 0, 0, 0
             sei\n dec $01\n dec $01\n lda last\n inc $01\n inc $01\n jmp $ffd2
             * = {end} - 1\nlast !byte 66"
        );
        let folder = Folder::with(&[("game.a", &source)]);
        folder.ok("build game.a -o game.crt");
        assert_eq!(folder.ok("run game.crt --frames 200").trim(), "B", "{end:X}");
    }
}

#[test]
fn a_damaged_cartridge_is_explained() {
    let folder = Folder::with(&[("game.a", PRINTS)]);
    folder.ok("build game.a");
    let file = folder.read("game.crt");
    let changed = |at: usize, byte: u8| [&file[..at], &[byte], &file[at + 1..]].concat();
    for (damaged, words) in [
        (b"-----BEGIN CERTIFICATE-----".to_vec(), "does not begin"),
        (file[..0x1000].to_vec(), "cut short"),
        (changed(0x17, 36), "hardware type 36"),
        (changed(0x18, 1), "never see it"),
        (changed(0x40, 0), "no CHIP packet"),
        (changed(0x4B, 3), "bank 3"),
        (changed(0x4C, 0x40), "$4000"),
        (changed(0x54, 0), "CBM80"),
    ] {
        folder.write("bad.crt", damaged);
        folder.fails("run bad.crt --frames 1", 1, &[words]);
    }
}

#[cfg(feature = "ide")]
#[test]
fn a_cartridge_is_checked_and_packed() {
    let script = r#"load("game.a"); check("it reads its ROM", || { run_frames(20); expect_equal(evaluate("letter.b"), 65) });"#;
    let folder = Folder::with(&[("game.a", PRINTS), ("game.rhai", script)]);
    folder.ok("test game.rhai");
    assert!(folder.ok("pack game.a -o packed").contains("game.crt"));
}

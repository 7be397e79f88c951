use trap15_asm::bank::banked;
use trap15_asm::format::crt::{Cartridge, Hardware, Mode, WINDOW};
use trap15_asm::{Dialect, MemoryFiles, Options};
use trap15_c64::{BootError, C64, Setup};
use trap15_machine::{Machine, Stop, Until};

use crate::Rig;

/// Each 8 KB of the ROM is filled with $A0 plus its number. The first bank starts `code`, which runs
/// at $0800 with the interrupts off, and stores its findings from $0400 on.
fn plugged(hardware: Hardware, mode: Mode, banks: usize, code: &str) -> Rig {
    let origin = if mode == Mode::Ultimax { 0xE000 } else { 0x8000 };
    let source = format!(
        "* = {origin}
         !word reset, reset
         !byte $c3, $c2, $cd, $38, $30
reset    lda #$37
         sta $01
         lda #$2f
         sta $00
         ldx #0
-        lda copied,x
         sta $0800,x
         inx
         bne -
         jmp $0800
copied   !pseudopc $0800 {{
{code}
         jmp *
         }}"
    );
    let files = MemoryFiles::new().with("test.a", source);
    let assembly = trap15_asm::assemble("test.a".as_ref(), &Options::new(Dialect::Acme), &files);
    assert!(!assembly.has_errors(), "{}", assembly.report());
    let mut rom: Vec<u8> =
        (0..banks * hardware.bank_size()).map(|offset| 0xA0 + (offset / WINDOW) as u8).collect();
    let (bytes, start) = (&assembly.program.segments()[0].bytes, origin % hardware.bank_size());
    rom[start..][..bytes.len()].copy_from_slice(bytes);
    if mode == Mode::Ultimax {
        rom[0x3FFC..0x3FFE].copy_from_slice(&[0x09, 0xE0]);
    }
    let file = Cartridge::new(hardware, mode, rom).unwrap().write();
    let machine = C64::new(Setup::of_cartridge(Cartridge::read(&file).unwrap())).unwrap();
    Rig { machine, assembly }
}

#[test]
fn a_cartridge_stands_at_its_first_instruction() {
    for (mode, reset) in [(Mode::Rom8K, 0x8009), (Mode::Rom16K, 0x8009), (Mode::Ultimax, 0xE009)] {
        assert_eq!(plugged(Hardware::Plain, mode, 1, "").machine.pc(), banked(0, reset));
    }
    for (mode, error) in
        [(Mode::Rom8K, BootError::NoAutostart), (Mode::Ultimax, BootError::NoResetVector)]
    {
        let blank = Cartridge::new(Hardware::Plain, mode, Vec::new()).unwrap();
        assert_eq!(C64::new(Setup::of_cartridge(blank)).err(), Some(error));
    }
}

#[test]
fn the_port_switches_the_rom_out_and_writes_go_to_the_ram_beneath() {
    let code = "lda #1\n sta $9000\n sta $b000
        !for port, 0, 3 {\n lda #$34 + port\n sta $01
            lda $9000\n sta $0400 + 2 * port\n lda $b000\n sta $0401 + 2 * port\n }";
    let mut rig = plugged(Hardware::Plain, Mode::Rom16K, 1, code);
    assert_eq!(rig.frames(1).bytes(0x400), [1, 1, 1, 1, 1, 0xA1, 0xA0, 0xA1]);
    let mut rig = plugged(Hardware::Plain, Mode::Rom8K, 1, code);
    assert_eq!(rig.frames(1).bytes(0x400), [1, 1, 1, 1, 1, 1, 0xA0]);
}

#[test]
fn ultimax_hides_the_ram_and_shows_romh_to_the_vic() {
    let code = "lda #$04\n sta $de02\n lda #7\n sta $2000\n sta $9000
        lda #$05\n sta $de02\n lda #9\n sta $2000\n sta $9000
        lda $2000\n sta $0400\n lda $9000\n sta $0401
        lda #$04\n sta $de02\n lda $2000\n sta $0402\n lda $9000\n sta $0403
        lda #$05\n sta $de02\n lda #$1b\n sta $d011\n lda #$08\n sta $d016\n lda #$1c\n sta $d018
        lda #1\n sta $d800 + 40";
    let mut rig = plugged(Hardware::EasyFlash, Mode::Ultimax, 1, code);
    let [hidden, rest @ ..] = rig.frames(3).bytes::<4>(0x400);
    assert!(hidden != 7 && hidden != 9);
    assert_eq!(rest, [0xA0, 7, 7]);
    // Eight lines of $A1.
    assert_eq!(rig.pixels_of(1).len(), 8 * 3);
}

#[test]
fn each_board_selects_its_banks() {
    let select = "lda #1\n sta $9000\n!for index, 0, 2 {\n lda #[2, $07, $81][index]\n sta $de00
        lda $9000\n sta $0400 + index\n }\n lda $b000\n sta $0403";
    let mut rig = plugged(Hardware::MagicDesk, Mode::Rom8K, 4, select);
    assert_eq!(rig.frames(1).bytes(0x400), [0xA2, 0xA3, 1]);
    let mut rig = plugged(Hardware::Ocean, Mode::Rom16K, 32, select);
    assert_eq!(rig.frames(1).bytes(0x400), [0xA2, 0xA7, 0xA1, 0xA1]);
    let easyflash = format!("lda #$07\n sta $de02\n sta $df80\n {select}");
    let mut rig = plugged(Hardware::EasyFlash, Mode::Ultimax, 4, &easyflash);
    assert_eq!(rig.frames(1).bytes(0x400), [0xA4, 0xFF, 0xA2, 0xA3]);
    assert_eq!(rig.byte(0xDF80), 7);
    assert_eq!((rig.byte(banked(3, 0x9000)), rig.byte(banked(3, 0xB000))), (0xA6, 0xA7));
}

const FLASH_COMMAND: &str = "!macro command .code {
    lda #$aa\n sta $8555\n lda #$55\n sta $82aa\n lda #.code\n sta $8555\n }\n";

#[test]
fn flash_identifies_itself_and_programs_only_zeros() {
    let code = "+command $90\n lda $8000\n sta $0400\n lda $8001\n sta $0401\n lda #$f0\n sta $8000
        lda #0\n sta $9000\n lda $9000\n sta $0402
        +command $a0\n lda #$20\n sta $9000\n lda $9000\n and #$a0\n sta $0403\n lda $9000\n sta $0404
        +command $a0\n lda #$21\n sta $9000\n nop\n nop\n nop\n lda $9000\n and #$a0\n sta $0405
        lda #$f0\n sta $8000\n lda $9000\n sta $0406";
    let mut rig = plugged(Hardware::EasyFlash, Mode::Ultimax, 1, &format!("{FLASH_COMMAND}{code}"));
    assert_eq!(rig.frames(1).bytes(0x400), [0x01, 0xA4, 0xA0, 0x80, 0x20, 0xA0, 0x20]);
}

#[test]
fn an_erase_takes_a_second_and_a_snapshot_brings_the_sector_back() {
    let code = "lda #9\n sta $de00\n +command $80
        lda #$aa\n sta $8555\n lda #$55\n sta $82aa\n lda #$30\n sta $8000
-       lda $8000\n cmp $8000\n bne -\n inc $0400";
    let mut rig =
        plugged(Hardware::EasyFlash, Mode::Ultimax, 17, &format!("{FLASH_COMMAND}{code}"));
    let sample = |rig: &mut Rig| {
        [(7, 0x9000), (8, 0x9000), (15, 0x9000), (16, 0x9000), (9, 0xB000)]
            .map(|(bank, address)| rig.byte(banked(bank, address)))
    };
    let (start, before, flag) = (rig.machine.snapshot(None), sample(&mut rig), rig.byte(0x400));
    assert_eq!(rig.frames(45).byte(0x400), flag);
    let midway = rig.machine.snapshot(None);
    assert_eq!(rig.frames(10).byte(0x400), flag.wrapping_add(1));
    assert_eq!(sample(&mut rig), [before[0], 0xFF, 0xFF, before[3], before[4]]);
    let saved = Cartridge::read(&rig.machine.cartridge_image().unwrap()).unwrap();
    assert_eq!((saved.mode, saved.rom[16 * WINDOW]), (Mode::Ultimax, 0xFF));

    let end = rig.machine.snapshot(None);
    rig.machine.restore(&start).unwrap();
    assert_eq!(sample(&mut rig), before);
    rig.machine.restore(&midway).unwrap();
    assert_eq!(rig.machine.run(Until::frames(55)), Stop::Reached);
    assert!(rig.machine.snapshot(None) == end);

    let mut cut = end;
    cut.regions.last_mut().unwrap().0.pop();
    assert!(rig.machine.restore(&cut).is_err());
}

//! Users' ROMs.

use trap15_amiga::{Amiga, Config, Disk, Media, Rom, RomError};
use trap15_asm::format::adf;
use trap15_machine::{Event, Key, Machine, Stop};

use super::rig::Guest;
use crate::firmware::guest::executable;

pub fn image_with(code: &[u8]) -> Vec<u8> {
    let mut image = vec![0x11, 0x11, 0x4E, 0xF9, 0x00, 0xFC, 0x00, 0x08];
    // move.b #3,CIAA_DDRA ends the overlay; lea $C80000,sp.
    image.extend([
        0x13, 0xFC, 0x00, 0x03, 0x00, 0xBF, 0xE2, 0x01, 0x4F, 0xF9, 0x00, 0xC8, 0x00, 0x00,
    ]);
    image.extend(code);
    image.resize(256 * 1024 - 4, 0);
    let sum: u64 =
        image.as_chunks().0.iter().map(|&long| u64::from(u32::from_be_bytes(long))).sum();
    image.extend((!((sum % u64::from(u32::MAX)) as u32)).to_be_bytes());
    image
}

/// A ROM that runs `code` once RAM is at address 0.
pub fn rom_with(code: &[u8]) -> Rom {
    Rom::main(image_with(code)).unwrap()
}

#[test]
fn a_damaged_rom_is_refused_with_the_cause() {
    let sound = image_with(&[]);
    let changed = |place: usize, bytes: &[u8]| {
        let mut image = sound.clone();
        image[place..][..bytes.len()].copy_from_slice(bytes);
        Rom::main(image).err()
    };
    assert_eq!(Rom::main(sound[..1000].to_vec()).err(), Some(RomError::Size(1000)));
    assert_eq!(changed(5000, &[1]), Some(RomError::Checksum));
    assert_eq!(changed(0, b"PK"), Some(RomError::NotRom));
    assert_eq!(changed(0, b"AMIROMTYPE1"), Some(RomError::Encrypted));
    assert_eq!(changed(4, &[0, 0xF8, 0, 2]), Some(RomError::Extended));
}

#[test]
fn a_rom_with_its_bytes_exchanged_starts_as_well() {
    let exchanged = image_with(&[]).chunks(2).flat_map(|word| [word[1], word[0]]).collect();
    let media = Media::Rom { rom: Rom::main(exchanged).unwrap(), extended: None, disk: None };
    assert_eq!(Amiga::new(Config::default(), media).unwrap().pc(), 0xFC_0008);
}

#[test]
fn an_impossible_memory_size_is_refused() {
    let media = Media::Rom { rom: rom_with(&[]), extended: None, disk: None };
    let error = Amiga::new(Config { chip_kb: 300, ..Config::default() }, media).err().unwrap();
    assert!(error.to_string().contains("300 KB of chip RAM"));
}

/// AROS needs more than the usual memory to load an executable.
pub const ROOMY: Config =
    Config { video: trap15_amiga::Video::Pal, chip_kb: 512, slow_kb: 1536, fast_kb: 0 };

pub fn aros(config: Config, image: Vec<u8>) -> Guest {
    let read = |variable| std::fs::read(std::env::var(variable).expect(variable)).unwrap();
    let media = Media::Rom {
        rom: Rom::main(read("TRAP15_AROS_ROM")).unwrap(),
        extended: Some(Rom::extended(read("TRAP15_AROS_EXT")).unwrap()),
        disk: Some(Disk::from_adf(image).unwrap()),
    };
    Guest::start(config, media).unwrap()
}

#[test]
#[ignore = "needs TRAP15_AROS_ROM and TRAP15_AROS_EXT"]
fn aros_boots_our_disk_takes_keys_and_writes_a_file() {
    let program = executable(
        r#"
        library dos
        call    Input
        move.l  d0,d1
        move.l  #typed,d2
        moveq   #8,d3
        call    Read
        move.l  d0,d5
        string  "saved",d1
        move.l  #MODE_NEWFILE,d2
        call    Open
        move.l  d0,d4
        move.l  d4,d1
        move.l  #typed,d2
        move.l  d5,d3
        call    Write
        move.l  d4,d1
        call    Close
spin:   bra.s   spin
typed:  ds.b    8"#,
    );
    let mut guest = aros(ROOMY, adf::bootable("writer", &program).unwrap());
    assert_eq!(guest.run(1200), Stop::Reached);
    for key in [Key::O, Key::K, Key::Enter] {
        [true, false].into_iter().for_each(|down| guest.amiga.apply(&Event::Key { key, down }));
    }
    guest.run(600);
    let disk = adf::Disk::open(guest.amiga.disk_image().unwrap()).unwrap();
    assert_eq!(disk.read_path("saved").unwrap().as_deref(), Some(&b"ok\n"[..]));
}

#[test]
#[ignore = "needs TRAP15_AROS_ROM and TRAP15_AROS_EXT"]
fn aros_finds_fast_ram_and_runs_a_boot_block() {
    // TypeOfMem($280000) into the background colour, for ever.
    let code = [0x43F9u16, 0x0028, 0x0000, 0x4EAE, 0xFDEA, 0x33C0, 0x00DF, 0xF180, 0x60F8];
    let code: Vec<u8> = [0x33FCu16, 0x7FFF, 0x00DF, 0xF096]
        .iter()
        .chain(&code)
        .flat_map(|word| word.to_be_bytes())
        .collect();
    let mut guest =
        aros(Config { fast_kb: 1024, ..Config::default() }, adf::from_boot_block(&code).unwrap());
    guest.run(750);
    const MEMF_FAST: u32 = 4;
    assert_eq!(guest.screen_colour() & 6, MEMF_FAST);
}

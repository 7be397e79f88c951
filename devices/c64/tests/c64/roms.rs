//! The user's own ROMs.

use trap15_asm::format::prg::Prg;
use trap15_c64::{BootError, C64, RomError, Roms, Setup};
use trap15_machine::{Event, Machine};

use crate::Rig;

fn open_roms() -> Roms {
    let mut roms = Roms::default();
    for name in ["kernal", "chargen", "basic"] {
        roms.add(&std::fs::read(format!("/usr/share/open-roms/C64/{name}")).unwrap()).unwrap();
    }
    roms
}

#[test]
#[ignore = "needs Debian's open-roms"]
fn open_roms_boot_to_their_prompt_and_run_a_program() {
    let source = include_str!("../../../../examples/c64/hello/hello.a");
    let mut rig = Rig::of_source(source, |setup| setup.roms = open_roms());
    assert!((0..25).any(|row| rig.text_row(row) == "READY."));
    assert!(rig.finish().output().console.contains("Hello, world!\n"));

    rig.machine.apply(&Event::Resume);
    "print \"basic works\"\r"
        .chars()
        .for_each(|character| rig.machine.apply(&Event::Character(character)));
    assert!(rig.frames(100).output().console.contains("basic works\n"));
}

#[test]
fn unusable_roms_are_refused_with_the_cause() {
    let mut roms = Roms::default();
    assert_eq!(roms.add(&[0; 8000]), Err(RomError::Size(8000)));
    assert_eq!(roms.add(&[0xFF; 8192]), Err(RomError::Unrecognised));
    roms.add(&[0xE8; 8192]).unwrap();
    assert_eq!(roms.add(&[0xE8; 8192]), Err(RomError::Twice("KERNAL")));

    let boot = |roms: &Roms| {
        let program = Prg { load_address: 0x1000, data: vec![0x60] };
        C64::new(Setup { roms: roms.clone(), ..Setup::new(program) }).err()
    };
    assert_eq!(boot(&roms), Some(BootError::MissingRom("BASIC")));
    roms.add(&[0xA0; 8192]).unwrap();
    assert_eq!(boot(&roms), Some(BootError::NoPrompt));
    assert_eq!(boot(&Roms::default()), Some(BootError::NeedsBasic));
}

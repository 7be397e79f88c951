//! The built-in firmware.

use trap15_asm::format::prg::Prg;
use trap15_c64::{BootError, C64, Setup, Standard};
use trap15_machine::{Event, Key, Machine, Pace, Probes, Stop, Until};

use crate::{Rig, STANDARDS, START};

#[test]
fn a_program_starts_in_the_state_that_run_leaves() {
    for standard in STANDARDS {
        let mut rig = Rig::with(" rts", |setup| setup.standard = standard);
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(|index| rig.machine.register(index)),
            [0, 0, 0, 0xF6, START, 0x20]
        );
        assert_eq!(rig.machine.progress(), Default::default());
        let is_pal = standard == Standard::Pal;
        let expected: &[(u32, &[u8])] = &[
            (0x00, &[0x2F, 0x37]),
            (0x14, &[0x00, 0x10]),
            (0x2B, &[0x01, 0x08, 0x01, 0x10, 0x01, 0x10, 0x01, 0x10, 0x00, 0xA0]),
            (0x91, &[0xFF]),
            (0xC5, &[0x40, 0, 0]),
            (0x0286, &[14]),
            (0x0288, &[4, 10]),
            (0x02A6, &[is_pal.into()]),
            (0x0314, &[0x31, 0xEA, 0x66, 0xFE, 0x47, 0xFE]),
            (0xD015, &[0, 0xC8, 0, 0x15, 0x70 | u8::from(is_pal), 0xF0]),
            (0xD020, &[0xFE, 0xF6, 0xF1, 0xF2, 0xF3, 0xF4, 0xF0, 0xF1]),
            (0xDC00, &[0x7F, 0xFF, 0xFF, 0x00]),
            (0xDC0E, &[0x01, 0x08]),
            (0xDD00, &[0x97, 0xFF, 0x3F]),
        ];
        for &(address, bytes) in expected {
            assert_eq!(
                &rig.bytes::<10>(address)[..bytes.len()],
                bytes,
                "${address:04X} on {standard:?}"
            );
        }
        assert_eq!(rig.byte(0xD011) & 0x7F, 0x1B);
    }
}

#[test]
fn the_clock_counts_sixty_jiffies_a_second_and_leaves_free_bytes_alone() {
    for standard in STANDARDS {
        let mut rig = Rig::with(" lda #$93 : jsr $ffd2 : jmp *", |setup| setup.standard = standard);
        rig.poke(0xA0, &[0; 3]);
        rig.poke(0x02, &[0x55]);
        rig.poke(0xFB, &[0x55; 4]);
        rig.machine.apply(&Event::Key { key: Key::A, down: true });
        rig.machine.run(Until::clock(5 * standard.cycles_per_second()));
        let [_, high, low] = rig.bytes(0xA0);
        assert!(u16::from_be_bytes([high, low]).abs_diff(300) <= 1);
        assert_eq!((rig.byte(0x02), rig.bytes(0xFB)), (0x55, [0x55; 4]));
    }
}

#[test]
fn interrupts_take_the_originals_cycles() {
    let mut rig = Rig::new(
        " sei : lda #<irq : sta $0314 : lda #>irq : sta $0315 : lda #<nmi : sta $0318 : lda #>nmi : sta $0319
          lda #$0b : sta $d011 : cli
          jmp *
irq       lda $dc0d : jmp $ea81
nmi       rti",
    );
    let mut cycles_between = |from: u32, to: u32, event: Option<Event>| {
        rig.frames(2);
        event.inspect(|event| rig.machine.apply(event));
        let [from, to] = [from, to].map(|address| {
            rig.machine.set_probes(&Probes { breakpoints: [address].into(), ..Probes::default() });
            assert_eq!(rig.run(3), Stop::Breakpoint);
            rig.machine.progress().cycles
        });
        rig.machine.set_probes(&Probes::default());
        to - from
    };
    let (idle, irq, nmi) = (START + 27, START + 30, START + 36);
    assert_eq!(cycles_between(0xFF48, irq, None), 29);
    assert_eq!(cycles_between(0xEA81, idle, None), 22);
    assert_eq!(cycles_between(0xFE43, nmi, Some(Event::Key { key: Key::PageUp, down: true })), 7);
}

#[test]
fn numbers_and_strings_print_at_the_chosen_place() {
    let mut rig = Rig::new(
        " jsr $e544 : clc : ldx #3 : ldy #2 : jsr $fff0
          lda #0 : tax : jsr $bdcd : lda #<text : ldy #>text : jsr $ab1e : lda #$ff : tax : jmp $bdcd
text      !text \" TO \", 0",
    );
    assert_eq!(rig.finish().text_row(3), "  0 TO 65535");
    assert_eq!(rig.output().console, "0 TO 65535");
}

const ECHO_KEYS: &str = "- jsr $ffe4 : beq - : jsr $ffd2 : jmp -";

#[test]
fn keys_type_the_hosts_characters() {
    let mut rig = Rig::new(ECHO_KEYS);
    let taps = [
        (Key::A, None),
        (Key::Quote, Some('\'')),
        (Key::Digit8, Some('*')),
        (Key::Digit1, Some('!')),
    ];
    for (index, (key, character)) in taps.into_iter().enumerate() {
        let shift = Event::Key { key: Key::LeftShift, down: index >= 2 };
        let events = [
            Some(shift),
            Some(Event::Key { key, down: true }),
            character.map(Event::Character),
            Some(Event::Key { key, down: false }),
        ];
        events.iter().flatten().for_each(|event| rig.machine.apply(event));
        rig.frames(4);
    }
    assert_eq!(rig.output().console, "A'*!");
}

#[test]
fn a_line_is_edited_and_read_after_its_prompt() {
    let mut rig = Rig::new(
        " lda #'?' : jsr $ffd2 : ldx #0\n- jsr $ffcf : sta $2000,x : inx : cmp #13 : bne - : rts",
    );
    rig.machine.set_probes(&Probes { character_requests: true, ..Probes::default() });
    let line = format!("{} 12", "Z".repeat(45));
    for character in format!("x\x08{line}\r").chars() {
        assert_eq!(rig.run(5), Stop::WantsCharacter { blocking: true });
        assert_eq!(rig.frames(2).machine.pace(), Pace::AwaitingInput);
        rig.machine.apply(&Event::Character(character));
    }
    assert_eq!(&rig.finish().bytes::<49>(0x2000)[..], format!("{line}\r").as_bytes());
}

#[test]
fn a_program_that_returns_ends_unless_it_left_something_running() {
    let hook = " sei : lda #<irq : sta $0314 : lda #>irq : sta $0315 : cli : rts\nirq inc $d020 : jmp $ea31";
    let note = " lda #$f0 : sta $d406 : lda #15 : sta $d418 : lda #$21 : sta $d404 : rts";
    assert_eq!(Rig::new(hook).run(20), Stop::Reached);
    assert_eq!(Rig::new(note).run(20), Stop::Reached);
    let mut rig = Rig::new(" lda #2 : sta $d020 : rts");
    assert_eq!(rig.finish().picture()[0][0], 2);
    rig.machine.apply(&Event::Resume);
    rig.frames(5);
}

#[test]
fn a_missing_routine_is_named_at_its_call() {
    let fault = Rig::new(" nop : jsr $aefd").fault();
    assert_eq!((fault.pc, fault.title.as_str()), (START + 1, "ROM routine CHKCOM called"));
    // Our own code happens to be at this address of the tape routines.
    let fault = Rig::new(" jmp $f817").fault();
    assert!(fault.pc == START && fault.explanation.contains("CSTE1"));
    Rig::new(" sei : lda #$35 : sta $01 : lda #$60 : sta $aefd : jsr $aefd : jmp *").frames(2);
}

#[test]
fn a_stray_brk_or_jam_is_explained() {
    let fault = Rig::new(" nop : brk").fault();
    assert_eq!((fault.pc, fault.title.as_str()), (START + 1, "BRK instruction"));
    assert_eq!(Rig::new(" nop : jam").fault().title, "Processor jammed");
}

#[test]
fn an_unpacker_can_run_the_basic_line_it_has_written() {
    let mut rig = Rig::new(" jsr $a659 : jmp $a7ae\n* = 5000\n lda #'!' : jmp $ffd2");
    rig.poke(0x0801, b"\x0B\x08\x0A\x00\x9E5000\0\0\0");
    assert_eq!(rig.finish().output().console, "!");
}

#[test]
fn a_program_under_a_rom_starts_with_that_rom_switched_out() {
    for start in [0xA000, 0xD000, 0xF800] {
        let source = format!("* = {start}\n inc $fb : jmp *");
        let mut rig = Rig::of_source(&source, |setup| setup.start = Some(start));
        assert_eq!(rig.frames(3).byte(0xFB), 1);
    }
}

#[test]
fn a_file_that_ends_before_its_start_is_refused() {
    let program = Prg { load_address: 0x0801, data: b"\x0B\x08\x0A\x00\x9E2061\0\0\0".into() };
    assert_eq!(C64::new(Setup::new(program)).err(), Some(BootError::SysOutside(2061)));
}

#[test]
fn a_program_can_decode_the_keys_itself() {
    let mut rig = Rig::new(&format!(
        " lda #<decode : sta $028f : lda #>decode : sta $0290\n{ECHO_KEYS}\ndecode inc $cb : jmp $eb48"
    ));
    rig.machine.apply(&Event::Key { key: Key::A, down: true });
    assert_eq!(rig.frames(4).output().console, "4");
}

#[test]
fn a_vector_into_the_middle_of_the_firmware_is_refused() {
    let fault = Rig::new(" lda #$20 : sta $0326 : lda #$e7 : sta $0327 : jsr $ffd2").fault();
    assert!(fault.pc == START + 10 && fault.explanation.contains("$E720"), "{fault:?}");
}

#[test]
fn a_saved_state_goes_on_with_the_firmware_that_it_was_made_with() {
    let mut rig = Rig::new(" jmp *");
    let state = rig.machine.snapshot(None);
    let present = rig.bytes::<16>(0xE719);
    let mut other = state.clone();
    let code = other.chips.windows(16).position(|bytes| bytes == present).unwrap();
    other.chips[code] ^= 0xFF;
    rig.machine.restore(&other).unwrap();
    assert_eq!(rig.byte(0xE719), !present[0]);
    rig.machine.restore(&state).unwrap();
    assert_eq!(rig.bytes(0xE719), present);
}

#[test]
fn an_untidy_start_follows_its_seed_and_leaves_the_system_working() {
    let leftovers = |seed| {
        let mut rig = Rig::with(" lda #'!' : jmp $ffd2", |setup| setup.untidy = seed);
        let registers = [0, 1, 2].map(|index| rig.machine.register(index) as u8);
        let found =
            (registers, rig.bytes::<4>(0xFB), rig.bytes::<8>(0x07F8), rig.bytes::<8>(0x3FF8));
        assert_eq!(rig.finish().output().console, "!");
        found
    };
    let [tidy, one, again, two] = [None, Some(1), Some(1), Some(2)].map(leftovers);
    assert_eq!((tidy, one), (Default::default(), again));
    assert!(one.0 != two.0 && one.1 != two.1 && one.2 != two.2 && one.3 != two.3);
}

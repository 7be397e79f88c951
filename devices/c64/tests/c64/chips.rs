//! Banking, the CIAs and the inputs.

use trap15_machine::{Event, JoystickInput, JoystickPort, Key, Machine, Until};

use crate::{Rig, STANDARDS};

/// Silences the KERNAL's timer and blanks the screen, so that nothing disturbs the timing.
const QUIET: &str = " sei : lda #$7f : sta $dc0d : lda $dc0d : lda #$0b : sta $d011";

#[test]
fn the_port_switches_roms_and_chips_over_the_ram() {
    let mut rig = Rig::new(" sei : jmp *");
    rig.frames(1).poke(0x01, &[0x30]);
    let addresses = [0xA000, 0xD020, 0xFFFF];
    addresses.iter().for_each(|&address| rig.poke(address, &[0x11]));
    let (ram, basic, font, chip, kernal) = (0x11, 0x94, 0x7E, 0xFE, 0xFF);
    for (lines, expected) in [
        (1, [ram, font, ram]),
        (2, [ram, font, kernal]),
        (3, [basic, font, kernal]),
        (4, [ram, ram, ram]),
        (5, [ram, chip, ram]),
        (6, [ram, chip, kernal]),
        (7, [basic, chip, kernal]),
    ] {
        rig.poke(0x01, &[0x30 | lines]);
        assert_eq!(addresses.map(|address| rig.byte(address)), expected, "{lines}");
    }
}

#[test]
fn keys_and_joysticks_pull_the_ports_low() {
    let mut rig = Rig::new(" sei : lda #$fd : sta $dc00 : jmp *");
    rig.frames(1).machine.apply(&Event::Key { key: Key::A, down: true });
    assert_eq!(rig.bytes(0xDC00), [0xFD, 0xFB]);
    // D shares A's column, and R shares D's row: W appears too.
    [Key::D, Key::R].into_iter().for_each(|key| rig.machine.apply(&Event::Key { key, down: true }));
    assert_eq!(rig.bytes(0xDC00), [0xF9, 0xF9]);
    rig.machine.apply(&Event::ReleaseAll);
    for (port, input) in
        [(JoystickPort::One, JoystickInput::Fire), (JoystickPort::Two, JoystickInput::Up)]
    {
        rig.machine.apply(&Event::Joystick { port, input, down: true });
    }
    assert_eq!(rig.bytes(0xDC00), [0xFC, 0xEF]);
}

#[test]
fn the_time_of_day_follows_the_mains_and_raises_its_alarm() {
    for (standard, control) in STANDARDS.into_iter().zip([0x80, 0x00]) {
        let code = format!(
            "{QUIET} : lda #{control} : sta $dc0e
             lda #$80 : sta $dc0f : lda #$92 : sta $dc0b : lda #1 : sta $dc09 : lda #0 : sta $dc0f
             lda #$11 : sta $dc0b : lda #$59 : sta $dc0a : sta $dc09 : lda #0 : sta $dc08 : jmp *"
        );
        let mut rig = Rig::with(&code, |setup| setup.standard = standard);
        for (hundredths, time, alarm) in [(195, [9, 0, 0, 0x92], 0), (205, [0, 1, 0, 0x92], 4)] {
            rig.machine.run(Until::clock(standard.cycles_per_second() * hundredths / 100));
            assert_eq!((rig.bytes(0xDC08), rig.byte(0xDC0D) & 4), (time, alarm));
        }
    }
}

#[test]
fn an_nmi_comes_once_until_it_is_acknowledged() {
    for (acknowledge, expected) in [("bit $dd0d", 19), ("", 1)] {
        let mut rig = Rig::new(&format!(
            "{QUIET} : lda #<nmi : sta $0318 : lda #>nmi : sta $0319
             lda #<999 : sta $dd04 : lda #>999 : sta $dd05 : lda #$81 : sta $dd0d : lda #$11 : sta $dd0e : jmp *
nmi          inc $fb : {acknowledge} : rti"
        ));
        assert_eq!(rig.frames(1).byte(0xFB), expected);
    }
}

#[test]
fn timer_b_misses_an_underflow_of_a_in_the_cycle_that_starts_it() {
    // Timer A underflows three cycles plus its latch after it is started; B is started after 12.
    let count_after = |latch: u8| {
        let mut rig = Rig::new(&format!(
            "{QUIET} : lda #{latch} : sta $dd04 : lda #0 : sta $dd05 : ldx #9 : stx $dd06 : sta $dd07
             lda #$40 : sta $dd0f : ldx #$41 : lda #$19 : sta $dd0e : nop : nop : nop : nop : stx $dd0f : jmp *"
        ));
        rig.frames(1).byte(0xDD06)
    };
    assert_eq!([9, 10].map(count_after), [9, 8]);
}

//! The CIAs, keyboard, game ports and serial port.

use trap15_machine::{Event, JoystickInput, JoystickPort, Key, Machine, MouseButton};

use super::rig;

fn after(events: &[Event], body: &str) -> Vec<u32> {
    let mut guest = rig::start(body, "");
    events.iter().for_each(|event| guest.amiga.apply(event));
    guest.run(3);
    guest.reported()
}

#[test]
fn the_joystick_reads_as_the_manual_says() {
    use JoystickInput::*;
    let read = " report.w joy1dat(a5)\n report.b $bfe001";
    for (inputs, expected) in [
        (&[][..], [0, 0xFC]),
        (&[Right, Fire], [0x0003, 0x7C]),
        (&[Left], [0x0300, 0xFC]),
        (&[Up], [0x0100, 0xFC]),
        (&[Down, Right], [0x0002, 0xFC]),
    ] {
        let press = |&input| Event::Joystick { port: JoystickPort::Two, input, down: true };
        assert_eq!(after(&inputs.iter().map(press).collect::<Vec<_>>(), read), expected);
    }
}

#[test]
fn a_long_mouse_move_is_spread_over_frames() {
    let events = [
        Event::MouseMove { x: 300, y: 10 },
        Event::MouseMove { x: 150, y: 15 },
        Event::MouseButton { button: MouseButton::Left, down: true },
        Event::MouseButton { button: MouseButton::Right, down: true },
    ];
    let body = " report.b $bfe001\n report.w potinp(a5)\n rept 3\n line $80\n report.w joy0dat(a5)\n line $81\n endr";
    assert_eq!(after(&events, body), [0xBC, 0x5100, 0, 0x059C, 0x056A]);
}

#[test]
fn the_keyboard_sends_the_next_code_after_a_handshake() {
    let read = |handshake: &str| {
        format!(
            "
.wait:  btst    #3,$bfed01
        beq.s   .wait
        move.b  $bfec01,d0
        not.b   d0
        ror.b   #1,d0
        report.b d0
{handshake}
        bra.s   .wait"
        )
    };
    let events = [
        Event::Key { key: Key::Escape, down: true },
        Event::Character('\x1B'),
        Event::Key { key: Key::Escape, down: true },
        Event::ReleaseAll,
        Event::Character('Q'),
    ];
    let answered = after(&events, &read(" bset #6,$bfee01\n bclr #6,$bfee01"));
    assert_eq!(answered, [0x45, 0xC5, 0x60, 0x10, 0x90, 0xE0]);
    assert_eq!(after(&events, &read("")), [0x45]);
}

#[test]
fn a_timer_of_cia_b_interrupts_at_level_6() {
    let body = "
        move.l  #handler,$78
        move.b  #$81,$bfdd00
        move.b  #4539&255,$bfd400
        move.b  #4539>>8,$bfd500
        move.b  #$11,$bfde00
        move.w  #$e000,intena(a5)
        bra.s   spin
handler:
        report.b vhposr(a5)
        move.w  #$2000,intreq(a5)
        report.w intreqr(a5)
        tst.b   $bfdd00
        move.w  #$2000,intreq(a5)
        rte";
    let reports = rig::run(body, "", 1).reported();
    let first = reports[0];
    assert_eq!(reports[..4], [first, 0x2000, first + 100, 0x2000]);
}

#[test]
fn the_counters_count_lines_and_frames_and_ring_the_alarm() {
    let body = "
        line    $10
        clr.b   $bfda00
        clr.b   $bfd900
        clr.b   $bfd800
        move.b  $bfe801,d2
        bset    #7,$bfdf00
        move.b  #$40,$bfd800
        tst.b   $bfdd00
.wait:  btst    #2,$bfdd00
        beq.s   .wait
        report.b vhposr(a5)
        line    $f0
        line    $40
        sub.b   $bfe801,d2
        report.b d2";
    assert_eq!(rig::reports(body), [0x4F, 0xFF]);
}

#[test]
fn the_overlay_puts_the_rom_at_address_0() {
    let source = rig::source(
        " bset #0,$bfe001\n move.l 4,d0\n bclr #0,$bfe001\n report.l d0\n report.l $f80004",
        "",
    );
    let mut guest = rig::Guest::new(&source.replace("code_c", "code"));
    guest.run(1);
    let reports = guest.reported();
    assert_eq!(reports[0], reports[1]);
}

#[test]
fn the_serial_port_prints_at_its_speed() {
    let body = "
        move.w  #3546895/9600,serper(a5)
        lea     text,a0
        move.w  #$100,d0
.wait:  btst    #5,serdatr(a5)
        beq.s   .wait
        move.b  (a0)+,d0
        move.w  d0,serdat(a5)
        bra.s   .wait";
    let guest = rig::run(body, "text: dc.b 'Hello',13,10,'abcdefghijklmnopqrstuvwxyz'", 1);
    assert_eq!(guest.output.console, "Hello\nabcdefghijklm");
}

#[test]
fn a_timer_counts_pulses_on_the_printers_line() {
    let body = "
        move.b  #20,$bfd600
        move.b  #0,$bfd700
        move.b  #$31,$bfdf00
        move.b  #2,$bfd200
        rept    7
        bclr    #1,$bfd000
        bset    #1,$bfd000
        endr
        line    $80
        report.b $bfd600";
    assert_eq!(rig::reports(body), [13]);
}

#[test]
fn the_event_counters_tick_a_little_after_their_sync_pulses() {
    let line_of_tick = |counter: &str, line: &str| {
        rig::reports(&format!(
            " line $10\n line {line}\n moveq #20,d0\n dbf d0,*\n move.b #0,{counter}
.wait: tst.b {counter}\n beq.s .wait\n report.b vhposr(a5)"
        ))
    };
    assert_eq!(line_of_tick("$bfe801", "$f0"), [5]);
    assert_eq!(line_of_tick("$bfd800", "$70"), [0x72]);
}

#[test]
fn a_slow_carry_rings_the_alarm_of_the_count_without_it() {
    let rings = |alarm: u32| {
        let set = |count: u32| {
            let [_, high, middle, low] = count.to_be_bytes();
            format!(" move.b #{high},$bfda00\n move.b #{middle},$bfd900\n move.b #{low},$bfd800")
        };
        let body = format!(
            " line $30\n move.b #$80,$bfdf00\n{}\n move.b #0,$bfdf00\n{}
 tst.b $bfdd00\n line $40\n report.b $bfdd00",
            set(alarm),
            set(0x2FFD)
        );
        rig::reports(&body)[0] & 4 != 0
    };
    assert_eq!([0x3000, 0x2000, 0x1000, 0x2F00].map(rings), [true, true, false, false]);
}

#[test]
fn the_custom_registers_show_through_where_there_is_no_slow_ram() {
    for (address, is_mirror) in [(0xC8_0000, true), (0xDB_FE00, true), (0xDC_0000, false)] {
        let body = format!(" move.w #$8002,{address}+intena\n report.w intenar(a5)");
        assert_eq!(rig::reports(&body), [u32::from(is_mirror) * 2], "${address:X}");
    }
}

#[test]
fn reading_a_write_only_register_writes_it_with_what_was_on_the_bus() {
    // The last word on the bus is the opcode of the next instruction: MOVEQ #3,D0 is $7003.
    let body = " move.w #$8007,intena(a5)\n clr.w intena(a5)\n moveq #3,d0\n report.w intenar(a5)";
    assert_eq!(rig::reports(body), [4]);
}

use trap15_machine::{Event, Key, Machine, MouseButton, Pace, Probes, Stop};

use crate::rig::{Rig, WHITE, press, release};

const READ_LINE: &str = "MOVEQ #-1,D1 | LEA line,A1 | TASK 2 | SIMHALT | line: DS.B 81";

#[test]
fn a_line_is_edited_echoed_and_stored() {
    let mut rig = Rig::new(READ_LINE).typed("\x08héx\x08y\r").finish();
    assert_eq!((rig.d(1), rig.bytes("line", 4)), (3, b"h\xE9y\0".to_vec()));
    assert_eq!(rig.output.console, "héy\n");
}

#[test]
fn the_eightieth_key_ends_a_line() {
    assert_eq!(Rig::new(READ_LINE).typed(&"x".repeat(80)).finish().d(1), 79);
}

#[test]
fn numbers_are_read_up_to_the_first_other_character() {
    for (line, number) in
        [("42", 42), ("  -17x9", -17), ("+5", 5), ("", 0), ("$10", 0), ("4294967297", 1)]
    {
        assert_eq!(
            Rig::new("TASK 4").typed(line).typed("\r").finish().d(1) as i32,
            number,
            "{line}"
        );
    }
}

#[test]
fn a_prompt_is_printed_once_however_long_the_wait() {
    let mut rig = Rig::new("LEA text,A1 | TASK 18 | SIMHALT | text: DC.B 'n? ',0");
    for character in "12\r".chars() {
        assert_eq!((rig.frames(2), rig.machine.pace()), (Stop::Reached, Pace::AwaitingInput));
        rig.apply(&[Event::Character(character)]);
    }
    let rig = rig.finish();
    assert_eq!((rig.d(1), rig.output.console.as_str()), (12, "n? 12\n"));
}

#[test]
fn characters_are_checked_for_read_and_echoed() {
    let source = "TASK 7 | MOVE.B D1,D5 | TASK 5 | MOVE.B D1,D6 | CLR.B D1 | TASK 12 | TASK 5 | MOVE.B D1,D7 | TASK 7";
    let rig = Rig::new(source).typed("\rq").finish();
    assert_eq!([5, 6, 7, 1].map(|number| rig.d(number)), [1, 13, 'q'.into(), 0]);
    assert_eq!(rig.output.console, "\n");
}

#[test]
fn the_prompt_and_the_line_feed_can_be_turned_off() {
    let mut rig = Rig::new("TASK 5 | MOVEQ #0,D1 | TASK 16 | MOVEQ #2,D1 | TASK 16 | TASK 5");
    rig.frames(1);
    assert_eq!(rig.bounds_of(WHITE), [0, 13, 7, 14]);
    let mut rig = rig.typed("\r");
    rig.frames(1);
    assert_eq!(rig.pixels_of(WHITE), []);
    assert_eq!(rig.typed("\r").finish().output.console, "\n");
}

#[test]
fn type_ahead_from_keys_is_one_character() {
    let typing = [press(Key::A), Event::Character('a'), press(Key::B), Event::Character('b')];
    let rig = Rig::new("TASK 5 | MOVE.B D1,D5 | TASK 7").with(&typing).finish();
    assert_eq!((rig.d(5), rig.d(1)), ('b'.into(), 0));
}

#[test]
fn each_request_for_a_character_is_reported_once() {
    let mut rig = Rig::new("TASK 7 | TASK 5");
    rig.machine.set_probes(&Probes { character_requests: true, ..Probes::default() });
    assert_eq!(rig.frames(1), Stop::WantsCharacter { blocking: false });
    assert_eq!(rig.frames(1), Stop::WantsCharacter { blocking: true });
    assert_eq!(rig.frames(1), Stop::Reached);
}

#[test]
fn several_keys_are_seen_at_once() {
    let source = "MOVE.L #$25411070,D1 | TASK 19 | MOVE.L D1,D5 | CLR.L D1 | TASK 19";
    let keys = [press(Key::Left), press(Key::RightShift), press(Key::F1), release(Key::Digit7)];
    let rig = Rig::new(source).with(&keys).finish();
    assert_eq!((rig.d(5), rig.d(1)), (0xFF00_FFFF, 0x0037_0070));
}

#[test]
fn a_tap_is_held_until_seen_but_not_for_ever() {
    let tap = [press(Key::Space), release(Key::Space)];
    let poll = "MOVEQ #32,D1 | TASK 19";
    let rig = Rig::new(&format!("{poll} | MOVE.L D1,D5 | {poll}")).with(&tap).finish();
    assert_eq!((rig.d(5), rig.d(1)), (0xFF, 0));
    assert_eq!(Rig::new(&format!("MOVEQ #100,D1 | TASK 23 | {poll}")).with(&tap).finish().d(1), 0);
}

#[test]
fn the_mouse_is_read_now_and_at_its_last_clicks() {
    let button = |down| Event::MouseButton { button: MouseButton::Right, down };
    let at = |x, y| Event::MouseMove { x, y };
    let events = [press(Key::LeftShift), at(1, 2), button(true), at(3, 4), button(false), at(5, 6)];
    for (which, flags, place) in
        [(0, 0x12, 0x6_0005), (1, 0x10, 0x4_0003), (2, 0x12, 0x2_0001), (3, 0, 3)]
    {
        let rig = Rig::new(&format!("MOVEQ #{which},D1 | TASK 61")).with(&events).finish();
        assert_eq!((rig.d(0), rig.d(1)), (flags, place));
    }
    let double_click = [button(true), button(false), button(true)];
    assert_eq!(Rig::new("TASK 61").with(&double_click).finish().d(0), 0x0A);
}

#[test]
fn keys_and_the_mouse_interrupt_for_the_chosen_events() {
    let mut rig = Rig::new(
        "MOVE.L #key,$68 | MOVE.L #mouse,$6C | MOVE.W #$0202,D1 | TASK 62 | MOVE.W #$0305,D1 | TASK 60
         idle: BRA idle | key: ADDQ.L #1,D5 | RTE | mouse: ADDQ.L #1,D6 | RTE",
    );
    let button = |down| Event::MouseButton { button: MouseButton::Left, down };
    rig.frames(1);
    for event in [
        press(Key::A),
        release(Key::A),
        button(true),
        button(false),
        Event::MouseMove { x: 1, y: 1 },
    ] {
        rig.apply(&[event]);
        rig.frames(1);
    }
    assert_eq!((rig.d(5), rig.d(6)), (1, 2));
}

#[test]
fn a_line_holds_control_codes_that_the_transcript_leaves_out() {
    let source = "LEA line,A1 | TASK 2 | SIMHALT | line: DS.B 80";
    let mut rig = Rig::new(source).typed("a\x1B\x01b\r").finish();
    assert_eq!(rig.bytes("line", 5), b"a\x1B\x01b\0");
    assert_eq!(rig.output.console, "ab\n");
}

use trap15_easy68k::Options;
use trap15_machine::{HostReply, HostRequest, Machine};

use crate::rig::{Rig, WHITE, run};

#[test]
fn tasks_print_what_they_should() {
    for (statements, expected) in [
        ("MOVEQ #3,D1 | TASK 0", "Caf\n"),
        ("MOVEQ #99,D1 | TASK 1", "Café €"),
        ("MOVEQ #0,D1 | TASK 1", ""),
        ("TASK 13", "Café €\n"),
        ("TASK 14 | TASK 14", "Café €Café €"),
        ("MOVE.L #$1241,D1 | TASK 6", "A"),
        ("MOVE.L #$80000000,D1 | TASK 3", "-2147483648"),
        ("MOVEQ #-5,D1 | TASK 17", "Café €-5"),
        ("MOVEQ #-1,D1 | MOVEQ #16,D2 | TASK 15", "FFFFFFFF"),
        ("MOVEQ #0,D1 | MOVEQ #2,D2 | TASK 15", "0"),
        ("MOVEQ #71,D1 | MOVEQ #36,D2 | TASK 15 | MOVEQ #37,D2 | TASK 15", "1Z"),
        ("MOVEQ #-7,D1 | MOVEQ #4,D2 | TASK 20 | MOVEQ #-4,D2 | TASK 20", "  -7-7  "),
        ("MOVEQ #123,D1 | MOVEQ #2,D2 | TASK 20", "123"),
        ("MOVEQ #13,D1 | TASK 6 | MOVEQ #10,D1 | TASK 6 | MOVEQ #1,D1 | TASK 6", "\n"),
    ] {
        let rig =
            run(&format!("LEA text,A1 | {statements} | SIMHALT | text: DC.B 'Caf',$E9,' ',$80,0"));
        assert_eq!(rig.output.console, expected, "{statements}");
    }
}

#[test]
fn a_counted_string_stops_at_255_characters() {
    let rig = run("LEA text,A1 | MOVE.W #300,D1 | TASK 1 | SIMHALT | text: DCB.B 300,'x'");
    assert_eq!(rig.output.console.len(), 255);
}

#[test]
fn a_string_with_no_zero_is_explained() {
    let mut rig = Rig::new("LEA text,A1 | TASK 14 | SIMHALT | text: DC.B 'Hello'");
    assert_eq!(rig.fault().title, "String with no end");
}

#[test]
fn control_codes_move_the_cursor() {
    for (codes, column, row) in [
        ("'ab',8", 1, 0),
        ("8,8", 0, 0),
        ("'a',9", 6, 0),
        ("'ab',10", 2, 1),
        ("'ab',11,13", 0, 4),
        ("'ab',10,12", 0, 0),
    ] {
        let rig = run(&format!(
            "LEA text,A1 | TASK 14 | MOVE.W #$FF,D1 | TASK 11 | SIMHALT | text: DC.B {codes},0"
        ));
        assert_eq!(rig.d(1), column << 8 | row, "{codes}");
    }
}

const BLUE_SPACE: &str = "MOVE.L #$FF0000,D1 | TASK 81 | MOVEQ #32,D1 | TASK 6";

#[test]
fn a_character_fills_its_cell_with_the_fill_colour() {
    let mut rig = run(&format!("MOVE.W #$0302,D1 | TASK 11 | {BLUE_SPACE}"));
    assert_eq!(rig.bounds_of(0xFF0000), [24, 30, 31, 44]);
}

#[test]
fn clearing_makes_the_window_black() {
    let mut rig =
        run(&format!("{BLUE_SPACE} | MOVE.W #$FF00,D1 | TASK 11 | MOVEQ #0,D1 | TASK 22"));
    assert_eq!(rig.pixels_of(0).len(), 640 * 480);
    assert_eq!(rig.d(1), 32);
}

#[test]
fn a_row_below_the_window_scrolls_once() {
    let mut rig = run(&format!(
        "MOVE.W #5,D1 | TASK 11 | {BLUE_SPACE} | MOVE.W #100,D1 | TASK 11 | MOVE.W #$FF,D1 | TASK 11"
    ));
    assert_eq!((rig.bounds_of(0xFF0000), rig.d(1) as u16), ([0, 60, 7, 74], 31));
}

#[test]
fn scrolled_text_equals_text_printed_in_place() {
    let lines = |first: u32| {
        run(&format!(
            "MOVE.L #{first},D1 | next: TASK 3 | MOVEQ #0,D2 | EXG D1,D2 | TASK 0 | EXG D1,D2
             ADDQ.L #1,D1 | CMP.L #100,D1 | BNE next | MOVE.L #30<<16+1,D1 | TASK 22"
        ))
    };
    let (mut scrolled, mut in_place) = (lines(0), lines(69));
    assert!(scrolled.machine.picture().pixels == in_place.machine.picture().pixels);
    assert_eq!(scrolled.d(1) as u8, b'9');
}

#[test]
fn fonts_have_the_cell_sizes_of_windows() {
    for (font, width, height) in [
        (0x0000_0000, 8, 15),
        (0x0112_0000, 16, 30),
        (0x0012_0000, 16, 30),
        (0x020F_0000, 12, 20),
        (0x030A_0000, 8, 16),
        (0x0312_0001, 14, 27),
        (0x0408_0000, 7, 11),
        (0x040B_0002, 9, 15),
        (0x0412_0000, 14, 24),
        (0x060B_0004, 8, 18),
        (0x0612_0008, 13, 28),
        (0x070C_0000, 12, 16),
    ] {
        let mut rig = run(&format!(
            "MOVE.L #$FFFFFF,D1 | MOVE.L #{font},D2 | TASK 21 | MOVE.L #$FF0000,D1 | TASK 81
             MOVEQ #'H',D1 | TASK 6 | MOVEQ #32,D1 | TASK 6"
        ));
        assert_eq!(rig.bounds_of(0xFF0000), [0, 0, 2 * width - 1, height - 1], "{font:08X}");
        assert!(rig.pixels_of(WHITE).len() >= 5, "{font:08X}");
    }
}

#[test]
fn only_the_highest_style_bit_counts() {
    let drawn = |style: u32| {
        run(&format!("MOVEQ #9,D1 | MOVEQ #{style},D2 | TASK 21 | MOVEQ #'H',D1 | TASK 6"))
            .pixels_of(9)
    };
    let styles = [0, 1, 2, 4, 8].map(drawn);
    assert!((1..5).all(|index| !styles[..index].contains(&styles[index])));
    assert_eq!(drawn(7), styles[3]);
}

#[test]
fn a_block_scrolls_in_each_direction() {
    for (direction, column, row) in [(0, 2, 1), (1, 2, 3), (2, 1, 2), (3, 3, 2)] {
        let mut rig = run(&format!(
            "MOVE.L #$FF0000,D1 | TASK 81 | MOVE.W #$0202,D1 | TASK 11 | MOVEQ #'.',D1 | TASK 6
             MOVE.L #$10001,D1 | MOVE.L #$30003,D2 | MOVEQ #{direction},D3 | TASK 25
             MOVE.L #{row}<<16+{column},D1 | TASK 22"
        ));
        assert_eq!(rig.d(1) as u8, b'.');
        assert_eq!(rig.bounds_of(0xFF0000), [8 * column, 15 * row, 8 * column + 7, 15 * row + 14]);
    }
}

#[test]
fn printing_goes_to_the_host() {
    let rig = Rig::new("LEA text,A1 | TASK 10 | SIMHALT | text: DC.B 'a',13,10,'b',12,0");
    let rig = rig.replying([HostReply::Done]).finish();
    assert_eq!(rig.requests, [HostRequest::Print { text: "a\nb\x0C".to_owned() }]);
}

fn wrapping(statements: &str) -> Rig {
    Rig::new(statements).with_options(Options { wrap: true, ..Options::default() })
}

#[test]
fn wrapped_text_goes_on_in_the_next_row_but_stays_one_line_in_the_transcript() {
    const CURSOR: &str = "MOVE.W #$FF,D1 | TASK 11 | SIMHALT";
    for (length, cursor) in
        [(79, 0x0001), (80, 0x0002), (81, 0x0002), (200, 0x0003), (4000, 0x001F)]
    {
        let source =
            format!("LEA text,A1 | TASK 13 | {CURSOR} | text: DCB.B {length},'x' | DC.B 0");
        let rig = wrapping(&source).finish();
        assert_eq!((rig.d(1), rig.output.console.len()), (cursor, length + 1));
    }
}

#[test]
fn backspace_follows_typed_text_back_over_a_wrap() {
    let source = "MOVE.W #$4E00,D1 | TASK 11 | LEA line,A1 | TASK 2 | SIMHALT | line: DS.B 80";
    let mut corrected = wrapping(source).typed("abcd\x08\x08\x08\r").finish();
    let mut plain = wrapping(source).typed("a\r").finish();
    assert_eq!(corrected.pixels_of(WHITE), plain.pixels_of(WHITE));
}

#[test]
fn the_cursor_wraps_however_it_passes_the_edge() {
    for (statements, cursor) in [
        ("MOVE.W #$4F03,D1 | TASK 11 | MOVEQ #'x',D1 | TASK 6", 0x0004),
        ("MOVE.W #$4C03,D1 | TASK 11 | MOVEQ #9,D1 | TASK 6", 0x0004),
        ("MOVE.W #$4F03,D1 | TASK 11 | TASK 5", 0x0004),
        ("MOVE.W #$4F03,D1 | TASK 11 | TASK 4", 0x0005),
        ("MOVE.W #$5009,D1 | TASK 11", 0x0001),
        ("MOVE.W #$3203,D1 | TASK 11 | MOVE.L #$01120000,D2 | TASK 21", 0x0004),
    ] {
        let rig = wrapping(&format!("{statements} | MOVE.W #$FF,D1 | TASK 11")).typed("1\r");
        assert_eq!(rig.finish().d(1), cursor, "{statements}");
    }
}

#[test]
fn a_larger_font_keeps_the_cursor_in_the_window() {
    let mut rig = run("MOVE.W #$0519,D1 | TASK 11 | MOVE.L #$FFFFFF,D1 | MOVE.L #$01120000,D2
        TASK 21 | MOVE.W #$FF,D1 | TASK 11 | MOVE.W D1,D5 | MOVEQ #'x',D1 | TASK 6");
    assert_eq!(rig.d(5), 0x050F);
    assert!((450..480).contains(&rig.bounds_of(WHITE)[1]));
}

#[test]
fn the_column_that_is_read_stops_at_255() {
    let source = "LEA text,A1 | TASK 14 | MOVE.W #$FF,D1 | TASK 11 | SIMHALT
        text: DCB.B 300,'x' | DC.B 0";
    assert_eq!(run(source).d(1), 0xFF00);
}

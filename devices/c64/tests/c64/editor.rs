//! The screen editor.

use trap15_machine::{Event, Machine};

use crate::Rig;

/// Prints the bytes that follow, and stays in a loop.
fn printing(bytes: &str) -> Rig {
    let mut rig = Rig::new(&format!(
        " ldx #0\n- lda text,x : beq + : jsr $ffd2 : inx : bne -\n+ jmp *\ntext !text $93, {bytes}, 0"
    ));
    rig.frames(40);
    rig
}

#[test]
fn control_codes_move_the_cursor_and_change_the_ink() {
    let mut rig =
        printing(r#""ABC", $9d, $9d, $14, $11, $1c, $12, "D", $92, "E", $13, $1d, $94, "F""#);
    assert_eq!(rig.text_row(0), "BFC");
    assert_eq!(rig.bytes(0x0428), [0x84, 0x05]);
    assert_eq!(rig.byte(0xD828) & 0x0F, 2);
    assert_eq!(rig.output().console, "ABCDEF");
}

#[test]
fn the_screen_wraps_and_scrolls() {
    let lines: Vec<String> = (0..26).map(|number| format!("\"{number}\", 13")).collect();
    let mut rig = printing(&format!("{}, \"{}YZ\"", lines.join(", "), "X".repeat(39)));
    assert_eq!([0, 22, 24].map(|row| rig.text_row(row)), ["3", "25", "Z"]);
}

#[test]
fn the_transcript_follows_the_character_set() {
    assert_eq!(printing(r#""A", $d3, $5c, 13, 14, "A", $d3"#).output().console, "A♥£\naS");
}

/// The cursor's column in its line, the line's last column, and the cursor's row.
fn cursor(rig: &mut Rig) -> [u8; 3] {
    [0xD3, 0xD5, 0xD6].map(|address| rig.byte(address))
}

#[test]
fn two_rows_that_text_has_joined_are_one_line() {
    let long = format!("\"{}\"", "A".repeat(45));
    for (codes, expected) in [
        ("$12", [45, 79, 1]),
        ("$91", [5, 79, 0]),
        ("$13, $11", [40, 79, 1]),
        ("$13, 13", [0, 39, 2]),
        ("$11", [5, 39, 2]),
        ("13, $9d", [79, 79, 1]),
        ("13, $91", [40, 79, 1]),
        ("$9d, $9d, $9d, $9d, $9d, $9d", [39, 79, 0]),
        (&long, [10, 39, 2]),
    ] {
        assert_eq!(cursor(&mut printing(&format!("{long}, {codes}"))), expected, "{codes}");
    }
}

#[test]
fn deleting_and_inserting_move_the_whole_line() {
    let mut rig = printing(&format!("\"{}BC\", $13, $1d, $14", "A".repeat(39)));
    assert_eq!((rig.text_row(0), rig.text_row(1)), ("A".repeat(38) + "BC", String::new()));

    // The line is full, so a row is put in below it. A control code shows in the opened place.
    let full = format!("13, \"NEXT\", $13, \"{}\"", "A".repeat(39));
    let mut rig = printing(&format!("{full}, $13, $94, $94, $1c, \"B\", $1c, \"C\""));
    assert_eq!(rig.bytes(0x0400), [0x9C, 2, 3, 1]);
    assert_eq!([1, 2].map(|row| rig.text_row(row)), ["A", "NEXT"]);
}

#[test]
fn the_screen_scrolls_by_a_whole_line() {
    let mut rig = printing(&format!("\"{}\", 13, \"B\"{}", "A".repeat(45), ", 13".repeat(23)));
    assert_eq!((rig.text_row(0), cursor(&mut rig)), ("B".into(), [0, 39, 23]));
}

#[test]
fn a_typed_line_pushes_the_rows_below_down_and_a_printed_one_does_not() {
    let start = " jsr $e544 : lda #'X' : sta $0428 + 9\n";
    let mut printed =
        Rig::new(&format!("{start} ldx #41\n- lda #'A' : jsr $ffd2 : dex : bne - : jmp *"));
    assert_eq!(printed.frames(9).text_row(1), "A        X");
    let mut typed = Rig::new(&format!("{start} jmp $ffcf"));
    (0..41).for_each(|_| typed.machine.apply(&Event::Character('a')));
    typed.frames(20);
    assert_eq!(typed.text_row(2), "         X");
}

#[test]
fn printing_follows_the_line_pointer_and_not_the_row() {
    let row_of_x = |then: &str| {
        let mut rig = Rig::new(&format!(
            " jsr $e544 : lda #5 : sta $d6 : {then} : lda #'X' : jsr $ffd2 : jmp *"
        ));
        rig.frames(5);
        (0..25).find(|&row| rig.text_row(row) == "X")
    };
    assert_eq!(["nop", "jsr $e56c", "lda #13 : jsr $ffd2"].map(row_of_x), [0, 5, 6].map(Some));
}

#[test]
fn the_editors_inner_entries_take_a_colour() {
    let mut rig = Rig::new(" lda #7 : jsr $e536 : lda #1 : ldx #2 : jsr $ea13 : jmp *");
    assert_eq!((rig.frames(5).text_row(0), rig.byte(0x0286)), ("A".into(), 7));
    assert_eq!(rig.bytes(0xD800).map(|colour| colour & 0x0F), [2, 7]);
}

#[test]
fn the_screen_can_be_read_as_a_file() {
    let mut rig = Rig::new(
        " jsr $e544 : lda #2 : sta $0401 : lda #3 : sta $99 : ldx #0
-         jsr $ffcf : sta $2000,x : inx : cmp #13 : bne - : stx $fb : jmp *",
    );
    assert_eq!((rig.frames(5).bytes(0x2000), rig.byte(0xFB)), (*b" B ", 40));
}

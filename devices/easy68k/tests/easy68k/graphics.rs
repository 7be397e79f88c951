use trap15_machine::Machine;

use crate::rig::{Rig, WHITE, run};

const RED: u32 = 0xFF;
const FILL_RED: &str = "MOVE.L #$FF,D1 | TASK 81";

fn task(number: u8, coordinates: &[i32]) -> String {
    let loads =
        (1..).zip(coordinates).map(|(register, value)| format!("MOVE.W #{value},D{register} | "));
    format!("{}TASK {number}", loads.collect::<String>())
}

fn draw(steps: &[&str]) -> Rig {
    run(&steps.join("|"))
}

#[test]
fn a_pixel_is_drawn_and_read_back() {
    let pen = "MOVE.L #$123456,D1 | TASK 80";
    let mut rig = draw(&[pen, &task(82, &[639, 479]), &task(82, &[-1, 5]), &task(83, &[639, 479])]);
    assert_eq!((rig.d(0), rig.pixels_of(0x123456)), (0x123456, vec![(639, 479)]));
    assert_eq!(draw(&[&task(83, &[640, 0])]).d(0), u32::MAX);
}

#[test]
fn a_line_includes_both_ends_and_ties_go_up() {
    for ends in [[0, 0, 4, 1], [4, 1, 0, 0]] {
        let mut rig = draw(&[&task(84, &ends)]);
        assert_eq!(rig.pixels_of(WHITE), [(0, 0), (1, 0), (2, 0), (3, 1), (4, 1)]);
    }
}

#[test]
fn the_pen_moves_with_lines() {
    let mut rig = draw(&[&task(86, &[5, 5]), &task(85, &[5, 7]), "CLR.L D1 | CLR.L D2 | TASK 96"]);
    assert_eq!((rig.d(1), rig.d(2)), (5, 7));
    assert_eq!(rig.pixels_of(WHITE), [(5, 5), (5, 6), (5, 7)]);
}

#[test]
fn an_xor_line_drawn_twice_leaves_its_end() {
    let line = task(84, &[10, 10, 50, 30]);
    assert_eq!(draw(&[&task(92, &[14]), &line, &line]).pixels_of(WHITE), [(50, 30)]);
}

#[test]
fn a_rectangle_includes_all_four_edges() {
    let mut rig = draw(&[FILL_RED, &task(87, &[19, 19, 10, 10])]);
    assert_eq!((rig.bounds_of(WHITE), rig.pixels_of(WHITE).len()), ([10, 10, 19, 19], 36));
    assert_eq!((rig.bounds_of(RED), rig.pixels_of(RED).len()), ([11, 11, 18, 18], 64));
    let mut hollow = draw(&[FILL_RED, &task(90, &[10, 10, 19, 19])]);
    assert_eq!((hollow.pixels_of(WHITE).len(), hollow.pixels_of(RED).len()), (36, 0));
}

#[test]
fn an_ellipse_touches_its_box_and_holds_a_flood() {
    for (right, bottom, width) in
        [(300, 200, 1), (113, 107, 1), (600, 104, 1), (105, 400, 1), (201, 160, 5)]
    {
        let (pen, area) = (task(93, &[width]), [100, 100, right, bottom]);
        let flood = task(89, &[(100 + right) / 2, (100 + bottom) / 2]);
        let mut flooded = draw(&[FILL_RED, &pen, &task(91, &area), &flood]);
        let mut filled = draw(&[FILL_RED, &pen, &task(88, &area)]);
        let reach = width / 2;
        let bounds =
            [100 - reach, 100 - reach, right + reach, bottom + reach].map(|edge| edge as u32);
        assert_eq!(filled.bounds_of(WHITE), bounds);
        assert_eq!(flooded.pixels_of(RED), filled.pixels_of(RED));
        assert_eq!(filled.pixel(bounds[0], bounds[1]), 0);
    }
}

#[test]
fn a_flood_goes_round_corners_and_not_through_diagonals() {
    let wall = task(84, &[100, 0, 0, 100]);
    let mut rig =
        draw(&[FILL_RED, &wall, &task(90, &[200, 200, 209, 209]), &task(89, &[639, 479])]);
    assert_eq!(rig.pixels_of(0).len(), 100 * 101 / 2 + 64);
}

#[test]
fn wide_pens_are_centred_with_round_ends() {
    let mut line = draw(&[&task(93, &[9]), &task(84, &[50, 50, 90, 50])]);
    assert_eq!((line.bounds_of(WHITE), line.pixel(46, 46)), ([46, 46, 94, 54], 0));
    let mut frame = draw(&[FILL_RED, &task(93, &[9]), &task(87, &[50, 50, 90, 90])]);
    assert_eq!((frame.bounds_of(WHITE), frame.pixel(46, 46)), ([46, 46, 94, 94], 0));
    assert_eq!(frame.bounds_of(RED), [55, 55, 85, 85]);
}

#[test]
fn shapes_paint_each_pixel_once() {
    for (number, width) in [(84, 7), (87, 1), (87, 6), (88, 1), (88, 8), (90, 3), (91, 4)] {
        let shape = [
            &task(93, &[width])[..],
            "MOVE.L #$FFFFFF,D1 | TASK 81",
            &task(number, &[20, 30, 75, 61]),
        ]
        .join("|");
        let inverted = draw(&[&task(92, &[3]), &shape]).pixels_of(WHITE);
        assert_eq!(inverted, draw(&[&shape]).pixels_of(WHITE), "task {number}");
    }
}

#[test]
fn the_sixteen_modes_combine_bit_by_bit() {
    // With the colour 1100 over the pixel 1010, the result is the mode's truth table.
    let tables = [0, 15, 10, 5, 12, 3, 13, 4, 11, 2, 14, 1, 8, 7, 6, 9];
    for (mode, table) in (0..).zip(tables) {
        let under = ["MOVEQ #%1010,D1 | TASK 80", &task(82, &[0, 0])].join("|");
        let over = ["MOVEQ #%1100,D1 | TASK 80", &task(90, &[0, 0, 5, 5])].join("|");
        assert_eq!(
            draw(&[&under, &task(92, &[mode]), &over]).pixel(0, 0) & 15,
            table,
            "mode {mode}"
        );
    }
}

#[test]
fn two_buffers_hide_drawing_until_it_is_copied() {
    let steps = [
        &task(82, &[0, 0])[..],
        &task(92, &[17]),
        &task(82, &[1, 0]),
        "SIMHALT | TASK 94",
        &task(82, &[2, 0]),
        "SIMHALT",
        &task(92, &[16]),
    ];
    let mut rig = draw(&steps);
    assert_eq!(rig.pixels_of(WHITE).len(), 1);
    let mut rig = rig.resume();
    assert_eq!(rig.pixels_of(WHITE).len(), 2);
    assert_eq!(rig.resume().pixels_of(WHITE).len(), 3);
}

#[test]
fn text_at_a_pixel_leaves_the_cursor_and_moves_the_pen() {
    let cursor =
        "TASK 96 | MOVE.W D1,D5 | MOVE.W #$FF,D1 | TASK 11 | SIMHALT | text: DC.B 'a',10,0";
    let mut rig = draw(&[FILL_RED, "LEA text,A1", &task(95, &[-3, 7]), cursor]);
    assert_eq!((rig.bounds_of(RED), rig.d(5), rig.d(1)), ([0, 7, 12, 21], 13, 0));
    assert_eq!(rig.output.console, "");
}

#[test]
fn the_window_is_resized_within_limits() {
    for (asked, size) in
        [(0x0320_0258, (800, 600)), (0x0064_0064, (640, 480)), (u32::MAX, (3840, 2160))]
    {
        let mut rig = run(&format!("MOVE.L #{asked},D1 | TASK 33 | CLR.L D1 | TASK 33"));
        assert_eq!(rig.d(1), size.0 << 16 | size.1);
        let picture = rig.machine.picture();
        assert_eq!((picture.width, picture.height), size);
    }
    assert_eq!(run("MOVEQ #2,D1 | TASK 33").panes(), [trap15_machine::RequestedPane::FullScreen]);
}

#[test]
fn the_top_byte_of_a_colour_can_make_it_an_index() {
    for (colour, seen) in
        [(0x0212_3456, 0x12_3456), (0x0100_000D, RED), (0x7F12_3456, 0), (0xFF00_0005_u32, WHITE)]
    {
        let rig = run(&format!("MOVE.L #${colour:X},D1 | TASK 80 | CLR.L D1 | TASK 82 | TASK 83"));
        assert_eq!(rig.d(0), seen, "{colour:X}");
    }
}

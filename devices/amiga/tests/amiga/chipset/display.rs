//! Bitplanes and the display modes.

use trap15_amiga::{Config, Video};
use trap15_machine::{Machine, Until};

use super::rig::{self, Guest, display, point};

/// Each plane shows its own word over and over: the pattern of a truth table.
const TABLE: &str =
    "dcb.w 40,$5555\n dcb.w 40,$3333\n dcb.w 40,$0f0f\n dcb.w 40,$00ff\n dcb.w 40,0\n dcb.w 40,-1";
const OFF: u32 = 320;
const ON: u32 = 400;

fn first_line(mode: &str, planes: &[u32], settings: &str, data: &str) -> Guest {
    let list =
        format!("{}bplcon0,{mode}\n{settings}\n$2d01,$fffe,bplcon0,$200", point("bplpt", planes));
    display(&list, data)
}

#[test]
fn planes_choose_the_colour_inside_the_window() {
    let mut guest = first_line("$4200", &[0, 80, 160, 240], "", TABLE);
    assert_eq!(guest.pixels(0x2C, 0x81, 16), (0..16).collect::<Vec<_>>());
    assert_eq!(guest.pixels(0x2C, 0x1BF, 3), [14, 15, 0]);
    assert_eq!(guest.edges(0x2B), []);
}

#[test]
fn high_resolution_has_two_pixels_for_one() {
    let mut guest = first_line("$c200", &[0, 80, 160, 240], "ddfstrt,$3c,ddfstop,$d4", TABLE);
    assert_eq!(guest.hires_pixels(0x2C, 0x81, 16), (0..16).collect::<Vec<_>>());
    assert_eq!(guest.hires_pixels(0x2C, 0x1C0, 3), [14, 15, 0]);
}

#[test]
fn the_sixth_plane_halves_the_brightness() {
    let mut guest = first_line("$6200", &[0, 80, 160, 240, OFF, ON], "", TABLE);
    assert_eq!(guest.pixels(0x2C, 0x81, 16), (0..16).map(|n| n / 2).collect::<Vec<_>>());
}

#[test]
fn hold_and_modify_changes_one_component_at_a_time() {
    // Colour 3, red 15, green 1, blue 0, colour 0.
    let data = "dc.w $e000,0,$c000,0,$4000,0,$4000,0,$3000,0,$6000,0";
    let mut guest = first_line("$6a00", &[0, 4, 8, 12, 16, 20], "", data);
    assert_eq!(guest.pixels(0x2C, 0x81, 5), [0x003, 0xF03, 0xF13, 0xF10, 0]);
}

#[test]
fn hold_and_modify_builds_on_pixels_from_under_the_border_or_from_before_it_was_on() {
    // Colour 3, and then "red 15" for the rest of the word.
    let data = "dc.w $ffff,0,$ffff,0,$7fff,0,$7fff,0,0,0,$7fff,0";
    let planes = [0, 4, 8, 12, 16, 20];
    let mut guest = first_line("$6a00", &planes, "diwstrt,$2c85", data);
    assert_eq!(guest.pixels(0x2C, 0x84, 2), [0, 0xF03]);

    // Without HAM the same pixels are colour 15 at half brightness.
    let list = rig::point("bplpt", &planes) + "bplcon0,$6200,$2c3f,$fffe,bplcon0,$6a00";
    let pixels = display(&list, data).pixels(0x2C, 0x82, 15);
    assert_eq!((pixels[0], pixels[14]), (0x007, 0xF07));
}

#[test]
fn either_playfield_can_be_in_front() {
    for (priorities, both) in [("0", 1), ("$40", 9)] {
        let mut guest = first_line("$2600", &[0, 80], &format!("bplcon2,{priorities}"), TABLE);
        assert_eq!(guest.pixels(0x2C, 0x81, 4), [0, 1, 9, both]);
    }
}

#[test]
fn odd_and_even_planes_scroll_apart() {
    let mut guest = first_line("$2200", &[0, 0], "bplcon1,$93", "dc.w $8000");
    assert_eq!(guest.edges(0x2C), [(0x84, 1), (0x85, 0), (0x8A, 2), (0x8B, 0)]);
}

#[test]
fn overscan_reaches_both_edges_of_the_picture() {
    let settings = "diwstrt,$2c5c,diwstop,$2cd8,ddfstrt,$20,ddfstop,$d8";
    let mut guest = first_line("$1200", &[ON], settings, TABLE);
    assert_eq!(guest.pixels(0x2C, 0x5C, 1), [1]);
    assert_eq!(guest.edges(0x2C), [(0x1D1, 0)]);
}

#[test]
fn a_negative_modulo_repeats_the_line() {
    let mut guest = display(&(point("bplpt", &[0]) + "bplcon0,$1200,bpl1mod,-40"), "dc.w $8000");
    assert_eq!(guest.edges(0x12B), [(0x81, 1), (0x82, 0)]);
    assert_eq!(guest.edges(0x12C), []);
}

#[test]
fn a_missed_stop_fetches_on_to_the_hard_wired_one() {
    let list = point("bplpt", &[0]) + "bplcon0,$1200,ddfstop,$38";
    let mut guest = display(&list, "dcb.w 21,0\n dc.w $8000");
    assert_eq!(guest.edges(0x2D), [(0x81, 1), (0x82, 0)]);
}

#[test]
fn planes_turned_off_in_mid_line_finish_their_word() {
    let mut guest = first_line("$1200", &[ON], "$2c7f,$fffe,bplcon0,$200", TABLE);
    assert_eq!(guest.edges(0x2C), [(0x81, 1), (0x111, 0)]);
}

#[test]
fn a_pointer_written_just_before_its_fetch_is_lost() {
    for (wait, edges) in [("$2c43", vec![(0x91, 1), (0x1C1, 0)]), ("$2c45", vec![])] {
        let settings = format!("{wait},$fffe,bplpt+2,{ON}");
        assert_eq!(first_line("$1200", &[OFF], &settings, TABLE).edges(0x2C), edges);
    }
}

#[test]
fn a_word_written_after_its_fetch_shows_only_in_the_next_frame() {
    let body = "
        move.w  #$fff,color+2(a5)
        move.l  #$2c812cc1,diwstrt(a5)
        move.l  #$003800d0,ddfstrt(a5)
        move.l  #SCRATCH,bplpt(a5)
        move.w  #$1200,bplcon0(a5)
        move.w  #$8300,dmacon(a5)
        line    $2c
.wait:  cmp.b   #$60,vhposr+1(a5)
        bcs.s   .wait
        move.w  #-1,SCRATCH
        move.w  #-1,SCRATCH+38";
    assert_eq!(rig::run(body, "", 1).edges(0x2C), [(0x1B1, 0xFFF), (0x1C1, 0)]);
}

#[test]
fn interlace_weaves_a_long_and_a_short_frame() {
    let body = "
        move.w  #$0204,bplcon0(a5)
.frame: move.w  vposr(a5),d0
        lsr.w   #8,d0
        move.w  d0,color(a5)
        bra.s   .frame";
    let mut guest = rig::run(body, "", 4);
    assert_eq!([guest.row(100)[0], guest.row(101)[0]], [0x080, 0]);
    let before = guest.amiga.progress().cycles;
    guest.run(2);
    assert!((guest.amiga.progress().cycles - before).abs_diff(2 * 227 * 625) < 20);
}

#[test]
fn frames_have_the_length_of_their_standard() {
    for (video, cycles, height) in [(Video::Pal, 142_102, 572), (Video::Ntsc, 119_665, 480)] {
        let config = Config { video, ..Config::default() };
        let mut amiga = Guest::with(config, &rig::source("", ""), None).unwrap().amiga;
        amiga.run(Until::frames(100));
        assert!(amiga.progress().cycles.abs_diff(100 * cycles) < 50);
        assert_eq!((amiga.ticks_per_frame(), amiga.picture().height), (cycles, height));
    }
}

#[test]
fn a_fetch_unit_that_runs_over_the_end_of_the_line_loses_its_last_word() {
    // With 41 words to a line, the mark in word 41 begins the second line.
    let list = point("bplpt", &[0]) + "bplcon0,$9200,ddfstrt,$3c,ddfstop,$d8";
    let mut guest = display(&list, "dcb.w 41,0\n dc.w $f000");
    assert_eq!(guest.hires_pixels(0x2D, 0x81, 6), [1, 1, 1, 1, 0, 0]);
}

#[test]
fn a_fetch_start_written_in_its_own_slot_starts_nothing() {
    let is_fetched = |column: u16| {
        let list = point("bplpt", &[0])
            + &format!("bplcon0,$1200,bpl1mod,-40,ddfstrt,$b0\n$2c01+{column},$fffe,ddfstrt,$60");
        display(&list, "dcb.w 20,-1").edges(0x2C).first().map(|&(x, _)| x)
    };
    assert_eq!([0x56, 0x5A, 0x5E].map(is_fetched), [Some(0xD1), None, None]);
}

#[test]
fn a_word_keeps_the_resolution_that_it_began_in() {
    for column in (0x60..0x70).step_by(2) {
        let list = point("bplpt", &[0])
            + &format!("bplcon0,$1200\n$2c01+{column},$fffe,bplcon0,$9200\n$2d01,$fffe,bplcon0,0");
        let pixels = display(&list, "dcb.w 40,$aaaa").hires_pixels(0x2C, 0x81, 400);
        let first_hires = pixels.chunks(2).position(|pair| pair[0] != pair[1]).unwrap();
        assert_eq!(first_hires % 8, 0, "column ${column:X}");
    }
}

#[test]
fn a_plane_turned_off_loses_the_word_that_waits_for_its_scroll() {
    let last_lit = |scroll: u16| {
        let list = point("bplpt", &[0])
            + &format!("bplcon0,$1200,bplcon1,{scroll}\n$2c61,$fffe,bplcon0,$0200");
        display(&list, "dcb.w 20,-1").edges(0x2C).last().unwrap().0
    };
    assert_eq!(last_lit(0) - last_lit(15), 1);
}

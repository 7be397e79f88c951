//! The copper.

use super::rig::{self, display};

#[test]
fn moves_land_eight_pixels_apart() {
    let mut guest = display("$3041,$fffe,color,$f00,color,$0f0,color,0", "");
    assert_eq!(guest.edges(0x30), [(0x84, 0xF00), (0x8C, 0x0F0), (0x94, 0)]);
}

#[test]
fn the_last_step_of_a_line_slips_by_a_slot() {
    let mut guest = display("$30d9,$fffe,color,1,color,2,color,3,color,0", "");
    assert_eq!(guest.edges(0x30), [(0x1B4, 1), (0x1BC, 2), (0x1C6, 3), (0x1CE, 0)]);
}

#[test]
fn kept_from_the_bus_to_the_end_of_a_line_it_wakes_only_in_the_next() {
    let list = rig::point("bplpt", &[0x8000; 4])
        + "ddfstop,$d8,bplcon0,$c200,color,0,$5081,$fffe,color,$f00";
    assert_eq!(display(&list, "").edges(0x50), [(0x1CE, 0xF00)]);
}

#[test]
fn six_planes_halve_its_speed() {
    let list = rig::point("bplpt", &[0; 6]) + "bplcon0,$6200,$3061,$fffe,color,1,color,0";
    let edges = display(&list, "").edges(0x30);
    assert_eq!(edges[1].0 - edges[0].0, 16);
}

#[test]
fn it_waits_past_line_255() {
    let mut guest = display("color,0,$ffdf,$fffe,$1001,$fffe,color,$f00", "");
    assert_eq!([guest.pixels(0x10F, 0x80, 1), guest.pixels(0x110, 0x80, 1)], [[0], [0xF00]]);
}

#[test]
fn skip_passes_over_a_move_once_the_beam_is_there() {
    for (wait, colour) in [("$3065", 0xF00), ("$3067", 0)] {
        let mut guest = display(&format!("color,0,{wait},$fffe,$0071,$80ff,color,$f00"), "");
        assert_eq!(guest.pixels(0x31, 0x80, 1), [colour]);
    }
}

#[test]
fn only_the_danger_bit_lets_it_reach_the_blitter() {
    for (copcon, colour) in [(0, 0x001), (2, 0x002)] {
        let body = format!(
            " move.w #{copcon},copcon(a5)\n move.l #list,cop1lc(a5)\n move.w #$8280,dmacon(a5)"
        );
        let mut guest = rig::run(&body, "list: dc.w color,1,bltcon0,0,color,2,$ffff,$fffe", 2);
        assert_eq!(guest.screen_colour(), colour);
    }
}

#[test]
fn a_jump_made_with_dma_off_happens_when_it_is_on() {
    let body = "
        move.l  #list,cop2lc(a5)
        tst.w   copjmp2(a5)
        line    $40
        move.w  #$8280,dmacon(a5)";
    let mut guest = rig::run(body, "list: dc.w color,1,$5001,$fffe,color,2,$ffff,$fffe", 1);
    assert_eq!([0x41, 0x50].map(|line| guest.pixels(line, 0x80, 1)), [[1], [2]]);
}

#[test]
fn it_can_wait_for_the_blitter() {
    let body = "
        move.w  #2,copcon(a5)
        move.l  #0,bltcon0(a5)
        move.l  #list,cop1lc(a5)
        move.w  #$82c0,dmacon(a5)";
    let list = "list: dc.w color,0,$4001,$fffe,bltsize,10*64+56,1,0,color,1,$ffff,$fffe";
    let mut guest = rig::run(body, list, 2);
    assert_eq!([0x44, 0x46].map(|line| guest.pixels(line, 0x80, 1)), [[0], [1]]);
}

#[test]
fn it_wakes_in_the_blitters_last_slot() {
    // Three slots a word, so the blit ends in an even slot and in an odd one by turns.
    let edge = |words| {
        let body = "
        move.w  #2,copcon(a5)
        move.l  #$04000000,bltcon0(a5)
        move.l  #list,cop1lc(a5)
        move.w  #$86c0,dmacon(a5)";
        let list = format!("list: dc.w color,0,$4051,$fffe,bltsize,64+{words},1,0,color,1,-1,-2");
        rig::run(body, &list, 2).edges(0x40)[0].0
    };
    assert_eq!([3, 4, 5, 6].map(edge), [0xCC, 0xD4, 0xD8, 0xE0]);
}

/// Where the beam is after a fixed run of code that starts early in line $40, while the copper runs
/// `list` and the blitter uses `channels`.
fn beam_after_code(channels: u16, list: &str, nops: u8) -> u16 {
    // A short fetch of four planes stops the processor in each line, so it starts at a known slot.
    let body = format!(
        "
        move.l  #timed,$6c
        move.w  #2,copcon(a5)
        move.l  #{channels}<<24,bltcon0(a5)
        move.l  #$2c812cc1,diwstrt(a5)
        move.l  #$00280030,ddfstrt(a5)
        move.w  #$c200,bplcon0(a5)
        move.l  #list,cop1lc(a5)
        move.w  #$c010,intena(a5)
        line    $20
        tst.w   copjmp1(a5)
        move.w  #$83c0,dmacon(a5)
        line    $3e
        dcb.w   400,$4e71
timed:  dcb.w   {nops},$4e71
        rept    60
        exg     d0,d1
        endr
        move.w  vhposr(a5),SCRATCH"
    );
    let list = format!("list: dc.w $4021,$fffe,intreq,$8010,{list},$1fe,0,-1,-2");
    rig::run(&body, &list, 2).words(rig::SCRATCH, 1)[0]
}

#[test]
fn it_wakes_even_in_a_slot_that_the_processor_takes_from_the_blitter() {
    assert_eq!(beam_after_code(6, "$40c5,$fffe,bltsize,64+8,1,0", 1), 0x412A);
}

#[test]
fn a_wait_for_a_busy_blitter_does_not_hold_the_slipped_slot() {
    let beam = |mask| beam_after_code(0, &format!("$40d7,$fffe,bltsize,64+20,$5001,{mask}"), 3);
    assert_eq!(["$7ffe", "$fffe"].map(beam), [0x412C, 0x413D]);
}

#[test]
fn woken_just_before_the_slipped_slot_it_does_not_hold_it() {
    assert_eq!(beam_after_code(4, "$40b3,$fffe,bltsize,64+12,$4081,$7ffe", 3), 0x413F);
}

//! Sprites, their priorities and collisions.

use super::rig::{self, Guest, display, point};

const CLXDAT: u32 = 0xDF_F00E;

/// The sprites are at these offsets into `data`, after 40 bytes that are the plane on every line.
fn sprites(settings: &str, offsets: &[u32], plane: &str, data: &str) -> Guest {
    let offsets: Vec<_> = offsets.iter().map(|offset| offset + 40).collect();
    let list =
        point("bplpt", &[0]) + &point("sprpt", &offsets) + "bplcon0,$1200,bpl1mod,-40\n" + settings;
    display(&list, &format!("dcb.w 20,{plane}\n{data}\n dc.l 0"))
}

#[test]
fn a_channel_is_used_again_further_down() {
    let data = " dc.w $4040,$4100,$a000,$6000,$5050,$5101,$8000,0";
    let mut guest = sprites("", &[0], "0", data);
    assert_eq!(guest.pixels(0x40, 0x81, 4), [0x10, 0x20, 0x30, 0]);
    assert_eq!(guest.edges(0x41), []);
    assert_eq!(guest.edges(0x50), [(0xA2, 0x10), (0xA3, 0)]);
}

#[test]
fn the_lower_sprite_is_in_front_unless_the_pair_is_attached() {
    for (control, expected) in [("$4100", [0x10, 0x10, 0x20]), ("$4180", [0x10, 0x90, 0x80])] {
        let data = format!(" dc.w $4040,$4100,$c000,0,0,0,$4040,{control},0,$6000");
        assert_eq!(sprites("", &[0, 12], "0", &data).pixels(0x40, 0x81, 3), expected);
    }
}

#[test]
fn the_playfield_and_the_border_cover_sprites() {
    let data = " dc.w $403f,$4100,$ff00,0";
    assert_eq!(sprites("", &[0], "$5555", data).pixels(0x40, 0x7F, 4), [0, 0, 0x10, 0x10]);
    assert_eq!(sprites("bplcon2,0", &[0], "$5555", data).pixels(0x40, 0x81, 2), [0x10, 1]);
    assert_eq!(sprites("", &[0], "0", " dc.w $2050,$2100,-1,-1").edges(0x20), []);
}

#[test]
fn an_early_fetch_takes_the_last_sprites_slots() {
    let data = " dc.l 0\n dc.w $4050,$4100,$8000,0";
    for (start, is_shown) in [("$38", true), ("$30", false)] {
        let mut guest = sprites(&format!("ddfstrt,{start}"), &[0, 0, 0, 0, 0, 0, 0, 4], "0", data);
        assert_eq!(guest.edges(0x40).contains(&(0xA1, 0xD0)), is_shown);
    }
}

#[test]
fn the_copper_can_move_a_sprite_within_a_line() {
    let mut guest = sprites("$4071,$fffe,spr,$4090", &[0], "0", " dc.w $4040,$4100,$8000,0");
    assert_eq!(guest.edges(0x40), [(0x81, 0x10), (0x82, 0), (0x121, 0x10), (0x122, 0)]);
}

#[test]
fn collisions_need_pixels_that_meet() {
    let collisions = |second: &str, plane| {
        let data = format!(" dc.w $4040,$4100,$8000,0,0,0,$4040,$4100,{second},0");
        sprites("clxcon,$0041", &[0, 8, 12], plane, &data).words(CLXDAT, 1)[0] & 0x0206
    };
    assert_eq!(collisions("$4000", "0"), 0);
    assert_eq!(collisions("$8000", "0"), 0x0200);
    assert_eq!(collisions("$4000", "$4000"), 0x0004);
}

#[test]
fn a_sprite_keeps_its_stop_line_through_a_blank_without_dma() {
    // The sprite covers lines $40 to $4F. It is not given its position in the frame that counts.
    for (dma_line, is_shown) in [("$48", true), ("$58", false)] {
        let body = format!(
            "
        move.l  #$2c812cc1,diwstrt(a5)
        move.l  #$003800d0,ddfstrt(a5)
        move.w  #$1200,bplcon0(a5)
        move.l  #SCRATCH,bplpt(a5)
        move.w  #0,color(a5)
        move.w  #$f00,color+34(a5)
        move.l  #$40505000,spr(a5)
        move.l  #shape,sprpt(a5)
        line    {dma_line}
        move.w  #$8320,dmacon(a5)"
        );
        let mut guest = rig::run(&body, "shape: dcb.l 256,$80000000", 1);
        let line = if is_shown { 0x4A } else { 0x5A };
        assert_eq!(guest.edges(line).contains(&(0xA1, 0xF00)), is_shown, "{dma_line}");
    }
}

#[test]
fn a_pointer_written_as_its_sprite_fetches_is_lost() {
    let colour_after_write_at = |column: u16| {
        let data = " dc.w $6080,$6400\n dcb.l 4,$ffff0000\n dc.l 0\n dcb.l 4,$0000ffff";
        let write = format!("$6001+{column},$fffe,sprpt+2,64");
        sprites(&write, &[0], "0", data).pixels(0x62, 0x104, 1)[0]
    };
    assert_eq!([0x14, 0x20].map(colour_after_write_at), [0x10, 0x20]);
}

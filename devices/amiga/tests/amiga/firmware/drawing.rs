//! graphics.library's drawing and views, and intuition.library's screens.

use trap15_amiga::Config;
use trap15_machine::{Machine, Stop};

use super::guest::{Guest, reports};

const PLANES: [u32; 2] = [0x6_0000, 0x6_1000];

/// Sets A1 to a RastPort on 32 by 8 pixels at [`PLANES`]. `with` loads D0 onwards and calls.
const CANVAS: &str = r#"
        include "intuition/screens.i"
with    macro
        movem.w .values\@(pc),d0-d7
        lea     port(pc),a1
        call    \1
        bra.s   .after\@
.values\@ dc.w  \2+0,\3+0,\4+0,\5+0,\6+0,\7+0,\8+0,\9+0
.after\@
        endm
        library graphics
        lea     bitmap(pc),a0
        with    InitBitMap,2,32,8
        with    InitRastPort
        move.l  #bitmap,rp_BitMap(a1)
        bra     go
port:   ds.b    rp_SIZEOF
bitmap: dc.l    0,0,$60000,$61000
area:   ds.b    ai_SIZEOF+50
go:
"#;

/// The pens of the first eight columns, with a space after each row, down to the last that has any.
fn drawn(body: &str) -> String {
    let mut guest = Guest::new(&format!("{CANVAS}{body}\n rts"));
    guest.finish();
    let row = |y: u32| {
        let [low, high] = PLANES.map(|plane| guest.long(plane + 4 * y) >> 24);
        let pens = (0..8).rev().map(|bit| (low >> bit & 1) + 2 * (high >> bit & 1));
        String::from_iter(pens.map(|pen| ['.', '1', '2', '3'][pen as usize])) + " "
    };
    String::from_iter((0..8).map(row)).trim_end_matches("........ ").trim_end().into()
}

#[test]
fn pens_modes_and_patterns_decide_what_is_drawn() {
    for (body, picture) in [
        (" with SetAPen,2\n with RectFill,1,0,3,1\n with WritePixel,7,1", ".222.... .222...2"),
        (" with SetRast,1\n with SetRast,0\n with RectFill,-5,-5,1,0", "33......"),
        (" with RectFill,0,0,1,0\n with SetDrMd,2\n with RectFill,1,0,2,0", "3.3....."),
        (" move.b #2,port+rp_Mask\n with RectFill,0,0,1,0", "22......"),
        (" with Move,0,0\n with Draw,5,2", "33...... ..33.... ....33.."),
        (
            " move.w #$cccc,port+rp_LinePtrn\n with SetBPen,1\n with Move,0,0\n with Draw,5,0",
            "331133..",
        ),
        (" with DrawEllipse,1,1,1,1", ".3...... 3.3..... .3......"),
    ] {
        assert_eq!(drawn(body), picture, "{body}");
    }
}

#[test]
fn areas_and_floods_fill_their_shapes() {
    let triangle =
        " lea area(pc),a0\n move.l a0,port+rp_AreaInfo\n lea ai_SIZEOF(a0),a1\n moveq #10,d0
        call InitArea\n with AreaMove,0,0\n with AreaDraw,3,3\n with AreaDraw,0,3\n with AreaEnd";
    assert_eq!(drawn(triangle), "3....... 33...... 333..... 3333....");
    let corner =
        " with Move,3,0\n with Draw,3,2\n with Draw,0,2\n with SetAPen,1\n with Flood,1,1,1";
    assert_eq!(drawn(corner), "1113.... 1113.... 3333....");
}

#[test]
fn blits_copy_between_any_two_pixels() {
    let dots = " with WritePixel,9,0\n with SetAPen,1\n with WritePixel,11,0\n lea bitmap(pc),a0\n";
    assert_eq!(
        drawn(&format!("{dots} with BltBitMapRastPort,9,0,2,1,3,1,$c0")),
        "........ ..3.1..."
    );
    assert_eq!(drawn(&format!("{dots} with BltBitMapRastPort,9,0,2,0,3,1,$30")), "...32...");
    let masked = " lea $60000,a2\n with SetAPen,2\n with RectFill,0,0,7,0\n with BltMaskBitMapRastPort,8,0,0,0,8,1,$e0";
    assert_eq!(drawn(&format!("{dots}{masked}")), "23212222");
    assert_eq!(
        drawn(&format!("{dots} with SetBPen,2\n with ScrollRaster,27,0,0,0,31,0")),
        ".....222"
    );
    assert_eq!(drawn(&format!("{dots} with ScrollRaster,8,0,0,0,31,0")), ".3.1....");
}

#[test]
fn text_is_drawn_from_the_baseline_and_can_be_cleared() {
    let text = " with Move,0,6\n string \"TT\",a0\n with Text,2";
    assert!(drawn(text).starts_with(".333333. ...33..."));
    assert_eq!(drawn(&format!("{text}\n with Move,0,0\n with ClearScreen")), "");
    let values = reports(&format!(
        "{CANVAS}{text}\n report.w rp_cp_x(a1)\n with TextLength,2\n report.l d0\n rts"
    ));
    assert_eq!(values, [16, 16]);
}

#[test]
fn rasters_come_from_chip_ram_and_go_back() {
    let values = reports(&format!(
        "{CANVAS} with AllocRaster,17,3\n move.l d0,a2\n with AllocRaster,17,3\n sub.l a2,d0\n report.l d0
          move.l #-1,(a2)\n move.l a2,a1\n moveq #2,d0\n moveq #1,d1\n call BltClear\n report.l (a2)
          move.l a2,a0\n with FreeRaster,17,3\n with AllocRaster,17,3\n sub.l a2,d0\n report.l d0
          with AllocRaster,4000,4000\n report.l d0\n rts"
    ));
    assert_eq!(values, [16, 0xFFFF, 0, 0]);
}

#[test]
fn drawing_takes_time_and_ends_whatever_it_is_given() {
    let mut guest = Guest::new(&format!(
        "{CANVAS} move.l #$80ffff,bitmap\n move.b #1,bitmap+bm_Depth\n move.l #$20000,bitmap+bm_Planes\n with RectFill,-32768,-32768,32767,32767
          with DrawEllipse,0,0,-32768,-32768\n lea $f80000,a0\n with PolyDraw,32767\n rts"
    ));
    assert_eq!(guest.run(2), Stop::Reached);
    assert_eq!(guest.run(200), Stop::Halted);
}

/// The colour of a low-resolution pixel of the standard window.
fn colour_at(guest: &mut Guest, x: u32, y: u32) -> u32 {
    guest.colour_at(74 + 2 * x, 36 + 2 * y)
}

#[test]
fn a_view_shows_its_bitmap_colours_and_copper_instructions() {
    let mut guest = Guest::new(&format!(
        "{CANVAS} with SetAPen,1\n with WritePixel,5,2
          lea view(pc),a1\n call InitView\n lea vp(pc),a3\n move.l a3,a0\n call InitVPort
          move.l a3,view\n move.l #info,vp_RasInfo(a3)\n move.l #(32<<16)+8,vp_DWidth(a3)
          move.w #220,vp_DyOffset(a3)
          with GetColorMap,4\n move.l d0,vp_ColorMap(a3)
          lea user(pc),a1\n move.l a1,vp_UCopIns(a3)
          moveq #4,d0\n moveq #0,d1\n call CWait\n call CBump
          move.w #color,d0\n move.w #$0f0,d1\n call CMove\n call CBump
          lea view(pc),a0\n move.l a3,a1\n call MakeVPort
          lea view(pc),a1\n call MrgCop\n call LoadView
          move.l a3,a0\n with SetRGB4,1,15,8,0
          rept 4\n call WaitTOF\n endr
          move.l #(3<<16)+1,info+ri_RxOffset\n move.l a3,a0\n call ScrollVPort
stay:     bra stay
view:     ds.b v_SIZEOF
vp:       ds.b vp_SIZEOF
info:     dc.l 0,bitmap,0
user:     ds.l 3"
    ));
    guest.run(3);
    let places = [(5, 222), (4, 222), (5, 221), (9, 224)];
    assert_eq!(places.map(|(x, y)| colour_at(&mut guest, x, y)), [0xF80, 0, 0, 0x0F0]);
    guest.run(4);
    assert_eq!([(2, 221), (3, 221)].map(|(x, y)| colour_at(&mut guest, x, y)), [0xF80, 0]);
}

const SYSTEM_SCREEN: &str = r#"
        include "intuition/screens.i"
        move.l  $170(a2),a6
        move.l  56(a6),a5
"#;

#[test]
fn the_systems_screen_appears_once_it_is_drawn_on() {
    let mut guest = Guest::new(&format!(
        "{SYSTEM_SCREEN} library graphics\n rept 3\n call WaitTOF\n endr
          move.l sc_BitMap+bm_Planes(a5),a0\n move.b #$c0,80(a0)\nstay: bra stay"
    ));
    guest.run(2);
    assert_eq!(colour_at(&mut guest, 0, 1), 0);
    guest.run(5);
    assert_eq!([(0, 1), (1, 1)].map(|(x, y)| colour_at(&mut guest, x, y)), [0xFFF, 0x05A]);
}

#[test]
fn the_systems_screen_gives_way_to_a_program_that_needs_all_chip_ram() {
    let body = " move.l #MEMF_CHIP|MEMF_LARGEST,d1\n call AvailMem\n report.l d0
                moveq #MEMF_CHIP,d1\n call AllocMem\n report.l d0\n rts";
    let values = Guest::with(Config::default(), body, None).unwrap().finish();
    assert!(values[0] > 500_000 && values[0] + values[1] == 0x8_0000, "{values:X?}");
}

#[test]
fn a_screen_opens_in_front_and_frees_all_when_it_closes() {
    let mut guest = Guest::new(&format!(
        "{SYSTEM_SCREEN} lea wanted(pc),a0\n call OpenScreen\n move.l d0,a5
          library graphics\n lea sc_RastPort(a5),a1\n moveq #4,d0\n call SetRast
          rept 4\n call WaitTOF\n endr
          library intuition\n move.l a5,a0\n call CloseScreen
stay:     bra stay
wanted:   dc.w 0,0,320,-1,3,0,0,CUSTOMSCREEN"
    ));
    let free = |guest: &Guest| guest.amiga.memory_pools()[0].free;
    let before = free(&guest);
    guest.run(4);
    assert_eq!([(0, 0), (319, 255)].map(|(x, y)| colour_at(&mut guest, x, y)), [0x00F; 2]);
    guest.run(5);
    assert_ne!(colour_at(&mut guest, 0, 0), 0x00F);
    // The copper list stays.
    assert!(before - free(&guest) < 300);
}

#[test]
fn memory_is_left_as_it_is_when_the_program_ends() {
    let mut guest = Guest::new(" move.l #7,$8000\n rts");
    guest.finish();
    assert_eq!(guest.long(0x8000), 7);
}

#[test]
fn starting_the_firmware_leaves_no_trace_in_the_picture() {
    let mut guest = Guest::new(" rts");
    guest.finish();
    let pixels = guest.amiga.picture().pixels;
    assert!(pixels.iter().all(|pixel| *pixel == pixels[0]));
}

#[test]
fn layers_library_opens_and_its_functions_are_refused_by_name() {
    let fault = Guest::new(" library layers\n jsr -30(a6)").fault();
    assert!(fault.explanation.contains("offset -30 of layers.library"), "{fault:?}");
}

use trap15_machine::Machine;

use super::guest::{FAILED, Guest, reports};

#[test]
fn wait_tof_waits_for_the_top_of_a_frame_even_with_interrupts_off() {
    let mut guest = Guest::new(
        " library graphics
          call WaitTOF
          move.w #$7fff,$dff09a
          call WaitTOF
          call WaitTOF
          call VBeamPos
          report.l d0
          rts",
    );
    assert!(guest.finish()[0] <= 2);
    assert_eq!(guest.amiga.progress().frames, 3);
}

#[test]
fn wait_blit_waits_for_the_blitter_and_keeps_the_registers() {
    let values = reports(
        " library graphics
          moveq #1,d0
          moveq #2,d1
          call OwnBlitter
          move.l #$01ff0000,$dff040
          move.l #$40000,$dff054
          move.w #(200<<6)|32,$dff058
          report.w $40000+200*64-2
          call WaitBlit
          report.w $40000+200*64-2
          call DisownBlitter
          report.l d0
          report.l d1
          rts",
    );
    assert_eq!(values, [0, 0xFFFF, 1, 2]);
}

const RED_LIST: &str = "
          section list,data_c
red:      dc.w color,$f00,$ffff,$fffe";

#[test]
fn a_list_stored_in_lof_list_is_shown() {
    let mut guest = Guest::new(&format!(
        " library graphics\n move.l #red,gb_LOFlist(a6)\nstay: bra stay{RED_LIST}"
    ));
    guest.run(4);
    assert_eq!(guest.screen_colour(), 0xF00);
}

#[test]
fn the_view_is_taken_away_and_put_back() {
    let mut guest = Guest::new(&format!(
        " library graphics
          move.l gb_ActiView(a6),a2
          sub.l a1,a1
          call LoadView
          report.l gb_ActiView(a6)
          move.l #red,$dff080
          call WaitTOF
          move.l gb_copinit(a6),$dff080
          call WaitTOF
          move.l a2,a1
          call LoadView
          sub.l gb_ActiView(a6),a2
          report.l a2
          move.w #$00f,$dff180
          sub.l a1,a1
          call LoadView
          move.l a6,a2
          library intuition
          call MakeScreen
          call RethinkDisplay
          call RemakeDisplay
          call CloseWorkBench
          call OpenWorkBench
          sub.l 60(a6),d0
          report.l d0
          call ViewAddress
          sub.l gb_ActiView(a2),d0
          report.l d0
stay:     bra stay{RED_LIST}"
    ));
    guest.run(2);
    assert_eq!(guest.screen_colour(), 0xF00);
    guest.run(2);
    assert_eq!((guest.reported(), guest.screen_colour()), (vec![0; 4], 0x00F));
}

#[test]
fn the_first_screen_has_colours_to_read_and_change() {
    let mut guest = Guest::new(
        "colour macro
          move.l vp_ColorMap(a2),a0
          moveq #\\1,d0
          call GetRGB4
          report.l d0
          endm
          library intuition
          move.l 60(a6),a2
          lea 44(a2),a2
          library graphics
          colour 1
          move.l a2,a0
          lea new(pc),a1
          moveq #1,d0
          call LoadRGB4
          colour 0
          colour 32
stay:     bra stay
new:      dc.w $123",
    );
    guest.run(2);
    assert_eq!((guest.reported(), guest.screen_colour()), (vec![0xFFF, 0x123, FAILED], 0x123));
}

#[test]
fn the_system_font_has_the_usual_layout() {
    let values = reports(
        r#" library graphics
          lea wanted(pc),a0
          call OpenFont
          move.l d0,a1
          report.w tf_YSize(a1)
          report.w tf_Modulo(a1)
          move.l tf_CharLoc(a1),a0
          report.l 4*('T'-' ')(a0)
          move.l tf_CharData(a1),a0
          report.b 'T'-' '(a0)
          report.b 'T'-' '+192(a0)
          call CloseFont
          addq.l #1,wanted
          lea wanted(pc),a0
          call OpenFont
          report.l d0
          rts
wanted:   dc.l name,$00080000
name:     dc.b "topaz.font",0"#,
    );
    assert_eq!(values, [8, 192, (52 * 8) << 16 | 8, 0b0111_1110, 0b0001_1000, 0]);
}

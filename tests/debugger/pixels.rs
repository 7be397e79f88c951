//! Going to the instruction that drew a pixel.

use trap15_debugger::{Goal, Reason, Session, Travel};

use crate::{Drive, Fixture};

/// Runs a few frames, and on to the line marked `;pause`.
fn paused(project: &Fixture) -> Session {
    let mut session = project.session();
    session.run_frames(4);
    session.go(Goal::ToLine { path: project.main.clone(), line: project.line(";pause") });
    session
}

/// The text of the line that drew a pixel. The session is left where it was.
fn drawer(session: &mut Session, x: u32, y: u32) -> String {
    let now = session.progress().clock;
    let address = match session.back(Travel::LastDraw { x, y }) {
        Some(Reason::Coprocessor { address }) => address,
        Some(_) => session.machine().pc(),
        None => return "nothing".into(),
    };
    session.back(Travel::To(now));
    let program = session.program();
    program.line_text(program.line_of(address).unwrap()).to_owned()
}

#[track_caller]
fn assert_drawn_by(session: &mut Session, (x, y): (u32, u32), mark: &str) {
    let line = drawer(session, x, y);
    assert!(line.ends_with(mark), "({x}, {y}) was drawn by `{line}`");
}

/// Requires that along a row, each colour leads to one line, and no two to the same.
fn assert_colours_match_lines(
    session: &mut Session,
    xs: std::ops::Range<u32>,
    y: u32,
    least: usize,
) {
    let picture = session.machine().picture();
    let row = picture.pixels[(y * picture.width) as usize..].to_vec();
    let mut pairs: Vec<_> = xs.map(|x| (row[x as usize], drawer(session, x, y))).collect();
    pairs.dedup();
    assert!(pairs.len() >= least, "{pairs:X?}");
    let both_change = |pair: &[(u32, String)]| pair[0].0 != pair[1].0 && pair[0].1 != pair[1].1;
    assert!(pairs.windows(2).all(both_change), "{pairs:X?}");
}

/// The place in the picture of a pixel of the Amiga's usual window.
fn amiga_pixel(x: u32, y: u32) -> (u32, u32) {
    (2 * (0x81 - 0x5C + x), 2 * (0x2C - 26 + y))
}

const AMIGA: &str = "
        section code,code_c
start:  lea $dff000,a5
        move.l #$7fff7fff,$9a(a5)
        move.w #$7fff,$96(a5)
        move.l #plane,d0
        move.w d0,pointer+6
        swap d0
        move.w d0,pointer+2
        move.l #list,$80(a5)
        move.w #$83c0,$96(a5)
frame:  moveq #20,d1
        bsr await
        bset #7,plane+40*9 ;dot
        bset #6,plane+40*9 ;neighbour
        move.l #$01ff0000,$40(a5)
        clr.w $66(a5)
        move.l #plane+40*20,$54(a5)
        move.w #4*64+20,$58(a5) ;blit
        move.w #150,d1
        bsr await
        clr.b plane+40*9
        clr.l plane+40*21
        bra frame ;pause
await:  cmp.b 6(a5),d1
        bne await
        btst #0,5(a5)
        bne await
        rts
list:   dc.w $8e,$2c81,$90,$2cc1,$92,$38,$94,$d0,$100,$1200,$102,0,$108,0
pointer: dc.w $e0,0,$e2,0
        dc.w $182,$fff ;ink
        dc.w $180,$004 ;sky
        dc.w $6051,$fffe
        dc.w $180,$f00 ;red
        dc.w $180,$0f0 ;green
        dc.w $180,$ff0 ;yellow
        dc.w $ffff,$fffe
plane:  dc.b $80
        dcb.b 40*256-1,0
";

#[test]
fn an_amiga_pixel_leads_to_the_write_that_the_beam_showed() {
    let mut session = paused(&Fixture::named("main.s", AMIGA));
    assert_drawn_by(&mut session, amiga_pixel(0, 9), ";dot");
    assert_drawn_by(&mut session, amiga_pixel(1, 9), ";neighbour");
    assert_drawn_by(&mut session, amiga_pixel(5, 21), ";blit");
}

#[test]
fn a_pixel_that_the_copper_coloured_leads_to_its_list() {
    let mut session = paused(&Fixture::named("main.s", AMIGA));
    assert_drawn_by(&mut session, amiga_pixel(0, 0), ";ink");
    assert_drawn_by(&mut session, amiga_pixel(2, 9), ";sky");
    assert_drawn_by(&mut session, (0, 40), ";sky");
    // This row is still that of the frame before.
    assert_drawn_by(&mut session, amiga_pixel(2, 200), ";yellow");
    let (x, y) = amiga_pixel(30, 0x60 - 0x2C);
    assert_colours_match_lines(&mut session, x..x + 70, y, 4);
}

const C64: &str = "* = $c000
start sei
frame lda #20 : jsr await
  lda #$a0
  sta $0400 ;block
  lda #1
  sta $d021 ;paper
  lda #40 : jsr await
  lda #2 : ldx #5 : ldy #7
  nop : nop : nop
  sta $d020 ;red
  stx $d020 ;green
  sty $d020 ;yellow
  lda #100 : jsr await
  lda #0
  sta $d020 ;black
  sta $d021
  lda #$20
  sta $0400
  jmp frame ;pause
await cmp $d012 : bne await
  bit $d011 : bmi await
  rts
";

#[test]
fn a_c64_pixel_leads_to_the_write_that_the_beam_showed() {
    let mut session = paused(&Fixture::named("main.a", C64));
    assert_drawn_by(&mut session, (34, 38), ";block");
    assert_drawn_by(&mut session, (100, 70), ";paper");
    assert_drawn_by(&mut session, (2, 60), ";yellow");
    assert_drawn_by(&mut session, (2, 200), ";black");
    assert_colours_match_lines(&mut session, 180..260, 40 - 16, 4);
}

#[test]
fn a_double_buffered_pixel_leads_to_what_was_drawn_before_the_repaint() {
    let source = " org $1000
start moveq #17,d1
 moveq #92,d0
 trap #15
frame moveq #5,d1
 moveq #5,d2
 moveq #82,d0
 trap #15 ;shown
 moveq #94,d0
 trap #15
 move.w #$ff00,d1
 moveq #11,d0
 trap #15
 bra frame ;pause
 end start
";
    assert_drawn_by(&mut paused(&Fixture::new(source)), (5, 5), ";shown");
}

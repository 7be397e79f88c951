//! Panels are made from the record, and layers and voices left out without a trace.

use trap15_debugger::{Goal, Session, TracePart, Travel, fold_loops, read_bytes};
use trap15_machine::{
    Block, Coordinate, Event, Hidden, Image, Link, Panel, Probes, Row, Until, rgb,
};

use crate::{Drive, FACTORIALS, Fixture};

/// Two interleaved planes, a copper bar in lines 100 to 109, a sprite, a blit in each frame, and a
/// square wave on the left.
const AMIGA: &str = "
        section main,code_c
start   lea     $dff000,a5
        move.l  #$7fff7fff,$9a(a5)
        move.w  #$7fff,$96(a5)
        move.l  #wave,$a0(a5)
        move.l  #$00020200,$a4(a5)
        move.w  #64,$a8(a5)
        move.l  #list,$80(a5)
        move.w  #$83e1,$96(a5)
        move.w  #$0fc0,$98(a5)
frame   move.w  #$20,$9c(a5)
.wait   btst    #5,$1f(a5)
        beq.s   .wait
        move.l  #planes,$e0(a5)
        move.l  #planes+40,$e4(a5)
        move.l  #arrow,$120(a5)
        move.l  #$09f00000,$40(a5)
        move.l  #-1,$44(a5)
        move.l  #shape,$50(a5)
        move.l  #planes+3*80+4,$54(a5)
        move.l  #38,$64(a5)
draw    move.w  #4*64+1,$58(a5)
        move.w  $0e(a5),d0
        add.w   d0,hits
        bra     frame
hits    dc.w    0
wave    dc.b    100,100,-100,-100
shape   dc.w    $f000,$3c00,$000f,$000f
arrow   dc.w    $6050,$6100,$ffff,0,0,0
list    dc.w    $8e,$2c81,$90,$2cc1,$92,$38,$94,$d0,$100,$2200,$108,40,$10a,40
        dc.w    $180,0,$182,$f00,$184,$0f0,$186,$00f,$1a2,$ff0
        dc.w    $6407,$fffe
bar     dc.w    $180,$444,$6e07,$fffe,$180,0,$ffff,$fffe
        section screen,bss_c
planes  ds.b    80*256
";

/// A sprite over a letter, a yellow border in line 100, and a tone from voice 2.
const C64: &str = "* = $c000
start   sei
        lda #$ff
        ldx #62
-       sta $340,x
        dex
        bpl -
        lda #13
        sta $7f8
        lda #1
        sta $d015
        sta $d027
        sta $400
        lda #24
        sta $d000
        lda #50
        sta $d001
        lda #$0f
        sta $d418
        sta $d408
        lda #$f0
        sta $d40d
        lda #$21
        sta $d40b
frame   lda #100
-       cmp $d012
        bne -
        ldx #7
yellow  stx $d020
-       cmp $d012
        beq -
        ldx #0
        stx $d020
        lda $d01f
        clc
        adc hits
        sta hits
        jmp frame
hits    !byte 0
";

fn played(name: &str, source: &str) -> Session {
    let mut session = Fixture::named(name, source).session();
    session.run_frames(12);
    session
}

/// Each row of each table, as its cells between bars.
fn rows(blocks: &[Block]) -> Vec<String> {
    let tables = blocks
        .iter()
        .filter_map(|it| if let Block::Table { rows, .. } = it { Some(rows) } else { None });
    let cells = |row: &Row| {
        let texts = row.cells.iter().map(|it| it.label.as_deref().unwrap_or(it.text.trim()));
        texts.collect::<Vec<_>>().join("|")
    };
    tables.flatten().map(cells).collect()
}

#[track_caller]
fn assert_has_row(blocks: &[Block], text: &str) {
    assert!(rows(blocks).iter().any(|row| row.contains(text)), "{:#?}", rows(blocks));
}

fn images(blocks: &[Block]) -> Vec<&Image> {
    blocks
        .iter()
        .filter_map(|it| if let Block::Image(image) = it { Some(image) } else { None })
        .collect()
}

fn pixel(image: &Image, x: u32, y: u32) -> u32 {
    image.pixels[(y * image.width + x) as usize]
}

/// The help of each region along a row, with labels.
fn helps(session: &Session, image: &Image, y: u32) -> String {
    let regions = (0..image.width).filter_map(|x| image.region_at(x, y));
    regions.map(|region| session.program().with_labels(&region.help) + "\n").collect()
}

fn everything(session: &mut Session) -> Vec<(Vec<String>, Vec<Vec<u32>>)> {
    let panels = session.panels();
    let content = |panel: Panel| {
        let blocks = session.panel(panel.id, &[]);
        (rows(&blocks), images(&blocks).iter().map(|image| image.pixels.clone()).collect())
    };
    panels.into_iter().map(content).collect()
}

#[test]
fn a_panel_is_the_same_whether_or_not_it_was_open_and_leaves_no_trace() {
    for (name, source) in [("main.s", AMIGA), ("main.a", C64)] {
        let project = Fixture::named(name, source);
        let (mut open, mut closed) = (project.session(), project.session());
        for _ in 0..10 {
            open.run_frames(1);
            everything(&mut open);
        }
        closed.run_frames(10);
        assert!(everything(&mut open) == everything(&mut closed), "{name}");
        assert!(open.machine().snapshot(None) == closed.machine().snapshot(None), "{name}");

        let (moment, before) = (closed.progress().clock, everything(&mut closed));
        closed.run_frames(3);
        everything(&mut closed);
        closed.back(Travel::To(moment));
        assert!(everything(&mut closed) == before, "{name}");
    }
}

#[test]
fn a_panel_follows_a_past_that_has_been_replaced() {
    let mut session = played("main.s", AMIGA);
    let colour =
        |session: &mut Session| pixel(images(&session.panel("amiga-palette", &[]))[0], 0, 105);
    assert_eq!(colour(&mut session), rgb(0x44, 0x44, 0x44));
    session.back(Travel::FrameBack);
    let address = session.value("bar") as u32 + 2;
    session.apply(Event::Poke { address, bytes: vec![0x0F, 0x80] });
    session.run_frames(1);
    assert_eq!(colour(&mut session), rgb(0xFF, 0x88, 0));
}

#[test]
fn each_dma_slot_has_its_owner_and_source() {
    let mut session = played("main.s", AMIGA);
    let blocks = session.panel("amiga-dma", &[]);
    let map = images(&blocks)[0];
    let frame: String = (0..3).chain([45, 0x60, 100]).map(|y| helps(&session, map, y)).collect();
    for expected in [
        "(planes+120)",
        "(arrow+4)",
        "(bar), writes $0444 to COLOR00",
        "(draw) reads",
        "(shape+2)",
        "(planes+244)",
        "reads INTREQR",
    ] {
        assert!(frame.contains(expected), "{expected}");
    }
}

#[test]
fn a_blit_shows_its_words_in_the_planes_and_colours_of_the_display() {
    let mut session = played("main.s", AMIGA);
    let blocks = session.panel("amiga-blits", &[]);
    assert_eq!(rows(&blocks).len(), 8);
    assert_has_row(&blocks, "|16×4|AD|$F0 = A|planes+244|draw");
    let [source, result, in_place] = images(&blocks)[..] else { panic!("{blocks:?}") };
    let colours = [rgb(0xFF, 0, 0), rgb(0, 0, 0xFF), rgb(0, 0xFF, 0)];
    assert_eq!((source.height, [0, 2, 4].map(|x| pixel(source, x, 0))), (2, colours));
    assert_eq!(source.pixels, result.pixels);
    assert_eq!((in_place.width, [32, 34, 36].map(|x| pixel(in_place, x, 0))), (320, colours));
}

#[test]
fn planes_and_palette_have_the_colours_of_each_line() {
    let mut session = played("main.s", AMIGA);
    let blocks = session.panel("amiga-planes", &[]);
    let [composite, _, second] = images(&blocks)[..] else { panic!("{blocks:?}") };
    assert_eq!(pixel(composite, 34, 3), rgb(0, 0, 0xFF));
    assert_eq!(
        [99, 100].map(|line| pixel(composite, 0, line - 44)),
        [0, 0x44].map(|it| rgb(it, it, it))
    );
    assert!(second.title.ends_with("(planes+40)"));

    let blocks = session.panel("amiga-palette", &[1, 105]);
    let Block::Swatches(swatches) = &blocks[1] else { panic!("{blocks:?}") };
    let setter = Link::Coprocessor(session.value("bar") as u32);
    assert_eq!((&*swatches[0].text, swatches[0].link), ("00\n$444", Some(setter)));
}

#[test]
fn the_vic_is_shown_at_any_position_and_each_cycle_has_its_owner() {
    let mut session = played("main.a", C64);
    assert_has_row(&session.panel("c64-vic", &[1, 100, 40]), "EXTCOL|$F7|yellow");
    assert_has_row(&session.panel("c64-vic", &[1, 99, 40]), "EXTCOL|$F0|black");
    assert_has_row(&session.panel("c64-vic", &[1, 99, 40]), "Line|bad line");
    let blocks = session.panel("c64-raster", &[]);
    assert_has_row(&blocks, "$D020 EXTCOL|$07|yellow|yellow");
    let line = helps(&session, images(&blocks)[0], 51);
    for expected in [
        "cycle 15\nA bad line reads $0400",
        "cycle 54\nA bad line reads $0427",
        "cycle 58\nSprite 0 reads $0343",
    ] {
        assert!(line.contains(expected), "{expected}: {line}");
    }
}

#[test]
fn a_hidden_layer_is_gone_from_the_picture_and_still_collides() {
    let (white, yellow) = (rgb(0xFF, 0xFF, 0xFF), rgb(0xFF, 0xFF, 0));
    let cases = [
        ("main.s", AMIGA, 1 << 6, (140, 140), yellow, "x 33, y 52"),
        ("main.s", AMIGA, 1, (138, 42), rgb(0xFF, 0, 0), "x 32, y 3, line 47 ($2F)"),
        ("main.a", C64, 1, (52, 45), white, "column 2, row 1, X 44 ($2C), line 61 ($3D), cycle 20"),
    ];
    for (name, source, layers, (x, y), colour, place) in cases {
        let mut session = played(name, source);
        let mut colour_without = |layers| {
            let picture = session.picture_without(Hidden { layers, voices: 0 });
            picture.pixels[(y * picture.width + x) as usize]
        };
        assert_eq!(colour_without(0), colour, "{name}");
        assert_ne!(colour_without(layers), colour, "{name}");
        assert_eq!(colour_without(layers << 1), colour, "{name}");
        let described = Coordinate::describe(&session.machine().coordinates(), x as i32, y as i32);
        assert!(described.starts_with(place), "{described}");

        let mut twin = session.program().build.boot().unwrap();
        let hidden = Hidden { layers: u32::MAX, voices: u32::MAX };
        twin.set_probes(&Probes { hidden, ..Default::default() });
        twin.run(Until::frames(12));
        let hits = session.value("hits") as u32;
        let [ours, theirs] = [session.machine(), &mut *twin].map(|it| read_bytes(it, hits, 2));
        assert!(ours == theirs && ours != [0, 0], "{name}");
    }
}

#[test]
fn each_voice_has_a_scope_and_can_be_muted() {
    for (name, source, panel, voice) in
        [("main.s", AMIGA, "amiga-voices", 0), ("main.a", C64, "c64-sid", 1)]
    {
        let mut session = played(name, source);
        let moving = session.panel(panel, &[]).into_iter().filter_map(|block| match block {
            Block::Waveform(it) if it.samples.iter().any(|level| level.abs() > 0.5) => {
                Some(it.voice)
            }
            _ => None,
        });
        assert_eq!(moving.collect::<Vec<_>>(), [voice], "{name}");

        let mut heard = |voices| {
            let mut sounds = Default::default();
            for _ in 0..12 {
                session.run_frames(1);
                let played = session.take_output().sound;
                let mut muted = played.clone();
                session.mute_voices(Hidden { layers: 0, voices }, &mut muted);
                sounds = (played, muted);
            }
            sounds
        };
        let (played, muted) = heard(!(1 << voice));
        assert!(played == muted && played.iter().any(|it| it[0] > 1000), "{name}");
        assert!(heard(1 << voice).1.iter().all(|it| it[0].abs() < 20), "{name}");
    }
}

#[test]
fn the_memory_map_lists_what_lies_where_and_how_it_is_used() {
    let mut session = played("main.s", AMIGA);
    let blocks = session.panel("memory-map", &[1]);
    assert_has_row(&blocks, "Section screen|planes|20480||10240|");
    let free = session.machine().memory_pools()[0].free;
    assert_has_row(&blocks, &format!("Chip RAM|$000000|524288|{free}|"));

    let blocks = played("main.a", C64).panel("memory-map", &[]);
    ["KERNAL ROM|$E000|8192", "Screen|$0400|1024", "Program|start|"]
        .iter()
        .for_each(|it| assert_has_row(&blocks, it));

    let mut session = Fixture::new(FACTORIALS).session();
    session.go(Goal::Run);
    let blocks = session.panel("memory-map", &[]);
    let program = images(&blocks)[0];
    let all: String = (0..program.height).map(|y| helps(&session, program, y)).collect();
    assert!(all.contains("(total)\nProgram\nRead 5, written 4, run 0"), "{all}");
    assert!(all.contains("(fact)\nProgram\nRead 0, written 0, run 14"));
}

#[test]
fn loops_fold_from_the_inside_out_and_rows_have_the_beam() {
    let source = "* = $c000\n sei\n ldy #5\nouter tya\n tax\n inx\n inx\ninner dex\n bne inner\n dey\n bne outer\nend jmp end ;end";
    let project = Fixture::named("main.a", source);
    let mut session = project.session();
    session.go(Goal::ToLine { path: project.main.clone(), line: project.line(";end") });
    let trace = session.trace(1000);
    let passes = |parts: &[TracePart]| -> Vec<usize> {
        parts
            .iter()
            .filter_map(|it| if let TracePart::Loop(it) = it { Some(it.passes) } else { None })
            .collect()
    };
    let parts = fold_loops(&trace);
    let TracePart::Loop(outer) = &parts[2] else { panic!("{parts:?}") };
    assert_eq!((passes(&parts), passes(&outer.parts)), (vec![4, 2], vec![6, 5, 4, 3]));
    assert!(parts.iter().flat_map(TracePart::rows).eq(0..trace.len()));
    assert_eq!(trace[2].beam.map(|beam| (beam.line, beam.column)), Some((0, 5)));
}

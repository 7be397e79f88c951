//! Bit tables, decoded values and colours.

use trap15_analysis::{Analysis, Colours, with_colour};
use trap15_asm::FileId;
use trap15_assets::Gamut;
use trap15_project::Target;

use crate::analysis::{Source, assert_has};

const AMIGA: &str = "dmacon  equ $96
color00 equ $180
SKY     equ $06c
COUNT   equ $0f0
put     macro
        dc.w \\1,\\2
        endm
above:  move.w #$0123,$182(a6)
        rts
start:  lea $dff000,a6
        move.w #$8380,$96(a6)
        move.w #$c020,d0
        move.w d0,$dff09a
        move.l #$09f00002,$40(a6)
        move.w #SKY,$dff180
        move.w #$0456,color00(a2)
        lea sine(pc),a0
        move.w #$0789,$180(a0)
        move.w #COUNT,d1
        rts
        section chip,data_c
sine:   dc.w $0180,$0186,$018c,$0192
        dc.b 0,0
list:   dc.w $0100,$4200,$0180,$0180
        dc.w $5007,$fffe
        put $184,$0abc
        dc.l $fffffffe
SkyPalette: dc.w $000,$fff,12
other:  dc.w $111
";

const C64: &str = "PINK = 10
* = $1000
    lda #$3b
    sta $d011
    lda #6
    ldx #$0e
    sta $d021
    stx $d800
    lda #1
    sta $d01a
    lda #5
    jsr $ffd2
    sta $d020
    lda $d016
    ora #$10
    sta $d016
    lda #PINK
    rts
colours !byte 2,7,200
";

const EASY68K: &str = "SEA equ $804000
    org $1000
go  move.l #$00FF00FF,d1
    moveq #80,d0
    trap #15
    move.b #81,d0
    move.l #SEA,d1
    trap #15
    move.l #$00123456,d1
    moveq #3,d0
    trap #15
    end go
";

fn swatches(source: &Source) -> Vec<String> {
    let analysis = Analysis::of(&source.build);
    let (colours, mut found) = (Colours::of(analysis), Vec::new());
    for line in colours.lines_in(FileId::MAIN) {
        let text = source.build.line_text(line).unwrap();
        let on_line = colours.on_line(analysis, line, text).into_iter();
        found.extend(on_line.map(|swatch| text[swatch.bytes].to_owned()));
    }
    found
}

#[test]
fn every_register_has_a_table_of_fields_that_fit_it() {
    for (target, count) in [(Target::Amiga, 196 + 2 * 15), (Target::C64, 2 + 47 + 29 + 2 * 16)] {
        let registers = (target.description().reference.chapters[0].entries)();
        assert_eq!(registers.len(), count, "{target:?}");
        for register in registers {
            let mut above = register.bits;
            for field in &register.fields {
                assert!(field.lowest + field.width <= above, "{} {}", register.name, field.name);
                above = field.lowest;
            }
            assert!(above < register.bits, "{} has no fields", register.name);
        }
    }
}

#[test]
fn hovering_a_register_lists_its_bits_and_a_value_is_decoded() {
    let amiga = Source::new("main.s", AMIGA);
    assert_has(&amiga.hover("‸dmacon"), &["DMACON", "9  DMAEN", "master switch"]);
    assert_has(&amiga.hover("#‸$8380"), &["$8380 in DMACON", "\"BPLEN\"", "Clear", "SPREN DSKEN"]);
    assert_has(&amiga.hover("#‸$c020"), &["$C020 in INTENA", "a frame begins"]);
    assert_has(&amiga.hover("#‸$09f0"), &["BLTCON0", "LF=$F0", "$0002 in BLTCON1", "\"DESC\""]);
    assert_has(&amiga.hover("‸$4200"), &["$4200 in BPLCON0", "BPU=4"]);
    assert_has(&amiga.hover("‸$0abc"), &["COLOR02", "G=11"]);
    assert!(!amiga.hover("‸$0186").contains("COLOR"));

    let c64 = Source::new("main.a", C64);
    assert_has(&c64.hover("sta ‸$d011"), &["SCROLY", "2–0  YSCROLL"]);
    assert_has(&c64.hover("#‸$3b"), &["$3B in SCROLY", "A bitmap", "YSCROLL=3"]);
    assert_has(&c64.hover("#‸6"), &["BGCOL0", "6, blue"]);
    assert_has(&c64.hover("#‸1"), &["$01 in IRQMSK"]);
    assert_has(&c64.hover("#‸$10"), &["SCROLX", "Multicolour"]);
}

#[test]
fn only_what_is_used_as_a_colour_has_a_swatch() {
    assert_eq!(
        swatches(&Source::new("main.s", AMIGA)),
        ["$06c", "$0123", "SKY", "$0456", "$0180", "$0abc", "$000", "$fff"]
    );
    assert_eq!(swatches(&Source::new("main.a", C64)), ["10", "6", "$0e", "PINK", "2", "7"]);
    assert_eq!(swatches(&Source::new("main.X68", EASY68K)), ["$804000", "$00FF00FF", "SEA"]);
}

#[test]
fn a_picked_colour_is_written_as_the_old_one_was() {
    for (literal, gamut, colour, written) in [
        ("$0abc", Gamut::TwelveBit, 0xF, "$000f"),
        ("$ABC", Gamut::TwelveBit, 0xDE0, "$DE0"),
        ("0", Gamut::TwelveBit, 0xF0, "$0f0"),
        ("$f6", Gamut::Sixteen, 2, "$f2"),
        ("%0110", Gamut::Sixteen, 1, "%0001"),
        ("6", Gamut::Sixteen, 14, "14"),
        ("$00FF00FF", Gamut::TwentyFourBit, 0xA0, "$000000A0"),
    ] {
        assert_eq!(with_colour(literal, gamut, colour), written);
    }
}

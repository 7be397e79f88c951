//! Damaged sources and files give messages, never a panic.

use std::path::Path;

use fastrand::Rng;
use trap15_asm::format::{hunk, listing, srecord};
use trap15_asm::{Assembly, Dialect, Layout, Options, Program};

use crate::build_files;

const EASY68K: &str = "* é\nK EQU 3\nR REG D0-D3/A1\nM MACRO\nL\\@ MOVE.\\0 \\1,\\2 NARG\n IFARG 3\n MEXIT\n ENDC\n ENDM\n ORG $1000\n\
    S: M.L <4(A0,D1.L)>,\n& D2\n.a MOVEM.L R,-(SP)\n IF.B D0 <GT> #'a' OR <CS> THEN.S\n BFEXTU (A0){1:D2},D3\n ELSE\n BRA .a\n ENDI\n \
    FOR D1 = #1 TO N BY #2 DO\n LEA S(PC,D0),A1\n ENDF\n DBLOOP D2 = #K\n UNLESS <EQ>\n REPEAT\n UNTIL (A0)+ <NE> (A1)+ DO\n \
    OFFSET -4\nO DS.W 1\n SECTION 1\nT DC.B 'it''s é',(K<<2)/-1\nN DCB.W K,*\n IFC 'a',b\n ENDC\n OPT MEX,CEX,SEX\n INCLUDE part\n \
    INCBIN 'part'\n MEMORY ROM 1,2\n SIMHALT\n END S\n";

const DEVPAC: &str = "d0x=3\nk = e-s\np equr a2\n rsreset\nf rs.w k\nm macro\n.\\@ move.\\0 \\1,\\2 ; \\<f> \\?1 \\+\n endm\n section a,code_c\n\
    s:: m.l (4,p,d1.l),<d2>\n1$ movem.l (sp)+,a1/a2\n rept 3,i\n beq e\n dc.b i,\"é\"\n even\n endr\n if d0x>2\n jsr d\n else\n bra.s 1$\n endc\n \
    move.l #k*2,d0\n lea d(pc),a0\n cnop 0,4\n basereg s,a4\n add.l #s,e(a4)\n ds.b 200-(*-s)\n org $400\n dbf d0,*\n data\nd dc.l s,e\n \
    dcb.l 2,d\n iif 1 dr.w d\n incdir x:\n include part\n incbin part,1,2\n offset\no ds.l 1\n bss\n ds.w k&7\n code\ne printv k\n rorg 8\n end s\n";

const PIECES: [&str; 24] = [
    "\\",
    "\\@",
    "'",
    "\"",
    "(",
    ")",
    "<",
    ">",
    ",",
    ".",
    ":",
    ";",
    "*",
    "-",
    " ",
    "\n",
    "é",
    "\0",
    "$7FFFFFFF",
    "$80000000",
    "-1",
    "0",
    "=",
    "#",
];

fn mutate(rng: &mut Rng, source: &str) -> String {
    let mut text = source.to_owned();
    let words: Vec<_> = source.split([' ', ',', '\n']).collect();
    let lines: Vec<_> = source.split_inclusive('\n').collect();
    for _ in 0..rng.usize(1..5) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..4) * rng.usize(..3));
        let pool = [&PIECES[..], &words, &lines, &[""]][rng.usize(..4)];
        text.replace_range(start..end, pool[rng.usize(..pool.len())]);
    }
    text
}

fn check_spans(built: &Assembly) {
    let uses = built.symbols.iter().flat_map(|symbol| symbol.uses.iter().chain(&symbol.definition));
    for span in built.diagnostics.iter().map(|said| &said.span).chain(uses) {
        assert!(built.line_text(span.line).unwrap_or("").get(span.columns()).is_some(), "{span:?}");
    }
}

fn rounds() -> u64 {
    std::env::var("TRAP15_ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap())
}

#[test]
fn mutated_sources_give_sound_results() {
    for (dialect, source) in [(Dialect::Easy68k, EASY68K), (Dialect::Devpac, DEVPAC)] {
        let build = |text: &str, options: &Options| {
            build_files(text, &[("project/part", "* part\n nop")], options)
        };
        assert_eq!(build(source, &Options::new(dialect)).errors().next(), None);
        for seed in 0..rounds() {
            let rng = &mut Rng::with_seed(seed);
            let layout = if rng.bool() { Layout::Absolute } else { Layout::Relocatable };
            let options = Options {
                layout,
                listing: rng.bool(),
                cross_references: rng.bool(),
                ..Options::new(dialect)
            };
            let text = mutate(rng, source);
            let outcome = std::panic::catch_unwind(|| {
                let built = build(&text, &options);
                check_spans(&built);
                listing::write(&built, "");
                if !built.has_errors() {
                    hunk::read(&hunk::write(built.program.sections())).ok();
                }
            });
            assert!(outcome.is_ok(), "{layout:?}\n{text}");
        }
    }
}

#[test]
fn mutated_listings_and_s_records_are_read_or_refused() {
    let built = build_files(
        EASY68K,
        &[("project/part", "")],
        &Options { listing: true, ..Options::default() },
    );
    let (listed, records) = (
        listing::write(&built, "").unwrap(),
        String::from_utf8(srecord::write(&built.program)).unwrap(),
    );
    let mut refused = 0;
    for seed in 0..rounds() {
        let rng = &mut Rng::with_seed(seed);
        check_spans(
            &listing::read(Path::new("x"), mutate(rng, &listed).into(), Program::default())
                .unwrap(),
        );
        refused += u64::from(srecord::read(mutate(rng, &records).as_bytes()).is_err());
    }
    assert!(refused > rounds() / 2);
}

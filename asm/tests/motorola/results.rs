//! What an assembly holds besides bytes, and what the options change.

use std::path::Path;

use trap15_asm::encode::m68000::{Mode, Size, forms};
use trap15_asm::format::{listing, srecord};
use trap15_asm::{
    Address, Assembly, Dialect, FileId, Line, MapKind, Options, SymbolKind, WordKind,
};

use crate::{amiga_options, build_files, code, devpac, easy68k};

fn line(number: u32) -> Line {
    Line { file: FileId::MAIN, number }
}

#[test]
fn the_map_leads_from_addresses_to_lines_and_back() {
    let built = easy68k(
        "M MACRO\n NOP\n RTS\n ENDM\n M\n M\n\n DC.W 1\n DS.B 4\n FOR D0 = #1 TO #2 DO\n ENDF",
    );
    let map = &built.map;
    let entry = map.at(0x1007).unwrap();
    assert_eq!((entry.line, entry.site, entry.kind), (line(4), line(7), MapKind::Code));
    assert_eq!(&*map.chain(entry).next().unwrap().name, "M");
    assert_eq!(
        [0x1008, 0x100D].map(|address| map.at(address).unwrap().kind),
        [MapKind::Data, MapKind::Reserved]
    );
    assert!(map.at(0xFFF).is_none());
    let starts = |number| {
        map.statement_starts(line(number)).iter().map(|start| start.offset).collect::<Vec<_>>()
    };
    assert_eq!(
        [starts(3), starts(7), starts(11)],
        [vec![0x1000, 0x1004], vec![0x1004], vec![0x100E]]
    );
    assert_eq!(map.next_code_line(line(8)), Some(line(11)));
}

#[test]
fn a_repeated_call_starts_a_statement_each_time() {
    let built = devpac("m macro\n nop\n nop\n endm\n rept 2\n m\n endr");
    let starts = built.map.statement_starts(line(6));
    assert_eq!(starts.iter().map(|start| start.offset).collect::<Vec<_>>(), [0, 4]);
}

#[test]
fn relocating_moves_bytes_symbols_and_map() {
    let mut built = devpac(" lea d,a0\n data\n dc.w 0\nd dc.w 1");
    built.relocate(&[0x100, 0x2000]);
    assert_eq!(built.program.segments()[0].bytes, [0x41, 0xF9, 0, 0, 0x20, 2]);
    assert_eq!(built.symbol("d").unwrap().address(), Address::absolute(0x2002));
    assert_eq!(built.map.at(0x2002).unwrap().line, line(4));
    assert_eq!(built.program.start, Some(Address::absolute(0x100)));
}

#[test]
fn symbols_have_kinds_and_scoped_names() {
    let built = easy68k(" BRA DRAW\nDraw\n.loop NOP\nK EQU -1\nN SET 2\nR REG D1\nM MACRO\n ENDM");
    let symbols: Vec<_> = built
        .symbols
        .iter()
        .map(|symbol| (symbol.name.as_str(), symbol.kind, symbol.value))
        .collect();
    use SymbolKind::*;
    let expected = [
        ("Draw", Label, 0x1004),
        ("Draw.loop", Label, 0x1004),
        ("K", Constant, u32::MAX),
        ("N", Variable, 2),
        ("R", Registers, 2),
        ("M", Macro, 0),
    ];
    assert_eq!(symbols, expected);
}

#[test]
fn uses_are_traced_through_macro_arguments() {
    let source = "IN MACRO\n DC.W \\1,SIZE\n ENDM\nOUT MACRO\n IN 1+\\1\n ENDM\nSIZE EQU 2\n OUT Size*2\n END 0";
    for dialect in [Dialect::Easy68k, Dialect::Devpac] {
        let built =
            build_files(source, &[], &Options { cross_references: true, ..Options::new(dialect) });
        let places = |name| {
            built
                .symbols
                .iter()
                .find(|symbol| symbol.name == name)
                .unwrap()
                .uses
                .iter()
                .map(|span| (span.line.number, span.columns()))
                .collect::<Vec<_>>()
        };
        assert_eq!(places("SIZE"), [(2, 9..13), (8, 5..9)]);
        assert_eq!(places("IN"), [(5, 1..3)]);
    }
}

#[test]
fn options_define_and_replace_constants() {
    let options = Options {
        defines: vec![("D".into(), 3)],
        overrides: vec![("speed".into(), 9)],
        ..amiga_options()
    };
    assert_eq!(
        code(&build_files("SPEED equ 1\nTWICE equ SPEED*2\n dc.w D,TWICE", &[], &options)),
        "0003 0012"
    );
    assert!(build_files(" nop", &[], &options).report().contains("`speed` cannot be replaced"));
    let options = Options { include_folders: vec!["library".into()], ..amiga_options() };
    assert_eq!(code(&build_files(" include a.i", &[("library/a.i", " rts")], &options)), "4E75");
}

const LISTED: &str = "N EQU 5\n ORG $1000\nM MACRO\n NOP\n ENDM\nStart MOVE.L #$12345678,D0\n*[sim68k]break\n M\n OPT MEX,SEX\n M\n \
                      IFEQ 1\n RTS\n ENDC\n IF <EQ> THEN\n ENDI\n DC.B 1,2,3,4,5,6,7,8\n DS.B 3\n MOVEQ #200,D0\n END Start\n";

fn listed() -> (Assembly, String) {
    let built = build_files(LISTED, &[], &Options { listing: true, ..Options::default() });
    let text = listing::write(&built, "today").unwrap();
    (built, text)
}

#[test]
fn the_listing_has_the_columns_of_easy68k() {
    let text = listed().1;
    for expected in [
        "00001000 Starting Address\n",
        "\n00000000  =00000005                  1  N EQU 5\n",
        "\n00001000  203C 12345678              6  Start MOVE.L #$12345678,D0\n",
        "\n00001006                             8m  M\n00001008                             9   OPT MEX,SEX\n",
        "\n00001008  4E71                      11m  NOP\n",
        "\n0000100A                 FALSE      12   IFEQ 1\n",
        "\n0000100A  6600 0002                 15s     BNE _00000000\n",
        "\n0000100E= 01 02 03 04 05 06 ...     18   DC.B 1,2,3,4,5,6,7,8\n",
        "\nLine 20 WARNING: MOVEQ",
        "\nNo errors detected\n1 warning generated\n",
        "\nSTART               1000\n",
    ] {
        assert!(text.contains(expected), "{expected}\n{text}");
    }
}

#[test]
fn a_listing_gives_a_bare_program_its_source() {
    let (built, text) = listed();
    let bare = srecord::read(&srecord::write(&built.program)).unwrap();
    let read = listing::read(Path::new("main.L68"), text.into(), bare).unwrap();
    assert_eq!(read.program.simulator, built.program.simulator);
    for entry in built.map.entries() {
        let found = read.map.at(entry.address.offset + entry.len - 1).unwrap();
        assert_eq!((found.address, found.kind), (entry.address, entry.kind));
    }
    assert!(read.line_text(read.map.at(0x1000).unwrap().line).unwrap().ends_with("#$12345678,D0"));
    let kinds =
        ["Start", "N"].map(|name| read.symbol(name).map(|symbol| (symbol.kind, symbol.value)));
    assert_eq!(kinds, [Some((SymbolKind::Label, 0x1000)), Some((SymbolKind::Constant, 5))]);
    assert!(listing::read(Path::new("x"), "no listing".into(), built.program).is_err());
}

#[test]
fn the_mark_after_an_include_owns_no_code() {
    let dashes = "-".repeat(20);
    let row = |number, text: &str| format!("00001000  {:22}{number:6}  {text}\n", "4E75");
    let text = row(1, " rts") + &row(2, &format!("{dashes} end include {dashes}"));
    let read = listing::read(Path::new("x"), text.into(), Default::default()).unwrap();
    assert_eq!(read.map.at(0x1000).unwrap().line, line(1));
}

#[test]
fn editors_can_ask_about_words() {
    let kinds = ["Move.L", "dc.b", "SP", "endi", "rept", "score"]
        .map(|word| Dialect::Easy68k.classify(word));
    use WordKind::*;
    assert_eq!(kinds, [Some(Mnemonic), Some(Directive), Some(Register), Some(Keyword), None, None]);
    for dialect in [Dialect::Easy68k, Dialect::Devpac] {
        assert!(dialect.words().iter().all(|&(word, kind)| dialect.classify(word) == Some(kind)));
    }
    let [lea] = &forms("LEA")[..] else { panic!() };
    assert!(
        lea.sizes == [Size::Long]
            && lea.operands[0].contains(Mode::PcIndexed)
            && !lea.operands[0].contains(Mode::Immediate)
    );
}

#[test]
fn leaving_out_the_symbols_and_the_map_changes_no_byte() {
    let source = " org $2000\ntable: dc.w main\nmain: bra done\n nop\ndone: rts\n";
    for dialect in [Dialect::Easy68k, Dialect::Devpac] {
        let whole = build_files(source, &[], &Options::new(dialect));
        let bare = build_files(source, &[], &Options { bytes_only: true, ..Options::new(dialect) });
        assert_eq!((&bare.program, bare.report()), (&whole.program, whole.report()));
        assert_eq!((bare.symbols.len(), whole.symbols.len()), (0, 3));
    }
}

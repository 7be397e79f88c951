//! What an assembly holds beside its bytes: symbols, the map, breakpoints and further files.

use std::path::Path;

use trap15_asm::format::d64::{Disk, FileKind};
use trap15_asm::format::listing;
use trap15_asm::{BreakTrigger, Dialect, MapKind, Options, SymbolKind, assemble};

use crate::{build, build_with, files, hex, prg};

fn options() -> Options {
    Options::new(Dialect::Kick)
}

#[test]
fn symbols_have_their_scopes_values_and_uses() {
    let source = "jsr ship.move ¶ ship: { ¶ move: bne move ¶ } ¶ .const parts = List() \
                  ¶ .macro Wait(n) { ldx #n } ¶ .if (false) Wait(ship.move)";
    let assembly = build_with(source, &Options { cross_references: true, ..options() });
    let found: Vec<_> = assembly
        .symbols
        .iter()
        .map(|symbol| {
            let uses: Vec<_> = symbol.uses.iter().map(|span| span.line.number).collect();
            (&*symbol.name, symbol.kind, symbol.value, uses)
        })
        .collect();
    assert_eq!(
        found,
        [
            ("ship", SymbolKind::Label, 0x2003, vec![1, 7]),
            ("ship.move", SymbolKind::Label, 0x2003, vec![1, 3, 7]),
            ("parts", SymbolKind::Valueless, 0, vec![]),
            ("Wait.n", SymbolKind::Valueless, 0, vec![6]),
            ("Wait", SymbolKind::Macro, 0, vec![7]),
        ]
    );
}

#[test]
fn the_map_leads_through_macros_and_to_where_code_runs() {
    let assembly =
        build(".macro Two() { ¶ nop ¶ } ¶ Two() ¶ .pseudopc $80 { rts } ¶ *=$10 virtual ¶ .word 0");
    let at = |address| {
        let entry = assembly.map.at(address).unwrap();
        (entry.line.number, entry.site.number, entry.kind, entry.item.width)
    };
    assert_eq!(at(0x2000), (2, 4, MapKind::Code, 1));
    assert_eq!(at(0x2001), (5, 5, MapKind::Data, 1));
    assert_eq!(at(0x80), (5, 5, MapKind::Code, 1));
    assert_eq!(at(0x11), (7, 7, MapKind::Reserved, 2));
}

#[test]
fn a_listing_has_every_line() {
    let assembly = build_with("// top ¶ lda #1; rts", &Options { listing: true, ..options() });
    let text = listing::write(&assembly, "").unwrap();
    assert!(text.contains("// top") && text.contains("00002000  A9 01"), "{text}");
    assert!(text.contains("00002002  60"), "{text}");
}

#[test]
fn break_and_watch_become_breakpoints() {
    let assembly =
        build("nop; .break \"if .y < 5\"; rts; .watch later, later + 1, \"store\"; later:");
    let found =
        assembly.program.breakpoints.iter().map(|it| (it.address.offset, it.trigger.clone()));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            (0x2001, BreakTrigger::Execution { condition: "y < 5".into() }),
            (0x2002, BreakTrigger::Access { length: 2, read: false, write: true }),
        ]
    );
}

#[test]
fn options_define_names_and_override_constants() {
    let source = ".const lives = 3 ¶ #if CHEAT ¶ .byte lives, CHEAT, cmdLineVars.get(\"CHEAT\").asNumber() ¶ #endif";
    let (defines, overrides) = (vec![("CHEAT".into(), 7)], vec![("lives".into(), 9)]);
    let chosen = Options { defines, overrides, ..options() };
    assert_eq!(hex(&prg(&build_with(source, &chosen))), "0020090707");
    assert!(build_with("nop", &chosen).report().contains("`lives` cannot be overridden"));
}

#[test]
fn random_numbers_repeat_from_build_to_build() {
    let source =
        ".fill 32, random() * 256; .var l = List().add(1, 2, 3, 4).shuffle(); .word end; end:";
    let bytes = prg(&build(source));
    assert_eq!(bytes, prg(&build(source)));
    assert!(bytes[2..34].iter().any(|byte| *byte != bytes[2]));
}

#[test]
fn the_file_with_a_basic_line_is_the_program_and_the_others_go_beside_it() {
    let assembly = build(
        ".segment Data [start=$4000, outBin=\"data.bin\"]; .byte 1 \
         ¶ .segment Code [outPrg=\"game.prg\"]; BasicUpstart2(*) \
         ¶ .file [name=\"%o-all.prg\", segments=\"Data\", mbfiles] \
         ¶ .eval createFile(\"notes.txt\").writeln(\"at \" + toHexString(*))",
    );
    assert_eq!(assembly.program.output.as_ref().unwrap().name, "game.prg");
    assert_eq!(prg(&assembly)[..2], [1, 8]);
    let others: Vec<_> = assembly.extra_files.iter().map(|it| (&*it.name, &it.bytes[..])).collect();
    assert_eq!(
        others,
        [
            ("data.bin", &b"\x01"[..]),
            ("main-all_Data.prg", b"\x00\x40\x01"),
            ("notes.txt", b"at 80e\n"),
        ]
    );
}

#[test]
fn a_disk_holds_its_files_and_starts_the_first_program() {
    let assembly = build(
        ".disk [filename=\"game.d64\", name=\"GAME\"] { [name=\"---\", type=\"del\"], \
         [name=\"MAIN\", segments=\"A\"], [name=\"---\", type=\"del\"], [name=\"X\", hide, prgFiles=\"b.bin\"], \
         [name=\"LEVEL\", type=\"seq<\", prgFiles=\"b.bin\", noStartAddr] } ¶ .segment A [start=$801]; .fill 600, i",
    );
    let disk = Disk::open(assembly.program.disk.clone().unwrap()).unwrap();
    let entries = disk.entries().unwrap();
    let names: Vec<_> = entries.iter().map(|entry| &entry.name[..]).collect();
    assert_eq!(
        (disk.name(), &names[..]),
        (&b"GAME"[..], &[&b"---"[..], b"MAIN", b"---", b"LEVEL"][..])
    );
    assert_eq!(disk.read(&entries[1]).unwrap(), prg(&assembly));
    assert_eq!(
        (entries[3].kind, disk.read(&entries[3]).unwrap()),
        (FileKind::Sequential, vec![1, 2, 3])
    );
    assert_eq!(disk.free_blocks(), 664 - 5);
}

#[test]
fn pictures_and_tunes_are_values() {
    let pixels = [9, 9, 0, 0, 5, 5, 9, 0].map(|level| [level, 1, level]).concat();
    let mut picture = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut picture);
    image::ImageEncoder::write_image(encoder, &pixels, 8, 1, image::ExtendedColorType::Rgb8)
        .unwrap();
    let mut tune = b"PSID\0\x02\0\x7C\0\0\x10\0\x10\x03\0\x05".to_vec();
    tune.resize(0x7C, 0);
    tune.extend([0x00, 0x10, 0x60]);
    let source = ".var p = LoadPicture(\"a.png\"); .var t = LoadSid(\"a.sid\") \
                  ¶ .byte p.width, p.getMulticolorByte(0, 0), p.getPixel(4, 0) >> 16 \
                  ¶ .byte LoadPicture(\"a.png\", List().add($000100, $090109)).getSinglecolorByte(0, 0) \
                  ¶ .word t.location, t.play; .byte t.songs, t.size, t.getData(0)";
    let files = files(source).with("a.png", picture).with("a.sid", tune);
    let assembly = assemble(Path::new("main.asm"), &options(), &files);
    assert_eq!(hex(&prg(&assembly)), "0020086d05c200100310050160");
}

#[test]
fn the_dialect_is_recognised() {
    for source in [
        "BasicUpstart2(start)\nstart: inc $d020\n jmp start",
        "*=$1000 \"Main\"\n!: dex\n bne !-",
        ".const border = $d020\n inc border",
        "#import \"game.asm\"",
    ] {
        assert_eq!(Dialect::guess(source), Some(Dialect::Kick), "{source}");
    }
    assert_eq!(Dialect::guess("* = $801\n!byte 1 ; Foo(1) !x-\n- bne -"), Some(Dialect::Acme));
}

#[test]
fn a_name_that_begins_with_a_slash_is_also_relative() {
    let assembly = build("#import \"/inc.asm\" ¶ .import c64 \"\\b.bin\"");
    assert_eq!(hex(&prg(&assembly)), "002007010203");
}

#[test]
fn a_statement_ends_after_a_comment_of_several_lines() {
    assert_eq!(hex(&prg(&build("lda #1 /* a ¶ remark */ ¶ rts"))), "0020a90160");
}

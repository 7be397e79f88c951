//! What the rest of the program learns from an assembly: files, symbols and the source map.

use std::path::Path;

use trap15_asm::{Dialect, MapKind, MemoryFiles, Options, SymbolKind, assemble};

use crate::{build, build_with, prg};

#[test]
fn files_are_found_from_the_main_folder_or_the_including_file_with_either_slash() {
    let files = MemoryFiles::new()
        .with("game/main.a", "\u{FEFF}*=0\r\n!src \"lib\\new.a\"\r\n!src <std.a>\r\n")
        .with("game/lib/new.a", "!bin \"data\\\\x.chr\"\n!src \"near.a\"")
        .with("game/lib/near.a", "!by 2")
        .with("game/data/x.chr", [1])
        .with("library/std.a", "!by 3");
    let options =
        Options { include_folders: vec!["library".into()], ..Options::new(Dialect::Acme) };
    assert_eq!(prg(&assemble(Path::new("game/main.a"), &options, &files)).data, [1, 2, 3]);
}

#[test]
fn options_define_and_override_constants() {
    let mut options = Options::new(Dialect::Acme);
    options.defines.push(("GIVEN".into(), 1));
    options.overrides.push(("SPEED".into(), 9));
    assert_eq!(prg(&build_with("SPEED=2\n!by GIVEN, SPEED", &options)).data, [1, 9]);
    assert!(build_with("SPEED nop", &options).report().contains("no such constant"));
}

#[test]
fn symbols_come_with_their_scopes_and_uses() {
    let source =
        "!macro m ~.r {\n inc .r\n}\n!zone draw\n.x +m ~.x\n+m ~.x\ngo\n@l bne @l\n!if 0 {jmp go}";
    let options = Options { cross_references: true, ..Options::new(Dialect::Acme) };
    let assembly = build_with(source, &options);
    let symbols = assembly.symbols.iter().map(|symbol| {
        let uses: Vec<_> = symbol.uses.iter().map(|span| span.line.number).collect();
        (&*symbol.name, symbol.kind, symbol.definition.unwrap().line.number, uses)
    });
    let expected = [
        ("draw.x", SymbolKind::Label, 6, vec![6, 7]),
        ("m.r", SymbolKind::Variable, 2, vec![3]),
        ("go", SymbolKind::Label, 8, vec![10]),
        ("go@l", SymbolKind::Label, 9, vec![9]),
        ("m", SymbolKind::Macro, 2, vec![6, 7]),
    ];
    assert_eq!(symbols.collect::<Vec<_>>(), expected);
}

#[test]
fn relocated_code_is_mapped_where_it_runs() {
    let assembly = build("!to \"x.prg\", cbm\n!pseudopc $c000 {\n nop\n}");
    let at = |address| assembly.map.at(address).map(|entry| (entry.kind, entry.line.number));
    assert_eq!([at(0x1000), at(0xC000)], [Some((MapKind::Data, 4)), Some((MapKind::Code, 4))]);
    assert_eq!(assembly.program.output.unwrap().name, "x.prg");
}

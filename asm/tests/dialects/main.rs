//! What holds for every dialect.

mod foreign;
mod guess;
mod text;
mod tokens;

use std::path::Path;

use trap15_asm::{Assembly, Dialect, ItemFormat, MemoryFiles, Options, assemble};

fn build(dialect: Dialect, source: &str) -> Assembly {
    let options = Options { cross_references: true, ..Options::new(dialect) };
    assemble(Path::new("main"), &options, &MemoryFiles::new().with("main", source))
}

#[test]
fn the_map_has_the_width_and_byte_order_of_data() {
    let check = |dialect, source, expected: &[(u8, bool)]| {
        let assembly = build(dialect, source);
        let formats = assembly.map.entries().iter().map(|entry| entry.item);
        let found: Vec<_> =
            formats.map(|ItemFormat { width, big_endian }| (width, big_endian)).collect();
        assert_eq!(found, expected, "{source}\n{}", assembly.report());
    };
    check(Dialect::Easy68k, " DC.L 1\n DS 2\n DCB.B 2,0\n", &[(4, true), (2, true), (1, false)]);
    check(Dialect::Devpac, " dw next\nnext dl 1\n ds.l 1\n", &[(2, true), (4, true), (4, true)]);
    check(Dialect::Acme, "*=0\n!le16 1\n!be24 1\n!scr \"a\"", &[(2, false), (3, true), (1, false)]);
}

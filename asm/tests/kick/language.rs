//! Sources, and the files that Kick Assembler 5.25 makes of them.

use crate::{build, hex, prg};

/// Each source with its program in hexadecimal, load address first.
pub fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("language.txt").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with("# ")).map(|line| {
        let (bytes, source) = line.split_once(" <= ").unwrap();
        (source, bytes)
    })
}

#[test]
fn each_source_gives_its_bytes() {
    for (source, bytes) in cases() {
        assert_eq!(hex(&prg(&build(source))), bytes, "{source}");
    }
}

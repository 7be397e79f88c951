//! The two 68000 dialects.

mod asmone;
mod cases;
mod devpac;
mod easy68k;
mod limits;
mod linking;
mod mistakes;
mod random;
mod results;
mod round_trip;
mod slips;

use std::path::Path;

use trap15_asm::format::binary;
use trap15_asm::{Assembly, Dialect, Layout, MemoryFiles, Options, Severity, assemble};

fn build_files(main: &str, others: &[(&str, &str)], options: &Options) -> Assembly {
    let mut files = MemoryFiles::new().with("project/main", main);
    for (path, text) in others {
        files.insert(path, text);
    }
    assemble(Path::new("project/main"), options, &files)
}

fn amiga_options() -> Options {
    Options { layout: Layout::Relocatable, ..Options::new(Dialect::Devpac) }
}

/// Assembles `source`, which starts on line 2, at $1000.
fn easy68k(source: &str) -> Assembly {
    build_files(&format!(" ORG $1000\n{source}\n END $1000\n"), &[], &Options::default())
}

fn devpac(source: &str) -> Assembly {
    build_files(source, &[], &amiga_options())
}

fn hex(bytes: &[u8]) -> String {
    let words = bytes.chunks(2).map(|word| word.iter().map(|byte| format!("{byte:02X}")).collect());
    words.collect::<Vec<String>>().join(" ")
}

/// The first section, or all of memory with `$FF` in its gaps.
#[track_caller]
fn code(assembly: &Assembly) -> String {
    assert!(!assembly.has_errors(), "{}\n{}", assembly.files[0].text, assembly.report());
    let segments = assembly.program.segments();
    match assembly.program.sections() {
        [first, ..] => hex(&first.bytes),
        [] => hex(&binary::image(segments, binary::extent(segments), 0xFF).unwrap()),
    }
}

/// Each source must give these words, and no message.
#[track_caller]
fn check(build: fn(&str) -> Assembly, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let built = build(source);
        assert_eq!((code(&built).as_str(), built.report().as_str()), (*expected, ""), "{source}");
    }
}

/// Each source must give these words, and one warning that contains this text.
#[track_caller]
fn check_warned(build: fn(&str) -> Assembly, cases: &[(&str, &str, &str)]) {
    for (source, expected, warning) in cases {
        let built = build(source);
        assert_eq!(code(&built), *expected, "{source}");
        let [said] = &built.diagnostics[..] else { panic!("{source}\n{}", built.report()) };
        assert!(
            said.severity == Severity::Warning && said.message.contains(warning),
            "{source}\n{}",
            built.report()
        );
    }
}

//! The Kick Assembler dialect.

mod generated;
mod language;
mod mistakes;
mod peer;
mod results;

use std::path::Path;

use trap15_asm::format::{binary, prg::Prg};
use trap15_asm::{Assembly, Dialect, MemoryFiles, Options, assemble};

/// What any test's source may import.
const FILES: [(&str, &[u8]); 3] = [
    ("inc.asm", b"inner: .byte 7\n"),
    ("ns.asm", b".filenamespace ns\nq: nop\n"),
    ("b.bin", b"\x00\x10\x01\x02\x03"),
];

fn files(source: &str) -> MemoryFiles {
    let main = MemoryFiles::new().with("main.asm", source.replace(" ¶ ", "\n"));
    FILES.iter().fold(main, |files, (name, bytes)| files.with(name, bytes))
}

/// In the source, ` ¶ ` stands for a line end.
fn build_with(source: &str, options: &Options) -> Assembly {
    assemble(Path::new("main.asm"), options, &files(source))
}

fn build(source: &str) -> Assembly {
    build_with(source, &Options::new(Dialect::Kick))
}

fn prg(assembly: &Assembly) -> Vec<u8> {
    assert!(!assembly.has_errors(), "{}\n{}", assembly.files[0].text, assembly.report());
    let segments = assembly.program.segments();
    let extent = binary::extent(segments);
    let data = binary::image(segments, extent.clone(), 0).unwrap();
    Prg { load_address: extent.start as u16, data }.write()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn the_shared_cases_give_their_reference_bytes() {
    let root = Path::new(&std::env::var_os("TRAP15_SHARED").unwrap()).join("cases/kick");
    let list = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files = MemoryFiles::new();
    for path in list(root.clone()).chain(list(root.join("parts"))).filter(|path| path.is_file()) {
        files.insert(&path, std::fs::read(&path).unwrap());
    }
    let mains: Vec<_> =
        list(root).filter(|path| path.extension() == Some("asm".as_ref())).collect();
    assert!(!mains.is_empty());
    for main in mains {
        let built = prg(&assemble(&main, &Options::new(Dialect::Kick), &files));
        let wanted = std::fs::read(main.with_extension("prg")).unwrap();
        assert_eq!(hex(&built), hex(&wanted), "{}", main.display());
    }
}

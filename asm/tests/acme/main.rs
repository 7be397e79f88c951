//! The ACME dialect.

mod language;
mod library;
mod mistakes;
mod passes;
mod random;
mod results;

use std::path::Path;
use std::process::Command;

use trap15_asm::format::{binary, prg::Prg};
use trap15_asm::{Assembly, Dialect, MemoryFiles, Options, assemble};

const BINARY: (&str, &[u8]) = ("six.bin", b"abcdef");

/// Assembles `source`, which starts on line 2, at $1000.
fn build_with(source: &str, options: &Options) -> Assembly {
    let files = MemoryFiles::new().with("main.a", at_origin(source)).with(BINARY.0, BINARY.1);
    assemble(Path::new("main.a"), options, &files)
}

fn build(source: &str) -> Assembly {
    build_with(source, &Options::new(Dialect::Acme))
}

fn at_origin(source: &str) -> String {
    format!("*=$1000\n{source}\n")
}

fn prg(assembly: &Assembly) -> Prg {
    assert!(!assembly.has_errors(), "{}{}", assembly.files[0].text, assembly.report());
    let segments = assembly.program.segments();
    let extent = binary::extent(segments);
    let data = binary::image(segments, extent.clone(), assembly.program.fill).unwrap();
    Prg { load_address: extent.start as u16, data }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// What the `acme` program makes of `source`, if it accepts it. `test` names a scratch folder.
fn reference(test: &str, source: &str) -> Option<String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("main.a"), at_origin(source)).unwrap();
    std::fs::write(folder.join(BINARY.0), BINARY.1).unwrap();
    let run = Command::new("acme").args(["-o", "out", "main.a"]).current_dir(&folder).output();
    run.unwrap().status.success().then(|| hex(&std::fs::read(folder.join("out")).unwrap()))
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn the_sprite_program_gives_its_reference_bytes() {
    let root = Path::new(&std::env::var_os("TRAP15_SHARED").unwrap()).join("cases/seeds/c64");
    let mut files = MemoryFiles::new();
    for folder in ["physics/sprite-bounds", "rendering/hardware-sprites"] {
        for entry in std::fs::read_dir(root.join(folder)).unwrap() {
            let path = entry.unwrap().path();
            files.insert(&path, std::fs::read(&path).unwrap());
        }
    }
    let main = root.join("physics/sprite-bounds/demo.asm");
    let built = prg(&assemble(&main, &Options::new(Dialect::Acme), &files));
    assert!(built.write() == std::fs::read(main.with_extension("prg")).unwrap());
}

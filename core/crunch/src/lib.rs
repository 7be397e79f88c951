//! ZX0 compression, and programs that unpack themselves.
//!
//! The unpackers are the built-in includes `trap15/zx0.i` and `<trap15/zx0.a>`, which programs can
//! also use for their own data.

mod executable;
mod prg;
pub mod zx0;

use std::path::Path;

use trap15_asm::{Dialect, Layout, MemoryFiles, Options, Program};

pub use executable::crunch_executable;
pub use prg::crunch_prg;

#[derive(Clone, Debug, thiserror::Error, PartialEq, Eq)]
pub enum Error {
    #[error("it loads below $0200, where the unpacker works")]
    LoadsTooLow,
    #[error("even crunched, it would reach the chips at $D000")]
    TooLargeToLoad,
    #[error("it ends too near $FFFF to be unpacked in place; leave a few more bytes free there")]
    NoRoom,
    #[error("it has relocations at odd addresses or relative ones, which the unpacker lacks")]
    UnusualRelocations,
    #[error("it has too many hunks")]
    TooManyHunks,
}

fn assemble_stub(
    dialect: Dialect,
    source: &str,
    values: &[(&str, usize)],
    binaries: &[(&str, &[u8])],
) -> Program {
    let mut files = MemoryFiles::new();
    files.insert("stub", source);
    for &(name, bytes) in binaries {
        files.insert(name, bytes);
    }
    let defines = values.iter().map(|&(name, value)| (name.to_owned(), value as i64)).collect();
    let options = Options { defines, layout: Layout::Relocatable, ..Options::new(dialect) };
    let assembly = trap15_asm::assemble(Path::new("stub"), &options, &files);
    assert!(!assembly.has_errors(), "{}", assembly.report());
    assembly.program
}

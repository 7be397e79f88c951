//! The assembler: one engine, three dialects and the file formats.
//!
//! [`assemble`] never opens a file itself: it asks a [`Files`]. It never fails either: bad source
//! gives an [`Assembly`] with [`Diagnostic`]s and whatever could be built.

mod assembly;
mod diagnostic;
mod dialect;
mod digits;
pub mod encode;
mod engine;
mod files;
pub mod format;
mod index;
mod motorola;
mod options;
mod program;
mod source;
mod source_map;
mod symbol;

use std::path::Path;

pub use assembly::{Assembly, Listing};
pub use diagnostic::{Diagnostic, Severity, Via};
pub use dialect::WordKind;
pub use files::{FileError, Files, MemoryFiles, Text};
pub use options::{Dialect, Layout, Options, parse_number};
pub use program::{
    Address, Contents, MemoryKind, MemoryRange, MemoryType, OutputFile, Program, Relocation,
    Section, SectionKind, Segment, SimulatorOptions,
};
pub use source::{FileId, FileKind, Line, SourceFile, Span};
pub use source_map::{Expansion, ExpansionId, ExpansionKind, MapEntry, MapKind, SourceMap};
pub use symbol::{Symbol, SymbolKind};

/// Assembles the program whose main file is `main`.
pub fn assemble(main: &Path, options: &Options, files: &dyn Files) -> Assembly {
    let mut engine = engine::Engine::new(options, files);
    let symbols = match engine.sources.open_main(main) {
        Ok(()) => options.dialect.assemble(&mut engine),
        Err(problem) => {
            engine.report(problem);
            Vec::new()
        }
    };
    engine.finish(symbols)
}

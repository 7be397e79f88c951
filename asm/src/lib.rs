//! The assemblers, and the file formats.
//!
//! `engine` has what every dialect needs: files, diagnostics, output and limits. The two 68000
//! dialects are built on one assembler, `motorola`. A 6502 dialect has a parser and passes of its
//! own, and shares the parts in `mos`. Each dialect has a [`Description`] for editors.
//!
//! [`assemble`] never opens a file itself: it asks a [`Files`]. It never fails either: bad source
//! gives an [`Assembly`] with [`Diagnostic`]s and whatever could be built.

mod assembly;
pub mod bank;
pub mod cartridge;
mod diagnostic;
mod dialect;
mod digits;
pub mod encode;
mod engine;
mod files;
pub mod format;
mod index;
mod mos;
mod motorola;
mod options;
mod program;
mod source;
mod source_map;
mod symbol;

use std::path::Path;

pub use assembly::{Assembly, ExtraFile, Listing};
pub use diagnostic::{Diagnostic, Fix, Severity, Via};
pub use dialect::{
    BlockWords, Description, Dialect, Guess, LabelPosition, LetterCase, LineState, LineStyle,
    LocalScope, NameRules, ProcessorFamily, Structure, Token, TokenKind, WordKind, exports_names,
    guess_dialect, is_among, without_size,
};
pub use files::{FileError, Files, MemoryFiles, Text, has_extension};
pub use options::{Layout, Options, parse_number};
pub use program::{
    Address, BreakTrigger, Contents, MemoryKind, MemoryRange, MemoryType, OutputFile, Program,
    Relocation, Section, SectionKind, Segment, SimulatorOptions, SourceBreakpoint,
};
pub use source::{FileId, FileKind, Line, SourceFile, Span};
pub use source_map::{
    Expansion, ExpansionId, ExpansionKind, ItemFormat, MapEntry, MapKind, SourceMap,
};
pub use symbol::{Symbol, SymbolKind};

/// Assembles the program whose main file is `main`.
pub fn assemble(main: &Path, options: &Options, files: &dyn Files) -> Assembly {
    let mut engine = engine::Engine::new(options, files);
    let symbols = match engine.sources.open_main(main) {
        Ok(()) => (options.dialect.description().assemble)(&mut engine),
        Err(problem) => {
            engine.report(problem);
            Vec::new()
        }
    };
    let mut assembly = engine.finish(symbols);
    dialect::explain_errors(&mut assembly);
    dialect::explain_habits(&mut assembly);
    assembly
}

//! What an editor can be told about source text. The IDE and the language server both use it.
//!
//! Answers come from the last build and the present text of one line, so they stay useful while
//! the build lags behind the typing. Only [`rename`] and [`format_checked`] assemble anything.

mod blocks;
mod chip_writes;
mod colours;
mod columns;
mod completion;
mod cost;
mod folding;
mod format;
mod hover;
mod includes;
mod language;
mod lines;
mod navigation;
mod outline;
pub mod reference;
mod rename;
mod size_map;
mod typing;

use std::path::Path;
use std::sync::Arc;

use trap15_asm::{Assembly, Description, FileId, FileKind, Line, LineState, Symbol, Token};

pub use colours::{Colours, Swatch, with_colour};
pub use columns::TabStops;
pub use completion::{Completion, CompletionKind, Completions};
pub use cost::Cost;
pub use folding::{Fold, folds};
pub use format::{FormatError, LineChange, apply_changes, format, format_checked};
pub use hover::Hover;
pub use includes::included_names;
pub use language::{Language, ScanState};
pub use lines::lines_with_ends;
pub use outline::{OutlineItem, OutlineRow, OutlineSubject};
pub use reference::Topic;
pub use rename::{RenameError, rename};
pub use size_map::{MapArea, MapItem, SizeMap};
pub use typing::{WordEnd, is_indented_label};

use trap15_project::{Build, Target};

/// A view of a build, which should have been made with cross-references. It costs nothing to make.
#[derive(Clone, Copy)]
pub struct Analysis<'a> {
    assembly: &'a Assembly,
    pub target: Target,
}

/// A build with the addresses that a loader gave to its sections.
pub struct RelocatedBuild {
    assembly: Arc<Assembly>,
    target: Target,
}

impl RelocatedBuild {
    /// With no `section_addresses`, the build stays as it is.
    pub fn new(build: &Build, section_addresses: &[u32]) -> Self {
        let mut assembly = build.assembly.clone();
        if !section_addresses.is_empty() {
            Arc::make_mut(&mut assembly).relocate(section_addresses);
        }
        Self { assembly, target: build.project.target }
    }

    pub fn analysis(&self) -> Analysis<'_> {
        Analysis { assembly: &self.assembly, target: self.target }
    }
}

/// A place in the text as it is now.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    pub path: &'a Path,
    /// Counted from 1.
    pub line: u32,
    /// The line, without its line end.
    pub text: &'a str,
    /// A byte offset into `text`.
    pub column: usize,
}

impl<'a> Analysis<'a> {
    pub fn of(build: &'a Build) -> Self {
        Self::of_assembly(&build.assembly, build.project.target)
    }

    pub fn of_assembly(assembly: &'a Assembly, target: Target) -> Self {
        Self { assembly, target }
    }

    pub fn symbols(&self) -> &'a [Symbol] {
        &self.assembly.symbols
    }

    /// A file that the build read, with its text at that time.
    pub fn source(&self, path: &Path) -> Option<(FileId, &'a str)> {
        let file = self.assembly.file_id(path)?;
        Some((file, &*self.assembly.file(file).text))
    }

    /// The text of a file that exists only inside the assembler, such as a system include.
    pub fn built_in_text(&self, path: &Path) -> Option<&'a str> {
        let file = self.assembly.file(self.assembly.file_id(path)?);
        (file.kind == FileKind::BuiltIn).then_some(&*file.text)
    }

    /// The cursor's line, if the build read its file.
    fn line_of(&self, cursor: &Cursor) -> Option<Line> {
        Some(Line { file: self.assembly.file_id(cursor.path)?, number: cursor.line })
    }

    /// The token under the cursor, or else the one that ends there.
    fn token_at(&self, cursor: &Cursor) -> Option<Token> {
        let touches =
            |token: &Token| (token.bytes.start..=token.bytes.end).contains(&cursor.column);
        self.tokens(cursor).into_iter().rfind(touches)
    }

    /// The tokens of the cursor's line.
    pub fn tokens(&self, cursor: &Cursor) -> Vec<Token> {
        let dialect = self.assembly.dialect;
        let file = self.line_of(cursor).map_or("", |line| &self.assembly.file(line.file).text);
        let above = file.lines().take(cursor.line.saturating_sub(1) as usize);
        dialect.scan_line(cursor.text, &mut dialect.state_after(LineState::default(), above))
    }

    fn description(&self) -> &'static Description {
        self.assembly.dialect.description()
    }
}

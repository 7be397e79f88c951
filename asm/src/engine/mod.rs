//! What every dialect needs: files, the chain of calls and includes, diagnostics, output, the
//! listing and the limits.

mod expansions;
pub mod limits;
mod line_breaks;
mod lines;
mod listing;
mod names;
mod output;
mod problem;
mod reporter;
mod sources;

use std::path::PathBuf;
use std::sync::Arc;

pub use expansions::Origin;
pub use lines::{Lines, Place};
pub use listing::Shown;
pub use names::{Names, Spelling};
pub use problem::{Columns, Problem, Result, excerpt, pasted_text_help};
pub use sources::END_OF_FILE;

use crate::cartridge::{self, Banked, CartridgeType, LaidOut};
use crate::{
    Address, Assembly, ExpansionKind, ExtraFile, FileId, Files, ItemFormat, Line, MapEntry,
    MapKind, Options, Program, SourceMap, Symbol,
};
use expansions::ExpansionStack;
use limits::Budget;
use listing::{Recorder, Row};
use output::Output;
use reporter::Reporter;
use sources::Sources;

pub struct Engine<'a> {
    pub options: &'a Options,
    pub sources: Sources<'a>,
    pub budget: Budget<'a>,
    pub expansions: ExpansionStack,
    pub reporter: Reporter,
    pub output: Output,
    pub listing: Option<Recorder>,
    pub extra_files: Vec<ExtraFile>,
    /// The statement that reports and bytes belong to.
    pub at: Origin,
    lines_read: u32,
}

impl<'a> Engine<'a> {
    pub fn new(options: &'a Options, files: &'a dyn Files) -> Self {
        Self {
            options,
            sources: Sources::new(files, options),
            budget: Budget::new(options.cancel.as_deref(), files),
            expansions: ExpansionStack::default(),
            reporter: Reporter::default(),
            output: Output::default(),
            listing: options.listing.then(Recorder::default),
            extra_files: Vec::new(),
            at: Origin::default(),
            lines_read: 0,
        }
    }

    /// Forgets all but the files and the work spent, for another pass.
    pub fn restart(&mut self) {
        self.expansions = ExpansionStack::default();
        self.reporter = Reporter::default();
        self.output.restart();
        self.listing = self.options.listing.then(Recorder::default);
        self.extra_files.clear();
        self.at = Origin::default();
        self.lines_read = 0;
    }

    /// The files under the project's root, the shallowest first.
    pub fn project_files(&self) -> Vec<PathBuf> {
        let root = self.options.root.as_deref().unwrap_or(self.sources.folder(FileId::MAIN));
        self.sources.host().files_under(root, limits::FOLDER_DEPTH)
    }

    /// Moves on to a statement. `text` is what the listing shows for it.
    #[inline]
    pub fn begin(&mut self, line: Line, text: &str) -> Result<()> {
        self.lines_read += 1;
        self.at = Origin { line, serial: self.lines_read, rewritten: false, ..self.at };
        if let Some(listing) = &mut self.listing {
            listing.begin(line, text, self.expansions.macro_depth());
            self.budget.spend(Recorder::ROW_COST + 2 * text.len())?;
        }
        self.budget.spend(32 + text.len())
    }

    /// The current statement's row of the listing, if one is being made.
    #[inline]
    pub fn row(&mut self) -> Option<&mut Row> {
        self.listing.as_mut()?.row(self.at.serial)
    }

    /// Chooses what the listing shows for the current statement.
    #[inline]
    pub fn show(&mut self, shown: Shown) {
        if let Some(row) = self.row() {
            row.shown = shown;
        }
    }

    /// `LIST` or `NOLIST`, which is not listed itself.
    pub fn list(&mut self, on: bool) {
        if let Some(row) = self.row() {
            row.visible = false;
        }
        if let Some(listing) = &mut self.listing {
            listing.on = on;
        }
    }

    /// Goes on with the current statement in a row of its own.
    pub fn list_extra(&mut self, text: &str) -> Result<()> {
        let Origin { line, rewritten, .. } = self.at;
        self.begin(line, text)?;
        self.at.rewritten = rewritten;
        Ok(())
    }

    /// Starts the row for an instruction or label that the current statement stands for.
    pub fn list_generated(&mut self, text: impl FnOnce() -> String) -> Result<()> {
        let Some(listing) = &self.listing else { return Ok(()) };
        let wanted = listing.structure_expansions;
        self.list_extra(&text())?;
        if let Some(row) = self.row() {
            (row.generated, row.visible) = (true, row.visible && wanted);
        }
        Ok(())
    }

    /// Goes into a macro or a file from the current statement. Gives what [`Self::leave`] needs.
    pub fn enter(&mut self, kind: ExpansionKind, name: Arc<str>) -> Result<Origin> {
        self.budget.spend(if kind == ExpansionKind::Macro { 64 } else { 512 })?;
        let caller = self.at;
        self.at.expansion = Some(self.expansions.enter(kind, name, caller)?);
        Ok(caller)
    }

    pub fn leave(&mut self, caller: Origin) {
        if let Some(id) = self.at.expansion {
            self.expansions.leave(id);
        }
        self.at = caller;
    }

    /// Reports the problem, if there is one.
    #[inline]
    pub fn check(&mut self, outcome: Result<()>) {
        if let Err(problem) = outcome {
            self.report(problem);
        }
    }

    pub fn report(&mut self, problem: Problem) {
        self.report_at(self.at, problem);
    }

    #[cold]
    pub fn report_at(&mut self, at: Origin, problem: Problem) {
        let problem = self.budget.spend(512).err().unwrap_or(problem);
        self.reporter.add(at, self.expansions.site(at), problem);
    }

    /// Whether a fatal problem has been reported.
    pub fn stopped(&self) -> bool {
        self.reporter.stopped()
    }

    /// Outputs bytes of the current statement.
    #[inline]
    pub fn emit(
        &mut self,
        address: Address,
        bytes: &[u8],
        kind: MapKind,
        item: ItemFormat,
    ) -> Result<()> {
        self.pad(address, bytes)?;
        if let Some(row) = self.row() {
            row.add_bytes(bytes);
        }
        self.map(address, bytes.len() as u32, kind, item);
        Ok(())
    }

    /// Outputs bytes that belong to no statement.
    #[inline]
    pub fn pad(&mut self, address: Address, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        if let Some(overlap) = self.output.store(address, bytes)? {
            let message = format!("this overwrites what was already assembled at ${overlap:X}");
            self.report(Problem::warning(message));
        }
        Ok(())
    }

    /// Records that the current statement owns some memory, without giving it bytes.
    #[inline]
    pub fn map(&mut self, address: Address, len: u32, kind: MapKind, item: ItemFormat) {
        if let Some(row) = self.row() {
            row.add(address.offset, len);
        }
        if len > 0 && kind == MapKind::Code {
            self.output.first_instruction.get_or_insert(address);
        }
        if len > 0 && !self.options.bytes_only {
            let Origin { line, expansion, .. } = self.at;
            let site = self.expansions.site(self.at);
            self.output.map(MapEntry { address, len, kind, item, line, site, expansion });
        }
    }

    /// A source that names a PRG as its output is no cartridge, unless the user says so.
    fn lay_out_cartridge(&mut self, program: &Program) -> Option<LaidOut> {
        let format = program.output.as_ref().and_then(|output| output.format.as_deref());
        let wanted = match self.options.cartridge {
            CartridgeType::Auto if matches!(format, Some("cbm" | "d64")) => CartridgeType::None,
            wanted => wanted,
        };
        let name = self.sources.file(FileId::MAIN).path.file_stem().unwrap_or_default();
        cartridge::lay_out(program, wanted, &name.to_string_lossy()).unwrap_or_else(|why| {
            let message = format!("the program cannot run as a cartridge: {why}");
            self.report_at(Origin::default(), Problem::warning(message));
            None
        })
    }

    pub fn finish(mut self, symbols: Vec<Symbol>) -> Assembly {
        self.report_false_line_breaks();
        let storage = self.output.storage.take().filter(|_| self.reporter.errors() == 0);
        let (mut program, entries) = std::mem::take(&mut self.output).finish();
        let cartridge = storage.and_then(|it| Some((self.lay_out_cartridge(&program)?, it)));
        let files = self.sources.into_files();
        let root_causes = self.reporter.root_causes();
        let mut diagnostics = self.reporter.finish(&self.expansions, &files);
        let listing = self.listing.map(|listing| listing.finish(&diagnostics));
        diagnostics.sort_by_key(|(_, diagnostic)| !root_causes.contains(&diagnostic.message));
        let map = SourceMap::new(entries, self.expansions.into_expansions());
        let banked = cartridge.map(|(laid_out, storage)| {
            let banked = Banked::new(&laid_out, storage, &map);
            program.cartridge = Some(laid_out.file);
            banked
        });
        Assembly {
            dialect: self.options.dialect,
            files,
            listing,
            diagnostics: diagnostics.into_iter().map(|(_, diagnostic)| diagnostic).collect(),
            program,
            symbols,
            extra_files: self.extra_files,
            map,
            banked,
        }
    }
}

//! The passes over the parsed files.

mod data;
mod define;
mod evaluate;
mod files;
mod flow;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::names::{NameId, Names};
use super::symbols::{Scopes, Symbols};
use super::tree::{Directive, Items, Op, ParseProblem, Statement, Tree};
use super::value::Value;
use crate::encode::mos6510::{InstructionSet, Processor, RegisterWidths};
use crate::engine::{Columns, Engine, Origin, Place, Problem, Result, limits};
use crate::mos::{AddressSpace, Conversion, Table};
use crate::{ExtraFile, FileId, Line, OutputFile, Symbol, SymbolKind};
use define::{Macros, Override};
use evaluate::Unresolved;
use files::ParsedFiles;

/// Blocks, macro calls and includes in one another, all counted together.
const MAX_DEPTH: u32 = 1000;

/// Whether to go on with the next statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flow {
    Next,
    EndOfFile,
    Stop,
}

/// What starts afresh in each pass.
struct Pass {
    scopes: Scopes,
    zones_begun: u32,
    cheap_scopes_begun: u32,
    instructions: &'static InstructionSet,
    registers: RegisterWidths,
    /// What `!convtab` has chosen.
    table: Rc<Table>,
    /// Takes the table's place while the items of a `!scr`, `!pet` or `!raw` are worked out.
    statement_conversion: Option<Conversion>,
    /// Once there is one, overlaps draw no more warnings.
    has_invisible_segment: bool,
    xor: u8,
    depth: u32,
    /// How many expressions could not be worked out.
    unknown: usize,
    unresolved: Vec<Unresolved>,
    /// The line that the listing last showed, and in which expansion.
    listed: Option<Origin>,
}

impl Default for Pass {
    fn default() -> Self {
        Self {
            scopes: Scopes::default(),
            zones_begun: 0,
            cheap_scopes_begun: 0,
            instructions: Processor::default().instructions(),
            registers: RegisterWidths::default(),
            table: Rc::new(*Conversion::Raw.table()),
            statement_conversion: None,
            has_invisible_segment: false,
            xor: 0,
            depth: 0,
            unknown: 0,
            unresolved: Vec::new(),
            listed: None,
        }
    }
}

struct Assembler<'e, 'a> {
    engine: &'e mut Engine<'a>,
    names: Names,
    files: ParsedFiles,
    symbols: Symbols,
    macros: Macros,
    overrides: FxHashMap<NameId, Override>,
    memory: AddressSpace,
    /// The byte from `!initmem`.
    fill: Option<u8>,
    output: Option<OutputFile>,
    /// The file that `!symbollist` names.
    symbol_list: Option<String>,
    /// What `!warn` said in the first pass. Behind `!ifndef`, later passes do not reach it.
    first_warnings: FxHashMap<Line, Problem>,
    is_first_pass: bool,
    pass: Pass,
    stack: Vec<Value>,
    /// The bytes of the current statement.
    bytes: Vec<u8>,
}

pub fn assemble(engine: &mut Engine) -> Vec<Symbol> {
    let mut assembler = Assembler {
        symbols: Symbols::new(engine.options.cross_references),
        engine,
        names: Names::default(),
        files: ParsedFiles::default(),
        macros: Macros::default(),
        overrides: FxHashMap::default(),
        memory: AddressSpace::default(),
        fill: None,
        output: None,
        symbol_list: None,
        first_warnings: FxHashMap::default(),
        is_first_pass: true,
        pass: Pass::default(),
        stack: Vec::new(),
        bytes: Vec::new(),
    };
    assembler.apply_options();
    assembler.passes();
    assembler.finish()
}

fn columns(tree: &Tree, place: Place) -> Columns {
    let span = tree.span(place);
    Columns { start: span.start, end: span.end }
}

impl Assembler<'_, '_> {
    /// Repeats for as long as each pass leaves fewer values unknown than the one before.
    fn passes(&mut self) {
        let mut unknown_before = usize::MAX;
        for _ in 0..limits::PASSES {
            self.engine.restart();
            self.symbols.restart();
            self.memory.restart(self.engine);
            self.pass = Pass::default();
            self.file(FileId::MAIN);
            self.is_first_pass = false;
            let unknown = self.pass.unknown;
            if self.engine.reporter.errors() > 0 || unknown == 0 || unknown >= unknown_before {
                return;
            }
            unknown_before = unknown;
        }
        let limit = limits::PASSES;
        let problem =
            Problem::fatal(format!("values are still unknown at the limit of {limit} passes"));
        let at = self.pass.unresolved.first().map_or(self.engine.at, |first| first.at);
        self.engine.report_at(at, problem.help("define symbols before those that use them"));
    }

    fn finish(mut self) -> Vec<Symbol> {
        self.report_unresolved();
        self.report_unused_overrides();
        let mut warnings: Vec<_> = self.first_warnings.drain().collect();
        warnings.sort_by_key(|&(line, _)| line);
        for (line, warning) in warnings {
            self.engine.report_at(Origin { line, ..Origin::default() }, warning);
        }
        let program = &mut self.engine.output.program;
        (program.output, program.fill) = (self.output, self.fill.unwrap_or(0));
        if let Some(name) = self.symbol_list {
            let list = self.symbols.list(&self.names);
            let bytes = self.engine.sources.file_bytes(FileId::MAIN, &list).into_owned();
            self.engine.extra_files.push(ExtraFile { name, bytes, is_program_part: false });
        }
        if self.engine.options.bytes_only {
            return Vec::new();
        }
        let (macros, mentions) = (self.macros.definitions(), self.files.mentions());
        self.symbols.publish(macros, mentions, &self.names, |site| self.files.span(site))
    }

    fn block(&mut self, tree: &Rc<Tree>, statements: Items) -> Flow {
        if self.pass.depth == MAX_DEPTH {
            let message =
                format!("blocks and calls are nested deeper than the limit of {MAX_DEPTH}");
            self.engine.report(Problem::fatal(message));
            return Flow::Stop;
        }
        self.pass.depth += 1;
        let mut flow = Flow::Next;
        let mut index = statements.start;
        while index < statements.end && flow == Flow::Next {
            let statement = &tree.statements[index as usize];
            index += 1;
            match self.begin(tree, statement).and_then(|()| self.run(tree, statement, &mut index)) {
                Ok(next) => flow = next,
                Err(problem) => self.engine.report(problem.at(columns(tree, statement.place))),
            }
            if self.engine.stopped() {
                flow = Flow::Stop;
            }
        }
        self.pass.depth -= 1;
        flow
    }

    #[inline]
    fn begin(&mut self, tree: &Tree, statement: &Statement) -> Result<()> {
        let line = Line { file: tree.file, number: statement.line };
        if !self.engine.options.listing {
            return self.engine.begin(line, "");
        }
        self.begin_listed(tree, line)
    }

    #[inline(never)]
    fn begin_listed(&mut self, tree: &Tree, line: Line) -> Result<()> {
        let here = (line, self.engine.at.expansion);
        let shown = self.pass.listed.is_some_and(|last| (last.line, last.expansion) == here);
        let begun = self.engine.begin(line, if shown { "" } else { tree.lines.line(line.number) });
        self.pass.listed = Some(self.engine.at);
        begun
    }

    /// Runs a statement. It may move `next`, the statement after it, past its block.
    #[inline]
    fn run(&mut self, tree: &Rc<Tree>, statement: &Statement, next: &mut u32) -> Result<Flow> {
        let mut block_up_to = |end| Items { start: std::mem::replace(next, end), end };
        match statement.op {
            Op::Label(target) => self.label(tree, target)?,
            Op::Instruction { mnemonic, form, postfix, operands } => {
                self.instruction(tree, mnemonic, form, postfix, operands)?;
            }
            Op::Integers { width, big_endian, values } => {
                self.integers(tree, width, big_endian, values)?;
            }
            Op::Text { conversion, xor, values } => self.text(tree, conversion, xor, values)?,
            Op::Constant(target, value) => {
                self.assign(tree, target, value, SymbolKind::Constant)?
            }
            Op::Variable(target, value) => {
                self.assign(tree, target, value, SymbolKind::Variable)?
            }
            Op::Call { name, arguments } => return self.call(tree, statement, name, arguments),
            Op::If { condition, otherwise, end } => {
                let body = Items { end: otherwise, ..block_up_to(end) };
                if self.test(tree, tree.conditions[condition as usize])? {
                    return Ok(self.block(tree, body));
                }
                *next = otherwise;
            }
            Op::Directive { index, end } => {
                return self.directive(tree, &tree.directives[index as usize], block_up_to(end));
            }
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn directive(&mut self, tree: &Rc<Tree>, directive: &Directive, body: Items) -> Result<Flow> {
        match *directive {
            Directive::Origin { address, overlay, invisible } => {
                let address = self.known(tree, address)?;
                self.memory.set_counter(self.engine, address);
                if let Some(row) = self.engine.row() {
                    row.address = Some(address as u32);
                }
                self.pass.has_invisible_segment |= invisible;
                self.engine.output.overlap_intended = overlay || self.pass.has_invisible_segment;
            }
            Directive::Bytes(ref bytes) => self.padded(bytes, bytes.len(), 0)?,
            Directive::Fill { count, value } => self.fill(tree, count, value)?,
            Directive::Skip(count) => self.skip(tree, count)?,
            Directive::Align { mask, wanted, value } => self.align(tree, mask, wanted, value)?,
            Directive::InitialMemory(value) => self.initial_memory(tree, value)?,
            Directive::PseudoPc(address) => return self.relocated(tree, address, body),
            Directive::Set { ref setting, scoped } => {
                return self.set(tree, setting, scoped.then_some(body));
            }
            Directive::Output { ref file, format } => {
                let format = Some(format.into());
                self.output.get_or_insert(OutputFile { name: file.text.clone(), format });
            }
            Directive::SymbolList(ref file) => {
                self.symbol_list.get_or_insert_with(|| file.text.clone());
            }
            Directive::Source(ref file) => return self.include(tree, file),
            Directive::Binary { ref file, size, skip } => self.binary(tree, file, size, skip)?,
            Directive::Macro { name, ref parameters } => {
                self.define_macro(tree, name, parameters, body)?;
            }
            Directive::For { counter, ref sequence } => {
                return self.for_loop(tree, counter, sequence, body);
            }
            Directive::Loop { before, after } => return self.repeat(tree, before, after, body),
            Directive::Message { kind, parts } => self.message(tree, kind, parts)?,
            Directive::EndOfFile => return Ok(Flow::EndOfFile),
            Directive::ParseProblem(ref fault) => self.report_parse_problem(tree, fault),
        }
        Ok(Flow::Next)
    }

    fn report_parse_problem(&mut self, tree: &Tree, fault: &ParseProblem) {
        self.engine.report(fault.problem.clone().at(columns(tree, fault.place)));
    }
}

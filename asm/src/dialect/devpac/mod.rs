//! The Amiga's dialect: vasm's Motorola syntax with its default optimisations, and what Devpac
//! and AsmOne sources add to it.

mod conditions;
mod description;
mod directives;
mod includes;
mod loading;
mod macros;
mod modules;
mod names;
mod objects;
mod optimise;
mod pictures;
mod sections;
mod words;

pub use description::DESCRIPTION;
pub use modules::exports_names;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::encode::m68000::Strictness;
use crate::engine::{Engine, Problem, Result};
use crate::motorola::{
    Assembler, Binary, Call, Cursor, Expr, Flow, Frame, Head, Language, Operator, QUOTES, Rewriter,
    Rules, SymbolId,
};
use crate::{FileId, Layout, Symbol, SymbolKind};
use loading::Loads;
use modules::{Links, ModuleSearch};
use sections::Sections;
use words::{OPERATIONS, Operation};

static RULES: Rules = Rules {
    strictness: Strictness::Lenient,
    relaxes: true,
    select: optimise::optimise,
    short_register_ranges: true,
    optional_pc_displacement: true,

    equals_sign_defines: true,
    double_colon_exports: true,
    comment_may_touch_label: true,
    operands_may_touch_operation: true,
    unindented_block_ends: true,
    marked_operations: true,

    at_sign_in_names: true,
    dots_in_names: true,
    accents_in_names: true,
    dollar_ends_local_names: true,
    qualified_local_names: true,
    spaces_in_bracketed_names: false,
    significant_length: None,
    case_sensitive: true,
    any_definition_ends_local_scope: false,
    macro_labels_keep_local_scope: false,
    set_may_redefine_constants: false,
    macros_may_be_redefined: true,
    // Amiga includes are full of constants that need some other include.
    checks_unused_constants: false,

    operator,
    prefixes: b"([-~+!",

    quotes: QUOTES,
    unicode_strings: &encoding_rs::UTF_8_INIT,
    short_strings_are_numbers: true,
    pads_three_characters: false,
    empty_character_constants: true,
    spaced_data_lists: false,
};

/// Shifts bind most tightly, then the bitwise operators, and only then multiplication.
fn operator(first: u8, second: u8) -> Option<Operator> {
    Some(match (first, second) {
        (b'|', b'|') => (Binary::EitherTrue, 2, 1),
        (b'&', b'&') => (Binary::BothTrue, 2, 2),
        (b'=', b'=') => (Binary::Equal, 2, 3),
        (b'=', _) => (Binary::Equal, 1, 3),
        (b'!', b'=') | (b'<', b'>') => (Binary::NotEqual, 2, 3),
        (b'<', b'<') => (Binary::ShiftLeft, 2, 10),
        (b'>', b'>') => (Binary::ShiftRightArithmetic, 2, 10),
        (b'<', b'=') => (Binary::LessOrEqual, 2, 4),
        (b'>', b'=') => (Binary::GreaterOrEqual, 2, 4),
        (b'<', _) => (Binary::Less, 1, 4),
        (b'>', _) => (Binary::Greater, 1, 4),
        (b'+', _) => (Binary::Add, 1, 5),
        (b'-', _) => (Binary::Subtract, 1, 5),
        (b'*', _) => (Binary::Multiply, 1, 6),
        (b'/', b'/') => (Binary::Remainder, 2, 6),
        (b'/', _) => (Binary::Divide, 1, 6),
        (b'%', _) => (Binary::Remainder, 1, 6),
        (b'|' | b'!', _) => (Binary::Or, 1, 7),
        (b'^' | b'~', _) => (Binary::Xor, 1, 8),
        (b'&', _) => (Binary::And, 1, 9),
        _ => return None,
    })
}

/// Starts again when an `ORG` shows the program to be absolute, and when modules are found for names
/// that it lacks.
fn assemble(engine: &mut Engine) -> Vec<Symbol> {
    let (mut layout, mut search) = (engine.options.layout, ModuleSearch::default());
    loop {
        let links = &search.links;
        let is_linked = !(engine.options.modules.is_empty()
            && links.modules.is_empty()
            && links.library_names.is_empty());
        let mut reader = Devpac::new(engine, layout, is_linked);
        reader.read_program(links);
        if reader.asm.flow == Flow::RestartAbsolute {
            layout = Layout::Absolute;
        } else {
            let symbols = reader.asm.finish();
            let missing = reader.asm.missing_names();
            let has_new_links = search.resolve(missing, engine);
            if !matches!(has_new_links, Ok(true)) {
                engine.check(has_new_links.map(drop));
                start_at_first_instruction(engine);
                return symbols;
            }
        }
        engine.restart();
    }
}

fn start_at_first_instruction(engine: &mut Engine) {
    if engine.output.sections.is_empty() && engine.output.program.start.is_none() {
        engine.output.program.start = engine.output.first_instruction;
    }
}

struct Devpac<'e, 'a> {
    asm: Assembler<'e, 'a>,
    module: Module,
    sections: Sections,
    loads: Loads,
    /// Listed when a file is first missed.
    project_files: Option<Vec<PathBuf>>,
}

/// What starts afresh with each source file that is assembled by itself.
struct Module {
    narg: SymbolId,
    carg: SymbolId,
    reptn: SymbolId,
    /// The counter of `RS` and `SO`.
    structure_offset: SymbolId,
    frame_offset: SymbolId,
    include_folders: Vec<String>,
    /// The call numbers that `\@!` has saved.
    saved_calls: Vec<u32>,
    /// The scopes that `INLINE` has set aside.
    outer_scopes: Vec<SymbolId>,
    repeat_depth: u32,
}

impl Module {
    fn begin(asm: &mut Assembler) -> Self {
        asm.begin_module();
        asm.optimisations = optimise::ALL;
        asm.bases = [None; 8];
        let mut variable = |name, value| {
            let id = asm.symbols.intern(name);
            asm.set(id, SymbolKind::Variable, Expr::number(value));
            id
        };
        // Sources test for this to choose vasm's syntax. The value says "68000".
        variable("__VASM", 1);
        Self {
            narg: variable("NARG", 0),
            carg: variable("CARG", 1),
            reptn: variable("REPTN", -1),
            structure_offset: variable("__RS", 0),
            frame_offset: variable("__FO", 0),
            include_folders: Vec::new(),
            saved_calls: Vec::new(),
            outer_scopes: Vec::new(),
            repeat_depth: 0,
        }
    }
}

impl<'e, 'a> Devpac<'e, 'a> {
    fn new(engine: &'e mut Engine<'a>, layout: Layout, is_linked: bool) -> Self {
        let mut asm = Assembler::new(engine, &RULES, layout, sections::default_area());
        let module = Module::begin(&mut asm);
        let sections = Sections::new(is_linked && layout == Layout::Relocatable);
        Self { asm, module, sections, loads: Loads::default(), project_files: None }
    }

    fn read_program(&mut self, links: &Links) {
        self.asm.rival_exporters.clone_from(&links.rival_exporters);
        self.read_module(FileId::MAIN);
        for path in self.asm.engine.options.modules.iter().chain(&links.modules) {
            if self.asm.flow == Flow::RestartAbsolute || self.asm.engine.stopped() {
                return;
            }
            self.asm.flow = Flow::Continue;
            if let Err(problem) = self.link(path) {
                self.asm.engine.report_at(Default::default(), problem);
            }
        }
        if self.asm.flow == Flow::RestartAbsolute {
            return;
        }
        self.asm.flow = Flow::Continue;
        if !links.library_names.is_empty() {
            self.link_library(&links.library_names);
        }
        let finished = self.finish_loads();
        self.asm.engine.check(finished);
        self.report_uncopied_origin();
    }

    fn link(&mut self, path: &Path) -> Result<()> {
        if modules::is_object(path) {
            return self.link_object(path);
        }
        self.module = Module::begin(&mut self.asm);
        let file = self.asm.engine.sources.open(path)?;
        self.read_module(file);
        Ok(())
    }

    /// As with a linker's library, a name that a module exports is not taken from it.
    fn link_library(&mut self, names: &BTreeSet<String>) {
        let mut names = names.clone();
        self.asm.exported_names().for_each(|(name, _)| _ = names.remove(name));
        self.module = Module::begin(&mut self.asm);
        self.read_library();
        for name in names {
            let id = self.asm.symbols.intern(&name);
            self.asm.symbols.export(id);
        }
    }

    fn read_module(&mut self, file: FileId) {
        let entered = self.enter_module(file);
        self.asm.engine.check(entered);
        self.read_file(file);
        self.asm.report_open_conditions();
    }

    /// Puts the line's label, if it has one, at the location counter.
    fn label(&mut self, head: &Head) -> Result<()> {
        let Some(label) = head.label else { return Ok(()) };
        self.asm.define_label(label)
    }

    fn operation(&mut self, head: &Head, cursor: &mut Cursor, frame: &mut Frame) -> Result<()> {
        let built_in = OPERATIONS.get(head.operation.text);
        if matches!(built_in, None | Some(Operation::Extra(_)))
            && let Some(call) = self.asm.begin_call(head.operation, head.suffix)
        {
            self.label(head)?;
            return self.call(call, cursor);
        }
        match built_in {
            Some(Operation::Instruction(mnemonic)) => {
                self.asm.align_to_word()?;
                self.label(head)?;
                self.asm.instruction(mnemonic, head, cursor)?;
                check_for_second_statement(cursor.after_space())
            }
            Some(Operation::Directive(directive) | Operation::Extra(directive)) => {
                self.directive(directive, head, cursor, frame)
            }
            None => {
                self.label(head)?;
                self.asm.unknown_operation(head, *cursor, &OPERATIONS)
            }
        }
    }

    /// Changes a variable that the assembler keeps, and gives its old value.
    fn replace(&mut self, variable: SymbolId, value: Expr) -> Expr {
        let old = self.asm.reference(variable);
        self.asm.set(variable, SymbolKind::Variable, value);
        old
    }
}

impl<'e, 'a> Language<'e, 'a> for Devpac<'e, 'a> {
    fn assembler(&mut self) -> &mut Assembler<'e, 'a> {
        &mut self.asm
    }

    fn statement(&mut self, line: &str, frame: &mut Frame) -> Result<()> {
        let cursor = &mut Cursor::new(line);
        let head = Head::parse(cursor, &RULES)?;
        if let (Some(label), 2) = (head.label, head.colons) {
            let id = self.asm.symbols.intern(label.text);
            self.asm.symbols.export(id);
        }
        if !head.operation.is_empty() {
            return self.operation(&head, cursor, frame);
        }
        self.asm.check_lone_label(&head, words::stands_alone);
        self.label(&head)
    }

    fn substitute(&mut self, line: &str, call: &Call, out: &mut Rewriter) -> Result<bool> {
        self.substitute_parameters(line, call, out)
    }
}

/// AsmOne lets a colon separate statements. Here, as in vasm, the rest is a comment.
fn check_for_second_statement(mut rest: Cursor) -> Result<()> {
    let start = rest.at;
    if rest.eat(b':')
        && matches!(OPERATIONS.get(rest.after_space().word().text), Some(Operation::Instruction(_)))
    {
        let problem = Problem::warning("what follows this colon is read as a comment");
        return Err(problem
            .help("put each instruction on a line of its own")
            .at(rest.since(start).columns));
    }
    Ok(())
}

fn unsupported(what: &str, help: &str) -> Problem {
    Problem::error(format!("{what} is not supported")).help(help)
}

//! The core of both 68000 dialects.
//!
//! The source is read once. Macros and conditions are resolved on the way, and each statement
//! becomes an item: finished bytes if all its values are known, otherwise a parsed form. The items
//! are then laid out until no size changes, and emitted.

mod after_end;
mod areas;
mod cursor;
mod data;
mod define;
mod emit;
mod expression;
mod formulas;
mod head;
mod instruction;
mod items;
mod jump_tables;
mod keywords;
mod layout;
mod linking;
mod macros;
mod operand;
mod reader;
mod resolve;
mod rules;
mod statement;
mod symbols;
mod tokens;
mod value;

pub use areas::Area;
pub use cursor::{Cursor, QUOTES, Word, continues_name, is_space};
pub use formulas::Expr;
pub use head::{Head, operation_of};
pub use items::{Alignment, Check};
pub use keywords::Keywords;
pub use linking::{MissingName, Patch};
pub use macros::{Call, Rewriter};
pub use operand::{Written, register_named};
pub use reader::{Bracket, Flow, Frame, Language};
pub use rules::{Operator, Rules};
pub use statement::Draft;
pub use symbols::{State, SymbolId};
pub use tokens::{Operands, REGISTERS, is_register, tokens};
pub use value::{Binary, Value};

use rustc_hash::FxHashMap;

use crate::engine::{Engine, Origin, Problem};
use crate::{Layout, Symbol};
use after_end::AfterEnd;
use areas::Areas;
use formulas::Formulas;
use items::Items;
use macros::{Macro, Position};
use reader::OpenCondition;
use symbols::Symbols;

/// Help on the directives that both dialects have.
pub const REFERENCE: &str = include_str!("reference.txt");

pub struct Assembler<'e, 'a> {
    pub engine: &'e mut Engine<'a>,
    pub symbols: Symbols,
    pub areas: Areas,
    pub flow: Flow,
    /// Passed on to [`Rules::select`] with each instruction.
    pub optimisations: u16,
    /// For each address register, what to subtract from a label used as its displacement.
    pub bases: [Option<Expr>; 8],
    /// For each missing name that several files export, a list of them.
    pub rival_exporters: FxHashMap<String, String>,

    rules: &'static Rules,
    formulas: Formulas,
    items: Items,
    macros: Vec<Macro>,
    calls: u32,
    conditions: Vec<OpenCondition>,
    /// Where each byte of a rewritten line was written, if cross-references are wanted.
    positions: Vec<Position>,
    /// Reported at the end, when it is known whether a macro of that name follows.
    unknown_operations: Vec<(Origin, String, Problem)>,
    /// Labels that spell an operation and that nothing has used yet, each with its warning.
    lone_labels: Vec<(Origin, String, Problem)>,
    after_end: AfterEnd,
    /// A label at an odd address that nothing has been put at yet.
    odd_label: Option<(Origin, SymbolId)>,
    overrides_used: Vec<bool>,
    /// The undefined symbols whose values were needed.
    missing: Vec<SymbolId>,
    /// How often a likely name has been wanted for an error.
    suggestions: u32,
}

impl<'e, 'a> Assembler<'e, 'a> {
    pub fn new(
        engine: &'e mut Engine<'a>,
        rules: &'static Rules,
        layout: Layout,
        first: Area,
    ) -> Self {
        let options = engine.options;
        Self {
            engine,
            symbols: Symbols::new(rules),
            areas: Areas::new(layout, first),
            flow: Flow::Continue,
            optimisations: 0,
            bases: [None; 8],
            rival_exporters: FxHashMap::default(),

            rules,
            formulas: Formulas::default(),
            items: Items::default(),
            macros: Vec::new(),
            calls: 0,
            conditions: Vec::new(),
            positions: Vec::new(),
            unknown_operations: Vec::new(),
            lone_labels: Vec::new(),
            after_end: AfterEnd::default(),
            odd_label: None,
            suggestions: 0,
            missing: Vec::new(),
            overrides_used: vec![false; options.overrides.len()],
        }
    }

    /// Makes room for what this many bytes of typical source give. Room that is never used costs
    /// nothing, while growing copies.
    fn reserve(&mut self, source_len: usize) {
        self.symbols.reserve(source_len / 100);
        self.formulas.reserve(source_len / 16);
        self.items.list.reserve(source_len / 8);
        self.items.statements.reserve(source_len / 32);
        self.items.pool.reserve(source_len / 4);
    }

    /// Lays out and emits what has been read. Gives the symbols.
    pub fn finish(&mut self) -> Vec<Symbol> {
        self.report_unknown_operations();
        self.report_lone_labels();
        self.report_unused_overrides();
        self.report_duplicate_exports();
        self.symbols.link();
        self.formulas.next_generation();
        if self.rules.relaxes && !self.engine.stopped() {
            let laid_out = self.lay_out();
            self.engine.check(laid_out);
        }
        let sections = self.emit();
        // Explaining an error may take the symbols.
        let is_wanted = !self.engine.options.bytes_only || self.engine.reporter.errors() > 0;
        if is_wanted { self.symbol_list(&sections) } else { Vec::new() }
    }
}

//! Runs the tree, pass after pass, until every value is known.
//!
//! Conditions must be known in the first pass, so every pass runs the same statements in the same
//! order. A label's value, once found, never changes. An instruction keeps the length that the
//! first pass gave it.

mod assertion;
mod data;
mod disk;
mod expression;
mod instruction;
mod labels;
mod link;
mod outputs;
mod segments;
mod statement;
mod storage;
mod symbols;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::library::Runtime;
use super::preprocessor::tokens;
use super::resolve::{Uses, resolve};
use super::scopes::{DeclarationId, ScopeId};
use super::tree::Tree;
use super::value::Value;
use crate::engine::limits::PASSES;
use crate::engine::{Columns, Engine, Lines, Origin, Problem, Result};
use crate::{ExpansionKind, FileId, Span, Symbol};
use labels::Labels;
use outputs::Request;
use segments::Segments;

/// Of statements, calls and operators in one another. It keeps the stack under a megabyte.
const MOST_DEPTH: u32 = 1500;
/// Of the statements that wait for a value which never comes, this many are reported.
const MOST_STUCK_REPORTED: usize = 20;

pub fn assemble(engine: &mut Engine) -> Vec<Symbol> {
    let mut tree = Tree::default();
    let tokens = tokens(engine, &mut tree);
    let references = super::parse::parse(&mut tree, &tokens);
    drop(tokens);
    let uses = resolve(&mut tree, references, engine);
    tree.problems.sort_by_key(|(span, _)| *span);

    let mut assembler = Assembler::new(engine, &tree, uses);
    assembler.run_passes();
    assembler.finish_output();
    assembler.symbols()
}

struct Assembler<'a, 'e> {
    runtime: Runtime<'a, 'e>,
    tree: &'a Tree,
    /// The value of each variable and constant, by declaration.
    variables: Vec<Value>,
    /// The values that the scopes now entered have displaced.
    displaced: Vec<Value>,
    /// For editors: a value that each declaration gave, if it was a number.
    declared_numbers: Vec<Option<f64>>,
    /// Values from the options that replace those of the source.
    overrides: FxHashMap<DeclarationId, f64>,
    labels: Labels,
    /// The operand length that the first pass chose for each instruction, and the next to use.
    widths: Vec<u8>,
    next_width: usize,
    segments: Segments,
    requests: Vec<Request>,
    /// How many times this pass has needed a value that is not known yet, and the first places.
    waits: usize,
    waiting: Vec<Origin>,
    /// How many changes such as `+=` this pass has made outside functions, and which are lost.
    changes: usize,
    lost_changes: FxHashSet<usize>,
    depth: u32,
    /// How many functions have been called and have not returned.
    functions_running: u32,
    /// How many statements of this pass have failed.
    failures: usize,
    /// Where the error on its way out arose, and the outermost function that it has left.
    failure_span: Option<Span>,
    failed_function: Option<usize>,
    /// Inside `.asserterror`, errors are counted and not reported.
    expects_failure: bool,
    uses: Uses,
    /// Uses of members that only running the program shows.
    late_uses: FxHashSet<(DeclarationId, Span)>,
    /// The lines of each file, and the last that the listing has shown.
    listed: FxHashMap<FileId, (Lines, u32)>,
}

impl<'a, 'e> Assembler<'a, 'e> {
    fn new(engine: &'a mut Engine<'e>, tree: &'a Tree, uses: Uses) -> Self {
        let declarations = tree.scopes.declarations.len();
        Self {
            runtime: Runtime::new(engine, tree),
            tree,
            variables: vec![Value::Unset; declarations],
            displaced: Vec::new(),
            declared_numbers: vec![None; declarations],
            overrides: FxHashMap::default(),
            labels: Labels::new(tree),
            widths: Vec::new(),
            next_width: 0,
            segments: Segments::default(),
            requests: Vec::new(),
            waits: 0,
            waiting: Vec::new(),
            changes: 0,
            lost_changes: FxHashSet::default(),
            depth: 0,
            functions_running: 0,
            failures: 0,
            failure_span: None,
            failed_function: None,
            expects_failure: false,
            uses,
            late_uses: FxHashSet::default(),
            listed: FxHashMap::default(),
        }
    }

    fn engine(&mut self) -> &mut Engine<'e> {
        self.runtime.engine
    }

    fn run_passes(&mut self) {
        let mut progress = None;
        for _ in 0..PASSES {
            self.run_pass();
            // After a failure the next pass might take another way through the program.
            if self.waits == 0 || self.failures > 0 || self.engine().stopped() {
                return;
            }
            let now = Some((self.waits, self.labels.known, self.segments.settle()));
            if std::mem::replace(&mut progress, now) == now {
                return self.report_stuck();
            }
        }
        let message = format!("the labels are still not known after the limit of {PASSES} passes");
        self.engine().report(Problem::fatal(message).help("define labels before they are used"));
    }

    fn run_pass(&mut self) {
        let tree = self.tree;
        self.runtime.restart();
        self.variables.fill(Value::Unset);
        self.labels.restart(tree);
        self.segments.restart();
        self.requests.clear();
        self.waiting.clear();
        self.listed.clear();
        (self.next_width, self.waits, self.changes) = (0, 0, 0);
        for (span, problem) in &tree.problems {
            let at = Origin { line: span.line, ..Origin::default() };
            self.engine().report_at(at, problem.clone().at(columns(*span)));
        }
        self.find_overrides();
        self.run_all(&tree.body);
    }

    fn find_overrides(&mut self) {
        let (tree, options) = (self.tree, self.runtime.engine.options);
        for (name, value) in &options.overrides {
            let declaration = tree.find(name).and_then(|name| tree.scopes.own(ScopeId::ROOT, name));
            match declaration.filter(|&id| tree.scopes[id].kind.is_given_a_value()) {
                Some(declaration) => drop(self.overrides.insert(declaration, *value as f64)),
                None => self.engine().report(Problem::error(format!(
                    "`{name}` cannot be overridden, since the source has no such constant"
                ))),
            }
        }
    }

    /// Notes that the current statement needs another pass.
    fn wait(&mut self) {
        self.waits += 1;
        let at = self.runtime.engine.at;
        let is_new = self.waiting.last().is_none_or(|last| last.line != at.line);
        if is_new && self.waiting.len() < MOST_STUCK_REPORTED {
            self.waiting.push(at);
        }
    }

    fn report_stuck(&mut self) {
        for (at, problem) in self.segments.list.missing_leaders() {
            self.runtime.engine.report_at(at, problem);
        }
        for at in std::mem::take(&mut self.waiting) {
            let problem = Problem::consequence("this needs a value that never becomes known").help(
                "it depends on itself, or on a label that is not assembled; an origin such as \
                 `* = $0810` before the label may settle it",
            );
            self.engine().report_at(at, problem);
        }
    }

    /// Reports the error with which a statement ended.
    #[cold]
    fn fail(&mut self, statement: Span, problem: Problem) {
        let (span, function) = (self.failure_span.take(), self.failed_function.take());
        self.failures += 1;
        if self.expects_failure && !problem.is_fatal() {
            return;
        }
        let (span, tree, engine) =
            (span.unwrap_or(statement), self.tree, &mut *self.runtime.engine);
        // A statement gets one error, so this must count as a statement of its own.
        let problem = engine.begin(statement.line, "").err().unwrap_or(problem);
        let caller = function.and_then(|function| {
            let name = Arc::from(tree.text(tree.routines[function].name));
            engine.enter(ExpansionKind::Macro, name).ok()
        });
        engine.report_at(Origin { line: span.line, ..engine.at }, problem.at(columns(span)));
        if let Some(caller) = caller {
            engine.leave(caller);
        }
    }

    #[inline]
    fn descend(&mut self) -> Result<()> {
        if self.depth == MOST_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        Ok(())
    }
}

#[cold]
fn too_deep() -> Problem {
    Problem::fatal(format!("calls and operators are nested deeper than the limit of {MOST_DEPTH}"))
        .help("does a function or a macro call itself without end?")
}

fn columns(span: Span) -> Columns {
    Columns { start: span.start, end: span.end }
}

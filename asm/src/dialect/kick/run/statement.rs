//! Runs statements, enters scopes and calls macros.

use std::rc::Rc;

use super::super::mnemonics::Mode;
use super::super::scopes::{DeclarationId, ScopeId};
use super::super::tree::{
    Assembly, Block, Definition, Expression, ExpressionId, Loop, Statement, StatementKind,
};
use super::super::value::Value;
use super::Assembler;
use super::expression::Arguments;
use super::labels::{Members, Owner, Slot};
use crate::engine::{Lines, Origin, Problem, Result, Shown};
use crate::{ExpansionKind, Line, Severity, Span};

/// The value of the `.return` that ended some statements, if one did.
type Returned = Option<Value>;

/// What an error does to the statements after it.
#[derive(Clone, Copy)]
pub(super) enum OnError {
    /// In the program it is reported, and they still run.
    GoOn,
    /// It ends a function, and the statement that called it.
    Unwind,
}

impl Assembler<'_, '_> {
    pub(super) fn run_all(&mut self, statements: &[Statement]) {
        for statement in statements {
            if self.engine().stopped() {
                return;
            }
            if let Err(problem) = self.run(statement, None, OnError::GoOn) {
                self.fail(statement.span, problem);
            }
        }
    }

    /// Runs the body of a function or of `.define`.
    pub(super) fn run_function(&mut self, statements: &[Statement]) -> Result<Returned> {
        self.functions_running += 1;
        let returned = self.run_script(statements);
        self.functions_running -= 1;
        returned
    }

    fn run_script(&mut self, statements: &[Statement]) -> Result<Returned> {
        for statement in statements {
            if let Some(value) = self.run(statement, None, OnError::Unwind)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    fn run_either(&mut self, statements: &[Statement], on_error: OnError) -> Result<Returned> {
        match on_error {
            OnError::Unwind => return self.run_script(statements),
            OnError::GoOn => self.run_all(statements),
        }
        Ok(None)
    }

    fn run(&mut self, statement: &Statement, owner: Owner, on_error: OnError) -> Result<Returned> {
        self.engine().budget.spend(2 + statement.weight as usize)?;
        self.descend()?;
        let returned = self.perform(statement, owner, on_error);
        self.depth -= 1;
        if returned.is_err() {
            self.failure_span.get_or_insert(statement.span);
        }
        returned
    }

    #[inline(always)]
    fn perform(
        &mut self,
        statement: &Statement,
        owner: Owner,
        on_error: OnError,
    ) -> Result<Returned> {
        match &statement.kind {
            StatementKind::Evaluate(expression) => drop(self.evaluate(*expression)?),
            StatementKind::Return(None) => return Ok(Some(Value::Null)),
            StatementKind::Return(Some(value)) => return self.evaluate(*value).map(Some),
            StatementKind::Block(block) => return self.run_block(block, owner, on_error),
            StatementKind::Sequence(statements) => return self.run_either(statements, on_error),
            StatementKind::If { condition, yes, no } => {
                let holds = self.evaluate_as(*condition, Value::boolean)?;
                match if holds { Some(yes) } else { no.as_ref() } {
                    Some(block) => return self.run_block(block, owner, on_error),
                    None => self.labels.set_members(owner, Members::None),
                }
            }
            StatementKind::Loop(repetition) => {
                return self
                    .in_scope(repetition.scope, |it| it.repeat(repetition, owner, on_error));
            }
            StatementKind::Define { body, exports } => self.run_define(body, exports)?,
            StatementKind::Print { text, waits_for_labels } => {
                self.print(*text, *waits_for_labels, statement.span)?;
            }
            StatementKind::Error { condition, text } => {
                self.raise(*condition, *text, statement.span)?
            }
            StatementKind::Assembly(assembly) => self.assemble(assembly, statement.span, owner)?,
        }
        Ok(None)
    }

    /// Does `work` in a new entry into a scope. Variables live in one place each, so those of an
    /// earlier entry, as in a recursion, are set aside meanwhile.
    #[inline]
    pub(super) fn in_scope<T>(
        &mut self,
        scope: ScopeId,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (tree, declared) = (self.tree, &self.tree.scopes[scope]);
        let size = declared.variables.len() + declared.label_count as usize * size_of::<Slot>();
        self.engine().budget.spend(1 + size)?;
        let earlier = self.labels.enter(tree, scope);
        for variable in &declared.variables {
            let value = std::mem::replace(&mut self.variables[variable.0 as usize], Value::Unset);
            self.displaced.push(value);
        }
        let outcome = work(self);
        for variable in declared.variables.iter().rev() {
            self.variables[variable.0 as usize] = self.displaced.pop().unwrap_or(Value::Unset);
        }
        self.labels.leave(earlier);
        outcome
    }

    pub(super) fn run_block(
        &mut self,
        block: &Block,
        owner: Owner,
        on_error: OnError,
    ) -> Result<Returned> {
        self.in_scope(block.scope, |assembler| {
            assembler.labels.adopt(owner, block.scope);
            assembler.run_either(&block.statements, on_error)
        })
    }

    #[inline(never)]
    fn repeat(&mut self, repetition: &Loop, owner: Owner, on_error: OnError) -> Result<Returned> {
        let Loop { start, condition, step, body, head_weight, .. } = repetition;
        // The rounds that an earlier pass has recorded are the same as these.
        let is_first = matches!(self.labels.members_mut(owner), Some(Members::Pending));
        let owner = owner.filter(|_| is_first);
        self.labels.set_members(owner, Members::Rounds(Vec::new(), false));
        start.iter().try_for_each(|&it| self.evaluate(it).map(drop))?;
        let failures = self.failures;
        while self.failures == failures
            && !self.engine().stopped()
            && condition.map_or(Ok(true), |it| self.evaluate_as(it, Value::boolean))?
        {
            self.engine().budget.spend(8 + *head_weight as usize)?;
            let returned = self.in_scope(body.scope, |assembler| {
                let round = assembler.labels.instance(body.scope);
                if let Some(Members::Rounds(rounds, _)) = assembler.labels.members_mut(owner) {
                    rounds.push(round);
                }
                assembler.run_either(&body.statements, on_error)
            })?;
            if returned.is_some() {
                return Ok(returned);
            }
            step.iter().try_for_each(|&it| self.evaluate(it).map(drop))?;
        }
        if let Some(Members::Rounds(_, has_ended)) = self.labels.members_mut(owner) {
            *has_ended = true;
        }
        Ok(None)
    }

    #[inline(never)]
    fn run_define(
        &mut self,
        body: &Block,
        exports: &[(DeclarationId, ExpressionId)],
    ) -> Result<()> {
        exports.iter().for_each(|&(constant, _)| self.initialise(constant, Value::UNKNOWN));
        self.in_scope(body.scope, |assembler| {
            assembler.run_function(&body.statements)?;
            exports.iter().try_for_each(|&(constant, inner)| {
                let value = assembler.evaluate(inner)?;
                assembler.runtime.lock(&value);
                assembler.initialise(constant, value);
                Ok(())
            })
        })
    }

    #[inline(never)]
    fn print(&mut self, text: ExpressionId, waits_for_labels: bool, span: Span) -> Result<()> {
        self.engine().at.line = span.line;
        let text = match waits_for_labels {
            true => self.text(text)?,
            false => self.evaluate(text).and_then(|value| self.runtime.display(&value))?,
        };
        text.into_iter().for_each(|text| self.say(Severity::Note, text, span));
        Ok(())
    }

    pub(super) fn say(&mut self, severity: Severity, text: String, span: Span) {
        let engine = self.engine();
        engine.report_at(Origin { line: span.line, ..engine.at }, Problem::new(severity, text));
    }

    #[inline(never)]
    fn raise(
        &mut self,
        condition: Option<ExpressionId>,
        text: ExpressionId,
        span: Span,
    ) -> Result<()> {
        self.engine().at.line = span.line;
        let holds = condition.map_or(Ok(Value::Boolean(true)), |it| self.evaluate(it))?;
        if holds.is_unknown() {
            self.wait();
        } else if holds.boolean()?
            && let Some(text) = self.text(text)?
        {
            return Err(Problem::error(text));
        }
        Ok(())
    }

    #[inline(never)]
    fn assemble(&mut self, assembly: &Assembly, span: Span, owner: Owner) -> Result<()> {
        self.begin(span.line)?;
        match assembly {
            Assembly::Label { label, value, owned } => self.label(*label, *value, owned.as_ref()),
            Assembly::Instruction(instruction) => self.instruction(instruction, span),
            Assembly::MacroCall { callee, arguments } => {
                let arguments = self.arguments(arguments)?;
                self.expand(*callee, arguments, owner)
            }
            Assembly::CommandCall { callee, operands } => {
                let operands =
                    operands.iter().map(|it| Ok(Value::Operand(Rc::new(self.operand(it)?))));
                let operands = operands.collect::<Result<_>>()?;
                self.expand(*callee, operands, owner)
            }
            Assembly::Import { name, statements } => {
                let name = self.tree.text(*name).into();
                let caller = self.engine().enter(ExpansionKind::Include, name)?;
                self.run_all(statements);
                self.engine().leave(caller);
                Ok(())
            }
            Assembly::Data { width, values } => self.data(*width, values),
            Assembly::Text(text) => self.store_text(*text),
            Assembly::Fill(fill) => self.fill(fill, owner),
            Assembly::ImportData { kind, name, range } => self.import_data(*kind, *name, range),
            Assembly::Encoding(name) => self.choose_encoding(*name),
            Assembly::Align(size) => self.align(*size),
            Assembly::Origin { address, name, is_virtual } => {
                self.origin(*address, *name, *is_virtual)
            }
            Assembly::PseudoPc { address, statements } => self.pseudo_pc(*address, statements),
            Assembly::Segment { name, definition, switches, block } => {
                self.segment(*name, definition.as_deref(), *switches, *block)
            }
            Assembly::SegmentOut(parameters) => self.segment_out(parameters),
            Assembly::File(parameters) => self.request_file(parameters),
            Assembly::Disk { disk, files } => self.request_disk(disk, files),
            Assembly::Break { condition } => self.breakpoint(*condition),
            Assembly::Watch { first, last, access } => self.watchpoint(*first, *last, *access),
            Assembly::Assert { title, actual, expected } => {
                self.assert(*title, actual, expected.as_ref(), span)
            }
        }
    }

    /// Starts a statement that may make bytes. A listing first gets the lines passed since the last.
    fn begin(&mut self, line: Line) -> Result<()> {
        let engine = &mut *self.runtime.engine;
        if engine.listing.is_none() {
            return engine.begin(line, "");
        }
        let (lines, listed) = self.listed.entry(line.file).or_insert_with(|| {
            (Lines::new(line.file, engine.sources.file(line.file).text.clone()), 0)
        });
        if engine.expansions.macro_depth() == 0 {
            for number in *listed + 1..line.number {
                engine.begin(Line { number, ..line }, lines.line(number))?;
            }
            *listed = line.number.max(*listed);
        }
        engine.begin(line, if engine.at.line == line { "" } else { lines.line(line.number) })
    }

    fn label(
        &mut self,
        label: DeclarationId,
        value: Option<ExpressionId>,
        owned: Option<&Statement>,
    ) -> Result<()> {
        let number = match (value, self.overrides.get(&label)) {
            (_, Some(&number)) => Some(number),
            (Some(value), None) => self.number(value)?,
            (None, None) => self.label_address().map(f64::from),
        };
        if let Some(number) = number.filter(|_| value.is_some()) {
            self.engine().show(Shown::Value(number as i64 as u32));
        }
        let owner = Some(self.define(label, number)?);
        match owned {
            Some(statement) => drop(self.run(statement, owner, OnError::GoOn)?),
            None => self.labels.set_members(owner, Members::None),
        }
        Ok(())
    }

    /// Calls a macro or a pseudo-command.
    fn expand(
        &mut self,
        callee: ExpressionId,
        mut arguments: Arguments,
        owner: Owner,
    ) -> Result<()> {
        let tree = self.tree;
        let routine = match tree[callee] {
            Expression::Routine(index) => &tree.routines[index],
            Expression::BasicUpstart { sets_origin } => {
                self.labels.set_members(owner, Members::None);
                return self.basic_upstart(&arguments[0], sets_origin);
            }
            _ => return Ok(()),
        };
        let Definition::Code { parameters, body } = &routine.definition else { return Ok(()) };
        while arguments.len() < parameters.len() {
            arguments.push(Value::Operand(Rc::new((Mode::NONE, Value::Number(0.0)))));
        }
        let caller = self.engine().enter(ExpansionKind::Macro, tree.text(routine.name).into())?;
        let outcome = self.in_scope(body.scope, |assembler| {
            assembler.labels.adopt(owner, body.scope);
            assembler.bind(parameters, arguments);
            assembler.run_all(&body.statements);
            Ok(())
        });
        self.engine().leave(caller);
        outcome
    }
}

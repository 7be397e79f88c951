//! Conditions, loops, includes, settings with blocks, and messages.

use std::fmt::Write;
use std::rc::Rc;

use super::super::tree::{
    Condition, ExpressionId, Items, Message, Name, Sequence, Setting, Target, Tree,
};
use super::super::value::{Amount, Number, Value};
use super::{Assembler, Flow, columns};
use crate::SymbolKind;
use crate::encode::mos6510::Processor;
use crate::engine::{Origin, Problem, Result};

/// The most of a `!warn` or `!error` that is shown, in bytes.
const MESSAGE_LENGTH: usize = 2000;

impl Assembler<'_, '_> {
    pub(super) fn test(&mut self, tree: &Tree, condition: Condition) -> Result<bool> {
        Ok(match condition {
            Condition::Holds(value) => self.known(tree, value)? != 0,
            Condition::Fails(value) => self.known(tree, value)? == 0,
            Condition::Defined(name) => self.is_defined(tree, name)?,
            Condition::Undefined(name) => !self.is_defined(tree, name)?,
            Condition::Mnemonic(mnemonic) => self.pass.instructions.has(mnemonic),
        })
    }

    fn is_defined(&mut self, tree: &Tree, name: Name) -> Result<bool> {
        let (id, _) = self.resolve(tree, name)?;
        Ok(self.symbols.slot(id).value.is_known())
    }

    /// Runs a loop's block once, and makes the loop's own line the current one again.
    fn round(&mut self, tree: &Rc<Tree>, body: Items, head: Origin) -> Result<Flow> {
        let flow = self.block(tree, body);
        self.engine.begin(head.line, "").map(|()| flow)
    }

    #[inline(never)]
    pub(super) fn repeat(
        &mut self,
        tree: &Rc<Tree>,
        before: Option<Condition>,
        after: Option<Condition>,
        body: Items,
    ) -> Result<Flow> {
        let head = self.engine.at;
        while before.map_or(Ok(true), |condition| self.test(tree, condition))? {
            let flow = self.round(tree, body, head)?;
            if flow != Flow::Next {
                return Ok(flow);
            }
            if let Some(condition @ (Condition::Holds(id) | Condition::Fails(id))) = after {
                self.engine.begin(tree.span(tree.expression(id).place).line, "")?;
                if !self.test(tree, condition)? {
                    break;
                }
                self.engine.at = Origin { line: head.line, ..self.engine.at };
            }
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    pub(super) fn for_loop(
        &mut self,
        tree: &Rc<Tree>,
        counter: Target,
        sequence: &Sequence,
        body: Items,
    ) -> Result<Flow> {
        let (first, last, step) = match *sequence {
            Sequence::Between(first, last) => {
                let (first, last) = (self.known(tree, first)?, self.known(tree, last)?);
                (first, last, if first > last { -1 } else { 1 })
            }
            Sequence::UpTo(last) => match self.known(tree, last)? {
                last @ 0.. => (1, last, 1),
                last => return Err(Problem::error(format!("the count is negative ({last})"))),
            },
            Sequence::In(items) => return self.each(tree, counter, items, body),
        };
        // Each round puts back what was known about the counter's width at the start.
        let slot = self.define(tree, counter, Value::integer(0), SymbolKind::Variable)?;
        let start = self.symbols.slot(slot).value.to_number().unwrap_or_default();
        let count = |value| Value::Number(Number { amount: Amount::Integer(value), ..start });
        let (head, mut value, end) = (self.engine.at, first, last.wrapping_add(step));
        while value != end {
            self.symbols.slot(slot).value = count(value);
            let flow = self.round(tree, body, head)?;
            if flow != Flow::Next {
                return Ok(flow);
            }
            value = value.wrapping_add(step);
        }
        if matches!(sequence, Sequence::Between(..)) {
            self.symbols.slot(slot).value = count(end);
        }
        Ok(Flow::Next)
    }

    fn each(
        &mut self,
        tree: &Rc<Tree>,
        counter: Target,
        items: ExpressionId,
        body: Items,
    ) -> Result<Flow> {
        let expression = tree.expression(items);
        let values = match self.value(tree, expression)? {
            Value::List(list) => list.items.clone(),
            Value::Text(text) => {
                text.iter().map(|&byte| Value::integer(self.convert(byte).into())).collect()
            }
            Value::Number(_) => {
                let problem = Problem::error("`in` needs a string or a list");
                return Err(problem.at(columns(tree, expression.place)));
            }
        };
        self.engine.budget.spend(size_of_val(&values[..]))?;
        let head = self.engine.at;
        for value in values {
            self.define(tree, counter, value, SymbolKind::Variable)?;
            let flow = self.round(tree, body, head)?;
            if flow != Flow::Next {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    pub(super) fn relocated(
        &mut self,
        tree: &Rc<Tree>,
        address: ExpressionId,
        body: Items,
    ) -> Result<Flow> {
        let address = self.known(tree, address)?;
        self.memory.begin_relocation(address);
        let flow = self.block(tree, body);
        self.memory.end_relocation();
        Ok(flow)
    }

    /// Changes a setting: for `body` if there is one, or else from here on.
    #[inline(never)]
    pub(super) fn set(
        &mut self,
        tree: &Rc<Tree>,
        setting: &Setting,
        body: Option<Items>,
    ) -> Result<Flow> {
        let Some(body) = body else { return self.change(tree, setting).map(|()| Flow::Next) };
        let pass = &self.pass;
        let (scopes, table, xor) = (pass.scopes, pass.table.clone(), pass.xor);
        let (instructions, registers) = (pass.instructions, pass.registers);
        self.change(tree, setting)?;
        let flow = self.block(tree, body);
        let pass = &mut self.pass;
        match setting {
            Setting::Zone(_) => pass.scopes = scopes,
            Setting::Conversion(_) | Setting::ConversionFile(_) => pass.table = table,
            Setting::Xor(_) => pass.xor = xor,
            Setting::Processor(_) => pass.instructions = instructions,
            Setting::LongAccumulator(_) => {
                pass.registers.long_accumulator = registers.long_accumulator
            }
            Setting::LongIndexes(_) => pass.registers.long_indexes = registers.long_indexes,
        }
        Ok(flow)
    }

    #[inline(never)]
    fn change(&mut self, tree: &Tree, setting: &Setting) -> Result<()> {
        let is_65816 = || self.pass.instructions.processor == Processor::Wdc65816;
        match *setting {
            Setting::Zone(title) => self.pass.scopes.zone = self.new_zone(title),
            Setting::Conversion(conversion) => self.pass.table = Rc::new(*conversion.table()),
            Setting::ConversionFile(ref name) => {
                let path = self.locate(tree, name)?;
                let contents = self.engine.sources.open_binary(&path)?;
                let short = || Problem::error("a conversion table must have 256 bytes");
                self.pass.table = Rc::new(*contents.first_chunk().ok_or_else(short)?);
            }
            Setting::Xor(mask) => self.pass.xor ^= self.byte(tree, Some(mask), 0)?,
            Setting::Processor(processor) => self.pass.instructions = processor.instructions(),
            Setting::LongAccumulator(true) | Setting::LongIndexes(true) if !is_65816() => {
                return Err(Problem::error("only the 65816 has 16-bit registers"));
            }
            Setting::LongAccumulator(long) => self.pass.registers.long_accumulator = long,
            Setting::LongIndexes(long) => self.pass.registers.long_indexes = long,
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn message(&mut self, tree: &Tree, kind: Message, parts: Items) -> Result<()> {
        let mut text = String::new();
        let mut complete = true;
        for part in &tree.expressions[parts.range()] {
            let value = self.value(tree, part)?;
            self.engine.budget.spend(32 * (1 + value.size()))?;
            complete &= value.is_known();
            _ = write!(text, "{value}");
            text.truncate(text.floor_char_boundary(MESSAGE_LENGTH));
        }
        let problem = match kind {
            Message::Warning => Problem::warning(text),
            Message::Error => Problem::error(text),
            Message::Serious => Problem::fatal(text),
        };
        if kind == Message::Warning {
            let line = self.engine.at.line;
            if self.is_first_pass && complete && self.engine.expansions.macro_depth() == 0 {
                self.first_warnings.entry(line).or_insert_with(|| problem.clone());
            } else {
                self.first_warnings.remove(&line);
            }
        }
        Err(problem)
    }
}

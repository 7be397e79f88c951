//! Working out expressions, and reporting those that cannot be.

use super::super::symbols::SlotId;
use super::super::tree::{Expression, ExpressionId, Name, Node, Term, Tree};
use super::super::value::{self, Amount, Number, Value};
use super::{Assembler, columns};
use crate::Span;
use crate::engine::{Columns, Origin, Place, Problem, Result, excerpt};
use crate::index::Index;
use crate::mos::Table;

/// Suggestions cost a look at every symbol, so only the first few mistakes get one.
const SUGGESTIONS: usize = 20;

/// A symbol that was read while it had no value.
pub struct Unresolved {
    pub at: Origin,
    pub slot: SlotId,
    place: Place,
}

impl From<value::Error> for Problem {
    fn from(error: value::Error) -> Self {
        match error {
            value::Error::TooLarge => Self::fatal(error.to_string()),
            _ => Self::error(error.to_string()),
        }
    }
}

impl Assembler<'_, '_> {
    #[inline]
    pub(super) fn value(&mut self, tree: &Tree, expression: &Expression) -> Result<Value> {
        match self.plain_number(expression) {
            Some(number) => Ok(Value::Number(number)),
            None => self.any_value(tree, expression),
        }
    }

    /// A short cut for the commonest operands: an integer, or a symbol that has one.
    #[inline(always)]
    pub(super) fn plain_number(&mut self, expression: &Expression) -> Option<Number> {
        match expression.term {
            Term::Integer(value, width) => Some(Number { width, ..Number::integer(value.into()) }),
            Term::Symbol(name) => self.symbols.read_integer(name, &self.pass.scopes),
            Term::Formula(_) => None,
        }
    }

    pub(super) fn any_value(&mut self, tree: &Tree, expression: &Expression) -> Result<Value> {
        let unresolved = self.pass.unresolved.len();
        let result = match expression.term {
            Term::Integer(value, width) => {
                Ok(Value::Number(Number { width, ..Number::integer(value.into()) }))
            }
            Term::Symbol(id) => self.read(tree, Name { id, place: expression.place }, 0),
            Term::Formula(index) => {
                self.compute(tree, &tree.nodes[tree.formulas[index as usize].range()])
            }
        };
        let value = result.map_err(|problem| problem.at(columns(tree, expression.place)))?;
        if !value.is_known() {
            self.pass.unknown += 1;
        } else if self.pass.unresolved.len() > unresolved {
            self.pass.unresolved.truncate(unresolved);
        }
        Ok(value)
    }

    fn compute(&mut self, tree: &Tree, nodes: &[Node]) -> Result<Value> {
        self.stack.clear();
        // The top of the stack is kept apart.
        let mut top = Value::default();
        let mut work = 4 * nodes.len();
        for node in nodes {
            let operand = match *node {
                Node::Integer(value, width) => {
                    Value::Number(Number { width, ..Number::integer(value) })
                }
                Node::Float(value) => Value::Number(Number::new(Amount::Float(value))),
                Node::Character(byte) => Value::integer(self.convert(byte).into()),
                Node::Text(ref text) => Value::Text(text.clone()),
                Node::Symbol(name, outwards) => self.read(tree, name, outwards)?,
                Node::Counter(outwards) => Value::Number(self.unrelocated(
                    self.counter(),
                    self.memory.relocation,
                    outwards,
                )?),
                Node::List(count) => {
                    self.stack.push(top);
                    let items = self.stack.split_off(self.stack.len() - count as usize);
                    work += size_of_val(&items[..]);
                    top = Value::list(items)?;
                    continue;
                }
                Node::Unary(operator) => {
                    top = operator.apply(&top)?;
                    continue;
                }
                Node::Binary(operator) => {
                    let left = self.stack.pop().unwrap_or_default();
                    top = match (&left, &top) {
                        (&Value::Number(left), &Value::Number(right)) => {
                            Value::Number(operator.on_numbers(left, right)?)
                        }
                        (left, right) => {
                            self.engine.budget.spend(operator.cost(left, right))?;
                            operator.on_objects(left, right, self.table())?
                        }
                    };
                    continue;
                }
            };
            self.stack.push(std::mem::replace(&mut top, operand));
        }
        self.engine.budget.spend(work).map(|()| top)
    }

    #[inline(always)]
    fn read(&mut self, tree: &Tree, name: Name, outwards: u8) -> Result<Value> {
        let (id, _) = self.resolve(tree, name)?;
        let slot = self.symbols.slot(id);
        slot.has_been_read = true;
        if !slot.value.is_known() {
            self.engine.budget.spend(size_of::<Unresolved>())?;
            self.pass.unresolved.push(Unresolved {
                at: self.engine.at,
                slot: id,
                place: name.place,
            });
        }
        let Value::Number(number) = &mut slot.value else {
            let unsuited = || Problem::error("`&` applies only to labels");
            return (outwards == 0).then(|| slot.value.clone()).ok_or_else(unsuited);
        };
        number.late |= number.amount == Amount::Unknown;
        let (number, relocation) = (*number, slot.relocation);
        self.unrelocated(number, relocation, outwards).map(Value::Number)
    }

    #[inline]
    fn unrelocated(&self, number: Number, relocation: Option<Index>, levels: u8) -> Result<Number> {
        let Some(address) = number.to_integer().filter(|_| levels > 0) else { return Ok(number) };
        let address = self
            .memory
            .unrelocated(address, relocation, levels)
            .ok_or_else(|| Problem::error("each `&` needs a `!pseudopc` block around the label"))?;
        Ok(Number { amount: Amount::Integer(address.into()), ..number })
    }

    pub(super) fn counter(&self) -> Number {
        Number::integer(self.memory.counter().into())
    }

    /// The conversion table in force.
    pub(super) fn table(&self) -> &Table {
        match self.pass.statement_conversion {
            Some(conversion) => conversion.table(),
            None => &self.pass.table,
        }
    }

    pub(super) fn convert(&self, character: u8) -> u8 {
        self.table()[usize::from(character)]
    }

    /// A string of one character counts as that character.
    #[inline(always)]
    pub(super) fn number(&mut self, tree: &Tree, expression: &Expression) -> Result<Number> {
        if let Some(number) = self.plain_number(expression) {
            return Ok(number);
        }
        self.any_number(tree, expression)
    }

    fn any_number(&mut self, tree: &Tree, expression: &Expression) -> Result<Number> {
        match self.any_value(tree, expression)? {
            Value::Number(number) => Ok(number),
            Value::Text(text) if text.len() == 1 => {
                Ok(Number::integer(self.convert(text[0]).into()))
            }
            other => {
                let message = format!("a number is needed here, not a {}", other.type_name());
                Err(Problem::error(message).at(columns(tree, expression.place)))
            }
        }
    }

    /// A value that decides the layout, and so cannot wait for a later pass.
    pub(super) fn known(&mut self, tree: &Tree, id: ExpressionId) -> Result<i64> {
        let expression = tree.expression(id);
        let before = self.pass.unresolved.len();
        self.number(tree, expression)?.to_integer().ok_or_else(|| {
            let Unresolved { slot, place, .. } = self.pass.unresolved[before];
            let name = excerpt(self.names.text(self.symbols.slot(slot).name));
            Problem::error(format!("`{name}` is not defined yet, and its value is needed here"))
                .help("define it above this line")
                .at(columns(tree, place))
        })
    }

    /// Blames the symbols that nothing defines. Those that merely depend on others are blamed only
    /// if there is no other error to explain them.
    pub(super) fn report_unresolved(&mut self) {
        let unresolved = std::mem::take(&mut self.pass.unresolved);
        let mut suggestions = 0..SUGGESTIONS;
        for reading in &unresolved {
            let slot = self.symbols.slot(reading.slot);
            if slot.kind.is_some() || self.engine.stopped() {
                continue;
            }
            let name = self.names.text(slot.name);
            let mut problem = Problem::error(format!("`{}` is not defined", excerpt(name)));
            if name.eq_ignore_ascii_case("a") {
                problem = problem.help("to work on the accumulator, leave the operand out");
            } else if suggestions.next().is_some() {
                let others = self.symbols.defined_names().map(|name| self.names.text(name));
                problem = match others.clone().any(|other| other == name) {
                    true => problem.help("the label of that name is out of reach from here"),
                    false => problem.suggest(name, others),
                };
            }
            self.blame(reading, problem);
        }
        if let Some(reading) = unresolved.last().filter(|_| self.engine.reporter.errors() == 0) {
            let name = excerpt(self.names.text(self.symbols.slot(reading.slot).name));
            let problem = Problem::error(format!("the value of `{name}` cannot be worked out"))
                .help("it depends on itself");
            self.blame(reading, problem);
        }
    }

    fn blame(&mut self, reading: &Unresolved, problem: Problem) {
        let Span { start, end, .. } = self.files.span((reading.at.line.file, reading.place));
        self.engine.report_at(reading.at, problem.at(Columns { start, end }));
    }
}

//! The short cut through the second pass.
//!
//! The first pass notes each value that it could not work out, and where that value goes. If
//! nothing else can differ in a second pass, working through those notes has the same result. In
//! any doubt, and whenever a patch has something to report, the full passes run instead.

use super::super::operator::{Binary, Unary};
use super::super::symbols::{Slot, SlotId};
use super::super::tree::{Condition, Expression, Items, Name, Node, Op, Statement, Term, Tree};
use super::super::value::{Amount, Number, Value};
use super::Assembler;
use crate::SymbolKind;
use crate::encode::mos6510::{Encoded, Instruction, Operand, Processor, integer_bytes};

/// Where a value goes. `at` counts the bytes that were output before.
#[derive(Clone, Copy)]
pub enum Destination {
    /// The only operand of an instruction that is `len` bytes long.
    Operand {
        at: u32,
        len: u8,
        instruction: Instruction,
        processor: Processor,
    },
    Integer {
        at: u32,
        width: u8,
        big_endian: bool,
    },
    Constant(SlotId),
    Parameter(SlotId),
}

/// An expression in which all that was known has been put in.
#[derive(Clone, Copy)]
pub enum Pending {
    Symbol(SlotId),
    Steps(Items),
}

/// In postfix order.
#[derive(Clone, Copy)]
enum Step {
    Integer(i64, Option<u8>),
    Float(f64),
    Symbol(SlotId),
    Unary(Unary),
    Binary(Binary),
}

#[derive(Default)]
pub struct Patches {
    is_promising: bool,
    list: Vec<(Pending, Destination)>,
    steps: Vec<Step>,
    /// The symbols that `!ifdef` found to have no value.
    missed: Vec<SlotId>,
}

impl Patches {
    pub fn promising() -> Self {
        Self { is_promising: true, ..Self::default() }
    }

    pub fn is_promising(&self) -> bool {
        self.is_promising
    }

    pub fn reserve(&mut self, count: usize) {
        if self.is_promising {
            self.list.reserve(count);
            self.steps.reserve(count);
        }
    }

    /// Notes that a second pass may do something else than the first.
    pub fn give_up(&mut self) {
        self.is_promising = false;
    }

    pub fn add(&mut self, pending: Pending, destination: Destination) {
        self.list.push((pending, destination));
    }

    pub fn note_missed(&mut self, slot: SlotId) {
        if self.is_promising {
            self.missed.push(slot);
        }
    }

    /// Takes back the last miss if it was that of `!ifndef name { name = value }`: a second pass
    /// would skip the block, but still have the value.
    #[inline]
    pub fn excuse_default(&mut self, condition: Condition, block: &[Statement]) {
        if let (Condition::Undefined(name), [Statement { op: Op::Constant(target, _), .. }]) =
            (condition, block)
            && target.name.id == name.id
        {
            self.missed.pop();
        }
    }
}

/// What a symbol was before a definition.
pub struct Earlier {
    kind: Option<SymbolKind>,
    number: Option<Number>,
}

impl Earlier {
    pub fn of(slot: &Slot) -> Self {
        Self { kind: slot.kind, number: slot.value.to_number() }
    }

    /// Whether the definition will leave the symbol the same in a second pass, which begins with
    /// what the first has learnt of its width.
    #[inline]
    pub fn repeats(&self, kind: SymbolKind, now: &Slot) -> bool {
        let (before, after) = (self.number, now.value.to_number());
        let history = |number: Option<Number>| {
            let Number { width, late, is_byte, .. } = number.unwrap_or_default();
            (width, late, late && is_byte)
        };
        let was_known = before.is_none_or(|number| number.amount != Amount::Unknown);
        self.kind.is_none_or(|old| old == kind && was_known && history(before) == history(after))
    }
}

impl Assembler<'_, '_> {
    /// Keeps an expression that has just turned out unknown, if it is worth keeping and simple.
    pub(super) fn pending(&mut self, tree: &Tree, expression: &Expression) -> Option<Pending> {
        if !self.patches.is_promising {
            return None;
        }
        let Term::Formula(index) = expression.term else {
            return Some(Pending::Symbol(self.pass.unresolved.last()?.slot));
        };
        let start = self.patches.steps.len() as u32;
        let nodes = &tree.nodes[tree.formulas[index as usize].range()];
        self.engine.budget.spend(size_of::<Step>() * nodes.len()).ok()?;
        for node in nodes {
            let step = match *node {
                Node::Integer(value, width) => Step::Integer(value, width),
                Node::Float(value) => Step::Float(value),
                Node::Character(byte) => Step::Integer(self.convert(byte).into(), None),
                Node::Counter(0) => Step::Integer(self.memory.counter().into(), None),
                Node::Symbol(name, 0) => self.symbol_step(tree, name)?,
                Node::Unary(operator) => Step::Unary(operator),
                Node::Binary(operator) => Step::Binary(operator),
                _ => return None,
            };
            self.patches.steps.push(step);
        }
        Some(Pending::Steps(Items { start, end: self.patches.steps.len() as u32 }))
    }

    /// Whether a known operand is late does not matter, since an unknown one beside it is.
    fn symbol_step(&mut self, tree: &Tree, name: Name) -> Option<Step> {
        let (id, _) = self.symbols.resolve(name, tree.file, &self.pass.scopes);
        let Number { amount, width, .. } = self.symbols.slot(id).value.to_number()?;
        match amount {
            Amount::Unknown => Some(Step::Symbol(id)),
            Amount::Integer(value) => Some(Step::Integer(value, width)),
            Amount::Float(value) => width.is_none().then_some(Step::Float(value)),
        }
    }

    /// Does the work of the second pass, if patches can.
    pub(super) fn patch(&mut self) -> bool {
        let patches = std::mem::take(&mut self.patches);
        let is_done = patches.is_promising
            && patches.list.len() == self.pass.unknown
            && patches.missed.iter().all(|&slot| self.symbols.slot(slot).kind.is_none())
            && self.apply(&patches).is_some();
        if is_done {
            self.pass.unresolved.clear();
        }
        is_done
    }

    /// Stopping half way does no harm: the second pass gives the symbols so far the same values,
    /// and before it reads any of them.
    fn apply(&mut self, patches: &Patches) -> Option<()> {
        let mut output = self.engine.output.rewrite();
        let mut stack = Vec::new();
        for &(pending, destination) in &patches.list {
            let mut read = |slot| self.symbols.slot(slot).value.to_number();
            let number = match pending {
                Pending::Symbol(slot) => read(slot),
                Pending::Steps(steps) => evaluate(&patches.steps[steps.range()], &mut stack, read),
            }?;
            let value = number.to_integer()?;
            match destination {
                Destination::Operand { at, len, instruction, processor } => {
                    let operands = [number.operand(), Operand::default()];
                    let code = processor.instructions().encode(&instruction, operands);
                    let Encoded { bytes, problem: None, .. } = code else { return None };
                    (code.len == len)
                        .then(|| output.put(at, &bytes.to_le_bytes()[..len.into()]))?;
                }
                Destination::Integer { at, width, big_endian } => {
                    let (bytes, checked) = integer_bytes(value, width, big_endian);
                    checked.ok()?;
                    output.put(at, &bytes[..width.into()]);
                }
                Destination::Constant(id) => {
                    self.symbols.slot(id).assign(Value::Number(number), false, None).ok()?;
                }
                Destination::Parameter(id) => self.symbols.slot(id).value = Value::Number(number),
            }
        }
        Some(())
    }
}

fn evaluate(
    steps: &[Step],
    stack: &mut Vec<Number>,
    mut read: impl FnMut(SlotId) -> Option<Number>,
) -> Option<Number> {
    for &step in steps {
        let number = match step {
            Step::Integer(value, width) => Number { width, ..Number::integer(value) },
            Step::Float(value) => Number::new(Amount::Float(value)),
            Step::Symbol(slot) => read(slot)?,
            Step::Unary(operator) => {
                operator.apply(&Value::Number(stack.pop()?)).ok()?.to_number()?
            }
            Step::Binary(operator) => {
                let right = stack.pop()?;
                operator.on_numbers(stack.pop()?, right).ok()?
            }
        };
        stack.push(number);
    }
    stack.pop()
}

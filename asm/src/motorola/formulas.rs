//! Expressions whose values must wait, in postfix form, and their evaluation.

use super::symbols::{State, SymbolId, Symbols};
use super::value::{Binary, Invalid, Unary, Value};
use crate::engine::limits::NESTING;
use crate::engine::{Columns, Origin};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expr {
    /// It depends only on earlier lines, and will not change.
    Known(Value),
    /// A range of nodes.
    Deferred { start: u32, end: u32 },
}

impl Expr {
    pub const fn number(number: i32) -> Self {
        Self::Known(Value::plain(number))
    }

    /// The value, if it is known and needs no relocation.
    pub fn settled(self) -> Option<Value> {
        match self {
            Self::Known(value) if !value.is_floating() => Some(value),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    Value(Value),
    Symbol(SymbolId, Columns),
    /// What a symbol stood for at the point of use.
    Formula(u32),
    /// A symbol or, if it is never defined, a formula.
    Either(SymbolId, u32),
    Unary(Unary),
    Binary(Binary),
}

/// Why an expression has no value, or none yet.
#[derive(Clone, Copy, Debug)]
pub(super) enum Unresolved {
    Undefined(SymbolId, Columns),
    NotAValue(SymbolId, Columns),
    /// The fault lies in this formula.
    Indirect(u32),
    /// A symbol's definition has an error, which has been reported.
    Failed,
    Circular,
    TooDeep,
    Invalid(Invalid),
}

impl From<Invalid> for Unresolved {
    fn from(invalid: Invalid) -> Self {
        Self::Invalid(invalid)
    }
}

type Outcome = Result<Value, Unresolved>;

/// The expression that defines a symbol.
pub(super) struct Formula {
    pub expr: Expr,
    pub origin: Origin,
    /// The generation in which it was last evaluated, and the outcome.
    cache: Option<(u32, Outcome)>,
}

#[derive(Default)]
pub(super) struct Formulas {
    nodes: Vec<Node>,
    pub definitions: Vec<Formula>,
    stack: Vec<Value>,
    /// 0 while the source is being read; it goes up whenever labels have moved.
    generation: u32,
    depth: u32,
    /// Nodes made or evaluated since the budget was last charged.
    pub work: usize,
}

impl Formulas {
    pub fn reserve(&mut self, nodes: usize) {
        self.nodes.reserve(nodes);
    }

    pub fn mark(&self) -> usize {
        self.nodes.len()
    }

    /// Adds a node, working it out at once if its operands are known.
    #[inline]
    pub fn push(&mut self, node: Node) -> Result<(), Invalid> {
        match (node, &mut self.nodes[..]) {
            (Node::Unary(operator), [.., Node::Value(value)]) => *value = value.unary(operator)?,
            (Node::Binary(operator), [.., Node::Value(left), Node::Value(right)]) => {
                *left = left.binary(operator, *right)?;
                self.nodes.pop();
            }
            _ => self.nodes.push(node),
        }
        Ok(())
    }

    pub fn push_expr(&mut self, expr: Expr) {
        match expr {
            Expr::Known(value) => self.nodes.push(Node::Value(value)),
            Expr::Deferred { start, end } => {
                self.nodes.extend_from_within(start as usize..end as usize)
            }
        }
    }

    /// The expression made of all nodes since `mark`.
    #[inline]
    pub fn take(&mut self, mark: usize) -> Expr {
        if let [Node::Value(value)] = self.nodes[mark..] {
            self.nodes.pop();
            return Expr::Known(value);
        }
        self.work += (self.nodes.len() - mark) * size_of::<Node>();
        Expr::Deferred { start: mark as u32, end: self.nodes.len() as u32 }
    }

    pub fn discard(&mut self, mark: usize) {
        self.nodes.truncate(mark);
    }

    pub fn define(&mut self, expr: Expr, origin: Origin, symbols: &Symbols) -> u32 {
        let index = self.definitions.len() as u32;
        self.definitions.push(Formula { expr, origin, cache: None });
        self.work += size_of::<Formula>();
        // Evaluating in order of definition keeps a long chain of them from recursing.
        let _ = self.formula(index, symbols);
        index
    }

    pub fn next_generation(&mut self) {
        self.generation += 1;
    }

    pub fn refresh(&mut self, symbols: &Symbols) {
        self.next_generation();
        for index in 0..self.definitions.len() as u32 {
            let _ = self.formula(index, symbols);
        }
    }

    #[inline]
    pub fn evaluate(&mut self, expr: Expr, symbols: &Symbols) -> Outcome {
        match expr {
            Expr::Known(value) => Ok(value),
            Expr::Deferred { start, end } => {
                let base = self.stack.len();
                let outcome = self.run(start as usize..end as usize, symbols);
                self.stack.truncate(base);
                outcome
            }
        }
    }

    pub fn symbol(&mut self, id: SymbolId, columns: Columns, symbols: &Symbols) -> Outcome {
        match symbols[symbols.meaning(id)].state {
            State::Known(value) | State::Moving(value) => Ok(value),
            State::Formula(index) => self.formula(index, symbols),
            State::Undefined | State::Imported(_) => Err(Unresolved::Undefined(id, columns)),
            State::Register(_) | State::Registers(_) | State::Macro(_) => {
                Err(Unresolved::NotAValue(id, columns))
            }
            State::Failed => Err(Unresolved::Failed),
        }
    }

    fn run(&mut self, nodes: std::ops::Range<usize>, symbols: &Symbols) -> Outcome {
        self.work += 2 * nodes.len();
        let mut top = Value::default();
        for index in nodes {
            let pushed = match self.nodes[index] {
                Node::Value(value) => value,
                Node::Symbol(id, columns) => self.symbol(id, columns, symbols)?,
                Node::Either(id, _) if symbols[id].state != State::Undefined => {
                    self.symbol(id, Columns::default(), symbols)?
                }
                Node::Formula(index) | Node::Either(_, index) => self.formula(index, symbols)?,
                Node::Unary(operator) => {
                    top = top.unary(operator)?;
                    continue;
                }
                Node::Binary(operator) => {
                    top = self.stack.pop().unwrap_or_default().binary(operator, top)?;
                    continue;
                }
            };
            self.stack.push(std::mem::replace(&mut top, pushed));
        }
        Ok(top)
    }

    fn formula(&mut self, index: u32, symbols: &Symbols) -> Outcome {
        let formula = &mut self.definitions[index as usize];
        if let Some((_, outcome)) =
            formula.cache.filter(|&(generation, _)| generation == self.generation)
        {
            return outcome;
        }
        if self.depth == NESTING {
            return Err(Unresolved::TooDeep);
        }
        // What an evaluation finds if it comes round to this formula again.
        formula.cache = Some((self.generation, Err(Unresolved::Circular)));
        let expr = formula.expr;
        self.depth += 1;
        let outcome = self.evaluate(expr, symbols).map_err(|why| match why {
            Unresolved::Circular
            | Unresolved::TooDeep
            | Unresolved::Failed
            | Unresolved::Indirect(_) => why,
            _ => Unresolved::Indirect(index),
        });
        self.depth -= 1;
        // While the source is being read, what is missing may yet be defined.
        let lasts = outcome.is_ok() || self.generation > 0;
        self.definitions[index as usize].cache = lasts.then_some((self.generation, outcome));
        outcome
    }
}

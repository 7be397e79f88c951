//! Gets the values of expressions, and explains why one has none.

use super::Assembler;
use super::cursor::Cursor;
use super::formulas::{Expr, Formula, Unresolved};
use super::operand::register_named;
use super::symbols::SymbolId;
use super::value::{Invalid, Value};
use crate::engine::limits::NESTING;
use crate::engine::{Problem, Result, excerpt};

/// Looking for a likely name takes a search of all symbols, so only the first errors get one.
const SUGGESTIONS: u32 = 25;

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        match invalid {
            Invalid::DivisionByZero => Self::error("division by zero"),
            Invalid::NotRelocatable => {
                Self::error("this needs an address that is known only once the program is loaded")
                    .help("you can add a number to it, or subtract a label of its own section")
            }
        }
    }
}

impl Assembler<'_, '_> {
    /// A number that is needed now, and so cannot depend on later lines.
    pub fn number(&mut self, cursor: &mut Cursor) -> Result<i32> {
        let start = cursor.at;
        let expr = self.expression(cursor)?;
        self.number_now(expr).map_err(|problem| problem.at(cursor.since(start).columns))
    }

    pub fn last_number(&mut self, cursor: &mut Cursor) -> Result<i32> {
        let number = self.number(cursor)?;
        self.end_operands(cursor)?;
        Ok(number)
    }

    pub fn number_now(&mut self, expr: Expr) -> Result<i32> {
        let value = self.value_now(expr)?;
        if value.is_floating() { Err(Invalid::NotRelocatable.into()) } else { Ok(value.number) }
    }

    /// The value as far as the lines read so far give it.
    pub fn value_now(&mut self, expr: Expr) -> Result<Value> {
        const HELP: &str = "this value decides what is assembled, so everything in it must be \
                            defined on an earlier line";
        self.formulas.evaluate(expr, &self.symbols).map_err(|why| match why {
            Unresolved::Undefined(id, columns) => {
                let name = excerpt(self.symbols.name(id));
                self.suggest(
                    Problem::error(format!("`{name}` is not defined before this line")).help(HELP),
                    id,
                )
                .at(columns)
            }
            Unresolved::Indirect(_) => {
                Problem::error("this depends on a symbol that has no value yet").help(HELP)
            }
            _ => self.explain(why),
        })
    }

    /// The value as far as the lines read so far give it, if they do.
    pub fn estimate(&mut self, expr: Expr) -> Option<Value> {
        self.formulas.evaluate(expr, &self.symbols).and_then(|value| Ok(value.storable()?)).ok()
    }

    /// The value, once all lines have been read.
    pub(super) fn resolve(&mut self, expr: Expr) -> Result<Value> {
        let outcome = self.formulas.evaluate(expr, &self.symbols);
        if let Err(Unresolved::Indirect(index)) = outcome {
            self.report_formula(index as usize);
        }
        Ok(outcome.map_err(|why| self.explain(why))?.storable()?)
    }

    /// Reports a fault in the expression that defines a symbol, at its own line.
    pub(super) fn report_formula(&mut self, index: usize) {
        let Formula { expr, origin, .. } = self.formulas.definitions[index];
        match self.formulas.evaluate(expr, &self.symbols) {
            Ok(_) | Err(Unresolved::Indirect(_)) => {}
            Err(why) => {
                let problem = self.explain(why);
                self.engine.report_at(origin, problem);
            }
        }
    }

    #[cold]
    fn explain(&mut self, why: Unresolved) -> Problem {
        match why {
            Unresolved::Undefined(id, columns) => {
                self.missing.push(id);
                let message = format!("`{}` is not defined", excerpt(self.symbols.name(id)));
                let ambiguity = self.ambiguous_export(id);
                ambiguity.unwrap_or_else(|| self.suggest(Problem::error(message), id)).at(columns)
            }
            Unresolved::NotAValue(id, columns) => {
                let name = excerpt(self.symbols.name(id));
                Problem::error(format!("`{name}` names registers, so it has no value"))
                    .help("it must be defined before it is used, and stand alone as an operand")
                    .at(columns)
            }
            Unresolved::Indirect(_) | Unresolved::Failed => {
                Problem::consequence("this depends on a symbol that has no value")
            }
            Unresolved::Circular => {
                Problem::error("this depends on a symbol that is defined in terms of itself")
            }
            Unresolved::TooDeep => Problem::fatal(format!(
                "symbols depend on later ones to a depth over the limit of {NESTING}"
            )),
            Unresolved::Invalid(invalid) => invalid.into(),
        }
    }

    pub(super) fn may_suggest(&mut self) -> bool {
        self.suggestions += 1;
        self.suggestions <= SUGGESTIONS
    }

    fn suggest(&mut self, problem: Problem, id: SymbolId) -> Problem {
        if !self.may_suggest() {
            return problem;
        }
        let name = self.symbols.name(id);
        // `A`, `ADD` and `FACE` are far more often names that lack their definition.
        let looks_like_number = name.contains(|it: char| it.is_ascii_digit())
            || name.to_ascii_lowercase().contains("ff");
        let is_hex = looks_like_number
            && name.len() <= 8
            && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        if self.after_end.defines(name) {
            problem.help("it is defined after END, where nothing is assembled; move END below it")
        } else if register_named(name).is_some() {
            problem.help("a register cannot be part of a calculation or follow `#`")
        } else if matches!(name.as_bytes(), [b'a' | b'A' | b'd' | b'D', b'0'..=b'9']) {
            problem.help("the registers are D0 to D7 and A0 to A7")
        } else if self.symbols[id].owner.is_some() && self.symbols.has_namesake(id) {
            problem.help("a local label is seen only between the two ordinary labels around it")
        } else if self.symbols.has_several_modules() && self.symbols.has_namesake(id) {
            problem.help("another module defines it, but does not export it with XDEF")
        } else if is_hex {
            problem
                .help(format!("a hexadecimal number starts with $: ${name}"))
                .respell(name, format!("${name}"))
                .suggest(name, self.symbols.neighbours(id))
        } else {
            problem.suggest(name, self.symbols.neighbours(id))
        }
    }
}

//! A breakpoint's condition, or a value in its message: read once, and worked out at each hit.

use anyhow::Result;
use trap15_import::compiled::{Compiled, Scope, Type, Variable};
use trap15_machine::Machine;

use super::evaluate::Evaluator;
use super::syntax::{self, Node};
use crate::frames::{FrameContext, LoadedCode};
use crate::{Expression, LoadedProgram};

pub(crate) struct Formula(Language);

enum Language {
    Debugger(Expression),
    C(LoadedCode, Node),
}

impl Formula {
    pub fn parse(text: &str, program: &LoadedProgram) -> Result<Self> {
        Ok(Self(match LoadedCode::of(program).filter(|_| program.reads_as_c(text)) {
            Some(code) => Language::C(code.clone(), syntax::parse(text, &code.compiled.types)?),
            None => Language::Debugger(program.parse(text)?),
        }))
    }

    /// One that cannot be worked out holds, so that the breakpoint stops and is noticed. Its names
    /// are those of the frame outside so many inlined calls.
    pub fn holds(&self, inner_calls: usize, machine: &mut dyn Machine) -> bool {
        match &self.0 {
            Language::Debugger(expression) => expression.evaluate(machine) != Some(0),
            Language::C(code, node) => {
                let context = FrameContext::innermost(code.clone(), inner_calls, machine);
                let mut evaluator = Evaluator { context: &context, machine };
                let number = evaluator.evaluate(node).and_then(|object| evaluator.number(&object));
                number.ok().is_none_or(|number| number.is_true())
            }
        }
    }

    pub fn text(&self, inner_calls: usize, machine: &mut dyn Machine) -> String {
        match &self.0 {
            Language::Debugger(expression) => match expression.evaluate(machine) {
                None => "?".to_owned(),
                Some(value @ ..10) => value.to_string(),
                Some(value) => format!("{value} (${value:X})"),
            },
            Language::C(code, node) => {
                let context = FrameContext::innermost(code.clone(), inner_calls, machine);
                let mut evaluator = Evaluator { context: &context, machine };
                match evaluator.evaluate(node) {
                    Ok(object) => evaluator.text(&object),
                    Err(error) => format!("<{error}>"),
                }
            }
        }
    }
}

impl LoadedProgram {
    /// Whether `text` is meant as C, and not in the debugger's own language, where a variable's name
    /// is its address. It is if it names a C variable, unless it reads memory in the debugger's way.
    pub fn reads_as_c(&self, text: &str) -> bool {
        let Some(compiled) = &self.info.compiled else { return false };
        let tokens: Vec<_> = syntax::tokens(text).collect();
        let has_size = tokens.windows(3).any(|it| matches!(it, [")", ".", "b" | "w" | "l"]));
        let has_brackets =
            || tokens.contains(&"[") && syntax::parse(text, &compiled.types).is_err();
        let is_foreign = has_size || has_brackets();
        names_variable(&tokens, compiled) && !(is_foreign && self.parse(text).is_ok())
    }
}

/// Whether a token names a variable of any function or file, other than with a size as in `score.w`.
fn names_variable(tokens: &[&str], compiled: &Compiled) -> bool {
    fn declares(scope: &Scope, name: &str) -> bool {
        scope.variables.iter().any(|variable| variable.name == name)
            || scope.inner.iter().any(|inner| declares(inner, name))
    }
    tokens.iter().enumerate().any(|(index, &name)| {
        let is_member = index > 0 && matches!(tokens[index - 1], "." | "->");
        let has_size = matches!(tokens[index + 1..], [".", "b" | "w" | "l", ..]);
        let is_sized_number = |global: &Variable| {
            has_size && !matches!(compiled.types.underlying(global.type_id), Type::Record { .. })
        };
        !is_member
            && match compiled.globals.iter().find(|global| global.name == name) {
                Some(global) => !is_sized_number(global),
                None => compiled.functions.iter().any(|it| declares(&it.scope, name)),
            }
    })
}

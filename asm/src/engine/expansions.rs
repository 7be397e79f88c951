//! Where assembly is, and the macro calls and includes that led there.

use std::sync::Arc;

use super::limits::{INCLUDE_DEPTH, MACRO_DEPTH};
use super::problem::{Problem, Result};
use crate::{Expansion, ExpansionId, ExpansionKind, Line, Via};

/// One reading of one line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    pub line: Line,
    pub expansion: Option<ExpansionId>,
    /// Counts the lines read, from 1.
    pub serial: u32,
    /// Macro arguments were put in, so columns do not match the file.
    pub rewritten: bool,
}

#[derive(Default)]
pub struct ExpansionStack {
    expansions: Vec<Expansion>,
    /// For each expansion of a macro, the outermost call.
    sites: Vec<Option<Line>>,
    macro_depth: u32,
    include_depth: u32,
}

impl ExpansionStack {
    pub fn macro_depth(&self) -> u32 {
        self.macro_depth
    }

    pub(super) fn enter(
        &mut self,
        kind: ExpansionKind,
        name: Arc<str>,
        at: Origin,
    ) -> Result<ExpansionId> {
        match kind {
            ExpansionKind::Macro if self.macro_depth == MACRO_DEPTH => {
                let message =
                    format!("macros call one another deeper than the limit of {MACRO_DEPTH}");
                return Err(
                    Problem::fatal(message).help(format!("does `{name}` call itself without end?"))
                );
            }
            ExpansionKind::Include if self.include_depth == INCLUDE_DEPTH => {
                let message =
                    format!("includes are nested deeper than the limit of {INCLUDE_DEPTH}");
                return Err(Problem::fatal(message).help(format!("does `{name}` include itself?")));
            }
            ExpansionKind::Macro => self.macro_depth += 1,
            ExpansionKind::Include => self.include_depth += 1,
        }
        self.sites.push((kind == ExpansionKind::Macro).then(|| self.site(at)));
        self.expansions.push(Expansion { kind, name, line: at.line, parent: at.expansion });
        Ok(ExpansionId::new(self.expansions.len() - 1))
    }

    pub(super) fn leave(&mut self, id: ExpansionId) -> &Expansion {
        let expansion = &self.expansions[id.index()];
        match expansion.kind {
            ExpansionKind::Macro => self.macro_depth -= 1,
            ExpansionKind::Include => self.include_depth -= 1,
        }
        expansion
    }

    /// The outermost macro call that led to a line, or else the line.
    pub fn site(&self, at: Origin) -> Line {
        at.expansion.and_then(|id| self.sites[id.index()]).unwrap_or(at.line)
    }

    /// The way to a line, innermost first. Recursion shows only once.
    pub(super) fn via(&self, at: Origin) -> Vec<Via> {
        let get = |id: Option<ExpansionId>| self.expansions.get(id?.index());
        let mut via: Vec<Via> = Vec::new();
        for step in std::iter::successors(get(at.expansion), |step| get(step.parent)) {
            if !via.iter().any(|earlier| earlier.line == step.line) {
                via.push(Via { kind: step.kind, name: step.name.to_string(), line: step.line });
            }
        }
        via
    }

    pub(super) fn into_expansions(self) -> Vec<Expansion> {
        self.expansions
    }
}

//! The declarations as an assembly reports them.

use std::rc::Rc;

use super::super::scopes::{Declared, ScopeId};
use super::super::tree::Name;
use super::Assembler;
use crate::{Span, Symbol, SymbolKind};

/// Scopes that would make the start of a name longer than this add nothing more to it.
const LONGEST_PREFIX: usize = 200;

impl Assembler<'_, '_> {
    pub(super) fn symbols(self) -> Vec<Symbol> {
        let options = self.runtime.engine.options;
        if options.bytes_only {
            return Vec::new();
        }
        let (tree, prefixes) = (self.tree, self.prefixes());
        let symbol = |name: Name, scope: ScopeId, span: Span, kind, number: Option<f64>| {
            let prefix = &prefixes[scope.0 as usize];
            Symbol {
                name: format!("{prefix}{}", tree.text(name)),
                scope_len: prefix.len(),
                kind,
                value: number.unwrap_or(0.0) as i64 as u32,
                section: None,
                definition: Some(span),
                uses: Vec::new(),
            }
        };
        let mut symbols = Vec::new();
        for (index, declaration) in tree.scopes.declarations.iter().enumerate() {
            let number = self.variables[index].as_number().or(self.declared_numbers[index]);
            let kind = match declaration.kind {
                _ if number.is_none() => SymbolKind::Valueless,
                Declared::Label(label) if label.is_address => SymbolKind::Label,
                Declared::Variable => SymbolKind::Variable,
                _ => SymbolKind::Constant,
            };
            symbols.push(symbol(
                declaration.name,
                declaration.scope,
                declaration.span,
                kind,
                number,
            ));
        }
        let first_routine = symbols.len();
        for routine in &tree.routines {
            symbols.push(symbol(
                routine.name,
                routine.namespace,
                routine.span,
                SymbolKind::Macro,
                None,
            ));
        }
        if options.cross_references {
            let of_symbols = self.uses.symbols.iter().chain(&self.late_uses);
            let of_symbols = of_symbols.map(|&(declaration, span)| (declaration.0 as usize, span));
            let of_routines =
                self.uses.routines.iter().map(|&(at, span)| (first_routine + at, span));
            of_symbols.chain(of_routines).for_each(|(index, span)| symbols[index].uses.push(span));
        }
        for symbol in &mut symbols {
            symbol.uses.sort();
            symbol.uses.dedup();
            symbol.uses.retain(|&span| Some(span) != symbol.definition);
        }
        // A multi-label has no name of its own, and the `i` of `.fill` is not written.
        symbols.retain(|symbol| {
            !symbol.written_name().starts_with('!')
                && symbol.definition.is_some_and(|span| span.start < span.end)
        });
        symbols
    }

    /// For each scope, what goes before the names in it, such as `player.move.`.
    fn prefixes(&self) -> Vec<Rc<str>> {
        let mut prefixes: Vec<Rc<str>> = Vec::new();
        for scope in &self.tree.scopes.scopes {
            let outer = scope.parent.map(|parent| &prefixes[parent.0 as usize]);
            prefixes.push(match (outer, scope.name.map(|name| self.tree.text(name))) {
                (None, _) => "".into(),
                (Some(outer), Some(name)) if outer.len() + name.len() < LONGEST_PREFIX => {
                    format!("{outer}{name}.").into()
                }
                (Some(outer), _) if outer.is_empty() => "_.".into(),
                (Some(outer), _) => outer.clone(),
            });
        }
        prefixes
    }
}

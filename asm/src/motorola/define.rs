//! Defines symbols, and reports them at the end.

use rustc_hash::FxHashMap;

use super::Assembler;
use super::cursor::Word;
use super::formulas::{Expr, Node};
use super::items::Content;
use super::symbols::{State, SymbolId};
use crate::engine::{Columns, Origin, Problem, Result, Shown, excerpt};
use crate::{Span, Symbol, SymbolKind};

impl Assembler<'_, '_> {
    /// Starts a source file that has symbols of its own.
    pub fn begin_module(&mut self) {
        self.symbols.begin_module();
        for (name, value) in &self.engine.options.defines {
            let id = self.symbols.intern(name);
            self.set(id, SymbolKind::Constant, Expr::number(*value as i32));
        }
    }

    pub fn define_label(&mut self, name: Word) -> Result<()> {
        let id = self.symbols.intern(name.text);
        let state = self.label_state(id)?;
        let kind =
            if self.areas.offset.is_some() { SymbolKind::Constant } else { SymbolKind::Label };
        let defined = self.define(id, name, kind, state);
        self.engine.check(defined);
        let is_transparent = self.engine.at.rewritten && self.rules.macro_labels_keep_local_scope;
        if !self.symbols.is_local(name.text) && !is_transparent {
            self.symbols.scope = id;
        }
        if self.areas.pc().number & 1 == 1 && kind == SymbolKind::Label {
            self.odd_label = Some((self.engine.at, id));
        }
        Ok(())
    }

    /// Puts a label that the assembler made up at the location counter.
    pub fn place(&mut self, id: SymbolId) -> Result<()> {
        self.symbols[id].state = self.label_state(id)?;
        Ok(())
    }

    /// The location counter as an expression.
    pub fn here(&mut self) -> Result<Expr> {
        let (mark, node) = (self.formulas.mark(), self.here_node()?);
        self.formulas.push(node)?;
        Ok(self.formulas.take(mark))
    }

    pub(super) fn here_node(&mut self) -> Result<Node> {
        if !self.labels_move() {
            return Ok(Node::Value(self.areas.pc()));
        }
        let id = self.symbols.unnamed();
        self.place(id)?;
        Ok(Node::Symbol(id, Columns::default()))
    }

    fn labels_move(&self) -> bool {
        self.rules.relaxes && self.areas.offset.is_none()
    }

    fn label_state(&mut self, id: SymbolId) -> Result<State> {
        if !self.labels_move() {
            return Ok(State::Known(self.areas.pc()));
        }
        if self.symbols[id].state == State::Undefined {
            self.push(Content::Label(id), 0)?;
        }
        Ok(State::Moving(self.areas.pc()))
    }

    /// `EQU` or `SET`. A value that could not be read still defines the name, to spare its uses.
    pub fn define_value(
        &mut self,
        name: Word,
        kind: SymbolKind,
        mut value: Result<Expr>,
    ) -> Result<()> {
        let overrides = &self.engine.options.overrides;
        let overriding = overrides.iter().rposition(|(wanted, _)| name.is(wanted));
        if let Some(index) = overriding.filter(|_| kind == SymbolKind::Constant) {
            value = value.and(Ok(Expr::number(overrides[index].1 as i32)));
            self.overrides_used[index] = true;
        }
        let state = value.as_ref().map_or(State::Failed, |&expr| self.value_state(expr));
        if let State::Known(value) = state {
            self.engine.show(Shown::Value(value.number as u32));
        }
        let id = self.symbols.intern(name.text);
        let defined = self.define(id, name, kind, state);
        value.and(defined)
    }

    pub fn define_registers(&mut self, name: Word, state: State) -> Result<()> {
        let id = self.symbols.intern(name.text);
        self.define(id, name, SymbolKind::Registers, state)
    }

    /// Gives a value to a symbol that no line defines.
    pub fn set(&mut self, id: SymbolId, kind: SymbolKind, value: Expr) {
        let state = self.value_state(value);
        self.symbols.define(id, kind, state, None);
    }

    fn value_state(&mut self, expr: Expr) -> State {
        match expr {
            Expr::Known(value) => State::Known(value),
            Expr::Deferred { .. } => {
                State::Formula(self.formulas.define(expr, self.engine.at, &self.symbols))
            }
        }
    }

    pub(super) fn define(
        &mut self,
        id: SymbolId,
        name: Word,
        kind: SymbolKind,
        state: State,
    ) -> Result<()> {
        if !self.symbols.is_local(name.text) {
            self.symbols.begin_stretch();
        }
        let entry = self.symbols[id];
        if entry.state == State::Undefined {
            self.symbols.respell(id, name.text);
            if let Some(length) = self.rules.significant_length
                && name.text.len() >= length
            {
                let message = format!("only the first {length} characters of a name count");
                self.engine.report(Problem::warning(message).at(name.columns));
            }
            let whole_line = Span { line: self.engine.at.line, start: 0, end: 0 };
            self.symbols.define(id, kind, state, self.span(name.columns).or(Some(whole_line)));
            return Ok(());
        }
        let repeats = match (entry.state, state) {
            (State::Known(old), State::Known(new)) => old.address() == new.address(),
            (State::Moving(_), _) => false,
            (old, new) => old == new,
        };
        if kind == SymbolKind::Variable
            && (entry.kind == kind
                || self.rules.set_may_redefine_constants && entry.kind == SymbolKind::Constant)
        {
            self.symbols.define(id, kind, state, None);
        } else if !repeats && state != State::Failed && entry.state != State::Failed {
            return Err(self.redefinition(id, name));
        }
        self.note_use(id, name);
        Ok(())
    }

    #[cold]
    fn redefinition(&self, id: SymbolId, name: Word) -> Problem {
        let help = match self.symbols[id].definition {
            Some(Span { line, .. })
                if line == self.engine.at.line && self.engine.expansions.macro_depth() > 0 =>
            {
                "a label in a macro needs \\@ in its name, to differ from call to call".into()
            }
            Some(Span { line, .. }) if line == self.engine.at.line => {
                "this line is assembled more than once".into()
            }
            Some(Span { line, .. }) => {
                let file = self.engine.sources.file(line.file).path.file_name().unwrap_or_default();
                format!("its first definition is on line {} of {}", line.number, file.display())
            }
            None => "it was defined before the first line, from outside the source".into(),
        };
        Problem::error(format!("`{}` is already defined", excerpt(name.text)))
            .help(help)
            .at(name.columns)
    }

    #[inline]
    pub fn note_use(&mut self, id: SymbolId, name: Word) {
        if !self.lone_labels.is_empty() {
            self.lone_labels.retain(|(_, label, _)| !name.is(label));
        }
        if self.engine.options.cross_references {
            let span = self.span(name.columns);
            self.symbols.uses.extend(span.map(|span| (id, span)));
        }
    }

    /// Where part of the current line is written, if it is written in one piece.
    fn span(&self, columns: Columns) -> Option<Span> {
        let Columns { start, end } = columns;
        if !self.engine.at.rewritten {
            return Some(Span { line: self.engine.at.line, start, end });
        }
        let positions = self.positions.get(start as usize..end as usize)?;
        let first = (*positions.first()?)?;
        let whole = positions
            .iter()
            .zip(first.1..)
            .all(|(&position, column)| position == Some((first.0, column)));
        whole.then_some(Span { line: first.0, start: first.1, end: first.1 + end - start })
    }

    pub(super) fn report_unused_overrides(&mut self) {
        let overrides = &self.engine.options.overrides;
        for (name, _) in overrides {
            let mut all = overrides.iter().zip(&self.overrides_used);
            if !all.any(|((other, _), &used)| used && other.eq_ignore_ascii_case(name)) {
                let message =
                    format!("`{name}` cannot be replaced: the source defines no such constant");
                self.engine.report_at(Origin::default(), Problem::error(message));
            }
        }
    }

    pub(super) fn report_duplicate_exports(&mut self) {
        let mut exporters = FxHashMap::default();
        for id in self.symbols.defined_exports() {
            let entry = &self.symbols[id];
            if *exporters.entry(self.symbols.name(id)).or_insert(id) != id {
                let at =
                    Origin { line: entry.definition.unwrap_or_default().line, ..Origin::default() };
                self.engine.report_at(
                    at,
                    Problem::error(format!(
                        "another module also exports `{}`",
                        self.symbols.name(id)
                    )),
                );
            }
        }
    }

    /// `sections` gives the section that each area became.
    pub(super) fn symbol_list(&mut self, sections: &[Option<u16>]) -> Vec<Symbol> {
        let mut uses = std::mem::take(&mut self.symbols.uses);
        for (id, _) in &mut uses {
            *id = self.symbols.meaning(*id);
        }
        uses.sort_unstable_by_key(|&(id, span)| (id.index(), span));
        uses.dedup();
        let mut uses = uses.as_slice();
        let mut symbols = Vec::with_capacity(self.symbols.len());
        for id in self.symbols.ids() {
            let own_uses;
            (own_uses, uses) =
                uses.split_at(uses.iter().take_while(|&&(used, _)| used == id).count());
            let entry = &self.symbols[id];
            let address = match entry.state {
                State::Undefined | State::Imported(_) => continue,
                _ if self.symbols.name(id).is_empty()
                    || (entry.definition.is_none() && entry.kind == SymbolKind::Variable) =>
                {
                    continue;
                }
                State::Register(register) => crate::Address::absolute(1 << register),
                State::Registers(mask) => crate::Address::absolute(mask.into()),
                _ => self
                    .formulas
                    .symbol(id, Columns::default(), &self.symbols)
                    .unwrap_or_default()
                    .address(),
            };
            let scope = entry.owner.map_or("", |owner| excerpt(self.symbols.name(owner)));
            symbols.push(Symbol {
                name: [scope, self.symbols.name(id)].concat(),
                scope_len: scope.len(),
                kind: entry.kind,
                value: address.offset,
                section: address.section.and_then(|area| sections[usize::from(area)]),
                definition: entry.definition,
                uses: own_uses
                    .iter()
                    .map(|&(_, span)| span)
                    .filter(|&span| Some(span) != entry.definition)
                    .collect(),
            });
        }
        symbols
    }
}

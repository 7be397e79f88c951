//! The symbol table, with its scopes.
//!
//! Names that differ only in what a dialect is fussy about form a family: for Devpac the letter
//! case, for EASy68K the stretch of lines that a local label is confined to. A name that is never
//! defined stands for the defined member of its family, if there is exactly one. That is how
//! AsmOne's mixed case works, and a local label used across a structured statement.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::Rules;
use super::value::Value;
use crate::engine::{Names, Spelling};
use crate::index::Index;
use crate::{Span, SymbolKind};

/// Spellings of one name beyond this many are not told apart.
const SPELLINGS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(Index);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Undefined,
    Known(Value),
    /// A label that moves until the layout settles.
    Moving(Value),
    Formula(u32),
    /// Defined by another module, or under another spelling of its owner.
    Imported(SymbolId),
    /// 0 to 7 for data registers, 8 to 15 for address registers.
    Register(u8),
    Registers(u16),
    Macro(u32),
    /// Its definition has an error, which its uses should not repeat.
    Failed,
}

#[derive(Clone, Copy)]
pub struct Entry {
    name: Spelling,
    pub kind: SymbolKind,
    pub state: State,
    pub definition: Option<Span>,
    /// For a local symbol, the label above it.
    pub owner: Option<SymbolId>,
    family: Option<u32>,
    /// The member of the family that was mentioned before this one.
    older: Option<SymbolId>,
    stretch: u32,
}

#[derive(Clone, Copy, Default)]
struct Family {
    newest: Option<SymbolId>,
    defined: Option<SymbolId>,
    definitions: u32,
}

pub struct Symbols {
    rules: &'static Rules,
    entries: Vec<Entry>,
    families: Vec<Family>,
    /// Gives the numbers of the families.
    names: Names<true>,
    /// The name spaces of this module. Each is that of an entry.
    globals: SymbolId,
    macros: SymbolId,
    /// The owner of local symbols from here on.
    pub scope: SymbolId,
    stretch: u32,
    modules: u32,
    exports: Vec<SymbolId>,
    pub(super) uses: Vec<(SymbolId, Span)>,
    pub(super) has_register_names: bool,
    /// Memory taken since the budget was last charged.
    pub(super) work: usize,
}

impl Symbols {
    pub(super) fn new(rules: &'static Rules) -> Self {
        let mut symbols = Self {
            rules,
            entries: Vec::new(),
            families: Vec::new(),
            names: Names::default(),
            globals: SymbolId::new(0),
            macros: SymbolId::new(0),
            scope: SymbolId::new(0),
            stretch: 0,
            modules: 0,
            exports: Vec::new(),
            uses: Vec::new(),
            has_register_names: false,
            work: 0,
        };
        symbols.begin_module();
        symbols
    }

    /// Makes room for about this many more.
    pub(super) fn reserve(&mut self, count: usize) {
        self.entries.reserve(2 * count);
        self.families.reserve(2 * count);
        self.names.reserve(count);
    }

    pub(super) fn begin_module(&mut self) {
        self.modules += 1;
        self.globals = self.unnamed();
        self.macros = self.unnamed();
        self.scope = self.unnamed();
    }

    pub fn unnamed(&mut self) -> SymbolId {
        self.work += size_of::<Entry>();
        self.entries.push(Entry {
            name: Spelling::default(),
            kind: SymbolKind::Label,
            state: State::Undefined,
            definition: None,
            owner: None,
            family: None,
            older: None,
            stretch: 0,
        });
        SymbolId::new(self.entries.len() - 1)
    }

    pub fn is_local(&self, name: &str) -> bool {
        name.starts_with('.') || (self.rules.dollar_ends_local_names && name.ends_with('$'))
    }

    /// Starts afresh with local labels, in a dialect that does so at any global definition.
    pub fn begin_stretch(&mut self) {
        self.stretch += u32::from(self.rules.any_definition_ends_local_scope);
    }

    /// The symbol that a name means here, which need not be defined.
    pub fn intern(&mut self, name: &str) -> SymbolId {
        if self.is_local(name) {
            self.intern_local(self.scope, name)
        } else {
            self.intern_in(self.globals, name, None)
        }
    }

    pub(super) fn intern_local(&mut self, owner: SymbolId, name: &str) -> SymbolId {
        self.intern_in(owner, name, Some(owner))
    }

    pub(super) fn intern_macro(&mut self, name: &str) -> SymbolId {
        self.intern_in(self.macros, name, None)
    }

    /// The defined symbol with exactly this name.
    pub fn find(&self, name: &str) -> Option<SymbolId> {
        let (space, stretch) =
            if self.is_local(name) { (self.scope, self.stretch) } else { (self.globals, 0) };
        let family = self.family(space, name)?;
        self.defined_member(family, name, stretch)
    }

    /// Whether a global name has been used, and is still to be defined.
    pub(super) fn is_awaited(&self, name: &str) -> bool {
        let family = self.family(self.globals, name);
        family.is_some_and(|family| self.families[family as usize].definitions == 0)
    }

    pub fn find_macro(&self, name: &str) -> Option<SymbolId> {
        let family = self.family(self.macros, name)?;
        self.defined_member(family, name, 0).or_else(|| self.only_definition(family))
    }

    pub(super) fn define(
        &mut self,
        id: SymbolId,
        kind: SymbolKind,
        state: State,
        at: Option<Span>,
    ) {
        let entry = &mut self.entries[id.index()];
        if let (State::Undefined, Some(family)) = (entry.state, entry.family) {
            entry.definition = at;
            let family = &mut self.families[family as usize];
            family.defined = Some(id);
            family.definitions += 1;
        }
        (entry.kind, entry.state) = (kind, state);
        self.has_register_names |= kind == SymbolKind::Registers;
    }

    /// The symbol that gives this one its meaning: usually itself.
    pub(super) fn meaning(&self, id: SymbolId) -> SymbolId {
        match self[id].state {
            State::Imported(export) => export,
            State::Undefined => {
                self[id].family.and_then(|family| self.only_definition(family)).unwrap_or(id)
            }
            _ => id,
        }
    }

    pub fn export(&mut self, id: SymbolId) {
        self.exports.push(id);
    }

    /// Gives each undefined global symbol the meaning that another module exports for it.
    pub(super) fn link(&mut self) {
        self.link_qualified_locals();
        if self.exports.is_empty() {
            return;
        }
        let names = &self.names;
        let exports: FxHashMap<_, _> =
            self.defined_exports().map(|id| (names.text(self[id].name), id)).collect();
        for entry in &mut self.entries {
            if let (State::Undefined, None) = (entry.state, entry.owner) {
                entry.state = exports
                    .get(names.text(entry.name))
                    .map_or(State::Undefined, |&id| State::Imported(id));
            }
        }
    }

    /// Resolves `global\.local` where the global label came later, in another letter case.
    fn link_qualified_locals(&mut self) {
        for id in self.ids() {
            if let Entry { state: State::Undefined, owner: Some(owner), .. } = self[id]
                && self.meaning(owner) != owner
                && let Some(family) = self.family(self.meaning(owner), self.name(id))
                && let Some(local) = (self.defined_member(family, self.name(id), 0))
                    .or_else(|| self.only_definition(family))
            {
                self[id].state = State::Imported(local);
            }
        }
    }

    pub(super) fn defined_exports(&self) -> impl Iterator<Item = SymbolId> {
        self.exports
            .iter()
            .map(|&id| self.meaning(id))
            .filter(|&id| self[id].state != State::Undefined)
    }

    /// The symbols that an `XDEF` or `XREF` names.
    pub(super) fn declared(&self) -> FxHashSet<SymbolId> {
        self.exports.iter().copied().collect()
    }

    /// The names that lines have defined.
    pub fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.ids().filter(|&id| self[id].definition.is_some()).map(|id| self.name(id))
    }

    pub(super) fn has_several_modules(&self) -> bool {
        // The table begins with one of its own, before the main file's.
        self.modules > 2
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.entries.len()).map(SymbolId::new)
    }

    /// The names of the defined symbols that could stand in for this one.
    pub(super) fn neighbours(&self, id: SymbolId) -> impl Iterator<Item = &str> {
        let fits = move |entry: &&Entry| {
            entry.owner == self[id].owner
                && entry.kind != SymbolKind::Macro
                && entry.definition.is_some()
        };
        self.entries.iter().filter(fits).map(|entry| self.names.text(entry.name))
    }

    /// Whether the name is defined in another scope.
    pub(super) fn has_namesake(&self, id: SymbolId) -> bool {
        self.ids().any(|other| {
            self[other].definition.is_some() && self.name(other).eq_ignore_ascii_case(self.name(id))
        })
    }

    pub(super) fn macro_names(&self) -> impl Iterator<Item = &str> {
        self.ids().filter(|&id| self[id].kind == SymbolKind::Macro).map(|id| self.name(id))
    }

    /// Empty for a label that the assembler made up.
    pub(super) fn name(&self, id: SymbolId) -> &str {
        self.names.text(self[id].name)
    }

    /// Makes a symbol's name read as its definition spells it.
    pub(super) fn respell(&mut self, id: SymbolId, name: &str) {
        if self.name(id) != name {
            self[id].name = self.names.store(name);
        }
    }

    fn only_definition(&self, family: u32) -> Option<SymbolId> {
        let family = self.families[family as usize];
        family.defined.filter(|_| family.definitions == 1)
    }

    fn significant<'n>(&self, name: &'n str) -> &'n str {
        self.rules.significant_length.and_then(|length| name.get(..length)).unwrap_or(name)
    }

    fn family(&self, space: SymbolId, name: &str) -> Option<u32> {
        self.names.find(space.index() as u32, self.significant(name)).ok()
    }

    fn member(&self, family: u32, name: &str, stretch: u32) -> Option<SymbolId> {
        let newest = self.families[family as usize].newest;
        if !self.rules.case_sensitive {
            return newest.filter(|&id| self[id].stretch == stretch);
        }
        let mut members = std::iter::successors(newest, |&id| self[id].older).zip(1..);
        members.find(|&(id, count)| self.name(id) == name || count == SPELLINGS).map(|(id, _)| id)
    }

    fn defined_member(&self, family: u32, name: &str, stretch: u32) -> Option<SymbolId> {
        self.member(family, name, stretch).filter(|&id| self[id].state != State::Undefined)
    }

    fn intern_in(&mut self, space: SymbolId, name: &str, owner: Option<SymbolId>) -> SymbolId {
        let stretch = if owner.is_some() { self.stretch } else { 0 };
        let family = self.names.intern(space.index() as u32, self.significant(name));
        if family as usize == self.families.len() {
            self.families.push(Family::default());
        }
        self.member(family, name, stretch).unwrap_or_else(|| {
            let id = self.unnamed();
            self.work += 3 * (size_of::<Entry>() + name.len()) / 2;
            let older = self.families[family as usize].newest.replace(id);
            self[id] = Entry {
                name: self.names.spelling(family, name),
                owner,
                family: Some(family),
                older,
                stretch,
                ..self[id]
            };
            id
        })
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }
}

impl SymbolId {
    fn new(index: usize) -> Self {
        Self(Index::new(index))
    }

    pub(super) fn index(self) -> usize {
        self.0.get()
    }
}

impl std::ops::Index<SymbolId> for Symbols {
    type Output = Entry;

    fn index(&self, id: SymbolId) -> &Entry {
        &self.entries[id.index()]
    }
}

impl std::ops::IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Entry {
        &mut self.entries[id.index()]
    }
}

//! The symbol table, with its scopes.
//!
//! Names that differ only in what a dialect is fussy about form a family: for Devpac the letter
//! case, for EASy68K the stretch of lines that a local label is confined to. A name that is never
//! defined stands for the defined member of its family, if there is exactly one. That is how
//! AsmOne's mixed case works, and a local label used across a structured statement.

use rustc_hash::FxHashMap;

use super::Family as Syntax;
use super::value::Value;
use crate::{Span, SymbolKind};

/// How many characters of a global name EASy68K tells apart.
pub const SIGNIFICANT: usize = 33;
/// Spellings of one name beyond this many are not told apart.
const SPELLINGS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymbolId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Undefined,
    Known(Value),
    /// A label that moves until the layout settles.
    Moving(Value),
    Formula(u32),
    /// Defined by another module.
    Imported(SymbolId),
    /// 0 to 7 for data registers, 8 to 15 for address registers.
    Register(u8),
    Registers(u16),
    Macro(u32),
    /// Its definition has an error, which its uses should not repeat.
    Failed,
}

pub struct Entry {
    /// Empty for a label that the assembler made up.
    pub name: Box<str>,
    pub kind: SymbolKind,
    pub state: State,
    pub definition: Option<Span>,
    /// For a local symbol, the label above it.
    pub owner: Option<SymbolId>,
    family: u32,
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
    syntax: Syntax,
    entries: Vec<Entry>,
    families: Vec<Family>,
    /// By name space and name in lower case.
    index: FxHashMap<Box<[u8]>, u32>,
    key: Vec<u8>,
    /// The name spaces of this module. Each is that of an entry.
    globals: SymbolId,
    macros: SymbolId,
    /// The owner of local symbols from here on.
    pub scope: SymbolId,
    stretch: u32,
    exports: Vec<SymbolId>,
    pub(super) uses: Vec<(SymbolId, Span)>,
    pub(super) has_register_names: bool,
    /// Memory taken since the budget was last charged.
    pub(super) work: usize,
}

impl Symbols {
    pub(super) fn new(syntax: Syntax) -> Self {
        let mut symbols = Self {
            syntax,
            entries: Vec::new(),
            families: vec![Family::default()],
            index: FxHashMap::default(),
            key: Vec::new(),
            globals: SymbolId(0),
            macros: SymbolId(0),
            scope: SymbolId(0),
            stretch: 0,
            exports: Vec::new(),
            uses: Vec::new(),
            has_register_names: false,
            work: 0,
        };
        symbols.begin_module();
        symbols
    }

    pub(super) fn begin_module(&mut self) {
        self.globals = self.unnamed();
        self.macros = self.unnamed();
        self.scope = self.unnamed();
    }

    pub fn unnamed(&mut self) -> SymbolId {
        self.add("", None, 0, 0)
    }

    pub fn is_local(&self, name: &str) -> bool {
        name.starts_with('.') || (self.syntax == Syntax::Amiga && name.ends_with('$'))
    }

    /// Where EASy68K starts afresh with local labels.
    pub fn begin_stretch(&mut self) {
        self.stretch += u32::from(self.syntax == Syntax::Easy68k);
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
    pub fn find(&mut self, name: &str) -> Option<SymbolId> {
        let (space, stretch) =
            if self.is_local(name) { (self.scope, self.stretch) } else { (self.globals, 0) };
        let family = self.family(space, name)?;
        self.defined_member(family, name, stretch)
    }

    pub fn find_macro(&mut self, name: &str) -> Option<SymbolId> {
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
        let entry = &mut self.entries[id.0 as usize];
        if entry.state == State::Undefined {
            entry.definition = at;
            let family = &mut self.families[entry.family as usize];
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
            State::Undefined if self[id].family != 0 => {
                self.only_definition(self[id].family).unwrap_or(id)
            }
            _ => id,
        }
    }

    pub fn export(&mut self, id: SymbolId) {
        self.exports.push(id);
    }

    /// Gives each undefined global symbol the meaning that another module exports for it.
    pub(super) fn link(&mut self) {
        let exports: FxHashMap<_, _> =
            self.defined_exports().map(|id| (self[id].name.clone(), id)).collect();
        for entry in &mut self.entries {
            if let (State::Undefined, None) = (entry.state, entry.owner) {
                entry.state =
                    exports.get(&entry.name).map_or(State::Undefined, |&id| State::Imported(id));
            }
        }
    }

    pub(super) fn defined_exports(&self) -> impl Iterator<Item = SymbolId> {
        self.exports
            .iter()
            .map(|&id| self.meaning(id))
            .filter(|&id| self[id].state != State::Undefined)
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.entries.len() as u32).map(SymbolId)
    }

    /// The names of the defined symbols that could stand in for this one.
    pub(super) fn neighbours(&self, id: SymbolId) -> impl Iterator<Item = &str> {
        let fits = move |entry: &&Entry| {
            entry.owner == self[id].owner
                && entry.kind != SymbolKind::Macro
                && entry.definition.is_some()
        };
        self.entries.iter().filter(fits).map(|entry| &*entry.name)
    }

    /// A defined symbol of the same name in another scope.
    pub(super) fn namesake(&self, id: SymbolId) -> Option<&Entry> {
        self.entries.iter().find(|entry| {
            entry.definition.is_some() && entry.name.eq_ignore_ascii_case(&self[id].name)
        })
    }

    pub(super) fn macro_names(&self) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .filter(|entry| entry.kind == SymbolKind::Macro)
            .map(|entry| &*entry.name)
    }

    fn only_definition(&self, family: u32) -> Option<SymbolId> {
        let family = self.families[family as usize];
        family.defined.filter(|_| family.definitions == 1)
    }

    fn family(&mut self, space: SymbolId, name: &str) -> Option<u32> {
        let cut = self.syntax == Syntax::Easy68k && name.len() > SIGNIFICANT;
        self.key.clear();
        self.key.extend_from_slice(&space.0.to_le_bytes());
        self.key.extend_from_slice(&name.as_bytes()[..if cut { SIGNIFICANT } else { name.len() }]);
        self.key[4..].make_ascii_lowercase();
        self.index.get(self.key.as_slice()).copied()
    }

    fn member(&self, family: u32, name: &str, stretch: u32) -> Option<SymbolId> {
        let newest = self.families[family as usize].newest;
        if self.syntax == Syntax::Easy68k {
            return newest.filter(|&id| self[id].stretch == stretch);
        }
        let mut members = std::iter::successors(newest, |&id| self[id].older).zip(1..);
        members.find(|&(id, count)| *self[id].name == *name || count == SPELLINGS).map(|(id, _)| id)
    }

    fn defined_member(&self, family: u32, name: &str, stretch: u32) -> Option<SymbolId> {
        self.member(family, name, stretch).filter(|&id| self[id].state != State::Undefined)
    }

    fn intern_in(&mut self, space: SymbolId, name: &str, owner: Option<SymbolId>) -> SymbolId {
        let stretch = if owner.is_some() { self.stretch } else { 0 };
        let family = self.family(space, name).unwrap_or_else(|| {
            self.index.insert(self.key.as_slice().into(), self.families.len() as u32);
            self.families.push(Family::default());
            self.families.len() as u32 - 1
        });
        self.member(family, name, stretch).unwrap_or_else(|| self.add(name, owner, family, stretch))
    }

    fn add(&mut self, name: &str, owner: Option<SymbolId>, family: u32, stretch: u32) -> SymbolId {
        let id = SymbolId(self.entries.len() as u32);
        self.work += 2 * (size_of::<Entry>() + name.len());
        let older = self.families[family as usize].newest.replace(id);
        let (kind, state) = (SymbolKind::Label, State::Undefined);
        self.entries.push(Entry {
            name: name.into(),
            kind,
            state,
            definition: None,
            owner,
            family,
            older,
            stretch,
        });
        id
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }
}

impl SymbolId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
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

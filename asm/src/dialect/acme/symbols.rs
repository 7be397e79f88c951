//! The symbol table. It lasts through all passes.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::locals::Locals;
use super::names::{NameId, Names, Visibility};
use super::tree::Name;
use super::value::{Amount, Number, Value};
use crate::engine::Place;
use crate::index::Index;
use crate::{FileId, Span, Symbol, SymbolKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlotId(Index);

/// Where a name is written.
pub type Site = (FileId, Place);

/// A region in which local names are seen. Regions are numbered afresh in each pass, in the order
/// in which they begin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    pub number: u32,
    /// The zone's title, the macro's name or the global label.
    pub title: Option<NameId>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Scopes {
    pub zone: Scope,
    pub cheap: Scope,
}

impl Scopes {
    /// Global names are all in scope 0, which no local name can be confused with.
    pub fn number_for(&self, visibility: Visibility) -> u32 {
        match visibility {
            Visibility::Global => 0,
            Visibility::Cheap => self.cheap.number,
            Visibility::Zone | Visibility::Backward | Visibility::Forward => self.zone.number,
        }
    }
}

#[derive(Debug)]
pub struct Slot {
    pub value: Value,
    /// `None` until something defines it.
    pub kind: Option<SymbolKind>,
    pub definition: Option<Site>,
    /// For a `~` parameter, the caller's symbol and the argument that names it.
    pub alias: Option<Box<(SlotId, Site)>>,
    /// The `!pseudopc` block that a label is in.
    pub relocation: Option<Index>,
    pub has_been_read: bool,
    pub name: NameId,
    scope_title: Option<NameId>,
    /// For a forward label, the next one of its name in the zone.
    successor: Option<SlotId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignError {
    Differs,
    /// A string or a list was read before its definition, and taken for a number.
    UsedAsNumber,
    LatePostfix,
    PostfixOnObject,
}

impl Slot {
    fn new(name: NameId, scope_title: Option<NameId>) -> Self {
        Self {
            value: Value::default(),
            kind: None,
            definition: None,
            alias: None,
            relocation: None,
            has_been_read: false,
            name,
            scope_title,
            successor: None,
        }
    }

    /// Gives the symbol a value. What is known about its width outlives any one value.
    #[inline(always)]
    pub fn assign(
        &mut self,
        new: Value,
        variable: bool,
        postfix: Option<u8>,
    ) -> Result<(), AssignError> {
        let (Value::Number(old), &Value::Number(number)) = (&mut self.value, &new) else {
            return match &self.value {
                _ if postfix.is_some() => Err(AssignError::PostfixOnObject),
                Value::Number(Number { amount: Amount::Unknown, late: true, .. }) if !variable => {
                    Err(AssignError::UsedAsNumber)
                }
                old if self.kind.is_some() && !variable && old.differs(&new) => {
                    Err(AssignError::Differs)
                }
                _ => {
                    self.value = new;
                    Ok(())
                }
            };
        };
        if !variable && Value::Number(*old).differs(&new) {
            return Err(AssignError::Differs);
        }
        let width = old.width.or(number.width);
        if self.has_been_read && postfix.is_some() && postfix != width {
            return Err(AssignError::LatePostfix);
        }
        *old = Number {
            amount: if variable || old.amount == Amount::Unknown {
                number.amount
            } else {
                old.amount
            },
            width: postfix.or(width),
            late: old.late || number.late,
            is_byte: number.is_byte && (old.is_byte || !old.late),
        };
        Ok(())
    }
}

/// The slots of a local name in one scope. Only a forward label has more than one.
struct Local {
    first: SlotId,
    current: SlotId,
    /// The current forward label has been defined, so the name now means the next.
    is_passed: bool,
}

impl Local {
    fn new(first: SlotId) -> Self {
        Self { first, current: first, is_passed: false }
    }
}

#[derive(Default)]
pub struct Symbols {
    slots: Vec<Slot>,
    /// Indexed by name.
    globals: Vec<Option<SlotId>>,
    locals: Locals<Local>,
    /// Each place where a local name is written, if cross-references were asked for.
    local_uses: Option<FxHashMap<Site, SlotId>>,
}

impl Symbols {
    pub fn new(cross_references: bool) -> Self {
        Self { local_uses: cross_references.then(FxHashMap::default), ..Self::default() }
    }

    /// Makes room for this many more.
    pub fn reserve(&mut self, count: usize) {
        self.globals.reserve(count);
        self.slots.reserve(count);
        self.locals.reserve(count);
    }

    pub fn restart(&mut self) {
        self.locals.items_mut().for_each(|local| *local = Local::new(local.first));
    }

    pub fn count(&self) -> usize {
        self.slots.len()
    }

    pub fn slot(&mut self, id: SlotId) -> &mut Slot {
        &mut self.slots[id.0.get()]
    }

    /// The slot that `name` means here, made if need be. It may be an alias.
    #[inline]
    pub fn find(&mut self, name: Name, file: FileId, scopes: &Scopes) -> SlotId {
        if name.id.visibility() == Visibility::Global
            && let Some(&Some(id)) = self.globals.get(name.id.index())
        {
            return id;
        }
        self.find_slowly(name, file, scopes)
    }

    fn find_slowly(&mut self, name: Name, file: FileId, scopes: &Scopes) -> SlotId {
        let id = SlotId(Index::new(self.slots.len()));
        let found = if name.id.visibility() == Visibility::Global {
            let index = name.id.index();
            self.globals.resize(self.globals.len().max(index + 1), None);
            *self.globals[index].insert(id)
        } else {
            let scope = scopes.number_for(name.id.visibility());
            let local = self.locals.get_or(scope, name.id, Local::new(id));
            if std::mem::take(&mut local.is_passed) {
                local.current = *self.slots[local.current.0.get()].successor.get_or_insert(id);
            }
            local.current
        };
        if found == id {
            let zone_title = scopes.zone.title.filter(|_| name.id.visibility() == Visibility::Zone);
            self.slots.push(Slot::new(name.id, zone_title.or(scopes.cheap.title)));
        }
        if let Some(uses) = &mut self.local_uses
            && matches!(name.id.visibility(), Visibility::Zone | Visibility::Cheap)
        {
            uses.entry((file, name.place)).or_insert(found);
        }
        found
    }

    /// The slot that holds the value of `name`, and the name that stands for it in its own scope.
    #[inline]
    pub fn resolve(&mut self, name: Name, file: FileId, scopes: &Scopes) -> (SlotId, Site) {
        let id = self.find(name, file, scopes);
        self.slot(id).alias.as_deref().copied().unwrap_or((id, (file, name.place)))
    }

    /// Reads `name` if it is a symbol of its own with a known integer, and its use needs no record.
    #[inline(always)]
    pub fn read_integer(&mut self, name: NameId, scopes: &Scopes) -> Option<Number> {
        let id = match name.visibility() {
            Visibility::Global => (*self.globals.get(name.index())?)?,
            _ if self.local_uses.is_some() => return None,
            visibility => {
                let local = self.locals.get(scopes.number_for(visibility), name)?;
                Some(local.current).filter(|_| !local.is_passed)?
            }
        };
        match self.slot(id) {
            Slot {
                value: Value::Number(number @ Number { amount: Amount::Integer(_), .. }),
                alias: None,
                has_been_read,
                ..
            } => {
                *has_been_read = true;
                Some(*number)
            }
            _ => None,
        }
    }

    /// Makes later references to a forward label mean the next one of its name.
    pub fn pass_forward_label(&mut self, name: Name, file: FileId, scopes: &Scopes) {
        let id = self.find(name, file, scopes);
        self.locals.get_or(scopes.zone.number, name.id, Local::new(id)).is_passed = true;
    }

    pub fn defined_names(&self) -> impl Iterator<Item = NameId> + Clone {
        self.slots.iter().filter(|slot| slot.kind.is_some()).map(|slot| slot.name)
    }

    /// The text of the file that `!symbollist` names: the global numbers, as ACME writes them.
    pub fn list(&self, names: &Names) -> String {
        let line = |slot: &Slot| {
            let number =
                slot.value.to_number().filter(|_| slot.name.visibility() == Visibility::Global)?;
            let value = match number.amount {
                Amount::Unknown => return None,
                Amount::Integer(value) => format!("${:x}", value as u32),
                Amount::Float(value) => format!("{value:.30}"),
            };
            let postfix = number.width.filter(|&width| width > 1).map(|width| format!("+{width}"));
            let (name, postfix) = (names.text(slot.name), postfix.unwrap_or_default());
            let remark = if slot.has_been_read { "" } else { "\t; unused" };
            Some(format!("\t{name}{postfix}\t= {value}{remark}\n"))
        };
        self.slots.iter().filter_map(line).collect()
    }

    /// The symbols and `macros` for the finished assembly. A name that is defined in many scopes by
    /// one line, as in a macro, appears once with its first value.
    pub fn publish(
        &self,
        macros: impl Iterator<Item = (NameId, Site)>,
        mentions: impl Iterator<Item = (FileId, Name, bool)>,
        names: &Names,
        span: impl Fn(Site) -> Span + Copy,
    ) -> Vec<Symbol> {
        let mut symbols = Vec::with_capacity(self.slots.len());
        let mut locals = FxHashMap::default();
        let mut globals = FxHashMap::default();
        for slot in &self.slots {
            let Some(kind) = slot.kind else { continue };
            let scope = match slot.name.visibility() {
                Visibility::Backward | Visibility::Forward => continue,
                Visibility::Global => {
                    if self.local_uses.is_some() {
                        globals.insert((slot.name, false), symbols.len());
                    }
                    ""
                }
                Visibility::Zone | Visibility::Cheap => {
                    let Entry::Vacant(entry) = locals.entry(slot.definition) else { continue };
                    entry.insert(symbols.len());
                    slot.scope_title.map_or("zone", |title| names.text(title))
                }
            };

            symbols.push(Symbol {
                name: [scope, names.text(slot.name)].concat(),
                scope_len: scope.len(),
                kind,
                value: slot.value.to_number().and_then(Number::to_integer).unwrap_or(0) as u32,
                section: None,
                definition: slot.definition.map(span),
                uses: Vec::new(),
            });
        }
        for (name, site) in macros {
            let Entry::Vacant(entry) = globals.entry((name, true)) else { continue };
            entry.insert(symbols.len());
            symbols.push(Symbol {
                name: names.text(name).into(),
                scope_len: 0,
                kind: SymbolKind::Macro,
                value: 0,
                section: None,
                definition: Some(span(site)),
                uses: Vec::new(),
            });
        }

        let mut add_use = |index: Option<&usize>, span: Span| {
            let symbol = index.map(|&index| &mut symbols[index]);
            if let Some(symbol) = symbol.filter(|symbol| symbol.definition != Some(span)) {
                symbol.uses.push(span);
            }
        };
        for (file, name, is_macro) in mentions {
            add_use(globals.get(&(name.id, is_macro)), span((file, name.place)));
        }
        for (&site, &id) in self.local_uses.iter().flatten() {
            add_use(locals.get(&self.slots[id.0.get()].definition), span(site));
        }
        for symbol in &mut symbols {
            symbol.uses.sort_unstable();
            symbol.uses.dedup();
        }
        symbols
    }
}

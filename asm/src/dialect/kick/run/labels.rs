//! The values of labels, which last from pass to pass, and their members.

use super::super::resolve::member_scope;
use super::super::scopes::{DeclarationId, Declared, ScopeId};
use super::super::tree::{Name, Tree};
use super::super::value::{Instance, LabelId, Unknown, Value};
use super::Assembler;
use crate::Span;
use crate::engine::{Problem, Result, excerpt};
use crate::index::Index;

/// The slot of the label that stands before a statement, if one does.
pub type Owner = Option<usize>;

/// What `label.name` and `label[index]` reach.
#[derive(Clone, Default)]
pub enum Members {
    /// The label has not been reached yet.
    #[default]
    Pending,
    None,
    Scope(Instance),
    /// With whether the loop has ended.
    Rounds(Vec<Instance>, bool),
    /// `lo` and `hi` of a `.lohifill` of this many values.
    Halves(usize),
}

#[derive(Clone, Default)]
pub struct Slot {
    value: Option<f64>,
    members: Members,
    /// The last pass that defined it.
    pass: u32,
}

pub struct Labels {
    /// Each entry into a scope takes the next slots, so the same entry gets the same in each pass.
    slots: Vec<Slot>,
    next_slot: u32,
    /// The first slot of the current entry into each scope.
    current: Vec<u32>,
    /// Counted from 1.
    pub pass: u32,
    /// How many have a value.
    pub known: usize,
}

impl Labels {
    pub fn new(tree: &Tree) -> Self {
        let current = vec![0; tree.scopes.scopes.len()];
        Self { slots: Vec::new(), next_slot: 0, current, pass: 0, known: 0 }
    }

    pub fn restart(&mut self, tree: &Tree) {
        (self.next_slot, self.pass) = (0, self.pass + 1);
        for scope in (0..self.current.len() as u32).map(ScopeId) {
            if tree.scopes[scope].is_namespace {
                self.enter(tree, scope);
            }
        }
    }

    /// Gives the earlier entry, which [`Self::leave`] takes.
    #[inline]
    pub fn enter(&mut self, tree: &Tree, scope: ScopeId) -> Instance {
        let earlier = self.instance(scope);
        self.current[scope.0 as usize] = self.next_slot;
        self.next_slot += tree.scopes[scope].label_count;
        if self.slots.len() < self.next_slot as usize {
            self.slots.resize(self.next_slot as usize, Slot::default());
        }
        earlier
    }

    pub fn leave(&mut self, earlier: Instance) {
        self.current[earlier.scope.0 as usize] = earlier.first_slot;
    }

    pub fn instance(&self, scope: ScopeId) -> Instance {
        Instance { scope, first_slot: self.current[scope.0 as usize] }
    }

    /// A label in the current entry into its scope.
    pub fn get(&self, tree: &Tree, declaration: DeclarationId) -> Value {
        self.value(tree, declaration, Some(self.instance(tree.scopes[declaration].scope)))
    }

    /// A label or a namespace, in an entry into its scope if there has been one.
    fn value(&self, tree: &Tree, declaration: DeclarationId, within: Option<Instance>) -> Value {
        let label = match tree.scopes[declaration].kind {
            Declared::Label(label) => label,
            Declared::Namespace(scope) => return Value::Scope(self.instance(scope)),
            Declared::Variable | Declared::Constant => return Value::UNKNOWN,
        };
        let slot = within.map(|instance| (instance.first_slot + label.index) as usize);
        let id = LabelId { declaration, slot: slot.map(Index::new) };
        match slot.and_then(|slot| self.slots[slot].value) {
            Some(value) => Value::Label(value, id),
            None => Value::Unknown(Unknown { is_zero_page: label.is_zero_page, label: Some(id) }),
        }
    }

    fn members(&self, label: LabelId) -> &Members {
        label.slot.map_or(&Members::Pending, |slot| &self.slots[slot.get()].members)
    }

    pub fn members_mut(&mut self, owner: Owner) -> Option<&mut Members> {
        owner.map(|slot| &mut self.slots[slot].members)
    }

    pub fn set_members(&mut self, owner: Owner, members: Members) {
        if let Some(own) = self.members_mut(owner) {
            *own = members;
        }
    }

    /// Makes the labels of the current entry into a scope the members of `owner`.
    pub fn adopt(&mut self, owner: Owner, scope: ScopeId) {
        self.set_members(owner, Members::Scope(self.instance(scope)));
    }
}

impl Assembler<'_, '_> {
    /// Gives the label's slot.
    pub(super) fn define(&mut self, label: DeclarationId, value: Option<f64>) -> Result<usize> {
        let (tree, labels) = (self.tree, &mut self.labels);
        let declaration = &tree.scopes[label];
        let Declared::Label(declared) = declaration.kind else { unreachable!("parsed as a label") };
        let index = (labels.instance(declaration.scope).first_slot + declared.index) as usize;
        let (slot, name) = (&mut labels.slots[index], || excerpt(tree.text(declaration.name)));
        if std::mem::replace(&mut slot.pass, labels.pass) == labels.pass {
            return Err(Problem::error(format!("`{}` is defined twice", name())));
        }
        match (slot.value, value) {
            (None, Some(_)) => (slot.value, labels.known) = (value, labels.known + 1),
            (Some(old), Some(new)) if old.to_bits() != new.to_bits() => {
                let message = format!("`{}` changes from one pass to the next", name());
                return Err(Problem::consequence(message).help("define earlier what it depends on"));
            }
            _ => {}
        }
        let number = &mut self.declared_numbers[label.0 as usize];
        *number = number.or(value);
        Ok(index)
    }

    /// `owner.name`, written at `span`.
    pub(super) fn member(&mut self, owner: &Value, name: Name, span: Span) -> Result<Value> {
        let (tree, text) = (self.tree, self.tree.text(name));
        let missing = || Problem::error(format!("there is no label `{}` in it", excerpt(text)));
        let (scope, instance) = match *owner {
            Value::Scope(instance) => (instance.scope, Some(instance)),
            Value::Label(_, label) | Value::Unknown(Unknown { label: Some(label), .. }) => {
                match (self.labels.members(label), member_scope(tree, label.declaration)) {
                    (Members::Scope(instance), _) => (instance.scope, Some(*instance)),
                    (Members::Pending, Some(scope)) => (scope, None),
                    (Members::Pending, None) => return Ok(Value::UNKNOWN),
                    (&Members::Halves(count), _) if matches!(text, "lo" | "hi") => {
                        let offset = if text == "hi" { count as f64 } else { 0.0 };
                        let address = owner.as_number().map(|start| Value::Number(start + offset));
                        return Ok(address.unwrap_or(Value::UNKNOWN));
                    }
                    _ => return Err(missing()),
                }
            }
            Value::Unknown(_) => return Ok(Value::UNKNOWN),
            _ => return self.runtime.field(owner, name),
        };
        let member =
            tree.scopes.member(scope, name).ok_or_else(|| match tree.scopes.own(scope, name) {
                Some(_) => missing().help("only labels can be reached from outside; use `.label`"),
                None => missing(),
            })?;
        if self.runtime.engine.options.cross_references {
            self.late_uses.insert((member, span));
        }
        Ok(self.labels.value(tree, member, instance))
    }

    /// `owner[index]`: one round of the loop that a label stands before.
    pub(super) fn element(&self, owner: &Value, index: &Value) -> Result<Value> {
        let members = match *owner {
            Value::Label(_, label) | Value::Unknown(Unknown { label: Some(label), .. }) => {
                self.labels.members(label)
            }
            Value::Unknown(_) => &Members::Pending,
            _ => &Members::None,
        };
        match members {
            Members::Rounds(rounds, has_ended) if !index.is_unknown() => {
                match index.index(rounds.len()) {
                    Err(_) if !has_ended => Ok(Value::UNKNOWN),
                    round => Ok(Value::Scope(rounds[round?])),
                }
            }
            Members::Rounds(..) | Members::Pending => Ok(Value::UNKNOWN),
            _ => Err(Problem::error("only the label of a loop can have an index")
                .help("an item of a list is `list.get(index)`")),
        }
    }
}

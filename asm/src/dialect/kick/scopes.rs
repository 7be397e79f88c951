//! What each scope declares. A name is seen throughout its scope, also before its declaration.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::tree::{ExpressionId, Name, RoutineKind};
use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(pub u32);

impl ScopeId {
    pub const ROOT: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeclarationId(pub u32);

#[derive(Default)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// That of its namespace, routine or label.
    pub name: Option<Name>,
    /// A namespace exists once. Any other scope exists anew each time that it is entered.
    pub is_namespace: bool,
    /// Its variables and constants.
    pub variables: Vec<DeclarationId>,
    pub label_count: u32,
}

pub struct Declaration {
    pub name: Name,
    pub scope: ScopeId,
    pub span: Span,
    pub kind: Declared,
}

#[derive(Clone, Copy)]
pub enum Declared {
    Variable,
    Constant,
    Label(LabelDeclaration),
    Namespace(ScopeId),
}

impl Declared {
    /// Whether the source writes its value after an `=`.
    pub fn is_given_a_value(self) -> bool {
        !matches!(self, Self::Namespace(_) | Self::Label(LabelDeclaration { is_address: true, .. }))
    }
}

#[derive(Clone, Copy, Default)]
pub struct LabelDeclaration {
    /// Its place among the labels of its scope.
    pub index: u32,
    /// It is written `name:`, and not given a value by `.label`.
    pub is_address: bool,
    pub is_multi: bool,
    /// It stands in a `.zp` block.
    pub is_zero_page: bool,
    pub members: Option<Members>,
}

/// Where the members of a label are declared, if that is known before the program runs.
#[derive(Clone, Copy)]
pub enum Members {
    Scope(ScopeId),
    /// In the macro or pseudo-command that this names.
    Callee(ExpressionId),
}

pub struct Scopes {
    pub scopes: Vec<Scope>,
    /// In the order of the source.
    pub declarations: Vec<Declaration>,
    symbols: FxHashMap<(ScopeId, Name), DeclarationId>,
    multi_labels: FxHashMap<(ScopeId, Name), Vec<DeclarationId>>,
    /// Indexes of routines. Functions of one name may differ in their number of parameters.
    pub routines: FxHashMap<(ScopeId, RoutineKind, Name), Vec<usize>>,
}

impl Default for Scopes {
    fn default() -> Self {
        let (declarations, symbols, multi_labels, routines) = Default::default();
        let scopes = vec![Scope { is_namespace: true, ..Scope::default() }];
        Self { scopes, declarations, symbols, multi_labels, routines }
    }
}

impl Scopes {
    pub fn open(&mut self, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope { parent: Some(parent), ..Scope::default() });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// The number that the next declaration will get, which marks a place in the source.
    pub fn next_declaration(&self) -> DeclarationId {
        DeclarationId(self.declarations.len() as u32)
    }

    /// If the scope has the name already, that earlier declaration stays the one that is found.
    pub fn declare(&mut self, mut declaration: Declaration) -> DeclarationId {
        let (id, key) = (self.next_declaration(), (declaration.scope, declaration.name));
        let scope = &mut self[declaration.scope];
        match &mut declaration.kind {
            Declared::Variable | Declared::Constant => scope.variables.push(id),
            Declared::Label(label) => {
                label.index = scope.label_count;
                scope.label_count += 1;
            }
            Declared::Namespace(_) => {}
        }
        if let Declared::Label(LabelDeclaration { is_multi: true, .. }) = declaration.kind {
            self.multi_labels.entry(key).or_default().push(id);
        } else {
            self.symbols.entry(key).or_insert(id);
        }
        self.declarations.push(declaration);
        id
    }

    /// The scope and those around it, innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    pub fn own(&self, scope: ScopeId, name: Name) -> Option<DeclarationId> {
        self.symbols.get(&(scope, name)).copied()
    }

    pub fn visible(&self, scope: ScopeId, name: Name) -> Option<DeclarationId> {
        self.outwards(scope).find_map(|scope| self.own(scope, name))
    }

    /// A label or a namespace of the scope. Its variables cannot be reached from outside.
    pub fn member(&self, scope: ScopeId, name: Name) -> Option<DeclarationId> {
        self.own(scope, name)
            .filter(|&id| matches!(self[id].kind, Declared::Label(_) | Declared::Namespace(_)))
    }

    /// The multi-label that lies `distance` definitions on from `place`. The count goes on in the
    /// scope outside when one has no more.
    pub fn multi_label(
        &self,
        scope: ScopeId,
        name: Name,
        place: DeclarationId,
        distance: i32,
    ) -> Option<DeclarationId> {
        let mut to_skip = distance.unsigned_abs() as usize - 1;
        for labels in self.outwards(scope).filter_map(|it| self.multi_labels.get(&(it, name))) {
            let (before, after) = labels.split_at(labels.partition_point(|&label| label < place));
            let (found, count) = match distance {
                ..0 => (before.iter().nth_back(to_skip), before.len()),
                _ => (after.get(to_skip), after.len()),
            };
            if found.is_some() {
                return found.copied();
            }
            to_skip -= count;
        }
        None
    }
}

impl Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}

impl IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.0 as usize]
    }
}

impl Index<DeclarationId> for Scopes {
    type Output = Declaration;

    fn index(&self, id: DeclarationId) -> &Declaration {
        &self.declarations[id.0 as usize]
    }
}

impl IndexMut<DeclarationId> for Scopes {
    fn index_mut(&mut self, id: DeclarationId) -> &mut Declaration {
        &mut self.declarations[id.0 as usize]
    }
}

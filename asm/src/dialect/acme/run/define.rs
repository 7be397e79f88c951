//! Labels, assignments and macros.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::super::names::{NameId, Visibility};
use super::super::symbols::{AssignError, Scope, Scopes, Site, Slot, SlotId};
use super::super::tree::{Argument, ExpressionId, Items, Name, Parameter, Statement, Target, Tree};
use super::super::value::{Amount, Value};
use super::{Assembler, Flow, columns};
use crate::engine::{Origin, Place, Problem, Result, excerpt};
use crate::{ExpansionKind, FileId, SymbolKind};

/// A value from the options that replaces a constant's own.
pub struct Override {
    value: i64,
    used: bool,
}

struct Macro {
    name: Name,
    title: Arc<str>,
    parameters: Vec<Parameter>,
    tree: Rc<Tree>,
    body: Items,
}

/// Macros may share a name if they differ in their number of parameters or in which have a `~`.
type Signature = (u32, NameId, SmallVec<[bool; 16]>);

#[derive(Default)]
pub struct Macros {
    by_signature: FxHashMap<Signature, Rc<Macro>>,
    in_order: Vec<Rc<Macro>>,
}

impl Macros {
    pub fn definitions(&self) -> impl Iterator<Item = (NameId, Site)> {
        self.in_order.iter().map(|it| (it.name.id, (it.tree.file, it.name.place)))
    }
}

enum Passed {
    Value(Value),
    Reference(SlotId, Site),
}

impl Assembler<'_, '_> {
    pub(super) fn apply_options(&mut self) {
        let options = self.engine.options;
        for (name, value) in &options.overrides {
            self.overrides.insert(self.names.intern(name), Override { value: *value, used: false });
        }
        for (name, value) in &options.defines {
            let id = self.names.intern(name);
            let name = Name { id, place: Place::default() };
            let value = Value::integer(self.overridden(id).unwrap_or(*value));
            let slot = self.symbols.find(name, FileId::MAIN, &self.pass.scopes);
            let slot = self.symbols.slot(slot);
            (slot.value, slot.kind) = (value, Some(SymbolKind::Constant));
        }
    }

    fn overridden(&mut self, name: NameId) -> Option<i64> {
        let replacement = self.overrides.get_mut(&name)?;
        replacement.used = true;
        Some(replacement.value)
    }

    pub(super) fn report_unused_overrides(&mut self) {
        for (name, _) in &self.engine.options.overrides {
            if !self.overrides[&self.names.intern(name)].used {
                let message = format!("cannot override `{name}`: the source has no such constant");
                self.engine.report_at(Origin::default(), Problem::error(message));
            }
        }
    }

    /// The slot behind a name. Each new one is paid for, since macro calls can make any number.
    #[inline]
    pub(super) fn resolve(&mut self, tree: &Tree, name: Name) -> Result<(SlotId, Site)> {
        let before = self.symbols.count();
        let found = self.symbols.resolve(name, tree.file, &self.pass.scopes);
        if self.symbols.count() > before {
            self.engine.budget.spend(2 * size_of::<Slot>())?;
        }
        Ok(found)
    }

    #[inline(never)]
    pub(super) fn label(&mut self, tree: &Tree, target: Target) -> Result<()> {
        let name = target.name;
        let kind = if name.id.visibility() == Visibility::Backward {
            SymbolKind::Variable
        } else {
            SymbolKind::Label
        };
        let defined = self.define(tree, target, Value::Number(self.counter()), kind);
        match name.id.visibility() {
            Visibility::Global => self.pass.scopes.cheap = self.new_cheap_scope(name.id),
            Visibility::Forward => {
                self.symbols.pass_forward_label(name, tree.file, &self.pass.scopes)
            }
            Visibility::Zone | Visibility::Cheap | Visibility::Backward => {}
        }
        self.memory.note_label(self.engine);
        self.symbols.slot(defined?).relocation = self.memory.relocation;
        if !self.memory.is_counter_set() {
            return Err(Problem::warning("this label is 0, since it comes before the first `* =`"));
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn assign(
        &mut self,
        tree: &Tree,
        target: Target,
        value: ExpressionId,
        kind: SymbolKind,
    ) -> Result<()> {
        // A faulty expression still defines the name, so that its uses draw no further errors.
        let evaluated = self.value(tree, tree.expression(value));
        let mut value = evaluated.as_ref().map_or_else(|_| Value::default(), Value::clone);
        if kind == SymbolKind::Constant
            && let Value::Number(number) = &mut value
            && let Some(replacement) = self.overridden(target.name.id)
        {
            number.amount = Amount::Integer(replacement);
        }
        let defined = self.define(tree, target, value, kind);
        evaluated.and(defined).map(drop)
    }

    #[inline(always)]
    pub(super) fn define(
        &mut self,
        tree: &Tree,
        target: Target,
        value: Value,
        kind: SymbolKind,
    ) -> Result<SlotId> {
        let variable = kind == SymbolKind::Variable;
        if !variable && value.size() > 0 {
            self.engine.budget.spend(value.size())?;
        }
        let (id, site) = self.resolve(tree, target.name)?;
        let slot = self.symbols.slot(id);
        let assigned = slot.assign(value, variable, target.postfix);
        let first = *slot.definition.get_or_insert(site);
        slot.kind.get_or_insert(kind);
        match assigned {
            Ok(()) => Ok(id),
            Err(error) => {
                let name = excerpt(self.names.text(target.name.id));
                let earlier = (first != site).then_some(first);
                Err(self.assign_problem(error, name, earlier).at(columns(tree, target.name.place)))
            }
        }
    }

    #[cold]
    fn assign_problem(&self, error: AssignError, name: &str, earlier: Option<Site>) -> Problem {
        match error {
            AssignError::Differs => {
                let problem = Problem::error(format!("`{name}` already has a different value"));
                match earlier {
                    Some(site) => problem.help(self.defined_at(site)),
                    None => problem.help(
                        "it was given one on the command line, by an earlier round of this loop \
                         or macro, or by an earlier pass",
                    ),
                }
            }
            AssignError::UsedAsNumber => {
                Problem::error(format!("`{name}` is used before this line"))
                    .help("a string or a list must be defined before its first use")
            }
            AssignError::LatePostfix => {
                Problem::error(format!("`{name}` has already been used without this postfix"))
            }
            AssignError::PostfixOnObject => Problem::error("only a number can have a postfix"),
        }
    }

    fn defined_at(&self, (file, place): Site) -> String {
        let path = &self.engine.sources.file(file).path;
        let name = path.file_name().unwrap_or_default().display();
        format!("it is defined on line {} of {name}", self.files.span((file, place)).line.number)
    }

    pub(super) fn new_zone(&mut self, title: Option<NameId>) -> Scope {
        self.pass.zones_begun += 1;
        Scope { number: self.pass.zones_begun, title }
    }

    fn new_cheap_scope(&mut self, title: NameId) -> Scope {
        self.pass.cheap_scopes_begun += 1;
        Scope { number: self.pass.cheap_scopes_begun, title: Some(title) }
    }

    pub(super) fn define_macro(
        &mut self,
        tree: &Rc<Tree>,
        name: Name,
        parameters: &[Parameter],
        body: Items,
    ) -> Result<()> {
        if !self.is_first_pass {
            return Ok(());
        }
        self.engine.budget.spend(4 * size_of::<Macro>() + size_of_val(parameters))?;
        let mut seen = FxHashSet::default();
        if let Some(twice) =
            parameters.iter().find(|it| !seen.insert(it.name.id) && it.by_reference)
        {
            let problem = Problem::error("this parameter is named twice");
            return Err(problem.at(columns(tree, twice.name.place)));
        }
        let references = parameters.iter().map(|parameter| parameter.by_reference).collect();
        let signature = (self.pass.scopes.number_for(name.id.visibility()), name.id, references);
        let title = self.names.text(name.id);
        if let Some(earlier) = self.macros.by_signature.get(&signature) {
            let problem = Problem::error(format!("the macro `{}` already exists", excerpt(title)));
            let help = self.defined_at((earlier.tree.file, earlier.name.place));
            return Err(problem.help(help).at(columns(tree, name.place)));
        }
        let (title, parameters, tree) = (title.into(), parameters.to_vec(), tree.clone());
        let definition = Rc::new(Macro { name, title, parameters, tree, body });
        self.macros.in_order.push(definition.clone());
        self.macros.by_signature.insert(signature, definition);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn call(
        &mut self,
        tree: &Tree,
        statement: &Statement,
        name: NameId,
        arguments: Items,
    ) -> Result<Flow> {
        let arguments = &tree.arguments[arguments.range()];
        let references = arguments.iter().map(|it| matches!(it, Argument::Reference(_))).collect();
        let signature = (self.pass.scopes.number_for(name.visibility()), name, references);
        let Some(called) = self.macros.by_signature.get(&signature).cloned() else {
            let start = statement.place.start + 1;
            let place = Place { start, end: start + self.names.text(name).len() as u32 };
            return Err(self.no_such_macro(name).at(columns(tree, place)));
        };
        let outer = self.bind(tree, &called, arguments)?;
        let flow = self.engine.enter(ExpansionKind::Macro, called.title.clone()).map(|caller| {
            let flow = self.block(&called.tree, called.body);
            self.engine.leave(caller);
            flow
        });
        self.pass.scopes = outer;
        Ok(if flow? == Flow::Stop { Flow::Stop } else { Flow::Next })
    }

    /// Works out the arguments and gives them to the parameters in new scopes. Returns the old ones.
    #[inline(never)]
    fn bind(&mut self, tree: &Tree, called: &Macro, arguments: &[Argument]) -> Result<Scopes> {
        let mut passed = SmallVec::<[Passed; 4]>::new();
        for &argument in arguments {
            passed.push(match argument {
                Argument::Value(id) => Passed::Value(self.value(tree, tree.expression(id))?),
                Argument::Reference(name) => {
                    let (slot, site) = self.resolve(tree, name)?;
                    Passed::Reference(slot, site)
                }
            });
        }
        let cost = if self.is_first_pass { 2 * size_of::<Slot>() } else { 8 };
        self.engine.budget.spend(cost * arguments.len())?;
        let (zone, cheap) =
            (self.new_zone(Some(called.name.id)), self.new_cheap_scope(called.name.id));
        let outer = std::mem::replace(&mut self.pass.scopes, Scopes { zone, cheap });
        let file = called.tree.file;
        for (parameter, argument) in called.parameters.iter().zip(passed) {
            let id = self.symbols.find(parameter.name, file, &self.pass.scopes);
            let slot = self.symbols.slot(id);
            slot.kind = Some(SymbolKind::Variable);
            slot.definition.get_or_insert((file, parameter.name.place));
            match argument {
                Passed::Value(value) => (slot.value, slot.alias) = (value, None),
                Passed::Reference(target, site) => slot.alias = Some(Box::new((target, site))),
            }
        }
        Ok(outer)
    }

    #[cold]
    fn no_such_macro(&mut self, name: NameId) -> Problem {
        if let Err(problem) = self.engine.budget.spend(32 * self.macros.in_order.len()) {
            return problem;
        }
        let title = self.names.text(name);
        let macros = self.macros.in_order.iter();
        let Some(namesake) = macros.clone().find(|it| it.name.id == name) else {
            let message = format!("no macro `{}` is defined before this line", excerpt(title));
            return Problem::error(message).suggest(title, macros.map(|it| &*it.title));
        };
        let spell = |it: &Parameter| {
            format!("{}{}", if it.by_reference { "~" } else { "" }, self.names.text(it.name.id))
        };
        let parameters: Vec<_> = namesake.parameters.iter().map(spell).collect();
        let usage = format!("+{title} {}", parameters.join(", "));
        Problem::error(format!("the macro `{}` does not take these arguments", excerpt(title)))
            .help(format!("it is called as `{}`", excerpt(usage.trim_end())))
    }
}

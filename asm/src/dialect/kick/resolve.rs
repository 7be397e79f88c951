//! Binds each name to its declaration, once the whole program has been parsed.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::library::{self, constant};
use super::scopes::{DeclarationId, Declared, Members, ScopeId};
use super::tree::{Definition, Expression, ExpressionId, Name, RoutineKind, Tree};
use super::value::Value;
use crate::engine::{Engine, Problem, Result, excerpt};
use crate::{Options, Span};

/// Past this many mistakes, no more time goes into looking for what was meant.
const MOST_SUGGESTIONS: usize = 20;

/// A use of a name. Its expression is [`Expression::Unresolved`] until now.
pub struct Reference {
    pub expression: ExpressionId,
    pub scope: ScopeId,
    pub name: Name,
    pub wanted: Wanted,
}

#[derive(Clone, Copy)]
pub enum Wanted {
    Symbol,
    MultiLabel {
        place: DeclarationId,
        distance: i32,
    },
    /// What follows a dot. Its expression is an [`Expression::Member`], and stays one.
    Member,
    Routine {
        kind: RoutineKind,
        arguments: usize,
    },
}

/// Where each name is written, apart from its declaration.
#[derive(Default)]
pub struct Uses {
    pub symbols: Vec<(DeclarationId, Span)>,
    pub routines: Vec<(usize, Span)>,
}

pub fn resolve(tree: &mut Tree, mut references: Vec<Reference>, engine: &Engine) -> Uses {
    let options = engine.options;
    // A label's members may lie in a macro, so calls must be bound before members are sought.
    references.sort_by_key(|reference| matches!(reference.wanted, Wanted::Member));
    let mut uses = Uses::default();
    let mut members = FxHashMap::default();
    for reference in &references {
        let span = tree.span(reference.expression);
        let declaration = match reference.wanted {
            Wanted::Member => member(tree, reference, &members).inspect(|&member| {
                members.insert(reference.expression, member);
            }),
            Wanted::Symbol => tree.scopes.visible(reference.scope, reference.name),
            Wanted::MultiLabel { place, distance } => {
                tree.scopes.multi_label(reference.scope, reference.name, place, distance)
            }
            Wanted::Routine { .. } => None,
        };
        if options.cross_references {
            uses.symbols.extend(declaration.map(|declaration| (declaration, span)));
        }
        let meaning = match (reference.wanted, declaration) {
            (Wanted::Member, _) => continue,
            (_, Some(declaration)) => Ok(match tree.scopes[declaration].kind {
                Declared::Variable | Declared::Constant => Expression::Variable(declaration),
                Declared::Label(_) => Expression::Label(declaration),
                Declared::Namespace(scope) => Expression::Namespace(scope),
            }),
            (Wanted::Symbol, None) => built_in_symbol(tree, reference, options),
            (Wanted::MultiLabel { distance, .. }, None) => {
                let (name, side) = (tree.text(reference.name), ["before", "after"]);
                let side = side[usize::from(distance > 0)];
                Err(Problem::error(format!("there are too few `{name}:` labels {side} this line")))
            }
            (Wanted::Routine { kind, arguments }, None) => {
                callee(tree, reference, kind, arguments, &engine.sources.file(span.line.file).path)
            }
        };
        match meaning {
            Ok(meaning) => {
                if let Expression::Routine(index) = meaning {
                    uses.routines.push((index, span));
                }
                tree[reference.expression] = meaning;
            }
            Err(problem) => tree.report(span, problem),
        }
    }
    uses
}

/// The scope that holds a declaration's members, if that shows without running the program.
pub fn member_scope(tree: &Tree, declaration: DeclarationId) -> Option<ScopeId> {
    match tree.scopes[declaration].kind {
        Declared::Namespace(scope) => Some(scope),
        Declared::Label(label) => match label.members? {
            Members::Scope(scope) => Some(scope),
            Members::Callee(callee) => match &tree[callee] {
                Expression::Routine(index) => match &tree.routines[*index].definition {
                    Definition::Code { body, .. } => Some(body.scope),
                    Definition::Structure { .. } => None,
                },
                _ => None,
            },
        },
        Declared::Variable | Declared::Constant => None,
    }
}

fn member(
    tree: &Tree,
    reference: &Reference,
    members: &FxHashMap<ExpressionId, DeclarationId>,
) -> Option<DeclarationId> {
    let Expression::Member(owner, name) = tree[reference.expression] else { return None };
    let scope = match tree[owner] {
        Expression::Namespace(scope) => scope,
        Expression::Label(label) => member_scope(tree, label)?,
        _ => member_scope(tree, *members.get(&owner)?)?,
    };
    tree.scopes.member(scope, name)
}

fn built_in_symbol(tree: &Tree, reference: &Reference, options: &Options) -> Result<Expression> {
    let name = tree.text(reference.name);
    let define = options.defines.iter().find(|(defined, _)| defined == name);
    let value = define.map(|&(_, value)| Value::Number(value as f64)).or_else(|| constant(name));
    match (name, value) {
        (_, Some(value)) => Ok(Expression::Literal(value)),
        ("cmdLineVars", _) => Ok(Expression::Defines),
        _ => {
            let problem = Problem::error(format!("`{}` is not defined", excerpt(name)));
            if name.eq_ignore_ascii_case("a") {
                return Err(problem.help("the accumulator is not written: `asl`, not `asl a`"));
            }
            let scopes: Vec<_> = tree.scopes.outwards(reference.scope).collect();
            let visible = tree.scopes.declarations.iter().filter(|it| scopes.contains(&it.scope));
            Err(suggest(tree, problem, name, visible.map(|it| tree.text(it.name))))
        }
    }
}

fn callee(
    tree: &Tree,
    reference: &Reference,
    kind: RoutineKind,
    arguments: usize,
    file: &Path,
) -> Result<Expression> {
    let name = tree.text(reference.name);
    let find = |kind| {
        let mut scopes = tree.scopes.outwards(reference.scope);
        scopes.find_map(|scope| tree.scopes.routines.get(&(scope, kind, reference.name)))
    };
    let takes = |&index: &usize| match &tree.routines[index].definition {
        Definition::Code { parameters, .. } if kind == RoutineKind::PseudoCommand => {
            arguments <= parameters.len()
        }
        Definition::Code { parameters, .. } => arguments == parameters.len(),
        Definition::Structure { fields } => arguments == 0 || arguments == fields.len(),
    };
    let found = match (find(kind), kind, name) {
        (Some(overloads), ..) => overloads.iter().copied().find(takes).map(Expression::Routine),
        (None, RoutineKind::Macro, "BasicUpstart" | "BasicUpstart2") => {
            let sets_origin = name.ends_with('2');
            (arguments == 1).then_some(Expression::BasicUpstart { sets_origin })
        }
        (None, RoutineKind::Function, _) if let Some(function) = library::function(name) => {
            function.takes(arguments).then_some(Expression::Function(function))
        }
        (None, RoutineKind::Function, "getFilename" | "getPath" | "getNamespace") => {
            let text = match name {
                "getFilename" => file.file_name().unwrap_or_default().display().to_string(),
                "getPath" => file.parent().unwrap_or(file).display().to_string(),
                _ => namespace_name(tree, reference.scope),
            };
            (arguments == 0).then(|| Expression::Literal(Value::text(&text)))
        }
        _ => return Err(unknown_callee(tree, name, kind, find(RoutineKind::Macro).is_some())),
    };
    let plural = if arguments == 1 { "" } else { "s" };
    found.ok_or_else(|| {
        Problem::error(format!("`{name}` does not take {arguments} argument{plural}"))
    })
}

fn namespace_name(tree: &Tree, scope: ScopeId) -> String {
    let scopes = tree.scopes.outwards(scope).map(|scope| &tree.scopes[scope]);
    let names = scopes.filter(|scope| scope.is_namespace).filter_map(|scope| scope.name);
    let joined =
        names.map(|name| tree.text(name).to_owned()).reduce(|inner, outer| outer + "." + &inner);
    joined.unwrap_or_else(|| "<RootNS>".to_owned())
}

fn unknown_callee(tree: &Tree, name: &str, kind: RoutineKind, is_macro: bool) -> Problem {
    let what = match kind {
        RoutineKind::Function => "a function",
        RoutineKind::Macro => "a macro",
        RoutineKind::PseudoCommand => "an instruction or a pseudo-command",
    };
    let problem = Problem::error(format!("`{}` is not {what}", excerpt(name)));
    let mnemonics = || super::mnemonics::names();
    let own = tree.routines.iter().map(|routine| tree.text(routine.name));
    match kind {
        RoutineKind::Function => {
            suggest(tree, problem, name, own.chain(library::function_names().map(|it| it as &str)))
        }
        RoutineKind::Macro => suggest(tree, problem, name, own),
        _ if is_macro => problem.help(format!("call the macro as `{name}()`, with no space")),
        _ if mnemonics().any(|known| known != name && known.eq_ignore_ascii_case(name)) => {
            problem.help("mnemonics are written in lower case")
        }
        RoutineKind::PseudoCommand => {
            let problem = problem.help("a label ends with `:`, and a comment begins with `//`");
            suggest(tree, problem, name, own.chain(mnemonics().map(|it| it as &str)))
        }
    }
}

fn suggest<'n>(
    tree: &Tree,
    problem: Problem,
    name: &str,
    candidates: impl Iterator<Item = &'n str>,
) -> Problem {
    if tree.problems.len() < MOST_SUGGESTIONS { problem.suggest(name, candidates) } else { problem }
}

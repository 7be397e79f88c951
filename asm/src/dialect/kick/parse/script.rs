//! The directives that declare things and steer the flow.

use super::super::preprocessor::Kind;
use super::super::resolve::Wanted;
use super::super::scopes::{Declared, ScopeId};
use super::super::tree::{
    Assembly, Block, Definition, Expression, Loop, Name, Routine, RoutineKind, Statement,
    StatementKind,
};
use super::super::value::Value;
use super::{Context, Parsed, Parser, assembly, fail};
use crate::Span;
use crate::engine::Problem;
use crate::engine::limits::check_nesting;

impl Parser<'_> {
    pub(super) fn condition(&mut self) -> Parsed<StatementKind> {
        let condition = self.bracketed(["(", ")"], Self::expression)?;
        let yes = self.body()?;
        let after = self.at;
        self.eat(";");
        self.skip_line_ends();
        let no = if self.eat_word("else") { Some(self.body()?) } else { None };
        if no.is_none() {
            self.at = after;
        }
        Ok(StatementKind::If { condition, yes, no })
    }

    /// A `.for` loop, whose head has three parts, or a `.while` loop.
    pub(super) fn repetition(&mut self, has_three_parts: bool) -> Parsed<StatementKind> {
        let scope = self.tree.scopes.open(self.context.scope);
        let part = |parser: &mut Self, end| match parser.sees(end) {
            true => Ok(Vec::new()),
            false => parser.expressions(),
        };
        let head = |parser: &mut Self| {
            if !has_three_parts {
                return Ok((Vec::new(), Some(parser.expression()?), Vec::new()));
            }
            let start = part(parser, ";")?;
            parser.expect(";")?;
            let condition = if parser.sees(";") { None } else { Some(parser.expression()?) };
            parser.expect(";")?;
            Ok((start, condition, part(parser, ")")?))
        };
        self.within(
            |context| context.scope = scope,
            |parser| {
                let first = parser.at;
                let (start, condition, step) = parser.bracketed(["(", ")"], head)?;
                let (head_weight, body) = ((parser.at - first) as u32, parser.body()?);
                let repetition = Loop { scope, start, condition, step, head_weight, body };
                Ok(StatementKind::Loop(Box::new(repetition)))
            },
        )
    }

    pub(super) fn label_directive(&mut self) -> Parsed<StatementKind> {
        let name = self.scoped_name()?;
        let label = self.declare(name, Declared::Label(self.plain_label()));
        self.expect("=")?;
        let value = self.expression()?;
        if !self.is_at_statement_end() && !self.sees("{") {
            return self.expected("the end of the statement");
        }
        self.labelled(label, Some(value)).map(assembly)
    }

    /// A member with a value of its own does not move the count of the others.
    pub(super) fn enumeration(&mut self) -> Parsed<StatementKind> {
        self.skip_line_ends();
        let mut count = 0.0;
        let members = self.list(["{", "}"], |parser| {
            let name @ (_, span, _) = parser.scoped_name()?;
            let constant = parser.declare(name, Declared::Constant);
            let value = if parser.eat("=") {
                parser.expression()?
            } else {
                count += 1.0;
                parser.literal(Value::Number(count - 1.0), span)
            };
            let declare = parser.tree.add(Expression::Declare(constant, Some(value)), span);
            Ok(Statement { span, weight: 1, kind: StatementKind::Evaluate(declare) })
        });
        members.map(StatementKind::Sequence)
    }

    pub(super) fn define(&mut self) -> Parsed<StatementKind> {
        let scope = self.tree.scopes.open(self.context.scope);
        let mut exports = Vec::new();
        while exports.is_empty() || self.eat(",") {
            let outside @ (name, span, _) = self.scoped_name()?;
            let inside = self.refer((name, span, scope), Wanted::Symbol);
            exports.push((self.declare(outside, Declared::Constant), inside));
        }
        let in_function = |context: &mut Context| context.in_function = true;
        let statements = self.within(in_function, |parser| parser.body_in(scope))?;
        Ok(StatementKind::Define { body: Block { scope, statements }, exports })
    }

    pub(super) fn structure(&mut self) -> Parsed<()> {
        let name = self.scoped_name()?;
        self.skip_line_ends();
        let fields = self.list(["{", "}"], |parser| Ok(parser.name()?.0))?;
        self.add_routine(name, RoutineKind::Function, Definition::Structure { fields });
        Ok(())
    }

    pub(super) fn routine(&mut self, kind: RoutineKind) -> Parsed<()> {
        let name = self.scoped_name()?;
        self.require_namespace(name.1);
        let scope = self.tree.scopes.open(self.context.scope);
        self.tree.scopes[scope].name = Some(name.0);
        let parameter = |parser: &mut Self| {
            let (name, span) = parser.name()?;
            Ok(parser.declare((name, span, scope), Declared::Variable))
        };
        let mut parameters = Vec::new();
        if kind == RoutineKind::PseudoCommand {
            while matches!(self.peek().kind, Kind::Name(_)) {
                parameters.push(parameter(self)?);
                if !self.eat(":") {
                    break;
                }
            }
        } else {
            parameters = self.list(["(", ")"], parameter)?;
        }
        let enter = |context: &mut Context| {
            (context.in_function, context.in_zero_page) = (kind == RoutineKind::Function, false);
        };
        let statements = self.within(enter, |parser| parser.body_in(scope))?;
        let body = Block { scope, statements };
        self.add_routine(name, kind, Definition::Code { parameters, body });
        Ok(())
    }

    fn add_routine(
        &mut self,
        (name, span, scope): (Name, Span, ScopeId),
        kind: RoutineKind,
        definition: Definition,
    ) {
        let (scopes, routines) = (&mut self.tree.scopes, &mut self.tree.routines);
        let namespace = scopes.outwards(scope).find(|&it| scopes[it].is_namespace).unwrap_or(scope);
        let namesakes = scopes.routines.entry((namespace, kind, name)).or_default();
        let clashes = |other: &&Routine| match (&other.definition, &definition) {
            (
                Definition::Code { parameters: old, .. },
                Definition::Code { parameters: new, .. },
            ) => kind != RoutineKind::Function || old.len() == new.len(),
            _ => true,
        };
        match namesakes.iter().map(|&index| &routines[index]).find(clashes).map(|it| it.span) {
            Some(earlier) => self.report_twice(name, span, earlier),
            None => {
                namesakes.push(routines.len());
                routines.push(Routine { name, span, namespace, definition });
            }
        }
    }

    fn require_namespace(&mut self, span: Span) {
        if !self.tree.scopes[self.context.scope].is_namespace {
            let problem =
                Problem::error("this cannot be defined inside a block, a loop or a macro")
                    .help("move it outside, or choose between definitions with `#if`");
            self.tree.report(span, problem);
        }
    }

    /// Reads a namespace's name, and finds or makes its scope.
    pub(super) fn namespace(&mut self) -> Parsed<ScopeId> {
        let own @ (name, span, outer) = self.scoped_name()?;
        self.require_namespace(span);
        if let Some(known) = self.tree.scopes.own(outer, name)
            && let Declared::Namespace(scope) = self.tree.scopes[known].kind
        {
            self.refer(own, Wanted::Symbol);
            return Ok(scope);
        }
        let depth = self.tree.scopes.outwards(outer).count() as u32;
        check_nesting(depth).or_else(|problem| fail(span, problem))?;
        let scope = self.tree.scopes.open(outer);
        (self.tree.scopes[scope].name, self.tree.scopes[scope].is_namespace) = (Some(name), true);
        self.declare(own, Declared::Namespace(scope));
        Ok(scope)
    }

    pub(super) fn pseudo_pc(&mut self) -> Parsed<Assembly> {
        let address = self.expression()?;
        Ok(Assembly::PseudoPc { address, statements: self.body_in(self.context.scope)? })
    }
}

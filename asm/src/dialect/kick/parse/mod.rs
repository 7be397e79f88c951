//! Turns tokens into a [`Tree`]. After a mistake it goes on with the next statement.

mod directive;
mod expression;
mod instruction;
mod script;

pub use directive::DIRECTIVES;

use super::lexer::Sign;
use super::preprocessor::{Kind, Token};
use super::resolve::{Reference, Wanted};
use super::scopes::{Declaration, DeclarationId, Declared, LabelDeclaration, Members, ScopeId};
use super::tree::{
    Assembly, Block, Expression, ExpressionId, Name, Statement, StatementKind, Tree,
};
use crate::Span;
use crate::encode::mos6510::Processor;
use crate::engine::limits::check_nesting;
use crate::engine::{Problem, excerpt};

/// A mistake and its place. It is `None` if the mistake has been reported already.
type Parsed<T> = Result<T, Option<(Span, Problem)>>;

/// What the statements around the current one decide about it.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    in_function: bool,
    in_zero_page: bool,
    /// Inside brackets, a line's end means nothing.
    in_brackets: bool,
    depth: u32,
}

struct Parser<'t> {
    tree: &'t mut Tree,
    tokens: &'t [Token],
    at: usize,
    /// How many tokens count towards the weight of a statement already. Those inside a block count
    /// for the block's statements, and not for the one around it.
    weighed: usize,
    context: Context,
    processor: Processor,
    references: Vec<Reference>,
}

/// Fills in the tree, and gives the names that are still to be looked up.
pub fn parse(tree: &mut Tree, tokens: &[Token]) -> Vec<Reference> {
    let context = Context {
        scope: ScopeId::ROOT,
        in_function: false,
        in_zero_page: false,
        in_brackets: false,
        depth: 0,
    };
    let processor = Processor::Mos6510;
    let mut parser =
        Parser { tree, tokens, at: 0, weighed: 0, context, processor, references: Vec::new() };
    parser.tree.body = parser.file();
    parser.references
}

impl Parser<'_> {
    fn peek(&mut self) -> Token {
        while self.context.in_brackets && self.tokens[self.at].kind == Kind::LineEnd {
            self.at += 1;
        }
        self.tokens[self.at]
    }

    fn ahead(&self, distance: usize) -> Token {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    /// Never moves past the end of a file.
    fn next(&mut self) -> Token {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::FileEnd);
        token
    }

    fn sees(&mut self, sign: &str) -> bool {
        self.peek().kind == Kind::Sign(Sign::of(sign))
    }

    /// Whether the token `distance` ahead is this sign, with no space before it.
    fn is_joined(&self, distance: usize, sign: &str) -> bool {
        let (before, token) = (self.ahead(distance - 1), self.ahead(distance));
        token.kind == Kind::Sign(Sign::of(sign)) && before.span.end == token.span.start
    }

    fn is_word(&self, token: Token, word: &str) -> bool {
        matches!(token.kind, Kind::Name(name) if self.tree.text(name) == word)
    }

    fn eat(&mut self, sign: &str) -> bool {
        let is_there = self.sees(sign);
        self.at += usize::from(is_there);
        is_there
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let token = self.peek();
        let is_there = self.is_word(token, word);
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { self.expected(&format!("`{sign}`")) }
    }

    fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        let token = self.peek();
        let message = match token.kind {
            Kind::Faulty => return Err(None),
            Kind::LineEnd | Kind::FileEnd => format!("{what} is missing at the end"),
            _ => format!("{what} was expected here"),
        };
        fail(token.span, Problem::error(message))
    }

    fn name(&mut self) -> Parsed<(Name, Span)> {
        match self.peek().kind {
            Kind::Name(name) => Ok((name, self.next().span)),
            _ => self.expected("a name"),
        }
    }

    /// A name, and the scope that it belongs to: the root if it follows an `@`.
    fn scoped_name(&mut self) -> Parsed<(Name, Span, ScopeId)> {
        let scope = if self.eat("@") { ScopeId::ROOT } else { self.context.scope };
        self.name().map(|(name, span)| (name, span, scope))
    }

    fn skip_line_ends(&mut self) {
        while self.tokens[self.at].kind == Kind::LineEnd {
            self.at += 1;
        }
    }

    fn is_at_statement_end(&mut self) -> bool {
        matches!(self.peek().kind, Kind::LineEnd | Kind::FileEnd)
            || self.sees(";")
            || self.sees("}")
    }

    /// Parses one level deeper, in a context that `change` has adjusted.
    fn within<T>(
        &mut self,
        change: impl FnOnce(&mut Context),
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = self.context;
        check_nesting(outer.depth).or_else(|problem| fail(self.peek().span, problem))?;
        self.context.depth += 1;
        change(&mut self.context);
        let parsed = parse(self);
        self.context = outer;
        parsed
    }

    fn bracketed<T>(
        &mut self,
        [open, close]: [&str; 2],
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.expect(open)?;
        self.within(
            |context| context.in_brackets = true,
            |parser| parse(parser).and_then(|parsed| parser.expect(close).map(|()| parsed)),
        )
    }

    /// Items between commas, in brackets.
    fn list<T>(
        &mut self,
        brackets: [&str; 2],
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.bracketed(brackets, |parser| {
            let mut items = Vec::new();
            while !parser.sees(brackets[1]) {
                items.push(item(parser)?);
                if !parser.eat(",") {
                    break;
                }
            }
            Ok(items)
        })
    }

    fn refer(
        &mut self,
        (name, span, scope): (Name, Span, ScopeId),
        wanted: Wanted,
    ) -> ExpressionId {
        let expression = self.tree.add(Expression::Unresolved, span);
        self.references.push(Reference { expression, scope, name, wanted });
        expression
    }

    fn declare(
        &mut self,
        (name, span, scope): (Name, Span, ScopeId),
        kind: Declared,
    ) -> DeclarationId {
        if let Some(earlier) = self.tree.scopes.own(scope, name) {
            self.report_twice(name, span, self.tree.scopes[earlier].span);
        }
        self.tree.scopes.declare(Declaration { name, scope, span, kind })
    }

    fn report_twice(&mut self, name: Name, span: Span, earlier: Span) {
        let help = match earlier.line {
            _ if earlier == span => {
                "its file is imported twice; begin it with `#importonce`".into()
            }
            line if line.file == span.line.file => format!("the first is on line {}", line.number),
            line => format!("the first is on line {} of another file", line.number),
        };
        let message = format!("`{}` is defined twice", excerpt(self.tree.text(name)));
        self.tree.report(span, Problem::error(message).help(help));
    }

    /// The statements up to the end of the current file.
    fn file(&mut self) -> Vec<Statement> {
        let mut statements = self.statements();
        while self.peek().kind != Kind::FileEnd {
            let brace = self.next().span;
            self.tree.report(brace, Problem::error("this `}` closes nothing"));
            statements.extend(self.statements());
        }
        statements
    }

    /// The statements up to a `}` or the end of the file.
    fn statements(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        loop {
            self.skip_line_ends();
            if self.tree.is_abandoned {
                self.at = self.tokens.len() - 1;
            }
            if self.peek().kind == Kind::FileEnd || self.sees("}") {
                return statements;
            }
            let start = self.at;
            if self.eat(";") {
                continue;
            }
            match self.statement() {
                Ok(statement) => statements.push(statement),
                Err(mistake) => {
                    mistake.into_iter().for_each(|(span, problem)| self.tree.report(span, problem));
                    self.recover(start);
                }
            }
        }
    }

    /// Skips the rest of a faulty statement's line, but no brace, so that blocks stay paired.
    fn recover(&mut self, start: usize) {
        self.at = self.at.max(start + 1);
        while self.tokens[self.at - 1].kind != Kind::LineEnd
            && !matches!(self.peek().kind, Kind::FileStart(_) | Kind::FileEnd)
            && !self.sees("{")
            && !self.sees("}")
        {
            self.at += 1;
        }
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let (first, start, weighed) = (self.peek(), self.at, self.weighed);
        let (kind, needs_end) = match first.kind {
            Kind::FileStart(name) => (self.import(name)?, false),
            _ if self.sees("{") => (StatementKind::Block(self.body()?), false),
            _ if self.is_at_label() => (self.label()?, false),
            _ if self.sees(".") => self.directive()?,
            _ if self.sees("*") || self.sees("*=") => (assembly(self.origin()?), true),
            _ => (assembly(self.command()?), true),
        };
        if needs_end && !self.is_at_statement_end() {
            return self.expected("the end of the statement");
        }
        if self.context.in_function && matches!(kind, StatementKind::Assembly(_)) {
            let problem = Problem::error("a function can only compute; this needs a macro");
            return fail(first.span, problem);
        }
        let last = self.tokens[self.at - 1].span;
        let end = if last.line == first.span.line { last.end } else { first.span.end };
        let weight = self.at - start - (self.weighed - weighed);
        self.weighed += weight;
        Ok(Statement { span: Span { end, ..first.span }, weight: weight as u32, kind })
    }

    /// An imported file starts in the root scope, wherever it is imported.
    fn import(&mut self, name: Name) -> Parsed<StatementKind> {
        let enter = |context: &mut Context| context.scope = ScopeId::ROOT;
        let statements = self.within(enter, |parser| {
            parser.at += 1;
            Ok(parser.file())
        })?;
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        Ok(assembly(Assembly::Import { name, statements }))
    }

    /// Statements in braces, or a single one, in a scope of their own.
    fn body(&mut self) -> Parsed<Block> {
        let scope = self.tree.scopes.open(self.context.scope);
        Ok(Block { scope, statements: self.body_in(scope)? })
    }

    fn body_in(&mut self, scope: ScopeId) -> Parsed<Vec<Statement>> {
        let enter = |context: &mut Context| (context.scope, context.in_brackets) = (scope, false);
        self.within(enter, |parser| {
            parser.skip_line_ends();
            let brace = parser.peek().span;
            if !parser.eat("{") {
                return Ok(vec![parser.statement()?]);
            }
            let statements = parser.statements();
            if !parser.eat("}") {
                parser.tree.report(brace, Problem::error("this `{` is never closed"));
            }
            Ok(statements)
        })
    }

    fn is_at_label(&mut self) -> bool {
        let prefix = usize::from(self.sees("!") || self.sees("@"));
        let is_named = matches!(self.ahead(prefix).kind, Kind::Name(_));
        (is_named || self.sees("!")) && self.is_joined(prefix + usize::from(is_named), ":")
    }

    fn label(&mut self) -> Parsed<StatementKind> {
        let label = self.address_label()?;
        self.labelled(label, None).map(assembly)
    }

    /// Reads and declares `name:`, `@name:`, `!name:` or `!:`.
    fn address_label(&mut self) -> Parsed<DeclarationId> {
        let mark = self.peek().span;
        let is_multi = self.eat("!");
        let name = if is_multi {
            let (text, span) = match self.sees(":") {
                true => ("!".to_owned(), mark),
                false => {
                    self.name().map(|(name, span)| (format!("!{}", self.tree.text(name)), span))?
                }
            };
            (self.tree.intern(&text), span, self.context.scope)
        } else {
            self.scoped_name()?
        };
        self.expect(":")?;
        let label = LabelDeclaration { is_address: true, is_multi, ..self.plain_label() };
        Ok(self.declare(name, Declared::Label(label)))
    }

    fn plain_label(&self) -> LabelDeclaration {
        LabelDeclaration { is_zero_page: self.context.in_zero_page, ..LabelDeclaration::default() }
    }

    /// Gives a label the statement after it, if that is one with labels of its own.
    fn labelled(&mut self, label: DeclarationId, value: Option<ExpressionId>) -> Parsed<Assembly> {
        let after_label = self.at;
        self.skip_line_ends();
        let word = self.ahead(1);
        let is_scoping_directive = self.sees(".")
            && ["if", "for", "while", "lohifill"].iter().any(|known| self.is_word(word, known));
        let owns = self.sees("{") || value.is_none() && (is_scoping_directive || self.is_at_call());
        if !owns {
            self.at = after_label;
            return Ok(Assembly::Label { label, value, owned: None });
        }
        let owned = self.within(|_| (), Self::statement)?;
        let members = match &owned.kind {
            StatementKind::Block(block) => {
                self.tree.scopes[block.scope].name = Some(self.tree.scopes[label].name);
                Some(Members::Scope(block.scope))
            }
            StatementKind::Assembly(statement) => match **statement {
                Assembly::MacroCall { callee, .. } | Assembly::CommandCall { callee, .. } => {
                    Some(Members::Callee(callee))
                }
                _ => None,
            },
            _ => None,
        };
        if let Declared::Label(declared) = &mut self.tree.scopes[label].kind {
            declared.members = members;
        }
        Ok(Assembly::Label { label, value, owned: Some(owned) })
    }
}

fn assembly(statement: Assembly) -> StatementKind {
    StatementKind::Assembly(Box::new(statement))
}

fn fail<T>(span: Span, problem: Problem) -> Parsed<T> {
    Err(Some((span, problem)))
}

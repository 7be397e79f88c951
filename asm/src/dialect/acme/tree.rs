//! A parsed source file.

use std::ops::Range;
use std::rc::Rc;

use super::names::NameId;
use super::operator::{Binary, Unary};
use crate::encode::mos6510::{Form, Mnemonic, Processor};
use crate::engine::{Lines, Place, Problem};
use crate::mos::Conversion;
use crate::{FileId, Span};

/// A run of items in one of a [`Tree`]'s lists.
#[derive(Clone, Copy, Debug, Default)]
pub struct Items {
    pub start: u32,
    pub end: u32,
}

impl Items {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A name where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub id: NameId,
    pub place: Place,
}

/// One step of an expression, in postfix order.
#[derive(Clone, Debug)]
pub enum Node {
    /// With the width in bytes that its leading zeros ask for.
    Integer(i64, Option<u8>),
    Float(f64),
    /// Its code depends on the conversion table in force.
    Character(u8),
    Text(Rc<Vec<u8>>),
    /// Gathers this many values.
    List(u32),
    /// `*`, as seen from this many `!pseudopc` blocks further out.
    Counter(u8),
    /// Likewise with the number of `&` before it.
    Symbol(Name, u8),
    Unary(Unary),
    Binary(Binary),
}

/// What an expression consists of. Most are one number or one name, and need no nodes.
#[derive(Clone, Copy, Debug)]
pub enum Term {
    /// As [`Node::Integer`].
    Integer(i32, Option<u8>),
    /// A name that is written at the expression's place.
    Symbol(NameId),
    /// An index into [`Tree::formulas`].
    Formula(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub term: Term,
    pub place: Place,
}

/// An index into [`Tree::expressions`].
#[derive(Clone, Copy, Debug)]
pub struct ExpressionId(pub u32);

/// A symbol being defined, with the width in bytes from its postfix.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub name: Name,
    pub postfix: Option<u8>,
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Value(ExpressionId),
    /// `~name`
    Reference(Name),
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: Name,
    pub by_reference: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Holds(ExpressionId),
    Fails(ExpressionId),
    Defined(Name),
    Undefined(Name),
    /// The processor has this instruction. If not, the word is a label.
    Mnemonic(Mnemonic),
}

#[derive(Clone, Debug)]
pub struct FileName {
    pub text: String,
    /// It was written in angle brackets.
    pub is_in_library: bool,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Sequence {
    /// Both ends count, and it runs backwards if need be.
    Between(ExpressionId, ExpressionId),
    /// The old form, which counts from 1.
    UpTo(ExpressionId),
    In(ExpressionId),
}

/// Something in force until it is changed again or, if it has a block, until the end of that.
#[derive(Clone, Debug)]
pub enum Setting {
    Zone(Option<NameId>),
    Conversion(Conversion),
    ConversionFile(FileName),
    Xor(ExpressionId),
    Processor(Processor),
    LongAccumulator(bool),
    LongIndexes(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message {
    Warning,
    Error,
    Serious,
}

/// A mistake or doubt found while parsing. It is reported only if its statement is reached.
#[derive(Clone, Debug)]
pub struct ParseProblem {
    pub place: Place,
    pub problem: Problem,
}

impl ParseProblem {
    #[cold]
    pub fn error(place: Place, message: impl Into<String>) -> Self {
        Self { place, problem: Problem::error(message) }
    }

    pub fn warning(place: Place, message: impl Into<String>) -> Self {
        Self { place, problem: Problem::warning(message) }
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { problem: self.problem.help(help), ..self }
    }
}

/// The statements that make up most of a source.
#[derive(Clone, Debug)]
pub enum Op {
    Label(Target),
    Instruction {
        mnemonic: Mnemonic,
        form: Form,
        postfix: Option<u8>,
        operands: Items,
    },
    Integers {
        width: u8,
        big_endian: bool,
        values: Items,
    },
    /// With no conversion of its own it uses the table in force.
    Text {
        conversion: Option<Conversion>,
        xor: Option<ExpressionId>,
        values: Items,
    },
    /// `name = value`
    Constant(Target, ExpressionId),
    /// `!set name = value`
    Variable(Target, ExpressionId),
    /// The name is written right after the `+`.
    Call {
        name: NameId,
        arguments: Items,
    },
    /// With an index into [`Tree::conditions`]. The block ends at the statement `otherwise`, and
    /// the `else` part at `end`.
    If {
        condition: u32,
        otherwise: u32,
        end: u32,
    },
    /// An index into [`Tree::directives`]. Its block is the statements from here up to `end`.
    Directive {
        index: u32,
        end: u32,
    },
}

#[derive(Clone, Debug)]
pub enum Directive {
    Origin { address: ExpressionId, overlay: bool, invisible: bool },
    Bytes(Vec<u8>),
    Fill { count: ExpressionId, value: Option<ExpressionId> },
    Skip(ExpressionId),
    Align { mask: ExpressionId, wanted: ExpressionId, value: Option<ExpressionId> },
    InitialMemory(ExpressionId),
    PseudoPc(ExpressionId),
    Set { setting: Setting, scoped: bool },
    Output { file: FileName, format: &'static str },
    SymbolList(FileName),
    Source(FileName),
    Binary { file: FileName, size: Option<ExpressionId>, skip: Option<ExpressionId> },
    Macro { name: Name, parameters: Vec<Parameter> },
    For { counter: Target, sequence: Sequence },
    Loop { before: Option<Condition>, after: Option<Condition> },
    Message { kind: Message, parts: Items },
    EndOfFile,
    ParseProblem(ParseProblem),
}

/// Statements lie in source order, so a statement's block is a run of those that follow it.
#[derive(Clone, Debug)]
pub struct Statement {
    pub op: Op,
    pub line: u32,
    pub place: Place,
}

#[derive(Debug)]
pub struct Tree {
    pub file: FileId,
    pub lines: Lines,
    pub statements: Vec<Statement>,
    pub directives: Vec<Directive>,
    pub conditions: Vec<Condition>,
    pub expressions: Vec<Expression>,
    /// Runs of nodes.
    pub formulas: Vec<Items>,
    pub nodes: Vec<Node>,
    pub arguments: Vec<Argument>,
    /// Every global name, and whether it names a macro, if cross-references were asked for. Unlike
    /// local ones these can be matched up even in a block that is never assembled.
    pub mentions: Vec<(Name, bool)>,
}

impl Tree {
    /// With room for about this many statements.
    pub fn new(lines: Lines, statements: usize) -> Self {
        Self {
            file: lines.file,
            lines,
            statements: Vec::with_capacity(statements),
            directives: Vec::new(),
            conditions: Vec::new(),
            expressions: Vec::with_capacity(statements),
            formulas: Vec::with_capacity(statements / 4),
            nodes: Vec::with_capacity(statements),
            arguments: Vec::new(),
            mentions: Vec::new(),
        }
    }

    pub fn span(&self, place: Place) -> Span {
        self.lines.span(place)
    }

    pub fn expression(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id.0 as usize]
    }
}

//! A parsed program.

use std::ops::{Index, IndexMut};

use super::library::Function;
use super::mnemonics::{Mode, Operation};
use super::scopes::{DeclarationId, ScopeId, Scopes};
use super::value::Value;
use crate::Span;
use crate::engine::limits::MESSAGES;
use crate::engine::{Names, Problem};

/// The number of a word or of a string's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExpressionId(u32);

#[derive(Default)]
pub struct Tree {
    names: Names<false>,
    /// They refer to one another by number, so that dropping a long chain needs no deep stack.
    expressions: Vec<Expression>,
    spans: Vec<Span>,
    pub scopes: Scopes,
    pub routines: Vec<Routine>,
    pub body: Vec<Statement>,
    /// The mistakes that show without running the program.
    pub problems: Vec<(Span, Problem)>,
    /// A limit was passed, so the rest of the source was not read.
    pub is_abandoned: bool,
}

impl Tree {
    pub fn intern(&mut self, text: &str) -> Name {
        Name(self.names.intern(0, text))
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.names.find(0, text).ok().map(Name)
    }

    pub fn text(&self, name: Name) -> &str {
        self.names.text(self.names.first_spelling(name.0))
    }

    pub fn add(&mut self, expression: Expression, span: Span) -> ExpressionId {
        self.expressions.push(expression);
        self.spans.push(span);
        ExpressionId(self.spans.len() as u32 - 1)
    }

    pub fn span(&self, id: ExpressionId) -> Span {
        self.spans[id.0 as usize]
    }

    pub fn report(&mut self, span: Span, problem: Problem) {
        // Parsing may resume at the very token that ended the statement before.
        let is_repeat = self.problems.last().is_some_and(|(last, _)| *last == span);
        if !self.is_abandoned && (!is_repeat || problem.is_fatal()) {
            self.is_abandoned = problem.is_fatal() || self.problems.len() > 2 * MESSAGES;
            self.problems.push((span, problem));
        }
    }
}

impl Index<ExpressionId> for Tree {
    type Output = Expression;

    fn index(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id.0 as usize]
    }
}

impl IndexMut<ExpressionId> for Tree {
    fn index_mut(&mut self, id: ExpressionId) -> &mut Expression {
        &mut self.expressions[id.0 as usize]
    }
}

pub enum Expression {
    /// A name that has not been looked up yet, or that turned out not to exist.
    Unresolved,
    Literal(Value),
    /// Its code depends on the encoding in force when it is evaluated.
    Character(char),
    /// `*`
    Counter,
    /// `cmdLineVars`
    Defines,
    Variable(DeclarationId),
    Label(DeclarationId),
    Namespace(ScopeId),
    /// These three are what a call calls. The first is an index into [`Tree::routines`].
    Routine(usize),
    Function(&'static Function),
    /// `BasicUpstart`, or `BasicUpstart2`, which also sets the origin.
    BasicUpstart {
        sets_origin: bool,
    },
    Unary(Unary, ExpressionId),
    Binary(Binary, ExpressionId, ExpressionId),
    Choice {
        condition: ExpressionId,
        yes: ExpressionId,
        no: ExpressionId,
    },
    Declare(DeclarationId, Option<ExpressionId>),
    Assign {
        target: ExpressionId,
        operator: Option<Binary>,
        value: ExpressionId,
    },
    /// `++` or `--`
    Step {
        target: ExpressionId,
        by: f64,
    },
    Member(ExpressionId, Name),
    Element(ExpressionId, ExpressionId),
    Call(ExpressionId, Box<[ExpressionId]>),
    Method(ExpressionId, Name, Box<[ExpressionId]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Invert,
    Not,
    LowByte,
    HighByte,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RoutineKind {
    /// Or the constructor of a structure.
    Function,
    Macro,
    PseudoCommand,
}

pub struct Routine {
    pub name: Name,
    pub span: Span,
    pub namespace: ScopeId,
    pub definition: Definition,
}

pub enum Definition {
    Code { parameters: Vec<DeclarationId>, body: Block },
    Structure { fields: Vec<Name> },
}

pub struct Block {
    pub scope: ScopeId,
    pub statements: Vec<Statement>,
}

pub struct Statement {
    pub span: Span,
    /// Its length in tokens, which stands for the work of running it.
    pub weight: u32,
    pub kind: StatementKind,
}

pub enum StatementKind {
    Evaluate(ExpressionId),
    Return(Option<ExpressionId>),
    Block(Block),
    /// Statements without a scope of their own to enter.
    Sequence(Vec<Statement>),
    If {
        condition: ExpressionId,
        yes: Block,
        no: Option<Block>,
    },
    Loop(Box<Loop>),
    /// Runs the block, then copies each expression's value to a constant outside it.
    Define {
        body: Block,
        exports: Vec<(DeclarationId, ExpressionId)>,
    },
    Print {
        text: ExpressionId,
        waits_for_labels: bool,
    },
    Error {
        condition: Option<ExpressionId>,
        text: ExpressionId,
    },
    /// Anything that a function may not do.
    Assembly(Box<Assembly>),
}

pub struct Loop {
    /// Holds the variables that the head declares.
    pub scope: ScopeId,
    pub start: Vec<ExpressionId>,
    pub condition: Option<ExpressionId>,
    pub step: Vec<ExpressionId>,
    /// The length of those three in tokens.
    pub head_weight: u32,
    pub body: Block,
}

pub enum Assembly {
    /// `name:`, or `.label name = value`. The labels inside `owned` become its members.
    Label {
        label: DeclarationId,
        value: Option<ExpressionId>,
        owned: Option<Statement>,
    },
    Instruction(Instruction),
    MacroCall {
        callee: ExpressionId,
        arguments: Box<[ExpressionId]>,
    },
    CommandCall {
        callee: ExpressionId,
        operands: Vec<Operand>,
    },
    Import {
        name: Name,
        statements: Vec<Statement>,
    },
    Data {
        width: u8,
        values: Vec<ExpressionId>,
    },
    Text(ExpressionId),
    Fill(Fill),
    ImportData {
        kind: DataFile,
        name: ExpressionId,
        range: Vec<ExpressionId>,
    },
    Encoding(ExpressionId),
    Align(ExpressionId),
    /// `* =`, or `.memblock`, which has no address.
    Origin {
        address: Option<ExpressionId>,
        name: Option<ExpressionId>,
        is_virtual: bool,
    },
    PseudoPc {
        address: ExpressionId,
        statements: Vec<Statement>,
    },
    Segment {
        name: Name,
        definition: Option<Parameters>,
        switches: bool,
        block: Option<Name>,
    },
    SegmentOut(Parameters),
    File(Parameters),
    Disk {
        disk: Parameters,
        files: Vec<Parameters>,
    },
    Break {
        condition: Option<ExpressionId>,
    },
    Watch {
        first: ExpressionId,
        last: Option<ExpressionId>,
        access: Option<ExpressionId>,
    },
    /// Without `expected`, it is `.asserterror`.
    Assert {
        title: ExpressionId,
        actual: Subject,
        expected: Option<Subject>,
    },
}

pub struct Instruction {
    pub operation: Operation,
    /// What a suffix such as `.abs` asks for.
    pub forced: Option<Mode>,
    /// A label on the operand's bytes.
    pub label: Option<DeclarationId>,
    pub operand: Operand,
    /// Where `bbr0` and its like branch to.
    pub target: Option<ExpressionId>,
}

pub struct Operand {
    pub mode: Mode,
    pub value: Option<ExpressionId>,
}

pub struct Fill {
    pub layout: FillLayout,
    pub count: ExpressionId,
    /// The `i` that counts the rounds.
    pub index: DeclarationId,
    pub pattern: Vec<ExpressionId>,
    /// The length of the pattern in tokens.
    pub weight: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FillLayout {
    Bytes,
    Words,
    LowThenHigh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataFile {
    Binary,
    /// Without its first two bytes, the load address.
    C64,
    Text,
}

/// `[name = value, flag]`
pub type Parameters = Vec<Parameter>;

pub struct Parameter {
    pub name: Name,
    pub span: Span,
    pub value: ExpressionId,
}

/// What an assertion compares.
pub enum Subject {
    Value(ExpressionId),
    Code(Block),
}

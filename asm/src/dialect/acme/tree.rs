//! A parsed source file. Each file is parsed once, however often passes, loops and macros run it.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::operator::{Binary, Unary};
use super::text::Conversion;
use crate::encode::mos6510::{Form, Mnemonic, Processor};
use crate::engine::Problem;
use crate::{FileId, Line, Span};

/// Byte offsets into a file, within one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub start: u32,
    pub end: u32,
}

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

/// Where a name can be seen, which its first character decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Global,
    /// `.name`: one zone or macro call.
    Zone,
    /// `@name`: from one global label to the next.
    Cheap,
    /// `-`, `--`: the latest definition in the zone.
    Backward,
    /// `+`, `++`: the next definition in the zone.
    Forward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NameId(u32);

impl NameId {
    /// The low bits hold the name's reach, which keeps the tree small.
    const REACH_BITS: u32 = 3;

    pub fn index(self) -> usize {
        (self.0 >> Self::REACH_BITS) as usize
    }

    pub fn reach(self) -> Reach {
        match self.0 & ((1 << Self::REACH_BITS) - 1) {
            0 => Reach::Global,
            1 => Reach::Zone,
            2 => Reach::Cheap,
            3 => Reach::Backward,
            _ => Reach::Forward,
        }
    }
}

/// The spellings of all names in all files.
#[derive(Default)]
pub struct Names {
    ids: FxHashMap<Rc<str>, NameId>,
    texts: Vec<Rc<str>>,
}

impl Names {
    pub fn intern(&mut self, text: &str) -> NameId {
        self.find(text).unwrap_or_else(|| {
            let reach = match text.as_bytes().first() {
                Some(b'.') => Reach::Zone,
                Some(b'@') => Reach::Cheap,
                Some(b'-') => Reach::Backward,
                Some(b'+') => Reach::Forward,
                _ => Reach::Global,
            };
            let id = NameId((self.texts.len() as u32) << NameId::REACH_BITS | reach as u32);
            let text = Rc::<str>::from(text);
            self.texts.push(text.clone());
            self.ids.insert(text, id);
            id
        })
    }

    pub fn find(&self, text: &str) -> Option<NameId> {
        self.ids.get(text).copied()
    }

    pub fn text(&self, id: NameId) -> &str {
        &self.texts[id.index()]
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

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub nodes: Items,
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
}

#[derive(Clone, Debug)]
pub struct FileName {
    pub text: String,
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
pub struct Remark {
    pub place: Place,
    pub problem: Problem,
}

impl Remark {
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
    Assign {
        target: Target,
        value: ExpressionId,
        variable: bool,
    },
    Call {
        name: Name,
        arguments: Items,
    },
    /// The block ends at the statement `otherwise`, where the `else` part begins.
    If {
        condition: Condition,
        otherwise: u32,
    },
    /// A word that only some processors take for a mnemonic. The block is the statement read as
    /// an instruction; from `otherwise` on it is read as a label and what follows that.
    IfMnemonic {
        mnemonic: Mnemonic,
        otherwise: u32,
    },
    /// Kept apart so that the common statements stay small.
    Other(Box<Directive>),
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
    Source(FileName),
    Binary { file: FileName, size: Option<ExpressionId>, skip: Option<ExpressionId> },
    Macro { name: Name, parameters: Vec<Parameter> },
    For { counter: Target, sequence: Sequence },
    Loop { before: Option<Condition>, after: Option<Condition> },
    Message { kind: Message, parts: Items },
    EndOfFile,
    Remark(Remark),
}

/// Statements lie in source order, so a statement's block is whatever lies between it and `next`.
#[derive(Clone, Debug)]
pub struct Statement {
    pub op: Op,
    pub line: u32,
    pub place: Place,
    pub next: u32,
}

#[derive(Debug, Default)]
pub struct Tree {
    pub file: FileId,
    pub statements: Vec<Statement>,
    pub expressions: Vec<Expression>,
    pub nodes: Vec<Node>,
    pub arguments: Vec<Argument>,
    /// The offset at which each line begins.
    pub line_starts: Vec<u32>,
    /// Every global name, and whether it names a macro, if cross-references were asked for. Unlike
    /// local ones these can be matched up even in a block that is never assembled.
    pub mentions: Vec<(Name, bool)>,
    /// The index of the line that [`Self::span`] found last.
    pub last_line: Cell<usize>,
}

impl Tree {
    pub fn span(&self, place: Place) -> Span {
        // Places are mostly asked for in order, so the last line is a good start.
        let is_passed = |&start: &u32| start <= place.start;
        let from = self.last_line.get();
        let near = &self.line_starts[from..self.line_starts.len().min(from + 32)];
        let number = match near.partition_point(is_passed) {
            ahead if (1..near.len()).contains(&ahead) => from + ahead,
            _ => self.line_starts.partition_point(is_passed),
        };
        self.last_line.set(number - 1);
        let base = self.line_starts[number - 1];
        let line = Line { file: self.file, number: number as u32 };
        Span { line, start: place.start - base, end: place.end.max(place.start) - base }
    }

    pub fn expression(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id.0 as usize]
    }
}

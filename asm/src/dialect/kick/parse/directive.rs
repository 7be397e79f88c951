//! Tells the directives apart, and parses those that make bytes and files.

use super::super::mnemonics::PROCESSORS;
use super::super::preprocessor::Kind;
use super::super::scopes::Declared;
use super::super::tree::{
    Assembly, DataFile, ExpressionId, Fill, FillLayout, Parameter, Parameters, RoutineKind,
    StatementKind, Subject,
};
use super::super::value::Value;
use super::{Context, Parsed, Parser, assembly, fail};
use crate::Span;
use crate::engine::{Problem, excerpt};

#[rustfmt::skip]
pub const DIRECTIVES: [&str; 49] = [
    ".align", ".assert", ".asserterror", ".break", ".by", ".byte", ".const", ".cpu", ".define",
    ".disk", ".dw", ".dword", ".encoding", ".enum", ".error", ".errorif", ".eval", ".file",
    ".filenamespace", ".fill", ".fillword", ".for", ".function", ".if", ".import", ".importonce",
    ".label", ".lohifill", ".macro", ".memblock", ".namespace", ".pc", ".print", ".printnow",
    ".pseudocommand", ".pseudopc", ".return", ".segment", ".segmentdef", ".segmentout", ".struct",
    ".te", ".text", ".var", ".watch", ".while", ".wo", ".word", ".zp",
];

impl Parser<'_> {
    /// A directive, and whether the statement must end after it. It need not after a body.
    pub(super) fn directive(&mut self) -> Parsed<(StatementKind, bool)> {
        let dot = self.next().span;
        let (name, span) = self.name()?;
        let (word, span) = (self.tree.text(name).to_owned(), Span { start: dot.start, ..span });
        if let Some(kind) = self.directive_with_body(&word)? {
            return Ok((kind, false));
        }
        let kind = match &*word {
            "var" => StatementKind::Evaluate(self.declaration(Declared::Variable)?),
            "const" => StatementKind::Evaluate(self.declaration(Declared::Constant)?),
            "eval" => StatementKind::Evaluate(self.expression()?),
            "return" if self.context.in_function => StatementKind::Return(self.optional()?),
            "return" => return fail(span, Problem::error("`.return` belongs in a function")),
            "print" | "printnow" => {
                StatementKind::Print { text: self.expression()?, waits_for_labels: word == "print" }
            }
            "error" => StatementKind::Error { condition: None, text: self.expression()? },
            "errorif" => {
                let condition = Some(self.expression()?);
                StatementKind::Error { condition, text: self.after_comma()? }
            }
            "filenamespace" => {
                self.context.scope = self.namespace()?;
                StatementKind::Sequence(Vec::new())
            }
            "cpu" => self.choose_processor()?,
            _ => assembly(self.output_directive(&word, span)?),
        };
        Ok((kind, true))
    }

    fn directive_with_body(&mut self, word: &str) -> Parsed<Option<StatementKind>> {
        // A definition does nothing where it stands.
        let nothing = |()| StatementKind::Sequence(Vec::new());
        Ok(Some(match word {
            "if" => self.condition()?,
            "for" | "while" => self.repetition(word == "for")?,
            "label" => self.label_directive()?,
            "enum" => self.enumeration()?,
            "define" => self.define()?,
            "struct" => self.structure().map(nothing)?,
            "function" => self.routine(RoutineKind::Function).map(nothing)?,
            "macro" => self.routine(RoutineKind::Macro).map(nothing)?,
            "pseudocommand" => self.routine(RoutineKind::PseudoCommand).map(nothing)?,
            "namespace" => {
                let scope = self.namespace()?;
                StatementKind::Sequence(self.body_in(scope)?)
            }
            "zp" => {
                let (scope, enter) =
                    (self.context.scope, |it: &mut Context| it.in_zero_page = true);
                StatementKind::Sequence(self.within(enter, |parser| parser.body_in(scope))?)
            }
            "pseudopc" => assembly(self.pseudo_pc()?),
            "disk" => assembly(self.disk()?),
            _ => return Ok(None),
        }))
    }

    fn output_directive(&mut self, word: &str, span: Span) -> Parsed<Assembly> {
        Ok(match word {
            "byte" | "by" => self.data(1)?,
            "word" | "wo" => self.data(2)?,
            "dword" | "dw" => self.data(4)?,
            "text" | "te" => Assembly::Text(self.expression()?),
            "fill" => self.fill(FillLayout::Bytes, span)?,
            "fillword" => self.fill(FillLayout::Words, span)?,
            "lohifill" => self.fill(FillLayout::LowThenHigh, span)?,
            "import" => self.import_data()?,
            "encoding" => Assembly::Encoding(self.expression()?),
            "align" => Assembly::Align(self.expression()?),
            "pc" => self.expect("=").and_then(|()| self.origin_operands())?,
            "memblock" => Assembly::Origin {
                address: None,
                name: Some(self.expression()?),
                is_virtual: false,
            },
            "segment" | "segmentdef" => self.segment(word == "segment")?,
            "segmentout" => Assembly::SegmentOut(self.parameters()?),
            "file" => Assembly::File(self.parameters()?),
            "break" => Assembly::Break { condition: self.optional()? },
            "watch" => {
                let first = self.expression()?;
                let last = if self.eat(",") && !self.sees(",") { self.optional()? } else { None };
                let access = if self.eat(",") { self.optional()? } else { None };
                Assembly::Watch { first, last, access }
            }
            "assert" | "asserterror" => {
                let (title, actual) = (self.expression()?, self.subject()?);
                let expected = if word == "assert" { Some(self.subject()?) } else { None };
                Assembly::Assert { title, actual, expected }
            }
            "plugin" | "modify" | "filemodify" => return fail(span, super::super::no_plug_ins()),
            _ => {
                let word = format!(".{}", excerpt(word));
                let problem = Problem::error(format!("`{word}` is not a directive"));
                return fail(span, problem.suggest(&word, DIRECTIVES.into_iter()));
            }
        })
    }

    fn optional(&mut self) -> Parsed<Option<ExpressionId>> {
        if self.is_at_statement_end() { Ok(None) } else { self.expression().map(Some) }
    }

    fn after_comma(&mut self) -> Parsed<ExpressionId> {
        self.expect(",")?;
        self.expression()
    }

    fn choose_processor(&mut self) -> Parsed<StatementKind> {
        let (name, span) = self.name()?;
        let Some(&(_, processor)) = PROCESSORS.iter().find(|it| it.0 == self.tree.text(name))
        else {
            let names = PROCESSORS.map(|(name, _)| name).join(", ");
            return fail(span, Problem::error(format!("the processors are {names}")));
        };
        self.processor = processor;
        Ok(StatementKind::Sequence(Vec::new()))
    }

    fn data(&mut self, width: u8) -> Parsed<Assembly> {
        let values = if self.is_at_statement_end() { Vec::new() } else { self.expressions()? };
        Ok(Assembly::Data { width, values })
    }

    fn fill(&mut self, layout: FillLayout, span: Span) -> Parsed<Assembly> {
        let count = self.expression()?;
        self.expect(",")?;
        let (name, scope) = (self.tree.intern("i"), self.tree.scopes.open(self.context.scope));
        let index =
            self.declare((name, Span { end: span.start, ..span }, scope), Declared::Variable);
        let first = self.at;
        let pattern = self.within(
            |context| context.scope = scope,
            |parser| match parser.sees("[") && layout != FillLayout::LowThenHigh {
                true => parser.list(["[", "]"], Self::expression),
                false => Ok(vec![parser.expression()?]),
            },
        )?;
        Ok(Assembly::Fill(Fill { layout, count, index, pattern, weight: (self.at - first) as u32 }))
    }

    fn import_data(&mut self) -> Parsed<Assembly> {
        let kinds =
            [("binary", DataFile::Binary), ("c64", DataFile::C64), ("text", DataFile::Text)];
        let Some((_, kind)) = kinds.into_iter().find(|(word, _)| self.eat_word(word)) else {
            return self.expected("`binary`, `c64`, `text`, or `source` with a name in quotes");
        };
        let (name, mut range) = (self.expression()?, Vec::new());
        while range.len() < 2 && self.sees(",") {
            range.push(self.after_comma()?);
        }
        Ok(Assembly::ImportData { kind, name, range })
    }

    pub(super) fn origin(&mut self) -> Parsed<Assembly> {
        if !self.eat("*=") {
            self.next();
            self.expect("=")?;
        }
        self.origin_operands()
    }

    fn origin_operands(&mut self) -> Parsed<Assembly> {
        let address = Some(self.expression()?);
        let is_named = matches!(self.peek().kind, Kind::String(_));
        let name = if is_named { Some(self.expression()?) } else { None };
        Ok(Assembly::Origin { address, name, is_virtual: self.eat_word("virtual") })
    }

    fn segment(&mut self, switches: bool) -> Parsed<Assembly> {
        let (name, _) = self.name()?;
        let definition = match self.sees("[") {
            true => Some(self.parameters()?),
            false => (!switches).then(Vec::new),
        };
        let mut block = None;
        if let Kind::String(text) = self.peek().kind {
            self.next();
            block = Some(text);
        }
        Ok(Assembly::Segment { name, definition, switches, block })
    }

    fn disk(&mut self) -> Parsed<Assembly> {
        let names_writer = matches!(self.peek().kind, Kind::Name(_));
        let writer = if names_writer { Some(self.name()?) } else { None };
        let disk = self.parameters()?;
        self.skip_line_ends();
        let files = self.list(["{", "}"], Self::parameters)?;
        match writer {
            // Only now, or the list of files would be read as statements.
            Some((_, span)) => fail(span, super::super::no_plug_ins()),
            None => Ok(Assembly::Disk { disk, files }),
        }
    }

    fn parameters(&mut self) -> Parsed<Parameters> {
        self.list(["[", "]"], |parser| {
            let (name, span) = parser.name()?;
            let value = match parser.eat("=") {
                true => parser.expression()?,
                false => parser.literal(Value::Boolean(true), span),
            };
            Ok(Parameter { name, span, value })
        })
    }

    fn subject(&mut self) -> Parsed<Subject> {
        self.expect(",")?;
        self.skip_line_ends();
        if self.sees("{") {
            self.body().map(Subject::Code)
        } else {
            self.expression().map(Subject::Value)
        }
    }
}

//! The pseudo-ops.

use super::super::tree::{
    Condition, Directive, ExpressionId, FileName, Message, Op, Parameter, ParseProblem, Sequence,
    Setting,
};
use super::scan;
use super::{Parsed, Parser};
use crate::encode::mos6510::Processor;
use crate::engine::{Problem, excerpt};
use crate::mos::Conversion;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    LittleEndian(u8),
    BigEndian(u8),
    Text(Option<Conversion>),
    ScreenXor,
    Hex,
    Fill,
    Skip,
    Align,
    InitialMemory,
    PseudoPc,
    Zone,
    ConversionTable,
    Xor,
    Processor,
    LongAccumulator(bool),
    LongIndexes(bool),
    To,
    SymbolList,
    Source,
    Binary,
    If(Test),
    For,
    Do,
    While,
    Set,
    Macro,
    Address,
    Message(Message),
    EndOfFile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Value,
    Defined,
    Undefined,
}

/// The commonest come first, since they are searched in order.
pub const DIRECTIVES: &[(&str, Keyword)] = &[
    ("!byte", Keyword::LittleEndian(1)),
    ("!by", Keyword::LittleEndian(1)),
    ("!word", Keyword::LittleEndian(2)),
    ("!wo", Keyword::LittleEndian(2)),
    ("!if", Keyword::If(Test::Value)),
    ("!set", Keyword::Set),
    ("!zone", Keyword::Zone),
    ("!zn", Keyword::Zone),
    ("!text", Keyword::Text(None)),
    ("!tx", Keyword::Text(None)),
    ("!scr", Keyword::Text(Some(Conversion::Screen))),
    ("!pet", Keyword::Text(Some(Conversion::Petscii))),
    ("!raw", Keyword::Text(Some(Conversion::Raw))),
    ("!fill", Keyword::Fill),
    ("!fi", Keyword::Fill),
    ("!macro", Keyword::Macro),
    ("!for", Keyword::For),
    ("!ifdef", Keyword::If(Test::Defined)),
    ("!ifndef", Keyword::If(Test::Undefined)),
    ("!8", Keyword::LittleEndian(1)),
    ("!08", Keyword::LittleEndian(1)),
    ("!16", Keyword::LittleEndian(2)),
    ("!24", Keyword::LittleEndian(3)),
    ("!32", Keyword::LittleEndian(4)),
    ("!le16", Keyword::LittleEndian(2)),
    ("!le24", Keyword::LittleEndian(3)),
    ("!le32", Keyword::LittleEndian(4)),
    ("!be16", Keyword::BigEndian(2)),
    ("!be24", Keyword::BigEndian(3)),
    ("!be32", Keyword::BigEndian(4)),
    ("!hex", Keyword::Hex),
    ("!h", Keyword::Hex),
    ("!scrxor", Keyword::ScreenXor),
    ("!skip", Keyword::Skip),
    ("!align", Keyword::Align),
    ("!initmem", Keyword::InitialMemory),
    ("!pseudopc", Keyword::PseudoPc),
    ("!convtab", Keyword::ConversionTable),
    ("!ct", Keyword::ConversionTable),
    ("!xor", Keyword::Xor),
    ("!cpu", Keyword::Processor),
    ("!al", Keyword::LongAccumulator(true)),
    ("!as", Keyword::LongAccumulator(false)),
    ("!rl", Keyword::LongIndexes(true)),
    ("!rs", Keyword::LongIndexes(false)),
    ("!to", Keyword::To),
    ("!symbollist", Keyword::SymbolList),
    ("!sl", Keyword::SymbolList),
    ("!source", Keyword::Source),
    ("!src", Keyword::Source),
    ("!binary", Keyword::Binary),
    ("!bin", Keyword::Binary),
    ("!do", Keyword::Do),
    ("!while", Keyword::While),
    ("!address", Keyword::Address),
    ("!addr", Keyword::Address),
    ("!warn", Keyword::Message(Message::Warning)),
    ("!error", Keyword::Message(Message::Error)),
    ("!serious", Keyword::Message(Message::Serious)),
    ("!endoffile", Keyword::EndOfFile),
    ("!eof", Keyword::EndOfFile),
];

const CONVERSIONS: [(&str, Conversion); 3] =
    [("raw", Conversion::Raw), ("pet", Conversion::Petscii), ("scr", Conversion::Screen)];

/// Pseudo-ops that ACME has withdrawn, and what replaces each.
const WITHDRAWN: [(&str, &str); 6] = [
    ("!cbm", "!convtab pet"),
    ("!subzone", "!zone"),
    ("!sz", "!zone"),
    ("!module", "!zone"),
    ("!realpc", "!pseudopc ADDRESS { ... }"),
    ("!end", "!eof"),
];

/// The pseudo-op that `word` would be with a `!` before it.
pub fn spelled(word: &str) -> Option<&'static str> {
    DIRECTIVES.iter().map(|&(name, _)| name).find(|name| name[1..].eq_ignore_ascii_case(word))
}

impl Parser<'_> {
    pub(super) fn directive(&mut self) -> Parsed<()> {
        let start = self.position;
        let keyword = self.directive_name()?;
        let directive = match keyword {
            Keyword::LittleEndian(width) | Keyword::BigEndian(width) => {
                let big_endian = matches!(keyword, Keyword::BigEndian(_));
                let values = self.expressions()?;
                self.push(Op::Integers { width, big_endian, values }, start);
                return Ok(());
            }
            Keyword::Text(conversion) => return self.text(conversion, None, start),
            Keyword::ScreenXor => {
                let xor = self.expression()?;
                self.expect(b',')?;
                return self.text(Some(Conversion::Screen), Some(xor), start);
            }
            Keyword::Set => {
                let target = self.target()?;
                self.expect(b'=')?;
                let value = self.expression()?;
                self.push(Op::Variable(target, value), start);
                return Ok(());
            }
            Keyword::If(test) => return self.conditional(test, start),
            Keyword::Do => return self.do_loop(start),
            // Marking addresses serves only ACME's optional type check.
            Keyword::Address if self.at_block() => return self.block(),
            Keyword::Address => return self.rest_of_statement(),
            Keyword::SymbolList => Directive::SymbolList(self.file_name()?),
            Keyword::Hex => Directive::Bytes(self.hex_pairs()?),
            Keyword::Fill => Directive::Fill { count: self.expression()?, value: self.further()? },
            Keyword::Skip => Directive::Skip(self.expression()?),
            Keyword::Align => {
                let mask = self.expression()?;
                self.expect(b',')?;
                Directive::Align { mask, wanted: self.expression()?, value: self.further()? }
            }
            Keyword::InitialMemory => Directive::InitialMemory(self.expression()?),
            Keyword::PseudoPc => Directive::PseudoPc(self.expression()?),
            Keyword::To => self.output()?,
            Keyword::Source => Directive::Source(self.file_name()?),
            Keyword::Binary => {
                let file = self.file_name()?;
                Directive::Binary { file, size: self.omissible()?, skip: self.omissible()? }
            }
            Keyword::For => self.for_loop()?,
            Keyword::While => {
                Directive::Loop { before: Some(Condition::Holds(self.expression()?)), after: None }
            }
            Keyword::Macro => self.macro_head()?,
            Keyword::Message(kind) => Directive::Message { kind, parts: self.expressions()? },
            Keyword::EndOfFile => Directive::EndOfFile,
            Keyword::Zone => {
                self.skip_blanks();
                let start = self.position;
                let title = (!self.word().is_empty()).then(|| self.name_from(start).id);
                self.setting(Setting::Zone(title))
            }
            Keyword::ConversionTable => self.conversion().map(|setting| self.setting(setting))?,
            Keyword::Xor => self.expression().map(|mask| self.setting(Setting::Xor(mask)))?,
            Keyword::Processor => {
                let processor = self.keyword(&Processor::NAMES, "processor")?;
                self.setting(Setting::Processor(processor))
            }
            Keyword::LongAccumulator(long) => self.setting(Setting::LongAccumulator(long)),
            Keyword::LongIndexes(long) => self.setting(Setting::LongIndexes(long)),
        };
        let has_block = matches!(
            directive,
            Directive::Set { scoped: true, .. }
                | Directive::PseudoPc(_)
                | Directive::For { .. }
                | Directive::Loop { .. }
                | Directive::Macro { .. }
        );
        let head = self.push_directive(directive, start);
        if has_block {
            self.block()?;
            self.close(head);
        } else if keyword == Keyword::EndOfFile && self.nesting == 0 {
            self.is_past_eof = true;
        }
        Ok(())
    }

    fn directive_name(&mut self) -> Parsed<Keyword> {
        let start = self.position;
        self.advance(1);
        self.word();
        let place = self.place_from(start);
        let written = self.slice(place);
        scan::look_up(DIRECTIVES, written.as_bytes()).ok_or_else(|| {
            let problem = Problem::error(format!("`{}` is not a pseudo-op", excerpt(written)));
            let problem = match scan::look_up(&WITHDRAWN, written.as_bytes()) {
                Some(successor) => problem.help(format!("ACME has replaced it with `{successor}`")),
                None => problem.suggest(written, DIRECTIVES.iter().map(|&(name, _)| name)),
            };
            ParseProblem { place, problem }
        })
    }

    fn text(
        &mut self,
        conversion: Option<Conversion>,
        xor: Option<ExpressionId>,
        start: usize,
    ) -> Parsed<()> {
        let values = self.expressions()?;
        self.push(Op::Text { conversion, xor, values }, start);
        Ok(())
    }

    /// Another expression, if a comma follows.
    fn further(&mut self) -> Parsed<Option<ExpressionId>> {
        self.accept(b',').then(|| self.expression()).transpose()
    }

    /// Likewise, but it may be left empty.
    fn omissible(&mut self) -> Parsed<Option<ExpressionId>> {
        let comma = self.accept(b',');
        self.skip_blanks();
        let present = comma && self.peek() != b',' && !self.at_statement_end();
        present.then(|| self.expression()).transpose()
    }

    fn hex_pairs(&mut self) -> Parsed<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            self.skip_blanks();
            let digit = |ahead| char::from(self.peek_at(ahead)).to_digit(16);
            match digit(0).zip(digit(1)) {
                Some((high, low)) => bytes.push((high << 4 | low) as u8),
                None if self.at_statement_end() => return Ok(bytes),
                None => return Err(self.unexpected("expected a pair of hexadecimal digits")),
            }
            self.advance(2);
        }
    }

    /// A name in quotes, or in angle brackets for the library. A backslash separates folders,
    /// whether or not it is doubled.
    fn file_name(&mut self) -> Parsed<FileName> {
        self.skip_blanks();
        let start = self.position;
        let is_in_library = self.peek() == b'<';
        let text = match self.peek() {
            b'"' => self.quoted(b'"')?,
            b'<' => self.quoted(b'>')?,
            _ => return Err(self.unexpected("expected a file name in quotes")),
        };
        let place = self.place_from(start);
        if text.is_empty() {
            return Err(ParseProblem::error(place, "the file name is empty"));
        }
        Ok(FileName { text: text.replace("\\\\", "\\"), is_in_library, place })
    }

    fn output(&mut self) -> Parsed<Directive> {
        let file = self.file_name()?;
        let formats = ["cbm", "plain", "apple"].map(|name| (name, name));
        let format = if self.accept(b',') { self.keyword(&formats, "format")? } else { "cbm" };
        if format == "apple" {
            let message = "an Apple header is not written, only the plain bytes";
            self.warnings.push(ParseProblem::warning(file.place, message));
        }
        Ok(Directive::Output { file, format })
    }

    fn setting(&mut self, setting: Setting) -> Directive {
        Directive::Set { setting, scoped: self.at_block() }
    }

    fn conversion(&mut self) -> Parsed<Setting> {
        self.skip_blanks();
        match self.peek() {
            b'"' | b'<' => self.file_name().map(Setting::ConversionFile),
            _ => self.keyword(&CONVERSIONS, "file name or table").map(Setting::Conversion),
        }
    }

    /// A whole statement that follows a pseudo-op with no colon between.
    fn rest_of_statement(&mut self) -> Parsed<()> {
        self.deeper()?;
        self.recovering(Self::statement);
        self.nesting -= 1;
        Ok(())
    }

    fn conditional(&mut self, mut test: Test, mut start: usize) -> Parsed<()> {
        const TESTS: [(&str, Test); 3] =
            [("if", Test::Value), ("ifdef", Test::Defined), ("ifndef", Test::Undefined)];
        let mut heads = Vec::new();
        loop {
            let condition = match test {
                Test::Value => Condition::Holds(self.expression()?),
                Test::Defined => Condition::Defined(self.symbol_name()?),
                Test::Undefined => Condition::Undefined(self.symbol_name()?),
            };
            let head = self.push_if(condition, start);
            heads.push(head);
            let braced = self.at_block() || test == Test::Value || heads.len() > 1;
            if braced {
                self.block()?
            } else {
                self.rest_of_statement()?
            }
            self.begin_otherwise(head);
            if !braced || self.accept_keyword(&[("else", ())]).is_none() {
                break;
            }
            if self.at_block() {
                self.block()?;
                break;
            }
            start = self.position;
            test = self.keyword(&TESTS, "block or a further test")?;
        }
        for head in heads {
            self.close(head);
        }
        Ok(())
    }

    fn for_loop(&mut self) -> Parsed<Directive> {
        let counter = self.target()?;
        let sequence = if self.accept_keyword(&[("in", ())]).is_some() {
            if counter.postfix.is_some() {
                return Err(ParseProblem::error(
                    counter.name.place,
                    "only a counter can have a postfix",
                ));
            }
            Sequence::In(self.expression()?)
        } else {
            self.expect(b',')?;
            let first = self.expression()?;
            self.further()?.map_or(Sequence::UpTo(first), |last| Sequence::Between(first, last))
        };
        Ok(Directive::For { counter, sequence })
    }

    fn do_loop(&mut self, start: usize) -> Parsed<()> {
        let before = self.loop_condition()?;
        let index = self.tree.directives.len();
        let head = self.push_directive(Directive::Loop { before, after: None }, start);
        self.block()?;
        self.close(head);
        let after = self.loop_condition()?;
        self.tree.directives[index] = Directive::Loop { before, after };
        Ok(())
    }

    fn loop_condition(&mut self) -> Parsed<Option<Condition>> {
        let kinds = [("while", Condition::Holds as fn(_) -> _), ("until", Condition::Fails)];
        self.accept_keyword(&kinds).map(|kind| self.expression().map(kind)).transpose()
    }

    fn macro_head(&mut self) -> Parsed<Directive> {
        let name = self.macro_name()?;
        let mut parameters = Vec::new();
        let mut more = !self.at_block();
        while more {
            parameters
                .push(Parameter { by_reference: self.accept(b'~'), name: self.symbol_name()? });
            more = self.accept(b',');
        }
        Ok(Directive::Macro { name, parameters })
    }
}

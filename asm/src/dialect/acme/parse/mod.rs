//! Text to [`Tree`]: statements, blocks and recovery from mistakes.

mod directive;
mod expression;
mod instruction;
mod scan;
mod tokens;

pub use directive::DIRECTIVES;
pub use tokens::tokens;

use super::CHOOSE_PROCESSOR;
use super::names::{Names, Visibility};
use super::tree::{
    Argument, Condition, Directive, Items, Name, Op, ParseProblem, Statement, Target, Tree,
};
use crate::encode::mos6510::{self, InstructionSet, Mnemonic, Processor};
use crate::engine::{END_OF_FILE, Engine, Lines, Place, Problem, excerpt, limits};

type Parsed<T> = Result<T, ParseProblem>;

struct Parser<'a> {
    text: &'a str,
    engine: &'a Engine<'a>,
    /// What every processor has. Any other mnemonic is a label's name where the processor lacks it.
    universal: &'static InstructionSet,
    position: usize,
    /// Where the last token ended, before any blanks.
    token_end: usize,
    line: u32,
    line_start: usize,
    nesting: u32,
    /// After an `!eof` comes prose, whose words must not pass for uses of symbols.
    is_past_eof: bool,
    /// About the statement being parsed; they go into the tree after it.
    warnings: Vec<ParseProblem>,
    names: &'a mut Names,
    tree: Tree,
}

/// Parses a whole file.
pub fn parse(engine: &Engine, lines: Lines, names: &mut Names) -> Tree {
    let text = lines.text.clone();
    let mut parser = Parser {
        text: text.trim_end_matches(char::from(END_OF_FILE)),
        engine,
        universal: Processor::Mos6502.instructions(),
        position: 0,
        token_end: 0,
        line: 1,
        line_start: 0,
        nesting: 0,
        is_past_eof: false,
        warnings: Vec::new(),
        names,
        tree: Tree::new(lines, text.len() / 16),
    };
    loop {
        parser.statements();
        if parser.at_end_of_file() {
            return parser.tree;
        }
        let stray = parser.unexpected("this closes no block");
        parser.push_problem(stray);
        parser.position += 1;
    }
}

impl Parser<'_> {
    /// Parses up to a `}` or the end of the file.
    fn statements(&mut self) {
        loop {
            self.skip_blanks();
            match self.peek() {
                b'\n' | b'\r' => self.line_end(),
                b':' => self.position += 1,
                b'}' => return,
                _ if self.at_end_of_file() => return,
                _ if self.at_comment() => self.skip_comment(),
                _ => self.recovering(Self::statement),
            }
        }
    }

    /// Parses one statement. A mistake takes the place of the part that has it, so a label before
    /// it still counts.
    #[inline]
    fn recovering(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<()>) {
        let nesting = self.nesting;
        let first = self.tree.statements.len();
        if let Err(fault) = parse(self).and_then(|()| self.end_of_statement()) {
            self.nesting = nesting;
            self.recover(first, fault);
        }
        while let Some(warning) = self.warnings.pop() {
            self.push_problem(warning);
        }
    }

    #[cold]
    fn recover(&mut self, first: usize, fault: ParseProblem) {
        let statements = &self.tree.statements[first..];
        let labels = statements.iter().take_while(|it| matches!(it.op, Op::Label(_))).count();
        self.warnings.clear();
        self.tree.statements.truncate(first + labels);
        self.push_problem(fault);
        self.skip_statement();
    }

    fn statement(&mut self) -> Parsed<()> {
        let start = self.position;
        match self.peek() {
            b'+' if !self.at_call() => self.anonymous_label(),
            b'-' => self.anonymous_label(),
            b'.' | b'@' => self.definition(),
            byte if scan::starts_word(byte) => {
                let word = self.word();
                if let Some(mnemonic) = self.universal.mnemonic(word) {
                    self.instruction(mnemonic, start)
                } else if let Some(mnemonic) = Mnemonic::parse(word) {
                    self.mnemonic_or_label(mnemonic, start)
                } else {
                    let name = self.name_from(start);
                    self.mention(name, false);
                    self.definition_of(name)
                }
            }
            _ => self.command(),
        }
    }

    /// What may follow a label.
    fn command(&mut self) -> Parsed<()> {
        let start = self.position;
        match self.peek() {
            b'!' => self.directive(),
            b'*' => self.origin(),
            b'+' if self.at_call() => self.call(),
            _ if self.at_statement_end() => Ok(()),
            byte if scan::starts_word(byte) => match Mnemonic::parse(self.word()) {
                Some(mnemonic) => self.instruction(mnemonic, start),
                None => Err(self.not_an_instruction(start)),
            },
            _ => Err(self.not_an_instruction(start)),
        }
    }

    /// An indented word before something that is no command was most likely meant as a mnemonic.
    #[cold]
    fn not_an_instruction(&mut self, start: usize) -> ParseProblem {
        let label = self.tree.statements.last().filter(|it| matches!(it.op, Op::Label(_)));
        let label = label.map(|label| label.place).filter(|&place| {
            self.is_indented(place) && self.text[place.end as usize..start].trim_ascii().is_empty()
        });
        let Some(place) = label.or((self.position > start).then(|| self.place_from(start))) else {
            return self.unexpected("expected an instruction, a pseudo-op or a macro call");
        };
        let word = self.slice(place);
        let problem = Problem::error(format!("`{}` is not an instruction", excerpt(word)));
        let problem = if Mnemonic::parse(word.as_bytes()).is_some() {
            problem.help(CHOOSE_PROCESSOR)
        } else if let Some(name) = directive::spelled(word.trim_start_matches('.')) {
            problem.help(format!("the pseudo-op is written `{name}`"))
        } else {
            problem.suggest(word, mos6510::names())
        };
        ParseProblem { place, problem }
    }

    fn mnemonic_or_label(&mut self, mnemonic: Mnemonic, start: usize) -> Parsed<()> {
        let head = self.push_if(Condition::Mnemonic(mnemonic), start);
        let mentions = self.tree.mentions.len();
        match self.instruction(mnemonic, start).and_then(|()| self.end_of_statement()) {
            Ok(()) => {}
            Err(fault) => {
                self.tree.statements.truncate(head + 1);
                self.tree.mentions.truncate(mentions);
                self.push_problem(fault);
            }
        }
        self.begin_otherwise(head);
        self.position = start;
        self.warnings.clear();
        self.recovering(Self::definition);
        self.close(head);
        Ok(())
    }

    fn anonymous_label(&mut self) -> Parsed<()> {
        let start = self.position;
        let name = self.anonymous_name();
        self.push(Op::Label(Target { name, postfix: None }), start);
        self.skip_blanks();
        self.command()
    }

    /// A label, or a symbol given a value with `=`.
    fn definition(&mut self) -> Parsed<()> {
        let name = self.symbol_name()?;
        self.definition_of(name)
    }

    fn definition_of(&mut self, name: Name) -> Parsed<()> {
        let (start, target) =
            (name.place.start as usize, Target { name, postfix: self.postfix()? });
        if self.accept(b'=') {
            let value = self.expression()?;
            self.push(Op::Constant(target, value), start);
            return Ok(());
        }
        self.push(Op::Label(target), start);
        let alone = self.at_statement_end() && self.peek() != b':';
        if alone
            && target.name.id.visibility() == Visibility::Global
            && self.is_indented(target.name.place)
        {
            let message = "this is taken as a label, though it is indented like an instruction";
            self.warnings.push(ParseProblem::warning(target.name.place, message));
        }
        self.command()
    }

    fn target(&mut self) -> Parsed<Target> {
        Ok(Target { name: self.symbol_name()?, postfix: self.postfix()? })
    }

    /// `+1`, `+2` or `+3` directly after a name.
    #[inline]
    fn postfix(&mut self) -> Parsed<Option<u8>> {
        if self.peek() != b'+' {
            return Ok(None);
        }
        self.advance(1);
        let width @ 1..=3 = self.peek().wrapping_sub(b'0') else {
            return Err(self.unexpected("a postfix is +1, +2 or +3"));
        };
        self.advance(1);
        Ok(Some(width))
    }

    fn origin(&mut self) -> Parsed<()> {
        let start = self.position;
        self.advance(1);
        self.expect(b'=')?;
        let address = self.expression()?;
        let (mut overlay, mut invisible) = (false, false);
        while self.accept(b',') {
            let is_overlay =
                self.keyword(&[("overlay", true), ("invisible", false)], "modifier")?;
            *(if is_overlay { &mut overlay } else { &mut invisible }) = true;
        }
        self.push_directive(Directive::Origin { address, overlay, invisible }, start);
        Ok(())
    }

    fn at_call(&self) -> bool {
        scan::starts_name(self.peek_at(1))
    }

    fn call(&mut self) -> Parsed<()> {
        let start = self.position;
        self.advance(1);
        let name = self.macro_name()?;
        let first = self.tree.arguments.len() as u32;
        self.skip_blanks();
        let mut more = !self.at_statement_end();
        while more {
            let argument = match self.accept(b'~') {
                true => Argument::Reference(self.symbol_name()?),
                false => Argument::Value(self.expression()?),
            };
            self.tree.arguments.push(argument);
            more = self.accept(b',');
        }
        let arguments = Items { start: first, end: self.tree.arguments.len() as u32 };
        self.push(Op::Call { name: name.id, arguments }, start);
        Ok(())
    }

    fn symbol_name(&mut self) -> Parsed<Name> {
        self.name().inspect(|&name| self.mention(name, false))
    }

    fn macro_name(&mut self) -> Parsed<Name> {
        self.name().inspect(|&name| self.mention(name, true))
    }

    fn mention(&mut self, name: Name, is_macro: bool) {
        if self.engine.options.cross_references
            && !self.is_past_eof
            && name.id.visibility() == Visibility::Global
        {
            self.tree.mentions.push((name, is_macro));
        }
    }

    /// Parses `{ ... }` into the statements that follow the one pushed last.
    fn block(&mut self) -> Parsed<()> {
        self.skip_blanks();
        let start = self.position;
        if self.peek() != b'{' {
            return Err(self.unexpected("expected `{` on this line"));
        }
        self.deeper()?;
        self.advance(1);
        let opening = self.place_from(start);
        while let Some(warning) = self.warnings.pop() {
            self.push_problem(warning);
        }
        self.statements();
        self.nesting -= 1;
        if self.accept(b'}') {
            Ok(())
        } else {
            Err(ParseProblem::error(opening, "this block is never closed"))
        }
    }

    fn at_block(&mut self) -> bool {
        self.skip_blanks();
        self.peek() == b'{'
    }

    #[inline]
    fn deeper(&mut self) -> Parsed<()> {
        self.nesting += 1;
        limits::check_nesting(self.nesting)
            .map_err(|problem| ParseProblem { problem, ..self.unexpected("") })
    }

    /// Adds a statement that began at `start` and ends with the last token, and gives its index.
    #[inline]
    fn push(&mut self, op: Op, start: usize) -> usize {
        let index = self.tree.statements.len();
        self.tree.statements.push(Statement { op, line: self.line, place: self.place_from(start) });
        index
    }

    fn push_directive(&mut self, directive: Directive, start: usize) -> usize {
        let (index, end) = (self.tree.directives.len(), self.tree.statements.len() + 1);
        self.tree.directives.push(directive);
        self.push(Op::Directive { index: index as u32, end: end as u32 }, start)
    }

    /// [`Self::begin_otherwise`] and [`Self::close`] complete it.
    fn push_if(&mut self, condition: Condition, start: usize) -> usize {
        let index = self.tree.conditions.len() as u32;
        self.tree.conditions.push(condition);
        self.push(Op::If { condition: index, otherwise: 0, end: 0 }, start)
    }

    #[cold]
    fn push_problem(&mut self, fault: ParseProblem) {
        let place = fault.place;
        let index = self.push_directive(Directive::ParseProblem(fault), self.position);
        let statement = &mut self.tree.statements[index];
        let since = self.text.as_bytes().get(place.start as usize..self.line_start);
        statement.line -= memchr::memchr_iter(b'\n', since.unwrap_or_default()).count() as u32;
        statement.place = place;
    }

    /// Makes the statements after `head` its block.
    fn close(&mut self, head: usize) {
        let here = self.tree.statements.len() as u32;
        if let Op::If { end, .. } | Op::Directive { end, .. } = &mut self.tree.statements[head].op {
            *end = here;
        }
    }

    fn begin_otherwise(&mut self, head: usize) {
        let here = self.tree.statements.len() as u32;
        if let Op::If { otherwise, .. } = &mut self.tree.statements[head].op {
            *otherwise = here;
        }
    }

    fn is_indented(&self, place: Place) -> bool {
        let before = self.text.get(self.line_start..place.start as usize).unwrap_or_default();
        !before.is_empty() && before.bytes().all(|byte| matches!(byte, b' ' | b'\t'))
    }
}

//! Structured control: IF, WHILE, REPEAT, FOR and DBLOOP, which stand for compares and branches.

use super::Easy68k;
use crate::encode::m68000::{Condition, Mnemonic, Mode, Op, Size};
use crate::engine::limits::check_nesting;
use crate::engine::{Columns, Origin, Problem, Result};
use crate::motorola::{Cursor, Expr, Head, State, SymbolId, Written};

/// The statements that open a structure, in the order in which EASy68K numbers their labels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    If,
    While,
    For,
    Repeat,
    Dbloop,
}

impl Kind {
    /// The words that open and close it.
    fn words(self) -> (&'static str, &'static str) {
        [
            ("IF", "ENDI"),
            ("WHILE", "ENDW"),
            ("FOR", "ENDF"),
            ("REPEAT", "UNTIL"),
            ("DBLOOP", "UNLESS"),
        ][self as usize]
    }
}

#[derive(Clone, Copy)]
pub enum Control {
    Open(Kind),
    Else,
    Close(Kind),
}

pub const CONTROLS: &[(&str, Control)] = &[
    ("if", Control::Open(Kind::If)),
    ("else", Control::Else),
    ("endi", Control::Close(Kind::If)),
    ("while", Control::Open(Kind::While)),
    ("endw", Control::Close(Kind::While)),
    ("for", Control::Open(Kind::For)),
    ("endf", Control::Close(Kind::For)),
    ("repeat", Control::Open(Kind::Repeat)),
    ("until", Control::Close(Kind::Repeat)),
    ("dbloop", Control::Open(Kind::Dbloop)),
    ("unless", Control::Close(Kind::Dbloop)),
];

pub const INNER_KEYWORDS: [&str; 5] = ["then", "do", "to", "downto", "by"];

/// A label that the assembler makes up.
#[derive(Clone, Copy)]
struct Label {
    id: SymbolId,
    /// Its name in the listing.
    number: u32,
}

/// An operand, with its text for the listing.
#[derive(Clone)]
struct Part {
    written: Written,
    text: Box<str>,
}

struct Term {
    /// The operands of the CMP, if there is one.
    compared: Option<[Part; 2]>,
    size: Option<Size>,
    condition: Condition,
}

/// What the closing statement of a counted loop needs.
enum Counter {
    For {
        variable: Part,
        limit: Part,
        step: Part,
        downwards: bool,
        size: Option<Size>,
        extent: Option<Size>,
    },
    Dbloop(Part),
}

struct Open {
    kind: Kind,
    origin: Origin,
    /// Where a loop goes back to.
    top: Option<Label>,
    /// Where a forward branch goes.
    pending: Option<Label>,
    counter: Option<Counter>,
    has_else: bool,
}

#[derive(Default)]
pub struct Structures {
    open: Vec<Open>,
    labels_made: [u32; 5],
}

impl Easy68k<'_, '_> {
    pub(super) fn control(
        &mut self,
        control: Control,
        head: &Head,
        cursor: &mut Cursor,
    ) -> Result<()> {
        match control {
            Control::Open(kind) => {
                check_nesting(self.structures.open.len() as u32)?;
                let origin = self.asm.engine.at;
                let mut open =
                    Open { kind, origin, top: None, pending: None, counter: None, has_else: false };
                let opened = self.open(&mut open, head, cursor);
                self.structures.open.push(open);
                opened
            }
            Control::Else => self.otherwise(head),
            Control::Close(kind) => {
                self.innermost(kind, kind.words().1)?;
                let Some(open) = self.structures.open.pop() else { return Ok(()) };
                self.close(open, head, cursor)
            }
        }
    }

    pub(super) fn report_open_structures(&mut self) {
        for open in std::mem::take(&mut self.structures.open) {
            let (opener, closer) = open.kind.words();
            let message = format!("this {opener} has no {closer}");
            let problem = if open.pending.is_some() {
                Problem::error(message)
            } else {
                Problem::warning(message)
            };
            self.asm.engine.report_at(
                open.origin,
                problem.help(format!("{closer} must not start in the first column")),
            );
            if let Some(label) = open.pending {
                self.asm.symbols[label.id].state = State::Failed;
            }
        }
    }

    fn innermost(&mut self, kind: Kind, word: &str) -> Result<&mut Open> {
        match self.structures.open.last_mut() {
            Some(open) if open.kind == kind => Ok(open),
            Some(Open { kind: other, origin, .. }) => {
                let (opener, closer) = other.words();
                let help =
                    format!("the {opener} on line {} needs its {closer} first", origin.line.number);
                Err(Problem::error(format!("this {word} does not match the {opener} that is open"))
                    .help(help))
            }
            None if word == "ELSE" => Err(Problem::error("there is no IF for this ELSE")
                .help("IFEQ and its like have no ELSE: use a second block with the opposite test")),
            None => Err(Problem::error(format!("there is no {} for this {word}", kind.words().0))),
        }
    }

    fn open(&mut self, open: &mut Open, head: &Head, cursor: &mut Cursor) -> Result<()> {
        let kind = open.kind;
        match kind {
            Kind::If => {
                let next = *open.pending.insert(self.new_label(kind));
                self.branch_unless(kind, head, cursor, "THEN", next)
            }
            Kind::While => {
                open.top = Some(self.loop_top(kind)?);
                if cursor.rest().get(..3).is_some_and(|always| always.eq_ignore_ascii_case("<T>")) {
                    return Ok(());
                }
                let end = *open.pending.insert(self.new_label(kind));
                self.branch_unless(kind, head, cursor, "DO", end)
            }
            Kind::Repeat => {
                open.top = Some(self.loop_top(kind)?);
                Ok(())
            }
            Kind::For => self.open_for(open, statement_size(head)?, cursor),
            Kind::Dbloop => {
                let register = self.initialise(Some(Size::Word), cursor)?;
                if register.written.mode() != Mode::DataRegister {
                    return Err(Problem::error("DBLOOP counts in a data register")
                        .at(register.written.columns));
                }
                open.top = Some(self.loop_top(kind)?);
                open.counter = Some(Counter::Dbloop(register));
                Ok(())
            }
        }
    }

    fn open_for(&mut self, open: &mut Open, size: Option<Size>, cursor: &mut Cursor) -> Result<()> {
        let variable = self.initialise(size, cursor)?;
        let downwards = keyword(cursor, "DOWNTO")?.is_some();
        if !downwards && keyword(cursor, "TO")?.is_none() {
            return Err(cursor.expected("TO or DOWNTO"));
        }
        let limit = self.part(cursor)?;
        let step = match keyword(cursor, "BY")? {
            Some(_) => self.part(cursor)?,
            None => {
                Part { written: Written::new(Mode::Immediate, Expr::number(1)), text: "#1".into() }
            }
        };
        let extent = self.extent(cursor, "DO")?;
        self.asm.check(Op::Add.into(), size, &[step.written, variable.written])?;
        self.asm.check(Op::Cmp.into(), size, &[limit.written, variable.written])?;
        let (top, test) = (self.new_label(Kind::For), self.new_label(Kind::For));
        (open.top, open.pending) = (Some(top), Some(test));
        open.counter = Some(Counter::For { variable, limit, step, downwards, size, extent });
        self.branch(Condition::TRUE, extent, test)?;
        self.place(top)
    }

    /// Reads `variable = start` and assembles the MOVE, unless the two are the same.
    fn initialise(&mut self, size: Option<Size>, cursor: &mut Cursor) -> Result<Part> {
        let variable = self.part(cursor)?;
        cursor.expect(b'=')?;
        cursor.skip_space();
        let start = self.part(cursor)?;
        if !start.text.eq_ignore_ascii_case(&variable.text) {
            self.generate(Op::Move.into(), size, &[&start, &variable])?;
        }
        Ok(variable)
    }

    fn otherwise(&mut self, head: &Head) -> Result<()> {
        let end = self.new_label(Kind::If);
        let open = self.innermost(Kind::If, "ELSE")?;
        if std::mem::replace(&mut open.has_else, true) {
            return Err(Problem::error(format!(
                "the IF on line {} already has an ELSE",
                open.origin.line.number
            )));
        }
        let next = open.pending.replace(end);
        let branched = checked_extent(head.size(), head.columns())
            .and_then(|extent| self.branch(Condition::TRUE, extent, end));
        next.map_or(Ok(()), |next| self.place(next)).and(branched)
    }

    fn close(&mut self, open: Open, head: &Head, cursor: &mut Cursor) -> Result<()> {
        match (open.kind, open.top, open.counter) {
            (Kind::While, Some(top), _) => self.branch(Condition::TRUE, None, top)?,
            (Kind::Repeat, Some(top), _) => {
                self.branch_unless(Kind::Repeat, head, cursor, "DO", top)?
            }
            (_, Some(top), Some(Counter::Dbloop(register))) => {
                self.unless(head, cursor, register, top)?
            }
            (
                _,
                Some(top),
                Some(Counter::For { variable, limit, step, downwards, size, extent }),
            ) => {
                // The operands were written on the FOR line, so their columns mean nothing here.
                self.asm.engine.at.rewritten = true;
                let (op, condition) =
                    if downwards { (Op::Sub, Condition::GE) } else { (Op::Add, Condition::LE) };
                self.generate(op.into(), size, &[&step, &variable])?;
                open.pending.map_or(Ok(()), |test| self.place(test))?;
                self.generate(Op::Cmp.into(), size, &[&limit, &variable])?;
                return self.branch(condition, extent, top);
            }
            _ => {}
        }
        open.pending.map_or(Ok(()), |end| self.place(end))
    }

    fn unless(
        &mut self,
        head: &Head,
        cursor: &mut Cursor,
        register: Part,
        top: Label,
    ) -> Result<()> {
        let mut words = cursor.rest().split_ascii_whitespace().take(2);
        let test = words.find(|word| word.starts_with('<')).filter(|_| !cursor.at_comment_or_end());
        let condition = if test
            .is_none_or(|word| word.get(..3).is_some_and(|never| never.eq_ignore_ascii_case("<F>")))
        {
            Condition::FALSE
        } else {
            let term = self.term(statement_size(head)?, cursor)?;
            let problem = Problem::warning(
                "this loop ends early when the condition is false, not when it is true",
            );
            self.asm.engine.report(
                problem.help("that is what EASy68K does, although its manual says the opposite"),
            );
            self.compare(&term)?;
            term.condition.opposite()
        };
        let top = self.target(top);
        self.generate(Mnemonic { op: Op::Dbcc, condition }, None, &[&register, &top])
    }

    /// Reads a condition up to its last keyword, and branches to `label` if it does not hold.
    fn branch_unless(
        &mut self,
        kind: Kind,
        head: &Head,
        cursor: &mut Cursor,
        last: &str,
        label: Label,
    ) -> Result<()> {
        let first = self.term(statement_size(head)?, cursor)?;
        let (and, start) = (keyword(cursor, "AND")?, cursor.at);
        let or = if and.is_none() { keyword(cursor, "OR")? } else { None };
        let second = and.or(or).map(|size| self.term(size, cursor)).transpose()?;
        if let Some(Term { compared: Some(_), size: None, .. }) = second
            && matches!(first.size, Some(Size::Byte | Size::Long))
        {
            let problem = Problem::warning(
                "the second comparison is of words, whatever the size of the first",
            );
            self.asm.engine.report(
                problem
                    .help("give the AND or OR a size of its own")
                    .at(cursor.since(start).columns),
            );
        }
        if keyword(cursor, "AND")?.or(keyword(cursor, "OR")?).is_some() {
            return Err(Problem::error("a condition can have only two parts")
                .help("put one IF inside another"));
        }
        let extent = self.extent(cursor, last)?;
        self.compare(&first)?;
        let satisfied = or.map(|_| self.new_label(kind));
        match satisfied {
            Some(satisfied) => self.branch(first.condition, Some(Size::Short), satisfied)?,
            None => self.branch(first.condition.opposite(), extent, label)?,
        }
        let tested = second.map_or(Ok(()), |second| {
            self.compare(&second)?;
            self.branch(second.condition.opposite(), extent, label)
        });
        satisfied.map_or(Ok(()), |satisfied| self.place(satisfied)).and(tested)
    }

    /// `<cc>`, or `a <cc> b`.
    fn term(&mut self, size: Option<Size>, cursor: &mut Cursor) -> Result<Term> {
        let left = if cursor.peek() == b'<' { None } else { Some(self.part(cursor)?) };
        let at_condition = *cursor;
        let condition = cursor.eat(b'<').then(|| Condition::named(cursor.word().text)).flatten();
        let Some(condition) = condition.filter(|condition| condition.is_test() && cursor.eat(b'>'))
        else {
            let help = "the conditions are <EQ> <NE> <GT> <GE> <LT> <LE> <HI> <HS> <LO> <LS> \
                        <CC> <CS> <MI> <PL> <VC> <VS>";
            return Err(at_condition.expected("a condition such as <EQ>").help(help));
        };
        cursor.skip_space();
        let Some(left) = left else { return Ok(Term { compared: None, size, condition }) };
        let right = self.part(cursor)?;
        use Mode::{AddressRegister, DataRegister, Immediate, PostIncrement};
        let (compared, condition) = match (left.written.mode(), right.written.mode()) {
            (Immediate, _) => ([left, right], condition.mirrored()),
            (_, Immediate) | (DataRegister | AddressRegister, _) => ([right, left], condition),
            (_, DataRegister | AddressRegister) | (PostIncrement, PostIncrement) => {
                ([left, right], condition.mirrored())
            }
            _ => {
                let problem = Problem::error("the 68000 cannot compare these two operands");
                let columns = Columns { end: right.written.columns.end, ..left.written.columns };
                return Err(problem.help("one of them must be a register or a #value").at(columns));
            }
        };
        Ok(Term { compared: Some(compared), size, condition })
    }

    /// The last keyword of a statement, whose size is that of its branches.
    fn extent(&mut self, cursor: &mut Cursor, word: &str) -> Result<Option<Size>> {
        let start = cursor.at;
        let found = keyword(cursor, word)?;
        if found.is_none() {
            self.asm
                .engine
                .report(Problem::warning(format!("this statement should end with {word}")));
        }
        checked_extent(Ok(found.flatten()), cursor.since(start).columns)
    }

    fn part(&mut self, cursor: &mut Cursor) -> Result<Part> {
        let start = cursor.at;
        let part =
            Part { written: self.asm.operand(cursor)?, text: cursor.since(start).text.into() };
        cursor.skip_space();
        Ok(part)
    }

    fn new_label(&mut self, kind: Kind) -> Label {
        let made = &mut self.structures.labels_made[kind as usize];
        *made += 1;
        Label { id: self.asm.symbols.unnamed(), number: ((kind as u32) << 28) + *made - 1 }
    }

    fn loop_top(&mut self, kind: Kind) -> Result<Label> {
        let top = self.new_label(kind);
        self.asm.align_to_word()?;
        self.place(top).map(|()| top)
    }

    fn place(&mut self, label: Label) -> Result<()> {
        self.asm.engine.list_generated(|| format!("_{:08X}", label.number))?;
        self.asm.symbols.begin_stretch();
        self.asm.place(label.id)
    }

    fn target(&mut self, label: Label) -> Part {
        let text = if self.asm.engine.listing.is_some() {
            format!("_{:08X}", label.number)
        } else {
            String::new()
        };
        Part {
            written: Written::new(Mode::AbsoluteLong, self.asm.reference(label.id)),
            text: text.into(),
        }
    }

    fn compare(&mut self, term: &Term) -> Result<()> {
        let Some([source, destination]) = &term.compared else { return Ok(()) };
        self.generate(Op::Cmp.into(), term.size, &[source, destination])
    }

    fn branch(&mut self, condition: Condition, extent: Option<Size>, label: Label) -> Result<()> {
        let target = self.target(label);
        self.generate(Mnemonic::branch(condition), extent, &[&target])
    }

    fn generate(&mut self, mnemonic: Mnemonic, size: Option<Size>, parts: &[&Part]) -> Result<()> {
        self.asm.align_to_word()?;
        self.asm.engine.list_generated(|| {
            let suffix = size.map(|size| format!(".{}", size.letter())).unwrap_or_default();
            let operands: Vec<_> = parts.iter().map(|part| &*part.text).collect();
            format!("\t{}{suffix} {}", mnemonic.name(), operands.join(","))
        })?;
        let written = [parts[0].written, parts[parts.len() - 1].written];
        self.asm.generate(mnemonic, size, &written[..parts.len()])
    }
}

fn statement_size(head: &Head) -> Result<Option<Size>> {
    head.suffix.map(|_| head.data_size()).transpose()
}

fn checked_extent(size: Result<Option<Size>>, columns: Columns) -> Result<Option<Size>> {
    match size? {
        Some(Size::Word | Size::Byte) => {
            Err(Problem::error("the branches here can be .S for short or .L for long").at(columns))
        }
        size => Ok(size),
    }
}

/// Takes a keyword, if it is next. Gives its size, if it has one.
fn keyword(cursor: &mut Cursor, word: &str) -> Result<Option<Option<Size>>> {
    let mut after = *cursor;
    let operation = after.word();
    if !operation.is(word) {
        return Ok(None);
    }
    let head =
        Head { label: None, colons: 0, operation, suffix: after.eat(b'.').then(|| after.word()) };
    *cursor = after.after_space();
    head.size().map(Some)
}

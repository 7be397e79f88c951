//! Dispatches directives, and carries out those that need no module of their own.

use super::conditions::{self, condition_value};
use super::words::{self, Directive};
use super::{Devpac, optimise, unsupported};
use crate::encode::m68000::Size;
use crate::engine::{Problem, Result, Shown};
use crate::motorola::{Bracket, Check, Cursor, Expr, Flow, Frame, Head};
use crate::{MapKind, Severity};

/// The control registers of later processors, which start-up code reads after testing for one.
const CONTROL_REGISTERS: [(&str, u16); 8] = [
    ("sfc", 0),
    ("dfc", 1),
    ("cacr", 2),
    ("usp", 0x800),
    ("vbr", 0x801),
    ("caar", 0x802),
    ("msp", 0x803),
    ("isp", 0x804),
];

impl Devpac<'_, '_> {
    pub(super) fn directive(
        &mut self,
        directive: Directive,
        head: &Head,
        cursor: &mut Cursor,
        frame: &mut Frame,
    ) -> Result<()> {
        match directive {
            // These give the label a meaning or a place of their own.
            Directive::Name(_)
            | Directive::Place(_)
            | Directive::Macro
            | Directive::Iif
            | Directive::Ds => {}
            _ => self.label(head)?,
        }
        match directive {
            Directive::Name(naming) => return self.naming(naming, head, cursor),
            Directive::Place(placing) => return self.placing(placing, head, cursor),
            Directive::If(test) => {
                let holds = self.test(test, cursor);
                return self.asm.open_condition(holds, frame, conditions::role);
            }
            Directive::Else => return self.asm.branch(|_| Ok(true), frame, conditions::role),
            Directive::Elif => {
                return self.asm.branch(
                    |asm| Ok(condition_value(asm, cursor)? != 0),
                    frame,
                    conditions::role,
                );
            }
            Directive::Endc if self.asm.close_condition() => {}
            Directive::Endc => return Err(Problem::warning("there is no open IF for this")),
            Directive::Iif => return self.inline_condition(head, cursor, frame),
            Directive::Dc(size) => {
                let size = size.map_or_else(|| head.data_size(), Ok)?;
                self.check_alignment(size);
                return self.asm.constants(cursor, size);
            }
            Directive::Dr => return self.asm.distances(cursor, head.data_size()?),
            Directive::Ds => return self.space(head, cursor),
            Directive::Dcb => {
                let count = self.asm.expression(cursor)?;
                return self.block(count, head.data_size()?, cursor, MapKind::Data);
            }
            Directive::Include => return self.include_source(cursor),
            Directive::Incbin => return self.include_binary(cursor),
            Directive::Inciff(part) => return self.include_picture(part, cursor),
            Directive::Extern => return self.external_file(head, cursor),
            Directive::Load => return self.load(cursor),
            Directive::Incdir => return self.add_include_folders(cursor),
            Directive::Macro => {
                cursor.eat(b'<');
                let name = head.label.map_or_else(|| self.asm.expect_name(cursor), Ok);

                return self.asm.take_macro(name, frame);
            }
            Directive::Mexit => return self.asm.exit_macro(frame),
            Directive::Rept => return self.repeat(cursor, frame),
            Directive::Rem => {
                let role = |word: &str| {
                    (words::directive(word) == Some(Directive::Closer("REM")))
                        .then_some(Bracket::Close)
                };
                self.asm.take_block(frame, "EREM", role)?;
            }
            Directive::Closer(opener) => {
                return Err(Problem::error(format!("there is no {opener} for this")));
            }
            Directive::End => return self.end(cursor),
            Directive::Fail => {
                let text = cursor.rest().trim().trim_matches(['"', '\'', '`']);
                return Err(Problem::error(if text.is_empty() {
                    "FAIL was reached"
                } else {
                    text
                }));
            }
            Directive::Assert => {
                let (start, expr) = (cursor.at, self.asm.expression(cursor)?);
                let test = cursor.since(start).text;
                let detail = if cursor.comma() {
                    cursor.rest().trim().trim_matches(['"', '\''])
                } else {
                    test
                };
                return self.asm.check_later(
                    expr,
                    Check::Assert(format!("this assertion does not hold: {detail}")),
                );
            }
            Directive::Print => return self.print(cursor),
            Directive::PrintValue => return self.print_values(cursor),
            Directive::Opt => self.options(cursor),
            Directive::List(on) => self.asm.engine.list(on),
            Directive::Basereg => {
                let base = self.asm.expression(cursor)?;
                cursor.expect(b',')?;
                self.asm.bases[self.address_register(cursor)?] = Some(base);
            }
            Directive::Endb => self.asm.bases[self.address_register(cursor)?] = None,
            Directive::Near if cursor.word().is("code") => {}
            Directive::Near => {
                return Err(unsupported(
                    "the small-data model",
                    "use BASEREG, with a label of your own as the base",
                ));
            }
            Directive::Movec => return self.move_control(cursor),
            Directive::Jumpptr => {
                let start = self.asm.last_expression(cursor)?;
                self.sections.entry = Some(start);
                return self.asm.set_start(start);
            }
            Directive::Auto => {
                let problem =
                    Problem::warning("AUTO runs commands of the AsmOne editor, and is ignored");
                return Err(problem.help("if it fills a table, put the table in the source"));
            }
            Directive::Ignored => {}
        }
        Ok(())
    }

    fn inline_condition(
        &mut self,
        head: &Head,
        cursor: &mut Cursor,
        frame: &mut Frame,
    ) -> Result<()> {
        let (mut head, cursor) = (*head, &mut { *cursor });
        while words::directive(head.operation.text) == Some(Directive::Iif) {
            let expr = self.asm.expression(cursor)?;
            if self.asm.value_now(expr)?.number == 0 {
                return self.label(&head);
            }
            cursor.skip_space();
            head.read_operation(cursor, &super::RULES)?;
        }
        if head.operation.is_empty() {
            self.label(&head)
        } else {
            self.operation(&head, cursor, frame)
        }
    }

    /// Devpac moves words to an even address and vasm does not, so the source should say.
    pub(super) fn check_alignment(&mut self, size: Size) {
        if size != Size::Byte
            && self.asm.areas.pc().number & 1 == 1
            && self.asm.areas.offset.is_none()
        {
            let problem = Problem::warning(
                "these words are at an odd address, where the 68000 cannot read them",
            );
            self.asm.engine.report(problem.help("put EVEN before them"));
        }
    }

    fn space(&mut self, head: &Head, cursor: &mut Cursor) -> Result<()> {
        let size = head.data_size()?;
        // `ds.w 0` has no purpose but to align.
        if size != Size::Byte && cursor.clone().field().text == "0" {
            self.asm.align_to_word()?;
        }
        self.label(head)?;
        let count = self.asm.expression(cursor)?;
        self.block(count, size, cursor, MapKind::Reserved)
    }

    /// The rest of a `DS` or `DCB`, after its count.
    pub(super) fn block(
        &mut self,
        count: Expr,
        size: Size,
        cursor: &mut Cursor,
        kind: MapKind,
    ) -> Result<()> {
        let fill = if cursor.comma() && !cursor.at_end() {
            self.asm.expression(cursor)?
        } else {
            Expr::number(0)
        };
        self.asm.end_operands(cursor)?;
        self.check_alignment(size);
        self.asm.block(count, size, Some(fill), kind)
    }

    /// What follows `END` is often prose, so only a label counts, and only where a program has a
    /// start address.
    fn end(&mut self, cursor: &mut Cursor) -> Result<()> {
        self.asm.flow = Flow::End;
        let Some(name) = self.asm.name(cursor) else { return Ok(()) };
        let Some(label) = self.asm.symbols.find(name.text) else { return Ok(()) };
        self.asm.note_use(label, name);
        let start = self.asm.reference(label);
        if self.asm.areas.is_relocatable() { Ok(()) } else { self.asm.set_start(start) }
    }

    fn print(&mut self, cursor: &mut Cursor) -> Result<()> {
        let mut message = String::new();
        while !cursor.at_end() {
            let mut after = *cursor;
            let expr = (!super::RULES.is_quote(cursor.peek()))
                .then(|| self.asm.expression(&mut after).ok())
                .flatten();
            match expr.and_then(|expr| self.asm.estimate(expr)) {
                Some(value) => {
                    message += &value.number.to_string();
                    *cursor = after;
                }
                None => message += cursor.text()?.text,
            }
            if !cursor.comma() {
                break;
            }
        }
        if message.is_empty() { Ok(()) } else { Err(Problem::new(Severity::Note, message)) }
    }

    fn print_values(&mut self, cursor: &mut Cursor) -> Result<()> {
        loop {
            let expr = self.asm.expression(cursor)?;
            self.asm.check_later(expr, Check::Print)?;
            if !cursor.comma() {
                return Ok(());
            }
        }
    }

    /// Options that change neither code nor warnings are ignored.
    fn options(&mut self, cursor: &mut Cursor) {
        loop {
            let option = cursor.field().text.to_ascii_lowercase();
            let on = !option.ends_with('-') && !option.starts_with("no");
            let name = option.trim_end_matches(['+', '-']).trim_start_matches("no");
            let chosen = optimise::named(name);
            self.asm.optimisations =
                if on { self.asm.optimisations | chosen } else { self.asm.optimisations & !chosen };
            if matches!(name, "w" | "warn") {
                self.asm.engine.reporter.show_warnings(on, self.asm.engine.at);
            }
            if !cursor.comma() {
                return;
            }
        }
    }

    fn address_register(&mut self, cursor: &mut Cursor) -> Result<usize> {
        let start = cursor.after_space();
        *cursor = start;
        let number = self.asm.register(cursor).and_then(|register| register.checked_sub(8));
        number.map(usize::from).ok_or_else(|| start.expected("an address register"))
    }

    fn move_control(&mut self, cursor: &mut Cursor) -> Result<()> {
        let source = self.asm.register(cursor).filter(|_| cursor.spaced_comma());
        let (start, name) = (*cursor, cursor.word());
        let control = CONTROL_REGISTERS.iter().find(|(known, _)| name.is(known));
        let &(_, control) =
            control.ok_or_else(|| start.expected("a control register such as VBR"))?;
        let register =
            source.or_else(|| cursor.spaced_comma().then(|| self.asm.register(cursor))?);
        let register = register.ok_or_else(|| cursor.expected("a data or address register"))?;
        let words = [0x4E7A | u16::from(source.is_some()), u16::from(register) << 12 | control];
        self.asm.align_to_word()?;
        self.asm.engine.show(Shown::Instruction { long_words: 0 });
        self.asm.code(words.map(u16::to_be_bytes).as_flattened())
    }
}

//! Directives, conditional assembly included.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::path::PathBuf;

use super::{Easy68k, OPERATIONS, Operation, section};
use crate::encode::m68000::Size;
use crate::engine::{Problem, Result, Shown, excerpt};
use crate::motorola::{
    Bracket, Cursor, Expr, Flow, Frame, Head, Language, State, Value, Word, is_space,
};
use crate::{FileId, MapKind, MemoryKind, MemoryRange, SymbolKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Directive {
    Dc,
    Dcb,
    Ds,
    End,
    Endc,
    Endm,
    Equ,
    Fail,
    If(Test),
    Incbin,
    Include,
    List(bool),
    Macro,
    Memory,
    Mexit,
    Offset,
    Opt,
    Org,
    Page,
    Reg,
    Section,
    Set,
    Simhalt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Is(Ordering),
    IsNot(Ordering),
    SameText(bool),
    Argument,
}

pub const DIRECTIVES: &[(&str, Directive)] = &[
    ("dc", Directive::Dc),
    ("dcb", Directive::Dcb),
    ("ds", Directive::Ds),
    ("end", Directive::End),
    ("endc", Directive::Endc),
    ("endm", Directive::Endm),
    ("equ", Directive::Equ),
    ("fail", Directive::Fail),
    ("ifarg", Directive::If(Test::Argument)),
    ("ifc", Directive::If(Test::SameText(true))),
    ("ifeq", Directive::If(Test::Is(Equal))),
    ("ifge", Directive::If(Test::IsNot(Less))),
    ("ifgt", Directive::If(Test::Is(Greater))),
    ("ifle", Directive::If(Test::IsNot(Greater))),
    ("iflt", Directive::If(Test::Is(Less))),
    ("ifnc", Directive::If(Test::SameText(false))),
    ("ifne", Directive::If(Test::IsNot(Equal))),
    ("incbin", Directive::Incbin),
    ("include", Directive::Include),
    ("list", Directive::List(true)),
    ("macro", Directive::Macro),
    ("memory", Directive::Memory),
    ("mexit", Directive::Mexit),
    ("nolist", Directive::List(false)),
    ("offset", Directive::Offset),
    ("opt", Directive::Opt),
    ("org", Directive::Org),
    ("page", Directive::Page),
    ("reg", Directive::Reg),
    ("section", Directive::Section),
    ("set", Directive::Set),
    ("simhalt", Directive::Simhalt),
];

/// Where EASy68K's template for a new file puts the program.
const USUAL_ORIGIN: i32 = 0x1000;
const LAST_ADDRESS: u32 = 0xFF_FFFF;

fn condition_role(word: &str) -> Option<Bracket> {
    match OPERATIONS.get(word)? {
        Operation::Directive(Directive::If(_)) => Some(Bracket::Open),
        Operation::Directive(Directive::Endc) => Some(Bracket::Close),
        _ => None,
    }
}

impl Easy68k<'_, '_> {
    pub(super) fn directive(
        &mut self,
        directive: Directive,
        head: &Head,
        cursor: &mut Cursor,
        frame: &mut Frame,
    ) -> Result<()> {
        self.check_head(directive, head);
        match directive {
            Directive::Dc | Directive::Dcb | Directive::Ds => self.data(directive, head, cursor),
            Directive::Equ | Directive::Set => {
                let kind = if directive == Directive::Equ {
                    SymbolKind::Constant
                } else {
                    SymbolKind::Variable
                };
                let (name, value) = (head.required_label()?, self.asm.last_expression(cursor));
                self.asm.define_value(name, kind, value)
            }
            Directive::Reg => {
                let (name, start) = (head.required_label()?, *cursor);
                let mask = self
                    .asm
                    .register_list(cursor)
                    .ok_or_else(|| start.expected("a register list such as D0-D3/A1"))?;
                self.asm.define_registers(name, State::Registers(mask))?;
                if cursor.peek() == b',' {
                    let problem =
                        Problem::warning("the list ends at this comma, and the rest is ignored");
                    let mut rest = *cursor;
                    while rest.comma() && self.asm.register_list(&mut rest).is_some() {}
                    let lost = rest.since(cursor.at);
                    let joined: String = lost.text.replace(',', "/").split_whitespace().collect();
                    let mut problem = problem.help("registers are joined with `/`");
                    if !joined.ends_with('/') {
                        problem = problem.fix("Join them with /", lost.columns, joined);
                    }
                    return Err(problem.at(cursor.take_while(|byte| !is_space(byte)).columns));
                }
                cursor.expect_end()
            }
            Directive::Org => self.origin(cursor).and(self.label(head)),
            Directive::Section => self.section(head, cursor),
            Directive::Offset => {
                self.asm.areas.offset = Some(self.asm.last_number(cursor)? as u32);
                Ok(())
            }
            Directive::End => self.end(cursor),
            Directive::Include => self.label(head).and_then(|()| self.include_source(cursor)),
            Directive::Incbin => {
                self.label(head)?;
                let (name, path) = self.locate(cursor)?;
                let bytes = self
                    .asm
                    .engine
                    .sources
                    .open_binary(&path)
                    .map_err(|problem| problem.at(name.columns))?;
                self.asm.binary(bytes.clone(), 0..bytes.len())
            }
            Directive::Simhalt => {
                self.aligned_label(head)?;
                self.asm.engine.show(Shown::Instruction { long_words: 0 });
                self.asm.code(&[0xFF; 4])
            }
            Directive::If(test) => {
                let holds = self.test(test, cursor, frame);
                self.asm.open_condition(holds, frame, condition_role)
            }
            Directive::Endc => {
                self.asm.close_condition();
                Ok(())
            }
            Directive::Macro => self.asm.take_macro(head.required_label(), frame),
            Directive::Endm => Err(Problem::error("there is no MACRO for this ENDM")),
            Directive::Mexit => self.asm.exit_macro(frame),
            Directive::Fail => {
                self.label(head)?;
                let text = cursor.rest().trim();
                Err(Problem::error(if text.is_empty() { "FAIL was reached" } else { text }))
            }
            Directive::Memory => self.memory(cursor),
            Directive::Opt => self.options(cursor),
            Directive::List(on) => {
                self.asm.engine.list(on);
                Ok(())
            }
            Directive::Page => Ok(()),
        }
    }

    /// Reports a label or size that the directive cannot have.
    fn check_head(&mut self, directive: Directive, head: &Head) {
        use Directive::*;
        let name = || head.operation.text.to_ascii_uppercase();
        if let (Some(label), End | Endc | If(_) | Memory | Mexit | Offset | Opt | Page) =
            (head.label, directive)
        {
            let problem = Problem::error(format!("{} cannot have a label", name()));
            self.asm
                .engine
                .report(problem.help("put the label on a line of its own").at(label.columns));
        }
        if head.suffix.is_some() && !matches!(directive, Dc | Dcb | Ds) {
            self.asm
                .engine
                .report(Problem::error(format!("{} takes no size", name())).at(head.columns()));
        }
    }

    fn data(&mut self, directive: Directive, head: &Head, cursor: &mut Cursor) -> Result<()> {
        let size = head.data_size();
        if matches!(size, Ok(Size::Byte)) { self.label(head) } else { self.aligned_label(head) }?;
        let size = size?;
        if directive == Directive::Dc {
            return self.asm.constants(cursor, size);
        }
        let count = self.asm.number(cursor)?;
        if directive == Directive::Ds {
            self.asm.end_operands(cursor)?;
            return self.asm.block(Expr::number(count), size, None, MapKind::Reserved);
        }
        if !cursor.spaced_comma() {
            return Err(cursor.expected("a comma and the value to fill the block with"));
        }
        let fill = self.asm.last_expression(cursor)?;
        let end = i64::from(self.asm.areas.position()) + i64::from(count) * i64::from(size.bytes());
        if end > i64::from(LAST_ADDRESS) + 1 {
            return Err(Problem::error(format!(
                "this block runs past the last address, ${LAST_ADDRESS:X}"
            )));
        }
        self.asm.block(Expr::number(count), size, Some(fill), MapKind::Data)
    }

    fn origin(&mut self, cursor: &mut Cursor) -> Result<()> {
        self.asm.areas.offset = None;
        let expr = self.asm.last_expression(cursor)?;
        let value = self.asm.value_now(expr)?;
        if self.asm.areas.is_relocatable() {
            // The Amiga's system lives at the usual origin, so a source cannot mean that address.
            // `ORG *` only ends an OFFSET.
            if value == Value::plain(USUAL_ORIGIN) && self.asm.is_empty() {
                self.asm.engine.output.program.origin = Some(USUAL_ORIGIN as u32);
            } else if value != self.asm.areas.pc() {
                self.asm.flow = Flow::RestartAbsolute;
            }
            return Ok(());
        }
        let address = value.number.wrapping_add(value.number & 1);
        if address != value.number {
            self.asm
                .engine
                .report(Problem::warning(format!("this address is odd, so ${address:X} is used")));
        }
        self.asm.set_origin(Expr::number(address))
    }

    fn section(&mut self, head: &Head, cursor: &mut Cursor) -> Result<()> {
        if cursor.at_end() {
            let current = self.asm.areas.area().name.parse().unwrap_or(0);
            return self.asm.define_value(
                head.required_label()?,
                SymbolKind::Constant,
                Ok(Expr::number(current)),
            );
        }
        let number = self.asm.last_number(cursor)?;
        if !(0..16).contains(&number) {
            return Err(Problem::error(format!(
                "sections are numbered from 0 to 15, but this is {number}"
            )));
        }
        let area = self.asm.areas.find_or_add(section(number))?;
        self.asm.switch_area(area)?;
        head.label.map_or(Ok(()), |label| {
            self.asm.define_value(label, SymbolKind::Constant, Ok(Expr::number(number)))
        })
    }

    fn end(&mut self, cursor: &mut Cursor) -> Result<()> {
        self.asm.flow = Flow::End;
        let start = if !cursor.at_end() {
            self.asm.last_expression(cursor)?
        } else if self.asm.areas.is_relocatable() {
            return Ok(());
        } else {
            let problem =
                Problem::warning("END names no start address, so the program starts at $1000");
            self.asm.engine.report(problem.help("give the label to start at: END START"));
            Expr::number(USUAL_ORIGIN)
        };
        self.asm.set_start(start)
    }

    /// Names are relative to the main file, even in a nested include.
    fn locate<'t>(&mut self, cursor: &mut Cursor<'t>) -> Result<(Word<'t>, PathBuf)> {
        let name = match cursor.peek() {
            b'\'' | b'"' => cursor.quoted()?,
            _ => cursor.take_while(|byte| !is_space(byte) && byte != b';'),
        };
        if name.is_empty() {
            return Err(cursor.expected("the name of a file"));
        }
        let sources = &mut self.asm.engine.sources;
        let found = sources.locate(name.text, &[FileId::MAIN, self.asm.engine.at.line.file]);
        let path = found.and_then(|path| path.ok_or_else(|| sources.not_found(name.text)));
        Ok((name, path.map_err(|problem| problem.at(name.columns))?))
    }

    fn include_source(&mut self, cursor: &mut Cursor) -> Result<()> {
        let (name, path) = self.locate(cursor)?;
        let file =
            self.asm.engine.sources.open(&path).map_err(|problem| problem.at(name.columns))?;
        self.include(file, name.text)?;
        self.asm.engine.list_extra("-------------------- end include --------------------")
    }

    fn test(&mut self, test: Test, cursor: &mut Cursor, frame: &Frame) -> Result<bool> {
        Ok(match test {
            Test::Is(ordering) => self.asm.last_number(cursor)?.cmp(&0) == ordering,
            Test::IsNot(ordering) => self.asm.last_number(cursor)?.cmp(&0) != ordering,
            Test::SameText(wanted) => {
                let first = compared_text(cursor);
                let second = if cursor.spaced_comma() { compared_text(cursor) } else { "" };
                first.eq_ignore_ascii_case(second) == wanted
            }
            Test::Argument => {
                let call = frame
                    .call
                    .ok_or_else(|| Problem::error("IFARG can be used only in a macro"))?;
                !call.argument(self.asm.last_number(cursor)? as usize).is_empty()
            }
        })
    }

    fn memory(&mut self, cursor: &mut Cursor) -> Result<()> {
        let (start, word) = (*cursor, cursor.word());
        let kind = MemoryKind::ALL.into_iter().find(|kind| word.is(kind.name()));
        let kind = kind.ok_or_else(|| start.expected("ROM, READ, PROTECTED or INVALID"))?;
        cursor.skip_space();
        let first = self.asm.number(cursor)? as u32 & LAST_ADDRESS;
        if !cursor.spaced_comma() {
            return Err(cursor.expected("a comma and the last address"));
        }
        let last = self.asm.last_number(cursor)? as u32 & LAST_ADDRESS;
        let map = &mut self.asm.engine.output.program.memory_map;
        map.retain(|range| range.kind != kind);
        map.push(MemoryRange { kind, first, last });
        map.sort_by_key(|range| range.kind);
        Ok(())
    }

    fn options(&mut self, cursor: &mut Cursor) -> Result<()> {
        loop {
            let (word, engine) = (cursor.word(), &mut self.asm.engine);
            let name = word.text.to_ascii_lowercase();
            let (on, option) =
                name.strip_prefix("no").map_or((true, &*name), |option| (false, option));
            match (option, &mut engine.listing) {
                ("mex", Some(listing)) => listing.macro_expansions = on,
                ("sex", Some(listing)) => listing.structure_expansions = on,
                ("cex", Some(listing)) => listing.all_constants = on,
                ("mex" | "sex" | "cex", None) => {}
                ("war", _) => engine.reporter.show_warnings(on, engine.at),
                ("cre", _) if on => {}
                ("bit", _) if on => {
                    engine.output.program.simulator.bit_fields = true;
                    engine.list_extra("*[sim68k]bitfield")?;
                }
                _ => {
                    return Err(Problem::error(format!(
                        "`{}` is not an option",
                        excerpt(word.text)
                    ))
                    .help("the options are (NO)MEX, (NO)SEX, (NO)CEX, (NO)WAR, CRE and BIT")
                    .at(word.columns));
                }
            }
            if !cursor.spaced_comma() {
                return cursor.expect_end();
            }
        }
    }
}

/// An operand of `IFC`. Its quotes are part of it, unless there is nothing between them.
fn compared_text<'t>(cursor: &mut Cursor<'t>) -> &'t str {
    let start = cursor.at;
    while !cursor.at_operand_end() {
        if cursor.peek() != b'\'' || cursor.quoted().is_err() {
            cursor.skip_while(|byte| !matches!(byte, b'\'' | b',' | b';') && !is_space(byte));
        }
    }
    Some(cursor.since(start).text).filter(|&text| text != "''").unwrap_or("")
}

//! Directives that define symbols, share them between modules, or change their scope.

use super::Devpac;
use super::words::{Counter, Naming};
use crate::SymbolKind;
use crate::encode::m68000::Size;
use crate::engine::{Problem, Result};
use crate::motorola::{Binary, Cursor, Expr, Head, State, SymbolId};

impl Devpac<'_, '_> {
    pub(super) fn naming(
        &mut self,
        naming: Naming,
        head: &Head,
        cursor: &mut Cursor,
    ) -> Result<()> {
        if !matches!(naming, Naming::Value(_) | Naming::Equr | Naming::Reg | Naming::Field(_)) {
            self.label(head)?;
        }
        match naming {
            Naming::Value(kind) => {
                let (name, value) = (head.required_label()?, self.asm.spaced_expression(cursor));
                self.asm.define_value(name, kind, value)?;
            }
            Naming::Equr => {
                let register = self
                    .asm
                    .register(cursor)
                    .ok_or_else(|| cursor.expected("a data or address register"))?;
                self.asm.define_registers(head.required_label()?, State::Register(register))?;
            }
            Naming::Reg => {
                let start = *cursor;
                let mask = if cursor.at_end() { Some(0) } else { self.asm.register_list(cursor) };
                let mask =
                    mask.ok_or_else(|| start.expected("a register list such as d0-d3/a1"))?;
                self.asm.define_registers(head.required_label()?, State::Registers(mask))?;
            }
            Naming::Field(counter) => self.field(counter, head, cursor)?,
            Naming::Reset(counter) => _ = self.replace(self.counter(counter), Expr::number(0)),
            Naming::Set(counter) => {
                let value = self.asm.last_expression(cursor)?;
                self.replace(self.counter(counter), value);
            }
            Naming::Rseven => {
                self.advance(Counter::Structure, Binary::Add, Expr::number(1))?;
                self.advance(Counter::Structure, Binary::And, Expr::number(-2))?;
            }
            Naming::Cargs => self.stack_arguments(cursor)?,
            Naming::Share => self.share(cursor)?,
            Naming::Inline | Naming::Local => {
                let inner = self.asm.symbols.unnamed();
                let outer = std::mem::replace(&mut self.asm.symbols.scope, inner);
                self.module.outer_scopes.extend((naming == Naming::Inline).then_some(outer));
            }
            Naming::Einline => {
                self.asm.symbols.scope = self
                    .module
                    .outer_scopes
                    .pop()
                    .ok_or_else(|| Problem::error("there is no INLINE for this"))?;
            }
        }
        Ok(())
    }

    fn counter(&self, counter: Counter) -> SymbolId {
        match counter {
            Counter::Structure => self.module.structure_offset,
            Counter::Frame => self.module.frame_offset,
        }
    }

    /// Gives the counter's value before and after.
    fn advance(
        &mut self,
        counter: Counter,
        operator: Binary,
        amount: Expr,
    ) -> Result<(Expr, Expr)> {
        let before = self.asm.reference(self.counter(counter));
        let after = self.asm.combine(before, operator, amount)?;
        self.replace(self.counter(counter), after);
        Ok((before, after))
    }

    /// `RS`, `SO` or `FO`. A stack frame grows downwards.
    fn field(&mut self, counter: Counter, head: &Head, cursor: &mut Cursor) -> Result<()> {
        let size = head.data_size()?;
        let count =
            if cursor.at_end() { Expr::number(0) } else { self.asm.last_expression(cursor)? };
        let len = self.asm.combine(count, Binary::Multiply, Expr::number(size.bytes() as i32))?;
        let offset = match counter {
            Counter::Structure => self.advance(counter, Binary::Add, len)?.0,
            Counter::Frame => self.advance(counter, Binary::Subtract, len)?.1,
        };
        if size != Size::Byte
            && count != Expr::number(0)
            && offset.settled().is_some_and(|offset| offset.number & 1 == 1)
        {
            let problem = Problem::warning(
                "this field is at an odd offset, where the 68000 cannot read words",
            );
            self.asm.engine.report(problem.help("put RSEVEN or a spare byte before it"));
        }
        head.label
            .map_or(Ok(()), |name| self.asm.define_value(name, SymbolKind::Constant, Ok(offset)))
    }

    /// `CARGS`: the offsets of a subroutine's arguments on the stack.
    fn stack_arguments(&mut self, cursor: &mut Cursor) -> Result<()> {
        let mut offset = 4;
        if cursor.eat(b'#') {
            offset = self.asm.number(cursor)?;
            cursor.expect(b',')?;
        }
        loop {
            let name = self.asm.expect_name(cursor)?;
            self.asm.define_value(name, SymbolKind::Constant, Ok(Expr::number(offset)))?;
            offset =
                offset.wrapping_add(if cursor.eat(b'.') && cursor.word().is("l") { 4 } else { 2 });
            if !cursor.comma() {
                return cursor.expect_end();
            }
        }
    }

    /// `XDEF` or `XREF`. As in vasm, both export a symbol that this module defines, and any
    /// undefined symbol is sought in the other modules.
    fn share(&mut self, cursor: &mut Cursor) -> Result<()> {
        loop {
            let name = self.asm.expect_name(cursor)?;
            let id = self.asm.symbols.intern(name.text);
            self.asm.note_use(id, name);
            self.asm.symbols.export(id);
            if !cursor.comma() {
                return cursor.expect_end();
            }
        }
    }
}

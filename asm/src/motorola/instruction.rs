//! From an instruction's text to its code, now or once its values are known.

use super::Assembler;
use super::cursor::Cursor;
use super::formulas::Expr;
use super::head::Head;
use super::items::Content;
use super::operand::Written;
use super::statement::{Draft, Statement, Warning};
use super::value::Value;
use crate::encode::m68000::{
    Code, Instruction, Mnemonic, Mode, Op, Size, Strictness, check, operand_counts,
};
use crate::engine::{Columns, Problem, Result, Shown};

impl Assembler<'_, '_> {
    /// Reads the operands of an instruction and assembles it.
    pub fn instruction(
        &mut self,
        mnemonic: Mnemonic,
        head: &Head,
        cursor: &mut Cursor,
    ) -> Result<()> {
        let size = head.size()?;
        if size.is_none() && head.suffix.is_some() {
            self.engine.report(
                Problem::warning("no size follows this dot, so the usual one is taken")
                    .at(head.columns()),
            );
        }
        let (least, most) = operand_counts(mnemonic.op).into_inner();
        let mut operands = [Written::new(Mode::DataRegister, Expr::number(0)); 2];
        let (mut count, mut bit_field) = (0, 0);
        while count < most {
            let is_missing = if count == 0 { cursor.at_end() } else { !cursor.spaced_comma() };
            if is_missing && count < least {
                return Err(missing_operand(mnemonic, count, least, cursor));
            } else if is_missing {
                break;
            }
            operands[count] = self.operand(cursor)?;
            if mnemonic.op.bit_field_operand() == Some(count) {
                bit_field = self.bit_field(cursor)?;
            }
            count += 1;
        }
        // EASy68K overlooks a comma after a register list.
        if mnemonic.op == Op::Movem
            && cursor.peek() == b','
            && (Cursor { at: cursor.at + 1, ..*cursor }).at_end()
        {
            cursor.at += 1;
        }
        if most > 0 && cursor.peek() == b',' {
            let message = format!(
                "{} takes only {}",
                mnemonic.name(),
                ["one operand", "two operands"][most - 1]
            );
            return Err(Problem::error(message).at(Columns::new(cursor.at, cursor.at + 1)));
        }
        if let Some(last) = operands[..count].last() {
            // Nobody multiplies an address or the number of a trap.
            let is_comment = cursor.after_space().peek() == b'*'
                && (last.mode() == Mode::AbsoluteLong || mnemonic.op == Op::Trap);
            let ends_with_value =
                matches!(last.mode(), Mode::AbsoluteLong | Mode::Immediate) && !is_comment;
            if ends_with_value { self.end_operands(cursor) } else { cursor.expect_end() }?;
        }
        let size = size.filter(|&size| !self.ignores_size(mnemonic.op, size, &operands));
        self.assemble(mnemonic, size, &operands[..count], bit_field)
            .map_err(|problem| problem.at(head.columns()))
    }

    /// Assembles an instruction that a statement stands for.
    pub fn generate(
        &mut self,
        mnemonic: Mnemonic,
        size: Option<Size>,
        operands: &[Written],
    ) -> Result<()> {
        self.assemble(mnemonic, size, operands, 0)
    }

    /// Checks an instruction without assembling it.
    pub fn check(
        &self,
        mnemonic: Mnemonic,
        size: Option<Size>,
        operands: &[Written],
    ) -> Result<()> {
        self.checked(mnemonic, size, operands, 0).map(drop)
    }

    fn ignores_size(&self, op: Op, size: Size, operands: &[Written; 2]) -> bool {
        use Op::*;
        let is_harmless = match op {
            Btst | Bset | Bclr | Bchg | Moveq | Lea | Pea | Exg | Swap | Scc => true,
            Jmp | Jsr | Dbcc | Stop | Trap | Unlk => true,
            Link => size == Size::Word,
            _ => size != Size::Long && operands[1].mode() == Mode::Ccr,
        };
        op.bit_field_operand().is_some()
            || (is_harmless && self.rules.strictness == Strictness::Lenient)
    }

    #[inline]
    fn checked(
        &self,
        mnemonic: Mnemonic,
        size: Option<Size>,
        given: &[Written],
        bit_field: u16,
    ) -> Result<Statement> {
        let absent = Written::new(Mode::DataRegister, Expr::number(0));
        let both = [0, 1].map(|index| given.get(index).unwrap_or(&absent));
        let operands = both.map(|written| written.operand);
        let mut instruction =
            Instruction { mnemonic, size, bit_field, count: given.len() as u8, operands };
        let columns = both.map(|written| written.columns);
        check(&mut instruction, self.rules.strictness, columns)?;
        let (exprs, forced) =
            (both.map(|written| written.expr), both.map(|written| written.forced));
        Ok(Statement {
            instruction,
            exprs,
            forced,
            columns,
            optimisations: self.optimisations,
            growths: 0,
        })
    }

    #[inline]
    fn assemble(
        &mut self,
        mnemonic: Mnemonic,
        size: Option<Size>,
        given: &[Written],
        bit_field: u16,
    ) -> Result<()> {
        let statement = self.checked(mnemonic, size, given, bit_field)?;
        let pc = self.areas.pc();

        let pc_may_move = self.rules.relaxes || pc.is_floating();
        let values = statement.exprs.map(Expr::settled);
        if values.iter().all(Option::is_some)
            && !(pc_may_move && statement.pc_relative_target().is_some())
        {
            let code = self.final_code(&statement, values, pc, None);
            return self.code(code.bytes());
        }
        let size = self.trial_size(&statement, pc, None);
        self.items.statements.push(statement);
        self.engine.budget.spend(size_of::<Statement>())?;
        self.push(Content::Instruction(self.items.statements.len() as u32 - 1), size)
    }

    /// The size that a statement would have with the symbols' present values.
    pub(super) fn trial_size(
        &mut self,
        statement: &Statement,
        pc: Value,
        size: Option<u32>,
    ) -> u32 {
        let values = statement.exprs.map(|expr| self.estimate(expr));
        self.encode(statement, values, pc, size).0.bytes().len() as u32
    }

    /// The code of a statement that had to wait. There is none if a value is still missing.
    pub(super) fn resolved_code(
        &mut self,
        statement: &Statement,
        pc: Value,
        size: u32,
    ) -> Result<Code> {
        let mut value = |index: usize| {
            self.resolve(statement.exprs[index])
                .map_err(|problem| problem.at(statement.columns[index]))
        };
        let values = [Some(value(0)?), Some(value(1)?)];
        Ok(self.final_code(statement, values, pc, Some(size)))
    }

    #[inline]
    fn final_code(
        &mut self,
        statement: &Statement,
        values: [Option<Value>; 2],
        pc: Value,
        size: Option<u32>,
    ) -> Code {
        let (mut code, warning) = self.encode(statement, values, pc, size);
        if let Some((operand, fault)) = code.fault.take() {
            self.engine.report(Problem::from(fault).at(statement.columns[operand]));
        } else if let Some((operand, message, help)) = warning {
            self.engine.report(Problem::warning(message).help(help).at(statement.columns[operand]));
        }
        self.engine.show(Shown::Instruction { long_words: code.long_words });
        code
    }

    #[inline]
    fn encode(
        &self,
        statement: &Statement,
        values: [Option<Value>; 2],
        pc: Value,
        size: Option<u32>,
    ) -> (Code, Option<Warning>) {
        let mut draft = Draft {
            instruction: statement.instruction,
            values,
            known: statement.exprs.map(|expr| matches!(expr, Expr::Known(_))),
            forced: statement.forced,
            pc,
            size,
            optimisations: statement.optimisations,
            removed: false,
            second: None,
            warning: None,
        };
        for (operand, value) in draft.instruction.operands.iter_mut().zip(values) {
            operand.value = value.unwrap_or_default().address();
        }
        (self.rules.select)(&mut draft);
        let mut code = Code::default();
        if !draft.removed {
            code.push(&draft.instruction, pc.address());
        }
        if let Some(second) = &draft.second {
            code.push(second, pc.address());
        }
        (code, draft.warning)
    }

    /// `{offset:width}`, as the low twelve bits of the extension word.
    fn bit_field(&mut self, cursor: &mut Cursor) -> Result<u16> {
        cursor.skip_space();
        cursor
            .expect(b'{')
            .map_err(|problem| problem.help("a bit field is written {offset:width}"))?;
        let offset = self.bit_field_part(cursor, "offset", 0)?;
        cursor.expect(b':')?;
        let width = self.bit_field_part(cursor, "width", 1)?;
        cursor.expect(b'}')?;
        Ok(offset << 6 | width)
    }

    fn bit_field_part(&mut self, cursor: &mut Cursor, part: &str, least: i32) -> Result<u16> {
        cursor.skip_space();
        let start = cursor.at;
        let bits = match self.register(cursor) {
            Some(register) => (register < 8).then_some(0x20 | u16::from(register)),
            None => {
                cursor.eat(b'#');
                let number = self.number(cursor)?;
                (least..least + 32).contains(&number).then_some(number as u16 & 31)
            }
        };
        let columns = cursor.since(start).columns;
        cursor.skip_space();
        bits.ok_or_else(|| {
            Problem::error(format!(
                "a bit field's {part} is a data register, or from {least} to {}",
                least + 31
            ))
            .at(columns)
        })
    }
}

#[cold]
fn missing_operand(mnemonic: Mnemonic, given: usize, needed: usize, cursor: &Cursor) -> Problem {
    let needs = format!(
        "{} needs {}",
        mnemonic.name(),
        ["an operand", "two operands, with a comma between them"][needed - 1]
    );
    if given == 0 || matches!(cursor.after_space().peek(), 0 | b';') {
        Problem::error(needs)
    } else if cursor.at_space() {
        Problem::error(needs)
            .help("a space ends the operands, except beside the comma")
            .at(Columns::new(cursor.at, cursor.at + 1))
    } else {
        cursor.expected("a comma")
    }
}

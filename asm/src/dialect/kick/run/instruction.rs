//! Chooses an instruction's length and encodes it.

use super::super::mnemonics::{Mode, Operation};
use super::super::tree::{Instruction, Operand};
use super::super::value::{Unknown, Value};
use super::{Assembler, columns};
use crate::encode::mos6510::{self, Form, Problem as Fault};
use crate::engine::{Problem, Result};
use crate::{ItemFormat, MapKind, Span};

impl Assembler<'_, '_> {
    /// A plain operand whose value is itself an operand takes that one's mode.
    pub(super) fn operand(&mut self, operand: &Operand) -> Result<(Mode, Value)> {
        let Some(expression) = operand.value else { return Ok((operand.mode, Value::Number(0.0))) };
        self.evaluate_as(expression, |value| match value {
            Value::Operand(inner) if operand.mode == Mode::DIRECT => Ok((**inner).clone()),
            Value::Unknown(_) => Ok((operand.mode, value.clone())),
            _ => value.number().map(|_| (operand.mode, value.clone())),
        })
    }

    #[inline(never)]
    pub(super) fn instruction(&mut self, instruction: &Instruction, span: Span) -> Result<()> {
        let Instruction { operation, forced, label, ref operand, target } = *instruction;
        let address = self.segments.counter();
        if let Some(label) = label {
            let operand_address = self.address().map(|opcode| f64::from(opcode) + 1.0);
            self.define(label, operand_address)?;
        }
        let (mode, value) = self.operand(operand)?;
        let Mode { mut form, width } = forced.map_or(mode, |suffix| mode.with_suffix(suffix));
        let target = target.map(|target| self.number(target)).transpose()?;
        if target.is_some() {
            form = Form::Pair;
        }
        let is_relative = operation.is_branch() || form == Form::Pair;
        let is_known =
            !value.is_unknown() && target != Some(None) && (address.is_some() || !is_relative);
        if !is_known {
            self.wait_for_bytes();
        }
        let forced = width.filter(|_| !is_relative);
        let width = forced.or_else(|| self.choose_width(operation, form, &value));
        // A value that is too large is cut, with no word.
        let mask = if width == Some(1) && !is_relative { 0xFF } else { 0xFFFF };
        let operands = [value.as_number(), target.flatten()].map(|number| mos6510::Operand {
            value: number.filter(|_| is_known).map(|number| number as i64 & mask),
            ..Default::default()
        });
        let instruction = mos6510::Instruction {
            mnemonic: operation.mnemonic(form),
            form,
            postfix: width,
            address: address.unwrap_or(0) as u16,
            registers: Default::default(),
        };
        let encoded = operation.processor.instructions().encode(&instruction, operands);
        let mut bytes = encoded.bytes.to_le_bytes();
        bytes[0] = operation.twin_opcode.filter(|_| form == Form::Immediate).unwrap_or(bytes[0]);
        self.store(&bytes[..encoded.len.into()], MapKind::Code, ItemFormat::BYTES)?;

        let could_be_shorter = forced.is_none()
            && width == Some(2)
            && value.as_number().is_some_and(|number| (0.0..256.0).contains(&number))
            && operation.opcode(form, 1).is_some();
        match encoded.problem.or(could_be_shorter.then_some(Fault::Oversized)) {
            Some(Fault::Postfix(2)) if forced.is_none() => {
                Err(Problem::error("this instruction needs an address in the zero page")
                    .help("if it is one, define it earlier or add `.zp` to the mnemonic"))
            }
            Some(fault) if fault.is_warning() => {
                self.engine().report(Problem::warning(fault.to_string()).at(columns(span)));
                Ok(())
            }
            Some(fault) => Err(Problem::error(fault.to_string())),
            None => Ok(()),
        }
    }

    /// The length of the operand in bytes, or `None` if there is no operand.
    fn choose_width(&mut self, operation: Operation, form: Form, value: &Value) -> Option<u8> {
        let is_offered = |width| operation.opcode(form, width).is_some();
        if !matches!(form, Form::Direct | Form::X | Form::Y) || operation.is_branch() {
            return [1, 2].into_iter().find(|&width| is_offered(width));
        }
        if self.next_width == self.widths.len() {
            let is_zero_page = match value {
                Value::Unknown(Unknown { is_zero_page, .. }) => *is_zero_page,
                known => known.as_number().is_some_and(|number| number < 256.0),
            };
            self.widths.push(if is_zero_page && is_offered(1) { 1 } else { 2 });
        }
        self.next_width += 1;
        Some(self.widths[self.next_width - 1])
    }
}

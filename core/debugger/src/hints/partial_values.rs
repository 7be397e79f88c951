//! Values that fill only part of a data register, and are then used with the rest of it: a byte or
//! word with something left over above it, a negative one with zeros, or a quotient with its remainder.

use trap15_cpu::m68000::form::{Binary, Form, Mode, Operation, Signedness, Size, Unary};
use trap15_machine::HintKind;

use super::code::Code;
use super::inspector::{Context, Hint, Suspect, Suspects, VISITS};
use super::instruction::{Instruction, suffix};
use super::wide_uses::{self, Purpose, WideUse};
use crate::code::M68000_SR;

/// A word from here up is far more often a small negative number than a large positive one.
const SMALL_NEGATIVE: u32 = 0xF000;
const CARRY: u32 = 1;

pub(super) fn find(code: &Code, suspects: &mut Suspects) {
    for (index, &origin) in code.instructions.iter().enumerate() {
        let Some(form) = origin.form().filter(|form| form.size != Size::Long) else { continue };
        let Some(register) = origin.data_register(form.destination) else { continue };
        let may_be_negative = match form.operation {
            Operation::Move
            | Operation::Binary(Binary::Add | Binary::Subtract)
            | Operation::Unary(Unary::Negate) => true,
            Operation::Divide(sign) => sign == Signedness::Signed,
            _ => continue,
        };
        let upper_part = match form.operation {
            Operation::Divide(_) => Some(HintKind::RemainderInQuotient),
            Operation::Move if !is_prepared(code, index, register) => {
                Some(HintKind::LeftoverUpperPart)
            }
            _ => None,
        };
        for wide_use in wide_uses::from(code, origin.next, register, form.size) {
            let upper_part = upper_part.filter(|&kind| matters(kind, wide_use.purpose));
            let sign_matters = may_be_negative
                && matches!(
                    wide_use.purpose,
                    Purpose::Task { is_signed: true, .. } | Purpose::Arithmetic(Signedness::Signed)
                );
            if upper_part.is_some() || sign_matters {
                let state = State::Idle;
                let value = PartialValue {
                    origin,
                    form,
                    register,
                    wide_use,
                    upper_part,
                    sign_matters,
                    state,
                };
                suspects.push(Box::new(value));
            }
        }
    }
}

/// Whether the code before a load has put the register's upper part there on purpose.
fn is_prepared(code: &Code, index: usize, register: usize) -> bool {
    code.last_writer(index, register).is_some_and(|writer| match writer.operation() {
        Some(Operation::Unary(Unary::Clear)) => {
            writer.form().is_some_and(|it| it.size == Size::Long)
        }
        Some(Operation::Move) => matches!(writer.bytes, [0x70..=0x7F, 0..=0x7F, ..]), // MOVEQ
        // A division leaves the upper half of the dividend for the next one.
        Some(Operation::Swap | Operation::Shift(_) | Operation::Divide(_)) => true,
        operation => matches!(operation, Some(Operation::Binary(Binary::And | Binary::Or))),
    })
}

fn matters(kind: HintKind, purpose: Purpose) -> bool {
    // The machine sees to what tasks are given, and an index is often built in a register's pieces.
    kind == HintKind::RemainderInQuotient
        || matches!(purpose, Purpose::Arithmetic(_) | Purpose::Counter)
}

enum State {
    Idle,
    /// The origin is running. The instruction after it can also be reached by a branch.
    Due,
    /// The origin has left this in its register.
    Flawed(HintKind, u32),
}

struct PartialValue {
    origin: Instruction,
    form: Form,
    register: usize,
    wide_use: WideUse,
    /// What it means if the upper part is not clear.
    upper_part: Option<HintKind>,
    sign_matters: bool,
    state: State,
}

impl PartialValue {
    /// The bits that are used but were not set.
    fn upper(&self, value: u32) -> u32 {
        value & self.wide_use.size.mask() & !self.form.size.mask()
    }

    fn flaw(&self, context: &Context, value: u32) -> Option<HintKind> {
        let extended = self.form.size.sign_extend(value).cast_unsigned();
        match self.upper(value) {
            upper if upper == self.upper(extended) => None,
            0 => (self.sign_matters && self.is_meant_negative(context, value))
                .then_some(HintKind::SignNotExtended),
            _ => self.upper_part,
        }
    }

    /// Whether a value whose top bit is set stands for a negative number.
    fn is_meant_negative(&self, context: &Context, value: u32) -> bool {
        let Form { operation, size, source, .. } = self.form;
        let variable = self.origin.accesses().next().and_then(|access| access.fixed());
        let lines = [Some(self.origin.address), variable].into_iter().flatten();
        let written: String = lines
            .filter_map(|address| context.program.entry_at(address))
            .map(|entry| context.program.line_text(entry.line).to_ascii_uppercase())
            .collect();
        let (signed, unsigned) = (size.sign_extend(value), value & size.mask());
        let is_small_negative = unsigned >= SMALL_NEGATIVE
            && !written.contains(&unsigned.to_string())
            && !written.contains(&format!("${unsigned:X}"));
        match operation {
            Operation::Divide(_) | Operation::Unary(_) => true,
            Operation::Binary(Binary::Subtract) => context.machine.register(M68000_SR) & CARRY != 0,
            Operation::Move if source.mode == Mode::Immediate && written.contains("#-") => true,
            _ => is_small_negative || written.contains(&signed.to_string()),
        }
    }

    fn describe(&self, context: &Context, kind: HintKind, value: u32) -> String {
        let (WideUse { register, size, purpose, .. }, part) = (self.wide_use, self.form.size);
        let origin = context.line_of(self.origin.address);
        let (wide, narrow) = (suffix(size.bytes()), suffix(part.bytes()));
        let (whole, low) = (value & size.mask(), value & part.mask());
        let user = match purpose {
            Purpose::Task { number, .. } => format!("Task {number} uses"),
            Purpose::Counter => "This counts in".into(),
            _ => "This uses".into(),
        };
        let cause = match kind {
            HintKind::RemainderInQuotient => format!(
                "but the division at {origin} left its remainder in the upper word. For the \
                 quotient alone, {low}, use EXT.L or ANDI.L #$FFFF first."
            ),
            HintKind::SignNotExtended => format!(
                "but {origin} set only the .{narrow} part, to {}. Extend the sign first, with {}.",
                part.sign_extend(value),
                match (part, size) {
                    (Size::Byte, Size::Long) => "EXT.W and EXT.L",
                    (Size::Byte, _) => "EXT.W",
                    _ => "EXT.L",
                }
            ),
            _ => format!(
                "but {origin} loaded only the .{narrow} part, with {low}; the rest is left over. \
                 Clear the register first, or use EXT."
            ),
        };
        format!("{user} D{register}.{wide}, which is {whole}, {cause}")
    }
}

impl Suspect for PartialValue {
    fn breakpoints(&self) -> Vec<(u32, u32)> {
        [self.origin.address, self.origin.next, self.wide_use.pc].map(|pc| (pc, VISITS)).into()
    }

    fn visit(&mut self, context: &mut Context) -> Option<Hint> {
        if context.pc == self.origin.next && matches!(self.state, State::Due) {
            let value = context.machine.register(self.register);
            let has_overflowed = matches!(self.form.operation, Operation::Divide(_))
                && context.machine.register(M68000_SR) & super::division::OVERFLOW != 0;
            let flaw = self.flaw(context, value).filter(|_| !has_overflowed);
            self.state = flaw.map_or(State::Idle, |kind| State::Flawed(kind, value));
        }
        let mut hint = None;
        if let (true, State::Flawed(kind, left)) = (context.pc == self.wide_use.pc, &self.state) {
            // It may have come here by another way, with another value.
            let value = context.machine.register(self.wide_use.register);
            let is_same = self.upper(value) == self.upper(*left)
                && (*kind != HintKind::SignNotExtended || self.form.size.is_negative(value));
            let (kind, pc) = (*kind, context.pc);
            hint = is_same.then(|| Hint { kind, pc, text: self.describe(context, kind, value) });
            self.state = State::Idle;
        }
        if context.pc == self.origin.address {
            self.state = State::Due;
        }
        hint
    }
}

//! Divisions that overflow with nothing to notice it.

use trap15_cpu::m68000::form::{Operation, Signedness};
use trap15_machine::HintKind;

use super::code::Code;
use super::inspector::{Context, Hint, Suspect, Suspects};
use super::instruction::Instruction;
use crate::code::M68000_SR;

/// An overflow may come late, and a division is slow anyway.
const VISITS: u32 = 256;
/// How many instructions after it may be the test.
const TEST_DISTANCE: usize = 4;
pub(super) const OVERFLOW: u32 = 2;

pub(super) fn find(code: &Code, suspects: &mut Suspects) {
    for &instruction in &code.instructions {
        if let Some(form) = instruction.form()
            && let Operation::Divide(signedness) = form.operation
            && let Some(register) = instruction.data_register(form.destination)
            && !code.onward(instruction.next).take(TEST_DISTANCE).any(tests_overflow)
        {
            suspects.push(Box::new(Division { instruction, signedness, register, is_due: false }));
        }
    }
}

fn tests_overflow(instruction: &Instruction) -> bool {
    // VC and VS, in the bits where Bcc, DBcc and Scc all have their condition.
    let has_condition = matches!(instruction.bytes[0] & 15, 8 | 9);
    instruction.form().is_some_and(|form| match form.operation {
        Operation::Branch(_) | Operation::DecrementAndBranch(_) | Operation::SetByCondition => {
            has_condition
        }
        operation => matches!(operation, Operation::TrapOnOverflow | Operation::MoveFromStatus),
    })
}

struct Division {
    instruction: Instruction,
    signedness: Signedness,
    register: usize,
    /// The next instruction can also be reached by a branch.
    is_due: bool,
}

impl Suspect for Division {
    fn breakpoints(&self) -> Vec<(u32, u32)> {
        vec![(self.instruction.address, VISITS), (self.instruction.next, VISITS)]
    }

    fn visit(&mut self, context: &mut Context) -> Option<Hint> {
        let pc = self.instruction.address;
        let has_run = std::mem::replace(&mut self.is_due, context.pc == pc) && context.pc != pc;
        if !has_run || context.machine.register(M68000_SR) & OVERFLOW == 0 {
            return None;
        }
        let (register, value) = (self.register, context.machine.register(self.register));
        let dividend = match self.signedness {
            Signedness::Signed => i64::from(value.cast_signed()),
            Signedness::Unsigned => value.into(),
        };
        let text = format!(
            "Dividing D{register}.L, which is {dividend}, gives more than fits in a word, so \
             D{register} is left as it was. All 32 bits are divided: clear or extend the upper \
             word first, or test for this with BVS."
        );
        Some(Hint { kind: HintKind::DivisionOverflow, pc, text })
    }
}

//! Loops whose counter is overwritten by their own body, or by something that it calls.

use std::ops::RangeInclusive;

use trap15_cpu::disassembly::Flow;
use trap15_cpu::m68000::form::{Binary, Operation, Size};
use trap15_cpu::mos6510::Mnemonic;
use trap15_machine::{HintKind, Processor};

use super::code::Code;
use super::inspector::{Context, Hint, Suspect, Suspects};
use super::instruction::{A0, Instruction, Touch, X, Y};
use crate::code::StackLevel;

/// A routine that overwrites a register seldom waits long to do it.
const VISITS: u32 = 16;
/// How far into a routine to look for its first use of the counter.
const ROUTINE_SEARCH: usize = 40;

#[derive(Clone, Copy)]
struct Counter {
    register: usize,
    size: Size,
    /// The branch that closes its loop.
    branch: u32,
}

impl Counter {
    fn of(code: &Code, body: &RangeInclusive<usize>) -> Option<Self> {
        let mut backwards = code.instructions[body.clone()].iter().rev();
        let last = backwards.next().filter(|last| matches!(last.flow, Flow::Branch { .. }))?;
        let registers = if last.processor == Processor::M68000 { 0..A0 } else { X..Y + 1 };
        let stepped_by = |it: &Instruction| registers.clone().find(|&r| it.touch(r) == Touch::Step);
        if let Some(register) = stepped_by(last) {
            return Some(Self { register, size: Size::Word, branch: last.address });
        }
        let before = backwards.next()?;
        let (step, compared) = match compared_register(before) {
            Some(register) => (backwards.next()?, Some(register)),
            None => (before, None),
        };
        let register = stepped_by(step).filter(|&it| compared.is_none_or(|other| other == it))?;
        // If nothing sets it before the loop, it is more likely a routine's result being tested.
        code.last_writer(*body.start(), register)?;
        let size = step.form().map_or(Size::Byte, |form| form.size);
        Some(Self { register, size, branch: last.address })
    }

    fn name(self, context: &Context) -> String {
        context.machine.processor().registers()[self.register].name.to_uppercase()
    }
}

fn compared_register(instruction: &Instruction) -> Option<usize> {
    match (instruction.form(), instruction.mnemonic()) {
        (Some(form), _) if form.operation == Operation::Binary(Binary::Compare) => {
            instruction.data_register(form.destination)
        }
        (_, Some(Mnemonic::Cpx)) => Some(X),
        (_, Some(Mnemonic::Cpy)) => Some(Y),
        _ => None,
    }
}

pub(super) fn find(code: &Code, suspects: &mut Suspects) {
    for body in &code.loops {
        let Some(counter) = Counter::of(code, body) else { continue };
        let is_load = |index: &usize| {
            matches!(
                code.instructions[*index].touch(counter.register),
                Touch::Constant | Touch::Other
            )
        };
        match body.clone().rfind(is_load) {
            Some(load) if resets_every_pass(code, body, load, counter) => {
                suspects.push(Box::new(Reset { counter, load: code.instructions[load].address }));
            }
            // The loop restores its counter, or works it out afresh.
            Some(_) => {}
            None => {
                for &call in &code.instructions[body.clone()] {
                    if may_overwrite(code, &call, counter.register) {
                        suspects.push(Box::new(Call { counter, call, before: None }));
                    }
                }
            }
        }
    }
}

/// Whether the instruction at `load` gives the counter the same value on every way round the loop.
fn resets_every_pass(
    code: &Code,
    body: &RangeInclusive<usize>,
    load: usize,
    counter: Counter,
) -> bool {
    let Instruction { address, next, .. } = code.instructions[load];
    let whole = &code.instructions[body.clone()];
    let skips = |it: &Instruction| {
        it.address < address
            && it.jump_target().is_some_and(|to| (next..=counter.branch).contains(&to))
    };
    // 6510 code restores a register by storing it into the operand of such a load.
    let patches =
        |it: &Instruction| it.accesses().any(|access| (address..next).contains(&access.offset));
    let may_change = |index: usize| {
        let kept = code.tasks.zip(code.task_at(index));
        let is_kept = kept.is_some_and(|(tasks, task)| (tasks.preserves)(task, counter.register));
        !is_kept && !matches!(code.instructions[index].flow, Flow::Next | Flow::Branch { .. })
    };
    code.instructions[load].touch(counter.register) == Touch::Constant
        && !whole.iter().any(|it| skips(it) || patches(it))
        && !(load..*body.end()).any(may_change)
}

/// A routine that begins by stepping the counter knows what it is.
fn may_overwrite(code: &Code, instruction: &Instruction, register: usize) -> bool {
    let Flow::Call { target } = instruction.flow else { return false };
    let routine = target.into_iter().flat_map(|target| code.onward(target)).take(ROUTINE_SEARCH);
    routine.map(|it| it.touch(register)).find(|&touch| touch != Touch::None) != Some(Touch::Step)
}

struct Reset {
    counter: Counter,
    load: u32,
}

impl Suspect for Reset {
    fn breakpoints(&self) -> Vec<(u32, u32)> {
        vec![(self.counter.branch, 1)]
    }

    fn visit(&mut self, context: &mut Context) -> Option<Hint> {
        let (name, branch) = (self.counter.name(context), context.line_of(self.counter.branch));
        let text = format!(
            "This sets {name} on every pass of the loop that counts in {name}, at {branch}. Set the \
             counter before the loop's label, or count in another register."
        );
        Some(Hint { kind: HintKind::CounterOverwritten, pc: self.load, text })
    }
}

struct Call {
    counter: Counter,
    call: Instruction,
    /// The counter as the call was made, and the stack, which tells a recursive call from it.
    before: Option<(u32, StackLevel)>,
}

impl Suspect for Call {
    fn breakpoints(&self) -> Vec<(u32, u32)> {
        vec![(self.call.address, VISITS), (self.call.next, VISITS)]
    }

    fn visit(&mut self, context: &mut Context) -> Option<Hint> {
        let new = context.machine.register(self.counter.register) & self.counter.size.mask();
        let level = StackLevel::of(context.machine);
        if context.pc == self.call.address {
            self.before = Some((new, level));
            return None;
        }
        let (old, _) = self.before.take().filter(|&(old, then)| then == level && old != new)?;
        let (name, branch) = (self.counter.name(context), context.line_of(self.counter.branch));
        let text = format!(
            "This call changes {name} from {old} to {new}, but the loop counts in {name}, at \
             {branch}. Save and restore the register, or count in another."
        );
        Some(Hint { kind: HintKind::CounterOverwritten, pc: self.call.address, text })
    }
}

//! Follows a value that fills only part of a data register to where more of the register is used.

use trap15_cpu::disassembly::Flow;
use trap15_cpu::m68000::Effect;
use trap15_cpu::m68000::form::{Binary, Form, Mode, Operation, Signedness, Size};

use super::code::Code;
use super::instruction::{A0, Instruction};

/// How many instructions are followed, on all paths together.
const REACH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Task { number: u8, is_signed: bool },
    Arithmetic(Signedness),
    Counter,
    Comparison,
    Address,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct WideUse {
    pub pc: u32,
    pub register: usize,
    pub size: Size,
    pub purpose: Purpose,
}

/// A bit for each data register that holds the value, or a sum of it.
type Holders = u8;

/// The first wide use on each path from `start`, where `register` has a value of this size.
pub(super) fn from(code: &Code, start: u32, register: usize, size: Size) -> Vec<WideUse> {
    let (mut uses, mut seen) = (Vec::new(), Vec::new());
    let mut paths: Vec<(u32, Holders, Vec<u32>)> = vec![(start, 1 << register, Vec::new())];
    while let Some((pc, holders, mut returns)) = paths.pop() {
        let is_live = holders != 0 && seen.len() < REACH && !seen.contains(&pc);
        let Some(index) = is_live.then(|| code.index_of(pc)).flatten() else { continue };
        seen.push(pc);
        let instruction = &code.instructions[index];
        let is_wide =
            |it: &WideUse| it.size.bytes() > size.bytes() && holders >> it.register & 1 != 0;
        if let Some(found) = uses_at(code, index).into_iter().flatten().find(is_wide) {
            uses.push(found);
            continue;
        }
        let holders = holders_after(code, index, holders, size);
        let next = match instruction.flow {
            Flow::Next => Some(instruction.next),
            Flow::Call { .. } if code.is_task(instruction) => Some(instruction.next),
            Flow::Call { target } => {
                returns.push(instruction.next);
                target
            }
            Flow::Return => returns.pop(),
            Flow::Jump { target } => target,
            Flow::Branch { target } => {
                paths.push((target, holders, returns.clone()));
                Some(instruction.next)
            }
        };
        paths.extend(next.map(|next| (next, holders, returns)));
    }
    uses
}

/// The uses that an instruction makes of data registers, where every bit counts.
fn uses_at(code: &Code, index: usize) -> [Option<WideUse>; 2] {
    let instruction = &code.instructions[index];
    let Some(Form { operation, size, source, destination }) = instruction.form() else {
        return [None; 2];
    };
    let pc = instruction.address;
    let of = |operand, size, purpose| {
        instruction.data_register(operand).map(|register| WideUse { pc, register, size, purpose })
    };
    let closes_loop = || {
        let branch = code.at(instruction.next).map(|next| next.flow);
        matches!(branch, Some(Flow::Branch { target }) if target <= pc)
    };
    match operation {
        Operation::Trap => [task_argument(code, index), None],
        Operation::Divide(sign) => [
            of(destination, Size::Long, Purpose::Arithmetic(sign)),
            of(source, Size::Word, Purpose::Arithmetic(sign)),
        ],
        Operation::Multiply(sign) => {
            [destination, source].map(|it| of(it, Size::Word, Purpose::Arithmetic(sign)))
        }
        Operation::DecrementAndBranch(_) => [of(source, Size::Word, Purpose::Counter), None],
        Operation::Binary(Binary::Subtract) if source.mode == Mode::Quick && closes_loop() => {
            [of(destination, size, Purpose::Counter), None]
        }
        Operation::Binary(Binary::Compare) | Operation::Test => {
            [destination, source].map(|it| of(it, size, Purpose::Comparison))
        }
        Operation::Binary(_) if destination.mode == Mode::AddressRegister => {
            [of(source, size, Purpose::Address), None]
        }
        _ => {
            let index = instruction.accesses().find_map(|it| it.index.filter(|it| it.0 < A0));
            let purpose = Purpose::Address;
            [index.map(|(register, size)| WideUse { pc, register, size, purpose }), None]
        }
    }
}

fn task_argument(code: &Code, index: usize) -> Option<WideUse> {
    let number = code.task_at(index)?;
    let argument = (code.tasks?.long_argument)(number)?;
    let purpose = Purpose::Task { number, is_signed: argument.is_signed };
    let pc = code.instructions[index].address;
    Some(WideUse { pc, register: argument.register, size: Size::Long, purpose })
}

fn holders_after(code: &Code, index: usize, holders: Holders, size: Size) -> Holders {
    let instruction = &code.instructions[index];
    let is_task = code.is_task(instruction);
    let task = code.tasks.zip(code.task_at(index));
    let holds = |register: usize| match is_task {
        true => {
            holders >> register & 1 != 0
                && task.is_some_and(|(tasks, number)| (tasks.preserves)(number, register))
        }
        false => holds_after(instruction, register, holders, size),
    };
    (0..A0).filter(|&register| holds(register)).fold(0, |all, register| all | 1 << register)
}

fn holds_after(instruction: &Instruction, register: usize, holders: Holders, size: Size) -> bool {
    let Some(form) = instruction.form() else { return false };
    let held = holders >> register & 1 != 0;
    let takes_it = form.size.bytes() > size.bytes()
        && instruction.data_register(form.source).is_some_and(|source| holders >> source & 1 != 0);
    let is_sum = matches!(form.operation, Operation::Binary(Binary::Add | Binary::Subtract));
    match instruction.effect_on(register) {
        Effect::Untouched => held,
        Effect::Loaded { .. } => takes_it,
        Effect::Changed { .. } if is_sum => held || takes_it,
        // Anything else that reaches the upper part, such as EXT, SWAP or a mask, deals with it.
        Effect::Changed { size: changed } => held && changed <= size.bytes(),
    }
}

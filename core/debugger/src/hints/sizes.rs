//! Variables that are used with another size than they were declared with.

use rustc_hash::FxHashSet;
use trap15_cpu::m68000::form::{Operation, Unary};
use trap15_machine::{HintKind, Processor};

use super::code::{Code, Variable};
use super::inspector::{Context, Hint, Suspect, Suspects};
use super::instruction::{Access, Instruction, Touch, suffix};
use crate::memory::read_value;

const NARROW_VISITS: u32 = 16;
/// How many instructions after a load may split a pair.
const SPLIT_DISTANCE: usize = 8;
const CLEAR: Operation = Operation::Unary(Unary::Clear);

pub(super) fn find(code: &Code, suspects: &mut Suspects) {
    let all_accesses = || code.instructions.iter().flat_map(Instruction::accesses);
    let stores = all_accesses().filter(|it| it.is_store);
    let stores: FxHashSet<_> = stores.filter_map(|it| Some((it.fixed()?, it.size))).collect();
    let used: FxHashSet<_> = all_accesses().filter_map(|it| it.fixed()).collect();
    let setters = code.instructions.iter().filter(|it| sets_afresh(it));
    let set: FxHashSet<_> = (setters.flat_map(Instruction::accesses))
        .filter_map(|it| it.fixed().filter(|_| it.is_store))
        .collect();
    for (index, instruction) in code.instructions.iter().enumerate() {
        if instruction.processor != Processor::M68000 {
            return;
        }
        for access in instruction.accesses() {
            let Some(variable) = single_item(code, index, &access).cloned() else { continue };
            let (start, size, pc) = (variable.addresses.start, access.size, instruction.address);
            if size > variable.size() {
                let neighbour =
                    (variable.addresses.end..start + size).find_map(|it| code.variable_at(it));
                if let Some(neighbour) = neighbour.filter(|it| !is_pair(code, index, &variable, it))
                {
                    let may_start_both = instruction.operation() == Some(CLEAR)
                        && neighbour.addresses.end == start + size
                        && used.contains(&neighbour.addresses.start)
                        && !set.contains(&neighbour.addresses.start);
                    let neighbour = neighbour.clone();
                    let suspect = TooWide { pc, access, variable, neighbour, may_start_both };
                    suspects.push(Box::new(suspect));
                }
            } else if size < variable.size() && !access.is_store {
                // The upper word of a long word that changes may be the whole part of a fraction.
                let is_fraction =
                    size == 2 && (variable.is_reserved || stores.contains(&(start, 4)));
                let is_oversized = stores.contains(&(start, size));
                let is_split = variable.addresses.clone().skip(1).any(|it| used.contains(&it));
                let tests_bit = matches!(instruction.operation(), Some(Operation::Bit(_)));
                if !is_fraction && !is_oversized && !is_split && !tests_bit {
                    suspects.push(Box::new(TooNarrow { pc, access, variable }));
                }
            }
        }
    }
}

/// Whether it gives its destination a value that does not depend on the old one.
fn sets_afresh(instruction: &Instruction) -> bool {
    matches!(instruction.operation(), Some(Operation::Move | CLEAR))
}

/// The variable of one item that an access of the instruction at `index` surely begins at.
fn single_item<'c>(code: &'c Code, index: usize, access: &Access) -> Option<&'c Variable> {
    let through_pointer = || {
        let base = access.base.filter(|_| access.index.is_none() && access.step == 0)?;
        let steps =
            |it: &Instruction| it.accesses().any(|it| it.base == Some(base) && it.step != 0);
        let setter = code.before(index).find(|it| steps(it) || it.touch(base) != Touch::None)?;
        Some(setter.loaded_address()?.wrapping_add(access.offset))
    };
    let address = access.fixed().or_else(through_pointer)?;
    code.variable_at(address).filter(|it| it.addresses.start == address && it.size() == it.item)
}

/// Whether the instruction at `index` seems to take two variables together on purpose.
fn is_pair(code: &Code, index: usize, first: &Variable, second: &Variable) -> bool {
    let instruction = &code.instructions[index];
    let Some(form) = instruction.form() else { return false };
    let register =
        [form.source, form.destination].iter().find_map(|&it| instruction.data_register(it));
    let swaps = |it: &Instruction| {
        it.operation() == Some(Operation::Swap)
            && register.is_some_and(|r| it.touch(r) != Touch::None)
    };
    let fits = |access: Access| {
        single_item(code, index, &access).is_some_and(|it| it.size() == access.size)
    };
    let copies_both = instruction.accesses().count() == 2 && !instruction.accesses().any(fits);
    copies_both
        || code.before(index).chain(code.onward(instruction.next).take(SPLIT_DISTANCE)).any(swaps)
        || are_twins(&first.name, &second.name)
}

/// Names such as `ballX` and `ballY`.
fn are_twins(first: &str, second: &str) -> bool {
    const HALVES: [(&str, &str); 6] =
        [("x", "y"), ("y", "x"), ("w", "h"), ("width", "height"), ("hi", "lo"), ("h", "l")];
    let (first, second) = (first.to_ascii_lowercase(), second.to_ascii_lowercase());
    first.len() > 1
        && HALVES.iter().any(|(one, other)| {
            let replaced =
                |at: usize| format!("{}{other}{}", &first[..at], &first[at + one.len()..]);
            first.match_indices(one).any(|(at, _)| replaced(at) == second)
        })
}

fn noun(size: u32) -> &'static str {
    match size {
        1 => "a byte",
        2 => "a word",
        _ => "a long word",
    }
}

struct TooWide {
    pc: u32,
    access: Access,
    variable: Variable,
    neighbour: Variable,
    /// It is a CLR of exactly both, and nothing else gives the neighbour a first value.
    may_start_both: bool,
}

impl Suspect for TooWide {
    fn breakpoints(&self) -> Vec<(u32, u32)> {
        vec![(self.pc, 1)]
    }

    fn visit(&mut self, context: &mut Context) -> Option<Hint> {
        let Self { pc, access, variable, neighbour, may_start_both } = self;
        let held = read_value(
            context.machine,
            neighbour.addresses.start,
            neighbour.size().min(4) as usize,
        );
        if *may_start_both && (neighbour.is_reserved || held == 0) {
            return None;
        }
        let neighbour = &neighbour.name;
        let verb = if access.is_store { "overwrites" } else { "takes in" };
        let text = format!(
            "`{}` is {}, but this uses {}, and so also {verb} `{neighbour}`. Use size .{}, or \
             declare it with .{}.",
            variable.name,
            noun(variable.size()),
            noun(access.size),
            suffix(variable.size()),
            suffix(access.size),
        );
        let is_there = access.address(context.machine) == variable.addresses.start;
        is_there.then_some(Hint { kind: HintKind::WrongSize, pc: *pc, text })
    }
}

struct TooNarrow {
    pc: u32,
    access: Access,
    variable: Variable,
}

impl Suspect for TooNarrow {
    fn breakpoints(&self) -> Vec<(u32, u32)> {
        vec![(self.pc, NARROW_VISITS)]
    }

    fn visit(&mut self, context: &mut Context) -> Option<Hint> {
        let Self { pc, access, variable } = self;
        let address =
            Some(access.address(context.machine)).filter(|&it| it == variable.addresses.start)?;
        let whole = read_value(context.machine, address, variable.size() as usize);
        if whole == 0 || read_value(context.machine, address, access.size as usize) != 0 {
            return None;
        }
        let text = format!(
            "`{}` is {} that holds {whole}, but this reads only {} of it. The high end comes first \
             in memory, so that gives 0. Use size .{}.",
            variable.name,
            noun(variable.size()),
            noun(access.size),
            suffix(variable.size()),
        );
        Some(Hint { kind: HintKind::WrongSize, pc: *pc, text })
    }
}

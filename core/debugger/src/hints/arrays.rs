//! Loops that walk through an array and out of it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use trap15_cpu::disassembly::Flow;
use trap15_machine::HintKind;

use super::code::{Code, Variable, Variables};
use super::inspector::{Context, Hint, Suspect, Suspects, VISITS};
use super::instruction::{A0, Access, Touch};

/// Enough for an index of one byte to go all the way round.
const INDEXED_VISITS: u32 = 260;
const STACK_POINTER: usize = A0 + 7;

pub(super) fn find(code: &Code, suspects: &mut Suspects) {
    let mut innermost_first: Vec<_> = code.loops.iter().collect();
    innermost_first.sort_by_key(|body| body.end() - body.start());
    let mut taken = BTreeSet::new();
    for body in innermost_first {
        let instructions = &code.instructions[body.clone()];
        let is_set = |register| instructions.iter().any(|it| it.touch(register) != Touch::None);
        for instruction in instructions.iter().filter(|it| taken.insert(it.address)) {
            for access in instruction.accesses().filter(|it| it.base != Some(STACK_POINTER)) {
                let mut registers = access.base.into_iter().chain(access.index.map(|it| it.0));
                let is_moved = registers.any(is_set);
                if is_moved || access.step != 0 {
                    suspects.push(Box::new(ArrayAccess {
                        pc: instruction.address,
                        access,
                        only_steps: !is_moved,
                        exits: exits(code, body),
                        variables: code.variables.clone(),
                        visits: 0,
                        walk: None,
                    }));
                }
            }
        }
    }
}

/// Where control is once it has left a loop, or is about to for good.
fn exits(code: &Code, body: &RangeInclusive<usize>) -> Vec<u32> {
    let instructions = &code.instructions[body.clone()];
    let last = &code.instructions[*body.end()];
    let inside = code.instructions[*body.start()].address..last.next;
    let leaving = instructions.iter().filter_map(|it| match it.flow {
        Flow::Return | Flow::Jump { target: None } => Some(it.address),
        _ => it.jump_target().filter(|target| !inside.contains(target)),
    });
    leaving.chain(matches!(last.flow, Flow::Branch { .. }).then_some(last.next)).collect()
}

/// The addresses that an access has used since its loop was entered.
#[derive(Clone, Copy)]
struct Walk {
    first: u32,
    last: u32,
    /// 0 until it has moved.
    stride: i32,
    is_steady: bool,
}

struct ArrayAccess {
    pc: u32,
    access: Access,
    /// Only `(An)+` or `-(An)` moves it, so the register tells where a long walk ended.
    only_steps: bool,
    exits: Vec<u32>,
    variables: Variables,
    visits: u32,
    walk: Option<Walk>,
}

impl ArrayAccess {
    fn most_visits(&self) -> u32 {
        if self.only_steps { VISITS } else { INDEXED_VISITS }
    }

    fn note(&mut self, address: u32) {
        self.visits += 1;
        let start = Walk { first: address, last: address, stride: 0, is_steady: true };
        let walk = self.walk.get_or_insert(start);
        let stride = address.wrapping_sub(walk.last).cast_signed();
        if stride != 0 {
            walk.is_steady &= walk.stride == 0 || walk.stride == stride;
            (walk.last, walk.stride) = (address, stride);
        }
    }

    /// The array that the walk has left, and the first address that it used outside it.
    fn overrun(&self, Walk { first, last, stride, .. }: Walk) -> Option<(&Variable, u32)> {
        let (array, size) = (self.variables.at(first)?, self.access.size);
        let holds = |address: u32| {
            array.addresses.contains(&address)
                && address.saturating_add(size) <= array.addresses.end
        };
        if holds(last) || !holds(first.wrapping_add_signed(stride)) {
            return None;
        }
        if holds(last.wrapping_add_signed(stride.wrapping_neg())) {
            return Some((array, if stride > 0 { last.max(array.addresses.end) } else { last }));
        }
        // One loop may clear or copy several variables, but then it ends where one does.
        let ends_inside =
            self.variables.at(last)?.addresses.end > last.saturating_add(stride.unsigned_abs());
        let is_spill = self.access.is_store && stride > 0 && array.is_reserved && ends_inside;
        (is_spill && first == array.addresses.start).then_some((array, array.addresses.end))
    }
}

impl Suspect for ArrayAccess {
    fn breakpoints(&self) -> Vec<(u32, u32)> {
        let exits = self.exits.iter().map(|&exit| (exit, VISITS / 4));
        exits.chain([(self.pc, self.most_visits())]).collect()
    }

    fn visit(&mut self, context: &mut Context) -> Option<Hint> {
        let upcoming = self.access.address(context.machine);
        if context.pc == self.pc {
            self.note(upcoming);
            return None;
        }
        let mut walk = self.walk.take().filter(|walk| walk.is_steady && walk.stride != 0)?;
        if self.visits == self.most_visits() {
            walk.last = self.only_steps.then(|| upcoming.wrapping_add_signed(-self.access.step))?;
        }
        let (array, outside) = self.overrun(walk)?;
        let victim =
            context.program.contains(outside).then(|| context.program.describe(outside))?;
        let verb = if self.access.is_store { "stores" } else { "reads" };
        let end = if walk.stride > 0 { "past the end" } else { "before the start" };
        let text = format!(
            "This {verb} {end} of `{}`, at `{victim}`. The array has {} bytes, and the loop goes \
             through {}. Check the count and the size; a loop that counts down to -1 runs once \
             more than its count.",
            array.name,
            array.size(),
            walk.first.abs_diff(walk.last).saturating_add(walk.stride.unsigned_abs()),
        );
        Some(Hint { kind: HintKind::ArrayOverrun, pc: self.pc, text })
    }
}

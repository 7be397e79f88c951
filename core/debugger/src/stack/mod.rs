//! The stack as slots with names: return addresses, saved registers, arguments and locals.
//!
//! The names come from the code alone, so they hold after any jump through time and cost a running
//! program nothing. Each open routine is followed from its start to where it stands, which gives its
//! pushes. Its operands, such as `WIDTH(a6)`, then name the slots that they reach.

mod effect;
mod routine;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use trap15_asm::MapKind;
use trap15_cpu::disassembly::NO_SYMBOLS;
use trap15_machine::{Machine, Processor};

use self::effect::Pushed;
use self::routine::{Push, Routine};
use super::code::is_trap;
use super::statement::split_operands;
use super::{
    CallFrame, LoadedProgram, Session, instruction_at, read_value, stack_extent, stack_top,
};

pub(super) const SHOWN_BYTES: u32 = 1024;
/// Where a routine's start is unknown, this many of the labels before it are tried.
const LABELS_TRIED: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SlotRole {
    #[default]
    Unknown,
    ReturnAddress(CallFrame),
    Saved,
    /// Counted from 1, the nearest to the return address first.
    Argument(usize),
    Local,
    /// Any other value that was pushed.
    Pushed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StackSlot {
    pub address: u32,
    /// From 1 to 4 bytes.
    pub size: u32,
    pub value: u32,
    /// How many return addresses lie before it.
    pub depth: usize,
    pub role: SlotRole,
    /// The operand by which its routine reaches it: `WIDTH(a6)`.
    pub name: Option<String>,
    /// What was pushed: `D2`, `#5`, `the address of text`.
    pub origin: Option<String>,
}

impl StackSlot {
    /// `saved D2`, or `argument 1, WIDTH(a6), from #5`. Empty if nothing is known.
    pub fn describe(&self, program: &LoadedProgram) -> String {
        let origin = self.origin.as_deref().unwrap_or_default();
        let (role, origin) = match self.role {
            SlotRole::Unknown => (None, None),
            SlotRole::ReturnAddress(frame) if frame.is_interrupt => {
                (Some(format!("interrupted at {}", program.describe(frame.call))), None)
            }
            SlotRole::ReturnAddress(_) => {
                let back = self.value.wrapping_add(program.processor().return_offset());
                (Some(format!("return to {}", program.describe(back))), None)
            }
            SlotRole::Saved => (Some(format!("saved {origin}")), None),
            SlotRole::Pushed => (Some(format!("pushed {origin}")), None),
            SlotRole::Local => (Some("local".into()), None),
            SlotRole::Argument(number) => {
                (Some(format!("argument {number}")), self.origin.as_ref())
            }
        };
        let parts = [role, self.name.clone(), origin.map(|origin| format!("from {origin}"))];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Session {
    /// From the top of the stack.
    pub fn stack_slots(&mut self) -> Vec<StackSlot> {
        let mut frames = self.call_stack();
        let (machine, program) = (self.recording.machine(), &*self.program);
        let extent = stack_extent(machine.processor(), stack_top(machine), SHOWN_BYTES);
        // The calls that an exception broke into may be on the other stack.
        let rises = |pair: &[CallFrame]| pair[0].slot < pair[1].slot;
        frames.truncate(1 + frames.windows(2).take_while(|pair| rises(pair)).count());
        frames.retain(|frame| frame.slot >= extent.start);
        let mut namer =
            Namer { machine, program, routines: FxHashMap::default(), slots: BTreeMap::new() };
        namer.name_frames(&frames, &extent);
        namer.fill(extent)
    }
}

struct Namer<'a> {
    machine: &'a mut dyn Machine,
    program: &'a LoadedProgram,
    /// By their starts.
    routines: FxHashMap<u32, Rc<Routine>>,
    /// By their addresses. Values and depths are not filled in yet, and sizes may overlap.
    slots: BTreeMap<u32, StackSlot>,
}

/// A routine that has not returned.
struct OpenRoutine {
    routine: Rc<Routine>,
    pc: u32,
    /// The stack pointer at its start.
    base: u32,
    /// Whether the path that was followed leaves the stack pointer where it is. It does not after
    /// a loop that pushes.
    is_exact: bool,
}

impl Namer<'_> {
    fn name_frames(&mut self, frames: &[CallFrame], extent: &Range<u32>) {
        let processor = self.machine.processor();
        let (mut pc, mut top) = (self.machine.pc(), extent.start);
        let mut callee: Option<OpenRoutine> = None;
        for frame in frames.iter().map(Some).chain([None]) {
            let open = self.open_routine(frame, pc, top);
            if let Some(open) = &open {
                self.name_pushes(open);
                self.name_locals(open, top);
            }
            if top > extent.start {
                let limit = frame.map_or(extent.end, |frame| frame.slot);
                self.name_arguments(open.as_ref(), callee.as_ref(), top..limit);
            }
            let Some(frame) = frame.filter(|frame| frame.slot < extent.end) else { break };
            let (size, role) = (processor.return_address_size(), SlotRole::ReturnAddress(*frame));
            self.slots.insert(frame.slot, StackSlot { size, role, ..StackSlot::default() });
            if self.has_status(frame) {
                let name = if processor == Processor::M68000 { "SR" } else { "P" };
                let (size, origin) = (processor.word_size() as u32, Some(name.into()));
                let status = StackSlot { size, role: SlotRole::Saved, origin, ..<_>::default() };
                self.slots.insert(frame.slot.wrapping_sub(size), status);
            }
            (pc, top, callee) = (frame.call, frame.slot.saturating_add(size), open);
        }
    }

    /// Whether an exception made the frame, and so pushed the status after the return address.
    fn has_status(&mut self, frame: &CallFrame) -> bool {
        frame.is_interrupt || is_trap(self.machine, frame.call)
    }

    /// The routine that stands at `pc` with this top of the stack. The main program has no frame.
    fn open_routine(
        &mut self,
        frame: Option<&CallFrame>,
        pc: u32,
        top: u32,
    ) -> Option<OpenRoutine> {
        let status = self.machine.processor().word_size() as u32;
        let base = frame.map(|it| it.slot.wrapping_sub(status * u32::from(self.has_status(it))));
        let known_entry = frame.and_then(|frame| frame.routine);
        let entries = known_entry.map_or_else(|| self.possible_entries(pc), |entry| vec![entry]);
        let candidates = entries.into_iter().filter_map(|entry| {
            let follow = || Rc::new(Routine::follow(self.machine, self.program, entry));
            let routine = self.routines.entry(entry).or_insert_with(follow).clone();
            let implied = top.wrapping_add_signed(-routine.top_at(pc)?);
            let (base, is_exact) = (base.unwrap_or(implied), base.is_none_or(|it| it == implied));
            (is_exact || known_entry.is_some()).then_some(OpenRoutine {
                routine,
                pc,
                base,
                is_exact,
            })
        });
        candidates.max_by_key(|open| open.routine.pushes_at(pc).count())
    }

    /// The labels before `pc`, and the program's first instruction.
    fn possible_entries(&self, pc: u32) -> Vec<u32> {
        let info = &self.program.info;
        let label_before = |address| Some(info.symbols.label_before(address)?.value);
        let labels = std::iter::successors(label_before(pc), |it| label_before(it.checked_sub(1)?));
        let first = info.lines.entries().iter().find(|entry| entry.kind == MapKind::Code);
        labels.take(LABELS_TRIED).chain(first.map(|entry| entry.address.offset)).collect()
    }

    fn operand(&mut self, instruction: u32, is_last: bool) -> Option<String> {
        let operands = self.program.operands_at(self.machine, instruction);
        let operands = split_operands(&operands);
        Some((*if is_last { operands.last() } else { operands.first() }?).to_owned())
    }

    fn name_pushes(&mut self, open: &OpenRoutine) {
        let pushes = open.routine.pushes_at(open.pc);
        for push in pushes.filter(|push| open.is_exact || push.is_in_prologue) {
            let Push { offset, bytes: size, what, instruction, .. } = push;
            let (role, origin) = match what {
                Pushed::Register(name) => (SlotRole::Saved, Some(name.clone())),
                Pushed::Operand => (SlotRole::Pushed, self.operand(*instruction, false)),
                Pushed::Address => {
                    let operand = self.operand(*instruction, false);
                    (SlotRole::Pushed, operand.map(|it| format!("the address of {it}")))
                }
                Pushed::Zero => (SlotRole::Pushed, Some("0".into())),
                Pushed::Room => (SlotRole::Local, None),
            };
            let slot = StackSlot { size: *size, role, origin, ..StackSlot::default() };
            self.slots.insert(open.base.wrapping_add_signed(*offset), slot);
        }
    }

    /// Names the slots in `addresses` that the routine's operands reach, and gives their addresses.
    fn name_uses(&mut self, open: &OpenRoutine, addresses: Range<u32>) -> Vec<u32> {
        let mut named = Vec::new();
        for (instruction, used) in &open.routine.uses {
            let address = open.base.wrapping_add_signed(used.offset);
            if !addresses.contains(&address) || named.contains(&address) {
                continue;
            }
            let name = self.operand(*instruction, used.is_destination);
            let around = self.slots.range(..=address).next_back();
            let around = around.filter(|(start, slot)| address - **start < slot.size);
            let slot = match around.map(|(&start, slot)| (start, slot.clone())) {
                // Room is divided among the operands that reach into it.
                Some((start, room)) if room.role == SlotRole::Local => {
                    let left = room.size - (address - start);
                    let size = if used.bytes == 0 { left } else { used.bytes.min(left) };
                    if size < left {
                        let rest = StackSlot { size: left - size, name: None, ..room.clone() };
                        self.slots.entry(address + size).or_insert(rest);
                    }
                    StackSlot { size, ..room }
                }
                Some((start, slot)) if start == address => slot,
                // It reads part of what was pushed.
                Some(_) => continue,
                None => StackSlot { size: used.bytes.max(1), ..StackSlot::default() },
            };
            self.slots.insert(address, StackSlot { name, ..slot });
            named.push(address);
        }
        named
    }

    fn name_locals(&mut self, open: &OpenRoutine, top: u32) {
        let is_room = |(_, slot): &(&u32, &StackSlot)| slot.role == SlotRole::Local;
        let rooms = self.slots.range(top..open.base.max(top)).filter(is_room);
        let rooms: Vec<_> = rooms.map(|(&at, slot)| at..at.saturating_add(slot.size)).collect();
        rooms.into_iter().for_each(|room| drop(self.name_uses(open, room)));
    }

    /// An argument is what the callee reaches, or what the caller drops as soon as it is back.
    fn name_arguments(
        &mut self,
        caller: Option<&OpenRoutine>,
        callee: Option<&OpenRoutine>,
        above: Range<u32>,
    ) {
        let mut arguments = callee.map_or(Vec::new(), |it| self.name_uses(it, above.clone()));
        let dropped = caller.and_then(|caller| self.dropped_after(caller)).unwrap_or(0);
        let dropped = self.slots.range(above.start..above.start.saturating_add(dropped));
        arguments.extend(dropped.map(|(&address, _)| address));
        let Some(&last) = arguments.iter().max() else { return };
        for (index, (_, slot)) in self.slots.range_mut(above.start..=last).enumerate() {
            slot.role = SlotRole::Argument(index + 1);
        }
    }

    /// How many bytes the instruction after a call adds to the stack pointer, unless it pops them.
    fn dropped_after(&mut self, caller: &OpenRoutine) -> Option<u32> {
        let mut after = |at: u32| {
            let instruction = instruction_at(self.machine, at, NO_SYMBOLS);
            (at.wrapping_add(instruction.length), instruction.text)
        };
        let (back, _) = after(caller.pc);
        let (next, text) = after(back);
        let is_drop = ["add", "lea"].iter().any(|it| text.starts_with(it)) && !text.contains(")+");
        let risen = caller.routine.top_at(next)? - caller.routine.top_at(back)?;
        u32::try_from(risen).ok().filter(|_| is_drop)
    }

    /// Reads the slots, splits those that are too long, and adds what lies between them.
    fn fill(self, Range { start, end }: Range<u32>) -> Vec<StackSlot> {
        let unit = u32::from(self.machine.processor().registers()[0].bits / 8);
        let (mut all, mut address, mut depth) = (Vec::new(), start, 0);
        while address < end {
            let next = self.slots.range(address + 1..).next().map_or(end, |(&at, _)| at.min(end));
            let around = self.slots.range(..=address).next_back();
            let (slot, left) = match around.filter(|(at, slot)| address - **at < slot.size) {
                Some((&at, slot)) if at == address => (slot.clone(), slot.size),
                Some((&at, slot)) => {
                    (StackSlot { name: None, ..slot.clone() }, slot.size - (address - at))
                }
                None => (StackSlot::default(), unit),
            };
            let is_return = matches!(slot.role, SlotRole::ReturnAddress(_));
            let size =
                if is_return { left } else { 1 << left.min(unit).min(next - address).ilog2() };
            let value = read_value(self.machine, address, size as usize);
            all.push(StackSlot { address, size, value, depth, ..slot });
            (address, depth) = (address.saturating_add(size), depth + usize::from(is_return));
        }
        all
    }
}

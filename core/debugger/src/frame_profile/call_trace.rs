//! Every call and interrupt of a stretch of a run, from its single steps.

use std::ops::Range;

use rustc_hash::FxHashMap;
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::{Activity, Machine, Ticks};

use super::cost::Pauses;
use super::{Cost, Moment};
use crate::census::first_word;
use crate::code::StackLevel;
use crate::step::{CpuPosition, CpuState, StepAction, actions, enters_routine, may_leave_routine};
use crate::{CallFrame, LoadedProgram, Session, instruction_at};

/// A trace ends here. As trace events, so many take about 400 MB.
const MOST_SPANS: usize = 4_000_000;
const MOST_ACTIVITY: usize = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpanKind {
    /// Code that nothing called, from one of its labels to the next.
    Outermost,
    Call,
    Interrupt,
}

/// One run of a routine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub kind: SpanKind,
    pub routine: u32,
    /// How many spans it lies within.
    pub depth: u32,
    pub ticks: Range<Ticks>,
    /// With that of the spans within it.
    pub cost: Cost,
}

struct Entered {
    kind: SpanKind,
    routine: u32,
    depth: u32,
    start: Moment,
    /// `None` while it is open.
    end: Option<Moment>,
}

pub struct CallTrace {
    /// In the order in which they began.
    entered: Vec<Entered>,
    /// The index of the outermost span, and those of the open calls with their stack levels.
    outermost: usize,
    open: Vec<(usize, StackLevel)>,
    pub(super) activity: Vec<Activity>,
    now: Moment,
    /// Each instruction's flow and end, by address and first word, since code can change.
    code: FxHashMap<(u32, [u8; 2]), (Flow, u32)>,
    /// The routine that an address of outermost code lies in.
    routines: FxHashMap<u32, Option<u32>>,
}

impl Session {
    /// Starts [`Self::call_trace`], which makes the run a slower one.
    pub fn trace_calls(&mut self) {
        let calls = self.call_stack();
        self.call_trace = Some(CallTrace::new(self.recording.machine(), &calls, &self.program));
    }
}

/// The nearest global label before an address of the program.
fn routine_around(program: &LoadedProgram, address: u32) -> Option<u32> {
    let label = program.info.symbols.labels_before(address).find(|label| !label.is_local);
    label.filter(|_| program.contains(address)).map(|label| label.value)
}

impl CallTrace {
    /// `calls` are those that are open, the innermost first.
    pub(super) fn new(
        machine: &mut dyn Machine,
        calls: &[CallFrame],
        program: &LoadedProgram,
    ) -> Self {
        let (mut pc, mut level) = (machine.pc(), StackLevel::of(machine));
        let around = |pc| routine_around(program, pc).unwrap_or(pc);
        let mut open = Vec::new();
        for call in calls {
            let kind = if call.is_interrupt { SpanKind::Interrupt } else { SpanKind::Call };
            let (inside, outside) = level.around(machine, call);
            open.push((kind, call.routine.unwrap_or_else(|| around(pc)), inside));
            (pc, level) = (call.call, outside);
        }
        let mut trace = Self {
            entered: Vec::new(),
            outermost: 0,
            open: Vec::new(),
            activity: Vec::new(),
            now: machine.progress().into(),
            code: FxHashMap::default(),
            routines: FxHashMap::default(),
        };
        trace.begin(SpanKind::Outermost, around(pc));
        for (kind, routine, level) in open.into_iter().rev() {
            trace.enter(kind, CpuPosition { pc: routine, level });
        }
        trace
    }

    /// Whether it has ended, at [`Self::end`], for lack of room.
    pub fn is_full(&self) -> bool {
        self.entered.len() >= MOST_SPANS || self.activity.len() >= MOST_ACTIVITY
    }

    pub fn end(&self) -> Ticks {
        self.now.clock
    }

    /// In the order in which they began. Those that are open end with the trace.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        let pauses = Pauses::new(&self.activity);
        let bounds = Moment { clock: 0, cycles: 0 }..self.now;
        self.entered.iter().map(move |entered| self.span(entered, &bounds, &pauses))
    }

    /// The parts of the spans that lie within `bounds`.
    pub(super) fn spans_within(&self, bounds: &Range<Moment>, pauses: &Pauses) -> Vec<Span> {
        let spans = self.entered.iter().map(|entered| self.span(entered, bounds, pauses));
        spans.filter(|span| !span.ticks.is_empty()).collect()
    }

    fn span(&self, entered: &Entered, bounds: &Range<Moment>, pauses: &Pauses) -> Span {
        let Entered { kind, routine, depth, start, end } = *entered;
        let [start, end] =
            [start, end.unwrap_or(self.now)].map(|it| it.clamp(bounds.start, bounds.end));
        Span {
            kind,
            routine,
            depth,
            ticks: start.clock..end.clock,
            cost: pauses.cost_between(start, end),
        }
    }

    /// Takes the single step that the machine has made from `before`, and that step's `activity`.
    pub(crate) fn after_step(
        &mut self,
        machine: &mut dyn Machine,
        before: CpuState,
        activity: &[Activity],
        program: &LoadedProgram,
    ) {
        if self.is_full() {
            return;
        }
        activity.iter().for_each(|activity| self.add_activity(activity));
        let now = Moment::from(machine.progress());
        match actions(machine, before) {
            [Some(StepAction::Interrupt { handler, .. }), instruction] => {
                // A processor that slept did so before it was interrupted.
                let slept = activity
                    .iter()
                    .filter(|it| it.kind.is_idle() && it.ticks.start >= before.progress.clock);
                for sleep in slept {
                    self.now =
                        Moment { clock: sleep.ticks.end, cycles: self.now.cycles + sleep.cycles }
                            .min(now);
                }
                self.enter(SpanKind::Interrupt, handler);
                self.follow(machine, instruction, now, program);
            }
            [instruction, Some(StepAction::Interrupt { handler, cycles })] => {
                let entry = Moment { clock: now.clock - cycles, cycles: now.cycles - cycles };
                self.follow(machine, instruction, entry, program);
                self.enter(SpanKind::Interrupt, handler);
            }
            [instruction, _] => self.follow(machine, instruction, now, program),
        }
        self.now = now;
    }

    /// Single steps report one long activity in many pieces.
    fn add_activity(&mut self, new: &Activity) {
        const KINDS_AT_ONCE: usize = 16;
        let mut recent = self.activity.iter_mut().rev().take(KINDS_AT_ONCE);
        match recent.find(|old| old.kind == new.kind) {
            Some(old) if (old.ticks.end, old.source) == (new.ticks.start, new.source) => {
                (old.ticks.end, old.cycles) = (new.ticks.end, old.cycles + new.cycles);
            }
            _ => self.activity.push(new.clone()),
        }
    }

    /// Follows an instruction, which ended at `end`, into or out of a routine.
    fn follow(
        &mut self,
        machine: &mut dyn Machine,
        action: Option<StepAction>,
        end: Moment,
        program: &LoadedProgram,
    ) {
        let Some(StepAction::Instruction { from, to, .. }) = action else { return };
        if self.open.is_empty() {
            self.follow_outermost(from.pc, program);
        }
        self.now = end;
        let is_gone = |&mut (_, level): &mut (usize, StackLevel)| level.is_deeper_than(to.level);
        if !to.level.is_deeper_than(from.level) && !self.open.last_mut().is_some_and(is_gone) {
            return self.follow_forwarding(from.pc, to.pc, program);
        }
        let (flow, next) =
            *self.code.entry((from.pc, first_word(machine, from.pc))).or_insert_with(|| {
                let decoded = instruction_at(machine, from.pc, NO_SYMBOLS);
                (decoded.flow, from.pc.wrapping_add(decoded.length))
            });
        if enters_routine(flow, next, from, to) {
            self.enter(SpanKind::Call, to);
        } else if may_leave_routine(flow) {
            while let Some((index, _)) = self.open.pop_if(is_gone) {
                self.entered[index].end = Some(end);
            }
        }
    }

    /// The firmware takes an interrupt and jumps on to the program's handler, which names the span.
    fn follow_forwarding(&mut self, from: u32, to: u32, program: &LoadedProgram) {
        if to.abs_diff(from) > trap15_cpu::LONGEST_LOOP.into()
            && let Some(span) = self.open.last().map(|&(index, _)| &mut self.entered[index])
            && !program.contains(span.routine)
            && program.contains(to)
        {
            span.routine = to;
        }
    }

    fn follow_outermost(&mut self, pc: u32, program: &LoadedProgram) {
        let routine = match self.routines.get(&pc) {
            Some(&routine) => routine,
            // Under a ROM, an address may become the program's later.
            None if !program.contains(pc) => None,
            None => *self.routines.entry(pc).or_insert(routine_around(program, pc)),
        };
        if let Some(routine) = routine.filter(|&it| it != self.entered[self.outermost].routine) {
            self.entered[self.outermost].end = Some(self.now);
            self.outermost = self.begin(SpanKind::Outermost, routine);
        }
    }

    fn enter(&mut self, kind: SpanKind, at: CpuPosition) {
        let index = self.begin(kind, at.pc);
        self.open.push((index, at.level));
    }

    fn begin(&mut self, kind: SpanKind, routine: u32) -> usize {
        let depth = if kind == SpanKind::Outermost { 0 } else { self.open.len() as u32 + 1 };
        self.entered.push(Entered { kind, routine, depth, start: self.now, end: None });
        self.entered.len() - 1
    }
}

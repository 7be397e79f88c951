//! A step back. The instructions before the present are run again, a stretch at a time, and then
//! read from the last to the first.

use rustc_hash::FxHashMap;
use trap15_asm::Line;
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::{Machine, Probes};

use super::{Calls, Viewpoint, may_have_lines};
use crate::code::{StackLevel, call_before, returns_from_interrupt};
use crate::frames::Unentered;
use crate::playhead::Stride;
use crate::step::CpuPosition;
use crate::travel::{instruction, last_visit};
use crate::{Cancelled, Job, LoadedProgram, Recording, instruction_at};

/// In instructions. Each stretch is four times the one before, up to the longest.
const FIRST_STRETCH: u64 = 1 << 10;
const LONGEST_STRETCH: u64 = 1 << 16;

/// The processor when this many instructions had run.
#[derive(Clone, Copy)]
struct Moment {
    instructions: u64,
    position: CpuPosition,
}

/// A call or an interrupt that is being passed.
#[derive(Clone, Copy)]
struct Passing {
    /// The stack outside it.
    level: StackLevel,
    call: Option<u32>,
}

struct Walk<'a> {
    program: &'a LoadedProgram,
    viewpoint: Viewpoint,
    /// What followed the moment that is looked at next.
    later: CpuPosition,
    passing: Option<Passing>,
    /// The earliest statement so far of the line that was reached last.
    found: Option<(Line, Unentered)>,
    flows: FxHashMap<u32, Flow>,
}

/// The moment at which the last step forward would have ended, if the history holds one.
pub(crate) async fn previous_line(
    recording: &mut Recording,
    program: &LoadedProgram,
    mut viewpoint: Viewpoint,
    job: &Job,
) -> Result<Option<Unentered>, Cancelled> {
    let (first, now) = (recording.start().instructions, recording.progress().instructions);
    let later = CpuPosition::of(recording.machine());
    // From start-up code that main has returned to, the way back leads into main.
    if program.entry_at(later.pc).is_none() {
        viewpoint.calls = Calls::Enter;
    }
    let mut walk =
        Walk { program, viewpoint, later, passing: None, found: None, flows: FxHashMap::default() };
    let search = async |recording: &mut Recording| {
        let (mut end, mut length) = (now, FIRST_STRETCH);
        while end > first {
            let start = end.saturating_sub(length).max(first);
            let moments = trace(recording, start, end, job).await;
            if moments.iter().rev().any(|&moment| walk.is_over_at(moment, recording.machine())) {
                break;
            }
            (end, length) = (start, (length * 4).min(LONGEST_STRETCH));
            // A long call is not traced: its start is searched for.
            if let Some(Passing { level, call: Some(call) }) = walk.passing {
                recording.seek(instruction(end), job).await;
                let is_outside = |it: &dyn Machine| !StackLevel::of(it).is_deeper_than(level);
                if let Some(at) =
                    last_visit(recording, &program.build, call, job, is_outside).await?
                {
                    (end, length) = (end.min(at.instructions + 1), FIRST_STRETCH);
                }
            }
            job.report((now - end) as f32 / (now - first) as f32).await?;
        }
        Ok(())
    };
    recording.excursion(Probes::default(), search).await?;
    Ok(walk.found.map(|(_, stop)| stop))
}

async fn trace(recording: &mut Recording, start: u64, end: u64, job: &Job) -> Vec<Moment> {
    let mut moments = Vec::<Moment>::new();
    let mut note = |recording: &mut Recording| {
        let instructions = recording.progress().instructions;
        if instructions < end && moments.last().is_none_or(|last| last.instructions < instructions)
        {
            moments.push(Moment { instructions, position: CpuPosition::of(recording.machine()) });
        }
        true
    };
    recording.seek(instruction(start), job).await;
    note(recording);
    recording.replay(instruction(end), Stride::Instruction, job, |it, _| note(it)).await;
    moments
}

impl Walk<'_> {
    /// Takes in the moment before the last one, and says whether that settles [`Self::found`].
    fn is_over_at(&mut self, moment: Moment, machine: &mut dyn Machine) -> bool {
        let CpuPosition { pc, level } = moment.position;
        let later = std::mem::replace(&mut self.later, moment.position);
        match self.passing {
            Some(passing) if level.is_deeper_than(passing.level) => return false,
            Some(_) => self.passing = None,
            None => match self.flow(pc, machine) {
                Flow::Return => {
                    self.passing = self.what_to_pass(pc, later, machine);
                    if self.passing.is_some() {
                        return false;
                    }
                    // The rest of a line, after its call, is no place to stop.
                    let calling_line = self.program.calling_line(later.pc);
                    self.found.take_if(|(line, _)| Some(*line) == calling_line);
                    if self.found.is_some() {
                        return true;
                    }
                }
                Flow::Call { .. } if later.level.is_deeper_than(level) => {
                    if self.found.is_some() {
                        return true;
                    }
                    self.viewpoint = Viewpoint::new(self.viewpoint.calls, pc, 0, self.program);
                }
                _ => {}
            },
        }
        let Some(line) = self.viewpoint.statement_at(pc, self.program) else { return false };
        let is_over = self.found.is_some_and(|(found, _)| found != line);
        if !is_over {
            let count = self.viewpoint.passed_at(pc, self.program).len();
            self.found = Some((line, Unentered { instructions: moment.instructions, pc, count }));
        }
        is_over
    }

    fn flow(&mut self, pc: u32, machine: &mut dyn Machine) -> Flow {
        *self.flows.entry(pc).or_insert_with(|| instruction_at(machine, pc, NO_SYMBOLS).flow)
    }

    /// For the return at `pc`, which led to `back`.
    fn what_to_pass(
        &mut self,
        pc: u32,
        back: CpuPosition,
        machine: &mut dyn Machine,
    ) -> Option<Passing> {
        if returns_from_interrupt(machine, pc) {
            return Some(Passing { level: back.level, call: None });
        }
        let call = call_before(machine, self.program, back.pc)?;
        let is_entered = self.viewpoint.calls == Calls::Enter
            && match self.flow(call, machine) {
                Flow::Call { target: Some(routine) } if self.program.entry_at(call).is_some() => {
                    may_have_lines(machine, self.program, routine)
                }
                _ => true,
            };
        (!is_entered).then_some(Passing { level: back.level, call: Some(call) })
    }
}

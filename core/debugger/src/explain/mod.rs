//! The next instruction in words: what it reads, what it makes of that, and why the flags change.
//!
//! A [`ShadowCpu`](crate::shadow_cpu::ShadowCpu) tries the instruction, so results are the
//! processor's own and only the words are made here. The machine itself then takes the step and is
//! put back, which shows what the shadow cannot know: an interrupt that comes first, a fault, a
//! chip register that has moved on.

mod context;
mod flags;
mod m68000;
mod machine_code;
mod mos6510;
mod task;
mod words;

use trap15_machine::{Machine, Probes, Processor, Stop, Until};

pub use flags::FlagEffect;
pub use machine_code::{CodeField, machine_code};

use self::context::Context;
use super::code::M68000_SR;
use super::memory::read_registers;
use super::playhead::Stride;
use super::step::{CpuState, StepAction, actions};
use super::{Job, LoadedProgram, Session, SlotRole, finish, read_value, stack, stack_top};

/// How many instructions back the one that set the flags is looked for.
const LOOK_BACK: u64 = 8;
/// The 68000's vectors that a machine can take where the shadow takes none.
const MACHINE_VECTORS: [u8; 2] = [2, 4];
const M68000_TRACE: u32 = 1 << 15;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation {
    pub address: u32,
    /// Disassembled.
    pub instruction: String,
    /// One line, such as `Adds D1.W to total: 9 + 4 = 13`.
    pub summary: String,
    /// Further sentences: how an address comes about, and what else changes.
    pub details: Vec<String>,
    /// Each flag that it sets or clears, whether or not that is a change.
    pub flags: Vec<FlagEffect>,
    pub code: Vec<CodeField>,
    /// The operands that it reads from memory.
    pub reads: Vec<MemoryRead>,
    /// The bytes that it stores, by address.
    pub stores: Vec<(u32, u8)>,
    /// All the registers afterwards, unless it ends in an exception or a system call.
    pub registers: Option<Vec<u32>>,
    /// For a conditional branch.
    pub is_taken: Option<bool>,
    /// The instruction that gave the flags their present values, if it ran a moment ago.
    pub flags_set_by: Option<Box<Self>>,
    /// Whether it is the one that ran last.
    has_just_run: bool,
    comparison: Option<flags::Comparison>,
    /// The number of the 68000's exception that it raises.
    vector: Option<u8>,
    /// Whether the machine serves it as a system call.
    is_task: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryRead {
    pub address: u32,
    pub bytes: u8,
    pub value: u32,
}

impl Explanation {
    /// The flags that it changes and why, in one line. Empty if there are none.
    pub fn changed_flags(&self) -> String {
        flags::describe(self.flags.iter().filter(|flag| flag.is_change)).join("; ")
    }

    /// The instruction before this one, if that set flags.
    pub fn flags_just_set_by(&self) -> Option<&Self> {
        self.flags_set_by.as_deref().filter(|earlier| earlier.has_just_run)
    }

    /// A sentence for each reason that it has to set or clear flags.
    pub fn flag_reasons(&self) -> Vec<String> {
        flags::describe(self.flags.iter())
    }

    /// Drops all that was predicted, since something else happens.
    fn replace(&mut self, summary: String) {
        (self.summary, self.registers, self.is_taken) = (summary, None, None);
        (self.flags, self.reads, self.stores) = Default::default();
    }
}

impl Session {
    /// What the next instruction will do. The machine is left as it was.
    pub fn explain(&mut self) -> Explanation {
        let (program, flags_set_by) = (self.program.clone(), self.last_to_set_flags());
        let comparison = flags_set_by.as_ref().and_then(|it| it.comparison.clone());
        let mut explanation = predict(self.machine(), &program, comparison);
        if !explanation.is_task && !self.recording.is_halted() {
            finish(self.recording.excursion(Probes::default(), async |recording| {
                confirm(&mut explanation, recording.machine(), &program);
            }));
        }
        self.name_stack_slots(&mut explanation);
        Explanation { flags_set_by: flags_set_by.map(Box::new), ..explanation }
    }

    /// Says what the places on the stack that the instruction reads are for.
    fn name_stack_slots(&mut self, explanation: &mut Explanation) {
        let (top, last) = (stack_top(self.machine()), self.program.processor().last_address());
        let from_top = |address: u32| address.wrapping_sub(top) & last;
        let is_on_stack = |read: &&MemoryRead| from_top(read.address) < stack::SHOWN_BYTES;
        let read: Vec<_> =
            explanation.reads.iter().filter(is_on_stack).map(|it| it.address).collect();
        if read.is_empty() || read.len() > 2 {
            return;
        }
        for slot in self.stack_slots().iter().filter(|it| read.contains(&(it.address & last))) {
            if slot.role != SlotRole::Unknown {
                let what = slot.describe(&self.program);
                explanation.details.push(format!("At SP+{}: {what}.", from_top(slot.address)));
            }
        }
    }

    /// Goes over the last few instructions again.
    fn last_to_set_flags(&mut self) -> Option<Explanation> {
        let (now, present) = (self.progress(), self.registers());
        let first = now.instructions.saturating_sub(LOOK_BACK);
        let (program, job) = (&self.program, &Job::unlimited());
        let after = |instructions| Until { instructions, ..Until::NEVER };
        let found = finish(self.recording.excursion(Probes::default(), async |recording| {
            recording.seek(after(first), job).await;
            let mut found = None;
            for count in recording.progress().instructions..now.instructions {
                let explanation = predict(recording.machine(), program, None);
                recording.replay(after(count + 1), Stride::Instruction, job, |_, _| true).await;
                let registers = read_registers(recording.machine());
                if explanation.registers.as_ref() != Some(&registers) {
                    found = found.filter(|_| explanation.is_task);
                } else if !explanation.flags.is_empty() {
                    found = Some(Explanation {
                        has_just_run: count + 1 == now.instructions,
                        ..explanation
                    });
                }
            }
            found
        }));
        // The user may have changed a flag since.
        let (status, _) = flags::status_register(program.processor());
        found.filter(|it| it.registers.as_ref().is_some_and(|all| all[status] == present[status]))
    }
}

fn predict(
    machine: &mut dyn Machine,
    program: &LoadedProgram,
    comparison: Option<flags::Comparison>,
) -> Explanation {
    let mut context = Context::new(machine, program, comparison);
    let summary = match (task::explain(&mut context), program.processor()) {
        (Some(summary), _) => summary,
        (None, Processor::M68000) => m68000::explain(&mut context),
        (None, Processor::Mos6510) => mos6510::explain(&mut context),
    };
    Explanation { summary, ..context.explanation }
}

/// Takes the step on the machine itself, and corrects the explanation where the two differ.
fn confirm(explanation: &mut Explanation, machine: &mut dyn Machine, program: &LoadedProgram) {
    let (before, registers) = (CpuState::of(machine), read_registers(machine));
    let (clock, instructions) = (before.progress.clock, before.progress.instructions + 1);
    let until = Until { instructions, ..Until::clock(clock + machine.ticks_per_frame()) };
    let stop = machine.run(until);
    let is_68000 = program.processor() == Processor::M68000;
    let has_entered = |machine: &mut dyn Machine, vector: u8| {
        is_68000 && read_value(machine, 4 * u32::from(vector), 4) == machine.pc()
    };
    match (stop, actions(machine, before)) {
        (Stop::Fault(fault), _) if fault.pc == explanation.address => {
            explanation.replace(format!("Stops the program: {}", fault.title));
            explanation.details.push(fault.explanation);
        }
        (Stop::Halted, _) if machine.progress().instructions < instructions => {
            explanation.replace("Ends the program".into());
            explanation.details.clear();
        }
        _ if explanation.registers == Some(read_registers(machine)) => {
            let is_kept = |&(address, byte): &(u32, u8)| {
                words::chip_register(machine, address).is_some()
                    || read_value(machine, address, 1) == u32::from(byte)
            };
            if !explanation.stores.iter().all(is_kept) {
                explanation.summary += ", but that address does not read back what is written";
            }
        }
        _ if explanation.vector.is_some_and(|vector| has_entered(machine, vector)) => {
            explanation.summary +=
                &format!(", whose handler is {}", program.describe(machine.pc()));
        }
        (_, [Some(StepAction::Interrupt { .. }), _]) => {
            explanation.summary =
                format!("An interrupt comes first. Then: {}", explanation.summary);
        }
        (_, [_, Some(StepAction::Interrupt { .. })]) => {
            explanation.summary += ". An interrupt follows"
        }
        (_, [None, _]) => {
            explanation.summary = format!("The processor is waiting. Then: {}", explanation.summary)
        }
        _ if is_68000 && registers[M68000_SR] & M68000_TRACE != 0 => {
            explanation
                .details
                .push("The T bit is set, so a trace exception comes in between.".into());
        }
        _ => match MACHINE_VECTORS.into_iter().find(|&vector| has_entered(machine, vector)) {
            Some(vector) => explanation.replace(m68000::takes_exception(vector)),
            None if explanation.registers.is_none() => {
                explanation.replace("Calls the firmware".into())
            }
            None => report_outcome(explanation, machine, program, &registers),
        },
    }
}

/// For an instruction that read something else than memory held a moment before.
fn report_outcome(
    explanation: &mut Explanation,
    machine: &mut dyn Machine,
    program: &LoadedProgram,
    before: &[u32],
) {
    let after = read_registers(machine);
    let changes = program.processor().registers().iter().zip(before.iter().zip(&after));
    let changes = changes.filter(|(register, (old, new))| {
        old != new && !matches!(register.name, "pc" | "usp" | "ssp")
    });
    let changes = changes.map(|(register, (_, &new))| {
        format!("{} becomes {}", register.name.to_uppercase(), words::hex(new, register.bits))
    });
    let chip =
        explanation.reads.iter().find_map(|read| words::chip_register(machine, read.address));
    let cause = match chip {
        Some(chip) => format!("Reads {}, which changes by itself", chip.name),
        None => "Works on bytes that change as it runs".into(),
    };
    explanation.replace(std::iter::once(cause).chain(changes).collect::<Vec<_>>().join("; "));
    explanation.registers = Some(after);
}

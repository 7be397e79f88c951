//! The execution log. Nothing is recorded while the program runs: it is replayed when asked for.

use trap15_machine::{Machine, Probes, Progress, Until};

use super::memory::read_registers;
use super::playhead::Stride;
use super::{Job, Session, finish, instruction_at};

/// One instruction that ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceRow {
    /// Just before it.
    pub progress: Progress,
    pub pc: u32,
    pub text: String,
    pub cycles: u64,
    /// The registers it changed, but for the program counter, by index, with their new values.
    pub changes: Vec<(usize, u32)>,
}

impl Session {
    /// The last `count` instructions before the present moment, oldest first.
    pub fn trace(&mut self, count: u64) -> Vec<TraceRow> {
        let (now, program) = (self.progress(), &self.program);
        let described = program.processor().registers();
        let upcoming = |machine: &mut dyn Machine| {
            let (pc, progress) = (machine.pc(), machine.progress());
            let text = instruction_at(machine, pc, &|address| program.label_at(address)).text;
            (
                TraceRow { progress, pc, text, cycles: 0, changes: Vec::new() },
                read_registers(machine),
            )
        };
        // The other stack pointers only repeat the one in use.
        let is_shown = |index: usize| !matches!(described[index].name, "pc" | "usp" | "ssp");
        let job = &Job::unlimited();
        finish(self.recording.excursion(Probes::default(), async |recording| {
            let instructions = now.instructions.saturating_sub(count);
            recording.seek(Until { instructions, ..Until::NEVER }, job).await;
            let (mut rows, mut next) = (Vec::new(), upcoming(recording.machine()));
            let until = Until { instructions: now.instructions, ..Until::NEVER };
            recording
                .replay(until, Stride::Instruction, job, |recording, _| {
                    if recording.progress().instructions > next.0.progress.instructions {
                        let (mut row, before) =
                            std::mem::replace(&mut next, upcoming(recording.machine()));
                        row.cycles = next.0.progress.cycles.saturating_sub(row.progress.cycles);
                        let values = next.1.iter().copied().enumerate();
                        row.changes = values
                            .filter(|&(i, value)| is_shown(i) && value != before[i])
                            .collect();
                        rows.push(row);
                    }
                    true
                })
                .await;
            rows
        }))
    }
}

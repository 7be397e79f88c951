//! The execution log. Nothing is recorded while the program runs: it is replayed when asked for.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use trap15_cpu::m68000::LONGEST_INSTRUCTION;
use trap15_machine::{BeamPosition, Machine, Probes, Progress, Until};

use super::memory::read_registers;
use super::playhead::Stride;
use super::{Job, Session, finish};

/// The most instructions and inner loops in one pass of a loop that is folded.
const LONGEST_PASS: usize = 400;
/// How deep loops may lie in one another and still all be folded.
const DEEPEST_NESTING: usize = 4;
const FEWEST_PASSES: usize = 3;

/// One instruction that ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceRow {
    /// Just before it.
    pub progress: Progress,
    pub pc: u32,
    pub beam: Option<BeamPosition>,
    pub text: Arc<str>,
    pub cycles: u64,
    /// The registers it changed, but for the program counter, by index, with their new values.
    pub changes: Vec<(usize, u32)>,
}

impl Session {
    /// The last `count` instructions before the present moment, oldest first.
    pub fn trace(&mut self, count: u64) -> Vec<TraceRow> {
        let (now, program) = (self.progress(), &self.program);
        let described = program.processor().registers();
        let mut texts = FxHashMap::default();
        let mut upcoming = |machine: &mut dyn Machine| {
            let (pc, progress, mut bytes) =
                (machine.pc(), machine.progress(), [0; LONGEST_INSTRUCTION]);
            machine.peek(pc, &mut bytes);
            let text = texts.entry((pc, bytes)).or_insert_with(|| {
                let label = |address| program.label_at(address);
                Arc::<str>::from(program.processor().disassemble(pc, &bytes, &label).text)
            });
            let (text, beam) = (text.clone(), machine.beam().map(|beam| beam.position));
            (
                TraceRow { progress, pc, beam, text, cycles: 0, changes: Vec::new() },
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

/// A stretch of a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TracePart {
    /// The index of its row.
    Instruction(usize),
    Loop(Loop),
}

/// The passes of a loop but for its last, which follows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    pub passes: usize,
    pub rows: Range<usize>,
    pub parts: Vec<TracePart>,
}

impl TracePart {
    pub fn rows(&self) -> Range<usize> {
        match self {
            Self::Instruction(index) => *index..index + 1,
            Self::Loop(folded) => folded.rows.clone(),
        }
    }
}

/// A part, with a number that is the same wherever it runs the same code, however many times.
type Keyed = (u64, TracePart);

/// Folds each stretch that repeats the one before it, inner loops first.
pub fn fold_loops(rows: &[TraceRow]) -> Vec<TracePart> {
    let instruction =
        |(index, row): (usize, &TraceRow)| (row.pc.into(), TracePart::Instruction(index));
    let parts = rows.iter().enumerate().map(instruction).collect();
    let folded = (0..DEEPEST_NESTING).fold(parts, |parts, _| fold_once(parts));
    folded.into_iter().map(|(_, part)| part).collect()
}

fn fold_once(parts: Vec<Keyed>) -> Vec<Keyed> {
    let keys: Vec<u64> = parts.iter().map(|&(key, _)| key).collect();
    let (mut parts, mut folded, mut at) = (parts.into_iter(), Vec::new(), 0);
    while at < keys.len() {
        let Some((length, passes)) = repeats(&keys[at..]) else {
            folded.extend(parts.next());
            at += 1;
            continue;
        };
        let inner: Vec<_> = parts.by_ref().take(length * (passes - 1)).map(|it| it.1).collect();
        let rows = inner[0].rows().start..inner[inner.len() - 1].rows().end;
        let key = FxBuildHasher.hash_one(&keys[at..at + length]);
        folded.push((key, TracePart::Loop(Loop { passes: passes - 1, rows, parts: inner })));
        folded.extend(parts.by_ref().take(length));
        at += length * passes;
    }
    folded
}

/// The length of the shortest stretch with which `keys` begin several times over, and how often.
fn repeats(keys: &[u64]) -> Option<(usize, usize)> {
    let lengths = 1..=LONGEST_PASS.min(keys.len() / FEWEST_PASSES);
    lengths.filter(|&length| keys[length] == keys[0]).find_map(|length| {
        let passes = keys.chunks_exact(length).take_while(|&pass| *pass == keys[..length]).count();
        (passes >= FEWEST_PASSES).then_some((length, passes))
    })
}

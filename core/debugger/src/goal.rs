//! Where a run is heading: the kinds of stepping.

use std::path::PathBuf;

use trap15_asm::Line;
use trap15_cpu::disassembly::{Flow, NO_SYMBOLS};
use trap15_machine::{BeamPosition, Machine, Probes, Stop, Until};

use super::by_line::{Calls, LineStep, Viewpoint};
use super::code::StackLevel;
use super::{LoadedProgram, instruction_at};

/// A breakpoint, a halt or a fault on the way ends any of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    Run,
    /// One instruction, or in compiled code, one line.
    StepInto,
    /// Takes a subroutine call, or a whole macro call, as one step.
    StepOver,
    /// One instruction, even in compiled code.
    StepInstruction,
    /// One instruction or call, even in compiled code.
    StepOverInstruction,
    /// Until the present routine has returned.
    StepOut,
    ToLine {
        path: PathBuf,
        line: u32,
    },
    ToAddress(u32),
    NextFrame,
    /// To the start of the beam's next line, on a machine that has one.
    NextRasterLine,
}

/// How a [`Goal`] is to be reached, worked out from the state in which the run began.
#[derive(Default)]
pub(super) enum StepPlan {
    #[default]
    Endless,
    Until(Until),
    /// With the line that they were taken from.
    Addresses(Vec<u32>, Option<Line>),
    Beam(BeamPosition),
    /// Runs one instruction, or a call up to its return. That is repeated for as long as the next
    /// instruction belongs to the line `within`, as all of a macro call's do.
    Over {
        instructions: u64,
        call: Option<(u32, StackLevel)>,
        within: Option<Line>,
    },
    Line(LineStep),
    /// Runs until a return pops the stack above `level`, the shallowest that it has been so far.
    Out {
        level: StackLevel,
    },
}

impl StepPlan {
    /// So many of the inlined calls at the present instruction are `unentered`.
    pub fn new(
        goal: &Goal,
        unentered: usize,
        machine: &mut dyn Machine,
        program: &LoadedProgram,
    ) -> Self {
        let (now, pc) = (machine.progress(), machine.pc());
        let by_line = |calls, unentered, machine| {
            let viewpoint = Viewpoint::new(calls, pc, unentered, program);
            Self::Line(LineStep::new(viewpoint, machine, program))
        };
        match goal {
            Goal::Run => Self::Endless,
            // Entering an inlined call takes no instruction.
            Goal::StepInto if unentered > 0 => {
                Self::Until(Until { instructions: now.instructions, ..Until::NEVER })
            }
            Goal::StepOut if program.inlined_calls(pc).len() > unentered => {
                by_line(Calls::Pass, unentered + 1, machine)
            }
            Goal::StepInto | Goal::StepOver if program.steps_by_line(machine.pc()) => {
                let calls = if *goal == Goal::StepInto { Calls::Enter } else { Calls::Pass };
                by_line(calls, unentered, machine)
            }
            Goal::StepOverInstruction => Self::over(machine, None),
            Goal::StepInto | Goal::StepInstruction => {
                Self::Until(Until { instructions: now.instructions + 1, ..Until::NEVER })
            }
            Goal::StepOver => {
                let entry = program.entry_at(machine.pc());
                let shown_as_one = entry.filter(|e| e.site == e.line || program.starts_macro(e));
                Self::over(machine, shown_as_one.map(|entry| entry.site))
            }
            Goal::StepOut => Self::Out { level: StackLevel::of(machine) },
            Goal::ToLine { path, line } => {
                let (number, addresses) = program.code_from(path, *line).unwrap_or_default();
                let line = program.info.file_id(path).map(|file| Line { file, number });
                Self::Addresses(addresses, line)
            }
            Goal::ToAddress(address) => Self::Addresses(vec![*address], None),
            Goal::NextRasterLine if let Some(beam) = machine.beam() => {
                Self::Beam(BeamPosition { line: (beam.position.line + 1) % beam.lines, column: 0 })
            }
            Goal::NextFrame | Goal::NextRasterLine => Self::Until(Until::frames(now.frames + 1)),
        }
    }

    fn over(machine: &mut dyn Machine, within: Option<Line>) -> Self {
        let pc = machine.pc();
        let instruction = instruction_at(machine, pc, NO_SYMBOLS);
        // A call may come back with another bank switched in.
        let back = pc.wrapping_add(instruction.length) & machine.processor().last_address();
        let call =
            matches!(instruction.flow, Flow::Call { .. }).then(|| (back, StackLevel::of(machine)));
        Self::Over { instructions: machine.progress().instructions + 1, call, within }
    }

    pub fn add_probes(&self, probes: &mut Probes) {
        match self {
            Self::Addresses(addresses, _) => probes.breakpoints.extend(addresses),
            Self::Line(step) => probes.breakpoints.extend(step.exits()),
            Self::Beam(position) => probes.beam.push(*position),
            Self::Over { call: Some((back, _)), .. } => probes.breakpoints.extend([back]),
            _ => {}
        }
    }

    /// Narrows a run's limit so that it does not pass the goal.
    pub fn limit(&self, until: Until) -> Until {
        match self {
            Self::Until(goal) => Until {
                instructions: until.instructions.min(goal.instructions),
                frames: until.frames.min(goal.frames),
                ..until
            },
            Self::Over { instructions, call: None, .. } => {
                Until { instructions: until.instructions.min(*instructions), ..until }
            }
            _ => until,
        }
    }

    /// How many of the inlined calls at its end it has not entered, if it goes by line.
    pub fn unentered_at(&self, pc: u32, program: &LoadedProgram) -> Option<usize> {
        match self {
            Self::Line(step) => Some(step.unentered_at(pc, program)),
            Self::Addresses(_, line) => Some(program.calls_within_line(pc, (*line)?)),
            _ => None,
        }
    }

    pub fn needs_single_steps(&self) -> bool {
        matches!(self, Self::Out { .. })
    }

    /// Looks at the instruction at `pc`, which has just run, and says whether it reached the goal.
    pub fn after_step(&mut self, machine: &mut dyn Machine, pc: u32) -> bool {
        let Self::Out { level } = self else { return false };
        let now = StackLevel::of(machine);
        level.is_deeper_than(now) && {
            *level = now;
            instruction_at(machine, pc, NO_SYMBOLS).flow == Flow::Return
        }
    }

    /// Whether the goal is reached. If not, the probes that it needs may have changed.
    pub fn advance(
        &mut self,
        stop: &Stop,
        arrived_at: Option<u32>,
        machine: &mut dyn Machine,
        program: &LoadedProgram,
    ) -> bool {
        match self {
            Self::Endless | Self::Out { .. } => false,
            Self::Until(goal) => goal.is_reached(&machine.progress()),
            Self::Addresses(addresses, _) => arrived_at
                .is_some_and(|pc| addresses.iter().any(|&it| program.processor().is_at(pc, it))),
            Self::Line(step) => arrived_at.is_some_and(|pc| step.ends_at(pc, machine, program)),
            Self::Beam(position) => *stop == Stop::Beam(*position),
            &mut Self::Over { instructions, call, within } => {
                let is_back = |(back, level)| {
                    arrived_at.is_some_and(|pc| program.processor().is_at(pc, back))
                        && !StackLevel::of(machine).is_deeper_than(level)
                };
                if machine.progress().instructions < instructions || !call.is_none_or(is_back) {
                    return false;
                }
                // The step ends at the line's first instruction, so that a one-line loop stops too.
                let pc = machine.pc();
                let goes_on = program.entry_at(pc).is_some_and(|entry| {
                    let first = program.info.lines.on_line(entry.site).next();
                    let is_first = first == Some(entry) && pc == entry.address.offset;
                    Some(entry.site) == within && !is_first
                });
                if goes_on {
                    *self = Self::over(machine, within);
                }
                !goes_on
            }
        }
    }
}

//! Breakpoints as the user sets them, and as they apply to the running program.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use trap15_asm::{BreakTrigger, Line, SourceBreakpoint};
use trap15_machine::{
    Access, BeamPosition, Machine, Probes, Processor, Progress, Stop, Ticks, Watch,
};
use trap15_project::{LineMap, Overlays};

use super::LoadedProgram;
use super::step::CpuPosition;
use super::values::Formula;

/// Going back in time takes back this many hits at most.
const REMEMBERED_HITS: usize = 65_536;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// A source line, counted from 1, every time it was included or expanded.
    Line {
        path: PathBuf,
        line: u32,
    },
    /// The instruction at an expression's value, or a compiled function's first statement.
    Address {
        address: String,
    },
    /// Accesses to `length` bytes from an expression's value.
    Memory {
        address: String,
        length: u32,
        read: bool,
        write: bool,
    },
    Beam(BeamPosition),
    /// A copper instruction.
    Coprocessor {
        address: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breakpoint {
    pub place: Place,
    pub enabled: bool,
    /// It counts as hit only if this expression is empty or not zero.
    #[serde(default)]
    pub condition: String,
    /// It acts from this hit on.
    #[serde(default)]
    pub from_hit: u64,
    /// If not empty, it logs this and runs on. `{expression}` is replaced by its value.
    #[serde(default)]
    pub log: String,
}

impl Breakpoint {
    pub fn at(place: Place) -> Self {
        Self { place, enabled: true, condition: String::new(), from_hit: 0, log: String::new() }
    }
}

impl From<&SourceBreakpoint> for Breakpoint {
    fn from(asked: &SourceBreakpoint) -> Self {
        let address = asked.address.offset.to_string();
        match asked.trigger.clone() {
            BreakTrigger::Execution { condition } => {
                Self { condition, ..Self::at(Place::Address { address }) }
            }
            BreakTrigger::Access { length, read, write } => {
                Self::at(Place::Memory { address, length, read, write })
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BreakpointStatus {
    pub hits: u64,
    /// Why it cannot work as written.
    pub problem: Option<String>,
    /// For one on a line: the line of the running program's text that it has moved to.
    pub line: Option<u32>,
    /// The instructions or the memory that it is on.
    pub addresses: Vec<RangeInclusive<u32>>,
}

#[derive(Default)]
enum Trigger {
    #[default]
    Never,
    Code(Vec<u32>),
    Memory(RangeInclusive<u32>, Vec<Access>),
    Beam(BeamPosition),
    Coprocessor(u32),
}

struct Armed {
    /// With lines as they are in the running program's text.
    breakpoint: Breakpoint,
    trigger: Trigger,
    code_line: Option<u32>,
    /// For each address in compiled code, how many inlined calls there lie within its own frame.
    inner_calls: BTreeMap<u32, usize>,
    condition: Option<Formula>,
    /// Pieces of text, each followed by a value.
    log: Vec<(String, Option<Formula>)>,
    problem: Option<String>,
    /// An address that was worked out from registers or memory stays as it was then.
    fixed_address: Option<u32>,
    /// When it was hit, in order, but for the earliest hits, which are only counted.
    hit_clocks: VecDeque<Ticks>,
    earliest_hits: u64,
    /// How many instructions had run at its latest hit, if it is on an instruction.
    hit_after: Option<u64>,
    /// Its hits at which an interrupt was taken before the instruction could run. The handler's
    /// return comes to the instruction again, but is no new hit.
    interrupted: Vec<CpuPosition>,
}

impl Armed {
    fn new(breakpoint: Breakpoint) -> Self {
        Self {
            breakpoint,
            trigger: Trigger::Never,
            code_line: None,
            inner_calls: BTreeMap::new(),
            condition: None,
            log: Vec::new(),
            problem: None,
            fixed_address: None,
            earliest_hits: 0,
            hit_clocks: VecDeque::new(),
            hit_after: None,
            interrupted: Vec::new(),
        }
    }

    /// A breakpoint whose condition or message is wrong stops every time, so it is noticed.
    fn arm(&mut self, program: &LoadedProgram, machine: &mut dyn Machine) {
        (self.trigger, self.condition, self.log) = (Trigger::Never, None, Vec::new());
        self.problem = self.try_arm(program, machine).err().map(|error| error.to_string());
    }

    fn try_arm(
        &mut self,
        program: &LoadedProgram,
        machine: &mut dyn Machine,
    ) -> anyhow::Result<()> {
        use anyhow::Context;
        let processor = program.processor();
        let mut value = |text: &str| {
            let expression = program.parse_address(text)?;
            let value = processor.wrap(expression.address(machine).context("it divides by zero")?);
            anyhow::Ok(if expression.is_constant() {
                value
            } else {
                *self.fixed_address.get_or_insert(value)
            })
        };
        let Breakpoint { place, enabled, condition, log, .. } = &self.breakpoint;
        let trigger = match place {
            Place::Line { path, line } => {
                let code = program.code_from(path, *line);
                self.code_line = code.as_ref().map(|(line, _)| *line);
                let (file, (number, starts)) = (program.info.file_id(path).zip(code))
                    .context("the running program has no code from this line")?;
                let within = |&at: &u32| (at, program.calls_within_line(at, Line { file, number }));
                self.inner_calls = starts.iter().map(within).collect();
                Trigger::Code(starts)
            }
            Place::Address { address } => {
                let starts = program.function_starts(address.trim());
                let within = |&at: &u32| (at, program.calls_within_function(at, address.trim()));
                self.inner_calls = starts.iter().map(within).collect();
                Trigger::Code(if starts.is_empty() { vec![value(address)?] } else { starts })
            }
            Place::Memory { address, length, read, write } => {
                let first = value(address)?;
                let last = first | processor.last_address();
                let accesses = [read.then_some(Access::Read), write.then_some(Access::Write)];
                let addresses = first..=first.saturating_add(length.saturating_sub(1)).min(last);
                Trigger::Memory(addresses, accesses.into_iter().flatten().collect())
            }
            Place::Beam(position) => Trigger::Beam(*position),
            Place::Coprocessor { address } => Trigger::Coprocessor(*address),
        };
        if *enabled {
            self.trigger = trigger;
        }
        if !condition.trim().is_empty() {
            self.condition = Some(Formula::parse(condition, program)?);
        }
        let piece = |piece: &str| match piece.strip_suffix('}').and_then(|p| p.rsplit_once('{')) {
            Some((text, value)) => {
                anyhow::Ok((text.to_owned(), Some(Formula::parse(value, program)?)))
            }
            None => Ok((piece.to_owned(), None)),
        };
        self.log = log.split_inclusive('}').map(piece).collect::<Result<_, _>>()?;
        Ok(())
    }

    fn is_triggered(&self, stop: &Stop, arrived_at: Option<u32>, processor: Processor) -> bool {
        match (&self.trigger, stop) {
            // A line in RAM is not the cartridge's code at the same address, but a bare address is.
            (Trigger::Code(addresses), _) if self.code_line.is_none() => {
                arrived_at.is_some_and(|pc| addresses.iter().any(|&it| processor.is_at(pc, it)))
            }
            (Trigger::Code(addresses), _) => arrived_at.is_some_and(|pc| addresses.contains(&pc)),
            (Trigger::Memory(range, accesses), Stop::Watch { address, access, .. }) => {
                range.contains(address) && accesses.contains(access)
            }
            (Trigger::Beam(wanted), Stop::Beam(position)) => wanted == position,
            (Trigger::Coprocessor(wanted), Stop::Coprocessor { address }) => wanted == address,
            _ => false,
        }
    }

    fn is_hit(&self, stop: &Stop, arrived_at: Option<u32>, machine: &mut dyn Machine) -> bool {
        self.is_triggered(stop, arrived_at, machine.processor())
            && self.condition.as_ref().is_none_or(|it| it.holds(self.inner_calls(machine), machine))
    }

    fn inner_calls(&self, machine: &dyn Machine) -> usize {
        self.inner_calls.get(&machine.pc()).copied().unwrap_or(0)
    }

    fn hits_by(&self, clock: Ticks) -> u64 {
        self.earliest_hits + self.hit_clocks.partition_point(|&hit| hit <= clock) as u64
    }

    /// A replay meets the same hits again.
    fn note_hit(&mut self, clock: Ticks) {
        if let Err(at) = self.hit_clocks.binary_search(&clock) {
            self.hit_clocks.insert(at, clock);
        }
        if self.hit_clocks.len() > REMEMBERED_HITS {
            self.hit_clocks.pop_front();
            self.earliest_hits += 1;
        }
    }

    fn message(&self, machine: &mut dyn Machine) -> String {
        let piece = |(text, value): &(String, Option<Formula>)| match value {
            Some(value) => format!("{text}{}", value.text(self.inner_calls(machine), machine)),
            None => text.clone(),
        };
        self.log.iter().map(piece).collect()
    }
}

/// Moves the breakpoints of each file from the first of its two `texts` to the second.
fn follow_lines<'a>(
    mut list: Vec<Breakpoint>,
    texts: impl Fn(&Path) -> Option<(&'a str, &'a str)>,
) -> Vec<Breakpoint> {
    let mut maps = BTreeMap::new();
    for breakpoint in &mut list {
        if let Place::Line { path, line } = &mut breakpoint.place {
            let compare = || texts(path).map(|(old, new)| LineMap::between(old, new));
            let map = maps.entry(path.clone()).or_insert_with(|| compare().unwrap_or_default());
            *line = map.follow(*line);
        }
    }
    list
}

/// The user's breakpoints, in the order given, then those that the source asks for.
#[derive(Default)]
pub(super) struct Breakpoints {
    armed: Vec<Armed>,
    given: usize,
}

impl Breakpoints {
    /// Lines in `texts` are lines of those texts; any other is a line of the program's own text.
    pub fn replace(&mut self, list: &[Breakpoint], texts: &Overlays, program: &LoadedProgram) {
        let mut previous = std::mem::take(&mut self.armed);
        let shown_and_built = |path: &Path| Some((&*texts.get(path)?.text, program.text_of(path)?));
        for breakpoint in follow_lines(list.to_vec(), shown_and_built) {
            // One that is unchanged keeps its count of hits.
            let same = previous.iter().position(|armed| armed.breakpoint == breakpoint);
            self.armed.push(same.map_or(Armed::new(breakpoint), |at| previous.swap_remove(at)));
        }
        self.given = list.len();
    }

    /// The user's breakpoints, with their lines moved from one program's text to another's.
    pub fn carried_over(&self, from: &LoadedProgram, to: &LoadedProgram) -> Vec<Breakpoint> {
        let list = self.armed[..self.given].iter().map(|armed| armed.breakpoint.clone()).collect();
        follow_lines(list, |path| from.text_of(path).zip(to.text_of(path)))
    }

    pub fn arm(&mut self, program: &LoadedProgram, machine: &mut dyn Machine) {
        self.armed.truncate(self.given);
        let placed = program.info.breakpoints.iter().filter(|it| it.address.section.is_none());
        self.armed.extend(placed.map(|asked| Armed::new(asked.into())));
        self.armed.iter_mut().for_each(|armed| armed.arm(program, machine));
    }

    pub fn add_probes(&self, probes: &mut Probes) {
        for armed in &self.armed {
            match &armed.trigger {
                Trigger::Never => {}
                Trigger::Code(addresses) => probes.breakpoints.extend(addresses),
                Trigger::Memory(range, accesses) => probes.watches.extend(
                    accesses
                        .iter()
                        .map(|&access| Watch::Memory { addresses: range.clone(), access }),
                ),
                Trigger::Beam(position) => probes.beam.push(*position),
                Trigger::Coprocessor(address) => probes.coprocessor.extend([address]),
            }
        }
    }

    /// Counts the hits of a run that has just stopped, and says whether one of them ends it.
    pub fn count_hits(
        &mut self,
        stop: &Stop,
        arrived_at: Option<u32>,
        machine: &mut dyn Machine,
        log: &mut Vec<String>,
    ) -> bool {
        let mut stops = false;
        for armed in &mut self.armed {
            let is_back =
                |hit: &mut CpuPosition| arrived_at.is_some() && *hit == CpuPosition::of(machine);
            let Progress { clock, instructions, .. } = machine.progress();
            if armed.interrupted.pop_if(is_back).is_some() {
                // The next interrupt may come before the instruction too.
                armed.hit_after = Some(instructions);
                continue;
            } else if !armed.is_hit(stop, arrived_at, machine) {
                continue;
            }
            armed.hit_after = matches!(armed.trigger, Trigger::Code(_)).then_some(instructions);
            armed.note_hit(clock);
            match armed.log.is_empty() {
                _ if armed.hits_by(clock) < armed.breakpoint.from_hit => {}
                true => stops = true,
                false => log.push(armed.message(machine)),
            }
        }
        stops
    }

    /// How many of the inlined calls at `pc` lie within the frames of all that stop there.
    pub fn inner_calls_at(&self, pc: u32) -> usize {
        let stopping = self.armed.iter().filter(|it| it.breakpoint.enabled && it.log.is_empty());
        stopping.filter_map(|armed| armed.inner_calls.get(&pc).copied()).min().unwrap_or(0)
    }

    /// Whether one was hit at the instruction that comes after this many.
    pub fn was_hit_after(&self, instructions: u64) -> bool {
        self.armed.iter().any(|armed| armed.hit_after == Some(instructions))
    }

    /// An interrupt was taken before the instruction at `position`, which comes after this many.
    pub fn note_interrupt(&mut self, instructions: u64, position: CpuPosition) {
        for armed in &mut self.armed {
            if armed.hit_after.take_if(|after| *after == instructions).is_some() {
                armed.interrupted.push(position);
            }
        }
    }

    /// After a move through time, which may have skipped the handlers' returns, and may have come
    /// to a hit that an interrupt is about to hold up.
    pub fn forget_interrupts(&mut self, machine: &mut dyn Machine) {
        let (pc, instructions) = (machine.pc(), machine.progress().instructions);
        for armed in &mut self.armed {
            armed.interrupted.clear();
            armed.hit_after =
                armed.is_hit(&Stop::Reached, Some(pc), machine).then_some(instructions);
        }
    }

    /// Whether a run backwards ends here. Hit counts and log messages do not apply backwards.
    pub fn would_stop(
        &self,
        stop: &Stop,
        arrived_at: Option<u32>,
        machine: &mut dyn Machine,
    ) -> bool {
        self.armed
            .iter()
            .any(|armed| armed.log.is_empty() && armed.is_hit(stop, arrived_at, machine))
    }

    pub fn forget_hits_after(&mut self, clock: Ticks) {
        for armed in &mut self.armed {
            armed.hit_clocks.truncate(armed.hit_clocks.partition_point(|&hit| hit <= clock));
        }
    }

    pub fn statuses(&self, clock: Ticks) -> Vec<BreakpointStatus> {
        let status = |armed: &Armed| BreakpointStatus {
            hits: armed.hits_by(clock),
            problem: armed.problem.clone(),
            line: armed.code_line,
            addresses: match &armed.trigger {
                Trigger::Code(starts) => starts.iter().map(|&start| start..=start).collect(),
                Trigger::Memory(range, _) => vec![range.clone()],
                _ => Vec::new(),
            },
        };
        self.armed[..self.given].iter().map(status).collect()
    }
}

//! Tests suspicions about a program's code against what it does when it runs.
//!
//! The code is read once, for shapes that are mistakes only with certain values. Each such suspect
//! gets hidden breakpoints for its first visits, and after those it costs nothing.

use std::collections::{BTreeMap, BTreeSet};

use trap15_machine::{HintKind, Machine, Probes, Progress};

use super::code::Code;
use super::{arrays, counters, division, partial_values, sizes};
use crate::LoadedProgram;

/// How often most suspects are looked at.
pub(super) const VISITS: u32 = 64;

pub(super) struct Hint {
    pub kind: HintKind,
    pub pc: u32,
    pub text: String,
}

/// A machine just before the instruction at `pc`.
pub(super) struct Context<'a> {
    pub machine: &'a mut dyn Machine,
    pub program: &'a LoadedProgram,
    pub pc: u32,
}

impl Context<'_> {
    /// How a hint at this instruction refers to another.
    pub fn line_of(&self, address: u32) -> String {
        match (self.program.locate(address), self.program.locate(self.pc)) {
            (Some(there), Some(here)) if there.path == here.path => format!("line {}", there.line),
            (Some(there), _) => there.to_string(),
            (None, _) => self.program.describe(address),
        }
    }
}

pub(super) trait Suspect: Send + Sync {
    /// The instructions to stop before, and how many times.
    fn breakpoints(&self) -> Vec<(u32, u32)>;

    fn visit(&mut self, context: &mut Context) -> Option<Hint>;
}

pub(super) type Suspects = Vec<Box<dyn Suspect>>;

struct HiddenBreakpoint {
    suspect: usize,
    visits_left: u32,
}

#[derive(Default)]
pub(crate) struct Inspector {
    suspects: Suspects,
    /// An address whose list is empty is still among the machine's breakpoints.
    breakpoints: BTreeMap<u32, Vec<HiddenBreakpoint>>,
    /// The stops at such addresses since they were last cleared away.
    idle_stops: usize,
    /// The instruction count and address last looked at.
    position: Option<(u64, u32)>,
    /// The instruction count up to which no breakpoint has been missed.
    followed_to: Option<u64>,
    raised: BTreeSet<(HintKind, u32)>,
}

impl Inspector {
    /// Starts afresh on the code as it is now. What has been raised is not raised again.
    pub(super) fn read_code(&mut self, machine: &mut dyn Machine, program: &LoadedProgram) {
        self.turn_off();
        let code = Code::read(machine, program);
        let start = machine.pc();
        if machine.progress().instructions == 0 && code.variable_at(start).is_some() {
            self.suspects.push(Box::new(StartInData(start)));
        }
        let finders =
            [arrays::find, counters::find, division::find, partial_values::find, sizes::find];
        finders.iter().for_each(|find| find(&code, &mut self.suspects));
        for (index, suspect) in self.suspects.iter().enumerate() {
            let visits = BTreeMap::from_iter(suspect.breakpoints());
            for (address, visits_left) in visits {
                let breakpoint = HiddenBreakpoint { suspect: index, visits_left };
                self.breakpoints.entry(address).or_default().push(breakpoint);
            }
        }
    }

    pub(super) fn turn_off(&mut self) {
        *self = Self { raised: std::mem::take(&mut self.raised), ..Self::default() };
    }

    pub fn add_probes(&self, probes: &mut Probes) {
        probes.breakpoints.extend(self.breakpoints.keys());
    }

    /// Call when the machine has run with these breakpoints.
    pub fn follow(&mut self, progress: Progress) {
        self.followed_to = Some(progress.instructions);
    }

    /// Whether the machine has been moved through time since, so that suspects know the wrong past.
    pub(super) fn has_lost_track(&self, progress: Progress) -> bool {
        self.followed_to.is_some_and(|count| count != progress.instructions)
    }

    /// The new hints that the machine's present state gives.
    pub(super) fn visit(
        &mut self,
        machine: &mut dyn Machine,
        program: &LoadedProgram,
    ) -> Vec<Hint> {
        let pc = machine.processor().wrap(machine.pc());
        let position = (machine.progress().instructions, pc);
        let is_new = self.position.replace(position) != Some(position);
        let Some(breakpoints) = self.breakpoints.get_mut(&pc).filter(|_| is_new) else {
            return Vec::new();
        };
        self.idle_stops += usize::from(breakpoints.is_empty());
        let (mut context, mut hints) = (Context { machine, program, pc }, Vec::new());
        breakpoints.retain_mut(|HiddenBreakpoint { suspect, visits_left }| {
            hints.extend(self.suspects[*suspect].visit(&mut context));
            *visits_left -= 1;
            *visits_left > 0
        });
        hints.retain(|hint| self.raised.insert((hint.kind, hint.pc)));
        hints
    }

    /// Drops the breakpoints that are used up, once they have cost about as much as changing the
    /// machine's list does. Tells whether it did.
    pub(super) fn drop_spent(&mut self) -> bool {
        const BREAKPOINTS_PER_STOP: usize = 8;
        let is_due = self.idle_stops * BREAKPOINTS_PER_STOP > self.breakpoints.len();
        if is_due {
            self.breakpoints.retain(|_, breakpoints| !breakpoints.is_empty());
            self.idle_stops = 0;
        }
        is_due
    }
}

struct StartInData(u32);

impl Suspect for StartInData {
    fn breakpoints(&self) -> Vec<(u32, u32)> {
        vec![(self.0, 1)]
    }

    fn visit(&mut self, context: &mut Context) -> Option<Hint> {
        let text = format!(
            "The program starts at `{}`, which is data. Put the code first, or make the start \
             address, such as the label after END, that of the first instruction.",
            context.program.describe(self.0)
        );
        Some(Hint { kind: HintKind::RunningIntoData, pc: self.0, text })
    }
}

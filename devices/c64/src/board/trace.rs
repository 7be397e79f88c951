//! What happened in each cycle of the last frame, for the debugger's panels. It is not state.

use trap15_cpu::mos6510::Read;
use trap15_machine::{Access, BeamPosition, MemoryAccess, Oscilloscope, Probes};

use super::{Board, BusCycle, marks};
use crate::standard::Standard;
use crate::vic::Claim;
use crate::vic::registers::{CONTROL_1, INTERRUPT_FLAGS, RASTER, Registers, unused_bits};

const CYCLES_PER_SCOPE_SAMPLE: u64 = 18;
/// The registers that do not read as they were written.
const LIVE_REGISTERS: [u8; 3] = [CONTROL_1, RASTER, INTERRUPT_FLAGS];

/// The VIC-II in one cycle.
#[derive(Clone)]
pub struct VicState {
    pub clock: u64,
    pub registers: Registers,
    readings: [u8; LIVE_REGISTERS.len()],
    pub bank: u16,
    pub vc: u16,
    pub vc_base: u16,
    pub rc: u8,
    pub is_idle: bool,
    pub is_bad_line: bool,
    pub is_in_vertical_border: bool,
    /// A bit for each.
    pub sprites_fetched: u8,
}

impl VicState {
    /// As it stands, with the beam in the cycle `clock`.
    pub fn of(board: &Board, clock: u64) -> Self {
        let vic = &board.chips.vic;
        Self {
            clock,
            registers: vic.registers.clone(),
            readings: LIVE_REGISTERS.map(|register| vic.peek(register, clock)),
            bank: board.vic_bank(),
            vc: vic.sequencer.vc,
            vc_base: vic.sequencer.vc_base,
            rc: vic.sequencer.rc,
            is_idle: vic.sequencer.is_idle,
            is_bad_line: vic.is_bad_line(),
            is_in_vertical_border: vic.border.vertical,
            sprites_fetched: vic.dma.fetching,
        }
    }

    /// What the processor would have read.
    pub fn read(&self, register: u8) -> u8 {
        match LIVE_REGISTERS.iter().position(|&live| live == register) {
            Some(index) => self.readings[index],
            None => self.registers[register] | unused_bits(register),
        }
    }
}

/// Who had the bus in the second half of a cycle.
#[derive(Clone, Copy)]
pub enum Owner {
    Processor(BusCycle),
    /// It holds up the instruction at `waiting`.
    Vic {
        claim: Claim,
        waiting: u16,
    },
}

#[derive(Clone)]
pub struct TracedCycle {
    pub owner: Owner,
    pub vic: VicState,
    /// Whether the chips were switched in at $D000.
    pub has_chips: bool,
}

#[derive(Clone)]
pub struct Trace {
    standard: Standard,
    /// Line after line, each as the beam last passed it.
    cycles: Vec<Option<TracedCycle>>,
    pub scopes: [Oscilloscope; 3],
    accesses: Option<Vec<MemoryAccess>>,
}

impl Trace {
    fn new(standard: Standard, logs_accesses: bool) -> Self {
        Self {
            standard,
            cycles: vec![None; standard.cycles_per_frame() as usize],
            scopes: Default::default(),
            accesses: logs_accesses.then(Vec::new),
        }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.standard, self.accesses.is_some());
    }

    fn index(&self, BeamPosition { line, column }: BeamPosition) -> usize {
        usize::from(line) * usize::from(self.standard.cycles_per_line()) + usize::from(column - 1)
    }

    pub fn at(&self, position: BeamPosition) -> Option<&TracedCycle> {
        self.cycles.get(self.index(position))?.as_ref()
    }

    /// From the top of the frame down.
    pub fn cycles(&self) -> impl Iterator<Item = &TracedCycle> {
        self.cycles.iter().flatten()
    }

    pub fn take_accesses(&mut self) -> Vec<MemoryAccess> {
        self.accesses.as_mut().map(std::mem::take).unwrap_or_default()
    }
}

impl Owner {
    fn access(self) -> Option<MemoryAccess> {
        let (address, access) = match self {
            Self::Processor(BusCycle { address, read: None, .. }) => (address, Access::Write),
            Self::Processor(BusCycle { address, read: Some(Read::Data), .. })
            | Self::Vic {
                claim: Claim::BadLine(Some(address)) | Claim::Sprite(Some((_, address))),
                ..
            } => (address, Access::Read),
            _ => return None,
        };
        Some(MemoryAccess { address: address.into(), bytes: 1, access })
    }
}

impl Board {
    pub fn set_tracing(&mut self, probes: &Probes) {
        self.observer.trace = None;
        if probes.traces_chips || probes.logs_accesses {
            self.observer.trace = Some(Box::new(Trace::new(self.standard, probes.logs_accesses)));
            self.stall_due = 0;
        }
    }

    /// Notes the present cycle, which the VIC-II has run. It is the VIC-II's if not the processor's.
    #[inline(never)]
    pub(super) fn trace_cycle(&mut self, cycle: Option<BusCycle>) {
        let Some(mut trace) = self.observer.trace.take() else { return };
        let clock = self.chips.clock;
        let held =
            || Owner::Vic { claim: self.chips.vic.claim(&self.view()), waiting: self.instruction };
        let owner = cycle.map_or_else(held, Owner::Processor);
        trace.accesses.iter_mut().for_each(|log| log.extend(owner.access()));
        let index = trace.index(self.standard.position_at(clock));
        let has_chips = self.write_marks & marks::CHIPS != 0;
        trace.cycles[index] =
            Some(TracedCycle { owner, vic: VicState::of(self, clock), has_chips });
        if clock.is_multiple_of(CYCLES_PER_SCOPE_SAMPLE) {
            self.chips.sid.run_until(clock + 1, &mut self.output.sound);
            for (voice, scope) in trace.scopes.iter_mut().enumerate() {
                scope.push(self.chips.sid.level(voice));
            }
        }
        self.observer.trace = Some(trace);
    }
}

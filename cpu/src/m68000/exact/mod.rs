//! The engine that shows every cycle to a [`Bus`].

mod entry;
mod steps;

use super::bus::{Breakpoints, Bus, Pins, Space};
use super::context::{BUS_CYCLE, Step};
use super::encoding::{ENCODINGS, FORM_INDEXES, FormIndexes, SIDE, for_each_form};
use super::exception::{Exception, Exit, FailedAccess, StackedPc, Vector};
use super::flags::Flags;
use super::instructions::definition;
use super::state::{Activity, Cpu, TRACE};

impl Cpu {
    /// Runs to the first instruction boundary at or after the cycle `deadline`, or another
    /// [`Exit`]. STOP ends a run; one that begins stopped or halted lets the time pass. Entering an interrupt or trace
    /// handler ends at a boundary of its own, so a deadline of `cycles + 1` makes one step.
    pub fn run(&mut self, bus: &mut dyn Bus, deadline: u64, breakpoints: &Breakpoints) -> Exit {
        let mut engine = Engine::new(self, bus, deadline);
        let exit = engine.run(breakpoints);
        engine.finish();
        exit
    }

    /// The reset sequence: supervisor mode, mask 7, SSP and PC from addresses 0 and 4. 40 cycles.
    pub fn reset(&mut self, bus: &mut dyn Bus) {
        let mut engine = Engine::new(self, bus, 0);
        engine.reset();
        engine.finish();
    }
}

type Handler = fn(&mut Engine) -> Step;

static HANDLERS: &[Handler] = for_each_form!(handler as Handler);

fn handler<const ROW: usize, const COLUMN: usize>(engine: &mut Engine) -> Step {
    let run = const { definition(ENCODINGS[ROW * SIDE + COLUMN].form.operation) };
    run(engine, const { ENCODINGS[ROW * SIDE + COLUMN].form })
}

/// A processor at work. [`Cpu::pc`] and the queue stay at the start of an instruction until it ends.
pub(super) struct Engine<'a> {
    cpu: &'a mut Cpu,
    bus: &'a mut dyn Bus,
    pins: Pins,
    form_indexes: &'static FormIndexes,
    /// The chip's IR and IRC: the opcode about to be run, and the word last fetched.
    ir: u16,
    irc: u16,
    /// Where `irc` came from.
    irc_address: u32,
    undo: Undo,
    /// Why the last step aborted.
    raised: Raised,
    pub stacked_pc: StackedPc,
}

/// What an instruction has changed so far, in case its exception is intercepted.
struct Undo {
    flags: Flags,
    system: u16,
    registers: [(usize, u32); 2],
    register_count: usize,
}

#[derive(Clone, Copy)]
enum Raised {
    Instruction(Vector),
    Fault(Fault),
}

/// A bus or address error, with what its frame holds.
#[derive(Clone, Copy)]
struct Fault {
    vector: Vector,
    access: FailedAccess,
    function_code: u16,
    opcode: u16,
    stacked_pc: u32,
}

impl<'a> Engine<'a> {
    #[inline]
    pub fn new(cpu: &'a mut Cpu, bus: &'a mut dyn Bus, deadline: u64) -> Self {
        let pins = Pins {
            cycles: cpu.cycles,
            deadline,
            instruction_address: cpu.pc,
            is_supervisor: cpu.is_supervisor(),
            space: Space::Program,
            is_unused: false,
            is_push: false,
            bus_error: false,
            interrupt: cpu.interrupt,
        };
        let undo = Undo {
            flags: cpu.flags,
            system: cpu.system,
            registers: [(0, 0); 2],
            register_count: 0,
        };
        Self {
            cpu,
            bus,
            pins,
            form_indexes: &FORM_INDEXES,
            ir: 0,
            irc: 0,
            irc_address: 0,
            undo,
            raised: Raised::Instruction(Vector::ILLEGAL_INSTRUCTION),
            stacked_pc: StackedPc::Exact,
        }
    }

    /// Gives the clock and the interrupt lines back to the processor's state.
    #[inline]
    pub fn finish(self) {
        self.cpu.cycles = self.pins.cycles;
        self.cpu.interrupt = self.pins.interrupt;
    }

    fn run(&mut self, breakpoints: &Breakpoints) -> Exit {
        while self.pins.cycles < self.pins.deadline {
            if self.is_idle() {
                self.wait();
                continue;
            }
            let (pc, stack) = (self.cpu.pc, self.cpu.a(7));
            if let Err(exception) = self.step() {
                return Exit::Exception(exception);
            }
            if pc.wrapping_sub(self.cpu.pc) <= crate::LONGEST_LOOP.into()
                && stack == self.cpu.a(7)
                && !self.cpu.is_diverted(&self.pins.interrupt)
            {
                let passed_over = self.bus.closes_loop(&mut self.pins, self.cpu);
                self.cpu.instructions = self.cpu.instructions.wrapping_add(passed_over);
            }
            if breakpoints.contains(self.cpu.pc) && self.cpu.activity == Activity::Running {
                return Exit::Breakpoint;
            }
        }
        match self.cpu.activity {
            Activity::Halted => Exit::Halted,
            Activity::Stopped if self.is_idle() => Exit::Stopped,
            _ => Exit::Yield,
        }
    }

    #[inline]
    fn is_idle(&self) -> bool {
        self.cpu.is_idle(&self.pins.interrupt)
    }

    /// Passes the time to the deadline or the next change of the interrupt lines. A stopped
    /// processor samples them once in each bus cycle's time.
    #[cold]
    fn wait(&mut self) {
        let Pins { cycles, deadline, interrupt, .. } = self.pins;
        let change = interrupt.unseen_change().filter(|_| self.cpu.activity == Activity::Stopped);
        let end = change.map_or(deadline, |change| change.clamp(cycles + 1, deadline));
        let periods = (end - cycles).div_ceil(BUS_CYCLE.into());
        self.pins.cycles = cycles.saturating_add(periods.saturating_mul(BUS_CYCLE.into()));
        self.pins.interrupt.sampled_at = self.pins.cycles;
    }

    /// Runs one instruction or enters one handler, unless the bus intercepts an exception.
    #[inline(always)]
    pub fn step(&mut self) -> Result<(), Exception> {
        self.begin();
        if self.cpu.is_diverted(&self.pins.interrupt) {
            return self.divert();
        }
        let handler = HANDLERS[usize::from(self.form_indexes[usize::from(self.ir)])];
        if handler(self).is_err() {
            return self.abort();
        }
        self.count_instruction(true);
        self.end();
        Ok(())
    }

    #[inline(always)]
    fn begin(&mut self) {
        self.pins.instruction_address = self.cpu.pc;
        [self.ir, self.irc] = self.cpu.queue;
        self.irc_address = self.cpu.pc.wrapping_add(2);
        self.undo.flags = self.cpu.flags;
        self.undo.system = self.cpu.system;
        self.undo.register_count = 0;
    }

    #[inline(always)]
    fn count_instruction(&mut self, is_traceable: bool) {
        self.cpu.instructions = self.cpu.instructions.wrapping_add(1);
        if is_traceable && self.undo.system & TRACE != 0 {
            self.cpu.traced = Some(self.cpu.pc);
        }
    }

    #[inline(always)]
    fn end(&mut self) {
        self.cpu.pc = self.irc_address.wrapping_sub(2);
        self.cpu.queue = [self.ir, self.irc];
    }

    fn roll_back(&mut self) {
        self.change_sr(self.undo.system);
        self.cpu.flags = self.undo.flags;
        for &(index, value) in self.undo.registers[..self.undo.register_count].iter().rev() {
            self.cpu.registers[index] = value;
        }
    }

    #[inline]
    fn change_sr(&mut self, sr: u16) {
        self.cpu.set_sr(sr);
        self.pins.is_supervisor = self.cpu.is_supervisor();
    }
}

//! The processor's state, as plain data.

use serde::{Deserialize, Serialize};

use super::ADDRESS_MASK;
use super::bus::InterruptLines;
use super::flags::Flags;

pub(super) const TRACE: u16 = 0x8000;
pub(super) const SUPERVISOR: u16 = 0x2000;
pub(super) const INTERRUPT_MASK: u16 = 0x0700;

/// The index of A7 in [`Cpu::registers`].
pub(super) const SP: usize = 15;

/// A 68000 between two instructions.
///
/// Methods that move the program counter take `peek`, which reads the word at an even 24-bit
/// address without side effects, to refill the prefetch queue in no time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cpu {
    /// D0 to D7, then A0 to A7. A7 is the stack pointer in use.
    pub registers: [u32; 16],
    pub(super) flags: Flags,
    /// Clock periods so far.
    pub cycles: u64,
    /// Instructions so far, with those that ended in an exception that was taken. Entering an
    /// interrupt or trace handler is not an instruction.
    pub instructions: u64,
    pub instruction_set: InstructionSet,
    pub activity: Activity,
    /// The stack pointer not in use.
    pub(super) other_sp: u32,
    /// The status register without the condition codes.
    pub(super) system: u16,
    pub(super) pc: u32,
    /// The words at `pc` and after it, as they were when fetched.
    pub(super) queue: [u16; 2],
    /// The address of the instruction whose trace exception is due.
    pub(super) traced: Option<u32>,
    pub(super) interrupt: InterruptLines,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum InstructionSet {
    #[default]
    M68000,
    /// With the eight 68020 bit-field instructions, on the 68000's addressing modes.
    WithBitFields,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    #[default]
    Running,
    /// After STOP, until an interrupt. The program counter is past the instruction.
    Stopped,
    /// After a double fault, until a reset.
    Halted,
}

impl Default for Cpu {
    /// Supervisor mode with interrupts masked, and every register zero.
    fn default() -> Self {
        Self {
            registers: [0; 16],
            flags: Flags::from(0),
            cycles: 0,
            instructions: 0,
            instruction_set: InstructionSet::default(),
            activity: Activity::default(),
            other_sp: 0,
            system: SUPERVISOR | INTERRUPT_MASK,
            pc: 0,
            queue: [0; 2],
            traced: None,
            interrupt: InterruptLines::default(),
        }
    }
}

impl Cpu {
    /// Data register `number`, from 0 to 7.
    #[inline]
    pub fn d(&self, number: usize) -> u32 {
        self.registers[number]
    }

    /// Address register `number`, from 0 to 7.
    #[inline]
    pub fn a(&self, number: usize) -> u32 {
        self.registers[8 + number]
    }

    #[inline]
    pub fn set_d(&mut self, number: usize, value: u32) {
        self.registers[number] = value;
    }

    #[inline]
    pub fn set_a(&mut self, number: usize, value: u32) {
        self.registers[8 + number] = value;
    }

    /// The address of the next instruction, with all 32 bits.
    #[inline]
    pub fn pc(&self) -> u32 {
        self.pc
    }

    /// Goes on at `pc`. An odd one raises an address error when the processor next runs.
    #[inline]
    pub fn set_pc(&mut self, pc: u32, mut peek: impl FnMut(u32) -> u16) {
        self.pc = pc;
        self.queue = [0, 2].map(|offset| peek(pc.wrapping_add(offset) & ADDRESS_MASK & !1));
    }

    /// The first two words of the next instruction, as they were when fetched.
    pub fn prefetch_queue(&self) -> [u16; 2] {
        self.queue
    }

    /// Ends an instruction that the machine has served in the processor's place: it is counted and
    /// traced, takes no cycles, and the next one is at `next_pc`.
    #[inline]
    pub fn complete_instruction(&mut self, next_pc: u32, peek: impl FnMut(u32) -> u16) {
        self.instructions = self.instructions.wrapping_add(1);
        self.traced = (self.system & TRACE != 0).then_some(self.pc);
        self.set_pc(next_pc, peek);
    }

    /// Forgets a trace exception that is due, so that the program goes on without it.
    pub fn dismiss_trace(&mut self) {
        self.traced = None;
    }

    #[inline]
    pub fn sr(&self) -> u16 {
        self.system | u16::from(u8::from(self.flags))
    }

    /// Changes stack pointers if the S bit changes.
    #[inline]
    pub fn set_sr(&mut self, sr: u16) {
        if (sr ^ self.system) & SUPERVISOR != 0 {
            std::mem::swap(&mut self.registers[SP], &mut self.other_sp);
        }
        self.system = sr & (TRACE | SUPERVISOR | INTERRUPT_MASK);
        self.flags = Flags::from(sr as u8);
    }

    #[inline]
    pub fn is_supervisor(&self) -> bool {
        self.system & SUPERVISOR != 0
    }

    /// Interrupts of this level and below are held off, except level 7.
    #[inline]
    pub fn interrupt_mask(&self) -> u8 {
        (self.system >> 8) as u8 & 7
    }

    pub fn usp(&self) -> u32 {
        if self.is_supervisor() { self.other_sp } else { self.registers[SP] }
    }

    pub fn ssp(&self) -> u32 {
        if self.is_supervisor() { self.registers[SP] } else { self.other_sp }
    }

    pub fn set_usp(&mut self, value: u32) {
        *if self.is_supervisor() { &mut self.other_sp } else { &mut self.registers[SP] } = value;
    }

    pub fn set_ssp(&mut self, value: u32) {
        *if self.is_supervisor() { &mut self.registers[SP] } else { &mut self.other_sp } = value;
    }

    /// The register at `index` in the order D0-D7, A0-A7, PC, SR, USP, SSP; 0 past the last.
    pub fn register(&self, index: usize) -> u32 {
        match index {
            0..16 => self.registers[index],
            16 => self.pc,
            17 => self.sr().into(),
            18 => self.usp(),
            19 => self.ssp(),
            _ => 0,
        }
    }

    /// Sets the register at `index` of [`Self::register`]; does nothing past the last.
    pub fn set_register(&mut self, index: usize, value: u32, peek: impl FnMut(u32) -> u16) {
        match index {
            0..16 => self.registers[index] = value,
            16 => self.set_pc(value, peek),
            17 => self.set_sr(value as u16),
            18 => self.set_usp(value),
            19 => self.set_ssp(value),
            _ => {}
        }
    }

    /// Requests an interrupt of this level (0 for none) until it is changed. The processor sees
    /// it before the next instruction. Level 7 is taken once each time the lines rise to it.
    pub fn set_interrupt_level(&mut self, level: u8) {
        self.interrupt.change(level, 0);
    }

    /// As [`Pins::set_interrupt_level`](super::Pins::set_interrupt_level), between runs.
    pub fn set_interrupt_level_at(&mut self, level: u8, cycle: u64) {
        self.interrupt.change(level, cycle);
    }

    /// Whether something else must happen before the next instruction.
    #[inline(always)]
    pub(super) fn is_diverted(&self, lines: &InterruptLines) -> bool {
        self.traced.is_some() || self.pc & 1 != 0 || lines.request(self.interrupt_mask()).is_some()
    }

    /// Whether there is nothing to do but wait.
    #[inline(always)]
    pub(super) fn is_idle(&self, lines: &InterruptLines) -> bool {
        match self.activity {
            Activity::Running => false,
            Activity::Stopped => {
                self.traced.is_none() && lines.request(self.interrupt_mask()).is_none()
            }
            Activity::Halted => true,
        }
    }
}

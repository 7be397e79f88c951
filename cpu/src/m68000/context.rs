//! The steps of which instructions are made.
//!
//! Each instruction is written once, in `instructions`, as calls to a [`Context`]. What a step
//! does is the engine's business; cycle counts are simply the sum of the steps.

use super::Direction;
use super::exception::Vector;
use super::flags::Flags;
use super::form::{Field, Size};
use super::state::SP;

/// The context cannot finish the instruction, and knows why.
#[derive(Clone, Copy, Debug)]
pub(super) struct Abort;

pub(super) type Step<T = ()> = Result<T, Abort>;

/// The clock periods of a bus cycle without wait states.
pub(super) const BUS_CYCLE: u32 = 4;

/// The index of A0 among the registers.
pub(super) const A0: usize = 8;

/// An operand's trip over the bus: one cycle, or two for a long word.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub size: Size,
    pub address: u32,
    /// Operands relative to the program counter are read from program space.
    pub in_program: bool,
    pub low_word_first: bool,
    /// Whether it adds to the stack.
    pub is_push: bool,
    /// Whether the interrupt lines are sampled in its last bus cycle.
    pub samples_interrupts: bool,
    /// How far from [`Context::pc`] the program counter is that a failure would stack.
    pub pc_skew: i32,
}

impl Access {
    #[inline(always)]
    pub fn new(size: Size, address: u32) -> Self {
        Self {
            size,
            address,
            in_program: false,
            low_word_first: false,
            is_push: false,
            samples_interrupts: false,
            pc_skew: 0,
        }
    }

    #[inline(always)]
    pub fn sampling_if(self, samples_interrupts: bool) -> Self {
        Self { samples_interrupts, ..self }
    }

    #[inline(always)]
    pub fn sampling(self) -> Self {
        self.sampling_if(true)
    }

    #[inline(always)]
    pub fn low_word_first(self) -> Self {
        Self { low_word_first: true, ..self }
    }

    /// For an access below where the register at `index` pointed.
    #[inline(always)]
    pub fn downwards_from(self, index: usize) -> Self {
        Self { is_push: index == SP, ..self }
    }

    #[inline(always)]
    pub fn pc_skew(self, pc_skew: i32) -> Self {
        Self { pc_skew, ..self }
    }

    /// Without wait states.
    #[inline(always)]
    pub fn cycles(self) -> u32 {
        if self.size == Size::Long { 2 * BUS_CYCLE } else { BUS_CYCLE }
    }
}

pub(super) trait Context {
    /// Only for forms with at most two extension words.
    fn opcode(&self) -> u16;

    /// A register number from the opcode.
    fn field(&self, field: Field) -> usize;

    /// See [`quick_data`](super::form::quick_data).
    fn quick(&self) -> u32;

    /// D0 to D7, then A0 to A7.
    fn register(&self, index: usize) -> u32;

    /// Only once the instruction can no longer abort.
    fn set_register(&mut self, index: usize, value: u32);

    /// Sets a register in a way that can be undone. At most twice in an instruction.
    fn step_register(&mut self, index: usize, value: u32);

    /// Only before the instruction has set any.
    fn flags(&self) -> Flags;

    /// Sets N and Z; see [`Flags::result`].
    fn set_result(&mut self, result: i64);

    fn set_overflow_carry(&mut self, overflow: bool, carry: bool);

    fn set_extend(&mut self, extend: bool);

    fn sr(&self) -> u16;

    /// The address of the word that [`Self::extension`] gives.
    fn pc(&self) -> u32;

    /// The word last fetched from the instruction stream.
    fn extension(&self) -> u16;

    /// Fetches the next word of the instruction stream.
    fn advance(&mut self);

    /// Fetches [`Self::extension`] again.
    fn refetch(&mut self);

    /// The last fetch of an instruction: [`Self::extension`] becomes the next opcode. This is where
    /// most instructions sample the interrupt lines.
    #[inline(always)]
    fn prefetch(&mut self) {
        self.prefetch_after_sample();
    }

    /// The last fetch of an instruction that has sampled the interrupt lines already.
    fn prefetch_after_sample(&mut self);

    /// Samples the interrupt lines between two bus cycles. An instruction's last sample counts.
    #[inline(always)]
    fn sample_interrupts(&mut self) {}

    /// Fetches the word at `target`. If that is odd, the address error stacks `stacked_pc`.
    fn jump(&mut self, target: u32, stacked_pc: u32) -> Step;

    /// As [`Self::jump`], to `displacement` from the word after the opcode.
    fn branch(&mut self, displacement: i32, stacked_pc: u32) -> Step;

    fn idle(&mut self, cycles: u32);

    fn read(&mut self, access: Access) -> Step<u32>;

    /// A read whose value the processor throws away. Another access of the instruction has the
    /// same alignment.
    fn read_unused(&mut self, access: Access) -> Step;

    fn write(&mut self, access: Access, value: u32) -> Step;

    fn write_tested_byte(&mut self, address: u32, value: u32) -> Step {
        self.write(Access::new(Size::Byte, address), value)
    }

    /// Announces `count` consecutive accesses of `size` from `address` upwards. They are the only
    /// ones left, and the instruction could not be run again after some of them.
    fn reserve(&mut self, _size: Size, _address: u32, _count: u32, _direction: Direction) -> Step {
        Ok(())
    }

    /// Ends the instruction with an exception.
    fn raise(&mut self, vector: Vector) -> Abort;

    /// Leads to what only the supervisor may do, or raises a privilege violation.
    fn privileged(&mut self) -> Step<&mut impl Supervisor>;

    fn has_bit_fields(&self) -> bool;
}

pub(super) trait Supervisor {
    fn set_sr(&mut self, sr: u16);

    fn usp(&mut self) -> &mut u32;

    /// Ends the instruction, past [`Context::extension`], and waits for an interrupt.
    fn stop(&mut self);

    fn reset_devices(&mut self);
}

/// The [`Supervisor`] of a context that has no use for these steps.
pub(super) struct Inert(pub u32);

impl Supervisor for Inert {
    fn set_sr(&mut self, _sr: u16) {}

    fn usp(&mut self) -> &mut u32 {
        &mut self.0
    }

    fn stop(&mut self) {}

    fn reset_devices(&mut self) {}
}

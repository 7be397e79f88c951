//! One predecoded instruction.
//!
//! It does only what is common. An instruction that meets anything else (a fault, a watch, a store
//! into code, a page not yet touched) undoes itself and leaves it to the exact engine. The prefetch
//! queue is not kept: it is known to equal memory, because a store into it is one of those things.

use super::arena::{MemoryView, extension, permit, word};
use super::operands::{KEPT_WORDS, Operands};
use super::slots::{BranchTarget, CodeAddress, NextAddress};
use crate::m68000::context::{Abort, Access, BUS_CYCLE, Context, Inert, Step, Supervisor};
use crate::m68000::encoding::{ENCODINGS, SIDE};
use crate::m68000::flags::Flags;
use crate::m68000::form::{Field, Size};
use crate::m68000::instructions::definition;
use crate::m68000::{ADDRESS_MASK, Cpu, Direction, Vector};

/// RTS and a short BRA: they make no use of the second word in the queue, which is often data.
/// On flat memory that word is taken to be fetched late, so that storing to it is nothing special.
#[inline(always)]
pub fn ignores_next_word(opcode: u16) -> bool {
    matches!(opcode, 0x4E75 | 0x6001..=0x60FF)
}

pub struct Completed {
    pub next: NextAddress,
    pub cycles: u32,
}

/// Runs the instruction at `address`, which has the form at `ROW` and `COLUMN`. It gives `None`,
/// and changes nothing, if the exact engine has to run it.
#[inline(always)]
pub fn attempt<const ROW: usize, const COLUMN: usize>(
    cpu: &mut Cpu,
    memory: MemoryView,
    operands: &Operands,
    address: CodeAddress,
) -> Option<Completed> {
    let run = const { definition(ENCODINGS[ROW * SIDE + COLUMN].form.operation) };
    let mut attempt = Attempt::new(cpu, memory, operands, address);
    if run(&mut attempt, const { ENCODINGS[ROW * SIDE + COLUMN].form }).is_err() {
        attempt.undo();
        return None;
    }
    attempt.commit_flags();
    let next = attempt.stream.plus_words(attempt.position - 1);
    Some(Completed { next, cycles: attempt.cycles })
}

/// One instruction in progress. After inlining, its fields are constants or host registers.
struct Attempt<'a> {
    cpu: &'a mut Cpu,
    memory: MemoryView<'a>,
    operands: &'a Operands,
    /// Of the opcode.
    address: CodeAddress,
    /// The word last fetched is `position` words after `stream`. A jump starts a new stream.
    stream: BranchTarget,
    position: u8,
    has_jumped: bool,
    has_prefetched: bool,
    cycles: u32,
    /// The remaining accesses are known to be permitted.
    is_reserved: bool,
    old_registers: [Option<(usize, u32)>; 2],
    result: Option<i64>,
    overflow_carry: Option<(bool, bool)>,
    extend: Option<bool>,
}

impl<'a> Attempt<'a> {
    #[inline(always)]
    fn new(
        cpu: &'a mut Cpu,
        memory: MemoryView<'a>,
        operands: &'a Operands,
        address: CodeAddress,
    ) -> Self {
        Self {
            cpu,
            memory,
            operands,
            address,
            stream: address.into(),
            position: 1,
            has_jumped: false,
            has_prefetched: false,
            cycles: 0,
            is_reserved: false,
            old_registers: [None; 2],
            result: None,
            overflow_carry: None,
            extend: None,
        }
    }

    #[inline(always)]
    fn undo(&mut self) {
        let [first, second] = self.old_registers;
        if let Some((index, value)) = second {
            self.cpu.registers[index & 15] = value;
        }
        if let Some((index, value)) = first {
            self.cpu.registers[index & 15] = value;
        }
    }

    #[inline(always)]
    fn commit_flags(&mut self) {
        let flags = &mut self.cpu.flags;
        if let Some(result) = self.result {
            flags.result = result;
        }
        if let Some(pair) = self.overflow_carry {
            (flags.overflow, flags.carry) = pair;
        }
        if let Some(extend) = self.extend {
            flags.extend = extend;
        }
    }

    #[inline(always)]
    fn permits(&self, address: u32, permit: u8) -> bool {
        self.is_reserved
            || self.memory.permits[(address & ADDRESS_MASK) as usize] & permit == permit
    }

    #[inline(always)]
    fn touches_queue(&self, access: Access) -> bool {
        let last = access.size.bytes() - 1;
        let queue = self.stream.plus_words(self.position).get().wrapping_sub(2);
        let is_short = self.has_prefetched
            && ignores_next_word(word(self.memory.bytes, (queue & ADDRESS_MASK) as usize));
        let length = if is_short { 2 } else { 4 };
        access.address.wrapping_add(last).wrapping_sub(queue) & ADDRESS_MASK < length + last
    }

    /// A second chance for data that lies beside code, or for code that is decoded each time.
    #[inline(always)]
    fn may_write_near_code(&self, access: Access) -> bool {
        let start = (access.address & ADDRESS_MASK) as usize;
        let permits = &self.memory.permits[start..start + 4];
        let last = access.size.bytes() as usize - 1;
        let all = permits[0] & permits[last.min(1)] & permits[last.min(2)] & permits[last];
        let aligned = permit::read(access.size) | push_permit(access);
        permits[0] & aligned == aligned
            && all & permit::WRITE_UNLESS_QUEUED != 0
            && !self.touches_queue(access)
    }

    #[inline(always)]
    fn start_stream(&mut self, stream: BranchTarget, position: u8) {
        (self.stream, self.position, self.has_jumped) = (stream, position, true);
        self.cycles += BUS_CYCLE;
    }
}

#[inline(always)]
fn push_permit(access: Access) -> u8 {
    if access.is_push { permit::PUSH } else { 0 }
}

#[inline(always)]
fn required<T>(value: Option<T>) -> Step<T> {
    let Some(value) = value else {
        std::hint::cold_path();
        return Err(Abort);
    };
    Ok(value)
}

#[inline(always)]
fn require(condition: bool) -> Step {
    required(condition.then_some(()))
}

impl Context for Attempt<'_> {
    #[inline(always)]
    fn opcode(&self) -> u16 {
        self.operands.opcode()
    }

    #[inline(always)]
    fn field(&self, field: Field) -> usize {
        self.operands.field(field)
    }

    #[inline(always)]
    fn quick(&self) -> u32 {
        self.operands.quick()
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "a volatile access")]
    fn register(&self, index: usize) -> u32 {
        // A load of the whole register is forwarded fastest from the store below. It saves about 10%
        // on the matrix benchmark, which mixes words and long words.
        // SAFETY: the pointer comes from a reference.
        unsafe { (&raw const self.cpu.registers[index]).read_volatile() }
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "a volatile access")]
    fn set_register(&mut self, index: usize, value: u32) {
        // The compiler would store only the bytes that change, which stalls the host's next read of
        // the whole register. Without this, the benchmarks take 30% longer, and some twice as long.
        // SAFETY: the pointer comes from a reference.
        unsafe { (&raw mut self.cpu.registers[index]).write_volatile(value) };
    }

    #[inline(always)]
    fn step_register(&mut self, index: usize, value: u32) {
        let old = Some((index, self.register(index)));
        self.old_registers = match self.old_registers {
            [None, _] => [old, None],
            [first, _] => [first, old],
        };
        self.set_register(index, value);
    }

    #[inline(always)]
    fn flags(&self) -> Flags {
        self.cpu.flags
    }

    #[inline(always)]
    fn set_result(&mut self, result: i64) {
        self.result = Some(result);
    }

    #[inline(always)]
    fn set_overflow_carry(&mut self, overflow: bool, carry: bool) {
        self.overflow_carry = Some((overflow, carry));
    }

    #[inline(always)]
    fn set_extend(&mut self, extend: bool) {
        self.extend = Some(extend);
    }

    #[inline(always)]
    fn sr(&self) -> u16 {
        self.cpu.sr()
    }

    #[inline(always)]
    fn pc(&self) -> u32 {
        self.memory.bank.wrapping_add(self.stream.plus_words(self.position).get())
    }

    #[inline(always)]
    fn extension(&self) -> u16 {
        match usize::from(self.position - 1) {
            number @ ..KEPT_WORDS => self.operands.extension(number),
            number => extension(self.memory.bytes, self.address, number),
        }
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.position += 1;
        self.cycles += BUS_CYCLE;
    }

    #[inline(always)]
    fn refetch(&mut self) {
        self.cycles += BUS_CYCLE;
    }

    #[inline(always)]
    fn prefetch_after_sample(&mut self) {
        self.has_prefetched = true;
        self.advance();
    }

    #[inline(always)]
    fn jump(&mut self, target: u32, _stacked_pc: u32) -> Step {
        let target = required(CodeAddress::new(target ^ *self.memory.bank))?;
        self.start_stream(target.into(), 0);
        Ok(())
    }

    #[inline(always)]
    fn branch(&mut self, displacement: i32, _stacked_pc: u32) -> Step {
        let target = required(self.address.displaced(displacement as i16))?;
        // A displacement counts from the word after the opcode.
        self.start_stream(target, 1);
        Ok(())
    }

    #[inline(always)]
    fn idle(&mut self, cycles: u32) {
        self.cycles += cycles;
    }

    #[inline(always)]
    fn read(&mut self, access: Access) -> Step<u32> {
        require(self.permits(access.address, permit::read(access.size)))?;
        self.cycles += access.cycles();
        let start = (access.address & ADDRESS_MASK) as usize;
        let bytes = &self.memory.bytes[start..start + 4];
        Ok(match access.size {
            Size::Byte => bytes[0].into(),
            Size::Word => u16::from_be_bytes([bytes[0], bytes[1]]).into(),
            Size::Long => u32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        })
    }

    #[inline(always)]
    fn read_unused(&mut self, access: Access) -> Step {
        self.cycles += access.cycles();
        Ok(())
    }

    #[inline(always)]
    fn write(&mut self, access: Access, value: u32) -> Step {
        if !self.permits(access.address, permit::write(access.size) | push_permit(access)) {
            std::hint::cold_path();
            require(self.may_write_near_code(access))?;
        }
        // The target of a call need not have been decoded, so nothing marks it as code.
        require(!(self.has_jumped && self.touches_queue(access)))?;
        self.cycles += access.cycles();
        let start = (access.address & ADDRESS_MASK) as usize;
        let bytes = &mut self.memory.bytes[start..start + 4];
        match access.size {
            Size::Byte => bytes[0] = value as u8,
            Size::Word => bytes[..2].copy_from_slice(&(value as u16).to_be_bytes()),
            Size::Long => bytes.copy_from_slice(&value.to_be_bytes()),
        }
        Ok(())
    }

    #[inline(always)]
    fn reserve(&mut self, size: Size, address: u32, count: u32, direction: Direction) -> Step {
        let permit = match direction {
            Direction::Read => permit::read(size),
            Direction::Write => permit::write(size),
        };
        require(count != 0)?;
        for number in 0..count {
            require(self.permits(address.wrapping_add(number * size.bytes()), permit))?;
        }
        self.is_reserved = true;
        Ok(())
    }

    #[inline(always)]
    fn raise(&mut self, _vector: Vector) -> Abort {
        Abort
    }

    #[inline(always)]
    fn privileged(&mut self) -> Step<&mut impl Supervisor> {
        Err::<&mut Inert, _>(Abort)
    }

    #[inline(always)]
    fn has_bit_fields(&self) -> bool {
        false
    }
}

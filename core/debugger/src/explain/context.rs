//! An instruction's surroundings before and after it, and the explanation as it is put together.

use trap15_cpu::disassembly::Disassembly;
use trap15_cpu::m68000::{Exception, LONGEST_INSTRUCTION};
use trap15_machine::{Machine, Processor};

use super::flags::Comparison;
use super::{Explanation, MemoryRead, machine_code, words};
use crate::memory::read_registers;
use crate::shadow_cpu::ShadowCpu;
use crate::statement::split_operands;
use crate::{LoadedProgram, instruction_at, read_bytes, read_value, stack_top};

/// An address this near the stack pointer is taken to be on the stack.
const STACK_REACH: std::ops::Range<i32> = -64..1024;
/// A smaller value is far more often a number than an address.
const LOWEST_POINTER: u32 = 0x400;

pub(super) struct Context<'a> {
    /// Before the instruction.
    pub machine: &'a mut dyn Machine,
    pub program: &'a LoadedProgram,
    pub bytes: Vec<u8>,
    pub before: Vec<u32>,
    pub after: Vec<u32>,
    pub exception: Option<Exception>,
    /// As the source writes them, or else as the disassembler does.
    pub operands: String,
    /// What the flags stand for, if a comparison has just set them.
    pub comparison: Option<Comparison>,
    pub explanation: Explanation,
}

impl<'a> Context<'a> {
    pub fn new(
        machine: &'a mut dyn Machine,
        program: &'a LoadedProgram,
        comparison: Option<Comparison>,
    ) -> Self {
        let (processor, pc) = (machine.processor(), machine.pc());
        let address = processor.wrap(pc);
        let Disassembly { text, .. } =
            instruction_at(machine, address, &|address| program.label_at(address));
        let bytes = read_bytes(machine, address, LONGEST_INSTRUCTION);
        let operands = program.operands_at(machine, address);
        let mut cpu = ShadowCpu::of(machine);
        let completes = cpu.step(machine, pc).is_some();
        let explanation = Explanation {
            address,
            instruction: text,
            code: machine_code(processor, address, &bytes),
            stores: cpu.stores().into_iter().filter(|_| completes).collect(),
            registers: completes.then(|| cpu.registers()),
            ..Explanation::default()
        };
        let (before, after, exception) = (read_registers(machine), cpu.registers(), cpu.exception);
        Self {
            machine,
            program,
            bytes,
            before,
            after,
            exception,
            operands,
            comparison,
            explanation,
        }
    }

    pub fn detail(&mut self, sentence: String) {
        if !self.explanation.details.contains(&sentence) {
            self.explanation.details.push(sentence);
        }
    }

    fn on_bus(&self, address: u32) -> u32 {
        address & self.program.processor().last_address()
    }

    pub fn hex(&self, address: u32) -> String {
        format!("${}", self.program.hex(address))
    }

    /// Reads memory as the instruction will, and notes that it does.
    pub fn read(&mut self, address: u32, bits: u8) -> u32 {
        let (address, bytes) = (self.on_bus(address), bits / 8);
        let value = read_value(self.machine, address, bytes.into());
        self.explanation.reads.push(MemoryRead { address, bytes, value });
        if let Some(chip) = words::chip_register(self.machine, address) {
            self.detail(format!(
                "{} belongs to a chip, and may change before it is read.",
                chip.name
            ));
        }
        value
    }

    /// What memory holds after the instruction.
    pub fn stored(&mut self, address: u32, bits: u8) -> u32 {
        let address = self.on_bus(address);
        let mut bytes = read_bytes(self.machine, address, usize::from(bits / 8));
        for &(at, byte) in &self.explanation.stores {
            if let Some(own) = bytes.get_mut(self.on_bus(at.wrapping_sub(address)) as usize) {
                *own = byte;
            }
        }
        self.program.processor().value_of(&bytes)
    }

    /// An address by its label, its chip register or its place on the stack, or else in hex.
    pub fn place(&self, address: u32) -> String {
        let address = self.machine.banks().resolve(self.on_bus(address));
        let top = stack_top(self.machine);
        let from_top = address.wrapping_sub(self.on_bus(top.wrapping_sub(1)) + 1).cast_signed();
        let is_label = self.program.label_at(address).is_some();
        let has_stack_offsets = self.program.processor().word_size() > 1;
        match words::chip_register(self.machine, address) {
            Some(chip) if chip.address == address => chip.name.clone(),
            Some(chip) => format!("{}+1", chip.name),
            None if has_stack_offsets && !is_label && STACK_REACH.contains(&from_top) => {
                // A stack may lie right beside the program, but is never among its instructions.
                let is_in_program =
                    self.program.contains(address) && !self.program.contains(top.wrapping_sub(1));
                if is_in_program {
                    self.program.describe(address)
                } else {
                    format!("SP{from_top:+}")
                }
            }
            None => self.program.describe(address),
        }
    }

    /// An address that control goes to.
    pub fn target(&self, address: u32) -> String {
        let address = self.on_bus(address);
        let routine =
            words::chip_register(self.machine, address).filter(|it| it.address == address);
        routine.map_or_else(|| self.program.describe(address), |routine| routine.name.clone())
    }

    /// A value in an address register: in hex, with its name if it points into the program.
    pub fn pointer(&self, value: u32) -> String {
        let name = self.program.describe(value);
        match value {
            ..LOWEST_POINTER => value.to_string(),
            _ if name.starts_with('$') => format!("${value:X}"),
            _ => format!("${value:X} ({name})"),
        }
    }

    /// The instruction's constant, with the sign that the source gives it.
    fn written_constant(&self) -> Option<i32> {
        let text = split_operands(&self.operands).first()?.strip_prefix('#')?;
        Some(self.program.parse(text).ok()?.constant()? as i32)
    }

    /// How to show this instruction's numbers. `#-100` asks for signs, and `#250` in a byte for none.
    pub fn reader(&self, bits: u8) -> words::Reader {
        match self.written_constant().filter(|_| bits < 32) {
            Some(..0) => words::signed,
            Some(constant) if constant >> (bits - 1) != 0 => words::unsigned,
            _ if self.program.processor() == Processor::Mos6510 => words::unsigned,
            _ => words::reading,
        }
    }

    pub fn equation(&self, sum: words::Sum) -> String {
        sum.equation(self.reader(sum.bits))
    }

    /// A value that is copied, which may be a number, a character or an address.
    pub fn value(&self, value: u32, bits: u8) -> String {
        let is_pointer = bits == 32 && value >= LOWEST_POINTER && self.program.contains(value);
        if is_pointer { self.pointer(value) } else { words::datum(value, bits, self.reader(bits)) }
    }

    /// An operand in memory: as it is written, and where that is, unless it says so itself.
    pub fn located(&mut self, written: &str, address: u32) -> String {
        if let Some(chip) = words::chip_register(self.machine, self.on_bus(address)) {
            self.detail(format!("{}: {}", chip.name, chip.help));
        }
        let place = self.place(address);
        let bare = written.strip_suffix("(pc)").or(written.strip_suffix("(PC)")).unwrap_or(written);
        let is_same_number = place.starts_with('$')
            && trap15_asm::parse_number(bare) == Some(self.on_bus(address).into());
        if is_same_number
            || place.to_lowercase().ends_with(&bare.to_lowercase())
                && !bare.starts_with(|c: char| c.is_ascii_digit())
        {
            bare.into()
        } else {
            format!("{written} at {place}")
        }
    }
}

//! Where a 68000 instruction's operands are, and what they are called.

use trap15_cpu::m68000::form::{self, Form, Mode, Operation, Size, quick_data};
use trap15_machine::Processor;

use super::{Instruction, PC, SP};
use crate::code::{M68000_SR, M68000_USP};
use crate::explain::context::Context;
use crate::explain::words::{self, mask};
use crate::statement::split_operands;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Location {
    /// By its index among the processor's registers.
    Register(usize),
    /// Also the target of a branch.
    Memory(u32),
    Constant(u32),
}

#[derive(Clone)]
pub(super) struct Operand {
    pub location: Location,
    /// `D0.W`, `total`, or `(a0)+ at text+3`.
    pub name: String,
    /// As the source has it.
    pub written: String,
    pub bits: u8,
    pub mode: Mode,
    /// The index of the register that the opcode names, for the modes that have one.
    pub register: usize,
}

impl Operand {
    /// 0 for an operand that is not in memory.
    pub fn address(&self) -> u32 {
        if let Location::Memory(address) = self.location { address } else { 0 }
    }

    /// Without its place, for a later line to recall it by.
    pub fn short_name(&self) -> &str {
        if self.mode.is_memory() { &self.written } else { &self.name }
    }

    pub fn is_address_register(&self) -> bool {
        self.mode == Mode::AddressRegister
    }

    pub fn is_stack(&self, mode: Mode) -> bool {
        (self.mode, self.register) == (mode, SP)
    }
}

pub(super) fn register_name(index: usize) -> String {
    if index == SP { "SP".into() } else { Processor::M68000.registers()[index].name.to_uppercase() }
}

pub(super) fn locate(context: &mut Context, form: Form, [opcode, _]: [u16; 2]) -> [Operand; 2] {
    let texts = split_operands(&context.operands).into_iter().map(String::from).collect();
    let position = if form.operation == Operation::MoveMultiple { 4 } else { 2 };
    let registers = context.before.clone();
    let mut locator = Locator { context, form, opcode, position, registers, texts };
    [locator.operand(form.source, false), locator.operand(form.destination, true)]
}

struct Locator<'s, 'a> {
    context: &'s mut Context<'a>,
    form: Form,
    opcode: u16,
    /// Of the next extension word, in bytes from the opcode.
    position: usize,
    /// The source's `(An)+` or `-(An)` has taken effect when the destination is located.
    registers: Vec<u32>,
    texts: Vec<String>,
}

impl Locator<'_, '_> {
    fn word(&mut self) -> u16 {
        self.position += 2;
        u16::from_be_bytes([
            self.context.bytes[self.position - 2],
            self.context.bytes[self.position - 1],
        ])
    }

    fn long(&mut self) -> u32 {
        u32::from(self.word()) << 16 | u32::from(self.word())
    }

    /// The operand's own size, which is not always that of the operation.
    fn size(&self, mode: Mode, is_destination: bool) -> Size {
        match (self.form.operation, mode) {
            (_, Mode::AddressRegister) if is_destination => Size::Long,
            (Operation::Bit(_) | Operation::BitField(_), Mode::DataRegister) => Size::Long,
            (Operation::BitField(_), _) if is_destination => Size::Byte,
            (Operation::Divide(_), _) if is_destination => Size::Long,
            (Operation::Shift(_), Mode::DataRegister) if !is_destination => Size::Long,
            (Operation::Link, Mode::AddressRegister) => Size::Long,
            _ => self.form.size,
        }
    }

    fn operand(&mut self, operand: form::Operand, is_destination: bool) -> Operand {
        let (mode, size) = (operand.mode, self.size(operand.mode, is_destination));
        let register =
            operand.field.of(self.opcode) + if mode == Mode::DataRegister { 0 } else { 8 };
        let bits = size.bits() as u8;
        let written = match self.form.operation {
            Operation::BitField(_) => self.texts.iter().find_map(|it| Some(it.split_once('{')?.0)),
            _ if is_destination => self.texts.last().map(String::as_str),
            _ => self.texts.first().map(String::as_str),
        };
        let written = written.unwrap_or_default().to_owned();
        let location = self.location(mode, register, size, &written);
        let suffix = match size {
            Size::Byte => ".B",
            Size::Word => ".W",
            Size::Long => "",
        };
        let name = match location {
            Location::Register(_) if mode == Mode::Ccr => "CCR".into(),
            Location::Register(index @ ..PC) => register_name(index) + suffix,
            Location::Register(index) => register_name(index),
            Location::Memory(address) if mode.is_memory() => {
                self.context.located(&written, address)
            }
            Location::Constant(value) if mode == Mode::Quick => value.to_string(),
            _ => written.trim_start_matches('#').to_owned(),
        };
        Operand { location, name, written, bits, mode, register }
    }

    fn location(&mut self, mode: Mode, register: usize, size: Size, written: &str) -> Location {
        let pc = self.registers[PC].wrapping_add(self.position as u32);
        let (base, name) = (self.registers[register], register_name(register));
        // The stack pointer stays even.
        let step = match self.form.operation {
            Operation::MoveMultiple => 0,
            _ => size.bytes().max(if register == SP { 2 } else { 1 }),
        };
        Location::Memory(match mode {
            Mode::DataRegister | Mode::AddressRegister => return Location::Register(register),
            Mode::Ccr | Mode::Sr => return Location::Register(M68000_SR),
            Mode::Usp => return Location::Register(M68000_USP),
            Mode::Immediate if size == Size::Long => return Location::Constant(self.long()),
            Mode::Immediate => return Location::Constant(u32::from(self.word()) & size.mask()),
            Mode::Quick => return Location::Constant(quick_data(self.opcode)),
            Mode::QuickByte => return Location::Constant(self.opcode as i8 as u32),
            Mode::TrapNumber | Mode::RegisterList | Mode::Absent => return Location::Constant(1),
            Mode::Indirect => self.sum(written, &name, base, &[]),
            Mode::PostIncrement => {
                self.registers[register] = base.wrapping_add(step);
                self.sum(written, &name, base, &[])
            }
            Mode::PreDecrement if step == 0 => base,
            Mode::PreDecrement => {
                self.registers[register] = base.wrapping_sub(step);
                self.sum(written, &name, base, &[(String::new(), -step.cast_signed())])
            }
            Mode::Displacement => {
                let displacement = (self.word() as i16).into();
                self.sum(written, &name, base, &[(String::new(), displacement)])
            }
            Mode::Indexed => self.indexed(written, &name, base),
            Mode::PcIndexed => self.indexed(written, "PC", pc),
            Mode::AbsoluteShort => self.word() as i16 as u32,
            Mode::AbsoluteLong => self.long(),
            Mode::PcDisplacement | Mode::WordTarget => pc.wrapping_add(self.word() as i16 as u32),
            Mode::ShortTarget => pc.wrapping_add(self.opcode as i8 as u32),
        })
    }

    fn indexed(&mut self, written: &str, name: &str, base: u32) -> u32 {
        let word = self.word();
        let index = usize::from(word >> 12);
        let (size, suffix) =
            if word & 0x800 == 0 { (Size::Word, ".W") } else { (Size::Long, ".L") };
        let index = (register_name(index) + suffix, size.sign_extend(self.registers[index]));
        self.sum(written, name, base, &[index, (String::new(), (word as i8).into())])
    }

    /// Adds up an address from a register and further terms, some with names, and tells how.
    fn sum(&mut self, written: &str, name: &str, base: u32, terms: &[(String, i32)]) -> u32 {
        let (mut names, mut values, mut address) = (name.to_owned(), format!("${base:X}"), base);
        for (name, value) in terms.iter().filter(|(name, value)| *value != 0 || !name.is_empty()) {
            let term = format!(" {} {}", if *value < 0 { '-' } else { '+' }, value.unsigned_abs());
            names += &if name.is_empty() { term.clone() } else { format!(" + {name}") };
            values += &term;
            address = address.wrapping_add_signed(*value);
        }
        let total = if names == name { String::new() } else { format!(" = ${address:X}") };
        self.context.detail(format!("The address of {written} is {names}: {values}{total}."));
        address
    }
}

impl Instruction<'_, '_> {
    fn read(&mut self, location: Location, bits: u8) -> u32 {
        match location {
            Location::Register(index) => self.context.before[index] & mask(bits),
            Location::Memory(address) => self.context.read(address, bits),
            Location::Constant(value) => value & mask(bits),
        }
    }

    pub(super) fn read_source(&mut self) -> u32 {
        self.read(self.source.location, self.source.bits)
    }

    pub(super) fn read_destination(&mut self) -> u32 {
        let Operand { location, bits, register, .. } = self.destination;
        let value = self.read(location, bits);
        // In `ADDA (A0)+,A0`, the register has already moved.
        let is_base = self.destination.is_address_register() && self.source.register == register;
        match self.source.mode {
            Mode::PostIncrement if is_base => value.wrapping_add(u32::from(self.source.bits / 8)),
            Mode::PreDecrement if is_base => self.source.address(),
            _ => value,
        }
    }

    /// What the destination holds afterwards.
    pub(super) fn result(&mut self) -> u32 {
        let Operand { location, bits, .. } = self.destination;
        match location {
            Location::Register(index) => {
                let whole = self.context.after[index];
                if index < 8 && whole & !mask(bits) != 0 {
                    let (name, whole) = (register_name(index), words::hex(whole, 32));
                    self.context
                        .detail(format!("The rest of {name} is kept, so all of it is {whole}."));
                }
                whole & mask(bits)
            }
            Location::Memory(address) => self.context.stored(address, bits),
            Location::Constant(value) => value,
        }
    }

    /// Tells where `(An)+` and `-(An)` leave their registers.
    pub(super) fn pointer_steps(&mut self) -> String {
        let mut steps = String::new();
        for Operand { mode, register, .. } in [self.source.clone(), self.destination.clone()] {
            let is_replaced = self.destination.location == Location::Register(register);
            if !matches!(mode, Mode::PostIncrement | Mode::PreDecrement) || is_replaced {
                continue;
            }
            let (name, now) = (register_name(register), self.context.after[register]);
            let distance = now.wrapping_sub(self.context.before[register]).cast_signed();
            let direction = if distance < 0 { "down" } else { "up" };
            let step = format!("{name} goes {direction} by {}", distance.unsigned_abs());
            self.context.detail(format!("{step}, to {}.", self.context.pointer(now)));
            if register != SP && !steps.contains(&step) {
                steps += &format!("; {step}");
            }
        }
        steps
    }
}

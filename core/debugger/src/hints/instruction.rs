//! What one instruction does to registers and memory, as far as its bytes tell.

use trap15_cpu::disassembly::Flow;
use trap15_cpu::m68000::form::{Binary, Bit, Form, Mode, Operand, Operation, Size, Unary};
use trap15_cpu::m68000::{self, Effect, LONGEST_INSTRUCTION};
use trap15_cpu::mos6510::{self, Mnemonic, OPCODES};
use trap15_machine::{Machine, Processor};

// Indexes into `Processor::registers`.
pub(super) const A0: usize = 8;
pub(super) const X: usize = 1;
pub(super) const Y: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub processor: Processor,
    pub address: u32,
    pub next: u32,
    pub flow: Flow,
    pub bytes: [u8; LONGEST_INSTRUCTION],
}

/// What an instruction does to a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Touch {
    None,
    /// Counts up or down. A pointer's stepping by `(An)+` or `-(An)` is no touch at all.
    Step,
    Constant,
    Other,
}

/// An operand in memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Access {
    pub base: Option<usize>,
    /// A register, and how much of it counts.
    pub index: Option<(usize, Size)>,
    pub offset: u32,
    /// What it adds to its base register.
    pub step: i32,
    /// In bytes.
    pub size: u32,
    pub is_store: bool,
}

impl Access {
    /// The address, if no register is part of it.
    pub fn fixed(&self) -> Option<u32> {
        (self.base.is_none() && self.index.is_none()).then_some(self.offset)
    }

    /// The address that it is about to use.
    pub fn address(&self, machine: &dyn Machine) -> u32 {
        let base = self.base.map_or(0, |register| machine.register(register));
        let index =
            self.index.map_or(0, |(register, size)| size.sign_extend(machine.register(register)));
        base.wrapping_add(self.offset).wrapping_add_signed(index)
            & machine.processor().last_address()
    }
}

impl Instruction {
    pub fn jump_target(&self) -> Option<u32> {
        match self.flow {
            Flow::Branch { target } | Flow::Jump { target: Some(target) } => Some(target),
            _ => None,
        }
    }

    fn word(&self, index: usize) -> u16 {
        u16::from_be_bytes([self.bytes[2 * index], self.bytes[2 * index + 1]])
    }

    /// `None` on the 6510.
    pub fn form(&self) -> Option<Form> {
        (self.processor == Processor::M68000).then(|| m68000::decode(self.word(0)).form)
    }

    pub fn operation(&self) -> Option<Operation> {
        self.form().map(|form| form.operation)
    }

    /// `None` on the 68000.
    pub fn mnemonic(&self) -> Option<Mnemonic> {
        let opcode = OPCODES[usize::from(self.bytes[0])];
        (self.processor == Processor::Mos6510).then_some(opcode.mnemonic)
    }

    /// The data register that one of its operands is.
    pub fn data_register(&self, operand: Operand) -> Option<usize> {
        (operand.mode == Mode::DataRegister).then(|| operand.field.of(self.word(0)))
    }

    pub fn effect_on(&self, data_register: usize) -> Effect {
        m68000::effect_on(data_register, [self.word(0), self.word(1)])
    }

    pub fn touch(&self, register: usize) -> Touch {
        let Some(form) = self.form() else { return self.touch_on_6510(register) };
        let is_touched = match register.checked_sub(A0) {
            None => self.effect_on(register) != Effect::Untouched,
            Some(number) => {
                let Operand { mode, field } = form.destination;
                let is_named = mode == Mode::AddressRegister && field.of(self.word(0)) == number;
                let is_listed = mode == Mode::RegisterList && self.word(1) >> register & 1 != 0;
                is_listed || is_named && form.operation != Operation::Binary(Binary::Compare)
            }
        };
        let is_constant =
            matches!(form.source.mode, Mode::Immediate | Mode::Quick | Mode::QuickByte);
        match form.operation {
            _ if !is_touched => Touch::None,
            Operation::DecrementAndBranch(_) => Touch::Step,
            Operation::Binary(Binary::Add | Binary::Subtract) if is_constant => Touch::Step,
            Operation::Move if is_constant => Touch::Constant,
            Operation::Unary(Unary::Clear) => Touch::Constant,
            _ => Touch::Other,
        }
    }

    fn touch_on_6510(&self, register: usize) -> Touch {
        use Mnemonic::{Dex, Dey, Inx, Iny, Lax, Ldx, Ldy, Tax, Tay, Tsx};
        let opcode = OPCODES[usize::from(self.bytes[0])];
        match (register, opcode.mnemonic) {
            (X, Inx | Dex) | (Y, Iny | Dey) => Touch::Step,
            (X, Ldx) | (Y, Ldy) if opcode.mode == mos6510::Mode::Immediate => Touch::Constant,
            (X, Ldx | Lax | Tax | Tsx) | (Y, Ldy | Tay) => Touch::Other,
            _ => Touch::None,
        }
    }

    /// The operands whose contents it reads or writes. MOVEM and its like have none.
    pub fn accesses(&self) -> impl Iterator<Item = Access> + use<> {
        let both = match self.form() {
            None => [self.access_on_6510(), None],
            Some(form) if uses_contents(form.operation) => {
                let only_reads = matches!(
                    form.operation,
                    Operation::Binary(Binary::Compare)
                        | Operation::Bit(Bit::Test)
                        | Operation::CompareMemory
                );
                let skipped = form.source.mode.extension_words(form.immediate_size()) as usize;
                [
                    self.operand(form.source, 1, form.size, false),
                    self.operand(form.destination, 1 + skipped, form.size, !only_reads),
                ]
            }
            Some(_) => [None; 2],
        };
        both.into_iter().flatten()
    }

    /// The fixed address that a LEA, or a MOVEA of a number, loads.
    pub fn loaded_address(&self) -> Option<u32> {
        let Form { operation, source, size, .. } = self.form()?;
        match (operation, source.mode, size) {
            (Operation::LoadAddress, ..) => self.operand(source, 1, size, false)?.fixed(),
            (Operation::Move, Mode::Immediate, Size::Long) => Some(self.long(1)),
            _ => None,
        }
    }

    fn long(&self, index: usize) -> u32 {
        u32::from(self.word(index)) << 16 | u32::from(self.word(index + 1))
    }

    /// `extension` is the number of the operand's first word.
    fn operand(
        &self,
        operand: Operand,
        extension: usize,
        size: Size,
        is_store: bool,
    ) -> Option<Access> {
        let (word, size) = (self.word(extension), size.bytes());
        let here = self.address.wrapping_add(2 * extension as u32);
        let (short, tiny) = (word as i16 as u32, word as i8 as u32);
        let index_size = if word & 0x800 == 0 { Size::Word } else { Size::Long };
        let (base, index) = (
            Some(A0 + operand.field.of(self.word(0))),
            Some((usize::from(word >> 12), index_size)),
        );
        let (base, index, offset, step) = match operand.mode {
            Mode::Indirect => (base, None, 0, 0),
            Mode::PostIncrement => (base, None, 0, size as i32),
            Mode::PreDecrement => (base, None, size.wrapping_neg(), -(size as i32)),
            Mode::Displacement => (base, None, short, 0),
            Mode::Indexed => (base, index, tiny, 0),
            Mode::AbsoluteShort => (None, None, short, 0),
            Mode::AbsoluteLong => (None, None, self.long(extension), 0),
            Mode::PcDisplacement => (None, None, here.wrapping_add(short), 0),
            Mode::PcIndexed => (None, index, here.wrapping_add(tiny), 0),
            _ => return None,
        };
        Some(Access { base, index, offset, step, size, is_store })
    }

    fn access_on_6510(&self) -> Option<Access> {
        use Mnemonic::{Asl, Dec, Inc, Lsr, Rol, Ror, Sta, Stx, Sty};
        use mos6510::Mode::{Absolute, AbsoluteX, AbsoluteY, ZeroPage, ZeroPageX, ZeroPageY};
        let opcode = OPCODES[usize::from(self.bytes[0])];
        let index = match opcode.mode {
            Absolute | ZeroPage if self.flow == Flow::Next => None,
            AbsoluteX | ZeroPageX => Some((X, Size::Long)),
            AbsoluteY | ZeroPageY => Some((Y, Size::Long)),
            _ => return None,
        };
        let operand = &self.bytes[1..=usize::from(opcode.mode.operand_length())];
        let is_store =
            matches!(opcode.mnemonic, Sta | Stx | Sty | Inc | Dec | Asl | Lsr | Rol | Ror);
        Some(Access {
            base: None,
            index,
            offset: self.processor.value_of(operand),
            step: 0,
            size: 1,
            is_store,
        })
    }
}

fn uses_contents(operation: Operation) -> bool {
    use Operation::{
        BitField, Jump, JumpToSubroutine, LoadAddress, MoveMultiple, MovePeripheral, PushAddress,
    };
    !matches!(
        operation,
        BitField(_)
            | Jump
            | JumpToSubroutine
            | LoadAddress
            | MoveMultiple
            | MovePeripheral
            | PushAddress
    )
}

/// The suffix for a size in bytes.
pub(super) fn suffix(size: u32) -> char {
    match size {
        1 => 'B',
        2 => 'W',
        _ => 'L',
    }
}

//! Turns an instruction into words.

use std::ops::RangeInclusive;

use super::instruction::{Instruction, Operand};
use super::modes::{Mode, Size};
use super::shapes::{self, SizeField, Slot, Strictness};
use crate::Address;
use crate::engine::Problem;

/// A value that its field cannot hold. It is plain data, since most arise from trial layouts
/// and are never shown.
#[derive(Clone, Debug)]
pub enum Fault {
    Range {
        what: &'static str,
        number: i32,
        range: RangeInclusive<i32>,
        help: Option<&'static str>,
    },
    /// An address that the loader must adjust, in less than a long word.
    Relocation,
    OtherSection,
    ShortBranchToNext,
}

impl Fault {
    /// Checks a value for a data field of one, two or four bytes.
    pub fn of_data(value: Address, size: Size) -> Option<Self> {
        match size {
            Size::Long => None,
            Size::Word => Self::of_number(value, "a word", -0x8000..=0xFFFF, Some("use size .L")),
            _ => Self::of_number(value, "a byte", -0x80..=0xFF, Some("use size .W or .L")),
        }
    }

    fn of_number(
        value: Address,
        what: &'static str,
        range: RangeInclusive<i32>,
        help: Option<&'static str>,
    ) -> Option<Self> {
        let number = value.offset as i32;
        if value.section.is_some() {
            return Some(Self::Relocation);
        }
        (!range.contains(&number)).then_some(Self::Range { what, number, range, help })
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Range { what, number, range, help } => {
                let hex = if number > 9 { format!(" (${number:X})") } else { String::new() };
                let (low, high) = range.into_inner();
                let problem = Self::error(format!(
                    "{what} must be from {low} to {high}, but this is {number}{hex}"
                ));
                help.into_iter().fold(problem, Self::help)
            }
            Fault::Relocation => Self::error("an address in a section needs a whole long word")
                .help("its value is known only once the program is loaded"),
            Fault::OtherSection => {
                Self::error("a branch or PC-relative operand cannot reach outside its section")
                    .help("use the plain address, with JMP or JSR for a branch")
            }
            Fault::ShortBranchToNext => {
                Self::error("a short branch cannot go to the very next instruction")
                    .help("remove the branch, or its .S")
            }
        }
    }
}

/// The machine code of one statement, which may be two instructions or none.
#[derive(Clone, Debug, Default)]
pub struct Code {
    bytes: [u8; 20],
    len: usize,
    /// A bit for each word that begins a long word.
    pub long_words: u16,
    /// For each operand that the loader must adjust: its offset in the code, and the section.
    pub relocations: [Option<(u8, u16)>; 2],
    /// The first value that did not fit, and its operand.
    pub fault: Option<(usize, Fault)>,
    /// The operand being encoded.
    operand: usize,
}

impl Code {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// Adds an instruction whose modes have been checked. `start` is the address of the code's
    /// first byte.
    pub fn push(&mut self, instruction: &Instruction, start: Address) {
        let Some(shape) = shapes::find(instruction, Strictness::Lenient) else {
            unreachable!("{instruction:?} was checked")
        };
        let size = instruction.size.unwrap_or(shape.default_size());
        let mut opcode = shape.opcode | u16::from(instruction.mnemonic.condition.0) << 8;
        opcode |= match shape.size_field {
            SizeField::Implied => 0,
            SizeField::Standard => (size as u16) << 6,
            SizeField::LongBit(bit) => u16::from(size == Size::Long) << bit,
            SizeField::Move => [0x1000, 0x3000, 0x2000, 0][size as usize],
        };
        let opcode_at = self.len;
        self.word(0);
        let operands = || shape.operands.iter().map(|&(_, slot)| slot).zip(instruction.operands());
        // These extension words come before those of the effective address.
        let in_slot =
            |wanted| operands().find(|&(slot, _)| slot == wanted).map(|(_, operand)| operand);
        if let Some(registers) = in_slot(Slot::Mask) {
            self.mask(registers, instruction.operands[1].mode == Mode::PreDecrement);
        } else if instruction.mnemonic.op.bit_field_operand().is_some() {
            let register = in_slot(Slot::FieldRegister).map_or(0, |operand| operand.register);
            self.word(instruction.bit_field | u16::from(register) << 12);
        }
        for (index, (slot, operand)) in operands().enumerate() {
            self.operand = index;
            opcode |= self.place(operand, slot, size, start);
        }
        self.bytes[opcode_at..][..2].copy_from_slice(&opcode.to_be_bytes());
    }

    /// Adds an operand's extension words and gives its bits of the opcode.
    fn place(&mut self, operand: &Operand, slot: Slot, size: Size, start: Address) -> u16 {
        let (register, value) = (u16::from(operand.register), operand.value);
        let extension = match slot {
            Slot::Ea => return self.effective_address(operand, size, start),
            Slot::EaHigh => {
                let field = self.effective_address(operand, size, start);
                return (field & 7) << 9 | (field & 0x38) << 3;
            }
            Slot::Register0 => return register,
            Slot::Register9 => return register << 9,
            Slot::Implied | Slot::Mask | Slot::FieldRegister => return 0,
            Slot::Count => {
                let help = "for more, use ADD or SUB, or put a shift's count in a data register";
                return (self.number(value, "a quick value or shift count", 1..=8, Some(help)) & 7)
                    << 9;
            }
            Slot::Quick => {
                return self.number(value, "MOVEQ's value", -128..=255, Some("use MOVE.L")) & 0xFF;
            }
            Slot::Vector => return self.number(value, "a trap's number", 0..=15, None) & 15,
            Slot::Branch if matches!(size, Size::Short | Size::Byte) => {
                return self.short_branch(value, start);
            }
            Slot::Data => {
                self.data(value, size);
                return 0;
            }
            Slot::Peripheral => {
                self.displacement(value);
                return register;
            }
            Slot::Flags => self.number(value, "a value for CCR", 0..=255, None),
            Slot::BitNumber => self.number(value, "a bit number", i32::MIN..=i32::MAX, None) & 0xFF,
            Slot::Frame => self.number(value, "LINK's displacement", -0x8000..=0x7FFF, None),
            Slot::Branch | Slot::Loop => {
                let distance = self.distance(value, start);
                self.number(
                    distance,
                    "a branch's distance",
                    -0x8000..=0x7FFF,
                    Some("use JMP or JSR"),
                )
            }
        };
        self.word(extension);
        0
    }

    fn effective_address(&mut self, operand: &Operand, size: Size, start: Address) -> u16 {
        let (value, index) = (operand.value, u16::from(operand.index) << 8);
        let far = Some("load the address into a register with LEA");
        match operand.mode {
            Mode::Displacement => self.displacement(value),
            Mode::Indexed => {
                let displacement =
                    self.number(value, "a displacement beside an index", -128..=127, far);
                self.word(index | displacement & 0xFF);
            }
            Mode::AbsoluteWord => {
                let address = self.number(value, "an address", i32::MIN..=i32::MAX, None);
                self.word(address);
            }
            Mode::AbsoluteLong => self.long(value),
            Mode::PcDisplacement => {
                let distance = self.distance(value, start);
                let distance = self.number(
                    distance,
                    "the distance from the PC",
                    -0x8000..=0x7FFF,
                    Some("leave out (PC)"),
                );
                self.word(distance);
            }
            Mode::PcIndexed => {
                let distance = self.distance(value, start);
                let distance = self.number(
                    distance,
                    "the distance from the PC, beside an index,",
                    -128..=127,
                    far,
                );
                self.word(index | distance & 0xFF);
            }
            Mode::Immediate => self.data(value, size),
            _ => {}
        }
        match operand.mode as u16 {
            mode @ 0..7 => mode << 3 | u16::from(operand.register),
            mode => 0x38 | (mode - 7),
        }
    }

    fn mask(&mut self, registers: &Operand, reversed: bool) {
        let mask = match registers.mode {
            Mode::DataRegister => 1 << registers.register,
            Mode::AddressRegister => 0x100 << registers.register,
            Mode::RegisterList => registers.number() as u16,
            // A mask given as a number is stored as it stands.
            _ => return self.data(registers.value, Size::Word),
        };
        self.word(if reversed { mask.reverse_bits() } else { mask });
    }

    fn short_branch(&mut self, target: Address, start: Address) -> u16 {
        let distance = self.distance(target, start);
        if distance.offset == 0 {
            self.fail(Some(Fault::ShortBranchToNext));
        }
        self.number(distance, "a short branch's distance", -128..=127, Some("leave out the .S"))
            & 0xFF
    }

    fn displacement(&mut self, value: Address) {
        let help = Some("add it to the register instead");
        let displacement = self.number(value, "a displacement", -0x8000..=0x7FFF, help);
        self.word(displacement);
    }

    fn data(&mut self, value: Address, size: Size) {
        self.fail(Fault::of_data(value, size));
        match size {
            Size::Long => self.long(value),
            Size::Word => self.word(value.offset as u16),
            _ => self.word(value.offset as u16 & 0xFF),
        }
    }

    /// From the next word to `target`.
    fn distance(&mut self, target: Address, start: Address) -> Address {
        self.fail((target.section != start.section).then_some(Fault::OtherSection));
        Address::absolute(target.offset.wrapping_sub(start.offset).wrapping_sub(self.len as u32))
    }

    fn number(
        &mut self,
        value: Address,
        what: &'static str,
        range: RangeInclusive<i32>,
        help: Option<&'static str>,
    ) -> u16 {
        self.fail(Fault::of_number(value, what, range, help));
        value.offset as u16
    }

    fn fail(&mut self, fault: Option<Fault>) {
        if let (Some(fault), None) = (fault, &self.fault) {
            self.fault = Some((self.operand, fault));
        }
    }

    fn long(&mut self, value: Address) {
        if let Some(section) = value.section {
            self.relocations[self.operand] = Some((self.len as u8, section));
        }
        self.long_words |= 1 << (self.len / 2);
        self.word((value.offset >> 16) as u16);
        self.word(value.offset as u16);
    }

    fn word(&mut self, word: u16) {
        self.bytes[self.len..][..2].copy_from_slice(&word.to_be_bytes());
        self.len += 2;
    }
}

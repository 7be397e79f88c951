//! An instruction's machine code, split into named fields.

use trap15_cpu::m68000::form::{Field, Form, Mode, Operand, Operation, Size, quick_data};
use trap15_cpu::m68000::{CONDITIONS, Encoding, decode, register_list};
use trap15_cpu::mos6510;
use trap15_machine::Processor;

use super::m68000;

/// The fields of an instruction follow each other from its first byte's highest bit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeField {
    /// In bits. No field spans two of the processor's words.
    pub width: u8,
    pub value: u16,
    /// What the field is for, such as `size`.
    pub name: &'static str,
    /// What this value stands for, such as `word`.
    pub meaning: String,
}

impl CodeField {
    pub fn binary(&self) -> String {
        format!("{:01$b}", self.value, self.width.into())
    }
}

/// The fields of the instruction that starts `bytes`, which lie at `address` and must hold all of it.
pub fn machine_code(processor: Processor, address: u32, bytes: &[u8]) -> Vec<CodeField> {
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
    match processor {
        Processor::Mos6510 => mos6510_fields(address, [0, 1, 2].map(byte)),
        Processor::M68000 => {
            let words = [0, 2, 4, 6, 8].map(|at| u16::from_be_bytes([byte(at), byte(at + 1)]));
            let encoding = decode(words[0]);
            let mut splitter = Splitter {
                encoding,
                address,
                words,
                word: 0,
                parts: Vec::new(),
                fields: Vec::new(),
            };
            splitter.opcode();
            splitter.extensions();
            splitter.fields
        }
    }
}

fn mos6510_fields(address: u32, [code, low, high]: [u8; 3]) -> Vec<CodeField> {
    use mos6510::Mode::*;
    let mos6510::Opcode { mnemonic, mode, .. } = mos6510::OPCODES[usize::from(code)];
    let field = |width, value: u8, name, meaning: &str| CodeField {
        width,
        value: value.into(),
        name,
        meaning: meaning.into(),
    };
    let operation = mnemonic.name().to_uppercase();
    let mode_name = match mode {
        Implied => return vec![field(8, code, "operation", &operation)],
        Relative => {
            let target = (address as u16).wrapping_add(2).wrapping_add_signed((low as i8).into());
            return vec![
                field(2, code >> 6, "flag", ["N", "V", "C", "Z"][usize::from(code >> 6)]),
                field(
                    1,
                    code >> 5 & 1,
                    "branch if",
                    if code & 0x20 == 0 { "clear" } else { "set" },
                ),
                field(5, code & 31, "operation", &operation),
                field(8, low, "displacement", &format!("{:+}, to ${target:X}", low as i8)),
            ];
        }
        Accumulator => "A",
        Immediate => "#value",
        ZeroPage => "zp",
        ZeroPageX => "zp,X",
        ZeroPageY => "zp,Y",
        Absolute => "address",
        AbsoluteX => "address,X",
        AbsoluteY => "address,Y",
        Indirect => "(address)",
        IndirectX => "(zp,X)",
        IndirectY => "(zp),Y",
    };
    // The two jumps that do not follow the pattern of the rest.
    let mut fields = if mode == Indirect || mnemonic == mos6510::Mnemonic::Jsr {
        vec![field(8, code, "operation", &operation)]
    } else {
        vec![
            field(3, code >> 5, "operation", &operation),
            field(3, code >> 2 & 7, "mode", mode_name),
            field(2, code & 3, "group", &(code & 3).to_string()),
        ]
    };
    let names: &[_] = match mode.operand_length() {
        0 => &[],
        1 if mode == Immediate => &["data"],
        1 => &["address"],
        _ => &["address, low", "address, high"],
    };
    fields.extend(
        names
            .iter()
            .zip([low, high])
            .map(|(name, byte)| field(8, byte, name, &format!("${byte:02X}"))),
    );
    fields
}

/// Takes a 68000 instruction apart, a word at a time.
struct Splitter {
    encoding: &'static Encoding,
    address: u32,
    words: [u16; 5],
    /// The index of the word in hand.
    word: usize,
    /// Its fields so far, each with its lowest bit.
    parts: Vec<(u8, CodeField)>,
    fields: Vec<CodeField>,
}

const SIZES: [&str; 3] = ["byte", "word", "long"];

fn register(index: u16) -> String {
    format!("{}{}", if index < 8 { 'D' } else { 'A' }, index % 8)
}

impl Splitter {
    fn part(
        &mut self,
        lowest: u8,
        width: u8,
        name: &'static str,
        meaning: impl FnOnce(u16) -> String,
    ) {
        let value = self.words[self.word] >> lowest & u16::MAX >> (16 - width);
        self.parts.push((lowest, CodeField { width, value, name, meaning: meaning(value) }));
    }

    fn choice(&mut self, lowest: u8, name: &'static str, meanings: &[&str]) {
        self.part(lowest, meanings.len().ilog2() as u8, name, |value| {
            meanings[usize::from(value)].into()
        });
    }

    /// Ends the word, and gives the bits that are in no field yet this name and meaning.
    fn end_word(&mut self, name: &'static str, meaning: &str) {
        let mut free = u16::MAX;
        for (lowest, field) in &self.parts {
            free &= !(u16::MAX >> (16 - field.width) << lowest);
        }
        while free != 0 {
            let lowest = free.trailing_zeros() as u8;
            let width = (free >> lowest).trailing_ones() as u8;
            self.part(lowest, width, name, |_| meaning.into());
            free &= !(u16::MAX >> (16 - width) << lowest);
        }
        self.parts.sort_by_key(|&(lowest, _)| std::cmp::Reverse(lowest));
        self.fields.extend(self.parts.drain(..).map(|(_, field)| field));
        self.word += 1;
    }

    fn whole_word(&mut self, name: &'static str, meaning: String) {
        self.end_word(name, &meaning);
    }

    fn opcode(&mut self) {
        let Encoding { form, mnemonic, .. } = *self.encoding;
        self.options(form);
        self.operands(form);
        let name = match form.operation {
            _ if mnemonic.is_empty() => "no instruction".into(),
            Operation::Branch(_) | Operation::DecrementAndBranch(_) | Operation::SetByCondition => {
                mnemonic.to_uppercase() + "cc"
            }
            _ => mnemonic.to_uppercase(),
        };
        self.end_word("operation", &name);
    }

    /// The fields of the opcode that are not operands.
    fn options(&mut self, Form { operation, size, source, destination }: Form) {
        let is_address_form =
            destination.mode == Mode::AddressRegister && destination.field == Field::Upper;
        let size_field = match operation {
            Operation::Move if source.mode != Mode::QuickByte => Some((12, 2)),
            Operation::MoveMultiple | Operation::MovePeripheral | Operation::SignExtend => {
                Some((6, 1))
            }
            Operation::Binary(_) if is_address_form => Some((8, 1)),
            Operation::Shift(_) if source.mode == Mode::Absent => None,
            Operation::Binary(_)
            | Operation::CompareMemory
            | Operation::Extended(_)
            | Operation::Unary(_)
            | Operation::Test
            | Operation::Shift(_) => self.encoding.is_sized.then_some((6, 2)),
            _ => None,
        };
        if let Some((lowest, width)) = size_field {
            self.part(lowest, width, "size", |_| SIZES[size as usize].into());
        }
        match operation {
            Operation::Binary(_)
                if matches!(self.encoding.mnemonic, "add" | "sub" | "and" | "or") =>
            {
                self.choice(8, "direction", &["to register", "to memory"]);
            }
            Operation::MoveMultiple => self.choice(10, "direction", &["to memory", "to registers"]),
            Operation::MovePeripheral => self.choice(7, "direction", &["to register", "to memory"]),
            Operation::MoveUserStack => self.choice(3, "direction", &["to USP", "from USP"]),
            Operation::Extended(_) => self.choice(3, "mode", &["Dn", "-(An)"]),
            Operation::Shift(_) => {
                self.choice(8, "direction", &["right", "left"]);
                let lowest = if source.mode == Mode::Absent { 9 } else { 3 };
                self.choice(lowest, "kind", &["arithmetic", "logical", "rotate with X", "rotate"]);
                if source.mode != Mode::Absent {
                    self.choice(5, "count in", &["opcode", "register"]);
                }
            }
            Operation::Branch(_) | Operation::DecrementAndBranch(_) | Operation::SetByCondition => {
                self.part(8, 4, "condition", |number| {
                    let number = usize::from(number);
                    format!(
                        "{}, {}",
                        CONDITIONS[number].to_uppercase(),
                        m68000::CONDITIONS[number].meaning
                    )
                });
            }
            _ => {}
        }
    }

    fn operands(&mut self, Form { operation, source, destination, .. }: Form) {
        let has_effective_address = match operation {
            Operation::MovePeripheral
            | Operation::Exchange
            | Operation::Swap
            | Operation::SignExtend
            | Operation::Link
            | Operation::Unlink
            | Operation::CompareMemory
            | Operation::Extended(_)
            | Operation::DecrementAndBranch(_)
            | Operation::MoveUserStack
            | Operation::LogicToStatus(_)
            | Operation::Stop => false,
            Operation::Shift(_) => source.mode == Mode::Absent,
            _ => true,
        };
        let is_general = |operand: Operand| {
            has_effective_address
                && operand.field == Field::Lower
                && operand.mode as u8 <= Mode::Immediate as u8
        };
        let is_move = operation == Operation::Move && source.mode != Mode::QuickByte;
        self.operand(
            source,
            is_general(source) && !is_general(destination),
            ["source mode", "source"],
        );
        self.operand(
            destination,
            is_move || is_general(destination),
            ["destination mode", "destination"],
        );
    }

    fn operand(
        &mut self,
        Operand { mode, field }: Operand,
        has_mode: bool,
        [mode_name, name]: [&'static str; 2],
    ) {
        const MODES: [&str; 8] =
            ["Dn", "An", "(An)", "(An)+", "-(An)", "d(An)", "d(An,Xn)", "other"];
        const OTHERS: [&str; 5] = ["address.W", "address.L", "d(PC)", "d(PC,Xn)", "#value"];
        let (lowest, opcode) = (field.shift() as u8, self.words[0]);
        if has_mode {
            self.choice(if field == Field::Upper { 6 } else { 3 }, mode_name, &MODES);
        }
        match mode {
            Mode::DataRegister => self.part(lowest, 3, name, register),
            _ if mode as u8 <= Mode::Indexed as u8 => {
                self.part(lowest, 3, name, |number| register(number + 8))
            }
            _ if has_mode => {
                self.part(lowest, 3, name, |number| OTHERS[usize::from(number)].into())
            }
            Mode::Quick => self.part(lowest, 3, "data", |_| quick_data(opcode).to_string()),
            Mode::QuickByte => self.part(0, 8, "data", |byte| (byte as i8).to_string()),
            Mode::TrapNumber => self.part(0, 4, "number", |number| number.to_string()),
            Mode::ShortTarget => {
                let meaning = self.relative(2, (opcode as i8).into());
                self.part(0, 8, "displacement", |_| meaning);
            }
            Mode::WordTarget if opcode >> 12 == 6 => {
                self.part(0, 8, "displacement", |_| "in the next word".into())
            }
            _ => {}
        }
    }

    /// A distance from the word that is `offset` bytes into the instruction.
    fn relative(&self, offset: usize, distance: i16) -> String {
        let target = self.address.wrapping_add(offset as u32).wrapping_add_signed(distance.into());
        format!("{distance:+}, to ${:X}", target & Processor::M68000.last_address())
    }

    fn extensions(&mut self) {
        let form = self.encoding.form;
        if form.operation == Operation::MoveMultiple {
            let is_reversed = form.destination.mode == Mode::PreDecrement;
            let list = if is_reversed { self.words[1].reverse_bits() } else { self.words[1] };
            self.whole_word("registers", register_list(list).to_uppercase());
        }
        for mode in [form.source.mode, form.destination.mode] {
            let word = self.words.get(self.word).copied().unwrap_or(0);
            match mode {
                Mode::Displacement => self.whole_word("displacement", (word as i16).to_string()),
                Mode::PcDisplacement | Mode::WordTarget => {
                    self.whole_word("displacement", self.relative(2 * self.word, word as i16));
                }
                Mode::Indexed | Mode::PcIndexed => {
                    self.part(12, 4, "index", register);
                    self.choice(11, "index size", &["word", "long"]);
                    self.part(0, 8, "displacement", |byte| (byte as i8).to_string());
                    self.end_word("unused", "");
                }
                Mode::AbsoluteShort => {
                    self.whole_word("address", format!("${:X}", word as i16 as u32))
                }
                Mode::AbsoluteLong => self.long(["address, high", "address, low"]),
                Mode::Immediate => self.immediate(form, word),
                _ => {}
            }
        }
    }

    fn long(&mut self, names: [&'static str; 2]) {
        for name in names {
            self.whole_word(name, format!("${:04X}", self.words[self.word]));
        }
    }

    fn immediate(&mut self, form: Form, word: u16) {
        match (form.operation, form.immediate_size()) {
            (Operation::BitField(_), _) => {
                let amount = |zero: u16| {
                    move |bits: u16| match bits {
                        0 => zero.to_string(),
                        1..0x20 => bits.to_string(),
                        _ => register(bits & 7),
                    }
                };
                self.part(12, 3, "data register", register);
                self.part(6, 6, "offset", amount(0));
                self.part(0, 6, "width", amount(32));
                self.end_word("unused", "");
            }
            (Operation::Link, _) => self.whole_word("displacement", (word as i16).to_string()),
            (_, Size::Long) => self.long(["data, high", "data, low"]),
            (_, Size::Word) => self.whole_word("data", super::words::number(word.into(), 16)),
            (_, Size::Byte) => {
                self.part(0, 8, "data", |byte| super::words::number(byte.into(), 8));
                self.end_word("unused", "");
            }
        }
    }
}

//! Instructions as text, in Motorola's syntax.

use super::encoding::{Encoding, decode};
use super::form::{BitField, Form, Mode, Operand, Operation, Size, quick_data};
use super::{ADDRESS_MASK, InstructionSet, LONGEST_INSTRUCTION, timing};
use crate::disassembly::{Disassembly, Flow, SymbolLookup};

/// In the order of their numbers.
pub const CONDITIONS: [&str; 16] =
    ["t", "f", "hi", "ls", "cc", "cs", "ne", "eq", "vc", "vs", "pl", "mi", "ge", "lt", "gt", "le"];

/// Smaller immediate data is far more often a number than an address.
const LOWEST_NAMED_IMMEDIATE: u32 = 0x400;

/// Decodes the instruction that starts `bytes`, which lie at `address`. One that is cut short is
/// shown as data; [`LONGEST_INSTRUCTION`] bytes are always enough.
pub fn disassemble(
    address: u32,
    bytes: &[u8],
    instruction_set: InstructionSet,
    symbols: SymbolLookup,
) -> Disassembly {
    let data = |text, length| Disassembly { text, length, flow: Flow::Next, cycles: None };
    let mut words = [0; LONGEST_INSTRUCTION / 2];
    for (word, &pair) in words.iter_mut().zip(bytes.as_chunks().0) {
        *word = u16::from_be_bytes(pair);
    }
    if bytes.len() < 2 || address & 1 != 0 {
        return data(format!("dc.b ${:02X}", bytes.first().unwrap_or(&0)), 1);
    }
    let encoding = decode(words[0]);
    let (form, length) = (encoding.form, encoding.form.length());
    let is_missing = matches!(form.operation, Operation::BitField(_))
        && instruction_set != InstructionSet::WithBitFields;
    if encoding.mnemonic.is_empty() || is_missing || bytes.len() < length as usize {
        return data(format!("dc.w ${:04X}", words[0]), 2);
    }
    let words = &words[..length as usize / 2];
    let mut reader = Reader { form, address, words, position: 1, symbols, target: None };
    let mut text = mnemonic(encoding, words[0]);
    let operands = reader.operands();
    if !operands.is_empty() {
        text = text + " " + &operands;
    }
    let flow = flow(form.operation, reader.target);
    Disassembly { text, length, flow, cycles: Some(timing::cycles(form, words)) }
}

fn mnemonic(encoding: &Encoding, opcode: u16) -> String {
    let form = encoding.form;
    let condition = match form.operation {
        Operation::Branch(0) | Operation::DecrementAndBranch(1) => "ra",
        Operation::Branch(_) | Operation::DecrementAndBranch(_) | Operation::SetByCondition => {
            CONDITIONS[usize::from(opcode >> 8 & 15)]
        }
        _ => "",
    };
    let size = match (form.operation, form.size) {
        (Operation::Branch(_) | Operation::BranchToSubroutine, Size::Byte) => ".s",
        (Operation::Branch(_) | Operation::BranchToSubroutine, _) => ".w",
        _ if !encoding.is_sized => "",
        (_, Size::Byte) => ".b",
        (_, Size::Word) => ".w",
        (_, Size::Long) => ".l",
    };
    [encoding.mnemonic, condition, size].concat()
}

fn flow(operation: Operation, target: Option<u32>) -> Flow {
    match (operation, target) {
        (Operation::Branch(0) | Operation::Jump, _) => Flow::Jump { target },
        (Operation::Branch(_) | Operation::DecrementAndBranch(_), Some(target)) => {
            Flow::Branch { target }
        }
        (Operation::BranchToSubroutine | Operation::JumpToSubroutine | Operation::Trap, _) => {
            Flow::Call { target }
        }
        (Operation::Return | Operation::ReturnAndRestore | Operation::ReturnFromException, _) => {
            Flow::Return
        }
        _ => Flow::Next,
    }
}

fn number(value: i64) -> String {
    match value {
        -9..=9 => value.to_string(),
        ..-9 => format!("-${:X}", -value),
        _ => format!("${value:X}"),
    }
}

/// D0 to D7, then A0 to A7.
fn register(index: usize) -> &'static str {
    const NAMES: [&str; 16] = [
        "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6",
        "sp",
    ];
    NAMES[index]
}

/// A list with D0 in bit 0, as the source writes it.
pub fn register_list(list: u16) -> String {
    let mut parts = Vec::new();
    for (letter, mut bits) in [('d', list & 0xFF), ('a', list >> 8)] {
        while bits != 0 {
            let first = bits.trailing_zeros();
            let last = first + (bits >> first).trailing_ones() - 1;
            parts.push(if first == last {
                format!("{letter}{first}")
            } else {
                format!("{letter}{first}-{letter}{last}")
            });
            bits &= !1 << last;
        }
    }
    if parts.is_empty() { "#0".into() } else { parts.join("/") }
}

fn index_register(word: u16) -> String {
    format!("{}.{}", register(usize::from(word >> 12)), if word & 0x800 == 0 { 'w' } else { 'l' })
}

struct Reader<'a> {
    form: Form,
    address: u32,
    words: &'a [u16],
    /// Of the next extension word.
    position: usize,
    symbols: SymbolLookup<'a>,
    /// The last operand's address, if the instruction alone decides it.
    target: Option<u32>,
}

impl Reader<'_> {
    fn operands(&mut self) -> String {
        let Form { operation, source, destination, .. } = self.form;
        match operation {
            Operation::BitField(operation) => return self.bit_field(operation),
            Operation::MoveMultiple => self.position += 1,
            _ => {}
        }
        let (source, destination) = (self.operand(source), self.operand(destination));
        let comma = if source.is_empty() || destination.is_empty() { "" } else { "," };
        source + comma + &destination
    }

    fn word(&mut self) -> u16 {
        self.position += 1;
        self.words[self.position - 1]
    }

    fn long(&mut self) -> u32 {
        u32::from(self.word()) << 16 | u32::from(self.word())
    }

    fn name(&self, address: u32) -> String {
        (self.symbols)(address).unwrap_or_else(|| format!("${address:X}"))
    }

    fn target(&mut self, address: u32) -> String {
        self.target = Some(address & ADDRESS_MASK);
        self.name(address)
    }

    fn operand(&mut self, operand: Operand) -> String {
        let opcode = self.words[0];
        let base = register(8 + operand.field.of(opcode));
        let pc = self.address.wrapping_add(2 * self.position as u32);
        match operand.mode {
            Mode::DataRegister => register(operand.field.of(opcode)).into(),
            Mode::AddressRegister => base.into(),
            Mode::Indirect => format!("({base})"),
            Mode::PostIncrement => format!("({base})+"),
            Mode::PreDecrement => format!("-({base})"),
            Mode::Displacement => format!("{}({base})", number((self.word() as i16).into())),
            Mode::Indexed => {
                let word = self.word();
                format!("{}({base},{})", number((word as i8).into()), index_register(word))
            }
            Mode::AbsoluteShort => {
                let address = self.word() as i16 as u32;
                format!("({}).w", self.target(address))
            }
            Mode::AbsoluteLong => {
                let address = self.long();
                // Assemblers would shorten an address that fits in a word.
                let text = self.target(address);
                if i16::try_from(address as i32).is_ok() { format!("({text}).l") } else { text }
            }
            Mode::PcDisplacement => {
                let address = pc.wrapping_add(self.word() as i16 as u32);
                self.target(address) + "(pc)"
            }
            Mode::PcIndexed => {
                let word = self.word();
                let table = self.name(pc.wrapping_add(word as i8 as u32));
                format!("{table}(pc,{})", index_register(word))
            }
            Mode::Immediate => format!("#{}", self.immediate()),
            Mode::Quick => format!("#{}", quick_data(opcode)),
            Mode::QuickByte => format!("#{}", number((opcode as i8).into())),
            Mode::TrapNumber => format!("#{}", opcode & 15),
            Mode::ShortTarget => self.target(pc.wrapping_add(opcode as i8 as u32)),
            Mode::WordTarget => {
                let address = pc.wrapping_add(self.word() as i16 as u32);
                self.target(address)
            }
            Mode::RegisterList if self.form.destination.mode == Mode::PreDecrement => {
                register_list(self.words[1].reverse_bits())
            }
            Mode::RegisterList => register_list(self.words[1]),
            Mode::Ccr => "ccr".into(),
            Mode::Sr => "sr".into(),
            Mode::Usp => "usp".into(),
            Mode::Absent => String::new(),
        }
    }

    fn immediate(&mut self) -> String {
        match self.form.immediate_size() {
            Size::Long => match self.long() {
                value @ LOWEST_NAMED_IMMEDIATE.. => self.name(value),
                value => number(value.into()),
            },
            _ if self.form.operation == Operation::Link => number((self.word() as i16).into()),
            Size::Word => number(self.word().into()),
            // Some assemblers extend the sign of a byte through its word.
            Size::Byte => match self.word() {
                word @ 0xFF80.. => number((word as i16).into()),
                word => number((word as u8).into()),
            },
        }
    }

    fn bit_field(&mut self, operation: BitField) -> String {
        let word = self.word();
        let part = |bits: u16, zero_means: u16| match bits & 0x3F {
            0 => zero_means.to_string(),
            bits @ ..0x20 => bits.to_string(),
            bits => register(usize::from(bits & 7)).into(),
        };
        let place = self.operand(self.form.destination);
        let field = format!("{place}{{{}:{}}}", part(word >> 6, 0), part(word, 32));
        let data = register(usize::from(word >> 12 & 7));
        match operation {
            BitField::Insert => format!("{data},{field}"),
            BitField::ExtractUnsigned | BitField::ExtractSigned | BitField::FindFirstOne => {
                format!("{field},{data}")
            }
            _ => field,
        }
    }
}

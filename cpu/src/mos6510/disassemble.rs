//! Machine code as ACME source.

use super::{Bus, Cpu, Mnemonic, Mode, OPCODES, Opcode, Read, encode};
use crate::disassembly::{Cycles, Disassembly, Flow, SymbolLookup};

/// The instruction that starts `bytes`, which lie at `address`. Three bytes are always enough.
pub fn disassemble(bytes: &[u8], address: u32, symbols: SymbolLookup) -> Disassembly {
    let code = bytes.first().copied().unwrap_or(0);
    let Opcode { mnemonic, mode, documented } = OPCODES[usize::from(code)];
    let length = 1 + mode.operand_length();
    let Some(bytes) = bytes.get(..length.into()) else {
        return Disassembly { text: data(&[code]), length: 1, flow: Flow::Next, cycles: None };
    };
    let operand = bytes[1..].iter().rev().fold(0, |word, &byte| word << 8 | u16::from(byte));
    let value = match mode {
        Mode::Relative => {
            (address as u16).wrapping_add(length).wrapping_add_signed((operand as i8).into())
        }
        _ => operand,
    };
    let mut text = instruction(mnemonic, mode, value, symbols);
    if !documented && encode(mnemonic, mode) != Some(code) {
        text = format!("{} ; {text}", data(bytes));
    }
    let flow = match (mnemonic, mode) {
        (_, Mode::Relative) => Flow::Branch { target: value.into() },
        (Mnemonic::Jsr, _) => Flow::Call { target: Some(value.into()) },
        (Mnemonic::Brk, _) => Flow::Call { target: None },
        (Mnemonic::Jmp, Mode::Absolute) => Flow::Jump { target: Some(value.into()) },
        (Mnemonic::Jmp | Mnemonic::Jam, _) => Flow::Jump { target: None },
        (Mnemonic::Rts | Mnemonic::Rti, _) => Flow::Return,
        _ => Flow::Next,
    };
    Disassembly { text, length: length.into(), flow, cycles: cycles(bytes, address as u16) }
}

fn data(bytes: &[u8]) -> String {
    let values: Vec<String> = bytes.iter().map(|byte| format!("${byte:02x}")).collect();
    format!("!byte {}", values.join(", "))
}

fn instruction(mnemonic: Mnemonic, mode: Mode, value: u16, symbols: SymbolLookup) -> String {
    let name = mnemonic.name();
    let is_wide = mode.operand_length() == 2 || mode == Mode::Relative;
    // The leading zeros of the number are what keep such an operand two bytes long.
    let could_shrink = mode.operand_length() == 2 && value < 0x100;
    let symbol = if could_shrink { None } else { symbols(value.into()) };
    let digits = if is_wide { 4 } else { 2 };
    let place = symbol.unwrap_or_else(|| format!("${value:0digits$x}"));
    match mode {
        Mode::Implied | Mode::Accumulator => name.into(),
        Mode::Immediate => format!("{name} #${value:02x}"),
        Mode::ZeroPage | Mode::Absolute | Mode::Relative => format!("{name} {place}"),
        Mode::ZeroPageX | Mode::AbsoluteX => format!("{name} {place},x"),
        Mode::ZeroPageY | Mode::AbsoluteY => format!("{name} {place},y"),
        Mode::Indirect => format!("{name} ({place})"),
        Mode::IndirectX => format!("{name} ({place},x)"),
        Mode::IndirectY => format!("{name} ({place}),y"),
    }
}

/// The cycles that the instruction in `bytes` takes at `address`, found by running it with the
/// flags and index registers at both extremes. `None` for one that never ends.
pub fn cycles(bytes: &[u8], address: u16) -> Option<Cycles> {
    if OPCODES[usize::from(*bytes.first()?)].mnemonic == Mnemonic::Jam {
        return None;
    }
    let [low, high] = [0x00, 0xFF].map(|fill| {
        let mut cpu = Cpu { x: fill, y: fill, pc: address, ..Cpu::default() };
        cpu.set_status(fill);
        let mut counter = Counter { instruction: bytes.iter(), cycles: 0 };
        cpu.step(&mut counter);
        counter.cycles
    });
    Some(Cycles { least: low.min(high), most: low.max(high) })
}

struct Counter<'a> {
    instruction: std::slice::Iter<'a, u8>,
    cycles: u32,
}

impl Bus for Counter<'_> {
    #[inline(never)]
    fn read(&mut self, _address: u16, purpose: Read) -> u8 {
        self.cycles += 1;
        match purpose {
            Read::Opcode | Read::Operand => self.instruction.next().copied().unwrap_or(0xFF),
            Read::Data | Read::Dummy => 0xFF,
        }
    }

    fn write(&mut self, _address: u16, _value: u8) {
        self.cycles += 1;
    }
}

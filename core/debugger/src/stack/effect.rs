//! What one instruction does to the stack, without running it.

use trap15_cpu::m68000::form::{Binary, Form, Mode, Operand, Operation, quick_data};
use trap15_cpu::m68000::{self, decode};
use trap15_cpu::mos6510::{self, Mnemonic};
use trap15_machine::Processor;

/// The number of the stack pointer among the 68000's address registers.
const SP: usize = 7;

/// What a push puts on the stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Pushed {
    /// By its name.
    Register(String),
    /// What the instruction's first operand holds.
    Operand,
    /// The address of its first operand.
    Address,
    Zero,
    /// Space, with nothing written to it.
    Room,
}

/// The stack pointer, and the address registers that were copied from it. All are distances from
/// where the stack pointer stood at the start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pointers {
    pub top: i32,
    frames: [Option<i32>; SP],
    /// The 6502's index register that the last instruction copied to A.
    copied: Option<&'static str>,
}

/// An operand that lies on the stack.
pub(super) struct Use {
    pub offset: i32,
    pub bytes: u32,
    pub is_destination: bool,
}

#[derive(Default)]
pub(super) struct Effect {
    /// With their sizes, in the order of pushing. The last is the new top.
    pub pushes: Vec<(Pushed, u32)>,
    pub uses: Vec<Use>,
    /// Whether the stack pointer is given a value that has nothing to do with its last.
    pub is_new_stack: bool,
}

impl Pointers {
    /// Moves the pointers as the instruction that starts `bytes` does. A call counts as returned.
    pub fn step(&mut self, processor: Processor, bytes: &[u8]) -> Effect {
        let mut effect = match processor {
            Processor::M68000 => self.step_68000(bytes),
            Processor::Mos6510 => self.step_6502(bytes[0]),
        };
        self.top -= effect.pushes.iter().map(|(_, bytes)| bytes.cast_signed()).sum::<i32>();
        if effect.is_new_stack {
            (*self, effect.pushes) = (Self::default(), Vec::new());
        }
        effect
    }

    fn step_6502(&mut self, opcode: u8) -> Effect {
        let (mut effect, copied) = (Effect::default(), self.copied.take());
        match mos6510::OPCODES[usize::from(opcode)].mnemonic {
            Mnemonic::Txa => self.copied = Some("X"),
            Mnemonic::Tya => self.copied = Some("Y"),
            Mnemonic::Pha => {
                effect.pushes.push((Pushed::Register(copied.unwrap_or("A").into()), 1))
            }
            Mnemonic::Php => effect.pushes.push((Pushed::Register("P".into()), 1)),
            Mnemonic::Pla | Mnemonic::Plp => self.top += 1,
            Mnemonic::Txs => effect.is_new_stack = true,
            _ => {}
        }
        effect
    }

    fn get(&self, register: usize) -> Option<i32> {
        if register == SP { Some(self.top) } else { self.frames[register] }
    }

    fn set(&mut self, register: usize, value: Option<i32>, effect: &mut Effect) {
        // Further than this it is no longer the same stack, and sums could overflow.
        match (register, value.filter(|value| value.unsigned_abs() < 1 << 20)) {
            (SP, Some(top)) if top < self.top => {
                effect.pushes.push((Pushed::Room, self.top.abs_diff(top)));
            }
            (SP, Some(top)) => self.top = top,
            (SP, None) => effect.is_new_stack = true,
            (_, value) => self.frames[register] = value,
        }
    }

    fn step_68000(&mut self, bytes: &[u8]) -> Effect {
        let it = Instruction::new(bytes);
        let Form { operation, source, destination, .. } = it.form;
        let (from, to) = (it.register(source), it.register(destination));
        let [from_place, to_place] = [false, true].map(|is_destination| {
            let (register, displacement) = it.based(is_destination)?;
            Some(self.get(register)? + displacement)
        });
        let mut effect = Effect::default();
        // An operand whose address is taken has no size.
        let takes_address = matches!(operation, Operation::LoadAddress | Operation::PushAddress);
        let bytes = if takes_address { 0 } else { it.bytes() };
        for (place, is_destination) in [(from_place, false), (to_place, true)] {
            effect.uses.extend(place.map(|offset| Use { offset, bytes, is_destination }));
        }
        let stacked = it.bytes().next_multiple_of(2);
        if (source.mode, from) == (Mode::PostIncrement, SP) {
            self.top += stacked.cast_signed();
        }
        match (operation, destination.mode) {
            (Operation::Link, _) if from != SP => {
                self.frames[from] = Some(self.top - 4);
                effect.pushes.push((Pushed::Register(name(from + 8)), 4));
                match it.word(1) {
                    room @ ..0 => effect.pushes.push((Pushed::Room, room.unsigned_abs())),
                    given_away => self.top += given_away,
                }
            }
            (Operation::Unlink, _) => {
                let top = self.get(from).map(|frame| frame + 4);
                self.set(from, None, &mut effect);
                self.set(SP, top, &mut effect);
            }
            (Operation::PushAddress, _) => effect.pushes.push((Pushed::Address, 4)),
            (_, Mode::PreDecrement) if to == SP => effect.pushes = it.pushes(stacked),
            (_, Mode::PostIncrement) if to == SP => self.top += stacked.cast_signed(),
            (Operation::Binary(Binary::Compare), _) => {}
            (_, Mode::AddressRegister) => {
                let value = match operation {
                    Operation::LoadAddress => from_place,
                    Operation::Move if source.mode == Mode::AddressRegister => self.get(from),
                    Operation::Binary(sign) => self.get(to).zip(it.constant()).map(|(old, by)| {
                        if sign == Binary::Add {
                            old.wrapping_add(by)
                        } else {
                            old.wrapping_sub(by)
                        }
                    }),
                    _ => None,
                };
                self.set(to, value, &mut effect);
            }
            _ => {}
        }
        effect
    }
}

fn name(register: usize) -> String {
    Processor::M68000.registers()[register].name.to_uppercase()
}

struct Instruction<'a> {
    bytes: &'a [u8],
    opcode: u16,
    form: Form,
}

impl<'a> Instruction<'a> {
    /// `bytes` are at least as many as [`m68000::LONGEST_INSTRUCTION`].
    fn new(bytes: &'a [u8]) -> Self {
        let opcode = u16::from_be_bytes([bytes[0], bytes[1]]);
        Self { bytes: &bytes[..m68000::LONGEST_INSTRUCTION], opcode, form: decode(opcode).form }
    }

    fn word(&self, index: u32) -> i32 {
        let at = 2 * index as usize;
        i16::from_be_bytes([self.bytes[at], self.bytes[at + 1]]).into()
    }

    fn register(&self, operand: Operand) -> usize {
        operand.field.of(self.opcode)
    }

    /// How many bytes of memory it moves.
    fn bytes(&self) -> u32 {
        let is_list = self.form.operation == Operation::MoveMultiple;
        self.form.size.bytes() * if is_list { (self.word(1) as u16).count_ones() } else { 1 }
    }

    /// The address register and displacement of `(An)` or `d(An)`.
    fn based(&self, is_destination: bool) -> Option<(usize, i32)> {
        let Form { operation, source, destination, .. } = self.form;
        let words_before = match operation {
            Operation::MoveMultiple => 1,
            _ if is_destination => source.mode.extension_words(self.form.immediate_size()),
            _ => 0,
        };
        let operand = if is_destination { destination } else { source };
        match operand.mode {
            Mode::Indirect => Some((self.register(operand), 0)),
            Mode::Displacement => Some((self.register(operand), self.word(1 + words_before))),
            _ => None,
        }
    }

    fn constant(&self) -> Option<i32> {
        match (self.form.source.mode, self.form.size.bytes()) {
            (Mode::Quick, _) => Some(quick_data(self.opcode).cast_signed()),
            (Mode::Immediate, 4) => Some(self.word(1) << 16 | self.word(2) & 0xFFFF),
            (Mode::Immediate, _) => Some(self.word(1)),
            _ => None,
        }
    }

    /// For an instruction whose destination is `-(SP)`.
    fn pushes(&self, bytes: u32) -> Vec<(Pushed, u32)> {
        let Form { source, size, .. } = self.form;
        let pushed = match source.mode {
            Mode::RegisterList => {
                // With `-(An)`, the list has A7 in bit 0.
                let bits = (0..16).filter(|bit| self.word(1) >> bit & 1 != 0);
                return bits.map(|bit| (Pushed::Register(name(15 - bit)), size.bytes())).collect();
            }
            Mode::DataRegister => Pushed::Register(name(self.register(source))),
            Mode::AddressRegister => Pushed::Register(name(self.register(source) + 8)),
            Mode::Sr => Pushed::Register("SR".into()),
            Mode::Absent => Pushed::Zero,
            _ => Pushed::Operand,
        };
        vec![(pushed, bytes)]
    }
}

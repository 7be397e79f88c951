//! Instructions and interrupts, as sequences of bus cycles.
//!
//! Each opcode is its own instance of one function, in which the compiler folds the choices of
//! mnemonic and mode away.

use super::Mnemonic::*;
use super::{
    Bus, Cpu, IRQ_VECTOR, Mnemonic, Mode, NMI_VECTOR, OPCODES, Opcode, Read, STACK_PAGE, Step,
};

const BREAK: u8 = 0x10;
/// ANE and LXA mix A with a constant that differs from chip to chip. These suit the games that
/// depend on it.
const ANE_CONSTANT: u8 = 0xEF;
const LXA_CONSTANT: u8 = 0xEE;

/// An indexed read is done as soon as its address is right; a write always waits for the carry.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Intent {
    Read,
    Write,
}

impl Cpu {
    /// Runs one instruction, and then the entry to an interrupt if the instruction noticed one.
    #[inline(always)]
    pub fn step<B: Bus>(&mut self, bus: &mut B) -> Step {
        let code = bus.read(self.pc, Read::Opcode);
        self.pc = self.pc.wrapping_add(1);
        macro_rules! dispatch {
            ($($code:literal)*) => {
                match code {
                    $($code => self.execute::<B, $code>(bus),)*
                }
            };
        }
        let step = dispatch! {
            0x00 0x01 0x02 0x03 0x04 0x05 0x06 0x07 0x08 0x09 0x0A 0x0B 0x0C 0x0D 0x0E 0x0F
            0x10 0x11 0x12 0x13 0x14 0x15 0x16 0x17 0x18 0x19 0x1A 0x1B 0x1C 0x1D 0x1E 0x1F
            0x20 0x21 0x22 0x23 0x24 0x25 0x26 0x27 0x28 0x29 0x2A 0x2B 0x2C 0x2D 0x2E 0x2F
            0x30 0x31 0x32 0x33 0x34 0x35 0x36 0x37 0x38 0x39 0x3A 0x3B 0x3C 0x3D 0x3E 0x3F
            0x40 0x41 0x42 0x43 0x44 0x45 0x46 0x47 0x48 0x49 0x4A 0x4B 0x4C 0x4D 0x4E 0x4F
            0x50 0x51 0x52 0x53 0x54 0x55 0x56 0x57 0x58 0x59 0x5A 0x5B 0x5C 0x5D 0x5E 0x5F
            0x60 0x61 0x62 0x63 0x64 0x65 0x66 0x67 0x68 0x69 0x6A 0x6B 0x6C 0x6D 0x6E 0x6F
            0x70 0x71 0x72 0x73 0x74 0x75 0x76 0x77 0x78 0x79 0x7A 0x7B 0x7C 0x7D 0x7E 0x7F
            0x80 0x81 0x82 0x83 0x84 0x85 0x86 0x87 0x88 0x89 0x8A 0x8B 0x8C 0x8D 0x8E 0x8F
            0x90 0x91 0x92 0x93 0x94 0x95 0x96 0x97 0x98 0x99 0x9A 0x9B 0x9C 0x9D 0x9E 0x9F
            0xA0 0xA1 0xA2 0xA3 0xA4 0xA5 0xA6 0xA7 0xA8 0xA9 0xAA 0xAB 0xAC 0xAD 0xAE 0xAF
            0xB0 0xB1 0xB2 0xB3 0xB4 0xB5 0xB6 0xB7 0xB8 0xB9 0xBA 0xBB 0xBC 0xBD 0xBE 0xBF
            0xC0 0xC1 0xC2 0xC3 0xC4 0xC5 0xC6 0xC7 0xC8 0xC9 0xCA 0xCB 0xCC 0xCD 0xCE 0xCF
            0xD0 0xD1 0xD2 0xD3 0xD4 0xD5 0xD6 0xD7 0xD8 0xD9 0xDA 0xDB 0xDC 0xDD 0xDE 0xDF
            0xE0 0xE1 0xE2 0xE3 0xE4 0xE5 0xE6 0xE7 0xE8 0xE9 0xEA 0xEB 0xEC 0xED 0xEE 0xEF
            0xF0 0xF1 0xF2 0xF3 0xF4 0xF5 0xF6 0xF7 0xF8 0xF9 0xFA 0xFB 0xFC 0xFD 0xFE 0xFF
        };
        if step == Step::Interrupted {
            self.idle(bus);
            self.idle(bus);
            self.enter_handler(bus, self.status());
        }
        step
    }

    #[inline(always)]
    fn execute<B: Bus, const CODE: usize>(&mut self, bus: &mut B) -> Step {
        let Opcode { mnemonic, mode, .. } = const { OPCODES[CODE] };
        // Testing constants first keeps the code that the compiler has to fold small.
        if const { matches!(OPCODES[CODE].mode, Mode::Relative) } {
            return self.branch(bus, mnemonic);
        } else if const { matches!(OPCODES[CODE].mode, Mode::Implied) } {
            return self.implied::<B, CODE>(bus);
        } else if const { matches!(OPCODES[CODE].mode, Mode::Accumulator) } {
            self.idle(bus);
            self.a = self.modified(mnemonic, self.a);
        } else if const { matches!(OPCODES[CODE].mnemonic, Jsr) } {
            self.call(bus);
        } else if const { matches!(OPCODES[CODE].mnemonic, Jmp) } {
            self.pc = self.address::<B, CODE>(bus, Intent::Read);
        } else if const { matches!(OPCODES[CODE].mnemonic, Sta | Stx | Sty | Sax) } {
            let address = self.address::<B, CODE>(bus, Intent::Write);
            bus.write(address, self.stored(mnemonic));
        } else if const { matches!(OPCODES[CODE].mnemonic, Sha | Shx | Shy | Tas) } {
            self.store_with_high_byte(bus, mnemonic, mode);
        } else if const { modification(OPCODES[CODE].mnemonic).is_some() } {
            self.read_modify_write::<B, CODE>(bus);
        } else if const { matches!(OPCODES[CODE].mode, Mode::Immediate) } {
            let value = self.operand(bus);
            self.consume(mnemonic, value, bus.was_held());
        } else {
            let address = self.address::<B, CODE>(bus, Intent::Read);
            let value = bus.read(address, Read::Data);
            self.consume(mnemonic, value, false);
        }
        poll(bus, self.interrupts_masked)
    }

    #[inline(always)]
    fn read_modify_write<B: Bus, const CODE: usize>(&mut self, bus: &mut B) {
        let Some((operation, then)) = (const { modification(OPCODES[CODE].mnemonic) }) else {
            return;
        };
        let address = self.address::<B, CODE>(bus, Intent::Write);
        let value = bus.read(address, Read::Data);
        bus.write(address, value);
        let value = self.modified(operation, value);
        bus.write(address, value);
        self.consume(then, value, false);
    }

    /// What an instruction that reads does with the value.
    #[inline(always)]
    fn consume(&mut self, mnemonic: Mnemonic, value: u8, was_held: bool) {
        match mnemonic {
            Lda => self.a = self.tested(value),
            Ldx => self.x = self.tested(value),
            Ldy => self.y = self.tested(value),
            And => self.a = self.tested(self.a & value),
            Ora => self.a = self.tested(self.a | value),
            Eor => self.a = self.tested(self.a ^ value),
            Adc => self.add(value),
            Sbc => self.subtract(value),
            Cmp => _ = self.compare(self.a, value),
            Cpx => _ = self.compare(self.x, value),
            Cpy => _ = self.compare(self.y, value),
            Bit => {
                self.zero = self.a & value == 0;
                self.negative = value & 0x80 != 0;
                self.overflow = value & 0x40 != 0;
            }
            Lax => self.load_a_and_x(value),
            Lxa => self.load_a_and_x((self.a | LXA_CONSTANT) & value),
            Las => {
                self.sp &= value;
                self.load_a_and_x(self.sp);
            }
            Anc => {
                self.a = self.tested(self.a & value);
                self.carry = self.negative;
            }
            Ane => {
                // Bit 0 of the constant leaks away while the processor is held.
                let constant = ANE_CONSTANT & !u8::from(was_held);
                self.a = self.tested((self.a | constant) & self.x & value);
            }
            Alr => self.a = self.modified(Lsr, self.a & value),
            Arr => self.and_rotate(value),
            Sbx => self.x = self.compare(self.a & self.x, value),
            _ => {}
        }
    }

    #[inline(always)]
    fn load_a_and_x(&mut self, value: u8) {
        self.a = self.tested(value);
        self.x = value;
    }

    #[inline(always)]
    fn stored(&self, mnemonic: Mnemonic) -> u8 {
        match mnemonic {
            Sta => self.a,
            Stx | Shx => self.x,
            Sty | Shy => self.y,
            _ => self.a & self.x,
        }
    }

    /// The value and the address's next high byte meet on one internal bus, so each masks the
    /// other. A wait for RDY just before the write separates the value from it.
    #[inline(always)]
    fn store_with_high_byte(&mut self, bus: &mut impl Bus, mnemonic: Mnemonic, mode: Mode) {
        let base = if mode == Mode::IndirectY {
            let pointer = self.operand(bus);
            word_in_page(bus, pointer.into())
        } else {
            self.operand_word(bus)
        };
        let index = if mode == Mode::AbsoluteX { self.x } else { self.y };
        let [low, high] = indexed(bus, base, index, Intent::Write).to_le_bytes();
        let base_high = (base >> 8) as u8;
        let register = self.stored(mnemonic);
        if mnemonic == Tas {
            self.sp = register;
        }
        let masked = register & base_high.wrapping_add(1);
        let address = u16::from_le_bytes([low, if high == base_high { high } else { masked }]);
        bus.write(address, if bus.was_held() { register } else { masked });
    }

    #[inline(always)]
    fn implied<B: Bus, const CODE: usize>(&mut self, bus: &mut B) -> Step {
        let mnemonic = const { OPCODES[CODE].mnemonic };
        if const { matches!(OPCODES[CODE].mnemonic, Brk | Pha | Php | Pla | Plp | Rts | Rti) } {
            return self.stack_instruction(bus, mnemonic);
        } else if const { matches!(OPCODES[CODE].mnemonic, Jam) } {
            self.pc = self.pc.wrapping_sub(1);
            return Step::Jammed;
        } else if const { matches!(OPCODES[CODE].mnemonic, Sei) } {
            // The flag changes at the first attempt at the last cycle, after that attempt's poll.
            let is_noticed = !self.interrupts_masked && bus.irq(1);
            self.idle(bus);
            self.interrupts_masked = true;
            return if is_noticed { Step::Interrupted } else { poll(bus, true) };
        }
        self.idle(bus);
        match mnemonic {
            Cli => {
                let was_masked = std::mem::take(&mut self.interrupts_masked);
                return poll(bus, was_masked && !bus.was_held());
            }
            Clc | Sec => self.carry = mnemonic == Sec,
            Cld | Sed => self.decimal = mnemonic == Sed,
            Clv => self.overflow = false,
            Tax => self.x = self.tested(self.a),
            Tay => self.y = self.tested(self.a),
            Txa => self.a = self.tested(self.x),
            Tya => self.a = self.tested(self.y),
            Tsx => self.x = self.tested(self.sp),
            Txs => self.sp = self.x,
            Inx => self.x = self.modified(Inc, self.x),
            Iny => self.y = self.modified(Inc, self.y),
            Dex => self.x = self.modified(Dec, self.x),
            Dey => self.y = self.modified(Dec, self.y),
            _ => {}
        }
        poll(bus, self.interrupts_masked)
    }

    #[inline(always)]
    fn stack_instruction(&mut self, bus: &mut impl Bus, mnemonic: Mnemonic) -> Step {
        self.idle(bus);
        if !matches!(mnemonic, Brk | Pha | Php) {
            bus.read(self.stack_address(), Read::Dummy);
        }
        match mnemonic {
            Brk => {
                self.pc = self.pc.wrapping_add(1);
                self.enter_handler(bus, self.status() | BREAK);
                return Step::Done;
            }
            Pha => self.push(bus, self.a),
            Php => self.push(bus, self.status() | BREAK),
            Pla => {
                let value = self.pull(bus);
                self.a = self.tested(value);
            }
            Plp => {
                let was_masked = self.interrupts_masked;
                self.pull_status(bus);
                return poll(bus, was_masked);
            }
            Rti => {
                self.pull_status(bus);
                self.pull_pc(bus);
            }
            _ => {
                self.pull_pc(bus);
                self.idle(bus);
                self.pc = self.pc.wrapping_add(1);
            }
        }
        poll(bus, self.interrupts_masked)
    }

    #[inline(always)]
    fn call(&mut self, bus: &mut impl Bus) {
        let low = self.operand(bus);
        bus.read(self.stack_address(), Read::Dummy);
        self.push_pc(bus);
        self.pc = u16::from_le_bytes([low, self.operand(bus)]);
    }

    /// A branch polls in its second cycle, and again only if it crosses a page.
    #[inline(always)]
    fn branch(&mut self, bus: &mut impl Bus, mnemonic: Mnemonic) -> Step {
        let distance = self.operand(bus) as i8;
        let step = poll(bus, self.interrupts_masked);
        let is_taken = match mnemonic {
            Bpl | Bmi => self.negative == (mnemonic == Bmi),
            Bvc | Bvs => self.overflow == (mnemonic == Bvs),
            Bcc | Bcs => self.carry == (mnemonic == Bcs),
            _ => self.zero == (mnemonic == Beq),
        };
        if is_taken {
            self.idle(bus);
            let target = self.pc.wrapping_add_signed(distance.into());
            let uncarried = in_page_of(self.pc, target);
            self.pc = target;
            if uncarried != target {
                bus.read(uncarried, Read::Dummy);
                if step == Step::Done {
                    return poll(bus, self.interrupts_masked);
                }
            }
        }
        step
    }

    /// The last five cycles of BRK and of an interrupt. An NMI that arrives in time takes them over.
    #[inline(always)]
    fn enter_handler(&mut self, bus: &mut impl Bus, status: u8) {
        self.push_pc(bus);
        self.push(bus, status);
        self.interrupts_masked = true;
        let vector = if bus.nmi() {
            bus.serve_nmi();
            NMI_VECTOR
        } else {
            IRQ_VECTOR
        };
        self.pc = word_in_page(bus, vector);
    }

    /// Runs the cycles that work out the operand's address.
    #[inline(always)]
    fn address<B: Bus, const CODE: usize>(&mut self, bus: &mut B, intent: Intent) -> u16 {
        let mode = const { OPCODES[CODE].mode };
        let by_y = matches!(mode, Mode::ZeroPageY | Mode::AbsoluteY | Mode::IndirectY);
        let index = if by_y { self.y } else { self.x };
        let mut address = if const { OPCODES[CODE].mode.operand_length() == 1 } {
            self.operand(bus).into()
        } else {
            self.operand_word(bus)
        };
        if const { matches!(OPCODES[CODE].mode, Mode::ZeroPageX | Mode::ZeroPageY | Mode::IndirectX) }
        {
            bus.read(address, Read::Dummy);
            address = (address as u8).wrapping_add(index).into();
        }
        if const { matches!(OPCODES[CODE].mode, Mode::Indirect | Mode::IndirectX | Mode::IndirectY) }
        {
            address = word_in_page(bus, address);
        }
        if const { matches!(OPCODES[CODE].mode, Mode::AbsoluteX | Mode::AbsoluteY | Mode::IndirectY) }
        {
            address = indexed(bus, address, index, intent);
        }
        address
    }

    #[inline(always)]
    fn idle(&self, bus: &mut impl Bus) {
        bus.read(self.pc, Read::Dummy);
    }

    #[inline(always)]
    fn operand(&mut self, bus: &mut impl Bus) -> u8 {
        let value = bus.read(self.pc, Read::Operand);
        self.pc = self.pc.wrapping_add(1);
        value
    }

    #[inline(always)]
    fn operand_word(&mut self, bus: &mut impl Bus) -> u16 {
        u16::from_le_bytes([self.operand(bus), self.operand(bus)])
    }

    #[inline(always)]
    fn stack_address(&self) -> u16 {
        STACK_PAGE | u16::from(self.sp)
    }

    #[inline(always)]
    fn push(&mut self, bus: &mut impl Bus, value: u8) {
        bus.write(self.stack_address(), value);
        self.sp = self.sp.wrapping_sub(1);
    }

    #[inline(always)]
    fn push_pc(&mut self, bus: &mut impl Bus) {
        let [low, high] = self.pc.to_le_bytes();
        self.push(bus, high);
        self.push(bus, low);
    }

    #[inline(always)]
    fn pull(&mut self, bus: &mut impl Bus) -> u8 {
        self.sp = self.sp.wrapping_add(1);
        bus.read(self.stack_address(), Read::Data)
    }

    #[inline(always)]
    fn pull_status(&mut self, bus: &mut impl Bus) {
        let status = self.pull(bus);
        self.set_status(status);
    }

    #[inline(always)]
    fn pull_pc(&mut self, bus: &mut impl Bus) {
        self.pc = u16::from_le_bytes([self.pull(bus), self.pull(bus)]);
    }
}

/// For an instruction that changes memory: the change, and what is then done with the result.
const fn modification(mnemonic: Mnemonic) -> Option<(Mnemonic, Mnemonic)> {
    Some(match mnemonic {
        Asl | Rol | Lsr | Ror | Inc | Dec => (mnemonic, Nop),
        Slo => (Asl, Ora),
        Rla => (Rol, And),
        Sre => (Lsr, Eor),
        Rra => (Ror, Adc),
        Dcp => (Dec, Cmp),
        Isc => (Inc, Sbc),
        _ => return None,
    })
}

/// What the cycle that has just finished saw of the interrupt lines, which is a cycle old.
#[inline(always)]
fn poll(bus: &mut impl Bus, is_masked: bool) -> Step {
    if bus.nmi() || (!is_masked && bus.irq(2)) { Step::Interrupted } else { Step::Done }
}

#[inline(always)]
fn in_page_of(base: u16, address: u16) -> u16 {
    base & 0xFF00 | address & 0x00FF
}

#[inline(always)]
fn indexed(bus: &mut impl Bus, base: u16, index: u8, intent: Intent) -> u16 {
    let address = base.wrapping_add(index.into());
    let uncarried = in_page_of(base, address);
    if intent == Intent::Write || uncarried != address {
        bus.read(uncarried, Read::Dummy);
    }
    address
}

/// Reads a pointer, whose second byte never comes from the next page.
#[inline(always)]
fn word_in_page(bus: &mut impl Bus, address: u16) -> u16 {
    let second = in_page_of(address, address.wrapping_add(1));
    u16::from_le_bytes([bus.read(address, Read::Data), bus.read(second, Read::Data)])
}

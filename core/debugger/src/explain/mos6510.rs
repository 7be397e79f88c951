//! The 6510's instructions in words.

use trap15_cpu::mos6510::Mnemonic::{self, *};
use trap15_cpu::mos6510::{Mode, OPCODES, Opcode, STACK_PAGE};

use super::context::Context;
use super::flags::Relation;
use super::words::{Sum, hex};
use crate::Radix;

const A: usize = 0;
const X: usize = 1;
const Y: usize = 2;
const SP: usize = 3;
const PC: usize = 4;
const STATUS: usize = 5;
const NAMES: [&str; 4] = ["A", "X", "Y", "SP"];
const FLAGS: [&str; 6] = ["N", "V", "D", "I", "Z", "C"];

struct Instruction<'s, 'a> {
    context: &'s mut Context<'a>,
    mode: Mode,
    /// Of the operand or the target.
    address: u32,
    name: String,
}

pub(super) fn explain(context: &mut Context) -> String {
    let Opcode { mnemonic, mode, documented } = OPCODES[usize::from(context.bytes[0])];
    let address = locate(context, mode);
    let written = context.operands.clone();
    let name = match mode {
        Mode::Implied | Mode::Accumulator => "A".into(),
        Mode::Immediate => written.trim_start_matches('#').into(),
        _ if mode == Mode::Relative || matches!(mnemonic, Jmp | Jsr) => context.target(address),
        _ => context.located(&written, address),
    };
    if !documented {
        context.detail("This opcode is not in the data sheet.".into());
    }
    let mut it = Instruction { context, mode, address, name };
    match mnemonic {
        Lda => it.load(A),
        Ldx => it.load(X),
        Ldy => it.load(Y),
        Sta => it.store(A),
        Stx => it.store(X),
        Sty => it.store(Y),
        Tax => it.transfer(A, X),
        Tay => it.transfer(A, Y),
        Txa => it.transfer(X, A),
        Tya => it.transfer(Y, A),
        Tsx => it.transfer(SP, X),
        Txs => it.transfer(X, SP),
        Cmp => it.compare(A),
        Cpx => it.compare(X),
        Cpy => it.compare(Y),
        Adc | Sbc => it.add_or_subtract(mnemonic == Sbc),
        And => it.logic("AND", "Keeps"),
        Ora => it.logic("OR", "Sets"),
        Eor => it.logic("EOR", "Inverts"),
        Bit => it.test_bits(),
        Inc | Dec => it.count(None, mnemonic == Dec),
        Inx | Dex => it.count(Some(X), mnemonic == Dex),
        Iny | Dey => it.count(Some(Y), mnemonic == Dey),
        Asl | Lsr | Rol | Ror => it.shift(mnemonic),
        Bcc | Bcs => it.branch("C", mnemonic == Bcs, Some(Relation::Unsigned)),
        Bne | Beq => it.branch("Z", mnemonic == Beq, Some(Relation::Equality)),
        Bpl | Bmi => it.branch("N", mnemonic == Bmi, None),
        Bvc | Bvs => it.branch("V", mnemonic == Bvs, None),
        Clc => it.change_flag("C", false, "Clears the carry"),
        Sec => it.change_flag("C", true, "Sets the carry"),
        Cld => it.change_flag("D", false, "Makes ADC and SBC work in binary"),
        Sed => it.change_flag("D", true, "Makes ADC and SBC work in decimal digits"),
        Cli => it.change_flag("I", false, "Allows interrupts"),
        Sei => it.change_flag("I", true, "Holds off interrupts, except NMI"),
        Clv => it.change_flag("V", false, "Clears the overflow flag"),
        Jmp => format!("Goes to {}", it.name),
        Jsr | Rts | Rti | Brk | Pha | Php | Pla | Plp => it.use_stack(mnemonic),
        Nop => "Does nothing".into(),
        Jam => "Locks up the processor".into(),
        _ => it.undocumented(mnemonic),
    }
}

/// The address of the operand, or of the target.
fn locate(context: &mut Context, mode: Mode) -> u32 {
    let [low, high] = [context.bytes[1], context.bytes[2]].map(u32::from);
    let base = if mode.operand_length() == 2 { high << 8 | low } else { low };
    let register =
        if matches!(mode, Mode::ZeroPageY | Mode::AbsoluteY | Mode::IndirectY) { Y } else { X };
    let index = |context: &mut Context, base: u32, last: u32| {
        let (name, value) = (NAMES[register], context.before[register]);
        let wraps = if base + value > last {
            format!(", which wraps round to ${:X}", (base + value) & last)
        } else {
            String::new()
        };
        context.detail(format!(
            "{name} is the index: ${base:X} + {value} = ${:X}{wraps}.",
            base + value
        ));
        (base + value) & last
    };
    // A pointer's second byte never comes from the next page.
    let pointer = |context: &mut Context, at: u32| {
        let value = context.read(at, 8) | context.read(at & 0xFF00 | (at + 1) & 0xFF, 8) << 8;
        context.detail(format!("The pointer at {} holds {}.", context.place(at), hex(value, 16)));
        value
    };
    match mode {
        Mode::ZeroPageX | Mode::ZeroPageY => index(context, base, 0xFF),
        Mode::AbsoluteX | Mode::AbsoluteY => index(context, base, 0xFFFF),
        Mode::Indirect => pointer(context, base),
        Mode::IndirectX => {
            let at = index(context, base, 0xFF);
            pointer(context, at)
        }
        Mode::IndirectY => {
            let base = pointer(context, base);
            index(context, base, 0xFFFF)
        }
        Mode::Relative => (context.before[PC] + 2).wrapping_add(low as i8 as u32) & 0xFFFF,
        _ => base,
    }
}

/// Bytes are seldom signed here.
fn byte(value: u32) -> String {
    if value < 10 { value.to_string() } else { format!("{value} ({})", hex(value, 8)) }
}

impl Instruction<'_, '_> {
    fn read(&mut self) -> u32 {
        match self.mode {
            Mode::Implied | Mode::Accumulator => self.context.before[A],
            Mode::Immediate => self.address,
            _ => self.context.read(self.address, 8),
        }
    }

    fn result(&mut self) -> u32 {
        if self.mode == Mode::Accumulator {
            self.context.after[A]
        } else {
            self.context.stored(self.address, 8)
        }
    }

    fn load(&mut self, register: usize) -> String {
        let value = self.read();
        self.context.test_flags("the value", value, 8);
        match self.mode {
            Mode::Immediate => format!("Puts {} in {}", byte(value), NAMES[register]),
            _ => format!("Copies {} from {} to {}", byte(value), self.name, NAMES[register]),
        }
    }

    fn store(&mut self, register: usize) -> String {
        format!(
            "Copies {} from {} to {}",
            byte(self.context.before[register]),
            NAMES[register],
            self.name
        )
    }

    fn transfer(&mut self, from: usize, to: usize) -> String {
        let value = self.context.before[from];
        if to != SP {
            self.context.test_flags("the value", value, 8);
        }
        format!("Copies {} from {} to {}", byte(value), NAMES[from], NAMES[to])
    }

    fn compare(&mut self, register: usize) -> String {
        let (name, left, right) = (NAMES[register], self.context.before[register], self.read());
        let sum = Sum::subtract(left, right, 8);
        self.context.test_flags("the difference", sum.result(), 8);
        self.context.carry_flags(&["C"], sum);
        self.context.note_comparison(name, left, right, 8);
        let other = if self.mode == Mode::Immediate {
            String::new()
        } else {
            format!("{}, which is ", self.name)
        };
        format!("Compares {name}, which is {}, with {other}{}", byte(left), byte(right))
    }

    fn add_or_subtract(&mut self, is_subtraction: bool) -> String {
        let (left, right) = (self.context.before[A], self.read());
        let carry = self.context.is_set("C") != is_subtraction;
        let phrase = match (is_subtraction, carry) {
            (false, false) => format!("Adds {} to A", self.name),
            (false, true) => format!("Adds {} to A, and 1 more since C is set", self.name),
            (true, false) => format!("Subtracts {} from A", self.name),
            (true, true) => format!("Subtracts {} from A, and 1 more since C is clear", self.name),
        };
        if self.context.is_set("D") {
            self.context.take_flags(&["C"], "it is the decimal carry");
            self.context
                .take_flags(&["N", "V", "Z"], "in decimal mode it does not follow the result");
            let [left, right, result] = [left, right, self.context.after[A]].map(|it| hex(it, 8));
            return format!("{phrase}, in decimal digits: {left} and {right} give {result}");
        }
        let sum = Sum { left, right, carry, is_subtraction, bits: 8 };
        self.context.test_flags("the result", sum.result(), 8);
        self.context.overflow_flag(sum);
        self.context.carry_flags(&["C"], sum);
        format!("{phrase}: {}", self.context.equation(sum))
    }

    fn logic(&mut self, operator: &str, verb: &str) -> String {
        let values = [self.context.before[A], self.read(), self.context.after[A]];
        self.context.test_flags("the result", values[2], 8);
        let [left, right, result] = values.map(|it| hex(it, 8));
        format!(
            "{verb} the bits of A that are set in {}: {left} {operator} {right} = {result}",
            self.name
        )
    }

    fn test_bits(&mut self) -> String {
        let (mask, value) = (self.context.before[A], self.read());
        for (name, bit) in [("N", 7), ("V", 6)] {
            let state = value >> bit & 1;
            self.context.set_flags(
                &[name],
                state == 1,
                &format!("bit {bit} of {} is {state}", hex(value, 8)),
            );
        }
        let equation = format!("{} AND {} = {}", hex(mask, 8), hex(value, 8), hex(mask & value, 8));
        self.context.set_flags(&["Z"], mask & value == 0, &equation);
        format!("Tests {} against A, and changes only flags: {equation}", self.name)
    }

    fn count(&mut self, register: Option<usize>, is_subtraction: bool) -> String {
        let (name, old) = match register {
            Some(register) => (NAMES[register].into(), self.context.before[register]),
            None => (self.name.clone(), self.read()),
        };
        let new = Sum { is_subtraction, ..Sum::add(old, 1, 8) }.result();
        self.context.test_flags("the result", new, 8);
        let phrase = if is_subtraction { "Subtracts 1 from" } else { "Adds 1 to" };
        format!("{phrase} {name}: {old} becomes {new}")
    }

    fn shift(&mut self, mnemonic: Mnemonic) -> String {
        let (old, new, is_left) = (self.read(), self.result(), matches!(mnemonic, Asl | Rol));
        let leaving = if is_left { old >> 7 } else { old & 1 };
        self.context.test_flags("the result", new, 8);
        self.context.set_flags(&["C"], leaving == 1, &format!("the bit that leaves is {leaving}"));
        let (verb, through) =
            if matches!(mnemonic, Rol | Ror) { ("Rotates", " through C") } else { ("Shifts", "") };
        let [old, new] = [old, new].map(|it| Radix::Binary.format(it, 8));
        format!(
            "{verb} {} {}{through}: %{old} becomes %{new}",
            self.name,
            if is_left { "left" } else { "right" }
        )
    }

    fn branch(&mut self, flag: &str, wanted: bool, relation: Option<Relation>) -> String {
        self.context
            .detail(format!("It branches if {flag} is {}.", if wanted { "set" } else { "clear" }));
        let why = self.context.condition_reason(relation, &[flag]);
        self.context.branch(self.context.is_set(flag) == wanted, self.address, &why)
    }

    fn change_flag(&mut self, flag: &'static str, is_set: bool, summary: &str) -> String {
        self.context.set_flags(&[flag], is_set, "that is what the instruction is for");
        summary.into()
    }

    fn use_stack(&mut self, mnemonic: Mnemonic) -> String {
        let context = &mut *self.context;
        let (old, new, target) =
            (context.before[SP], context.after[SP], context.target(context.after[PC]));
        context.detail(format!("SP goes from {} to {}.", hex(old, 8), hex(new, 8)));
        if matches!(mnemonic, Rts | Rti | Pla | Plp) {
            for step in 1..=new.wrapping_sub(old) & 0xFF {
                context.read(u32::from(STACK_PAGE) | (old + step) & 0xFF, 8);
            }
        }
        match mnemonic {
            Rti | Plp => context.take_flags(&FLAGS, "it is pulled off the stack"),
            Pla => context.test_flags("the value", context.after[A], 8),
            Brk => context.set_flags(&["I"], true, "an interrupt begins"),
            _ => {}
        }
        match mnemonic {
            Jsr => format!(
                "Calls {target}, which will return to {}",
                context.target(context.before[PC] + 3)
            ),
            Rts => format!("Returns to {target}, one past the address that it pulls off the stack"),
            Rti => format!("Pulls the flags off the stack, then returns to {target}"),
            Brk => format!("Pushes the return address and the flags, and goes to {target}"),
            Pha => format!("Pushes {} from A onto the stack", byte(context.before[A])),
            Php => "Pushes the flags onto the stack".into(),
            Pla => format!("Pulls {} off the stack into A", byte(context.after[A])),
            _ => {
                format!(
                    "Pulls the flags off the stack: P becomes {}",
                    hex(context.after[STATUS], 8)
                )
            }
        }
    }

    /// These mix two operations, so they are told by their effects.
    fn undocumented(&mut self, mnemonic: Mnemonic) -> String {
        let mut effects = Vec::new();
        if !matches!(mnemonic, Sax | Sha | Shx | Shy | Tas) {
            effects.push(format!("reads {}", hex(self.read(), 8)));
            let flags: &[_] = match mnemonic {
                Lax | Lxa | Las | Ane => &["N", "Z"],
                Arr | Rra | Isc => &["N", "V", "Z", "C"],
                _ => &["N", "Z", "C"],
            };
            self.context.take_flags(flags, "by the last of the instruction's operations");
        }
        let context = &*self.context;
        let stores = context.explanation.stores.iter();
        effects.extend(
            stores.map(|&(at, byte)| {
                format!("stores {} in {}", hex(byte.into(), 8), context.place(at))
            }),
        );
        let changed = (A..=SP).filter(|&index| context.before[index] != context.after[index]);
        effects.extend(
            changed
                .map(|index| format!("{} becomes {}", NAMES[index], hex(context.after[index], 8))),
        );
        format!("{}: {}", mnemonic.summary(), effects.join(", "))
    }
}

//! The rewriting of instructions that vasm does by default. Size and timing depend on it.

use crate::Address;
use crate::encode::m68000::{Condition, Instruction, Mnemonic, Mode, Op, Operand, Size};
use crate::motorola::{Draft, Value};

const BRANCHES: u16 = 1;
const ZERO_DISPLACEMENT: u16 = 1 << 1;
const SHORT_ADDRESSES: u16 = 1 << 2;
const MOVEQ: u16 = 1 << 3;
const QUICK: u16 = 1 << 4;
const ADD_TO_LEA: u16 = 1 << 5;
const LEA_TO_QUICK: u16 = 1 << 6;
const WORD_IMMEDIATES: u16 = 1 << 7;
const PC_RELATIVE: u16 = 1 << 8;
const GENERAL: u16 = 1 << 9;
pub const ALL: u16 = (1 << 10) - 1;

/// The optimisations that an `OPT` name stands for.
pub fn named(option: &str) -> u16 {
    match option {
        "o" => ALL,
        "o1" => BRANCHES,
        "o2" => ZERO_DISPLACEMENT,
        "o3" => SHORT_ADDRESSES,
        "o4" => MOVEQ,
        "o5" => QUICK,
        "o10" => ADD_TO_LEA,
        "o11" => LEA_TO_QUICK,
        "o12" => WORD_IMMEDIATES,
        "a" | "autopc" => PC_RELATIVE,
        "og" => GENERAL,
        _ => 0,
    }
}

pub fn optimise(draft: &mut Draft) {
    let mut optimiser = Optimiser(draft);
    let written = optimiser.op();
    match written {
        Op::Bcc => return optimiser.branch(),
        Op::Dbcc => return,
        Op::Jmp | Op::Jsr if optimiser.jump_to_branch() => return,
        _ => {}
    }
    optimiser.operand(0);
    optimiser.operand(1);
    if optimiser.mode(0) == Mode::Immediate {
        optimiser.immediate();
    }
    optimiser.special_cases(written);
}

struct Optimiser<'d>(&'d mut Draft);

fn fits_word(number: i32) -> bool {
    i16::try_from(number).is_ok()
}

impl Optimiser<'_> {
    fn on(&self, optimisation: u16) -> bool {
        self.0.optimisations & optimisation != 0
    }

    fn op(&self) -> Op {
        self.0.instruction.mnemonic.op
    }

    fn size(&self) -> Size {
        self.0.instruction.size.unwrap_or(Size::Word)
    }

    fn mode(&self, index: usize) -> Mode {
        self.0.instruction.operands[index].mode
    }

    /// An operand's value, if it is a number or an address that `ORG` has fixed.
    fn number(&self, index: usize) -> Option<i32> {
        self.0.values[index].filter(|value| !value.is_in_section()).map(|value| value.number)
    }

    /// How far a label of this section lies beyond the instruction's first word.
    fn distance(&self, index: usize) -> Option<i32> {
        let (target, pc) = (self.0.values[index]?, self.0.pc);
        let comparable = target.is_beside(pc) || !(target.is_floating() || pc.is_floating());
        comparable.then(|| target.number.wrapping_sub(pc.number).wrapping_sub(2))
    }

    fn is_label_nearby(&self, index: usize) -> bool {
        let in_this_section = |target: Value| target.is_in_section() && target.is_beside(self.0.pc);
        self.0.values[index].is_some_and(in_this_section)
            && self.distance(index).is_some_and(fits_word)
    }

    fn rewrite(&mut self, op: Op, size: Option<Size>, operands: &[Operand]) {
        self.0.instruction = Instruction::new(op, size, operands);
    }

    fn branch(&mut self) {
        let (Some(distance), is_call) =
            (self.distance(0), self.0.instruction.mnemonic.condition == Condition::FALSE)
        else {
            return;
        };
        // What the distance would be if this took two bytes. What lies ahead moves with its size.
        let size = self.0.size.unwrap_or(2) as i32;
        let is_forward = distance > -2 || (size == 0 && distance == -2);
        let short = if is_forward { distance.wrapping_sub(size - 2) } else { distance };
        match self.0.instruction.size {
            Some(Size::Short | Size::Byte) if distance == 0 && !is_call => {
                let a6 = |mode| Operand::register(mode, 6);
                self.rewrite(Op::Lea, None, &[a6(Mode::Indirect), a6(Mode::AddressRegister)]);
            }
            Some(_) => {}
            None if !fits_word(distance) => self.branch_to_jump(),
            None if !self.on(BRANCHES) => {}
            None if short == 0 => self.0.removed = !is_call,
            None if (-128..=127).contains(&short) => self.0.instruction.size = Some(Size::Short),
            None => {}
        }
    }

    fn branch_to_jump(&mut self) {
        let Instruction { mnemonic: Mnemonic { condition, .. }, operands: [target, _], .. } =
            self.0.instruction;
        let jump = Instruction::new(
            if condition == Condition::FALSE { Op::Jsr } else { Op::Jmp },
            None,
            &[target],
        );
        if !condition.is_test() {
            self.0.instruction = jump;
            return;
        }
        let pc = self.0.pc.address();
        let beyond =
            Operand { value: Address { offset: pc.offset.wrapping_add(8), ..pc }, ..target };
        self.0.instruction =
            Instruction::new(Mnemonic::branch(condition.opposite()), Some(Size::Short), &[beyond]);
        self.0.second = Some(jump);
    }

    fn jump_to_branch(&mut self) -> bool {
        let applies = self.on(PC_RELATIVE)
            && self.mode(0) == Mode::AbsoluteLong
            && self.0.forced[0].is_none()
            && self.is_label_nearby(0);
        if applies {
            self.0.instruction.mnemonic = Mnemonic::branch(if self.op() == Op::Jsr {
                Condition::FALSE
            } else {
                Condition::TRUE
            });
            self.branch();
        }
        applies
    }

    fn operand(&mut self, index: usize) {
        let (number, forced) = (self.number(index), self.0.forced[index]);
        let mode = match (self.mode(index), forced) {
            (Mode::Displacement, None) if number == Some(0) && self.on(ZERO_DISPLACEMENT) => {
                Mode::Indirect
            }
            (Mode::AbsoluteLong, None)
                if number.is_some_and(fits_word) && self.on(SHORT_ADDRESSES) =>
            {
                Mode::AbsoluteWord
            }
            (Mode::AbsoluteLong, None)
                if self.on(PC_RELATIVE) && self.is_source(index) && self.is_label_nearby(index) =>
            {
                Mode::PcDisplacement
            }
            (Mode::AbsoluteLong, Some(Size::Word)) => {
                if number.is_some_and(|number| !fits_word(number)) {
                    self.0.warning = Some(Draft::short_address_warning(index));
                }
                Mode::AbsoluteWord
            }
            (mode @ (Mode::PcDisplacement | Mode::PcIndexed), _)
                if self.0.pc.is_in_section() && number.is_some() =>
            {
                self.displacement_as_written(index);
                mode
            }
            (mode, _) => mode,
        };
        self.0.instruction.operands[index].mode = mode;
    }

    /// Whether the operand could be PC-relative. vasm never makes the last of two so.
    fn is_source(&self, index: usize) -> bool {
        index == 0
            && (self.0.instruction.count == 2 || matches!(self.op(), Op::Pea | Op::Jmp | Op::Jsr))
    }

    /// In a section, a plain number before `(pc)` is the displacement itself.
    fn displacement_as_written(&mut self, index: usize) {
        let after_another_word =
            self.op() == Op::Movem || (index == 1 && self.mode(0) == Mode::Immediate);
        let (pc, value) = (self.0.pc.address(), &mut self.0.instruction.operands[index].value);
        let extension = pc.offset.wrapping_add(if after_another_word { 4 } else { 2 });
        *value = Address { offset: extension.wrapping_add(value.offset), ..pc };
    }

    /// Rewrites an instruction whose source is immediate.
    fn immediate(&mut self) {
        let [source, destination] = self.0.instruction.operands;
        let (op, size) = (self.op(), self.size());
        let Some(number) = self.number(0) else {
            let loads_label =
                matches!(op, Op::Move | Op::Movea) && destination.mode == Mode::AddressRegister;
            if loads_label && size == Size::Long && self.0.values[0].is_some() && self.on(GENERAL) {
                self.rewrite(
                    Op::Lea,
                    None,
                    &[Operand { mode: Mode::AbsoluteLong, ..source }, destination],
                );
                self.0.forced[0] = None;
                self.operand(0);
            }
            return;
        };
        let all_ones = number as u32 == u32::MAX >> (32 - 8 * size.bytes());
        let alterable = !matches!(
            destination.mode,
            Mode::PcDisplacement | Mode::PcIndexed | Mode::Immediate | Mode::Sr
        );
        match op {
            _ if destination.mode == Mode::Ccr && op != Op::Move && (-128..0).contains(&number) => {
                self.0.instruction.operands[0] = Operand::immediate(number & 0xFF);
            }
            _ if !alterable || destination.mode == Mode::Ccr => {}
            Op::Add | Op::Adda | Op::Addi if (1..=8).contains(&number) && self.on(QUICK) => {
                self.0.instruction.mnemonic.op = Op::Addq
            }
            Op::Sub | Op::Suba | Op::Subi if (1..=8).contains(&number) && self.on(QUICK) => {
                self.0.instruction.mnemonic.op = Op::Subq
            }
            _ if destination.mode == Mode::AddressRegister => {
                self.immediate_to_address_register(number)
            }
            Op::Move if size == Size::Long && destination.mode == Mode::DataRegister => {
                self.load_long(number)
            }
            _ if !self.on(GENERAL) => {}
            Op::Cmp | Op::Cmpi | Op::Or | Op::Ori | Op::Eor | Op::Eori if number == 0 => {
                self.rewrite(Op::Tst, Some(size), &[destination])
            }
            Op::And | Op::Andi if all_ones => self.rewrite(Op::Tst, Some(size), &[destination]),
            Op::Eor | Op::Eori if all_ones || number == -1 => {
                self.rewrite(Op::Not, Some(size), &[destination])
            }
            _ => {}
        }
    }

    fn immediate_to_address_register(&mut self, number: i32) {
        let register = self.0.instruction.operands[1];
        let added = match self.op() {
            Op::Add | Op::Adda | Op::Addi => Some(number),
            // A word is sign-extended before it is subtracted.
            Op::Sub | Op::Suba | Op::Subi if self.size() == Size::Long || fits_word(number) => {
                Some(number.wrapping_neg())
            }
            Op::Sub | Op::Suba | Op::Subi => return,
            Op::Move | Op::Movea if number == 0 && self.on(GENERAL) => {
                return self.rewrite(Op::Suba, Some(Size::Long), &[register, register]);
            }
            Op::Move | Op::Movea | Op::Cmp | Op::Cmpa | Op::Cmpi => None,
            _ => return,
        };
        match added {
            Some(0) if self.on(GENERAL) => self.0.removed = true,
            Some(added) if fits_word(added) && self.on(ADD_TO_LEA) => {
                let displaced = Operand {
                    mode: Mode::Displacement,
                    value: Address::absolute(added as u32),
                    ..register
                };
                self.rewrite(Op::Lea, None, &[displaced, register]);
            }
            None if fits_word(number) && self.on(WORD_IMMEDIATES) => {
                self.0.instruction.size = Some(Size::Word)
            }
            _ => {}
        }
    }

    /// `move.l #number,Dn`, as MOVEQ and perhaps one more instruction.
    fn load_long(&mut self, number: i32) {
        let register = self.0.instruction.operands[1];
        let is_quick = |number: i32| i8::try_from(number).is_ok();
        let swapped = number.rotate_left(16);
        let (quick, second) = match number {
            _ if !self.on(MOVEQ) => return,
            _ if is_quick(number) => (number, None),
            _ if !self.on(GENERAL) => return,
            _ if number & 1 == 0 && is_quick(number / 2) => (
                number / 2,
                Some(Instruction::new(Op::Add, Some(Size::Word), &[register, register])),
            ),
            _ if is_quick(swapped) => {
                (swapped, Some(Instruction::new(Op::Swap, None, &[register])))
            }
            _ => return,
        };
        self.rewrite(Op::Moveq, None, &[Operand::immediate(quick), register]);
        self.0.second = second;
    }

    /// Rewrites that look at the operands in their final modes. No result is rewritten twice.
    fn special_cases(&mut self, written: Op) {
        let Instruction { operands: [first, second], count, size, .. } = self.0.instruction;
        match written {
            Op::Lea => self.load_address(),
            Op::Link
                if (0x8000..=0xFFFF).contains(&second.number()) && self.number(1).is_some() =>
            {
                self.0.instruction.operands[1] =
                    Operand::immediate((second.number() as i16).into());
            }
            Op::Moveq if (128..=255).contains(&first.number()) => {
                self.0.warning = Some(Draft::MOVEQ_WARNING)
            }
            Op::Clr
                if size == Some(Size::Long)
                    && first.mode == Mode::DataRegister
                    && self.on(MOVEQ)
                    && self.on(GENERAL) =>
            {
                self.rewrite(Op::Moveq, None, &[Operand::immediate(0), first]);
            }
            _ if !self.on(GENERAL) => {}
            Op::Asl if count == 1 && first.mode == Mode::DataRegister => {
                self.rewrite(Op::Add, size, &[first, first])
            }
            Op::Asl if first.mode == Mode::Immediate && self.number(0) == Some(1) => {
                self.rewrite(Op::Add, size, &[second, second])
            }
            Op::Movem => self.move_multiple(),
            _ => {}
        }
    }

    fn load_address(&mut self) {
        let [source, register] = self.0.instruction.operands;
        let in_place = source.register == register.register;
        let (long, quick) = (Some(Size::Long), in_place && self.on(LEA_TO_QUICK));
        match (source.mode, self.number(0)) {
            (Mode::Indirect, _) if in_place && self.on(GENERAL) => self.0.removed = true,
            (Mode::AbsoluteWord, Some(0)) if self.on(GENERAL) => {
                self.rewrite(Op::Suba, long, &[register, register])
            }
            (Mode::Displacement, Some(number @ 1..=8)) if quick => {
                self.rewrite(Op::Addq, long, &[Operand::immediate(number), register])
            }
            (Mode::Displacement, Some(number @ -8..=-1)) if quick => {
                self.rewrite(Op::Subq, long, &[Operand::immediate(-number), register])
            }
            (Mode::Displacement, Some(number)) if !fits_word(number) => {
                let add = Instruction::new(Op::Adda, long, &[Operand::immediate(number), register]);
                if in_place {
                    self.0.instruction = add;
                } else {
                    self.rewrite(
                        Op::Movea,
                        long,
                        &[Operand::register(Mode::AddressRegister, source.register), register],
                    );
                    self.0.second = Some(add);
                }
            }
            _ => {}
        }
    }

    /// MOVEM of nothing goes. Loading one or two address registers is quicker with MOVEA, which
    /// also leaves the flags alone.
    fn move_multiple(&mut self) {
        let Instruction { operands, size, .. } = self.0.instruction;
        let mask_of = |index: usize| match operands[index].mode {
            Mode::RegisterList => Some(operands[index].number()),
            Mode::AddressRegister => Some(0x100 << operands[index].register),
            Mode::Immediate => self.number(index),
            _ => None,
        };
        if mask_of(0).or(mask_of(1)) == Some(0) {
            self.0.removed = true;
            return;
        }
        let Some(mask) = mask_of(1).filter(|mask| mask & !0xFF00 == 0) else { return };
        let (source, registers) = (operands[0], (mask >> 8) as u8);
        let load = |register: u32| {
            Instruction::new(
                Op::Movea,
                size,
                &[source, Operand::register(Mode::AddressRegister, register as u8)],
            )
        };
        let steps_itself =
            source.mode == Mode::PostIncrement && registers >> source.register & 1 == 1;
        match registers.count_ones() {
            _ if steps_itself => {}
            1 => self.0.instruction = load(registers.ilog2()),
            2 if source.mode == Mode::PostIncrement => {
                self.0.instruction = load(registers.trailing_zeros());
                self.0.second = Some(load(registers.ilog2()));
            }
            _ => {}
        }
    }
}

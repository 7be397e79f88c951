//! EASy68K's choice of encodings. Only a value from earlier lines can make one shorter.

use crate::encode::m68000::{Mode, Op, Size};
use crate::motorola::{Draft, Value};

pub fn select(draft: &mut Draft) {
    match draft.instruction.mnemonic.op {
        Op::Bcc => branch_size(draft),
        Op::Dbcc => {}
        _ => {
            for index in 0..usize::from(draft.instruction.count) {
                operand(draft, index);
            }
            if draft.instruction.operands[0].mode == Mode::Immediate {
                immediate_form(draft);
            }
        }
    }
}

fn known(draft: &Draft, index: usize) -> Option<Value> {
    draft.values[index].filter(|_| draft.known[index])
}

fn known_number(draft: &Draft, index: usize) -> Option<i32> {
    known(draft, index).filter(|value| !value.is_floating()).map(|value| value.number)
}

fn branch_size(draft: &mut Draft) {
    let pc = draft.pc.address();
    let target = known(draft, 0).map(Value::address).filter(|target| target.section == pc.section);
    let distance =
        target.map(|target| target.offset.wrapping_sub(pc.offset).wrapping_sub(2) as i32);
    if draft.instruction.size.is_none() && matches!(distance, Some(-128..=-1 | 1..=127)) {
        draft.instruction.size = Some(Size::Short);
    }
}

fn operand(draft: &mut Draft, index: usize) {
    let fits_word = known_number(draft, index).is_some_and(|number| i16::try_from(number).is_ok());
    let is_small_number = draft.values[index]
        .is_some_and(|value| !value.is_address() && (-255..256).contains(&value.number));
    let operand = &mut draft.instruction.operands[index];
    match (operand.mode, draft.forced[index]) {
        (Mode::AbsoluteLong, None) if fits_word => operand.mode = Mode::AbsoluteWord,
        (Mode::AbsoluteLong, Some(Size::Word)) => {
            operand.mode = Mode::AbsoluteWord;
            if i16::try_from(operand.number()).is_err() {
                draft.warning = Some(Draft::short_address_warning(index));
            }
        }
        (Mode::PcDisplacement | Mode::PcIndexed, _) if is_small_number => {
            let help = "for a distance from this instruction, write *+2(PC)";
            draft.warning =
                Some((index, "a number before (PC) is the address to reach, not a distance", help));
        }
        _ => {}
    }
}

fn immediate_form(draft: &mut Draft) {
    let quick = known_number(draft, 0).filter(|_| draft.forced[0] != Some(Size::Long));
    let instruction = &mut draft.instruction;
    let (number, to_data_register) =
        (instruction.operands[0].number(), instruction.operands[1].mode == Mode::DataRegister);
    let op = &mut instruction.mnemonic.op;
    match (*op, quick) {
        (Op::Move, Some(-128..=127))
            if to_data_register && instruction.size == Some(Size::Long) =>
        {
            *op = Op::Moveq
        }
        (Op::Add | Op::Addi | Op::Adda, Some(1..=8)) => *op = Op::Addq,
        (Op::Sub | Op::Subi | Op::Suba, Some(1..=8)) => *op = Op::Subq,
        (Op::Add, _) if to_data_register => *op = Op::Addi,
        (Op::Sub, _) if to_data_register => *op = Op::Subi,
        (Op::Moveq, _) if (128..=255).contains(&number) => {
            draft.warning = Some(Draft::MOVEQ_WARNING);
        }
        (Op::Btst | Op::Bset | Op::Bclr | Op::Bchg, _) if !(0..=255).contains(&number) => {
            let help = "give the bit's number, not a mask: 0 to 31 in a register, 0 to 7 in memory";
            draft.warning = Some((0, "only the low byte of this bit number is kept", help));
        }
        _ => {}
    }
}

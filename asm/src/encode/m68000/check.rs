//! Whether an instruction's modes and size are legal, and if not, what would be.

use super::instruction::{Instruction, Op};
use super::modes::{Mode, Modes, Size};
use super::shapes::{self, Shape, Strictness};
use crate::engine::{Columns, Problem, Result};

/// `columns` are those of the operands. A problem with the size has none. When lenient, an
/// operation such as ANDI is changed to its generic one if only that takes the operands.
#[inline]
pub fn check(
    instruction: &mut Instruction,
    strictness: Strictness,
    columns: [Columns; 2],
) -> Result<()> {
    let generic = || {
        let other =
            Instruction { mnemonic: instruction.mnemonic.op.generic().into(), ..*instruction };
        let shape =
            shapes::find(&other, strictness).filter(|_| strictness == Strictness::Lenient)?;
        Some((other.mnemonic, shape))
    };
    let found = shapes::find(instruction, strictness).map(|shape| (instruction.mnemonic, shape));
    let Some((mnemonic, shape)) = found.or_else(generic) else {
        return Err(explain_modes(instruction, strictness, columns));
    };
    instruction.mnemonic = mnemonic;
    let Some(size) = instruction.size else { return Ok(()) };
    let address_register =
        instruction.operands().iter().position(|operand| operand.mode == Mode::AddressRegister);
    match address_register {
        Some(index)
            if size == Size::Byte
                && shape.sizes.len() > 1
                && instruction.mnemonic.op != Op::Movem =>
        {
            Err(Problem::error("an address register cannot be used with size .B")
                .help("use .W or .L, or a data register")
                .at(columns[index]))
        }
        _ if shape.sizes.contains(&size) => Ok(()),
        _ => Err(explain_size(instruction, shape, size)),
    }
}

#[cold]
fn explain_size(instruction: &Instruction, shape: &Shape, size: Size) -> Problem {
    let name = instruction.mnemonic.name();
    if shape.sizes.is_empty() {
        return Problem::error(format!("{name} takes no size")).help(format!("write just {name}"));
    }
    let all = shapes::of(instruction.mnemonic.op, Strictness::Strict);
    let depends = all.flat_map(|other| other.sizes).any(|&other| other == size);
    let sizes: Vec<_> = shape.sizes.iter().map(|size| format!(".{}", size.letter())).collect();
    let context = if depends { " with these operands" } else { "" };
    Problem::error(format!("{name} cannot have size .{}{context}", size.letter()))
        .help(format!("it can be {}", sizes.join(" or ")))
}

#[cold]
fn explain_modes(
    instruction: &Instruction,
    strictness: Strictness,
    columns: [Columns; 2],
) -> Problem {
    let (op, name, given) =
        (instruction.mnemonic.op, instruction.mnemonic.name(), instruction.operands());
    let is_list =
        |mode| matches!(mode, Mode::RegisterList | Mode::DataRegister | Mode::AddressRegister);
    if op == Op::Movem && !given.iter().any(|operand| is_list(operand.mode)) {
        let index = usize::from(given[0].mode != Mode::AbsoluteLong);
        return Problem::error("one operand of MOVEM must be a register list, such as D0-D3/A1")
            .help("a name for a list must be defined with REG on an earlier line")
            .at(columns[index]);
    }
    let candidates = shapes::of(op, strictness).filter(|shape| shape.operands.len() == given.len());
    // What each operand could be, given those before it.
    let allowed = |index: usize| {
        let fitting = candidates
            .clone()
            .filter(|shape| index == 0 || shape.operands[0].0.contains(given[0].mode));
        fitting.fold(Modes::default(), |all, shape| all.or(shape.operands[index].0))
    };
    let index = usize::from(given.len() == 2 && allowed(0).contains(given[0].mode));
    let (mode, allowed) = (given[index].mode, allowed(index));
    let role = if given.len() == 1 { "operand" } else { ["source", "destination"][index] };
    let depends = index == 1 && candidates.clone().any(|shape| shape.operands[1].0.contains(mode));
    let context = if depends {
        format!(" when the source is {}", given[0].mode.description())
    } else {
        String::new()
    };
    let message = format!("{name} cannot have {} as its {role}{context}", mode.description());
    let wants_immediate =
        candidates.clone().any(|shape| shape.operands[0].0.contains(Mode::Immediate));
    let is_memory = |mode| {
        !is_list(mode) && !matches!(mode, Mode::Immediate | Mode::Sr | Mode::Ccr | Mode::Usp)
    };
    let advice = match (op, given[0].mode, mode) {
        (
            Op::Asl | Op::Asr | Op::Lsl | Op::Lsr | Op::Rol | Op::Ror | Op::Roxl | Op::Roxr,
            _,
            Mode::DataRegister,
        ) if given.len() == 1 => {
            format!("a register needs a count, as in {name} #1,D0; alone, ")
        }
        _ if depends && is_memory(given[0].mode) && is_memory(mode) => {
            format!("go through a register: MOVE the source to D0, and then {name} with D0; ")
        }
        (_, Mode::AbsoluteLong, _) if wants_immediate && (index == 0 || depends) => {
            "a number needs # before it, or it is an address; ".into()
        }
        (_, _, Mode::Immediate) if index == 1 && wants_immediate => {
            format!("a constant comes first, as in {name} #1,D0; ")
        }
        (Op::Lea | Op::Pea | Op::Jmp | Op::Jsr | Op::Bcc | Op::Dbcc, _, Mode::Immediate) => {
            "leave out the #; ".into()
        }
        _ => String::new(),
    };
    Problem::error(message).help(format!("{advice}the {role} can be: {allowed}")).at(columns[index])
}

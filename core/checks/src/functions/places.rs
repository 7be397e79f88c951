//! Numbers, symbols and debugger expressions, as scripts give them.

use rhai::{Dynamic, INT};
use trap15_debugger::Expression;
use trap15_machine::{Processor, RegisterRole};

use super::compare::kind;
use crate::Failure;
use crate::guest::Guest;
use crate::report::Checked;

/// How a part of an expression is used.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Value,
    /// The first term of an address, such as `table` in `table+x`.
    Base,
    /// A later term of an address.
    Offset,
}

/// The value of a debugger expression such as `[score].w > 9`.
pub fn evaluate(guest: &mut Guest, text: &str) -> Checked<INT> {
    let value = parse_as(guest, text, Use::Value)?.evaluate(guest.session.machine());
    value.ok_or_else(|| divides_by_zero(text))
}

/// A number, a symbol or an expression, as an address or as a value to write. A symbol wins over a
/// register of the same name.
pub fn place(guest: &mut Guest, place: &Dynamic) -> Checked<u32> {
    if let Ok(number) = place.as_int() {
        return Ok(number as u32);
    } else if let Ok(character) = place.as_char() {
        return Ok(character.into());
    }
    let text = place.as_immutable_string_ref().map_err(|_| {
        Failure::of_script(format!("expected a number or a symbol's name, not {}", kind(place)))
    })?;
    match guest.session.program().symbol(&text).filter(|it| it.section.is_none()) {
        Some(symbol) => Ok(symbol.value),
        None => {
            let address = parse_as(guest, &text, Use::Base)?.address(guest.session.machine());
            address.ok_or_else(|| divides_by_zero(&text))
        }
    }
}

/// As [`place`], without the bank of a label in a cartridge.
pub fn value_of_place(guest: &mut Guest, given: &Dynamic) -> Checked<u32> {
    let (value, processor) = (place(guest, given)?, guest.processor());
    Ok(processor.bank_of(value).map_or(value, |_| value & processor.last_address()))
}

fn divides_by_zero(text: &str) -> Box<Failure> {
    Failure::of_script(format!("`{text}` divides by zero"))
}

fn parse_as(guest: &mut Guest, text: &str, usage: Use) -> Checked<Expression> {
    let expression = guest.session.program().parse(text);
    let expression = expression.map_err(|why| Failure::of_script(format!("`{text}`: {why}")))?;
    if let Some(name) = missing_label(&expression, usage, guest.processor()) {
        let name = name.to_lowercase();
        return Err(Failure::of_script(format!("`{text}`: the program has no label `{name}`")));
    }
    Ok(expression)
}

/// Labels such as `n` and `x` are common, and where a program lacks one the name is read as a flag
/// or an 8-bit register. Nobody means either of those as an address.
fn missing_label(
    expression: &Expression,
    usage: Use,
    processor: Processor,
) -> Option<&'static str> {
    match expression {
        Expression::Flag { index, bit } if usage != Use::Value => {
            let RegisterRole::Status(flags) = processor.registers()[*index].role else {
                return None;
            };
            flags.iter().find(|(_, own)| own == bit).map(|&(name, _)| name)
        }
        Expression::Register { index, .. } if usage == Use::Base => {
            let register = processor.registers()[*index];
            let is_narrow = register.bits == 8 && register.role != RegisterRole::StackPointer;
            is_narrow.then_some(register.name)
        }
        Expression::Memory { address, .. } => missing_label(address, Use::Base, processor),
        Expression::Signed(operand) => missing_label(operand, usage, processor),
        Expression::Binary(_, operands) => {
            let later = if usage == Use::Value { Use::Value } else { Use::Offset };
            missing_label(&operands[0], usage, processor)
                .or_else(|| missing_label(&operands[1], later, processor))
        }
        _ => None,
    }
}

//! The values of a program that has only labels. Nothing says whether they have a sign.

use trap15_machine::Machine;

use super::{Origin, Storage, Value};
use crate::{DebugSymbol, Expression, LoadedProgram, NumberType, Radix, Reading};

/// How many items of an array its text shows.
const PREVIEW_ITEMS: u32 = 8;

pub(super) fn variables(program: &LoadedProgram, machine: &mut dyn Machine) -> Vec<Value> {
    program.info.symbols.all().iter().filter_map(|label| variable(label, machine)).collect()
}

/// `None` unless the label is of data that has been loaded.
pub(super) fn variable(label: &DebugSymbol, machine: &mut dyn Machine) -> Option<Value> {
    let (data, address) = (label.variable.filter(|_| label.section.is_none())?, label.value);
    let (item, width) = (data.item, u32::from(data.item.bytes));
    let count = data.size / width;
    let first = number_at(label.name.clone(), label.name.clone(), address, item, machine);
    if count <= 1 {
        return Some(first);
    }
    let read = |index| item.read(machine, address.wrapping_add(index * width));
    let items =
        (0..count.min(PREVIEW_ITEMS)).map(read).map(|it| Radix::Hex.format(it, item.bits()));
    let more = if count > PREVIEW_ITEMS { ", …" } else { "" };
    Some(Value {
        type_name: format!("{}[{count}]", first.type_name),
        text: format!("{{{}{more}}}", items.collect::<Vec<_>>().join(", ")),
        number: None,
        children: count,
        is_array: true,
        storage: Some(Storage::Memory { address, length: data.size }),
        origin: Origin::Items { address, item },
        ..first
    })
}

pub(super) fn item(
    array: &Value,
    start: u32,
    item: NumberType,
    index: u32,
    machine: &mut dyn Machine,
) -> Value {
    let offset = index * u32::from(item.bytes);
    let expression = format!("({}+{offset}){}", array.expression, item.suffix(machine.processor()));
    number_at(format!("[{index}]"), expression, start.wrapping_add(offset), item, machine)
}

fn number_at(
    name: String,
    expression: String,
    address: u32,
    item: NumberType,
    machine: &mut dyn Machine,
) -> Value {
    let (value, bits) = (item.read(machine, address), item.bits());
    Value { name, ..number(&expression, Reading { value, bits, address: Some(address) }) }
}

pub(super) fn watch(text: &str, expression: &Expression, reading: Reading) -> Value {
    let value = number(text, reading);
    match *expression {
        Expression::Register { index, .. } => {
            Value { storage: Some(Storage::Register(index)), ..value }
        }
        _ => value,
    }
}

fn number(expression: &str, Reading { value, bits, address }: Reading) -> Value {
    let type_name = match bits {
        8 => "byte".to_owned(),
        16 => "word".to_owned(),
        32 => "long".to_owned(),
        _ => format!("{bits} bits"),
    };
    let [hex, signed] = [Radix::Hex, Radix::Signed].map(|radix| radix.format(value, bits));
    let has_two_readings = signed.starts_with('-');
    Value {
        name: expression.to_owned(),
        expression: expression.to_owned(),
        type_name,
        text: match has_two_readings {
            true => format!("{hex} ({value} or {signed})"),
            false => format!("{hex} ({value})"),
        },
        is_available: true,
        number: Some(value.into()),
        children: 0,
        is_array: false,
        storage: address.map(|address| Storage::Memory { address, length: (bits / 8).into() }),
        origin: Origin::Watch,
    }
}

//! Registers, symbols and memory.

use rhai::{Array, Dynamic, Engine, INT, Map};
use trap15_debugger::{Expression, read_value, sign_extend};
use trap15_machine::Event;

use super::files::{encode, encoding};
use super::places::{evaluate, place, value_of_place};
use super::{Shared, count, define};
use crate::Failure;
use crate::guest::Guest;
use crate::harness::Harness;
use crate::limits::MAX_ITEMS;
use crate::report::Checked;

const SIZES: [(&str, usize); 3] = [("byte", 1), ("word", 2), ("long", 4)];
/// A string in memory with no end is cut off here.
const LONGEST_TEXT: usize = 1 << 20;
/// A string is read this many bytes at a time, until its end is found.
const TEXT_PIECE: usize = 256;

pub fn register(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "register", |harness, name: &str| {
        harness.observe()?.register(name).map(INT::from)
    });
    define!(engine, shared, "set_register", |harness, name: &str, value: Dynamic| {
        let guest = harness.guest()?;
        place(guest, &value).and_then(|value| guest.set_register(name, value))
    });
    define!(engine, shared, "flag", |harness, name: &str| flag(harness.observe()?, name));
    define!(engine, shared, "symbol", |harness, name: Dynamic| value_of_place(
        harness.guest()?,
        &name
    )
    .map(INT::from));
    define!(engine, shared, "has_symbol", |harness, name: &str| {
        Ok(harness.guest()?.session.program().symbol(name).is_some())
    });
    define!(engine, shared, "evaluate", |harness, text: &str| evaluate(harness.observe()?, text));
    engine
        .register_fn("signed", |value: INT, bits: INT| sign_extend(value, bits.clamp(1, 63) as u8));

    for (name, size) in SIZES {
        define!(engine, shared, name, |harness, at: Dynamic| {
            let guest = harness.observe()?;
            let address = place(guest, &at)?;
            Ok(INT::from(read_value(guest.session.machine(), address, size)))
        });
        define!(engine, shared, format!("{name}s"), |harness, at: Dynamic, items: INT| {
            let guest = harness.observe()?;
            let bytes = read(guest, &at, (count(items)? as usize).saturating_mul(size))?;
            let values = bytes.chunks(size).map(|item| INT::from(guest.processor().value_of(item)));
            Ok(values.map(Dynamic::from).collect::<Array>())
        });
        define!(engine, shared, format!("set_{name}"), |harness, at: Dynamic, value: Dynamic| {
            write_values(harness.guest()?, &at, &[value], size)
        });
        define!(engine, shared, format!("set_{name}s"), |harness, at: Dynamic, values: Array| {
            write_values(harness.guest()?, &at, &values, size)
        });
        define!(engine, shared, format!("push_{name}"), |harness, value: Dynamic| {
            let guest = harness.guest()?;
            place(guest, &value).and_then(|value| guest.push(value, size))
        });
    }
    define!(engine, shared, "text", |harness, at: Dynamic| read_text(harness.observe()?, &at));
    define!(engine, shared, "set_text", |harness, at: Dynamic, text: &str| {
        let guest = harness.guest()?;
        write(guest, &at, [encode(guest, text)?, vec![0]].concat())
    });
    define!(engine, shared, "load_data", |harness, name: &str| load_data(harness, name));
}

/// Gives the lowest address that was filled, and the one after the highest.
fn load_data(harness: &mut Harness, name: &str) -> Checked<Map> {
    let segments = &harness.loader.read_data(name)?.segments;
    let start = segments.iter().map(|segment| INT::from(segment.address)).min();
    let end = segments.iter().map(|segment| segment.end() as INT).max();
    let (start, end) =
        start.zip(end).ok_or_else(|| Failure::of_slip(format!("{name} holds no data")))?;
    let guest = harness.guest()?;
    for segment in segments {
        guest.send(Event::Poke { address: segment.address, bytes: segment.bytes.clone() });
    }
    Ok(Map::from([("start".into(), start.into()), ("end".into(), end.into())]))
}

fn flag(guest: &mut Guest, name: &str) -> Checked<bool> {
    let flag = Expression::flag(name, guest.processor());
    let flag = flag.ok_or_else(|| Failure::of_script(format!("there is no flag `{name}`")))?;
    Ok(flag.evaluate(guest.session.machine()) == Some(1))
}

fn read(guest: &mut Guest, at: &Dynamic, length: usize) -> Checked<Vec<u8>> {
    // No item is longer than four bytes.
    if length > 4 * MAX_ITEMS {
        return Err(Failure::of_script(format!("this is over the limit of {MAX_ITEMS} items")));
    }
    let (address, mut bytes) = (place(guest, at)?, vec![0; length]);
    guest.session.machine().peek(address, &mut bytes);
    Ok(bytes)
}

fn write(guest: &mut Guest, at: &Dynamic, bytes: Vec<u8>) -> Checked<()> {
    place(guest, at).map(|address| guest.send(Event::Poke { address, bytes }))
}

fn write_values(guest: &mut Guest, at: &Dynamic, values: &[Dynamic], size: usize) -> Checked<()> {
    let mut bytes = Vec::with_capacity(values.len() * size);
    for value in values {
        bytes.extend(guest.processor().bytes_of(place(guest, value)?, size));
    }
    write(guest, at, bytes)
}

fn read_text(guest: &mut Guest, at: &Dynamic) -> Checked<String> {
    let (address, mut text) = (place(guest, at)?, Vec::new());
    while text.len() < LONGEST_TEXT {
        let mut piece = [0; TEXT_PIECE];
        guest.session.machine().peek(address.wrapping_add(text.len() as u32), &mut piece);
        let end = memchr::memchr(0, &piece);
        text.extend(&piece[..end.unwrap_or(TEXT_PIECE)]);
        if end.is_some() {
            break;
        }
    }
    Ok(encoding(guest).encoding().decode_without_bom_handling(&text).0.into_owned())
}

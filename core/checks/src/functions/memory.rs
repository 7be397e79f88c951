//! Registers, symbols, memory and the program's files.

use rhai::{Array, Dynamic, Engine, INT};
use trap15_machine::{Event, RegisterRole};

use super::super::limits::MOST_ITEMS;
use super::{Shared, count, define, evaluate, place};
use crate::Failure;
use crate::guest::Guest;
use crate::report::Checked;
use trap15_debugger::{read_value, sign_extend};
use trap15_files::FolderAccess;

const SIZES: [(&str, usize); 3] = [("byte", 1), ("word", 2), ("long", 4)];
/// A string in memory with no end is cut off here.
const LONGEST_TEXT: usize = 4096;

pub fn register(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "register", |bench, name: &str| bench
        .guest()?
        .register(name)
        .map(INT::from));
    define!(engine, shared, "set_register", |bench, name: &str, value: Dynamic| {
        let guest = bench.guest()?;
        place(guest, &value).and_then(|value| guest.set_register(name, value))
    });
    define!(engine, shared, "flag", |bench, name: &str| flag(bench.guest()?, name));
    define!(engine, shared, "symbol", |bench, name: Dynamic| place(bench.guest()?, &name)
        .map(INT::from));
    define!(engine, shared, "has_symbol", |bench, name: &str| {
        Ok(bench.guest()?.session.program().symbol(name).is_some())
    });
    define!(engine, shared, "evaluate", |bench, text: &str| evaluate(bench.guest()?, text));
    engine
        .register_fn("signed", |value: INT, bits: INT| sign_extend(value, bits.clamp(1, 63) as u8));

    for (name, size) in SIZES {
        define!(engine, shared, name, |bench, at: Dynamic| {
            let guest = bench.guest()?;
            let address = place(guest, &at)?;
            Ok(INT::from(read_value(guest.session.machine(), address, size)))
        });
        define!(engine, shared, format!("{name}s"), |bench, at: Dynamic, items: INT| {
            let guest = bench.guest()?;
            let bytes = read(guest, &at, (count(items)? as usize).saturating_mul(size))?;
            let values = bytes.chunks(size).map(|item| INT::from(guest.processor().value_of(item)));
            Ok(values.map(Dynamic::from).collect::<Array>())
        });
        define!(engine, shared, format!("set_{name}"), |bench, at: Dynamic, value: Dynamic| {
            write_values(bench.guest()?, &at, &[value], size)
        });
        define!(engine, shared, format!("set_{name}s"), |bench, at: Dynamic, values: Array| {
            write_values(bench.guest()?, &at, &values, size)
        });
        define!(engine, shared, format!("push_{name}"), |bench, value: Dynamic| {
            let guest = bench.guest()?;
            place(guest, &value).and_then(|value| guest.push(value, size))
        });
    }
    define!(engine, shared, "text", |bench, at: Dynamic| {
        let bytes = read(bench.guest()?, &at, LONGEST_TEXT)?;
        let text = &bytes[..memchr::memchr(0, &bytes).unwrap_or(bytes.len())];
        Ok(encoding_rs::WINDOWS_1252.decode_without_bom_handling(text).0.into_owned())
    });
    define!(engine, shared, "set_text", |bench, at: Dynamic, text: &str| {
        write(bench.guest()?, &at, [&encoding_rs::WINDOWS_1252.encode(text).0[..], &[0]].concat())
    });
    define!(engine, shared, "read_file", |bench, name: &str| read_file(bench.guest()?, name));
    define!(engine, shared, "write_file", |bench, name: &str, text: &str| write_file(
        bench.guest()?,
        name,
        text
    ));
}

fn flag(guest: &mut Guest, name: &str) -> Checked<bool> {
    let found = guest.processor().registers().iter().find_map(|register| {
        let RegisterRole::Status(flags) = register.role else { return None };
        Some((register.name, flags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?.1))
    });
    let (register, bit) =
        found.ok_or_else(|| Failure::of_script(format!("there is no flag `{name}`")))?;
    Ok(guest.register(register)? >> bit & 1 != 0)
}

fn read(guest: &mut Guest, at: &Dynamic, length: usize) -> Checked<Vec<u8>> {
    // No item is longer than four bytes.
    if length > 4 * MOST_ITEMS {
        return Err(Failure::of_script(format!("this is over the limit of {MOST_ITEMS} items")));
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

/// A script reaches the files that its program does, and no others.
fn read_file(guest: &mut Guest, name: &str) -> Checked<String> {
    let project = &guest.session.program().build.project;
    let access = FolderAccess::new(project.files.clone(), project.folder());
    let path = access.readable(name).ok();
    let path = path
        .ok_or_else(|| Failure::of_script(format!("`{name}` is outside the program's folder")))?;
    let file = project.read_text(&path);
    Ok(file.map_err(|error| Failure::of_program(format!("cannot read {name}: {error}")))?.text)
}

fn write_file(guest: &mut Guest, name: &str, text: &str) -> Checked<()> {
    let project = &guest.session.program().build.project;
    let access = FolderAccess::new(project.files.clone(), project.folder());
    let path = access.writable(name).ok().ok_or_else(|| {
        Failure::of_script(format!(
            "`{name}` is a source, a check, or outside the program's folder"
        ))
    })?;
    let written = project.files.write(&path, &encoding_rs::WINDOWS_1252.encode(text).0);
    written.map_err(|error| Failure::of_script(format!("cannot write {name}: {error}")))
}

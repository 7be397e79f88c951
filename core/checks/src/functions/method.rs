//! How a program does its work, as against what comes of it.

use std::collections::BTreeSet;

use rhai::{Array, Dynamic, Engine, FnPtr, INT, Map, NativeCallContext};
use trap15_asm::{MapEntry, MapKind};
use trap15_debugger::{Census, instruction_at};
use trap15_machine::{Note, NoteKind, RegisterRole};

use super::{Returned, Shared, define};
use crate::Failure;
use crate::guest::Guest;
use crate::harness::Harness;
use crate::report::Checked;

pub fn register(engine: &mut Engine, shared: &Shared) {
    let harness = shared.clone();
    engine.register_fn("measure", move |context: NativeCallContext, body: FnPtr| {
        measure(&harness, &context, &body)
    });
    define!(engine, shared, "code_size", |harness| {
        Ok(own_rows(harness)?.iter().filter(is_code).map(|row| INT::from(row.len)).sum::<INT>())
    });
    define!(engine, shared, "program_size", |harness| {
        let rows = own_rows(harness)?;
        let filled = rows.iter().filter(|row| row.kind != MapKind::Reserved);
        Ok(filled.map(|row| INT::from(row.len)).sum::<INT>())
    });
    define!(engine, shared, "code_start", |harness| {
        let rows = own_rows(harness)?;
        let first = rows.iter().filter(is_code).map(|row| INT::from(row.address.offset)).min();
        first.ok_or_else(|| Failure::of_program("the program has no instructions"))
    });
    define!(engine, shared, "instructions_written", |harness| {
        let rows = own_rows(harness)?;
        let machine = harness.guest()?.session.machine();
        let mnemonic = |row: &MapEntry| {
            Census::mnemonic_of(&instruction_at(machine, row.address.offset, &|_| None).text)
        };
        let written: BTreeSet<_> = rows.iter().filter(is_code).map(mnemonic).collect();
        Ok(written.into_iter().map(Dynamic::from).collect::<Array>())
    });
    define!(engine, shared, "hints", |harness| {
        let kinds = hints(harness)?.into_iter().filter_map(|note| match note.kind {
            NoteKind::Hint(kind) => Some(Dynamic::from(kind.name().to_owned())),
            _ => None,
        });
        Ok(kinds.collect::<Array>())
    });
    define!(engine, shared, "expect_no_hints", |harness| {
        let first = hints(harness)?.into_iter().next();
        harness.note_verdict()?;
        let Some(Note { pc, text, .. }) = first else { return Ok(()) };
        let (mut failure, guest) = (Failure::of_program(text), harness.guest()?);
        failure.guest_line = pc.and_then(|pc| guest.line_at(pc));
        Err(failure)
    });
}

fn is_code(row: &&MapEntry) -> bool {
    row.kind == MapKind::Code
}

/// The rows of the line table that do not come from the teacher's files.
fn own_rows(harness: &mut Harness) -> Checked<Vec<MapEntry>> {
    let program = harness.observe()?.session.program().clone();
    let rows = program.info.lines.entries();
    if rows.is_empty() {
        return Err(Failure::of_program("the program has no source"));
    }
    let files = program.info.files.iter();
    let is_own: Vec<_> = files.map(|file| !harness.loader.is_teachers(&file.path)).collect();
    Ok(rows.iter().filter(|row| is_own[row.site.file.index()]).copied().collect())
}

/// A machine gives each hint once, so a program that earlier checks have run would hide some.
fn hints(harness: &mut Harness) -> Checked<Vec<Note>> {
    let is_fresh = harness.has_own_guest();
    let hints = harness.observe()?.hints.clone().filter(|_| is_fresh);
    hints.ok_or_else(|| Failure::of_slip("hints need load(#{ hints: true }) in the same check"))
}

fn measure(shared: &Shared, context: &NativeCallContext, body: &FnPtr) -> Returned<Map> {
    let before = {
        let mut harness = shared.borrow_mut();
        let session = &mut harness.observe()?.session;
        if session.census.replace(Census::default()).is_some() {
            return Err(Failure::of_slip("measure cannot be inside another").into());
        }
        session.progress().cycles
    };
    let result = body.call_within_context::<Dynamic>(context, ());
    let mut harness = shared.borrow_mut();
    let census = harness.guest().ok().and_then(|guest| guest.session.census.take());
    let value = result?;
    let census = census.ok_or_else(|| Failure::of_slip("load must come before measure"))?;
    let session = &harness.guest()?.session;

    let number = |count: u64| Dynamic::from(count as INT);
    let instructions = census.instructions().into_iter();
    let instructions: Map =
        instructions.map(|(name, count)| (name.into(), number(count))).collect();
    let calls = census.calls.iter();
    let calls = calls.map(|(&at, &count)| (session.program().describe(at).into(), number(count)));
    let tasks: Array = census.tasks.iter().map(|&task| number(task.into())).collect();
    let fields = [
        ("instructions", instructions.into()),
        ("calls", calls.collect::<Map>().into()),
        ("tasks", tasks.into()),
        ("call_depth", number(census.call_depth as u64)),
        ("stack", number(census.stack.into())),
        ("cycles", number(session.progress().cycles.saturating_sub(before))),
        ("value", value),
    ];
    Ok(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

/// The registers that a routine must leave as it found them.
pub struct Preserved(Vec<(&'static str, u32)>);

impl Preserved {
    /// `list` is written as for `MOVEM`. Each register that is not in `arguments` gets a value that
    /// no routine would come upon by itself, since clearing one that holds zero would not show.
    pub fn prepare(guest: &mut Guest, list: &str, arguments: &Map) -> Checked<Self> {
        let (processor, mut values) = (guest.processor(), Vec::new());
        let index = |name: &str| {
            let index = processor.register_index(name.trim());
            index
                .ok_or_else(|| Failure::of_slip(format!("`{list}` is not a list such as d2-d7/a2")))
        };
        for range in list.split_terminator(['/', ',']) {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last) = (index(first)?, index(last)?);
            for index in first.min(last)..=first.max(last) {
                let register = processor.registers()[index];
                if !matches!(register.role, RegisterRole::Data | RegisterRole::Address) {
                    continue;
                }
                if !arguments.keys().any(|name| name.eq_ignore_ascii_case(register.name)) {
                    let marker = 0x5AC3_A55A_u32.wrapping_add(0x0102_0306 * index as u32);
                    guest.set_register(register.name, marker >> (32 - register.bits))?;
                }
                values.push((register.name, guest.register(register.name)?));
            }
        }
        Ok(Self(values))
    }

    pub fn verify(self, guest: &mut Guest, routine: u32) -> Checked<()> {
        let mut changed = Vec::new();
        for (name, before) in self.0 {
            changed.extend((guest.register(name)? != before).then(|| name.to_uppercase()));
        }
        if changed.is_empty() {
            return Ok(());
        }
        let (routine, changed) = (guest.session.program().describe(routine), changed.join(", "));
        Err(Failure::of_program(format!("{routine} changed {changed}, which it must preserve")))
    }
}

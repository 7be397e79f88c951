//! Saved states. Changed bytes rarely get past the compression and the framing, so the input says
//! what to change inside them.

use std::io::{Read, Write};
use std::sync::OnceLock;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rmpv::Value;
use trap15_debugger::SavedState;
use trap15_machine::{Pages, Snapshot};
use trap15_project::Target;

use super::guests::{AMIGA_CALLS, AMIGA_REGISTERS, C64_CALLS, C64_REGISTERS, EASY68K_TASKS};
use super::{Inputs, choices, random_bytes, rig};

/// The magic value and the version.
const HEADER: usize = 14;

/// The input is a file with its body not compressed.
pub fn file(input: &[u8]) -> bool {
    let Some((header, body)) = input.split_at_checked(HEADER) else { return false };
    let mut file = GzEncoder::new(header.to_vec(), Compression::none());
    file.write_all(body).unwrap();
    let Ok(state) = SavedState::from_bytes(&file.finish().unwrap()) else { return false };
    rig::with_machine(state.target, false, |machine| {
        let is_loaded = machine.restore(&state.snapshot).is_ok();
        if is_loaded {
            rig::run_and_look(machine, &mut choices(input));
        }
        is_loaded
    })
}

pub fn file_seeds() -> Inputs {
    // Blank pages are stored once, which keeps the seeds small.
    let blank = |page: &std::sync::Arc<[u8]>| vec![0; page.len()].into();
    let seed = |target| {
        let mut snapshot = rig::with_machine(target, false, |machine| machine.snapshot(None));
        for region in &mut snapshot.regions {
            *region = Pages(region.0.iter().map(blank).collect());
        }
        let state = SavedState { target, program: Some([7; 32]), snapshot, console: "é\n".into() };
        let file = state.to_bytes().unwrap();
        let mut input = file[..HEADER].to_vec();
        GzDecoder::new(&file[HEADER..]).read_to_end(&mut input).unwrap();
        input
    };
    Target::ALL.map(seed).into()
}

/// A sound state, taken apart.
struct Base {
    other_model: bool,
    regions: Vec<Pages>,
    chips: Value,
    /// The way to each field, as an index into every map and array on it.
    fields: Vec<Vec<usize>>,
}

/// States from the midst of busy programs.
fn bases(target: Target) -> &'static [Base] {
    static BASES: [OnceLock<Vec<Base>>; 3] = [const { OnceLock::new() }; 3];
    let base = |seed: u64| {
        let (input, other_model) = (random_bytes(seed, 800), seed % 2 == 1);
        let steps = match (target, seed % 8 < 2) {
            (Target::Easy68k, _) => EASY68K_TASKS,
            (Target::Amiga, true) => AMIGA_CALLS,
            (Target::Amiga, false) => AMIGA_REGISTERS,
            (Target::C64, true) => C64_CALLS,
            (Target::C64, false) => C64_REGISTERS,
        };
        let Snapshot { chips, regions } = rig::with_machine(target, other_model, |machine| {
            steps.load(machine, &input);
            rig::run(machine, &rig::sound(), &mut choices(&input));
            machine.snapshot(None)
        });
        let chips = rmpv::decode::read_value(&mut &chips[..]).unwrap();
        let mut fields = Vec::new();
        list_fields(&chips, &mut Vec::new(), &mut fields);
        Base { other_model, regions, chips, fields }
    };
    BASES[target as usize].get_or_init(|| (0..16).map(base).collect())
}

/// Of a long array only the first few items are listed, or tables would draw most of the changes.
fn list_fields(value: &Value, way: &mut Vec<usize>, fields: &mut Vec<Vec<usize>>) {
    let children: Vec<_> = match value {
        Value::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
        Value::Array(items) => items.iter().take(4).collect(),
        _ => Vec::new(),
    };
    for (index, child) in children.into_iter().enumerate() {
        way.push(index);
        fields.push(way.clone());
        list_fields(child, way, fields);
        way.pop();
    }
}

fn follow<'a>(value: &'a mut Value, way: &[usize]) -> Option<&'a mut Value> {
    way.iter().try_fold(value, |value, &index| match value {
        Value::Map(entries) => entries.get_mut(index).map(|(_, value)| value),
        Value::Array(items) => items.get_mut(index),
        _ => None,
    })
}

/// New values for a field, in order of preference. Its type is not known, so an extreme is offered
/// in every width.
fn replacements(field: &Value, how: u8, amount: u8) -> Vec<Value> {
    let in_every_width = |extreme: fn(u32) -> Value| [0, 32, 48, 56].map(extreme).into();
    let mut new = field.clone();
    match &mut new {
        Value::Boolean(flag) => *flag = !*flag,
        Value::Integer(_) | Value::Nil => {
            let old = field.as_u64().unwrap_or(0);
            new = match how % 8 {
                0 => amount.into(),
                1 => old.wrapping_add_signed(amount.cast_signed().into()).into(),
                2 => return [64, 32, 16, 8].map(|bits| (old ^ 1 << (amount % bits)).into()).into(),
                3 | 4 => return in_every_width(|unused| (u64::MAX >> unused).into()),
                5 => return in_every_width(|unused| (i64::MAX >> unused).into()),
                6 => return in_every_width(|unused| (i64::MIN >> unused).into()),
                _ => 0.into(),
            };
        }
        Value::F32(number) => *number = [f32::NAN, f32::INFINITY, f32::MIN][usize::from(how % 3)],
        Value::String(_) => new = "é".repeat(amount.into()).into(),
        Value::Binary(bytes) => bytes.resize(amount.into(), how),
        Value::Array(items) => {
            let length = if how < 0x40 { 0 } else { amount.into() };
            items.resize(length, items.last().cloned().unwrap_or(how.into()));
        }
        Value::Map(entries) if how >= 0x40 && !entries.is_empty() => {
            entries.remove(usize::from(amount) % entries.len());
        }
        _ => new = Value::Nil,
    }
    vec![new]
}

/// The first byte picks a state, and each four after it change one of its fields. A change that
/// the machine refuses is undone, so that it does not hide the others.
pub fn fields(target: Target, input: &[u8]) -> bool {
    let Some((&which, changes)) = input.split_first() else { return false };
    let bases = bases(target);
    let base = &bases[usize::from(which) % bases.len()];
    let mut chips = base.chips.clone();
    let mut snapshot = Snapshot { chips: Vec::new(), regions: base.regions.clone() };
    rig::with_machine(target, base.other_model, |machine| {
        let mut is_loaded = false;
        for &[high, low, how, amount] in changes.as_chunks().0.iter().take(6) {
            let way =
                &base.fields[usize::from(u16::from_be_bytes([high, low])) % base.fields.len()];
            let Some(old) = follow(&mut chips, way).cloned() else { continue };
            let is_taken = replacements(&old, how, amount).into_iter().any(|new| {
                *follow(&mut chips, way).unwrap() = new;
                snapshot.chips.clear();
                rmpv::encode::write_value(&mut snapshot.chips, &chips).unwrap();
                machine.restore(&snapshot).is_ok()
            });
            if !is_taken {
                *follow(&mut chips, way).unwrap() = old;
            }
            is_loaded |= is_taken;
        }
        if is_loaded {
            rig::run_and_look(machine, &mut choices(input));
        }
        is_loaded
    })
}

/// Whether the machine loads a sound state once the field at `names` has this value.
#[cfg(test)]
pub fn loads_with(target: Target, names: &[&str], value: u64) -> bool {
    let base = &bases(target)[0];
    let mut chips = base.chips.clone();
    let field = names.iter().fold(&mut chips, |field, &name| match field {
        Value::Map(entries) => &mut entries.iter_mut().find(|it| it.0 == name.into()).unwrap().1,
        _ => panic!("nothing is called {name}"),
    });
    *field = value.into();
    let mut snapshot = Snapshot { chips: Vec::new(), regions: base.regions.clone() };
    rmpv::encode::write_value(&mut snapshot.chips, &chips).unwrap();
    rig::with_machine(target, base.other_model, |machine| machine.restore(&snapshot).is_ok())
}

pub fn field_seeds() -> Inputs {
    (0..32).map(|seed| random_bytes(seed, 5 + seed as usize % 6 * 4)).collect()
}

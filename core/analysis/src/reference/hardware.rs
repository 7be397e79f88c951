//! What each machine offers a program beyond its processor.

use trap15_easy68k::{TASKS, Task};
use trap15_machine::ManualEntry;

use super::Topic;
use trap15_project::Target;

const AMIGA_CUSTOM_CHIPS: u32 = 0xDF_F000;

/// The addresses with a meaning of their own, each with its group.
fn places(target: Target) -> impl Iterator<Item = (&'static ManualEntry, &'static str)> {
    let (registers, routines): (&[_], &[_]) = match target {
        Target::Easy68k => (&[], &[]),
        Target::Amiga => (trap15_amiga::registers(), &[]),
        Target::C64 => (trap15_c64::registers(), trap15_c64::kernal_entries()),
    };
    let registers = registers.iter().map(|entry| (entry, "Chip registers"));
    registers.chain(routines.iter().map(|entry| (entry, "KERNAL")))
}

fn place_topic((entry, group): (&ManualEntry, &'static str)) -> Topic {
    let title = format!("{} at ${:X}", entry.name, entry.address);
    Topic { title, group, paragraphs: vec![entry.help.into()], rows: Vec::new() }
}

pub(super) fn topics(target: Target) -> Vec<Topic> {
    match target {
        Target::Easy68k => TASKS.iter().map(task_topic).collect(),
        Target::Amiga | Target::C64 => places(target).map(place_topic).collect(),
    }
}

/// One of EASy68K's `TRAP #15` tasks.
pub fn task(number: u8) -> Option<Topic> {
    Task::find(number).map(task_topic)
}

fn task_topic(task: &Task) -> Topic {
    let rows = [("In", &task.inputs), ("Out", &task.outputs), ("Example", &task.example)];
    let rows = rows.into_iter().filter(|(_, text)| !text.is_empty());
    Topic {
        title: format!("TRAP #15 task {}: {}", task.number, task.title),
        group: task.group,
        paragraphs: vec![task.description.clone()],
        rows: rows.map(|(name, text)| (name.into(), text.trim_end().into())).collect(),
    }
}

/// The chip register or ROM routine at `address`. On the Amiga, a symbol may instead hold the offset
/// of a custom register if its `name` says that it is one.
pub fn chip_register(target: Target, address: u32, name: &str) -> Option<Topic> {
    let name = name.to_ascii_uppercase();
    let is_meant = |(place, _): &(&ManualEntry, _)| {
        // The include files name a pointer without the H of its high word.
        let is_namesake =
            || place.name.strip_prefix(&name).is_some_and(|rest| matches!(rest, "" | "H"));
        place.address == address
            || place.address.wrapping_sub(AMIGA_CUSTOM_CHIPS) == address && is_namesake()
    };
    places(target).find(is_meant).map(place_topic)
}

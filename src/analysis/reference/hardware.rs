//! What each machine offers a program beyond its processor.

use trap15_easy68k::{TASKS, Task};

use super::Topic;
use crate::project::Target;

const AMIGA_CUSTOM_CHIPS: u32 = 0xDF_F000;

/// An address with a meaning of its own.
#[derive(Clone, Copy)]
struct Place {
    address: u32,
    name: &'static str,
    help: &'static str,
    group: &'static str,
}

impl Place {
    fn topic(self) -> Topic {
        let title = format!("{} at ${:X}", self.name, self.address);
        Topic { title, group: self.group, paragraphs: vec![self.help.into()], rows: Vec::new() }
    }
}

fn places(target: Target) -> Vec<Place> {
    let group = "Chip registers";
    match target {
        Target::Easy68k => Vec::new(),
        Target::C64 => {
            let tables =
                [(trap15_c64::registers(), group), (trap15_c64::kernal_entries(), "KERNAL")];
            let places = tables.into_iter().flat_map(|(table, group)| {
                table.iter().map(move |it| Place {
                    address: it.address,
                    name: &it.name,
                    help: it.help,
                    group,
                })
            });
            places.collect()
        }
        Target::Amiga => trap15_amiga::registers()
            .iter()
            .map(|it| Place { address: it.address, name: &it.name, help: it.help, group })
            .collect(),
    }
}

pub(super) fn topics(target: Target) -> Vec<Topic> {
    match target {
        Target::Easy68k => TASKS.iter().map(task_topic).collect(),
        Target::Amiga | Target::C64 => places(target).into_iter().map(Place::topic).collect(),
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
    let is_meant = |place: &Place| {
        // The include files name a pointer without the H of its high word.
        let is_namesake =
            || place.name.strip_prefix(&name).is_some_and(|rest| matches!(rest, "" | "H"));
        place.address == address
            || place.address.wrapping_sub(AMIGA_CUSTOM_CHIPS) == address && is_namesake()
    };
    places(target).into_iter().find(is_meant).map(Place::topic)
}

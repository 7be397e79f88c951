//! What each machine offers a program beyond its processor.

use trap15_machine::{ManualEntry, Task, Tasks};
use trap15_project::Target;

use super::Topic;

/// The addresses with a meaning of their own, each with its group.
fn places(target: Target) -> impl Iterator<Item = (&'static ManualEntry, &'static str)> {
    let chapters = target.description().reference.chapters.iter();
    chapters.flat_map(|chapter| (chapter.entries)().iter().map(|entry| (entry, chapter.title)))
}

fn place_topic((entry, group): (&ManualEntry, &'static str)) -> Topic {
    let title = format!("{} at ${:X}", entry.name, entry.address);
    let rows = entry.fields.iter().map(|it| (format!("{it}  {}", it.name), it.meaning.into()));
    Topic {
        title,
        group,
        paragraphs: vec![entry.help.into()],
        rows: rows.collect(),
        ..Topic::default()
    }
}

pub(crate) fn register_at(target: Target, address: u32) -> Option<&'static ManualEntry> {
    let chapters = target.description().reference.chapters.iter();
    let mut found = chapters.filter_map(|chapter| ManualEntry::find((chapter.entries)(), address));
    found.find(|entry| !entry.fields.is_empty())
}

/// The include files name a pointer without the H of its high word.
pub(crate) fn is_name_of(register: &ManualEntry, name: &str) -> bool {
    let (own, pointer) = (&register.name, register.name.strip_suffix('H'));
    own.eq_ignore_ascii_case(name) || pointer.is_some_and(|it| it.eq_ignore_ascii_case(name))
}

/// A row for each flag that `value` sets in the register, and for each number in it.
pub(crate) fn decoded(register: &ManualEntry, value: u32) -> Vec<(String, String)> {
    let fields = register.fields.iter();
    let set = fields.clone().filter_map(|it| Some((it.decode(value)?, it.meaning.to_owned())));
    let clear: Vec<_> = fields.clone().filter(|it| it.decode(value).is_none()).collect();
    let clear: Vec<_> = clear.iter().map(|field| field.name).collect();
    let unused = fields.fold(value, |rest, field| rest & !field.mask());
    let mut rows: Vec<_> = set.collect();
    rows.extend((!clear.is_empty()).then(|| ("Clear".into(), clear.join(" "))));
    rows.extend((unused != 0).then(|| ("Unused".into(), format!("${unused:X} has no effect"))));
    rows
}

pub(super) fn topics(target: Target) -> Vec<Topic> {
    let tasks = target.description().reference.tasks.iter();
    let tasks = tasks.flat_map(|tasks| (tasks.all)().iter().map(|task| task_topic(tasks, task)));
    tasks.chain(places(target).map(place_topic)).collect()
}

/// The machine's system call with this number.
pub fn task(target: Target, number: u8) -> Option<Topic> {
    let tasks = target.description().reference.tasks?;
    tasks.find(number).map(|task| task_topic(&tasks, task))
}

fn task_topic(tasks: &Tasks, task: &Task) -> Topic {
    let rows = [("In", &task.inputs), ("Out", &task.outputs), ("Example", &task.example)];
    let rows = rows.into_iter().filter(|(_, text)| !text.is_empty());
    Topic {
        title: format!("{} task {}: {}", tasks.instruction, task.number, task.title),
        group: task.group,
        paragraphs: vec![task.description.clone()],
        rows: rows.map(|(name, text)| (name.into(), text.trim_end().into())).collect(),
        example: None,
    }
}

/// The chip register or ROM routine at `address`. Where programs name registers by their offset
/// from a base, a symbol may instead hold that offset, if its `name` is the register's.
pub fn chip_register(target: Target, address: u32, name: &str) -> Option<Topic> {
    let base = target.description().reference.register_base;
    let from_base = base.map(|base| base.wrapping_add(address));
    let is_meant = |(place, _): &(&ManualEntry, _)| {
        place.address == address || from_base == Some(place.address) && is_name_of(place, name)
    };
    places(target).find(is_meant).map(place_topic)
}

//! What each machine offers a program beyond its processor.

use trap15_easy68k::{TASKS, Task};

use super::Topic;
use crate::project::Target;

pub(super) fn topics(target: Target) -> Vec<Topic> {
    match target {
        Target::Easy68k => TASKS.iter().map(task_topic).collect(),
        Target::Amiga | Target::C64 => Vec::new(),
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

/// The register at `address`. On the Amiga, a symbol with the register's `name` may hold its offset.
pub fn chip_register(_target: Target, _address: u32, _name: &str) -> Option<Topic> {
    None
}

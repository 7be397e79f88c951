//! The TRAP #15 tasks as data, for hover help and the built-in reference. The manual's page is the
//! one source, so the two cannot drift apart.

use std::sync::LazyLock;

use trap15_machine::{Task, Tasks};

const MANUAL: &str = include_str!("../../../docs/easy68k-tasks.md");

/// Every task, group by group.
pub static TASKS: LazyLock<Vec<Task>> = LazyLock::new(|| {
    let groups = MANUAL.split("\n## ").skip(1).filter_map(|group| group.split_once('\n'));
    let tasks = groups.flat_map(|(group, text)| {
        text.split("\n### ").skip(1).filter_map(|entry| parse(group.trim(), entry))
    });
    tasks.collect()
});

pub const TRAP_15: Tasks = Tasks {
    instruction: "TRAP #15",
    code: &[0x4E, 0x4F],
    register: "d0",
    number_loaded_by,
    long_argument: crate::hints::long_argument,
    preserves: crate::hints::preserves,
    colour_argument: |task| matches!(task, 21 | 80 | 81).then_some(1),
    all: || &TASKS,
};

/// The low byte that the `MOVEQ`, `MOVE #` or `CLR` at the start of `code` leaves in D0.
fn number_loaded_by(code: &[u8]) -> Option<u8> {
    match *code {
        [0x70, number, ..]
        | [0x10 | 0x30, 0x3C, _, number, ..]
        | [0x20, 0x3C, _, _, _, number, ..] => Some(number),
        [0x42, 0x00 | 0x40 | 0x80, ..] => Some(0),
        _ => None,
    }
}

fn parse(group: &'static str, entry: &str) -> Option<Task> {
    let (text, example) = entry.split_once("```m68k")?;
    let mut lines = text.lines().map(|line| line.replace('`', ""));
    let heading = lines.next()?;
    let (number, title) = heading.split_once(": ")?;
    let (mut inputs, mut outputs, mut description) = (String::new(), String::new(), Vec::new());
    for line in lines.filter(|line| !line.is_empty()) {
        match (line.strip_prefix("- In: "), line.strip_prefix("- Out: ")) {
            (Some(registers), _) => inputs = registers.to_owned(),
            (_, Some(registers)) => outputs = registers.to_owned(),
            _ => description.push(line),
        }
    }
    Some(Task {
        number: number.parse().ok()?,
        title: title.to_owned(),
        group,
        inputs,
        outputs,
        description: description.join(" "),
        example: example.split("```").next()?.lines().skip(1).collect::<Vec<_>>().join("\n"),
    })
}

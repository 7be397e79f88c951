//! A system call that the simulator serves, with its arguments as its manual names them.

use super::context::Context;
use super::words;
use crate::{NumberType, quoted, read_bytes};

/// How much of a string is quoted.
const QUOTED_BYTES: usize = 48;

/// A register that a task's list of inputs mentions.
struct Argument<'a> {
    /// As written: `D1.W`.
    register: &'a str,
    /// Empty where the manual gives no plain name.
    name: &'a str,
    value: u32,
    bits: u8,
}

/// `None` if the instruction is no system call.
pub(super) fn explain(context: &mut Context) -> Option<String> {
    let tasks = context.machine.description().reference.tasks;
    let tasks = tasks.filter(|tasks| context.bytes.starts_with(tasks.code))?;
    let number = context.before[context.program.processor().register_index(tasks.register)?] as u8;
    let register = tasks.register.to_uppercase();
    let Some(task) = tasks.find(number) else {
        context.detail(format!("{register}.B is {number}, which is the number of no task."));
        return None;
    };
    context.explanation.is_task = true;
    context.detail(format!("{register}.B chooses the task. {}", task.description));
    for (title, text) in [("In", &task.inputs), ("Out", &task.outputs)] {
        if !text.is_empty() {
            context.detail(format!("{title}: {text}"));
        }
    }
    let arguments = arguments(context, &task.inputs);
    let count = arguments.iter().find(|it| it.name == "count").map(|it| it.value as usize);
    let shown: Vec<_> = arguments.iter().map(|it| describe(context, it, count)).collect();
    let colon = if shown.is_empty() { "" } else { ": " };
    Some(format!("{} (task {number}){colon}{}", task.title, shown.join(", ")))
}

/// Reads a list such as `A1 = text, D1.W = count`.
fn arguments<'a>(context: &Context, inputs: &'a str) -> Vec<Argument<'a>> {
    let processor = context.program.processor();
    let (mut arguments, mut rest, mut shares_name) = (Vec::<Argument>::new(), inputs, false);
    while !rest.is_empty() {
        let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
        rest = after;
        let register = word.trim_end_matches([',', ';']);
        let (bare, suffix) = register.split_at(register.find('.').unwrap_or(register.len()));
        // The register with the task's number has no size, and is no argument.
        let index =
            processor.register_index(bare).filter(|_| !suffix.is_empty() || bare.starts_with('A'));
        let Some(index) = index else { continue };
        let mut sizes = NumberType::suffixes(processor);
        let bits =
            sizes.find(|(own, _)| own.eq_ignore_ascii_case(suffix)).map_or(32, |(_, it)| it.bits());
        let meaning = rest.strip_prefix("= ").filter(|_| !shares_name);
        shares_name = !rest.starts_with("= ");
        let name = meaning.map_or("", plain_name);
        arguments.push(Argument {
            register,
            name,
            value: context.before[index] & words::mask(bits),
            bits,
        });
    }
    arguments
}

/// `colour` from `colour as $00BBGGRR`, and nothing from `row << 16 + column`.
fn plain_name(meaning: &str) -> &str {
    let ends = [",", ";", " as ", " of ", " from ", " or ", " in ", " for "];
    let name =
        &meaning[..ends.iter().filter_map(|end| meaning.find(end)).min().unwrap_or(meaning.len())];
    if name.chars().all(|it| it.is_alphabetic() || " '".contains(it)) { name } else { "" }
}

fn describe(context: &mut Context, argument: &Argument, count: Option<usize>) -> String {
    let &Argument { register, name, value, bits } = argument;
    let text = match name {
        "string" | "name" | "text" | "title" | "filter" if value != 0 => {
            let length = count.filter(|_| name == "text").unwrap_or(usize::MAX);
            let bytes = read_bytes(context.machine, value, length.min(QUOTED_BYTES + 1));
            return format!("{register} points to {}", quoted(&bytes, QUOTED_BYTES));
        }
        _ if register.starts_with('A') => context.pointer(value),
        "character" => words::datum(value, bits, words::unsigned),
        "colour" => words::hex(value, bits),
        "" if value > 0xFF => words::hex(value, bits),
        _ => words::number(value, bits),
    };
    match name {
        "" | "character" | "number" => format!("{register} = {text}"),
        _ => format!("{register} = {text} ({name})"),
    }
}
